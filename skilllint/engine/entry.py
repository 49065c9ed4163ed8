"""Follows one entry point, from a fresh machine to its facts."""

import sys
from collections.abc import Callable

from skilllint.catalogue.roles import SHELL
from skilllint.engine import ir, limits
from skilllint.engine.budget import charging
from skilllint.engine.document import Document
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.strings import listing
from skilllint.engine.domain.values import Closure, Record, Stretch, Value, objects_in
from skilllint.engine.effects.programs import finish, lowered_file, new_module, record_errors, run_top_level
from skilllint.engine.interpreter.definitions import is_mentioned
from skilllint.engine.interpreter.dispatch import Interpreter
from skilllint.engine.interpreter.escapes import judge_escapes
from skilllint.engine.interpreter.functions import bound, call_later, closures_in
from skilllint.engine.ir import NOWHERE
from skilllint.engine.machine.frames import Frame, Process
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.recorder import Recorder
from skilllint.engine.machine.world import World
from skilllint.engine.source import Origin, Source
from skilllint.model.facts import Channel, Gap, ScriptFacts
from skilllint.model.faults import debugging
from skilllint.model.findings import Span
from skilllint.model.holes import SKILL_ROOT, UNKNOWN, without_holes
from skilllint.model.snippets import Snippet


def follow_file(world: World, path: str, *, is_test: bool = False) -> ScriptFacts:
    def follow(m: Machine) -> None:
        if lowered := lowered_file(m, path):
            _run(m, *lowered)
            if m.found.acted or _is_program(lowered[1], calls_own=bool(m.functions.called)):
                _call_mentioned(m)
            elif not is_test:  # a host that starts a file of test functions calls none of them
                _call_everything(m)
            else:
                return
            finish(m)
            judge_escapes(m)

    return _followed(world, path, follow).facts(path, world.files[path].language or "")


def follow_snippet(world: World, snippet: Snippet, lines: list[str], language: str = SHELL) -> ScriptFacts:
    """A host puts arguments into a snippet's text, so no quoting makes them safe."""
    path = snippet.span.path

    def follow(m: Machine) -> None:
        written = text = without_holes(snippet.text)
        for placeholder in sorted(snippet.placeholders, reverse=True, key=lambda each: each.start):
            label = written[placeholder.start : placeholder.end]
            hole = m.arguments.root(Channel.TEMPLATE, label)
            if placeholder.choices:
                m.state.assume({hole: listing(map(without_holes, placeholder.choices))})
            text = text[: placeholder.start] + hole + text[placeholder.end :]
        source = Source(path, language, text, Origin(snippet.span, snippet.span.line, lines))
        program, errors = world.program_of(Document(source, world.language(language)))
        record_errors(m, source, errors)
        _run(m, source, program, has_arguments=False)
        finish(m)
        judge_escapes(m)

    return _followed(world, path, follow, snippet.span).facts(path, language, snippet)


def _followed(world: World, path: str, follow: Callable[[Machine], None], whole: Span | None = None) -> Recorder:
    m = Interpreter(world)
    world.watcher(m)
    whole = whole or Span(path)
    recursion = sys.getrecursionlimit()
    sys.setrecursionlimit(max(recursion, limits.RECURSION))
    try:
        with charging(m.budget):
            follow(m)
    except limits.LimitError as error:
        m.found.gaps[Gap(whole, str(error))] = None
    except RecursionError:
        m.found.gaps[Gap(whole, "it nests too deep")] = None
    except Exception as error:  # one script that trips us up must not hide the others
        if debugging():
            raise
        m.found.gaps[Gap(whole, f"{type(error).__name__}: {error}", internal=True)] = None
    finally:
        sys.setrecursionlimit(recursion)
    found = m.found
    m.dismantle()
    return found


# CPython maps and unmaps memory each time that its stack of frames crosses the end of a 16 KiB block, which a tree walk
# does all the time. One oversized frame gets a block of twice its size, and the walk stays in the spare half.
_followed.__code__ = _followed.__code__.replace(co_stacksize=1 << 16)


def _run(m: Machine, source: Source, program: ir.Expr, *, has_arguments: bool = True) -> None:
    arguments, provisions = m.arguments, m.world.provisions
    m.speak(source.language)
    given = arguments.root(Channel.ARGV, m.language.semantics.all_arguments)
    argv = m.state.new_list((Stretch(((given,),), repeats=True, first=1),) if has_arguments else ())
    env: dict[str, Value] = dict.fromkeys(provisions.root_variables, SKILL_ROOT)
    if name := provisions.argument_variable:
        env[name] = arguments.root(Channel.VARIABLE, name)
    if provisions.tmp_is_scratch:
        env["TMPDIR"] = "/tmp"
    stdin = arguments.root(Channel.STDIN, "standard input") if has_arguments else UNKNOWN
    outside = Record("module", m.state)
    folder, functions = Cell[Value]("", m.state), m.state.record({})
    m.process = Process(source.path, argv, stdin, folder, outside, functions, m.state.record(env), Cell(False, m.state))
    m.frame = Frame(source, outside, argv)
    m.at = NOWHERE
    m.frame.scope = m.process.scope = new_module(m, source, ir.MAIN)
    run_top_level(m, source, program, m.process.scope)


def _is_program(node: ir.Expr, *, calls_own: bool) -> bool:
    """Whether the top level has a main guard, or a statement that sets its own functions going."""
    if isinstance(node, ir.Compare):
        return any(isinstance(side, ir.Name) and side.name == ir.MODULE_NAME for side in (node.left, node.right))
    if isinstance(node, ir.Block):
        inner = node.statements
    elif isinstance(node, ir.If):
        inner = [*(part for arm in node.arms for part in arm), node.otherwise]
    elif isinstance(node, ir.Try | ir.Scoped | ir.Loop | ir.ForEach | ir.Breakable):
        inner = [node.body]
    else:
        return calls_own and isinstance(node, ir.Call)
    return any(_is_program(part, calls_own=calls_own) for part in inner)


def _call_mentioned(m: Machine) -> None:
    """The instructions may tell the model to load a file and call one of its functions."""
    for closure in list(m.functions.defined.values()):
        is_offered = closure.scope.kind == "module" or closure.owner is not None
        if is_offered and is_mentioned(m, closure.source, closure.function.name):
            instance = Record("instance", m.state, (closure.owner,)) if closure.owner else None
            call_later(m, bound(closure, instance) if instance else closure)


def _call_everything(m: Machine) -> None:
    """A library does nothing by itself, so it is judged by all that it offers."""
    offered = [*m.process.functions.values(), *m.process.scope.values()]
    for value in offered:
        if isinstance(value, Record) and value.kind == "class":
            methods = [each for field in value.values() for each in closures_in(field, 0) if _is_own(m, each)]
            instance = m.call(value, UNKNOWN, UNKNOWN, UNKNOWN) if methods else None
            m.state.stopped = False
            for method in methods:
                call_later(m, bound(method, instance))
    # Whoever loads it can reach its functions, however deep they lie.
    for held in objects_in(*offered):
        if isinstance(held, Closure) and _is_own(m, held):
            call_later(m, held)


def _is_own(m: Machine, closure: Closure) -> bool:
    return closure.source.path == m.process.path
