"""The abstract interpreter's registers: where it is, what it has found, and the path that it is on.

Running code is recursive through every layer: a command runs a script, which calls a library, which calls back. So the
lower layers reach the upper ones through the abstract methods here, which `interpreter/dispatch.py` fills in.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from skilllint.engine import ir, limits
from skilllint.engine.budget import Budget
from skilllint.engine.domain.arguments import ArgumentTable
from skilllint.engine.domain.cells import Reads
from skilllint.engine.domain.hazards import Hazard, breach, guard_for, hazard
from skilllint.engine.domain.reshaping import Reshape
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.state import State
from skilllint.engine.domain.strings import Strings
from skilllint.engine.domain.values import Arguments, Closure, List, Record, Value, taint
from skilllint.engine.ir import NOWHERE, Position
from skilllint.engine.language import Language
from skilllint.engine.machine.frames import Context, Frame, Landing, Process
from skilllint.engine.machine.history import Escapes, Files, Functions, Summaries
from skilllint.engine.machine.origins import Origins, after_step, surely_held
from skilllint.engine.machine.recorder import Recorder
from skilllint.engine.machine.vocabulary import Vocabulary, vocabulary_of
from skilllint.engine.machine.world import World
from skilllint.engine.source import Place, Source
from skilllint.model.facts import Channel, Effect, EffectKind, Exposure, Flow, Input, ScriptFacts, SecretUse, Sink
from skilllint.model.findings import Span, Step
from skilllint.model.holes import ARGUMENT, DECODED, SCRATCH, SECRET, UNKNOWN

_JUST_UNKNOWN = (UNKNOWN,)
_Option = TypeVar("_Option")
_Node = TypeVar("_Node")


class Machine(ABC):
    frame: Frame
    process: Process
    language: Language["Machine"]  # of the code in hand
    vocabulary: Vocabulary
    at: Position  # the call or command in hand

    def __init__(self, world: World) -> None:
        self.world = world
        self.arguments = ArgumentTable()
        self.origins = Origins()
        self.state = State(self.arguments)
        self.context = Context()
        self.budget = Budget()
        self.found = Recorder()
        self.files = Files()
        self.replaced_files = self.state.record({})  # those that the path in hand has written from the start
        self.functions = Functions()
        self.escapes = Escapes()
        self.summaries = Summaries()
        self._serials: dict[object, int] = {}

    def dismantle(self) -> None:
        """Functions and their scopes hold each other. Cut apart, they are freed at once, and not by a slow search."""
        for scope in self.functions.captured:
            scope.slots.clear()
            scope.unmade = None
        vars(self.state).clear()
        self.state.reads = Reads()
        if "process" in vars(self):
            self.process.deferred.clear()
        vars(self).clear()

    @abstractmethod
    def run(self, node: ir.Expr) -> Value: ...

    @abstractmethod
    def invoke(self, callee: Value, arguments: Arguments) -> Value:
        """Make a call as if the script had written it here."""

    @abstractmethod
    def invoke_method(self, receiver: Value, name: str, arguments: Arguments) -> Value: ...

    @abstractmethod
    def member(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def assign(self, target: ir.Expr, value: Value) -> None: ...

    def call(self, callee: Value, *arguments: Value) -> Value:
        return self.invoke(callee, Arguments(arguments))

    def each(self, options: Sequence[_Option], action: Callable[[_Option], Value]) -> Value:
        """Take one path for each option, and go on from the end of them all."""
        if len(options) == 1:
            return action(options[0])
        self.budget.spend(len(options) - 1)
        state, at = self.state, self.at
        checkpoint = state.checkpoint()
        paths = []
        for option in options:
            start = state.checkpoint()
            paths.append(state.path(checkpoint, action(option), start))
            state.undo(checkpoint)
            self.at = at
        value = state.merge(checkpoint, paths) if paths else None
        state.close(checkpoint)
        return value

    def jump(self, target: Landing | None, value: Value = None) -> None:
        """End this path here. It goes on at the target, and in any handler that lies between."""
        catching = self.context.catching
        if catching and (target is None or target.checkpoint.clock < catching.checkpoint.clock):
            here = self.state.path(catching.checkpoint)
            seen = [(path.changes, path.checks) for path in catching.paths[-3:]]
            if not seen or (here.changes and (here.changes, here.checks) not in seen):
                catching.paths.append(self.state.depart(catching.checkpoint, here))
        if target:
            target.paths.append(self.state.leave(target.checkpoint, value))
        self.state.stopped = True

    def landing(self) -> Landing:
        return Landing(self.state.checkpoint(), [])

    def arrive(self, target: Landing, value: Value, *, close: bool = True) -> Value:
        """Join the path that is at the target now with those that jumped to it."""
        state = self.state
        if len(target.paths) == 1 and state.stopped and target.paths[0].end == state.clock - 1:
            (only,) = target.paths  # it jumped just now, so the cells are as it left them
            state.checks, state.stopped, value = only.checks, False, only.value
        elif target.paths:
            value = state.merge(target.checkpoint, [*target.paths, state.path(target.checkpoint, value)])
        if close:
            state.close(target.checkpoint)
        return value

    @contextmanager
    def entering(self, source: Source, scope: Record, argv: List, closure: Closure | None = None) -> Iterator[Frame]:
        caller, at = self.frame, self.at
        if caller.depth >= limits.CALL_DEPTH:
            raise limits.LimitError(f"its calls nest more than {limits.CALL_DEPTH} deep")
        self.frame = Frame(source, scope, argv, caller, Place(caller.source, at), closure, caller.depth + 1)
        if source.language != caller.source.language:
            self.speak(source.language)
        try:
            yield self.frame
        finally:
            self.frame, self.at = caller, at
            if source.language != caller.source.language:
                self.speak(caller.source.language)

    @contextmanager
    def environment(self, variables: dict[str, Value]) -> Iterator[None]:
        """Add to the environment of the commands that are run inside."""
        process, before = self.process, self.process.env
        process.env = self.state.record(variables)
        process.env.slots = before.cells | process.env.slots
        yield
        process.env = before

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        """Follow code only for what it does to values. The caller must see to it that it is followed again."""
        kept = self.found, self.summaries, self.functions.called, self.process.deferred
        self.found, self.summaries = Recorder(), Summaries()
        self.functions.called, self.process.deferred = dict(self.functions.called), {}
        try:
            yield
        finally:
            self.found, self.summaries, self.functions.called, self.process.deferred = kept

    def frames(self) -> Iterator[Frame]:
        frame: Frame | None = self.frame
        while frame:
            yield frame
            frame = frame.caller

    def speak(self, language: str) -> None:
        self.language, self.vocabulary = self.world.language(language), vocabulary_of(language)

    @property
    def place(self) -> Place:
        return Place(self.frame.source, self.at)

    def spell(self, value: Value) -> list[str]:
        """The strings that a value may be here, where each argument still in them carries its guards along."""
        if type(value) is str and value.isascii():
            return [value]
        return texts(self.arguments.settled(value, self.state.checks))

    def allowed(self, hole: str) -> Strings | None:
        """What an argument can still be here. None if nothing has narrowed it."""
        return self.arguments.allowed(hole, self.state.checks)

    def derived(
        self, step: str, *values: Value, quoted: bool = False, reshape: Reshape | None = None, apart: object = None
    ) -> str:
        if values == _JUST_UNKNOWN:
            return UNKNOWN
        self.escapes.lose(*values)  # the result is only text, so an object among them is out of sight from here on
        return after_step(
            step,
            self.arguments.derived(
                step, self.place, *values, checks=self.state.checks, quoted=quoted, reshape=reshape, apart=apart
            ),
        )

    def decoded(self, *values: Value) -> str:
        """An argument may decode to any text, whatever guard it has passed."""
        holes = "".join(ARGUMENT.findall(taint(*values)))
        return (self.derived("decoded", holes) if holes else "") + DECODED

    def serial(self, at: Position) -> int:
        """A number for a place in the code in hand. Unlike its offset, it stays the same when text above is edited."""
        source = self.frame.source
        key = (source.path, source.origin and source.origin.span, at[0])
        return self._serials.setdefault(key, 1000 + len(self._serials))  # so that none is the start of another

    def scratch(self) -> str:
        return f"{SCRATCH}/tmp{self.serial(self.at)}"

    def print(self, parts: Iterable[Value]) -> None:
        if out := self.process.out:
            self.state.grow(out, concatenated((out.held, *parts), deepest=4))
        else:
            self.found.acted |= not self.context.branching
            self.show(parts)

    def show(self, parts: Iterable[Value]) -> None:
        """These reach whoever started the script. A secret that was only at hand now counts as read."""
        held = [part for part in parts if SECRET.search(taint(part))] if self.origins.has_secrets else []
        for secret in self.origins.secrets_in(surely_held(" ".join(text for part in held for text in texts(part)))):
            if secret.origin is None:
                self.expose(Exposure.READ, secret.name, f"this prints {secret.name}")

    def expose(self, exposure: Exposure, name: str, what: str = "", origin: Span | None = None) -> None:
        span = self.place.span
        trace = self._trace(span) if what else ()
        if origin and origin[:2] != span[:2]:
            trace = (Step(origin.path, origin.line, "it is read"), *trace)
        self.found.exposures.add(SecretUse(exposure, span, name, what, trace))

    def effect(self, kind: EffectKind, subject: str, what: str, **details: Any) -> None:
        span = self.frame.source.span(self.at)
        if (
            self.context.doubt
            and kind is not EffectKind.NETWORK
            and (kind, span, subject, what) not in self.found.effects
        ):
            kind, what, details = EffectKind.OPAQUE, f"{what}, if it is reached: {self.context.doubt}", {}
        if (key := (kind, span, subject, what)) not in self.found.effects:
            self.found.effects[key] = Effect(kind, span, subject, what, self._trace(span), **details)
            self.found.has_doubt |= kind is EffectKind.OPAQUE

    def flow(
        self,
        sink: Sink,
        what: str,
        hole: str = "",
        hazards: Sequence[Hazard] | None = None,
        *,
        advice: str = "",
        minor: bool = False,
    ) -> bool:
        """Record a flow to a sink, unless the argument can be none of its hazards. `{}` in `what` is the argument."""
        span = self.frame.source.span(self.at)
        if self.context.doubt:  # the effect that goes with it is opaque, and that is all that we are sure of
            return not hole or self.allowed(hole) is None
        if not hole:
            self.found.flows.setdefault((sink, span, ""), Flow(sink, span, what, "", self._trace(span)))
            return True
        found = breach(self.allowed(hole), [hazard("anything")] if hazards is None else hazards)
        if found is None:
            return False
        argument, minor = self.arguments[hole], minor or found.by_line
        known = self.found.flows.get(key := (sink, span, label := argument.label))
        if known is None or known.minor > minor:
            trace, name = self._trace(span), label if " " in label else f"`{label}`"
            # The origin is the first place that read the argument. That is beside the point if it is read afresh here.
            read_here = label[1:].isdecimal() and not self.frame.closure and label in self.frame.source.at(self.at)
            if argument.origin and not read_here and (origin := argument.origin.span)[:2] != span[:2]:
                trace = (Step(origin.path, origin.line, f"{name} comes from"), *trace)
            what = what.replace("{}", name, 1)
            if found.remark:
                what = f"{what.removesuffix(' unchecked')}, and {found.remark}"
            guard = guard_for(found.hazard, (argument.origin or self.place).source.language)
            self.found.flows[key] = Flow(sink, span, what, label, trace, guard, advice, minor)
        return True

    def include(self, facts: ScriptFacts) -> None:
        """Take on what another script does, as the call in hand starts it."""
        found, span = self.found, self.place.span
        trace = (Step(span.path, span.line, "reached from"), *self._trace(span))
        for effect in facts.effects:
            key = (effect.kind, effect.span, effect.subject, effect.what)
            found.effects.setdefault(key, effect._replace(trace=effect.trace + trace))
        for use in facts.secrets:
            found.exposures.add(use._replace(trace=use.trace + trace))
        found.exposures.privileges |= dict.fromkeys(facts.privileges)
        found.gaps |= dict.fromkeys(facts.gaps)
        found.loads |= dict.fromkeys(facts.loads)

    def input(self, channel: Channel, name: str | None = None) -> None:
        self.found.inputs[Input(self.place.span, channel, name)] = None

    def _trace(self, span: Span) -> tuple[Step, ...]:
        lines = {span[:2]: None}
        frame: Frame | None = self.frame
        while frame and frame.site:
            if frame.site.at != NOWHERE:
                lines[frame.site.span[:2]] = None
            frame = frame.caller
        return tuple(Step(path, line, "reached from") for path, line in list(lines)[1:])


Handler = Callable[[Machine, Any], Value]
Model = Callable[[Machine, Arguments], Value]


def handles(node: _Node, handler: Callable[[Machine, _Node], Value]) -> Handler:
    """The handler, once mypy has seen that it takes this kind of node."""
    return handler
