"""Turns a command's TOML table into the form that the matcher works on. docs/catalogue.md describes the format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from skilllint.catalogue.data import OPEN, OPTION_LISTS, Catalogue, overlay
from skilllint.catalogue.roles import ACTING_ROLES, NO_ROLE
from skilllint.model.data import Table
from skilllint.model.globs import fnmatchcase
from skilllint.model.records import NamedTuple, dataclass, field
from skilllint.model.regexes import regex

MARKS = ("network", "local", "venv", "credentials", "irreversible")

SHORT_FORM = regex(r"(?P<effect>\w+)(?P<marks>(?: \w+)*)(?: <(?P<operands>[^>]*)>)?(?:: (?P<does>.+))?", re.DOTALL)
_STRUCTURE = frozenset(
    {"like", "syntax", "when", "subcommands", "examples", "dry", "help", "groups", "environment", "checked", OPEN}
).union(OPTION_LISTS)


class Slot(NamedTuple):
    """One word of `operands`: `path`, `path...` or `output=.`."""

    role: str
    many: bool
    default: str


class Test(NamedTuple):
    """`-i`, `-o=Proxy*`, `$2` or `$*=*.sh`: the option or operand is given, with a value that fits any pattern."""

    subject: str
    pattern: str


class Condition(NamedTuple):
    tests: tuple[Test, ...]  # one of them is enough
    negated: bool


class Clause(NamedTuple):
    conditions: tuple[Condition, ...]  # all of them must hold
    settings: Table
    subjects: frozenset[str]  # of all its tests
    acts: bool  # the command may change or run something once it holds
    spares: bool  # it takes an effect away instead
    needs: frozenset[str]  # it can't hold without one of these options, if there are any


@dataclass(frozen=True)
class CommandEntry:
    """A command or subcommand."""

    settings: Table = field(default_factory=dict)  # the keys that a clause may replace
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # a role for each value; some are inherited
    attached: frozenset[str] = frozenset()  # options whose value is optional, and so must be in the same word
    syntax: frozenset[str] = frozenset()
    dry: frozenset[str] = frozenset()
    help: frozenset[str] = frozenset()
    clauses: tuple[Clause, ...] = ()
    subcommands: Mapping[str, Table | str] = field(default_factory=dict)
    flags: frozenset[str] = frozenset()  # harmless options without a value, as names or globs
    named: frozenset[str] = frozenset()  # every option that it accounts for, in any key, inherited ones included
    acting: frozenset[str] = frozenset()  # those of them that may make it change or run something
    groups: tuple[str, ...] = ()  # the only words that may come before a subcommand, if it says
    environment: Mapping[str, str] = field(default_factory=dict)  # a role for each variable that it reads
    is_open: bool = False  # an option that it doesn't list is taken to be harmless
    _children: dict[str, "CommandEntry"] = field(default_factory=dict)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        slots: tuple[Slot, ...] = self.settings.get("operands", ())
        return slots

    @cached_property
    def has_acting_options(self) -> bool:
        return not ACTING_ROLES.isdisjoint(self.roles)

    @cached_property
    def roles(self) -> frozenset[str]:
        """All that its options can play."""
        return frozenset().union(*self.options.values())

    @cached_property
    def lists_all(self) -> bool:
        return self.is_open or "*" in self.flags

    @cached_property
    def runs_modules(self) -> bool:
        return ("module",) in self.options.values()

    @cached_property
    def may_contact(self) -> bool:
        """Whether a clause may make it contact a host."""
        return any(clause.settings.get("network") for clause in self.clauses)

    @cached_property
    def _flag_globs(self) -> list[str]:
        return [glob for glob in self.flags if "*" in glob or "[" in glob]

    @cached_property
    def _subcommand_globs(self) -> list[str]:
        return [name for name in self.subcommands if "*" in name]

    def lists(self, option: str) -> bool:
        return option in self.named or self.lists_all or any(fnmatchcase(option, glob) for glob in self._flag_globs)

    def spelling(self, word: str) -> str | None:
        """The name, or else the first glob, under which `subcommands` has this word."""
        word = word.lower() if "caseless" in self.syntax else word
        if word in self.subcommands:
            return word
        for glob in self._subcommand_globs:
            if (glob[0] == "-") == word.startswith("-") and fnmatchcase(word, glob):
                return glob
        return None

    def subcommand(self, word: str, catalogue: Catalogue) -> "CommandEntry | None":
        name = self.spelling(word)
        if name is None:
            return None
        if name not in self._children:
            self._children[name] = _compile(self.subcommands[name], catalogue, self)
        return self._children[name]


def find_entry(name: str, catalogue: Catalogue) -> CommandEntry | None:
    if name not in catalogue.compiled:
        table = catalogue.command(name)
        catalogue.compiled[name] = None if table is None else _compile(table, catalogue)
    entry: CommandEntry | None = catalogue.compiled[name]
    return entry


def _resolve(entry: Table | str, catalogue: Catalogue) -> Table:
    """The entry as a table, with its short form spelled out, and laid over the one that it is `like`."""
    table = _spelled_out(entry)
    if "like" not in table:
        return table
    base = find_table(table.pop("like"), catalogue)
    return overlay(_resolve(base, catalogue), table) if base is not None else table


def find_table(path: str, catalogue: Catalogue) -> Table | str | None:
    """The entry for "docker" or "docker run", as it is written."""
    name, *words = path.split() or [""]
    found: Table | str | None = catalogue.command(name)
    for word in words:
        table = _spelled_out(found or {})
        own = dict(_by_name(table.get("subcommands", {})))
        found = own.get(word) or (find_table(f"{table['like']} {word}", catalogue) if "like" in table else None)
    return found


def _spelled_out(entry: Table | str) -> Table:
    table = {"effect": entry} if isinstance(entry, str) else dict(entry)
    if short := SHORT_FORM.fullmatch(table.get("effect", "")):
        table["effect"] = short["effect"]
        table.setdefault("does", short["does"] or "")
        table |= dict.fromkeys(short["marks"].split(), True)
        if short["operands"] is not None:
            table["operands"] = short["operands"]
    return table


def _compile(entry: Table | str, catalogue: Catalogue, parent: CommandEntry | None = None) -> CommandEntry:
    table = _resolve(entry, catalogue)
    settings = _settings(table)
    options = dict.fromkeys(table.get("values", "").split(), (NO_ROLE,)) | settings.pop("options", {})
    attached, syntax, dry, help_, flags = (
        frozenset(table.get(key, "").split()) for key in ("attached", "syntax", "dry", "help", "flags")
    )
    clauses = tuple(_clause(key, clause) for key, clause in table.get("when", {}).items())
    environment = dict(_by_name(table.get("environment", {})))
    is_open = table.get(OPEN, parent is not None and parent.is_open)
    options = {name: roles for name, roles in options.items() if name not in flags}
    named, acting = _tested(clauses), _tested([clause for clause in clauses if clause.acts], negated=False)
    if parent:
        syntax |= parent.syntax & {"long", "caseless"}
        dry |= parent.dry
        environment = {**parent.environment, **environment}
        if "ordered" not in parent.syntax:
            attached |= frozenset() if is_open else parent.attached - options.keys() - flags
            options = {name: roles for name, roles in parent.options.items() if name not in flags} | options
            flags, named, acting = flags | parent.flags, named | parent.named, acting | parent.acting
    return CommandEntry(
        settings,
        options,
        attached,
        syntax,
        dry,
        help_ | {"--help", "--version"},
        clauses,
        subcommands=dict(_by_name(table.get("subcommands", {}))),
        flags=flags,
        named=named.union(flags, options, attached, dry),
        acting=acting.union(name for name, roles in options.items() if ACTING_ROLES.intersection(roles)),
        groups=tuple(table.get("groups", "").split()),
        environment=environment,
        is_open=is_open,
    )


def _tested(clauses: Iterable[Clause], negated: bool = True) -> frozenset[str]:
    """The options that the clauses ask about. A test of an option's value says nothing of its other values."""
    conditions = (each for clause in clauses for each in clause.conditions if negated or not each.negated)
    tests = (test for condition in conditions for test in condition.tests)
    return frozenset(test.subject for test in tests if test.subject[0] == "-" and not (negated and test.pattern))


def _settings(table: Table) -> Table:
    settings = {key: value for key, value in table.items() if key not in _STRUCTURE}
    if "operands" in settings:
        settings["operands"] = tuple(map(_slot, settings["operands"].split()))
    if "options" in settings:
        settings["options"] = {name: tuple(roles.split()) for name, roles in _by_name(settings["options"])}
    return settings


def _slot(text: str) -> Slot:
    role, _, default = text.partition("=")
    return Slot(role.removesuffix("..."), role.endswith("..."), default)


def _clause(key: str, entry: Table | str) -> Clause:
    conditions = []
    for part in map(str.strip, key.split(" & ")):
        tests = tuple(Test(*test.partition("=")[::2]) for test in part.removeprefix("!").split())
        conditions.append(Condition(tests, part.startswith("!")))
    settings = _settings(_spelled_out(entry))
    acts = _acts(settings)
    spares = not acts and not settings.keys().isdisjoint(("effect", "implies", "operands"))
    asked = [frozenset(test.subject for test in condition.tests) for condition in conditions]
    needed = (
        subjects
        for subjects, condition in zip(asked, conditions, strict=True)
        if not condition.negated and not any(subject.startswith("$") for subject in subjects)
    )
    return Clause(tuple(conditions), settings, frozenset().union(*asked), acts, spares, next(needed, frozenset()))


def _acts(settings: Table) -> bool:
    roles = {slot.role for slot in settings.get("operands", ())} | {settings.get("implies")}
    roles.update(*settings.get("options", {}).values())
    return settings.get("effect", "read") != "read" or "method" in settings or bool(roles & ACTING_ROLES)


def _by_name(table: Table) -> Iterator[tuple[str, Any]]:
    """Each name that a key lists, with its value. The first key to list a name keeps it."""
    seen = set()
    for names, value in table.items():
        for name in names.split():
            if name not in seen:
                seen.add(name)
                yield name, value
