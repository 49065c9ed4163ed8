"""Checks entries against the catalogue's format, so that a slip in one is an error and not a silent `read`."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from skilllint.catalogue.data import API_LANGUAGES, Catalogue
from skilllint.catalogue.entries import MARKS, SHORT_FORM, find_table
from skilllint.catalogue.operands import operands
from skilllint.catalogue.readers import READERS
from skilllint.catalogue.roles import EASILY_MISSPELT_ROLES, ROLES
from skilllint.model.suggestions import unknown

Check = Callable[[Any, str], Iterator[str]]  # takes a value and its place; yields "place: cause"

_EFFECTS = ("read", "write", "destroy", "opaque")
_SYNTAXES = ("ordered", "long", "abbreviated", "bundled", "assignments", "groups", "verb-last", "caseless")
_OUTPUTS = ("input", "same", "scratch", "number", "name", "decoded", "remote")
_RESULTS = ("data", "input", "same", "number", "path", "joined", "scratch", "remote", "decoded", "quoted")
_TEST = re.compile(r"(?:\$(?:\*|[1-9]\d?)|[^$=]+)(?:=.*)?")
_KINDS = {str: "text", bool: "true or false", int: "a number", dict: "a table", list: "a list"}
_LONGEST_LIKE_CHAIN = 8


def catalogue_problems(catalogue: Catalogue) -> list[str]:
    """What is wrong with the user's own entries, each as "commands.NAME.KEY: cause"."""
    problems = list(_each(_command)(catalogue.commands, "commands"))
    problems += _table(dict.fromkeys(API_LANGUAGES, _each(_module)), "language")(catalogue.apis, "modules")
    return problems or list(_like_problems(catalogue))


def _of_type(*types: type) -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        if not isinstance(value, types):
            yield f"{place}: must be {' or '.join(_KINDS[kind] for kind in types)}"

    return check


_text, _flag = _of_type(str), _of_type(bool)


def _words(what: str, known: Collection[str], several: bool = False) -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        yield from _text(value, place)
        if isinstance(value, str):
            words = value.split() if several else [value]
            yield from (f"{place}: {unknown(what, word, known)}" for word in words if word not in known)

    return check


def _each(inner: Check) -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        yield from _of_type(dict)(value, place)
        for key, item in value.items() if isinstance(value, dict) else ():
            yield from inner(item, f"{place}.{key}")

    return check


def _table(keys: Mapping[str, Check], what: str = "key") -> Check:
    def check(value: Any, place: str) -> Iterator[str]:
        yield from _of_type(dict)(value, place)
        for key, item in value.items() if isinstance(value, dict) else ():
            yield from keys[key](item, f"{place}.{key}") if key in keys else [f"{place}: {unknown(what, key, keys)}"]

    return check


def _entry(value: Any, place: str, short: Check, keys: Mapping[str, Check]) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _table(keys)(value, place)
    else:
        yield from short(value, place) if isinstance(value, str) else _of_type(str, dict)(value, place)


def _roles(value: Any, place: str) -> Iterator[str]:
    """Any word may name an operand, but one that is nearly a role with an effect is taken for a slip."""
    yield from _text(value, place)
    for word in value.split() if isinstance(value, str) else ():
        role = word.partition("=")[0].removesuffix("...")
        message = unknown("role", role, sorted(EASILY_MISSPELT_ROLES))
        is_known = role in ROLES or role in operands()
        if not is_known and ("did you mean" in message or role in _EFFECTS or not re.fullmatch(r"[\w-]+", role)):
            yield f"{place}: {message}"


def _short_form(value: Any, place: str) -> Iterator[str]:
    yield from _text(value, place)
    if not isinstance(value, str):
        return
    if short := SHORT_FORM.fullmatch(value):
        yield from _words("effect", _EFFECTS)(short["effect"], place)
        yield from _words("mark", MARKS, several=True)(short["marks"], place)
        yield from _roles(short["operands"] or "", place)
    else:
        yield f'{place}: `{value}` is not an effect; write "read" or, for instance, "write: changes the pool"'


_SETTINGS: dict[str, Check] = {
    "effect": _short_form,
    "network": _of_type(bool, str),
    "output": _words("output", _OUTPUTS),
    "reader": _words("reader", READERS),
    "options": _each(_roles),
    **dict.fromkeys(("operands", "implies", "stdin"), _roles),
    **dict.fromkeys(("does", "method", "language", "hooks", "privilege"), _text),
    **dict.fromkeys(("local", "venv", "elsewhere", "feeds", "credentials", "irreversible"), _flag),
}


def _command(value: Any, place: str) -> Iterator[str]:
    keys = {
        **_SETTINGS,
        **dict.fromkeys(("like", "flags", "values", "attached", "dry", "help", "groups"), _text),
        "checked": _of_type(str, bool),
        "environment": _each(_roles),
        "syntax": _words("syntax", _SYNTAXES, several=True),
        "when": _command_clauses,
        "subcommands": _each(_command),
        "examples": _of_type(dict),
    }
    return _entry(value, place, _short_form, keys)


def _command_clauses(value: Any, place: str) -> Iterator[str]:
    yield from _each(lambda clause, at: _entry(clause, at, _short_form, _SETTINGS))(value, place)
    for key in value if isinstance(value, dict) else ():
        conditions = [condition.strip().removeprefix("!").split() for condition in key.split(" & ")]
        if not all(tests and all(map(_TEST.fullmatch, tests)) for tests in conditions):
            yield f"{place}: `{key}` is not a condition; write, for instance, `-f --force`, `$2` or `-o=x* & !-n`"


def _api_effect(value: Any, place: str) -> Iterator[str]:
    return _words("effect", _EFFECTS)(value.partition(":")[0] if isinstance(value, str) else value, place)


def _result(value: Any, place: str) -> Iterator[str]:
    if not (isinstance(value, str) and ":" in value):
        yield from _words("result", (*_RESULTS, "text", "descriptor"))(value, place)


def _regex(value: Any, place: str) -> Iterator[str]:
    yield from _text(value, place)
    try:
        re.compile(str(value))
    except re.error as error:
        yield f"{place}: is not a regular expression: {error}"


_MEMBER: dict[str, Check] = {
    "effect": _words("effect", _EFFECTS),
    "network": _of_type(bool, str),
    "args": _each(_roles),
    "accepts": _each(_regex),
    "returns": _result,
    "value": _of_type(str, bool, int),
    "calls": _words("way to call", ("each", "rest", "delayed", "packed", "star")),
    **dict.fromkeys(("elsewhere", "called", "converts", "inspects"), _flag),
    **dict.fromkeys(("does", "method", "keeps", "model", "objects", "command"), _text),
}


def _member(value: Any, place: str) -> Iterator[str]:
    return _entry(value, place, _api_effect, {**_MEMBER, "when": _member_clauses})


def _member_clauses(value: Any, place: str) -> Iterator[str]:
    yield from _of_type(list)(value, place)
    for number, clause in enumerate(value if isinstance(value, list) else (), 1):
        yield from _table({**_MEMBER, "arg": _text, "matches": _regex, "count": _of_type(int)})(
            clause, f"{place}[{number}]"
        )
        if isinstance(clause, dict) and not clause.keys() & {"arg", "count"}:
            yield f"{place}[{number}]: needs `arg` or `count`"


def _module(value: Any, place: str) -> Iterator[str]:
    keys = {
        "default": _member,
        "checked": _of_type(str, bool),
        "examples": _of_type(dict),
        **dict.fromkeys(("members", "properties"), _each(_member)),
        **dict.fromkeys(("like", "setup", "reads", "surveys"), _text),
    }
    return _entry(value, place, _api_effect, keys)


def _like_problems(catalogue: Catalogue) -> Iterator[str]:
    for place, target in _likes(catalogue.commands, "commands"):
        names = sorted(catalogue.command_names())
        yield from _follow(place, target, lambda path: find_table(path, catalogue), "command", names)
    for language, modules in catalogue.apis.items():

        def find_module(path: str, language: str = language) -> Any:
            return catalogue.module(language, path.partition(" ")[0])

        for place, target in _likes(modules, f"modules.{language}"):
            yield from _follow(place, target, find_module, "module", sorted(catalogue.modules(language)))


def _likes(entries: Mapping[str, Any], place: str) -> Iterator[tuple[str, str]]:
    for name, entry in entries.items():
        if isinstance(entry, dict):
            if "like" in entry:
                yield f"{place}.{name}.like", entry["like"]
            yield from _likes(entry.get("subcommands", {}), f"{place}.{name}.subcommands")


def _follow(place: str, target: str, find: Callable[[str], Any], what: str, names: list[str]) -> Iterator[str]:
    for _ in range(_LONGEST_LIKE_CHAIN):
        try:
            found = find(target)
        except RecursionError:  # looking up a subcommand follows `like` too
            break
        if found is None:
            yield f"{place}: {unknown(what, target, names)}"
        if not isinstance(found, dict) or "like" not in found:
            return
        target = found["like"]
    yield f"{place}: leads back to itself"
