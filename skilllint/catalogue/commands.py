"""Says what a command line does. It follows no flow: the caller applies the roles that it finds.

`words` sorts the line into levels, one for the command and one for each subcommand. `clauses` decides which `when`
clauses hold at each level. The last level's settings give the effect, and `uses` gives each option and operand its
role. A reader then handles what a table can't describe, such as an awk program.

Any word may hold holes, and a hole may be an option or several words. So a match with no effect is a claim about every
line that the words could become: where an unknown word or subcommand might make the command act, the match is opaque.
So it is with an option that the entry doesn't list, which `options` looks for.
"""

from collections.abc import Iterable, Sequence

from skilllint.catalogue.clauses import AppliedClauses, apply_clauses
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.entries import CommandEntry, find_entry
from skilllint.catalogue.match import Match, Use, Variables, effect_named, with_effect
from skilllint.catalogue.options import is_dry_run, may_hide_option, unlisted_options
from skilllint.catalogue.readers import READERS
from skilllint.catalogue.roles import CHANGING_ROLES, RUNNING_ROLES
from skilllint.catalogue.uses import (
    in_folder,
    may_reach_acting_slot,
    narrowed,
    operand_uses,
    option_uses,
    variable_uses,
    with_possible_values,
)
from skilllint.catalogue.words import Level, split_levels
from skilllint.model.data import Table
from skilllint.model.facts import EffectKind
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, SCRATCH, SKILL_ROOT, shown
from skilllint.model.regexes import regex

_BIN_FOLDERS = (
    *("/bin", "/sbin", "/usr/*bin", "/usr/libexec", "/opt/*bin", "/snap/bin", "/nix/*/bin", "/run/*/bin"),
    *("/Applications/*", "/Library/*/bin", "/System/*", "*/.[!./]*/bin", "*venv/bin", "*node_modules/.bin"),
    f"{SCRATCH}*/bin",  # a virtual environment made for this run
)
_INHERITED = ("network", "credentials", "hooks", "privilege")
_PASSED_ON = {"output", "elsewhere", "feeds", "credentials", "irreversible", "venv", "language", "privilege"}
_FOLDER_ROLES = {"write": "output", "destroy": "deleted"}
_STANDARD_INPUT = ("-", "/dev/stdin")
_LOCAL_SOCKET = regex(r"/|unix:|npipe:|[\w+]+:///")


def match_command(words: Sequence[str], catalogue: Catalogue, variables: Variables = ()) -> Match | None:
    """What the command does, or None if the catalogue doesn't know it. Any word may hold holes."""
    program = program_name(words[0]) if words else ""
    entry = find_entry(program, catalogue)
    if entry is None:
        return None
    levels = split_levels(program, entry, words, catalogue)
    name = " ".join(levels[0].path if len(levels) == 1 else [word for level in levels for word in level.path])
    name = name if name.isascii() else shown(name)
    if _only_asks_for_help(levels):
        return Match(name)

    applied = [apply_clauses(levels, depth, words, variables) for depth in range(len(levels))]
    settings = _settings(levels, applied)
    operands = tuple([words[at] for at in levels[-1].operands])
    uses = _uses(levels, applied, settings, words)
    match = _match(f"{name} {applied[-1].flag}".strip(), levels, settings, uses)
    if role := settings.get("stdin"):
        match = _with_stdin(match, role, operands)
    if reader := settings.get("reader"):
        match = READERS[reader](match, words)
    if is_dry_run(levels, words):
        match = _as_dry_run(match)
    if variables:
        match = _with_variables(match, levels[-1].entry, variables, settings.get("hooks", ""))
    for outer in applied[:-1]:  # an option such as `git --exec-path` acts whatever the subcommand is
        match = with_effect(match, effect_named(outer.settings.get("effect", "read")), outer.settings.get("does", ""))

    if levels[-1].has_unknown_subcommand:
        return with_effect(match, EffectKind.OPAQUE, "is not a subcommand that the catalogue knows")
    unsure = any(clauses.unsure for clauses in applied) or may_reach_acting_slot(settings.get("operands", ()), operands)
    if unlisted := tuple(dict.fromkeys(unlisted_options(levels))):
        why = f"is given `{shown(unlisted[0])}`, an option that the catalogue doesn't know to be harmless"
        options = (option for level in levels for option in level.options if option.value is None)
        after = {option.at + 1 for option in options if (option.abbreviation or option.name) in unlisted}
        return _doubted(match._replace(unlisted=unlisted, uses=with_possible_values(match.uses, after)), why)
    if unsure:
        return _doubted(match, "is given words that aren't known, and some would make it write")
    if may_hide_option(levels):
        return _doubted(match, "is given words that aren't known, and they may be options that aren't harmless")
    return match


def _only_asks_for_help(levels: list[Level]) -> bool:
    if not levels[-1].asks_for_help:
        return False
    acts = any(option.name in level.entry.acting for level in levels for option in level.options)
    acts |= any(level.operands for level in levels[:-1])  # `service web stop --help` hands the word to a script
    return levels[-1].entry.is_open or not (acts or any(unlisted_options(levels)) or may_hide_option(levels))


def _doubted(match: Match, why: str) -> Match:
    """A command that changes a file is no read anyway. Only the caller can tell whether that file lasts."""
    if match.effect is None and any(use.role in CHANGING_ROLES and SCRATCH not in use.value for use in match.uses):
        return match._replace(doubt=why)
    return with_effect(match, EffectKind.OPAQUE, why)


def _with_variables(match: Match, entry: CommandEntry, variables: Variables, hooks: str) -> Match:
    """An option that names a host wins over a variable that does."""
    uses = _contacting(variable_uses(variables, entry.environment, hooks))
    if any(use.role == "host" for use in match.uses):
        uses = tuple(use for use in uses if use.role != "host")
    for use in uses:
        if use.role == "code":
            match = with_effect(match, EffectKind.OPAQUE, f"is given `{use.option}`, which can make it do anything")
    uses = tuple(use for use in uses if use.role != "code")
    return match._replace(uses=(*match.uses, *uses))


def _contacting(uses: Iterable[Use]) -> tuple[Use, ...]:
    """The uses, without the addresses of local sockets."""
    found = [narrowed(use) if use.role in ("login", "address") else use for use in uses]
    return tuple([use for use in found if use.role not in ("host", "url") or not _LOCAL_SOCKET.match(use.value)])


def _has_acting_option(levels: list[Level], settings: Table) -> bool:
    entry = levels[-1].entry
    if (
        "*" not in entry.flags
        or entry.acting
        or "reader" in settings
        or any(name[0] == "-" for name in entry.subcommands)
    ):
        return True
    contacts = not entry.roles.isdisjoint(("url", "host", "address"))
    return contacts or any(level.entry.may_contact for level in levels)


def _inert(levels: list[Level], settings: Table) -> frozenset[int]:
    """`find` reads its expression after `--` too."""
    return (
        frozenset() if settings.get("reader") == "find" else frozenset([at for level in levels for at in level.inert])
    )


def program_name(word: str) -> str:
    """The name to look up. A file in any other folder than a usual or unknown one only shares the tool's name."""
    folder, slash, name = word.rpartition("/")
    name = name.removesuffix(".exe").removesuffix(".cmd")
    if not slash:
        return name
    is_installed = any(fnmatchcase(folder, glob) for glob in _BIN_FOLDERS)
    is_unknown = HOLE.match(folder.removesuffix("/bin")[-1:]) and not folder.startswith((SKILL_ROOT, SCRATCH))
    return name if is_installed or is_unknown else word


def _settings(levels: list[Level], applied: list[AppliedClauses]) -> Table:
    """The keys of the last subcommand as its clauses leave them, over the few that it inherits."""
    settings: Table = {}
    for level, clauses in zip(levels, applied, strict=True):
        own = level.entry.settings | clauses.settings
        decides = level is levels[-1] and not level.has_unknown_subcommand
        settings |= own if decides else {key: own[key] for key in _INHERITED if key in own}
    is_local = settings.get("local") and all(clauses.settings.get("local", True) for clauses in applied)
    if is_local and settings.get("effect") in _FOLDER_ROLES:
        settings |= {"effect": "read", "implies": _FOLDER_ROLES[settings["effect"]]}
    return settings


def _uses(levels: list[Level], applied: list[AppliedClauses], settings: Table, words: Sequence[str]) -> list[Use]:
    *outer, last = levels
    uses: list[Use] = []
    for level in outer:
        uses += [use for use in operand_uses(level.entry.slots, level.operands, words) if use.index >= 0]
    for level, clauses in zip(levels, applied, strict=True):
        if level.options:
            uses += option_uses(level.options, clauses.roles, settings.get("hooks", ""))
    if "method" in settings and not any(use.role == "method" for use in uses):
        uses.append(Use("method", settings["method"]))

    # After `python -c CODE`, the operands are the code's arguments.
    running, folder = ("module", settings.get("language")), None
    for at, use in enumerate(uses):
        if use.role in running:
            uses[at] = use._replace(words=tuple(words[at] for at in last.operands))
            return uses
        folder = use if use.role == "folder" else folder
    own = list(operand_uses(settings.get("operands", ()), last.operands, words))
    if role := settings.get("implies"):
        own.append(Use(role, "."))
    return uses + ([in_folder(use, folder) for use in own] if folder else own)


def _match(name: str, levels: list[Level], settings: Table, uses: list[Use]) -> Match:
    network = settings.get("network", False)
    return Match(
        name,
        effect_named(settings.get("effect", "read")),
        settings.get("does", ""),
        network=bool(network),
        host=network if isinstance(network, str) else "",
        uses=_contacting(uses) if uses else (),
        environment=tuple(levels[-1].entry.environment),
        has_acting_option=_has_acting_option(levels, settings),
        inert_words=_inert(levels, settings),
        **{key: settings[key] for key in settings.keys() & _PASSED_ON},
    )


def _with_stdin(match: Match, role: str, operands: tuple[str, ...]) -> Match:
    """An interpreter or client reads code from its standard input if it is given none, or is given `-`."""
    given = [use for use in match.uses if use.role in RUNNING_ROLES]
    if not given:
        return match._replace(stdin=role, arguments=operands if match.language else ())
    if given[0].role in ("script", "code") and given[0].value in _STANDARD_INPUT:
        uses = tuple(use for use in match.uses if use is not given[0])
        return match._replace(stdin=role, arguments=given[0].words, uses=uses)
    return match


def _as_dry_run(match: Match) -> Match:
    """A dry run spares its operands. It still writes a log that an option names, and still runs what we can't see."""
    uses = tuple(use for use in match.uses if use.role not in CHANGING_ROLES or use.option)
    if match.effect is EffectKind.OPAQUE:
        return match._replace(uses=uses)
    return match._replace(effect=None, does="", irreversible=False, uses=uses)
