"""The shell's variables: reading them, and assigning to them."""

from skilllint.engine import ir
from skilllint.engine.domain.arguments import EACH
from skilllint.engine.domain.spelling import concatenated, or_left_out, reworded, texts
from skilllint.engine.domain.values import (
    REST,
    Choice,
    Items,
    List,
    Record,
    Stretch,
    Text,
    Value,
    elements,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.effects.working_folder import folders
from skilllint.engine.interpreter.models.formatting import with_separator
from skilllint.engine.machine.contents import element_at, field_of, items_of, keys_of, one_of_them, picked, put
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, find, from_environment, home, is_stable_name, named
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import as_subscript, evaluate_text
from skilllint.languages.shell.flags import note_flag
from skilllint.model.facts import Channel
from skilllint.model.holes import ENVIRONMENT, NUMBER, SCRATCH, SKILL_ROOT, is_known

OWN_CHILD = SCRATCH + "pid"  # `$!`: stopping a process that the script started itself changes nothing
INTEGER, REFERENCE = "-i ", "-n "  # before a name, these make the name under which its attribute is kept
UPPER, LOWER = "-u ", "-l "
BLANKS = " \t\n"
ANY_CASE = "-s nocasematch"  # the name under which a process notes that this option may be set
LOOKED_UP = "which "  # before a path or name, notes that it came from a search, which may have found nothing

_TEXTS = frozenset({str, Text})
_UNSET = Choice(("", ENVIRONMENT))
_NUMBERS = ("#", "?", "$", "RANDOM", "SECONDS", "LINENO", "PPID", "UID", "EUID", "BASHPID", "OPTIND", "EPOCHSECONDS")


def stored(m: Machine, node: nodes.Variable) -> Value:
    """What the variable holds: text, or a whole array."""
    name = node.name
    if name.isdecimal() and name != "0":
        m.at = node.at
        return element_at(m, items_of(m, m.frame.argv), int(name[:4]) - 1) or ""
    if name in ("@", "*"):
        m.at = node.at
        if any(m.arguments[hole].whole for hole in taint(m.frame.argv) if hole in m.arguments):
            m.input(Channel.ARGV)
        return m.frame.argv
    if name == "0":
        return m.process.env.get("0") or f"{SKILL_ROOT}/{m.process.path}"
    if name == "BASH_SOURCE":
        return f"{SKILL_ROOT}/{m.frame.source.path}"
    if cell := find(m, name):
        return cell.value
    if name == "PWD":
        return working_folder(m)
    m.at = node.at
    return OWN_CHILD if name == "!" else NUMBER if name in _NUMBERS else from_environment(m, name)


def is_stable_variable(m: Machine, name: str) -> bool:
    if name in ("0", "BASH_SOURCE"):
        return True
    if name.isdecimal():
        return not m.frame.argv.writes
    return is_stable_name(m, name)


def separators(m: Machine) -> list[str]:
    """What `IFS` may be. One that is unset is held as empty."""
    if (cell := find(m, "IFS")) is None:
        return [BLANKS]
    written = [text if is_known(text) else BLANKS for text in texts(cell.value)]
    return list(dict.fromkeys([*written, *[BLANKS] * ("" in written)]))


def working_folder(m: Machine) -> Value:
    def full(folder: str) -> str:
        return folder if folder.startswith("/") or not folder.isascii() else f"{ENVIRONMENT}/{folder}".rstrip("/")

    return join(map(full, folders(m)))


def elements_of(m: Machine, value: Value) -> Items:
    """The words of `${x[@]}`."""

    def listed(option: Value) -> Value:
        if isinstance(option, Record):
            return m.state.new_list((many(field_of(m, option, REST)),))
        return option if isinstance(option, List) else m.state.new_list((option,) if option else ())

    return items_of(m, join([listed(option) for option in options(value)]))


def read_variable(m: Machine, node: nodes.Variable) -> Value:
    value = stored(m, node)
    if not node.subscript and (type(value) is str or _is_text(value)):
        return value
    key = m.run(node.subscript) if node.subscript else "*" if node.name in ("@", "*") else "0"
    if key in ("@", "*"):
        between = join([each[:1] for each in separators(m)]) if key == "*" else " "
        return with_separator(m, between, elements_of(m, value))
    if node.subscript:
        m.at = node.at
        as_subscript(m, node.name, key)

    def element(option: Value) -> Value:
        if isinstance(option, Record):
            names = keys_of(m, key)
            found = [each or "" for name in names for each in options(field_of(m, option, name))]
            if REST in names:
                return picked(m, or_left_out(found))  # a key that we don't know may have no element
            return picked(m, found) if names[1:] else join(found)
        if not isinstance(option, List):
            return option
        if isinstance(key, str) and key.removeprefix("-").isdecimal():
            return element_at(m, items_of(m, option), int(key[:5])) or ""
        return join(or_left_out(options(one_of_them(m, option))))

    found = [element(option) for option in options(value)]
    return picked(m, found) if node.subscript else join(found)


def _is_text(value: Value) -> bool:
    return type(value) is Text or (type(value) is Choice and _TEXTS.issuperset(map(type, value.options)))


def assign(m: Machine, name: str, value: Value, *, local: bool = False) -> None:
    scope = home(m, name, ir.Binding.LOCAL if local else ir.Binding.NEAREST)
    slots, state = scope.slots, m.state
    if INTEGER + name in slots:
        evaluate_text(m, value)
        value = NUMBER
    elif (UPPER + name in slots or LOWER + name in slots) and not isinstance(value, List | Record):
        value = join([value, reworded(value, str.upper if UPPER + name in slots else str.lower)])
    elif m.frame.looping:
        value = named(m, value, "$" + name)
    note_flag(m, name, value)
    bind(m, slots.get(name) or scope.cell(name, "" if local else _at_first(m, name)), value)
    is_plain = type(value) is str and value.isascii()
    m.process.history.setdefault(name, []).append(value if is_plain else state.settled(value, state.checks))
    targets = texts(scope.get(REFERENCE + name)) if REFERENCE + name in slots else ()
    for target in targets:
        cell = home(m, target, ir.Binding.NEAREST).cell(target, _UNSET)
        bind(m, cell, value if len(targets) == 1 else join([cell.value, value]))


def _at_first(m: Machine, name: str) -> Value:
    """What a variable holds on the paths that don't assign it."""
    if inherited := m.process.env.find(name):
        return inherited.value
    return Choice(("", m.origins.variable(name))) if name.isupper() else _UNSET


def store_element(m: Machine, name: str, key: Value, value: Value) -> None:
    if key is not None:
        as_subscript(m, name, key)
    held = find(m, name)
    arrays = [option for option in options(held.value if held else None) if isinstance(option, Record | List)]
    for array in arrays:
        if isinstance(array, Record):
            for field in keys_of(m, NUMBER if key is None else key):
                put(m, array, field, value, surely=False)
    if not any(isinstance(array, Record) for array in arrays):
        assign(m, name, m.state.new_list(_with_element(elements_of(m, join(arrays)), key, value)))


def _with_element(items: Items, key: Value, value: Value) -> Items:
    """A key of None is the place after the last. Where we can't count to the place, any element may be the one."""
    if key is None:
        return (*items, many(value))
    is_counted = not any(isinstance(item, Stretch) for item in items)
    if is_counted and isinstance(key, str) and key.isdecimal() and (at := int(key[:5])) <= len(items):
        return (*items[:at], value, *items[at + 1 :])
    return (
        *(
            many(join([*elements((item,)), value])) if isinstance(item, Stretch) else join([item, value])
            for item in items
        ),
        many(value),
    )


def lines_of(m: Machine, text: Value, label: str) -> Value:
    """Any one line of some input."""

    def line(spelling: str) -> Value:
        spelling = spelling.strip("\n")
        if spelling in m.arguments and m.arguments[spelling].whole and m.arguments[spelling].channel is Channel.STDIN:
            m.input(Channel.STDIN)
            caller = m.frame.site.span if m.frame.site else ""  # each `read` gets another line
            return m.arguments.child(spelling, f"={label} {m.place.span} {caller}", m.place, label)
        return m.derived(EACH, spelling) if spelling in m.arguments else join(spelling.split("\n"))

    return reworded(concatenated((text,)), line)
