"""Says what a command line does. It follows no flow: the caller applies the roles that it finds."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from skilllint.analysis.catalogue.data import Catalogue, Table
from skilllint.analysis.catalogue.entries import (
    ACTING_ROLES,
    CHANGING_ROLES,
    CODE_ROLES,
    NO_ROLE,
    RUNNING_ROLES,
    Clause,
    Slot,
    Test,
    find_entry,
)
from skilllint.analysis.catalogue.match import Match, Use, with_effect
from skilllint.analysis.catalogue.readers import READERS
from skilllint.analysis.catalogue.words import Level, Option, split_levels
from skilllint.analysis.facts import EffectKind
from skilllint.analysis.text import HOLE, NUMBER, SCRATCH, SKILL_ROOT, UNKNOWN_WORDS, shown

_BIN_FOLDERS = (
    *("/bin", "/sbin", "/usr/*bin", "/usr/libexec", "/opt/*bin", "/snap/bin", "/nix/*/bin", "/run/*/bin"),
    *("/Applications/*", "/Library/*/bin", "/System/*", "*/.*/bin", "*venv/bin", "*node_modules/.bin"),
)
_INHERITED = ("network", "host", "credentials", "hooks")
_PASSED_ON = ("output", "elsewhere", "feeds", "credentials", "irreversible", "language", "host")
_STANDARD_INPUT = ("-", "/dev/stdin")
_LOCAL_SOCKET = re.compile(r"/|unix:|npipe:|[\w+]+:///")
_NOT_DRY = ("none", "false")  # as in `--dry-run=none`


def match_command(words: Sequence[str], catalogue: Catalogue) -> Match | None:
    """What the command does, or None if the catalogue doesn't know it. Any word may hold holes."""
    name = program_name(words[0]) if words else ""
    entry = find_entry(name, catalogue)
    if entry is None:
        return None
    levels = split_levels(name, entry, words, catalogue)
    name = " ".join(word for level in levels for word in level.path)
    if _asks_for_help(levels):
        return Match(name)
    match = _judge(name, levels, words)
    last = levels[-1]
    if last.unknown_subcommand is not None:
        match = match._replace(name=f"{name} {shown(last.unknown_subcommand)}")
    if _subcommand_is_unknown(last):
        return with_effect(match, EffectKind.OPAQUE, "is a subcommand that the catalogue doesn't know")
    return match


def program_name(word: str) -> str:
    """The name to look up. A file in any other folder than a usual or unknown one only shares the tool's name."""
    folder, slash, name = word.rpartition("/")
    ours = folder.startswith((SKILL_ROOT, SCRATCH))
    usual = HOLE.match(folder.removesuffix("/bin")[-1:]) or any(fnmatchcase(folder, glob) for glob in _BIN_FOLDERS)
    installed = folder.endswith(("venv/bin", "node_modules/.bin")) or (usual and not ours)
    return name.removesuffix(".exe") if not slash or installed else word


def _asks_for_help(levels: list[Level]) -> bool:
    last = levels[-1]
    if last.unknown_subcommand is not None:
        return last.unknown_subcommand in ("help", "version")
    return not last.operands and bool(last.options) and all(option.name in last.entry.help for option in last.options)


def _subcommand_is_unknown(level: Level) -> bool:
    return level.unknown_subcommand is not None or ("groups" in level.entry.syntax and len(level.path) > 1)


def _judge(name: str, levels: list[Level], words: Sequence[str]) -> Match:
    last = levels[-1]
    settings: Table = {}
    uses: list[Use] = []
    outer: list[Table] = []  # what the options of outer levels do, whatever the subcommand is
    unsure = False
    for depth, level in enumerate(levels):
        settings = {key: settings[key] for key in _INHERITED if key in settings}
        if level is last and not _subcommand_is_unknown(level):
            settings |= level.entry.settings
        else:
            settings |= {key: level.entry.settings[key] for key in _INHERITED if key in level.entry.settings}
        scope = [level] if "ordered" in level.entry.syntax else levels[depth:]
        held, doubtful = _clauses_that_hold(level, scope, words)
        unsure |= doubtful
        roles = dict(level.entry.options)
        for clause, flag in held:
            settings |= clause.settings
            roles |= clause.settings.get("options", {})
            if level is not last:
                outer.append(clause.settings)
            elif flag and clause.acts:
                settings["flag"] = flag
        uses += _option_uses(level.options, roles)
        uses = [_as_hook(use, settings["hooks"].split()) for use in uses] if "hooks" in settings else uses
        if level is not last:
            uses += _operand_uses(level.entry.slots, level.operands, words, implied=False)

    slots = settings.get("operands", ())
    own = [*_operand_uses(slots, last.operands, words)]
    if role := settings.get("implies"):
        own.append(Use(role, "."))
    unsure |= _may_fill_acting_slot(slots, last.operands, words)
    if code := next((use for use in uses if use.role in ("module", settings.get("language"))), None):
        uses[uses.index(code)] = code._replace(words=tuple(words[at] for at in last.operands))
        own = []
    uses += _in_folder(own, uses)
    if "method" in settings and not any(use.role == "method" for use in uses):
        uses.append(Use("method", settings["method"]))

    match = _build(f"{name} {settings['flag']}" if "flag" in settings else name, settings, uses)
    if settings.get("stdin"):
        match = _with_stdin(match, settings["stdin"], tuple(words[at] for at in last.operands))
    if reader := settings.get("reader"):
        match = READERS[reader](match, words)
    if any(o.name in last.entry.dry and o.value not in _NOT_DRY for level in levels for o in level.options):
        match = _as_dry_run(match)
    for other in outer:
        match = with_effect(match, _effect(other), other.get("does", ""))
    if unsure and not any(use.role in CHANGING_ROLES and SCRATCH not in use.value for use in match.uses):
        match = with_effect(match, EffectKind.OPAQUE, "is given words that aren't known, and some would make it write")
    return match


def _effect(settings: Table) -> EffectKind | None:
    effect = settings.get("effect", "read")
    return None if effect == "read" else EffectKind(effect)


def _build(name: str, settings: Table, uses: list[Use]) -> Match:
    network = settings.get("network", False)
    passed_on = {key: settings[key] for key in _PASSED_ON if key in settings}
    kept = [use for use in uses if use.role not in ("host", "url") or not _LOCAL_SOCKET.match(use.value)]
    match = Match(name, _effect(settings), settings.get("does", ""), bool(network), uses=tuple(kept), **passed_on)
    return match._replace(host=network) if isinstance(network, str) else match


def _clauses_that_hold(level: Level, scope: list[Level], words: Sequence[str]) -> tuple[list[tuple[Clause, str]], bool]:
    """Each clause that holds, with the option that made it hold; and whether unknown words may make the command act."""
    options = [option for inner in scope for option in inner.options]
    operands = [words[at] for at in level.operands]
    unknown_options = any(inner.unknown_options for inner in scope)
    unsure = level.unknown_options and level.entry.has_acting_options
    held = []
    for clause in level.entry.clauses:
        answers, flag = [], ""
        for tests, negated in clause.conditions:
            results = [_passes(test, options, operands, unknown_options) for test in tests]
            answer = True if True in results else None if None in results else False
            answers.append(not answer if negated else answer)
            if answer and not negated and not flag and (subject := tests[results.index(True)].subject)[0] != "$":
                flag = subject
        if all(answers):
            held.append((clause, flag))
        elif False not in answers and clause.acts:
            unsure = True
    return held, unsure


def _passes(test: Test, options: list[Option], operands: list[str], unknown_options: bool) -> bool | None:
    """None if it depends on what isn't known."""
    if test.subject.startswith("$"):
        place = test.subject[1:]
        values = operands if place == "*" else operands[int(place) - 1 : int(place)]
        unsure = any(UNKNOWN_WORDS in operand for operand in operands)
    else:
        values = [option.value or "" for option in options if option.name == test.subject]
        unsure = unknown_options
    if not test.pattern:
        found = any(not value.startswith(UNKNOWN_WORDS) for value in values) if test.subject[0] == "$" else bool(values)
    else:
        found = any(fnmatchcase(value.lower(), test.pattern.lower()) for value in values)
        unsure |= any(_may_be_anything(value) for value in values)
    return True if found else None if unsure else False


def _may_be_anything(value: str) -> bool:
    return bool(HOLE.fullmatch(value)) and value not in (NUMBER, SCRATCH, SKILL_ROOT)


def _option_uses(options: list[Option], roles: dict[str, tuple[str, ...]]) -> Iterator[Use]:
    for name, value, at, nth in options:
        for role in roles.get(name, ())[nth : nth + 1]:
            if value is not None and role != NO_ROLE:
                yield Use(role, value, at, name)


def _as_hook(use: Use, hooks: list[str]) -> Use:
    """The value of a setting such as `core.pager=less` is a command line. So may be one whose name isn't known."""
    name, _, value = use.value.partition("=")
    if use.role == "setting" and HOLE.match(name):
        return use._replace(role="code")
    if use.role == "setting" and any(fnmatchcase(name.lower(), hook.lower()) for hook in hooks):
        return use._replace(role="shell", value=value.removeprefix("!"))
    return use


def _operand_uses(
    slots: Sequence[Slot], operands: list[int], words: Sequence[str], implied: bool = True
) -> Iterator[Use]:
    left = operands
    for number, (role, many, default) in enumerate(slots, 1):
        count = max(len(left) - (len(slots) - number), 0) if many else 1
        taken, left = left[:count], left[count:]
        if not taken:
            if default and implied:
                yield Use(role, default)
        elif role == "command":
            yield Use(role, words[taken[0]], taken[0], words=tuple(words[at] for at in taken + left))
        elif role in CODE_ROLES and many:
            yield Use(role, " ".join(words[at] for at in taken).replace(UNKNOWN_WORDS, ""), taken[0])
        elif role in CODE_ROLES and number == len(slots):
            yield Use(role, words[taken[0]], taken[0], words=tuple(words[at] for at in left))
        elif role != NO_ROLE:
            yield from (Use(role, words[at], at) for at in taken)


def _may_fill_acting_slot(slots: Sequence[Slot], operands: list[int], words: Sequence[str]) -> bool:
    """In `uniq "$@"` the words may reach as far as the output file."""
    unfilled = slots[len(operands) :]
    return any(slot.role in ACTING_ROLES for slot in unfilled) and any(UNKNOWN_WORDS in words[at] for at in operands)


def _in_folder(own: list[Use], option_uses: list[Use]) -> Iterator[Use]:
    """Relative paths that change lie in the folder that an option such as `tar -C` names."""
    folder = next((use for use in reversed(option_uses) if use.role == "folder"), None)
    for use in own:
        if not folder or use.role not in CHANGING_ROLES or use.value.startswith(("/", "~")) or HOLE.match(use.value):
            yield use
        elif use.value == ".":
            yield use._replace(value=folder.value, index=folder.index)
        else:
            yield use._replace(value=f"{folder.value}/{use.value}")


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
