"""Running a command line, whichever language asks for it."""

from skilllint.analysis.catalogue.commands import match_command
from skilllint.analysis.catalogue.match import Match, Use
from skilllint.analysis.facts import Command, EffectKind, Sink
from skilllint.analysis.flow.filters import output_of, status_of
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.paths import absolute, in_skill
from skilllint.analysis.flow.programs import embedded, report_fetched, start, with_script
from skilllint.analysis.flow.roles import apply_roles, recall, remember, values_of
from skilllint.analysis.flow.spelling import Line, lines
from skilllint.analysis.flow.values import MAYBE, Item, Items, Value, many, marks
from skilllint.analysis.text import (
    ARGUMENT,
    DECODED,
    ENVIRONMENT,
    HOLE,
    REMOTE,
    SKILL_ROOT,
    UNKNOWN,
    UNKNOWN_WORDS,
    UNTRUSTED,
    is_known,
    shown,
)

LANGUAGES = ("shell", "python", "javascript", "typescript")
_ASKS_ONLY = (("--version",), ("--help",))


def spelt_lines(m: Machine, items: Items) -> list[Line]:
    """A default beside a setting from the environment (`${KUBECTL:-kubectl}`) tells us what the program is."""
    found = [line for line in lines(items, m.spell) if line]
    return [line for line in found if line[0] != ENVIRONMENT] or found


def run_command(m: Machine, items: Items, stdin: Value) -> Value:
    return m.each(spelt_lines(m, items), lambda words: run_line(m, words, stdin))


def note_command(m: Machine, words: Line, *, external: bool, known: bool) -> None:
    command = Command(m.place.span, words, external, known, m.nested > 0, m.process.elsewhere)
    m.found.commands[command] = None


def run_line(m: Machine, words: Line, stdin: Value) -> Value:
    """Follow one external command, and return its status."""
    m.spend(3)
    m.sinks += 1
    m.doubts += 1
    m.acted |= not (m.process.out or m.branching)
    program = words[0]
    written = any(full in m.contents for full in absolute(m, program)) and "/" in program
    is_script = "/" in program and (program.startswith(SKILL_ROOT) or bool(in_skill(m, program)[0]))
    match = None if written else match_command(words, m.world.catalogue)
    note_command(m, words, external=True, known=match is not None)
    if written or (is_script and not (match and "bin/" in program)):
        return _run_script(m, program, words[1:], stdin, "")
    if match is None:
        return _run_unknown(m, words)
    apply_roles(m, match)
    passed_on: set[int] = set()
    status: Value = None
    m.nested += 1
    for use in match.uses:
        if use.role in ("command", "script", "module", *LANGUAGES):
            status = _run_inner(m, match, use, words, stdin)
            passed_on.update(_indexes(match, use, words))
    if match.stdin:
        status = _run_stdin(m, match, stdin)
        passed_on.update(range(len(words) - len(match.arguments), len(words)))
    m.nested -= 1
    passed_on.update(use.index for use in match.uses if use.role in ("code", "program"))
    _report_operands(m, match.name, [word for index, word in enumerate(words) if index not in passed_on])
    if status is not None:
        return status
    if m.process.out or values_of(match, "output"):
        output = output_of(m, match, words, stdin)
        m.print((output,))
        _carry_contents(m, match, output)
    return status_of(m, match, words, stdin)


def _indexes(match: Match, use: Use, words: Line) -> list[int]:
    """The words that went into the inner code or command, which reports them itself."""
    handed = {use.value, *use.words}
    return [i for i, word in enumerate(words) if word in handed or (i >= use.index >= 0 and word in use.value)]


def _report_operands(m: Machine, name: str, words: list[str]) -> None:
    for hole in ARGUMENT.findall("".join(words)):
        m.flow(Sink.OPERAND, f"{{}} reaches the command line of `{name}` unchecked", hole)


def _carry_contents(m: Machine, match: Match, output: Value) -> None:
    sources = [recall(m, path) for path in values_of(match, "path", "moved")]
    content = output if match.output else next((source for source in sources if source is not None), None)
    if content is not None and not values_of(match, "url"):
        for path in values_of(match, "output"):
            remember(m, path, content)


def _run_unknown(m: Machine, words: Line) -> Value:
    program = words[0]
    name = shown(program)
    if holes := ARGUMENT.findall(program):
        m.flow(Sink.CODE, "{} is run as a command", holes[0])
        m.effect(EffectKind.OPAQUE, name, "a command that an argument names is run")
        return MAYBE
    if not HOLE.sub("", program):
        if fetched := next((mark for mark in (REMOTE, DECODED) if mark in program), ""):
            report_fetched(m, m.frame.source.of(m.at).split()[0][:40], fetched)
            return MAYBE
        name = m.frame.source.of(m.at).partition("\n")[0].partition("(")[0].split(" ")[0][:40] or name
        if UNTRUSTED.search(program) and m.frame.source.language == "shell":
            m.flow(Sink.COMPUTED_CODE, f"`{name}` is run as a command, and is not known until then")
    if words[1:] not in _ASKS_ONLY:
        does = "is not in the catalogue" if is_known(program) else "runs a command that is not known until then"
        m.effect(EffectKind.OPAQUE, name, f"`{name}` {does}")
    _report_operands(m, name, list(words[1:]))
    m.print((UNKNOWN,)) if m.process.out else None
    return MAYBE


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
    if use.role in LANGUAGES:
        # After `sh -c CODE` comes the name for `$0`.
        arguments = use.words[1:] if use.role == "shell" else use.words
        source, program = embedded(m, use.value, use.role, match.name)
        zero = {"0": use.words[0]} if use.role == "shell" and use.words else {}
        with m.environment(zero):
            return start(m, source, program, as_items(m, arguments), stdin, match.elsewhere)
    path = use.value
    if use.role == "module":
        stem = use.value.replace(".", "/")
        path = next((name for name in (f"{stem}.py", f"{stem}/__main__.py") if in_skill(m, name)[0]), use.value)
    status = _run_script(m, path, use.words, stdin, match.name, match.language)
    if not in_skill(m, path)[0]:
        _report_operands(m, match.name, list(use.words))
    return status


def _run_wrapped(m: Machine, match: Match, use: Use, words: Line, stdin: Value) -> Value:
    inner = use.words
    if match.feeds:
        fed = m.spell(m.derived("xargs", stdin))[0]
        holder = match.placeholder
        inner = tuple(word.replace(holder, fed) for word in inner) if holder else (*inner, fed)
        stdin = UNKNOWN
    if not inner:
        return MAYBE
    settings = dict(
        word.split("=", 1)
        for word in words[1 : max(use.index, 0)]
        if word.partition("=")[0].isidentifier() and "=" in word
    )
    process = m.process
    elsewhere, folder = process.elsewhere, process.cwd.value
    process.elsewhere |= match.elsewhere
    if match.elsewhere:
        process.cwd.value = ""
    with m.environment(dict(settings)):
        status = run_line(m, inner, stdin)
    process.elsewhere, process.cwd.value = elsewhere, folder
    return status


def _run_stdin(m: Machine, match: Match, stdin: Value) -> Value:
    def run(text: str) -> Value:
        if match.stdin not in LANGUAGES:
            apply_roles(m, Match(match.name, uses=(Use(match.stdin, UNKNOWN if marks(text) == text else text),)))
            return MAYBE
        source, program = embedded(m, text, match.stdin, match.name)
        return start(m, source, program, as_items(m, match.arguments), UNKNOWN, match.elsewhere)

    return m.each(m.spell(stdin), run)
