"""Runs assignments and declarations."""

from collections.abc import Iterator
from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.spelling import concatenated, reworded, texts
from skilllint.engine.domain.values import REST, List, Record, Stretch, Value, elements, join, many, options, taint
from skilllint.engine.effects.environment import export
from skilllint.engine.effects.secret_steps import whole_environment
from skilllint.engine.machine.contents import extend, is_exact, put
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, doubt_chosen_variable, enclosing, find, home
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import as_name, evaluate_text
from skilllint.languages.shell.functions import export_function, set_function
from skilllint.languages.shell.splitting import expand_words
from skilllint.languages.shell.variables import (
    INTEGER,
    LOWER,
    REFERENCE,
    UPPER,
    assign,
    elements_of,
    read_variable,
    store_element,
)
from skilllint.model.holes import UNKNOWN, is_known
from skilllint.model.regexes import regex

_PLACE = regex(r"\A\[[^]]*\]=")
_SHOWING = frozenset("fFp")  # with these flags, a declaration is about functions or only prints


def assigned(m: Machine, node: nodes.Assignment) -> Value:
    if isinstance(node.value, list):
        return m.state.new_list(expand_words(m, node.value))
    return m.run(node.value) if node.value else ""


def assignment(m: Machine, node: nodes.Assignment, *, local: bool = False) -> Value:
    m.process.substitution_status = True
    value = assigned(m, node)
    m.at = node.at
    if node.subscript:
        store_element(m, node.name, None if _is_length(node.subscript, node.name) else m.run(node.subscript), value)
    elif not local and not isinstance(value, List) and _is_array(m, node.name):  # it stands for its first element
        before = read_variable(m, nodes.Variable(node.name, node.at)) if node.appends else ""
        store_element(m, node.name, "0", concatenated((before, value)))
    elif node.appends:
        _append(m, nodes.Variable(node.name, node.at), value)
    else:
        assign(m, node.name, _without_places(m, value), local=local)
    return m.process.substitution_status


def _is_array(m: Machine, name: str) -> bool:
    """The read isn't logged, or every loop and summary would depend on each value that it overwrites."""
    cell = find(m, name)
    return cell is not None and any(isinstance(each, List) for each in options(cell.held))


def _without_places(m: Machine, value: Value) -> Value:
    """In `([2]=a b)` we don't count the places, so any may hold any element, or none."""
    if not isinstance(value, List) or not any(_PLACE.match(text) for text in _spellings(value)):
        return value
    in_order = tuple(reworded(word, partial(_PLACE.sub, "")) for word in elements(value.items))
    return m.state.new_list((Stretch((in_order, (many(join(["", *in_order])),))),))


def _spellings(listed: List) -> Iterator[str]:
    return (text for word in elements(listed.items) for text in texts(word))


def _is_length(key: ir.Expr, name: str) -> bool:
    """As in `a[${#a[@]}]=x`, which appends."""
    if isinstance(key, ir.Format) and len(key.parts) == 1:
        return _is_length(key.parts[0], name)
    return isinstance(key, nodes.Cut) and key.operator == "prefix #" and key.variable.name == name


def _append(m: Machine, variable: nodes.Variable, value: Value) -> None:
    cell = find(m, variable.name)
    held = cell.value if cell else None
    if not isinstance(value, List):
        assign(m, variable.name, concatenated((read_variable(m, variable) if cell else "", value)))
    elif isinstance(held, List):
        extend(m, held, value.items)
    elif isinstance(held, Record):
        for key, entry in _entries(value).items():
            put(m, held, key, entry, surely=is_exact(value.items) and all(type(each) is str for each in value.items))
    else:
        assign(m, variable.name, m.state.new_list((*elements_of(m, held), *value.items)))


def declaration(m: Machine, node: nodes.Declaration) -> Value:
    in_function = m.frame.scope.kind == "function"
    local = in_function and node.keyword in ("local", "declare", "typeset") and "g" not in node.flags
    if (
        not (node.assignments or node.others)
        and node.keyword in ("export", "declare")
        and set(node.flags) <= set("-px")
    ):
        m.print((whole_environment(m),))
    elif m.process.out and node.keyword != "unset" and not _SHOWING.isdisjoint(node.flags):
        m.print((UNKNOWN,))
    for each in (*node.assignments, *_computed_assignments(m, node)) if node.others else node.assignments:
        if node.keyword == "export" or "x" in node.flags:
            export(m, each.name, is_on=not (node.keyword == "export" and "n" in node.flags))
            export_function(m, each.name)
        if node.keyword == "unset" and "f" in node.flags:
            set_function(m, each.name, None)
        elif _SHOWING.isdisjoint(node.flags):
            _declare(m, node, each, local=local)
    return True


def _computed_assignments(m: Machine, node: nodes.Declaration) -> list[nodes.Assignment]:
    """As in `export "$name=$value"`."""
    pairs = [text.partition("=") for other in node.others for text in texts(m.run(other))]
    names = [name for name, _, _ in pairs]
    if node.keyword == "export":
        m.at = node.at
        doubt_chosen_variable(m, join(names))
    elif node.keyword != "readonly":  # neither takes a subscript
        as_name(m, join(names))
    if node.keyword == "unset":
        m.each([name for name in names if name.isidentifier()], partial(_unset, m))
        return []
    return [
        nodes.Assignment(name, ir.Const(value), m.at) for name, sign, value in pairs if sign and name.isidentifier()
    ]


def _declare(m: Machine, node: nodes.Declaration, each: nodes.Assignment, *, local: bool) -> None:
    scope = m.frame.scope
    for attribute in (INTEGER, UPPER, LOWER) if node.flags else ():
        if attribute[1] in node.flags:
            scope.cell(attribute + each.name)
    if "g" in node.flags and each.value is not None and not (each.subscript or each.appends or "n" in node.flags):
        value = assigned(m, each)
        m.frame.scope = m.process.scope  # past any local of that name
        assign(m, each.name, m.state.record(_entries(value)) if "A" in node.flags else value)
        m.frame.scope = scope
    elif "A" in node.flags:
        assign(m, each.name, m.state.record(_entries(assigned(m, each))), local=local)
    elif "n" in node.flags and node.keyword not in ("export", "unset"):
        target = assigned(m, each)
        m.at = each.at
        as_name(m, target)
        names = [name for name in texts(target) if name.isidentifier()]
        held = [cell.value if (cell := find(m, name)) else UNKNOWN for name in names]
        assign(m, each.name, join(held or [UNKNOWN]), local=local)
        scope.cell(REFERENCE + each.name, join(names))
    elif each.value is not None:
        assignment(m, each, local=local)
    elif each.subscript:
        _unset_element(m, each.name, m.run(each.subscript))
    elif local:
        assign(m, each.name, "", local=True)
        scope.cell(each.name).writes = 0  # its first real value is still to come
    elif node.keyword == "unset":
        _unset(m, each.name)
    if ("u" in node.flags or "l" in node.flags) and (cell := find(m, each.name)):
        cell.writes += 2  # the attribute may be taken off again, so no test of it rules a branch out


def _unset_element(m: Machine, name: str, written: Value) -> None:
    """The others keep their numbers but move up among the words, so any number may now hold any, or none."""
    cell = find(m, name)
    if cell and isinstance(cell.value, Record):
        as_name(m, written)
    else:
        evaluate_text(m, reworded(written, lambda text: text.partition("[")[2]), "as a subscript")
        if cell and (held := elements(elements_of(m, cell.value))):
            assign(m, name, m.state.new_list((many(join([*held, ""])),)))


def _unset(m: Machine, name: str) -> None:
    """Unsetting a caller's local uncovers the variable behind it. We keep the local, so the other may change unseen."""
    owner = home(m, name, ir.Binding.NEAREST)
    uncovered: list[Value] = [""]
    scope = enclosing(owner) if owner is not m.frame.scope else None
    while scope:
        if cell := scope.cells.get(name):
            uncovered.append(cell.value)
            bind(m, cell, join([cell.value, UNKNOWN + taint(m.process.argv)]))
        scope = enclosing(scope)
    assign(m, name, join(uncovered))


def _entries(listed: Value) -> dict[str, Value]:
    """Of a list of `[key]=value`, each of which may be spelt in several ways."""
    fields: dict[str, Value] = {}
    for text in _spellings(listed) if isinstance(listed, List) else ():
        written, _, value = text[1:].partition("]=")
        key = written if is_known(written) else REST
        fields[key] = join([fields.get(key, value), value])
    return fields
