"""What `${...}` makes of a variable: defaults, cuts and replacements."""

import re

from skilllint.engine import ir, limits
from skilllint.engine.domain.automata import EVERY, symbols
from skilllint.engine.domain.patterns import single_symbols
from skilllint.engine.domain.reshaping import Reshape, cut
from skilllint.engine.domain.spelling import concatenated, reworded, texts
from skilllint.engine.domain.values import Item, Items, Record, Stretch, Value, elements, join, many, options, taint
from skilllint.engine.effects.matching import with_replaced
from skilllint.engine.effects.paths import name_of, parent_of
from skilllint.engine.effects.programs import run_here
from skilllint.engine.effects.quoting import ESCAPED_FOR_SQL, quoted
from skilllint.engine.interpreter.models.formatting import with_separator
from skilllint.engine.machine.contents import dropping, each_of, element_at, is_exact, items_of, with_default
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import as_name, evaluated, operands_in
from skilllint.languages.shell.variables import assign, elements_of, read_variable, stored
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import ARGUMENT, NUMBER, SCRATCH, UNKNOWN, is_known
from skilllint.model.regexes import regex

_QUOTED = regex(r"""\[(?:\\.|[^]\\])+\]|\\(.)|'([^']*)'|"([^"]*)\"""", re.S)
_REPLACEMENT = regex(r"((?:\[(?:\[:\w+:\]|[^\]])*\]|\\.|[^/])+)(?:/(.*))?", re.S)


def spread(m: Machine, node: nodes.Expansion) -> Items:
    """The words of an expansion of a whole list."""
    items = elements_of(m, stored(m, node if isinstance(node, nodes.Variable) else node.variable))
    if isinstance(node, nodes.Fallback):
        return _or_operand(m, node, items)
    if not isinstance(node, nodes.Cut):
        return items
    if node.operator[0] not in ":#%/^,":
        return (many(edit(m, node)),)
    inner = taint(*(m.run(expansion) for expansion in node.inner))
    m.at = node.variable.at
    if node.operator == ":":
        _evaluate_offsets(m, node)
        return _sliced(items, node.operand, first=int(node.variable.subscript is None))
    if "?" in node.operator:
        return items

    def edited(item: Item) -> Item:
        if isinstance(item, Stretch):
            return Stretch(tuple(tuple(map(edited, option)) for option in item.options), item.repeats, 0, item.weight)
        changed = _edited(m, item, node.operator, node.operand)
        return concatenated((changed, inner)) if node.operator[0] == "/" else changed

    return tuple(map(edited, items))


def _sliced(items: Items, operand: str, first: int) -> Items:
    """Arguments count from 1, and elements from 0. Where we can't count, any element may be in any place."""
    offset, _, length = (part.strip() for part in operand.partition(":"))
    rest = dropping(items, max(int(offset[:4]) - first, 0)) if offset.isdecimal() else items
    if (offset.isdecimal() and not length) or all(isinstance(item, Stretch) and item.repeats for item in rest):
        return rest
    if offset.isdecimal() and length.isdecimal() and is_exact(taken := rest[: int(length[:4])]):
        return taken
    return (many(join(elements(rest))),)


def _or_operand(m: Machine, node: nodes.Fallback, items: Items) -> Items:
    """`"${a[@]:-}"` and `${a[@]+"${a[@]}"}` only keep `set -u` from minding an empty list."""
    same = nodes.sole_variable(node.operand)
    if nodes.is_empty(node.operand) or (same and same.spreads and same.name == node.variable.name):
        return items
    return (Stretch((() if node.operator == "+" else items, (m.run(node.operand),))),)


def fall_back(m: Machine, node: nodes.Fallback) -> Value:
    value = read_variable(m, node.variable)
    given = [option for option in options(value) if option != ""]
    surely_set = len(given) == len(options(value)) and all(len(text) > 1 or text.isascii() for text in texts(value))
    if node.variable.subscript and not isinstance(node.variable.subscript, ir.Const):
        surely_set = False  # the key may be none of the array's
    if not node.has_colon and _may_be_set_empty(m, node.variable, value):
        given.append("")
    if node.operator == "+":
        other = m.run(node.operand) if given else ""
        return other if surely_set else join([other, ""])
    if not surely_set:
        value = with_default(m, join([m.run(node.operand), *given]), value, id(node))
        if node.operator == "=":
            assign(m, node.variable.name, value)
    return value


def _may_be_set_empty(m: Machine, variable: nodes.Variable, value: Value) -> bool:
    """An argument that is missing is told from an empty one. A variable that is unset is held as empty."""
    if variable.name.isdecimal():
        value = element_at(m, items_of(m, m.frame.argv), int(variable.name[:4]) - 1)
    return "" in options(value)


def edit(m: Machine, node: nodes.Cut) -> Value:
    variable, operator = node.variable, node.operator
    inner = [m.run(expansion) for expansion in node.inner]
    if operator.startswith("prefix") and variable.subscript and not isinstance(variable.subscript, ir.Const):
        read_variable(m, variable)  # for what its subscript does
    if operator == "prefix #":
        return NUMBER
    if operator == "prefix !":
        return _indirect(m, variable)
    if operator == ":" and (variable.spreads or variable.name == "*"):
        return with_separator(m, " ", spread(m, node))
    if operator == ":":
        _evaluate_offsets(m, node)
    value = read_variable(m, variable)
    m.at = variable.at
    if operator == "@" and node.operand == "P":
        as_prompt(m, value, "${…@P}")
    if "?" in operator:
        return join([option for option in options(value) if option != ""] or [""])
    edited = _edited(m, value, operator, node.operand)
    return concatenated((edited, taint(*inner))) if operator[0] == "/" else edited


def _evaluate_offsets(m: Machine, node: nodes.Cut) -> None:
    for operand in operands_in(node.operand, node.variable.at):
        offset = m.run(operand)
        m.at = node.variable.at
        evaluated(m, offset, "as an offset")


def as_prompt(m: Machine, value: Value, name: str) -> None:
    """A prompt is expanded once more when it is shown, as text in double quotes is."""
    for text in m.spell(value):
        if "$(" in text or "`" in text or ARGUMENT.search(text):
            run_here(m, f': "{text}"', "shell", name)


def _indirect(m: Machine, variable: nodes.Variable) -> Value:
    held = stored(m, variable)
    if variable.subscript:
        return join([each_of(m, option) if isinstance(option, Record) else NUMBER for option in options(held)])
    m.at = variable.at
    as_name(m, held)
    names = texts(held)
    found = [read_variable(m, nodes.Variable(name, variable.at)) for name in names if is_known(name)]
    if NUMBER in names:
        found.append(each_of(m, m.frame.argv))
    return join(found if all(is_known(name) or name == NUMBER for name in names) else [*found, UNKNOWN])


def _edited(m: Machine, value: Value, operator: str, operand: str) -> Value:
    if (operator, operand) == ("@", "Q"):
        return quoted(m, value)
    if operator[0] in ",^":
        recased, end = str.lower if operator[0] == "," else str.upper, None if operator[1:] else 1
        changed = reworded(value, lambda text: recased(text[:end]) + text[end or len(text) :])
        return join([changed, m.derived("capitalize", value)]) if operand else changed
    if (operator, operand) == ("%", "/*"):
        return parent_of(m, value)
    if (operator, operand) == ("##", "*/"):
        return name_of(m, value)
    if operator == "//" and (replacement := _REPLACEMENT.fullmatch(operand)) and taint(value):
        old, new = replacement[1], replacement[2] or ""
        if (old, new) == (r"\'", r"\'\'"):
            return m.derived(ESCAPED_FOR_SQL, value)
        if "$" not in new:
            return with_replaced(m, value, single_symbols(old, None), new.replace("\\", ""), operator + old)

    def change(text: str) -> Value:
        if operator[0] in "#%" and is_known(text) and "$" not in operand:
            return _trimmed(text, operator, _QUOTED.sub(_as_glob, operand).replace("[^", "[!"))
        if operator[0] == "#" and operand.startswith("/") and text.startswith(SCRATCH):
            return UNKNOWN  # the part that made it a scratch path may be cut off
        if operator[0] in "#%" and (len(text) > 1 or not taint(text)) and not re.search(r"[*$?]", operand):
            return text.removeprefix(operand) if operator[0] == "#" else text.removesuffix(operand)
        return m.derived(operator + operand, text, reshape=_cut(operator, operand)) if text else ""

    return reworded(value, change)


def _as_glob(quoted: re.Match[str]) -> str:
    if not quoted.lastindex:  # in brackets, nothing is a wildcard anyway
        return re.sub(r"""["'\\]""", "", quoted[0])
    return re.sub(r"[*?[]", r"[\g<0>]", quoted[quoted.lastindex])


def _cut(operator: str, glob: str) -> Reshape | None:
    """What is left of `${x#*=}` starts after an `=`, if it doesn't start where the text did."""
    if operator[0] != "#" or "$" in glob or not glob:
        return None
    return cut(EVERY if glob[-1] in "*?])\"'" else symbols(glob[-1]), 0)


def _trimmed(text: str, operator: str, glob: str) -> str:
    if len(text) > limits.TRIMMED or "[:" in glob or "(" in glob:
        return UNKNOWN
    lengths = range(len(text) + 1) if len(operator) == 1 else range(len(text), -1, -1)
    for length in lengths:
        cut = length if operator[0] == "#" else len(text) - length
        if fnmatchcase(text[:cut] if operator[0] == "#" else text[cut:], glob):
            return text[cut:] if operator[0] == "#" else text[:cut]
    return text
