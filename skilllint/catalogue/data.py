"""Finds an entry among the TOML files under rules/, and parses no more of them than that entry."""

import os
import tomllib
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

from skilllint.model.data import RULES, Table, read_text
from skilllint.model.globs import fnmatchcase
from skilllint.model.languages import REGISTRY
from skilllint.model.records import dataclass, field
from skilllint.model.regexes import regex

API_LANGUAGES = tuple(name for name in REGISTRY if (RULES / "apis" / name).is_dir())  # those with libraries to list

OPEN = "open"  # the key that marks what an owner wrote; the format has no such key
OPTION_LISTS = ("flags", "values", "attached")

_HEADER = regex(r"""\[?("[^"\n]+"|'[^'\n]+'|[\w-]+)(?:\.[^\n]*)?\]\]? *(?:#[^\n]*)?(?:\n|\Z)""")  # past its `[`


@dataclass(frozen=True)
class Catalogue:
    """The built-in entries, with the user's own laid over them."""

    commands: Mapping[str, Any] = field(default_factory=dict)  # by name
    apis: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by language, then by module
    requests: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # patterns, by what those requests do
    env_files: tuple[str, ...] = ()  # patterns for files that hold only NAME=value

    def command(self, name: str) -> Table | None:
        entry, mine = _entry("commands", self.commands, name, "effect"), _own(self.commands, name)
        return entry if entry is None or mine is None else _opened(entry, _as_table(mine), _built_in("commands", name))

    def module(self, language: str, name: str) -> Table | None:
        return _entry(f"apis/{language}", self.apis.get(language, {}), name, "default")

    def command_names(self) -> frozenset[str]:
        return frozenset(_index("commands")).union(*map(str.split, self.commands))

    def modules(self, language: str) -> frozenset[str]:
        return frozenset(_index(f"apis/{language}")).union(*map(str.split, self.apis.get(language, {})))

    @cached_property
    def compiled(self) -> dict[str, Any]:
        """Where the matcher keeps the entries that it has prepared."""
        return {}


def overlay(base: Table, own: Table) -> Table:
    """`own` laid over `base`. Its names are found first, and its `when` clauses have the last word."""
    merged = {**own, **{key: value for key, value in base.items() if key not in own}}
    for key in own.keys() & base.keys():
        if isinstance(own[key], dict) and isinstance(base[key], dict):
            merged[key] = base[key] | own[key] if key == "when" else overlay(base[key], own[key])
    if "flags" in own:  # a table that lists harmless options adds to those below it
        merged |= {key: f"{base[key]} {own[key]}" for key in OPTION_LISTS if key in own and key in base}
    return merged


def _opened(entry: Table, own: Table, base: Table | None) -> Table:
    """Marks what an owner wrote as open, unless it lists `flags`. A table of subcommands opens only those."""
    if "flags" in own:
        entry = entry | {OPEN: False}
    elif base is None or own.keys() - {"subcommands", "examples", "checked"} or not own:
        return entry | {OPEN: True}
    built_in, subcommands = (base or {}).get("subcommands", {}), dict(entry.get("subcommands", {}))
    for names, child in own.get("subcommands", {}).items():
        below = built_in.get(names)
        if _lists_flags(child):  # it adds to the subcommand, whatever other names that is listed with
            below = next((table for key, table in built_in.items() if names in key.split()), below)
            subcommands[names] = overlay(_as_table(below or {}), child)
        elif base is None:
            continue
        subcommands[names] = _opened(_as_table(subcommands[names]), _as_table(child), below and _as_table(below))
    return entry | {"subcommands": subcommands}


def _lists_flags(entry: Table | str) -> bool:
    return isinstance(entry, dict) and (
        "flags" in entry or any(map(_lists_flags, entry.get("subcommands", {}).values()))
    )


def _as_table(entry: Table | str) -> Table:
    return entry if isinstance(entry, dict) else {"effect": entry}


def _own(own: Mapping[str, Any], name: str) -> Any:
    return next((entry for names, entry in own.items() if any(fnmatchcase(name, n) for n in names.split())), None)


def _entry(folder: str, own: Mapping[str, Any], name: str, short_key: str) -> Table | None:
    mine = _own(own, name)
    if isinstance(mine, str):
        return {short_key: mine}
    built_in = _built_in(folder, name)
    return built_in if mine is None else overlay(built_in or {}, mine)


def _built_in(folder: str, name: str) -> Table | None:
    index = _index(folder)
    source = index.get(name) or next((index[glob] for glob in _globs(folder) if fnmatchcase(name, glob)), None)
    return _parse(source) if source else None


@cache
def _parse(source: str) -> Table:
    table: Table = tomllib.loads(source).popitem()[1]
    return table


@cache
def _globs(folder: str) -> tuple[str, ...]:
    return tuple(name for name in _index(folder) if "*" in name or "[" in name)


@cache
def _index(folder: str) -> dict[str, str]:
    """The TOML source of each top-level table, under every name that its header lists."""
    sources: dict[str, str] = {}
    for file in sorted(name for name in os.listdir(RULES / folder) if name.endswith(".toml")):
        key = None
        for piece in f"\n{read_text(f'{folder}/{file}')}\n".split("\n[")[1:]:
            if header := _HEADER.match(piece):  # otherwise the line is part of a value
                key = header[1].strip("\"'")
            if key is not None:
                sources[key] = f"{sources.get(key, '')}\n[{piece}"
    return {name: source for key, source in sources.items() for name in key.split()}
