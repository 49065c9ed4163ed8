"""Running a command line, whichever language asks for it."""

import re
from collections.abc import Set
from functools import lru_cache, partial
from typing import cast

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import Match, Use, Variables, roles_in, values_of
from skilllint.catalogue.remedies import for_command
from skilllint.catalogue.roles import LANGUAGE_ROLES, SHELL
from skilllint.catalogue.uses import in_folder
from skilllint.engine import ir
from skilllint.engine.domain.spelling import Line, lines, texts
from skilllint.engine.domain.values import MAYBE, Item, Items, Stretch, Value, join, many, taint
from skilllint.engine.effects.environment import variables_set
from skilllint.engine.effects.files import recall, remember
from skilllint.engine.effects.filters import READING_FILTERS, input_of, output_of
from skilllint.engine.effects.line_guards import status_of
from skilllint.engine.effects.paths import absolute, skill_files
from skilllint.engine.effects.programs import embedded, isolated, start, with_script
from skilllint.engine.effects.roles import apply_roles, report_fetched
from skilllint.engine.effects.scratch import drops_exports, leaves_scratch_folder
from skilllint.engine.effects.secret_steps import stores_named, through_command, through_unknown, without_secrets
from skilllint.engine.effects.sinks import as_path, as_program, is_no_option, on_command_line
from skilllint.engine.effects.temporary import from_command_line
from skilllint.engine.effects.working_folder import folders
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Command, EffectKind, Sink
from skilllint.model.holes import (
    ARGUMENT,
    DECODED,
    ENVIRONMENT,
    HOLE,
    NUMBER,
    REMOTE,
    SCRATCH,
    SKILL_ROOT,
    UNKNOWN,
    UNKNOWN_WORDS,
    UNTRUSTED,
    VARIABLE,
    is_known,
    shown,
)
from skilllint.model.languages import suffix_of
from skilllint.model.regexes import regex

_RUNNING = LANGUAGE_ROLES | {"command", "script", "module"}
_NOT_OPERANDS = ("code", "program", "literal")  # reported as code, or can be neither an option nor a path
_BODY_FROM_FILE = regex(r"(?:\w+=)?@(.+)")
_SKIPPING = ("echo", "true")  # put before a command for a dry run
_LOADERS = ("LD_PRELOAD", "DYLD_INSERT_LIBRARIES", "BASH_ENV")
_ASKS_ONLY = (("--version",), ("--help",))
_SEVERAL = 3  # words, which is enough to reach any operand that acts
_BUILT_IN = Catalogue()  # one for all, as it keeps the entries that it has prepared


def spelt_lines(m: Machine, items: Items) -> list[Line]:
    """A default beside a setting from the environment (`${KUBECTL:-kubectl}`) tells us what the program is."""
    if items and is_spelt(m, items):
        return [cast("Line", items)]
    found = [line for line in lines(items, m.spell) if line]
    found = [line for line in found if not line[0].startswith("-")] or found  # no program is named like an option
    if items and isinstance(items[0], Stretch) and () in items[0].options:
        found = _with_program(m, found, [line for line in lines(items[:1], m.spell) if line])
    named = [line for line in found if not VARIABLE.fullmatch(line[0])]
    if 0 < len(named) < len(found):  # with `${RUN:-echo}`, the setting is there to run the rest for real
        named += [
            line[1:] for line in named if line[0] in _SKIPPING and line[1:] and match_command(line[1:], _BUILT_IN)
        ]
    return named or found


def is_spelt(m: Machine, items: Items) -> bool:
    """Whether the words are one line as they stand: each is plain text, with no argument that a guard may narrow."""
    for item in items:
        if type(item) is not str or (m.state.checks and not item.isascii() and ARGUMENT.search(item)):
            return False
    return True


def _with_program(m: Machine, found: list[Line], starts: list[Line]) -> list[Line]:
    """In `$tool -v "$file"`, an empty `$tool` was not found. Only a prefix such as `$sudo` is meant to be empty."""
    matches = [match_command((*start, "true"), m.world.catalogue) for start in starts]
    if not starts or any(match and (values_of(match, "command") or match.name in _SKIPPING) for match in matches):
        return found
    programs = {start[0] for start in starts}
    return [line for line in found if line[0] in programs or (is_known(line[0]) and not line[0].startswith("-"))]


def run_command(m: Machine, items: Items, stdin: Value) -> Value:
    return m.each(spelt_lines(m, items), lambda words: run_line(m, words, stdin))


def note_command(m: Machine, words: Line, *, external: bool, known: bool) -> None:
    command = Command(m.frame.source.span(m.at), words, external, known, m.context.nested > 0, m.process.elsewhere)
    m.found.commands[command] = None


def run_line(m: Machine, words: Line, stdin: Value) -> Value:
    """Follow one external command, and return its status."""
    m.budget.spend(3)
    m.found.acted |= not (m.process.out or m.context.branching)
    catalogue = m.world.catalogue
    match = match_command(words, catalogue) if catalogue.commands else _built_in_match(words)
    if match and match.environment and (variables := variables_set(m, match.environment)):
        match = match_command(words, catalogue, variables) if catalogue.commands else _built_in_match(words, variables)
        match = match and _in_named_folder(match)
    elif match and match.effect is EffectKind.OPAQUE:
        match = _with_plain_operands(m, match, words)
    is_script = "/" in words[0] and _is_script(m, words[0], is_listed=match is not None)
    note_command(m, words, external=True, known=match is not None and not is_script)
    if is_script:
        return _run_script(m, words[0], words[1:], stdin, "")
    return _run_known(m, match, words, stdin) if match else _run_unknown(m, words, stdin)


def _in_named_folder(match: Match) -> Match:
    """A variable such as `GIT_DIR` moves what a command would have done in the working folder."""
    folder = next((use for use in match.uses if use.role == "folder" and use.index < 0 and use.option), None)
    return match._replace(uses=tuple(in_folder(use, folder) if use.index < 0 else use for use in match.uses))


def _with_plain_operands(m: Machine, match: Match, words: Line) -> Match:
    """Any number of arguments can hide no option once each is known not to start with a dash."""
    spread = {word: word[1:] for word in words if word.startswith(UNKNOWN_WORDS) and _is_plain(m, word[1:])}
    plain = [each for word in words for each in ((spread[word],) * _SEVERAL if word in spread else (word,))]
    other = match_command(plain, m.world.catalogue) if spread else None
    if (
        other
        and not (other.effect or other.doubt)
        and {use.role for use in other.uses} <= {use.role for use in match.uses}
    ):
        return match._replace(effect=None, does=other.does)
    return match


def _is_plain(m: Machine, word: str) -> bool:
    return word == NUMBER or is_no_option(m, word)


@lru_cache(maxsize=4096)
def _built_in_match(words: Line, variables: Variables = ()) -> Match | None:
    """A helper's lines are met again at each call."""
    return match_command(words, _BUILT_IN, variables)


def _is_script(m: Machine, path: str, *, is_listed: bool) -> bool:
    """Whether a path names a file that the script wrote, or one of the skill's other than an installed tool."""
    m.files.recalled.update(absolute(m, path))
    if any(full in m.files.contents for full in absolute(m, path)):
        return True
    return (path.startswith(SKILL_ROOT) or bool(skill_files(m, path))) and not (is_listed and "bin/" in path)


def _remedy(m: Machine, words: Line, match: Match) -> str:
    """Working one out is slow, and an effect keeps the first that it gets."""
    if (key := (m.place, match.name, match.does, match.doubt)) not in m.found.remedies:
        m.found.remedies[key] = for_command(words, match, m.world.catalogue)
    return m.found.remedies[key]


def _run_known(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    secrets = through_command(m, match, words, stdin)
    roles = roles_in(match)
    if "body" in roles and any("@" in body for body in values_of(match, "body")):
        match = match._replace(uses=tuple(each for use in match.uses for each in _with_body_read(m, use, stdin)))
    if match.venv and _has_scratch_environment(m, words):
        match = match._replace(effect=None)
    is_opaque = match.effect is EffectKind.OPAQUE or match.doubt
    apply_roles(m, match, _remedy(m, words, match) if is_opaque else "")
    for name in _LOADERS:
        if m.process.env.get(name) or name in m.process.exported:
            m.effect(EffectKind.OPAQUE, name, f"`{name}` makes commands load code that can't be seen")
    passed_on = {use.index for use in match.uses if use.role in _NOT_OPERANDS} if roles else set()
    status = _run_given(m, match, words, stdin, passed_on) if match.stdin or not roles.isdisjoint(_RUNNING) else None
    _report_operands(m, match.name, words, passed_on, match)
    if match.effect in (EffectKind.WRITE, EffectKind.DESTROY):
        for folder in m.spell(join(folders(m))):
            as_path(m, f"{{}} chooses the folder in which `{match.name}` acts", folder, minor=True)
    if match.output == "scratch":
        path = from_command_line(m, words)
        if m.process.out:
            m.print((path,))
        return MAYBE
    if status is not None:
        return status
    is_copy = "output" in roles
    if m.process.out or (is_copy and match.output) or _is_telling(m, match, stdin, is_copy):
        output = output_of(m, match, words, without_secrets(stdin) if m.origins.has_secrets and not secrets else stdin)
        m.print((output,))
    else:
        output = UNKNOWN
    if is_copy:
        _carry_contents(m, match, output)
    if secrets:
        m.print((secrets,))
    return status_of(m, match, words, stdin)


def _is_telling(m: Machine, match: Match, stdin: Value, is_copy: bool) -> bool:
    """Whether output that nothing reads can add a fact: it may show a secret, and a query names what it reads."""
    if not (m.origins.has_secrets or match.name in READING_FILTERS):
        return False
    return is_copy or bool(match.output and taint(stdin))


def _run_given(m: Machine, match: Match, words: Line, stdin: Value, passed_on: set[int]) -> Value:
    """Run the code or the commands that a command is given. The words that go into them are added to `passed_on`."""
    status: Value = None
    m.context.nested += 1
    for use in match.uses:
        if use.role in _RUNNING and use.index < 0 and use.option:  # a pager, say: status and output aren't its own
            isolated(m, partial(_run_inner, m, match, use, words, UNKNOWN), capture=True)
        elif use.role in _RUNNING:
            folder, drops = m.process.cwd.held, m.process.may_drop_exports
            m.process.may_drop_exports |= bool(m.process.exported) and drops_exports(match.name, words[: use.index + 1])
            if leaves_scratch_folder(m, match.name, words):
                m.process.cwd.held = ENVIRONMENT
            status = _run_inner(m, match, use, words, stdin)
            m.process.cwd.held, m.process.may_drop_exports = folder, drops
            passed_on.update(_indexes(use, words))
    if match.stdin:
        status = _run_stdin(m, match, stdin)
        passed_on.update(range(len(words) - len(match.arguments), len(words)))
    m.context.nested -= 1
    return status


def _has_scratch_environment(m: Machine, words: Line) -> bool:
    """Whether an installer works on a virtual environment in a scratch folder. A wrapper such as sudo may leave it."""
    if "/" in words[0]:
        return words[0].startswith(SCRATCH)
    is_active = all(folder.startswith(SCRATCH) for folder in texts(m.process.scope.get("VIRTUAL_ENV")))
    return is_active and not m.context.nested


def _with_body_read(m: Machine, use: Use, stdin: Value) -> list[Use]:
    """A request's body may be given as `@-` or `@file`."""
    if use.role != "body" or not (file := _BODY_FROM_FILE.fullmatch(use.value)):
        return [use]
    content = stdin if file[1] == "-" else recall(m, file[1])
    return [use._replace(value=text) for text in m.spell(content or UNKNOWN)]


def _indexes(use: Use, words: Line) -> list[int]:
    """The words that went into the inner code or command, which reports them itself."""
    handed = {use.value, *use.words}
    return [i for i, word in enumerate(words) if word in handed or (i >= use.index >= 0 and word in use.value)]


def _report_operands(m: Machine, name: str, words: Line, passed_on: Set[int], match: Match | None = None) -> None:
    """A leading dash is harmless after `--`, in an option's value, and to a command that has no acting option."""
    if not ARGUMENT.search("".join(words)):
        return
    inert = match.inert_words if match else range(words.index("--") if "--" in words else len(words), len(words))
    for index, word in enumerate(words):
        if not word.isascii() and index not in passed_on and ARGUMENT.search(word):
            on_command_line(m, name, word, may_be_option=index not in inert and (not match or match.has_acting_option))


def _carry_contents(m: Machine, match: Match, output: Value) -> None:
    """A file that is copied, moved or filtered takes its content along."""
    if values_of(match, "url"):
        return
    sources = [recall(m, path) for path in values_of(match, "path", "moved")]
    content = output if match.output else next((source for source in sources if source is not None), None)
    if content is not None:
        for path in values_of(match, "output"):
            remember(m, path, content)


def _run_unknown(m: Machine, words: Line, stdin: Value) -> Value:
    program = words[0]
    name = shown(program) if HOLE.sub("", program) else _as_written(m)
    if as_program(m, program):
        m.effect(EffectKind.OPAQUE, name, "a command that an argument names is run")
        return MAYBE
    if not HOLE.sub("", program):
        if REMOTE in program or DECODED in program:
            report_fetched(m, name, program)
            return MAYBE
        if UNTRUSTED.search(program) and m.language.semantics.statements_are_commands:
            m.flow(Sink.COMPUTED_CODE, f"`{name}` runs a command that is not known until then")
    if words[1:] not in _ASKS_ONLY:
        does = "is not in the catalogue" if is_known(program) else "runs a command that is not known until then"
        m.effect(EffectKind.OPAQUE, name, f"`{name}` {does}", remedy=for_command(words, None, m.world.catalogue))
    secrets = through_unknown(m, words, stdin)
    _report_operands(m, name, words, {0})
    if m.process.out:
        m.print((UNKNOWN + secrets,))
    return MAYBE


def _as_written(m: Machine) -> str:
    """The first word of the command or call in hand."""
    start = re.match(r"""\s*("?\$\([^()\n]*\)"?|[^\s(]*)""", m.frame.source.at(m.at))
    return shown(start[1][:40]) if start and start[1] else "…"


def as_items(m: Machine, words: Line) -> Items:
    """The arguments of a script that is started with these words."""

    def item(word: str) -> Item:
        return many(word[1:]) if word.startswith(UNKNOWN_WORDS) else word

    return tuple(map(item, words))


def _run_script(m: Machine, path: str, arguments: Line, stdin: Value, runner: str, language: str = "") -> Value:
    argv = as_items(m, arguments)
    return with_script(m, path, runner, language, lambda source, program: start(m, source, program, argv, stdin))


def _run_inner(m: Machine, match: Match, use: Use, words: Line, stdin: Value) -> Value:
    if use.role == "command":
        return _run_wrapped(m, match, use, words, stdin)
    if use.role in LANGUAGE_ROLES:
        # After `sh -c CODE` comes the name for `$0`.
        arguments = use.words[1:] if use.role == SHELL else use.words
        source, program = embedded(m, use.value, use.role, match.name)
        zero: dict[str, Value] = {"0": use.words[0]} if use.role == SHELL and use.words else {}
        with m.environment(zero):
            return start(m, source, program, as_items(m, arguments), stdin, match.elsewhere)
    path = use.value
    if use.role == "module":
        stem, suffix = use.value.replace(".", "/"), suffix_of(match.language)
        path = next((name for name in (stem + suffix, f"{stem}/{ir.MAIN}{suffix}") if skill_files(m, name)), use.value)
    status = _run_script(m, path, use.words, stdin, match.name, match.language)
    if not skill_files(m, path):
        _report_operands(m, match.name, use.words, set())
    return status


def _run_wrapped(m: Machine, match: Match, use: Use, words: Line, stdin: Value) -> Value:
    inner = use.words
    if match.feeds:
        listed = input_of(m, match, stdin)
        fed = next(stores_named(listed), "") or m.spell(m.derived("xargs", listed))[0]
        holder = match.placeholder
        inner = tuple(word.replace(holder, fed) for word in inner) if holder else (*inner, fed)
        stdin = UNKNOWN
    if not inner:
        return MAYBE
    pairs = [word.partition("=") for word in words[1 : max(use.index, 0)]]
    settings: dict[str, Value] = {name: value for name, sign, value in pairs if sign and name.isidentifier()}
    process = m.process
    elsewhere, folder = process.elsewhere, process.cwd.value
    process.elsewhere |= match.elsewhere
    if match.elsewhere:
        process.cwd.held = ""
    for path in values_of(match, "folder"):
        process.cwd.held = join(absolute(m, path))
    with m.environment(settings):
        status = run_line(m, inner, stdin)
    process.elsewhere, process.cwd.held = elsewhere, folder
    return status


def _run_stdin(m: Machine, match: Match, stdin: Value) -> Value:
    def run(text: str) -> Value:
        if match.stdin not in LANGUAGE_ROLES:
            apply_roles(m, Match(match.name, uses=(Use(match.stdin, UNKNOWN if text in m.arguments else text),)))
            return MAYBE
        source, program = embedded(m, text, match.stdin, match.name)
        return start(m, source, program, as_items(m, match.arguments), UNKNOWN, match.elsewhere)

    return m.each(m.spell(stdin), run)
