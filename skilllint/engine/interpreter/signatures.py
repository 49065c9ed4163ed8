"""Holds the arguments of a library call against its entry: which clauses apply, and what may hide among them.

An argument that isn't there has no effect, so its absence must be proved. It isn't when the call spreads keywords that
we don't know, or is given an options object that we can't see into. Such a call is opaque if the missing argument could
make it act, and is judged as usual if it couldn't.
"""

import re

from skilllint.catalogue.roles import ACTING_API_ROLES, CHANGING_ROLES
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.values import (
    REST,
    Api,
    Arguments,
    Closure,
    Item,
    List,
    Record,
    Stretch,
    Truth,
    Value,
    elements,
    join,
    many,
    options,
    pick,
)
from skilllint.engine.machine.contents import dropping, present
from skilllint.engine.machine.machine import Machine
from skilllint.model.data import Table
from skilllint.model.holes import TAINT, UNKNOWN, is_known

_DECIDING_ROLES = ACTING_API_ROLES | {"method", "sql", "code", "executable"}
_UNKNOWN_OPTIONS = "is given options that aren't known, and some would make it act"
_UNKNOWN_MODE = "opens a file in a mode that is not known until then"


def as_record(m: Machine, arguments: Arguments, receiver: Value) -> Record:
    """The arguments under the names that the catalogue gives them: positions, keywords and `self`."""
    fields: dict[str, Value] = {}
    for index, item in enumerate(arguments.positional):
        if isinstance(item, Stretch):
            fields[str(index)] = fields[str(index + 1)] = join(elements(arguments.positional[index:]))
            break
        fields[str(index)] = item
    keywords = {name: value for name, value in arguments.keywords.items() if name != REST}
    return m.state.record({**fields, **keywords, "self": receiver})


def variants(m: Machine, entry: Table, arguments: Arguments, receiver: Value) -> list[Table]:
    """The entry as its `when` clauses leave it; more than one if the call may go either way."""
    given, count = as_record(m, arguments, receiver), len(arguments.positional)
    found: list[Table] = []
    for clause in entry.get("when", ()):
        if clause.get("count", count) != count:
            continue
        outcomes: set[bool | None] = {True}
        if "arg" in clause:
            outcomes = {each for option in options(pick(given, clause["arg"])) for each in _holds(clause, option)}
            if _may_be_hidden(entry, clause["arg"], given, arguments):
                outcomes.add(None)
        if None in outcomes and _does_more(clause, entry):
            is_mode = "matches" in clause and "output" in clause.get("args", {}).values()
            found.append(entry | {"effect": "opaque", "does": _UNKNOWN_MODE if is_mode else _UNKNOWN_OPTIONS})
        if True in outcomes:
            found.append(entry | clause)
        if outcomes == {True}:
            return found
    return [*found, entry]


def _holds(clause: Table, value: Value) -> set[bool | None]:
    """None stands for an outcome that depends on text that isn't known."""
    if "matches" not in clause:
        return {True, False} if isinstance(value, Truth) else {value is not None and value is not False}
    if value is None or isinstance(value, (Closure, Record)):
        return {False}
    return {
        True if re.search(clause["matches"], text) else False if is_known(text) else None for text in _spellings(value)
    }


def _spellings(value: Value) -> list[str]:
    return [value.path] if isinstance(value, Api) else texts(value)


def _does_more(clause: Table, entry: Table) -> bool:
    """Whether a call that the clause fits may act in a way that the entry alone doesn't."""
    roles = set(entry.get("args", {}).values())
    if entry.get("effect", "read") != "read" or not CHANGING_ROLES.isdisjoint(roles):
        return False
    added = set(clause.get("args", {}).values()) - roles
    return clause.get("effect", "read") != "read" or "method" in clause or not _DECIDING_ROLES.isdisjoint(added)


def doubt_about(entry: Table, given: Record, arguments: Arguments) -> str:
    """Why the entry can't vouch for a call with these arguments, in words that follow its name; or nothing."""
    for ways, pattern in entry.get("accepts", {}).items():
        if _may_be_hidden(entry, ways, given, arguments):
            return _UNKNOWN_OPTIONS
        if not all(_is_accepted(option, pattern) for option in options(pick(given, ways))):
            return f"is given `{ways.split()[-1].rpartition('.')[2]}`, with which it may do more than we can judge"
    if entry.get("effect", "read") == "read":
        for ways, role in entry.get("args", {}).items():
            if role in _DECIDING_ROLES and _may_be_hidden(entry, ways, given, arguments):
                return _UNKNOWN_OPTIONS
    return ""


def _is_accepted(value: Value, pattern: str) -> bool:
    if value is None or value is False:
        return True
    if pattern and isinstance(value, List):
        return all(_is_accepted(each, pattern) for item in elements(value.items) for each in options(item))
    return bool(pattern) and all(re.search(pattern, text) for text in _spellings(value))


def _may_be_hidden(entry: Table, ways: str, given: Record, arguments: Arguments) -> bool:
    """Whether an argument that we don't see may still be given."""
    if "." not in ways and REST not in arguments.keywords:
        return False
    if None not in options(pick(given, ways)):
        return False
    for way in ways.split():
        holder, _, field = way.partition(".")
        if not field and holder.isidentifier() and holder != "self" and REST in arguments.keywords:
            return True
        if field and any(_is_unknown_object(entry, holder, option) for option in options(given.get(holder))):
            return True
    return False


def _is_unknown_object(entry: Table, place: str, value: Value) -> bool:
    """A place that has a role of its own, as an address has, holds that and no options, unless the entry says so."""
    if any(place in ways.split() for ways in entry.get("args", {})):
        return value == UNKNOWN and place in entry.get("objects", "").split()
    if isinstance(value, Api):
        return value.called and value.made is None
    return isinstance(value, str) and (value == UNKNOWN or bool(TAINT.fullmatch(value)))


def with_command_line(
    m: Machine, api: Api, entry: Table, roles: dict[str, list[Value]], arguments: Arguments
) -> dict[str, list[Value]]:
    """The roles, with `argv` as the line that really runs where the call puts it together or replaces its program."""
    if "command" in entry:
        subcommand = api.path.rpartition(".")[2].replace("_", "-").replace(REST, UNKNOWN)
        flags = [_as_option(name, value) for name, value in arguments.keywords.items()]
        operands = [Stretch((each.items,)) if isinstance(each, List) else each for each in arguments.positional]
        return roles | {"argv": [m.state.new_list((entry["command"], subcommand, *flags, *operands))]}
    programs = roles.pop("executable", None)
    if not programs or not roles.get("argv"):
        return roles
    lines = [
        m.state.new_list((join(present(programs[0])), *(dropping(line.items, 1) if isinstance(line, List) else ())))
        for line in present(roles["argv"][0])
    ]
    unchanged = roles["argv"][:1] if None in options(programs[0]) else []
    return roles | {"argv": [join([*lines, *unchanged]), *roles["argv"][1:]]}


def _as_option(keyword: str, value: Value) -> Item:
    if keyword == REST:
        return many(UNKNOWN)
    option, joint = (f"-{keyword}", "") if len(keyword) == 1 else (f"--{keyword.replace('_', '-')}", "=")
    if value is None or isinstance(value, (bool, Truth)):
        return Stretch(((option,), ()))
    return concatenated((option, joint, value))
