"""The abstract interpreter's registers: where it is, what it has found, and the path that it is on."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from tree_sitter import Node

from skilllint.catalogue.data import Catalogue
from skilllint.engine import ir, limits
from skilllint.engine.domain.arguments import ArgumentTable
from skilllint.engine.domain.spelling import joined, texts
from skilllint.engine.domain.state import Mark, Path, State
from skilllint.engine.domain.values import Cell, Closure, Item, Record, Row, Value
from skilllint.engine.effects.recorder import Recorder
from skilllint.engine.source import Place, Source
from skilllint.model.facts import Channel, Effect, EffectKind, Flow, Input, ScriptFacts, Sink
from skilllint.model.findings import Span, Step
from skilllint.model.holes import SCRATCH, UNKNOWN
from skilllint.skill.model import SkillFile

_JUST_UNKNOWN = (UNKNOWN,)
_Option = TypeVar("_Option")
Handlers = Mapping[type, Callable[["Machine", Any], Value]]


class FrontEnd(NamedTuple):
    """What the machine needs from a language."""

    apis: str  # its folder of the catalogue
    lower: Callable[[Source], tuple[ir.Expr, list[Node]]]  # the program, and the nodes that didn't parse
    handlers: Handlers  # for the shared nodes and its own
    prepare: Callable[["Machine", Record], None]  # gives a module the names that it starts with


@dataclass(frozen=True)
class World:
    """What all the entry points of a skill share."""

    files: Mapping[str, SkillFile]
    catalogue: Catalogue
    front_end: Callable[[str], FrontEnd]
    name: str = ""  # the skill's
    tmp_is_scratch: bool = False
    entry_point: Callable[[str], ScriptFacts | None] = lambda path: None  # the facts of one that SKILL.md names
    lowered: dict[str, tuple[Source, ir.Expr, list[Node]]] = field(default_factory=dict)


class Target(NamedTuple):
    """A place that control can jump to, and the paths that do."""

    mark: Mark
    paths: list[Path]


@dataclass(slots=True, eq=False)
class Frame:
    """A running function, or the top level of a file."""

    source: Source
    scope: Record
    argv: Row  # a shell function has its own
    caller: "Frame | None" = None
    site: Place | None = None
    closure: Closure | None = None
    depth: int = 0
    jumps: dict[str, Target] = field(default_factory=dict)
    yielded: list[Value] | None = None
    captured: bool = False  # a function made here can still see the variables
    looping: int = 0


@dataclass(slots=True, eq=False)
class Process:
    """A running script."""

    path: str
    argv: Row
    stdin: Value
    cwd: Cell[Value]
    scope: Record
    functions: Record  # a shell's, which don't share names with its variables
    env: dict[str, Value]
    out: Cell[Value] | None = None  # what it has printed, if anything will read that
    elsewhere: bool = False
    depth: int = 0
    exits: Target | None = None
    modules: dict[str, Record] = field(default_factory=dict)
    deferred: dict[object, Callable[[], object]] = field(default_factory=dict)  # traps and callbacks, run at the end
    history: dict[str, list[Value]] = field(default_factory=dict)  # all that each shell variable has held
    hindsight: bool = False  # in a trap, which may run at any time
    exported: set[str] = field(default_factory=set)
    stops_on_error: bool = False


class Machine:
    frame: Frame
    process: Process
    front_end: FrontEnd
    handlers: Handlers
    at: Node  # the call or command in hand

    def __init__(self, world: World) -> None:
        self.world = world
        self.found = Recorder()
        self.arguments = ArgumentTable()
        self.state = State(self.arguments)
        self.steps_left = limits.STEPS

        # Where it is
        self.testing = 0  # inside a condition, where `set -e` is off
        self.branching = 0  # inside code that may not run
        self.repeating = 0  # inside loops that are past their first turn
        self.nested = 0  # inside a command that another command runs
        self.catching: Target | None = None  # the innermost `try`
        self.status: Value = True  # of the last command substitution
        self.last_status: Value = True  # `$?`

        # Compared before and after a piece of code, these say what it depended on
        self.reads: list[tuple[Cell[Any], Item]] | None = None  # kept inside loops and remembered calls
        self.doubts = 0  # reads of values that we may have missed a change to
        self.sinks = 0  # places where a value could matter: commands, paths and code
        self.decided = 0  # tests that ruled a side out

        # What the script has done so far, on any path
        self.acted = False  # it does something when it is run; a library doesn't
        self.contents: dict[str, Value] = {}  # of the files that it has written
        self.heredocs: dict[str, Place] = {}  # where each text was written, in case it is run
        self.probed: set[str] = set()  # paths whose existence it tests
        self.hosts_named: set[int] = set()  # calls that have been seen with a known host
        self.search_path: list[str] = []  # the skill's folders that it has told Python to import from
        self.loaded: set[Source] = set()
        self.called: dict[int, Closure] = {}
        self.methods: dict[str, dict[int, Closure]] = {}  # of its own classes, by name
        self.captured: dict[Record, None] = {}  # the scopes that its functions were made in
        self.cli_options: dict[int, dict[str, Value]] = {}  # for functions that click or typer calls

        # For `memo.py`
        self.outcomes: dict[int, dict[object, list[Any]]] = {}  # of earlier calls, by function and arguments
        self.runs: dict[str, dict[object, tuple[Value, Value]]] = {}  # the same for scripts that were started
        self.spent: dict[str, int] = {}  # the steps that each of those has cost

    def dismantle(self) -> None:
        """Functions and their scopes hold each other. Cut apart, they are freed at once, and not by a slow search."""
        for scope in self.captured:
            scope.cells.clear()
        vars(self).clear()

    def run(self, node: ir.Expr) -> Value:
        return self.handlers[type(node)](self, node)

    def call(self, callee: Value, *arguments: Value) -> Value:
        return self.run(ir.Call(ir.Const(callee), [ir.Const(value) for value in arguments], [], self.at))

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise limits.LimitError("its calls fan out too far to follow")

    def each(self, options: Sequence[_Option], action: Callable[[_Option], Value]) -> Value:
        """Take one path for each option, and go on from the end of them all."""
        if len(options) == 1:
            return action(options[0])
        state, at = self.state, self.at
        mark = state.mark()
        paths = []
        for option in options:
            start = state.mark()
            paths.append(state.path(mark, action(option), start))
            state.undo(mark)
            self.at = at
        value = state.merge(mark, paths) if paths else None
        state.close(mark)
        return value

    def jump(self, target: Target | None, value: Value = None) -> None:
        """End this path here. It goes on at the target, and in any handler that lies between."""
        catching = self.catching
        if catching and (target is None or target.mark.clock < catching.mark.clock):
            changes = self.state.path(catching.mark).changes
            is_new = changes and all(changes != path.changes for path in catching.paths[-3:])
            if is_new or not catching.paths:
                catching.paths.append(self.state.leave(catching.mark))
        if target:
            target.paths.append(self.state.leave(target.mark, value))
        self.state.stopped = True

    def target(self) -> Target:
        return Target(self.state.mark(), [])

    def arrive(self, target: Target, value: Value, *, close: bool = True) -> Value:
        """Join the path that is at the target now with those that jumped to it."""
        state = self.state
        if len(target.paths) == 1 and state.stopped and target.paths[0].end == state.clock - 1:
            (only,) = target.paths  # it jumped just now, so the cells are as it left them
            state.checks, state.stopped, value = only.checks, False, only.value
        elif target.paths:
            value = state.merge(target.mark, [*target.paths, state.path(target.mark, value)])
        if close:
            state.close(target.mark)
        return value

    @contextmanager
    def entering(self, source: Source, scope: Record, argv: Row, closure: Closure | None = None) -> Iterator[Frame]:
        caller, front_end, at = self.frame, self.front_end, self.at
        if caller.depth >= limits.CALL_DEPTH:
            raise limits.LimitError(f"its calls nest more than {limits.CALL_DEPTH} deep")
        self.frame = Frame(source, scope, argv, caller, Place(caller.source, at), closure, caller.depth + 1)
        if source.language != caller.source.language:
            self.speak(self.world.front_end(source.language))
        try:
            yield self.frame
        finally:
            self.frame, self.at = caller, at
            self.speak(front_end)

    @contextmanager
    def environment(self, variables: dict[str, Value]) -> Iterator[None]:
        """Add to the environment of the commands that are run inside."""
        process, before = self.process, self.process.env
        process.env = before | variables
        yield
        process.env = before

    def speak(self, front_end: FrontEnd) -> None:
        self.front_end, self.handlers = front_end, front_end.handlers

    @property
    def place(self) -> Place:
        return Place(self.frame.source, self.at)

    def spell(self, value: Value) -> list[str]:
        """The strings that a value may be here, where any argument still in them is unchecked."""
        return texts(self.arguments.settled(value, self.state.checks))

    def derived(self, step: str, *values: Value, quoted: bool = False) -> str:
        if values == _JUST_UNKNOWN:
            return UNKNOWN
        return self.arguments.derived(step, self.place, *values, quoted=quoted)

    def scratch(self) -> str:
        return f"{SCRATCH}/tmp{self.at.start_byte}"

    def print(self, parts: Iterable[Value]) -> None:
        if out := self.process.out:
            self.state.set(out, joined((out.value, *parts), deepest=4))
        elif not self.branching:
            self.acted = True

    def effect(self, kind: EffectKind, subject: str, what: str, **details: Any) -> None:
        self.sinks += 1
        span = self.frame.source.span(self.at)
        if (key := (kind, span, subject, what)) not in self.found.effects:
            self.found.effects[key] = Effect(kind, span, subject, what, self._trace(span), **details)

    def flow(self, sink: Sink, what: str, hole: str = "") -> None:
        """Record a flow to a sink. `{}` in `what` stands for the argument."""
        argument = self.arguments[hole] if hole else None
        label = argument.label if argument else ""
        span = self.frame.source.span(self.at)
        if (key := (sink, span, label)) not in self.found.flows:
            trace = self._trace(span)
            name = label if " " in label else f"`{label}`"
            if argument and argument.origin and (origin := argument.origin.span)[:2] != span[:2]:
                trace = (Step(origin.path, origin.line, f"{name} comes from"), *trace)
            self.found.flows[key] = Flow(sink, span, what.replace("{}", name, 1), label, trace)

    def include(self, facts: ScriptFacts) -> None:
        """Take on what another script does, as the call in hand starts it."""
        found, span = self.found, self.place.span
        trace = (Step(span.path, span.line, "reached from"), *self._trace(span))
        for effect in facts.effects:
            key = (effect.kind, effect.span, effect.subject, effect.what)
            found.effects.setdefault(key, effect._replace(trace=effect.trace + trace))
        found.gaps |= dict.fromkeys(facts.gaps)
        found.loads |= dict.fromkeys(facts.loads)
        self.sinks += 1

    def input(self, channel: Channel, name: str | None = None) -> None:
        self.found.inputs[Input(self.place.span, channel, name)] = None

    def _trace(self, span: Span) -> tuple[Step, ...]:
        lines = {span[:2]: None}
        frame: Frame | None = self.frame
        while frame and frame.site:
            if frame.site.node.parent:  # the root node stands for "at the end of the script"
                lines[frame.site.span[:2]] = None
            frame = frame.caller
        return tuple(Step(path, line, "reached from") for path, line in list(lines)[1:])
