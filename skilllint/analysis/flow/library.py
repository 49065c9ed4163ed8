"""Calls into libraries, as the catalogue describes them."""

import re

from skilllint.analysis.catalogue.apis import library, listed_member
from skilllint.analysis.catalogue.data import Table
from skilllint.analysis.catalogue.match import Match, Use
from skilllint.analysis.facts import EffectKind
from skilllint.analysis.flow.callbacks import run_callbacks
from skilllint.analysis.flow.collections import items_of, serialised
from skilllint.analysis.flow.commands import run_command
from skilllint.analysis.flow.guards import checks_on
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.paths import path_of
from skilllint.analysis.flow.programs import embedded, isolated, run_here, start
from skilllint.analysis.flow.roles import apply_roles, remember
from skilllint.analysis.flow.spelling import joined, lines, reworded, texts
from skilllint.analysis.flow.values import (
    REST,
    Api,
    Arguments,
    Closure,
    Items,
    Record,
    Row,
    Run,
    Value,
    either,
    elements,
    marks,
    options,
    pick,
)
from skilllint.analysis.text import ARGUMENT, DECODED, HOLE, INERT, NUMBER, REMOTE, UNKNOWN, UNTRUSTED, is_known

METHODS = "methods"
BUILTINS = "builtins"
_CODE = ("python", "javascript")
_PLAIN_RESULTS = {"data": UNKNOWN, "number": NUMBER, "remote": REMOTE, "decoded": DECODED}
_LONGEST_PATH = 6


def listed(m: Machine, module: str, path: str) -> Table | None:
    known = library(m.world.catalogue, m.front_end.apis, module)
    return listed_member(known, path) if known else None


def is_library(m: Machine, module: str) -> bool:
    return library(m.world.catalogue, m.front_end.apis, module) is not None


def default_of(m: Machine, module: str) -> Table | None:
    known = library(m.world.catalogue, m.front_end.apis, module)
    return known.default if known else None


def below(api: Api, name: str) -> Api:
    steps = [*api.path.split("."), name] if api.path else [name]
    if len(steps) > _LONGEST_PATH:
        del steps[2]
    return api._replace(path=".".join(steps))


def name_of_call(api: Api) -> str:
    return api.path if api.module in (BUILTINS, METHODS) else f"{api.module}.{api.path}".rstrip(".")


def as_record(m: Machine, arguments: Arguments, receiver: Value) -> Record:
    """The arguments under the names that the catalogue gives them: positions, keywords and `self`."""
    fields: dict[str, Value] = {}
    for index, item in enumerate(arguments.positional):
        if isinstance(item, Run):
            fields.update(dict.fromkeys((str(index), str(index + 1)), either(elements(arguments.positional[index:]))))
            break
        fields[str(index)] = item
    keywords = {name: value for name, value in arguments.keywords.items() if name != REST}
    return m.state.record({**fields, **keywords, "self": receiver})


def chosen(m: Machine, entry: Table, arguments: Arguments, given: Record) -> list[Table]:
    """The entry as its `when` clauses leave it; more than one if the call may go either way."""
    plain = {key: value for key, value in entry.items() if key != "when"}
    found: list[Table] = []
    for clause in entry.get("when", ()):
        if clause.get("count", len(arguments.positional)) != len(arguments.positional):
            continue
        outcomes = (
            {_holds(clause, option) for option in options(pick(given, clause["arg"]))} if "arg" in clause else {True}
        )
        if None in outcomes and "output" in clause.get("args", {}).values():
            found.append(plain | {"effect": "opaque", "does": "opens a file in a mode that is not known until then"})
        if True in outcomes:
            found.append(plain | clause)
        if outcomes == {True}:
            return found
    return [*found, plain]


def _holds(clause: Table, value: Value) -> bool | None:
    if "matches" not in clause:
        return value is not None and value is not False
    if value is None or isinstance(value, Closure | Record):
        return False
    spellings = [value.path] if isinstance(value, Api) else texts(value)
    if any(re.search(clause["matches"], HOLE.sub("", text) if value != text else text) for text in spellings):
        return True
    return False if all(map(is_known, spellings)) else None


def apply_entry(m: Machine, api: Api, entry: Table, arguments: Arguments, given: Record) -> Value:
    """Record what a call does, and return its result."""
    name = name_of_call(api)
    roles: dict[str, list[Value]] = {}
    for ways, role in entry.get("args", {}).items():
        values = list(_positional(m, arguments, role)) if ways == "*" else [pick(given, ways)]
        roles.setdefault(role, []).extend(value for value in values if value is not None)
    effect = entry.get("effect", "read")
    network = entry.get("network", False)
    if roles or effect != "read" or network:
        uses = _uses(m, roles, entry)
        host = network if isinstance(network, str) else ""
        kind = None if effect == "read" else EffectKind(effect)
        apply_roles(m, Match(name, kind, entry.get("does", ""), bool(network), host, uses))
        _keep_download(m, uses, arguments, api)
    printed = _run_code(m, name, roles, entry)
    result = _result(m, api, entry, arguments, given)
    if printed and entry.get("returns") == "data":
        result = printed
    return run_callbacks(m, entry.get("calls", ""), arguments, result)


def _positional(m: Machine, arguments: Arguments, role: str) -> list[Value]:
    if role == "argv":
        return [m.state.row(tuple(item for item in arguments.positional if not isinstance(item, Record | Closure)))]
    return elements(arguments.positional)[-1:] if role in _CODE else elements(arguments.positional)


def _uses(m: Machine, roles: dict[str, list[Value]], entry: Table) -> tuple[Use, ...]:
    roles = dict(roles)
    if len(roles.get("url", ())) == 2:
        base, address = roles["url"]
        roles["url"] = [
            reworded(address, lambda text: text if "://" in text else joined((base, "/" + text.lstrip("/"))))
        ]
    if "method" in entry and not roles.get("method"):
        roles["method"] = [entry["method"]]
    if roles.get("method") and None in options(roles["method"][0]) and "method" in entry:
        roles["method"] = [*roles["method"], entry["method"]]
    return tuple(
        Use(role, text)
        for role, values in roles.items()
        if role not in ("argv", "shell", "stdin", *_CODE)
        for value in values
        for text in m.spell(serialised(value) if role == "body" else _operand(value, role))
    )


def _operand(value: Value, role: str) -> Value:
    """A number is a file descriptor, which was judged when it was opened. An object says nothing of its address."""
    kept = [option for option in options(value) if not isinstance(option, int) and option != NUMBER]
    return either([_first(option) for option in kept] or [UNKNOWN if role in ("url", "host") else ""])


def _first(value: Value) -> Value:
    if isinstance(value, Row):
        return either(elements(value.items))
    return UNKNOWN if isinstance(value, Record) or (isinstance(value, Api) and value.kept is None) else value


def _keep_download(m: Machine, uses: tuple[Use, ...], arguments: Arguments, api: Api) -> None:
    carried = marks(*arguments.positional)
    if fetched := next((mark for mark in (REMOTE, DECODED) if mark in carried), ""):
        for use in uses:
            if use.role == "output" and fetched not in use.value:
                remember(m, use.value, fetched)


def _run_code(m: Machine, name: str, roles: dict[str, list[Value]], entry: Table) -> Value:
    """Follow the command or code that a call runs. Returns what it prints, if that carries anything."""
    if not any(roles.get(role) for role in ("argv", "shell", *_CODE)):
        return None
    stdin = either(roles.get("stdin") or [UNKNOWN])
    m.acted |= not m.branching
    for language in _CODE:
        for code in roles.get(language, ()):
            m.each(m.spell(code), lambda text, language=language: run_here(m, text, language, name))

    def run() -> Value:
        if roles.get("shell"):
            words = joined(part for value in roles["shell"] for part in (_shell_text(value), " "))
            elsewhere = entry.get("elsewhere", False)
            return m.each(
                m.spell(words), lambda t: start(m, *embedded(m, t.rstrip(" "), "shell", name), (), stdin, elsewhere)
            )
        return run_command(m, tuple(item for value in roles.get("argv", ()) for item in _words(m, value)), stdin)

    printed = isolated(m, run, capture=True)[1]
    return either(texts(printed)) if marks(printed) else None


def _shell_text(value: Value) -> Value:
    def text(option: Value) -> Value:
        if isinstance(option, Row):
            return either([" ".join(line) for line in lines(option.items)])
        return None if isinstance(option, Record | Closure) else option

    return either([text(option) for option in options(value)])


def _words(m: Machine, value: Value) -> Items:
    def words(option: Value) -> Items:
        if isinstance(option, Row):
            return items_of(m, option)
        return () if isinstance(option, Record | Closure) else (option,)

    return (Run(tuple(words(option) for option in options(value) if option is not None)),)


def quoted(m: Machine, value: Value) -> Value:
    """Text as one word of shell code."""

    def quote(text: str) -> Value:
        inner = ARGUMENT.sub(lambda hole: m.arguments.child(hole[0], "quote", m.place, quoted=True), text)
        inner = UNTRUSTED.sub(INERT, inner)
        return "'" + inner.replace("'", "'\\''") + "'"

    return reworded(value, quote)


def _result(m: Machine, api: Api, entry: Table, arguments: Arguments, given: Record) -> Value:
    returns = entry.get("returns", "")
    receiver = given.get("self") if api.module == METHODS else None
    values = [*([receiver] if receiver is not None else []), *elements(arguments.positional)]
    if entry.get("converts") and values:  # it raises an error on anything else
        m.state.assume(checks_on(values[0]))
    if returns in _PLAIN_RESULTS:
        return _PLAIN_RESULTS[returns]
    if returns == "scratch":
        return m.scratch()
    if returns == "same":
        return values[0] if values else UNKNOWN
    if returns == "path":
        return path_of(values)
    if returns == "quoted":
        return quoted(m, values[0]) if values else INERT
    values += arguments.keywords.values()
    if returns == "input" or (not returns and api.module == METHODS):
        return either([m.derived(api.path, *values, api.marks), *_objects(values)])
    module, _, path = returns.partition(":") if returns else (api.module, "", api.path)
    carried = "".join(dict.fromkeys(api.marks + marks(*values)))
    if "keeps" in entry:
        return Api(module, path, carried, given, entry["keeps"])
    return Api(module, path, carried, api.made, api.keeps)


def _objects(values: list[Value]) -> list[Value]:
    """The script's own objects in a list, one of which a call such as `max` may hand back."""
    rows = [option for value in values[:1] for option in options(value) if isinstance(option, Row)]
    found = [option for row in rows for element in elements(row.items) for option in options(element)]
    return [option for option in found if isinstance(option, Record | Row)][:4]


def report_unknown(m: Machine, subject: str, call: str) -> None:
    m.effect(EffectKind.OPAQUE, subject, f"`{call}` is not in the catalogue")
