"""Finds the entry for a member of a library. docs/libraries.md describes the format."""

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import ACTING_API_ROLES
from skilllint.catalogue.surveys import READS, survey_names, surveyed
from skilllint.model.data import Table
from skilllint.model.globs import fnmatchcase
from skilllint.model.records import NamedTuple

CALLED = "()"
OWN_SURVEY = "own"
_SAME_AS_OWNER = (".__init__", ".__call__")


class Names(NamedTuple):
    """Entries by the paths that they describe."""

    exact: dict[str, Table]
    patterns: list[tuple[str, str, str, Table]]  # each with the text before its first star and after its last


class LibraryEntries(NamedTuple):
    """A module's table, made ready for looking members up."""

    language: str
    default: Table
    members: Names
    properties: Names
    reads: frozenset[str]  # last steps of paths
    surveys: tuple[str, ...]
    found: dict[str, Table | None]  # the answers so far
    prefix: str = ""  # the member of `base` that this module is like
    base: "LibraryEntries | None" = None


def library(catalogue: Catalogue, language: str, name: str) -> LibraryEntries | None:
    key = f"{language} {name}"
    if key not in catalogue.compiled:
        catalogue.compiled[key] = None  # in case a user's `like` goes in a circle
        if (table := catalogue.module(language, name)) is not None:
            catalogue.compiled[key] = _prepared(catalogue, language, name, table)
    prepared: LibraryEntries | None = catalogue.compiled[key]
    return prepared


def _prepared(catalogue: Catalogue, language: str, name: str, table: Table) -> LibraryEntries:
    like, _, prefix = table.get("like", "").partition(" ")
    base = library(catalogue, language, like) if like else None
    default = _entry(table.get("default", base.default if base else "opaque"))
    members, properties = _names(table.get("members", {})), _names(table.get("properties", {}))
    own = _owners_table(catalogue, language, name)
    # An owner's `default` speaks for every member with no entry of its own, so our lists of what reads give way to it.
    lists, inherited = (own, None) if "default" in own else (table, base)
    reads = frozenset(lists.get("reads", "").split()).union(inherited.reads if inherited else ())
    named = (name if each == OWN_SURVEY else each for each in lists.get("surveys", "").split())
    surveys = [each for each in named if each in survey_names(language)]
    surveys += inherited.surveys if inherited else ()
    return LibraryEntries(language, default, members, properties, reads, tuple(surveys), {}, prefix, base)


def _owners_table(catalogue: Catalogue, language: str, name: str) -> Table:
    for names, table in catalogue.apis.get(language, {}).items():
        if any(fnmatchcase(name, each) for each in names.split()):
            return table if isinstance(table, dict) else {}
    return {}


def _names(entries: Table) -> Names:
    named = [(name, _entry(entry)) for names, entry in entries.items() for name in names.split()]
    exact = dict(reversed([pair for pair in named if "*" not in pair[0]]))
    patterns = [(glob, glob.partition("*")[0], glob.rpartition("*")[2], entry) for glob, entry in named if "*" in glob]
    return Names(exact, patterns)


def _entry(written: str | Table) -> Table:
    if not isinstance(written, str):
        return written
    effect, _, does = written.partition(":")
    return {"effect": effect, "does": does.strip()}


def listed_member(known: LibraryEntries, path: str) -> Table | None:
    """The member's own entry. None if only the library's default covers it."""
    if path not in known.found:
        entry = _among_members(known, path) or _among_readers(known, path.rpartition(".")[2] or CALLED)
        if entry is None and path.endswith(_SAME_AS_OWNER):  # as in `super().__init__()`
            entry = listed_member(known, path.rpartition(".")[0])
        known.found[path] = entry
    return known.found[path]


def _among_members(known: LibraryEntries, path: str) -> Table | None:
    entry = _named(known.members, path or CALLED)
    if entry is None and known.base:
        return _among_members(known.base, f"{known.prefix}.{path}".strip("."))
    return entry


def _among_readers(known: LibraryEntries, name: str) -> Table | None:
    return READS if name in known.reads else surveyed(known.language, known.surveys, name)


def listed_property(known: LibraryEntries, path: str) -> Table | None:
    """What assigning to a property does. None if it only changes the object."""
    entry = _named(known.properties, path)
    if entry is None and known.base:
        return listed_property(known.base, f"{known.prefix}.{path}".strip("."))
    return entry


def acts(entry: Table) -> bool:
    """Whether any call of this member changes something, or runs what it is given."""
    roles = entry.get("args", {}).values()
    return entry.get("effect") in ("write", "destroy") or not ACTING_API_ROLES.isdisjoint(roles)


def _named(known: Names, name: str) -> Table | None:
    if entry := known.exact.get(name):
        return entry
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
