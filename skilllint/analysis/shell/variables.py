"""The shell's variables: reading them, expanding them, and assigning to them."""

import re
from fnmatch import fnmatchcase

from skilllint.analysis.facts import Channel
from skilllint.analysis.flow import ir
from skilllint.analysis.flow.arguments import EACH
from skilllint.analysis.flow.collections import dropping, each_of, element_at, field_of, items_of, keys_of, put
from skilllint.analysis.flow.guards import finds_strays
from skilllint.analysis.flow.library import quoted
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.methods import join_items
from skilllint.analysis.flow.models import variable as from_environment
from skilllint.analysis.flow.paths import name_of, parent_of
from skilllint.analysis.flow.scopes import bind, find, home, named
from skilllint.analysis.flow.spelling import joined, reworded, texts
from skilllint.analysis.flow.values import REST, Choice, Items, Record, Row, Value, either, many, marks, options
from skilllint.analysis.shell import nodes
from skilllint.analysis.text import CHECKED, ENVIRONMENT, NUMBER, SCRATCH, SKILL_ROOT, UNKNOWN, is_known

OWN_CHILD = SCRATCH + "pid"  # `$!`: stopping a process that the script started itself changes nothing

_UNSET = Choice(("", ENVIRONMENT))
_NUMBERS = ("#", "?", "$", "RANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "BASHPID", "OPTIND", "EPOCHSECONDS")


def stored(m: Machine, node: nodes.Variable) -> Value:
    """What the variable holds: text, or a whole array."""
    name = node.name
    if name.isdecimal() and name != "0":
        if m.frame.argv.writes or not m.frame.closure:
            m.doubts += 1
        m.at = node.at
        return element_at(m, items_of(m, m.frame.argv), int(name[:4]) - 1) or ""
    if name in ("@", "*"):
        m.doubts += 1
        m.at = node.at
        if any(m.arguments[hole].whole for hole in marks(m.frame.argv) if hole in m.arguments):
            m.input(Channel.ARGV)
        return m.frame.argv
    if name in ("0", "BASH_SOURCE"):
        return (
            m.process.env.get("0")
            if name == "0" and "0" in m.process.env
            else f"{SKILL_ROOT}/{m.process.path if name == '0' else m.frame.source.path}"
        )
    cell = find(m, name)
    if m.process.hindsight and name in m.process.history and (not cell or cell is m.process.scope.cells.get(name)):
        return either(m.process.history[name])
    if cell:
        return cell.value
    if name == "PWD":
        return working_folder(m)
    m.at = node.at
    return OWN_CHILD if name == "!" else NUMBER if name in _NUMBERS else from_environment(m, name)


def working_folder(m: Machine) -> Value:
    return either(
        [
            folder if folder.startswith("/") or not folder.isascii() else f"{ENVIRONMENT}/{folder}".rstrip("/")
            for folder in texts(m.process.cwd.value)
        ]
    )


def elements_of(m: Machine, value: Value) -> Items:
    """The words of `${x[@]}`."""

    def listed(option: Value) -> Value:
        if isinstance(option, Record):
            return m.state.row((many(field_of(m, option, REST)),))
        return option if isinstance(option, Row) else m.state.row((option,) if option else ())

    return items_of(m, either([listed(option) for option in options(value)]))


def read_variable(m: Machine, node: nodes.Variable) -> Value:
    value = stored(m, node)
    if isinstance(value, str) and not node.subscript:
        return value
    key = m.run(node.subscript) if node.subscript else "*" if node.name in ("@", "*") else "0"
    if key in ("@", "*"):
        return join_items(m, " ", elements_of(m, value))

    def element(option: Value) -> Value:
        if isinstance(option, Record):
            return either([field_of(m, option, name) or "" for name in keys_of(m, key)])
        if not isinstance(option, Row):
            return option
        if isinstance(key, str) and key.removeprefix("-").isdecimal():
            return element_at(m, items_of(m, option), int(key[:5])) or ""
        return each_of(m, option)

    return either([element(option) for option in options(value)])


def spread(m: Machine, node: nodes.Variable | nodes.Expansion) -> Items:
    if isinstance(node, nodes.Variable):
        return elements_of(m, stored(m, node))
    items = elements_of(m, stored(m, node.variable))
    if node.operator == ":" and (offset := str(node.operands[0][0]).partition(":")[0].strip()).isdecimal():
        return dropping(items, max(int(offset[:4]) - (node.variable.name == "@"), 0))
    return items if node.operator in (":", ":-", "-", ":+", "+") else (many(expand(m, node)),)


def expand(m: Machine, node: nodes.Expansion) -> Value:
    operator = node.operator
    if operator == "prefix #":
        return NUMBER
    if operator == "prefix !":
        return _indirect(m, node.variable)
    if operator == ":" and (node.variable.spreads or node.variable.name == "*"):
        return join_items(
            m, " ", spread(m, node._replace(variable=node.variable._replace(name=node.variable.name.replace("*", "@"))))
        )
    value = read_variable(m, node.variable)
    given = [option for option in options(value) if option != ""]
    surely_set = len(given) == len(options(value)) and all(len(text) > 1 or text.isascii() for text in texts(value))
    if operator in (":-", "-", ":=", "="):
        if not surely_set:
            value = either([m.run(node.operands[0]), *given])
            if "=" in operator:
                assign(m, node.variable.name, value)
        return value
    if operator in (":+", "+"):
        return either([*([m.run(node.operands[0])] if given else []), *([] if surely_set else [""])])
    for command in node.operands[1:]:
        m.run(command)
    m.at = node.variable.at
    return either(given or [""]) if "?" in operator else _edited(m, value, operator, str(node.operands[0][0]))


def _indirect(m: Machine, variable: nodes.Variable) -> Value:
    held = stored(m, variable)
    if variable.subscript:
        return either([each_of(m, option) if isinstance(option, Record) else NUMBER for option in options(held)])
    names = texts(held)
    found = [read_variable(m, nodes.Variable(name, variable.at)) for name in names if is_known(name)]
    if NUMBER in names:
        found.append(each_of(m, m.frame.argv))
    return either(found if all(is_known(name) or name == NUMBER for name in names) else [*found, UNKNOWN])


def _edited(m: Machine, value: Value, operator: str, operand: str) -> Value:
    if operator == "@" and operand == "Q":
        return quoted(m, value)
    if operator[0] in ",^":
        return reworded(value, str.lower if operator[0] == "," else str.upper)
    if (operator, operand) == ("%", "/*"):
        return parent_of(m, value)
    if (operator, operand) == ("##", "*/"):
        return name_of(m, value)
    if operator == "//" and marks(value) and finds_strays(re.sub(r"^\[!", "[^", operand.rpartition("]")[0] + "]")):
        return CHECKED

    def edit(text: str) -> Value:
        if operator[0] in "#%" and is_known(text) and "$" not in operand:
            return _trimmed(text, operator, operand.replace('"', "").replace("\\", ""))
        if operator[0] in "#%" and (len(text) > 1 or not marks(text)) and not re.search(r"[*$?]", operand):
            return text.removeprefix(operand) if operator[0] == "#" else text.removesuffix(operand)
        return m.derived(operator + operand, text) if text else ""

    return reworded(value, edit)


def _trimmed(text: str, operator: str, glob: str) -> str:
    if len(text) > 500:
        return UNKNOWN
    lengths = range(len(text) + 1) if len(operator) == 1 else range(len(text), -1, -1)
    for length in lengths:
        cut = length if operator[0] == "#" else len(text) - length
        if fnmatchcase(text[:cut] if operator[0] == "#" else text[cut:], glob):
            return text[cut:] if operator[0] == "#" else text[:cut]
    return text


def assign(m: Machine, name: str, value: Value, *, local: bool = False) -> None:
    scope = home(m, name, ir.Binding.LOCAL if local else ir.Binding.NEAREST)
    value = named(m, value, "$" + name)
    bind(m, scope.cell(name, "" if local else m.process.env.get(name, _UNSET)), value)
    m.process.history.setdefault(name, []).append(value)


def store_element(m: Machine, name: str, key: Value, value: Value) -> None:
    held = find(m, name)
    arrays = [option for option in options(held.value if held else None) if isinstance(option, Record | Row)]
    for array in arrays:
        if isinstance(array, Record):
            for field in keys_of(m, key):
                put(m, array, field, value, surely=False)
    if not any(isinstance(array, Record) for array in arrays):
        assign(m, name, m.state.row((*elements_of(m, either(arrays)), many(value))))


def lines_of(m: Machine, text: Value, label: str) -> Value:
    """Any one line of some input."""

    def line(spelling: str) -> Value:
        spelling = spelling.strip("\n")
        if spelling in m.arguments and m.arguments[spelling].whole and m.arguments[spelling].channel is Channel.STDIN:
            m.input(Channel.STDIN)
            return m.arguments.child(spelling, "=" + label, m.place, label)
        return m.derived(EACH, spelling) if spelling in m.arguments else either(spelling.split("\n"))

    return reworded(joined((text,)), line)
