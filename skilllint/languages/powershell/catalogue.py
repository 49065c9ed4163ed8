"""What we know of cmdlets and types, from rules/powershell/. docs/powershell.md describes the format."""

import re
from functools import cache

from skilllint.languages.powershell.binding import Signature
from skilllint.model.data import RULES, Table, read_table
from skilllint.model.records import NamedTuple


class Cmdlet(NamedTuple):
    name: str
    entry: Table
    signature: Signature


@cache
def _table(name: str) -> Table:
    return read_table(f"powershell/{name}.toml")


@cache
def _listed(group: str) -> frozenset[str]:
    return frozenset(_table("names")[group].lower().split())


def is_listed(group: str, name: str) -> bool:
    return name.lower() in _listed(group)


@cache
def entries() -> dict[str, Table]:
    return {name: entry for names, entry in _table("cmdlets").items() for name in names.split()}


@cache
def _by_spelling() -> dict[str, str]:
    listed = _table("parameters")
    aliases = {alias: name for name, each in listed.items() for alias in each.get("aliases", "").split()}
    return {**aliases, **_table("names")["windows-aliases"], **{name.lower(): name for name in entries()}}


def _signature(*tables: Table) -> Signature:
    """A parameter is written with its aliases, as in `LiteralPath/PSPath/LP`."""
    switches = [each.split("/") for table in tables for each in table.get("switches", "").split()]
    values = [each.split("/") for table in tables for each in table.get("values", "").split()]
    names = {spelling.lower(): spellings[0] for spellings in (*switches, *values) for spelling in spellings}
    positions: list[str] = next((table["positions"].split() for table in tables if "positions" in table), [])
    return Signature(names, frozenset(each[0] for each in switches), positions)


@cache
def common_parameters() -> Signature:
    found = _signature(_table("names")["common"])
    return found._replace(common=frozenset(found.names.values()))


@cache
def cmdlet_named(spelling: str) -> Cmdlet | None:
    """By its name or an alias, in lower case."""
    if (name := _by_spelling().get(spelling)) is None:
        return None
    entry = entries()[name]
    signature = _signature(entry, _table("parameters").get(name, {}), _table("names")["common"])
    return Cmdlet(name, entry, signature._replace(common=common_parameters().common))


def is_windows_alias(spelling: str) -> bool:
    """Elsewhere it names a program."""
    return spelling in _table("names")["windows-aliases"]


@cache
def _dotnet_names() -> dict[str, str]:
    files = [*sorted((RULES / "apis/csharp").glob("*.toml")), RULES / "methods/csharp.toml"]
    words = (word for file in files for word in re.findall(r"\b[A-Z][A-Za-z0-9]+", file.read_text(encoding="utf-8")))
    return {word.lower(): word for word in sorted(words)}


@cache
def dotnet_spelling(name: str) -> str:
    """The name as C#'s entries spell it. Some of those are patterns, so a known start is respelt too."""
    known, lower = _dotnet_names(), name.lower()
    if lower in known:
        return known[lower]
    start = next((known[lower[:end]] for end in range(len(lower), 2, -1) if lower[:end] in known), "")
    return name if name.startswith(start) else start + name[len(start) :]
