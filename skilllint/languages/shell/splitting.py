"""Turns words into the list that a command gets, splitting what isn't quoted."""

from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.hazards import hazard
from skilllint.engine.domain.spelling import concatenated, reworded, texts
from skilllint.engine.domain.values import Item, Items, Stretch, Value, join, taint
from skilllint.engine.interpreter.models.formatting import with_separator
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes, wholeness
from skilllint.languages.shell.dialects import stays_whole
from skilllint.languages.shell.expansions import spread
from skilllint.languages.shell.variables import BLANKS, separators
from skilllint.model.facts import Quoting, Sink
from skilllint.model.holes import ARGUMENT

_BREAK = "\x1f"  # stands where one word ends and the next starts
_STAND_INS = "\x1c\x1d\x1e"  # for blanks that are quoted
_EMPTY = "\x1a"  # stands for `""`, which keeps a word that has nothing else in it
_HIDDEN = str.maketrans(" \t\n", _STAND_INS)
_RESTORED = str.maketrans(_STAND_INS + _BREAK, " \t\n ", _EMPTY)
_AT_BLANKS = str.maketrans(BLANKS, _BREAK * 3)


def unquoted(m: Machine, node: nodes.Unquoted) -> Value:
    value = m.run(node.value)
    if not _has_own_quotes(node):
        _report(m, node, value, wholeness.of_value(m, value))
    return value


def _has_own_quotes(node: nodes.Unquoted) -> bool:
    return isinstance(node.value, nodes.Fallback) and isinstance(node.value.operand, nodes.Word)


def _report(m: Machine, node: nodes.Unquoted, value: Item, quoting: Quoting) -> None:
    if stays_whole(m, node.value):
        return
    span = m.frame.source.span(node.at)
    m.found.splits[span] = max(quoting, m.found.splits.get(span, quoting))
    for hole in ARGUMENT.findall(taint(value)):
        m.at = node.at
        written = m.frame.source.at(node.at).strip().partition("\n")[0]
        source = "" if m.arguments[hole].label == written else " comes from an argument and"
        what = f"`{written[:60].replace('{}', '{ }')}`{source} is not quoted, so the shell splits and globs it"
        if m.flow(Sink.SPLIT, what, hole, [hazard("words")]):
            break


def as_one(m: Machine, node: nodes.Word) -> Value:
    broken = _with_breaks(m, node)
    return broken if node.is_operand else reworded(broken, lambda text: text.translate(_RESTORED))


def whole(m: Machine, node: nodes.Whole) -> Value:
    return reworded(m.run(node.value), lambda text: text.translate(_HIDDEN) or _EMPTY)


def _with_breaks(m: Machine, node: nodes.Word) -> Value:
    parts: list[Value] = []
    for part in node.parts:
        if listed := nodes.spreading(part):
            joined = with_separator(m, _BREAK, spread(m, listed))
            parts.append(reworded(joined, lambda text: text.translate(_HIDDEN)) if node.is_operand else joined)
        elif isinstance(part, nodes.Unquoted):
            parts.append(reworded(unquoted(m, part), partial(_broken, separators(m))))
        else:
            parts.append(reworded(m.run(part), lambda text: text or _EMPTY))
    return concatenated(parts)


def expand_words(m: Machine, expressions: list[ir.Expr]) -> Items:
    items: list[Item] = []
    for word in expressions:
        if type(word) is ir.Const:
            items.append(word.value)
        elif type(word) is nodes.Word:
            items += _expanded(m, word)
        elif type(word) is ir.Format and len(word.parts) == 1:  # `"$x"`
            value = m.run(word.parts[0])
            items.append(value if type(value) is str else concatenated((value,)))
        else:
            items.append(m.run(word))
    return tuple(items)


def _expanded(m: Machine, word: nodes.Word) -> Items:
    if not word.parts:
        return ()
    first, *others = word.parts
    if not others and (listed := nodes.spreading(first)):
        return spread(m, listed)
    if not others and isinstance(first, nodes.Unquoted) and (listed := _whole_list(first.value)):
        items = spread(m, listed)
        if _has_own_quotes(first):
            return items
        _report(m, first, Stretch((items,)), wholeness.of_list(m, items))
        return _each_split(separators(m), items)
    return _words(_with_breaks(m, word))


def _each_split(marks: list[str], items: Items) -> Items:
    found: list[Item] = []
    for item in items:
        if isinstance(item, Stretch):
            found.append(item._replace(options=tuple(_each_split(marks, option) for option in item.options)))
        else:
            found += _words(reworded(item, partial(_broken, marks)))
    return tuple(found)


def _broken(marks: list[str], text: str) -> Value:
    """Blanks in a row are one break, but each other separator ends a word, even an empty one."""
    tables = ({ord(mark): _BREAK if mark in BLANKS else _EMPTY + _BREAK for mark in each} for each in marks)
    return text.translate(_AT_BLANKS) if marks == [BLANKS] else join([text.translate(table) for table in tables])


def _words(broken: Value) -> Items:
    found = tuple(dict.fromkeys(map(_split, texts(broken))))
    return found[0] if len(found) == 1 else (Stretch(found),)


def _whole_list(node: ir.Expr) -> nodes.Expansion | None:
    if isinstance(node, nodes.Variable) and (node.name == "*" or node.subscript == ir.Const("*")):
        return node
    return nodes.spreading(node)


def _split(text: str) -> Items:
    return tuple(word.translate(_RESTORED) for word in text.split(_BREAK) if word)
