"""Finds the entry for a member of a library. docs/catalogue.md describes the format."""

from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import ACTING_API_ROLES
from skilllint.model.data import Table

CALLED = "()"


class Library(NamedTuple):
    """A module's table, made ready for looking members up."""

    default: Table
    exact: dict[str, Table]
    patterns: list[tuple[str, str, str, Table]]  # each with the text before its first star and after its last
    found: dict[str, Table | None]  # the answers so far
    prefix: str = ""  # the member of `base` that this module is like
    base: "Library | None" = None


def library(catalogue: Catalogue, language: str, name: str) -> Library | None:
    key = f"{language} {name}"
    if key not in catalogue.compiled:
        catalogue.compiled[key] = None  # in case a user's `like` goes in a circle
        if (table := catalogue.module(language, name)) is not None:
            catalogue.compiled[key] = _prepared(catalogue, language, table)
    prepared: Library | None = catalogue.compiled[key]
    return prepared


def _prepared(catalogue: Catalogue, language: str, table: Table) -> Library:
    like, _, prefix = table.get("like", "").partition(" ")
    base = library(catalogue, language, like) if like else None
    default = _entry(table.get("default", base.default if base else "opaque"))
    named = [(name, _entry(entry)) for names, entry in table.get("members", {}).items() for name in names.split()]
    exact = dict(reversed([pair for pair in named if "*" not in pair[0]]))
    patterns = [(glob, glob.partition("*")[0], glob.rpartition("*")[2], entry) for glob, entry in named if "*" in glob]
    return Library(default, exact, patterns, {}, prefix, base)


def _entry(written: str | Table) -> Table:
    if not isinstance(written, str):
        return written
    effect, _, does = written.partition(":")
    return {"effect": effect, "does": does.strip()}


def listed_member(known: Library, path: str) -> Table | None:
    """The member's own entry. None if only the library's default covers it."""
    if path not in known.found:
        name = path or CALLED
        entry = known.exact.get(name) or _by_pattern(known, name)
        if entry is None and known.base:
            entry = listed_member(known.base, f"{known.prefix}.{path}".strip("."))
        known.found[path] = entry
    return known.found[path]


def acts(entry: Table) -> bool:
    """Whether any call of this member changes something, or runs what it is given."""
    roles = entry.get("args", {}).values()
    return entry.get("effect") in ("write", "destroy") or not ACTING_API_ROLES.isdisjoint(roles)


def _by_pattern(known: Library, name: str) -> Table | None:
    # Compiling every pattern would cost more than checking a small skill does, and their ends rule most out.
    for glob, start, end, entry in known.patterns:
        form = name if start else "." + name  # so that `*.save` matches `save` too
        if form.endswith(end) and form.startswith(start) and _has_in_order(form, glob.split("*")):
            return entry
    return None


def _has_in_order(text: str, pieces: list[str]) -> bool:
    for piece in filter(None, pieces):
        _, found, text = text.partition(piece)
        if not found:
            return False
    return True
