"""Running other code: a file that is loaded, a script that is started, and code inside a string."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from skilllint.catalogue.remedies import for_env_file
from skilllint.catalogue.roles import SHELL
from skilllint.engine import ir, limits
from skilllint.engine.budget import charge
from skilllint.engine.document import Document
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.checks import beyond, both
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import MAYBE, NO_CHECKS, Items, Record, Truth, Value, join
from skilllint.engine.effects.environment import exports
from skilllint.engine.effects.files import TEXT_OF
from skilllint.engine.effects.paths import absolute, expected_in_skill, normal, skill_files
from skilllint.engine.effects.reruns import started
from skilllint.engine.effects.roles import report_fetched
from skilllint.engine.effects.settings_files import SOURCING
from skilllint.engine.effects.sinks import as_path, in_code
from skilllint.engine.ir import Position
from skilllint.engine.machine.frames import Process
from skilllint.engine.machine.machine import Machine
from skilllint.engine.source import Source
from skilllint.model.facts import EffectKind, Gap, Load, Sink
from skilllint.model.findings import Span
from skilllint.model.holes import (
    ARGUMENT,
    CHECKED,
    DECODED,
    HOLE,
    INERT,
    REMOTE,
    SKILL_ROOT,
    UNTRUSTED,
    VARIABLE,
    is_known,
    shown,
)
from skilllint.model.languages import ANALYSED, REGISTRY, language_of
from skilllint.model.misreadings import misreading
from skilllint.model.regexes import regex

# Fetched text that makes up a whole statement is run. Anywhere else it is only a word in someone else's code.
_FETCHED_STATEMENT = regex(rf"(?:^|[;&|\n(])\s*{HOLE.pattern}*([{REMOTE}{DECODED}]){HOLE.pattern}*\s*(?:$|[;&|\n)])")


def lowered_file(m: Machine, path: str, language: str = "") -> tuple[Source, ir.Expr] | None:
    """A file of the skill, ready to run. None, with a gap recorded, if it can't be analysed."""
    file = m.world.files[path]
    if not language or (_family(file.language) == _family(language) and not _reads_any_file(m, language)):
        language = file.language or ""
    if obstacle := obstacle_to(file.data, language):
        m.found.gaps[Gap(Span(path), obstacle)] = None
        return None
    if misread := misreading(file.data, language):
        m.found.gaps[Gap(Span(path, misread.line, 1, misread.line, 2), misread.reason)] = None
    document = file.read_as(language)
    source, (program, errors) = document.source, m.world.program_of(document)
    record_errors(m, source, errors)
    if source not in m.files.loaded:
        m.files.loaded.add(source)
        m.budget.allow_for(len(file.data), document.root.descendant_count if document.root else 0)
    return source, program


def _family(language: str | None) -> str | None:
    return (language in REGISTRY and REGISTRY[language].like) or language


def _reads_any_file(m: Machine, language: str) -> bool:
    return language in ANALYSED and m.world.language(language).semantics.reads_any_file


def obstacle_to(data: bytes, language: str) -> str:
    """Why a file can't be analysed, or nothing."""
    if language not in ANALYSED:
        return "it is a compiled program" if language == "compiled" else f"{language or 'its language'} is not read"
    if len(data) > limits.SCRIPT_BYTES:
        return f"it is larger than {limits.SCRIPT_BYTES >> 20} MiB"
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data[:2]
    return "it is saved as UTF-16; save it as UTF-8" if is_wide else ""


def record_errors(m: Machine, source: Source, errors: list[Position]) -> None:
    if errors:
        span = source.span(errors[0])
        if span.end_line > span.line:
            span = span._replace(end_line=span.line, end_column=len(source.lines[span.line - 1]) + 1)
        m.found.gaps[Gap(span, f"this is not valid {source.language}, as far as we can parse it")] = None


def note_load(m: Machine, path: str, *, found: bool = True) -> None:
    m.found.loads[Load(m.place.span, path, found)] = None


def is_running(m: Machine, path: str) -> bool:
    """Files may load each other in a circle. A script may also start itself once, with other arguments."""
    frame, count = m.frame, 0
    while frame.caller:
        count += frame.source.path == path and not frame.closure and not frame.source.origin
        frame = frame.caller
    return count > 1


def run_top_level(m: Machine, source: Source, program: ir.Expr, scope: Record, argv: Items | None = None) -> Value:
    with m.entering(source, scope, m.frame.argv if argv is None else m.state.new_list(argv)) as frame:
        returns = frame.jumps["return"] = m.landing()
        return m.arrive(returns, m.run(program))


def new_module(m: Machine, source: Source, name: str) -> Record:
    scope = Record("module", m.state)
    scope.cell(ir.MODULE_NAME, name)
    with m.entering(source, scope, m.process.argv):
        m.language.prepare(m, scope)
    return scope


def load_module(m: Machine, path: str, names: dict[str, Value]) -> Record:
    """Import a file of the skill. Its top level runs the first time."""
    note_load(m, path)
    if path in m.process.modules:
        return m.process.modules[path]
    lowered = lowered_file(m, path)
    checkpoint = m.state.checkpoint()
    module = m.process.modules[path] = new_module(m, lowered[0], path) if lowered else Record("module", m.state)
    for name, value in names.items():
        module.cell(name, value)
    if lowered:
        acted = m.found.acted
        run_top_level(m, *lowered, module)
        m.found.acted, m.state.stopped = acted, False
    m.state.close(checkpoint)
    return module


def finish(m: Machine) -> None:
    """Follow what the script left to be called later: traps, handlers and callbacks."""
    done: set[object] = set()
    stopped = m.state.stopped
    while waiting := [key for key in m.process.deferred if key not in done]:
        for key in waiting:
            done.add(key)
            m.state.stopped = False
            m.process.deferred[key]()
    m.state.stopped = stopped


def isolated(m: Machine, action: Callable[[], Value], *, capture: bool = False) -> tuple[Value, Value]:
    """Run code whose variables and exit don't reach the caller. Returns its status and, if captured, its output."""
    state, process, frame = m.state, m.process, m.frame
    saved = process.out, process.exits, m.context.catching, frame.jumps, frame.loops
    out = process.out = Cell("", state) if capture or process.out else None
    exits = process.exits = m.landing()
    m.context.catching, frame.jumps, frame.loops = None, {"return": exits}, ()
    traps = len(process.traps)
    status = _status(action())
    test = truth_of(_status(m.arrive(exits, status, close=False)) if exits.paths else status)
    while len(process.traps) > traps:
        if spring := process.deferred.pop(process.traps.pop(), None):
            state.stopped = False
            spring()
    gained = NO_CHECKS if state.checks is exits.checkpoint.checks else beyond(state.checks, exits.checkpoint.checks)
    output = state.settled(out.value, state.checks) if out else None
    replaced = {cell: cell.held for cell in m.replaced_files.cells.values()}  # files outlast the process
    state.undo(exits.checkpoint)
    state.close(exits.checkpoint)
    for cell, path in replaced.items():
        if path is not cell.held:
            state.set(cell, path)
    process.out, process.exits, m.context.catching, frame.jumps, frame.loops = saved
    if out and not capture:
        m.print((output,))
    return Truth(both(gained, test.true or NO_CHECKS), test.false or NO_CHECKS), output


def _status(value: Value) -> Value:
    return value if isinstance(value, (bool, Truth)) else MAYBE


@contextmanager
def _child_process(m: Machine, source: Source, argv: Items, stdin: Value, elsewhere: bool) -> Iterator[Process]:
    parent = m.process
    if parent.depth >= limits.EMBEDDING:
        raise limits.LimitError(f"code is embedded more than {limits.EMBEDDING} deep")
    child = m.process = Process(
        source.path,
        m.state.new_list(argv),
        stdin,
        Cell("" if elsewhere else parent.cwd.value, m.state),
        parent.scope,
        parent.functions if parent.exported.intersection(parent.functions.cells) else m.state.record({}),
        m.state.record({} if elsewhere else parent.env.fields() | exports(m)),
        Cell(False, m.state),
        parent.out,
        elsewhere or parent.elsewhere,
        parent.depth + 1,
        parent.exits,
    )
    testing, m.context.testing = m.context.testing, 0
    try:
        child.scope = new_module(m, source, ir.MAIN)
        yield child
    finally:
        m.process, m.context.testing = parent, testing


def start(m: Machine, source: Source, program: ir.Expr, argv: Items, stdin: Value, elsewhere: bool = False) -> Value:
    """Run a program as a process of its own, and return its status."""

    def run(argv: Items, stdin: Value) -> Value:
        with _child_process(m, source, argv, stdin, elsewhere) as child:
            status = run_top_level(m, source, program, child.scope, argv)
            with m.entering(source, child.scope, child.argv):
                finish(m)
        return status if m.world.language(source.language).semantics.functions_are_commands else True

    def follow(argv: Items, stdin: Value) -> tuple[Value, Value]:
        return isolated(m, lambda: run(argv, stdin), capture=bool(m.process.out))

    status, output = started(m, source, argv, stdin, follow)
    if m.process.out:
        m.print((output,))
    return status


def as_code(m: Machine, text: str, runner: str, *, is_shell: bool) -> str:
    """Report what reaches a place where text is run, and return the code that is left to analyse."""

    def replace_argument(hole: re.Match[str]) -> str:
        if kept := in_code(m, text, hole.start(), runner, is_shell=is_shell):
            return kept
        m.effect(EffectKind.OPAQUE, runner, f"`{runner}` runs code from an argument", injected=True)
        return CHECKED

    code = ARGUMENT.sub(replace_argument, text)
    if fetched := _FETCHED_STATEMENT.search(code):
        report_fetched(m, runner, fetched[1])
        return _FETCHED_STATEMENT.sub("\n", code)
    if UNTRUSTED.search(code):
        m.flow(Sink.COMPUTED_CODE, f"`{runner}` runs text that is put together while the script runs")
    if UNTRUSTED.search(VARIABLE.sub("", code)):  # the operator's own settings are taken on trust
        m.effect(EffectKind.OPAQUE, runner, f"`{runner}` runs code that is only partly known", injected=True)
    return UNTRUSTED.sub(INERT, code)


def embedded(m: Machine, text: str, language: str, runner: str) -> tuple[Source, ir.Expr]:
    """Code in a string, ready to run."""
    if text.startswith(TEXT_OF) and (name := text.removeprefix(TEXT_OF).strip()) in m.world.files:
        note_load(m, name)
        if lowered := lowered_file(m, name, language):
            return lowered
    code = as_code(m, text, runner, is_shell=m.world.language(language).semantics.statements_are_commands)
    charge(len(code) // (8 if code in m.files.snippets else 1))  # it is parsed only the first time
    m.files.snippets.add(code)
    written = m.files.heredocs.get(HOLE.sub("", text).strip(), m.place)
    if (key := (language, written.span, code)) not in m.world.embedded:
        literal = m.world.documents[written.source].literal_in(written.at)
        m.world.embedded[key] = Document(
            written.source.embed(code, language, written.at, literal), m.world.language(language)
        )
    document = m.world.embedded[key]
    source, (program, errors) = document.source, m.world.program_of(document)
    if misreading(source.data, language):
        m.effect(EffectKind.OPAQUE, runner, f"`{runner}` runs code with line ends or an encoding that we don't read")
    # If code that was put together doesn't parse, the fault may be in how we spelt it.
    if errors and is_known(code) and code.strip() in written.source.text:
        record_errors(m, source, errors)
    elif errors or (code.strip() and not HOLE.sub("", code).strip()):
        m.effect(EffectKind.OPAQUE, runner, f"`{runner}` runs code that is not known until then")
        return source, program if errors else ir.NOTHING
    return source, program


def run_here(m: Machine, text: str, language: str, runner: str) -> Value:
    """Run code in the current scope, as `eval` does."""
    source, program = embedded(m, text, language, runner)
    process = m.process
    if process.depth >= limits.EMBEDDING:
        raise limits.LimitError(f"code is embedded more than {limits.EMBEDDING} deep")
    process.depth += 1
    jumps, loops = m.frame.jumps, m.frame.loops
    with m.entering(source, m.frame.scope, m.frame.argv) as frame:
        frame.jumps, frame.loops = jumps, loops
        value = m.run(program)
    process.depth -= 1
    return value


def with_script(m: Machine, path: str, runner: str, language: str, run: Callable[[Source, ir.Expr], Value]) -> Value:
    """Find the code that a path names, in a file that the script wrote or one of the skill's, and run it."""
    if not path:  # a variable that is not set
        return False
    paths = absolute(m, path)
    m.files.recalled.update(paths)
    written = [m.files.contents[full] for full in paths if full in m.files.contents]
    if written:
        spellings = m.spell(join(written))
        language = language or language_of(path, spellings[0].encode(errors="replace")) or SHELL
        if language in ANALYSED:
            return m.each(spellings, lambda text: run(*embedded(m, text, language, runner or shown(path))))
    names = skill_files(m, path)
    if not names:
        # `$here/$folder/a.sh` names a file on the paths where `$folder` is set, and those are followed.
        if not (path.startswith(SKILL_ROOT) and "//" in path and skill_files(m, path.replace("//", "/*/"))):
            _report_unfound(m, path, runner)
        return MAYBE

    def follow(name: str) -> Value:
        note_load(m, name)
        if is_running(m, name):
            return MAYBE
        if lowered := lowered_file(m, name, language):
            return run(*lowered)
        m.effect(EffectKind.OPAQUE, name, f"`{name}` is run, but was not analysed", injected=True)
        return MAYBE

    return m.each(names, follow)


def _report_unfound(m: Machine, path: str, runner: str) -> None:
    missing = "" if m.process.elsewhere else expected_in_skill(path)
    if language_of(missing, b"") and path not in m.files.probed:
        note_load(m, missing, found=False)
    as_path(m, f"{{}} chooses the file that `{runner}` runs" if runner else "{} chooses what is run", path)
    file = shown(normal(path))
    if runner:
        file = m.origins.shown_path(normal(path))
        remedy = for_env_file(file) if runner == SOURCING and not ARGUMENT.search(path) else ""
        what = f"`{runner}` runs {file}, which is not in the skill"
        m.effect(EffectKind.OPAQUE, f"{runner} {file}", what, remedy=remedy)
    else:
        m.effect(EffectKind.OPAQUE, file, f"`{file}` is run, but is not in the skill")
