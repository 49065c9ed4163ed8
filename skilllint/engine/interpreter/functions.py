"""Calling the script's own functions. Each call is followed with the values that it passes.

A call of a function that is already running is not followed again. It is noted, and gets the result that is known so
far. When the outer call ends, `recursion.py` follows it again with all that was noted, until nothing changes.
"""

from collections.abc import Collection
from functools import partial

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.state import GONE
from skilllint.engine.domain.values import (
    MAYBE,
    PLAIN,
    Arguments,
    Choice,
    Closure,
    List,
    Record,
    Truth,
    Value,
    elements,
    join,
    many,
    options,
)
from skilllint.engine.interpreter.listeners import in_turns, meanwhile
from skilllint.engine.interpreter.parameters import bind_parameters
from skilllint.engine.interpreter.recursion import follow_recursion, recur
from skilllint.engine.interpreter.summaries import remembered
from skilllint.engine.language import Semantics
from skilllint.engine.machine.frames import Frame, Recursion
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN

_BOXES = frozenset({List, Record})


def call_closure(m: Machine, closure: Closure, arguments: Arguments, missing: Value = None) -> Value:
    """`missing` is given to parameters that the call leaves out, when the real caller is a library."""
    awaited, m.context.awaited = m.context.awaited, False
    if closure.function.suspends and not awaited:
        # Its body runs later or never, and what it throws reaches only whoever waits for it.
        call = partial(_call, m, closure, arguments, missing)
        value = meanwhile(m, (closure.key, m.place), closure.scope, call, once=True)
        # A promise is held as the value that it gives, but a test of it passes whatever that is.
        return join([MAYBE if isinstance(each, (bool, Truth)) else each for each in options(value)])
    if closure.function.yields:
        return in_turns(m, (closure.key, m.place), partial(_call, m, closure, arguments, missing))
    return _call(m, closure, arguments, missing)


def _call(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> Value:
    m.budget.spend(1)
    if closure.key in m.functions.called and (frame := _running(m, closure)):
        return recur(m, frame, closure, arguments)
    m.functions.called[closure.key] = closure
    start, end = closure.function.at
    # A command depends on its caller's variables and streams.
    if end - start < limits.SUMMARY_BYTES or _semantics(m, closure).functions_are_commands:
        value = _follow(m, closure, arguments, missing)
    else:
        value = remembered(m, closure, arguments, missing, partial(_follow, m, closure, arguments, missing))
    return m.arguments.mixed(value, (closure.key, m.place)) if type(value) is Choice else value


def _running(m: Machine, closure: Closure) -> Frame | None:
    frame: Frame | None = m.frame
    while frame and frame is not m.context.interrupted:
        if frame.closure and frame.closure.function is closure.function and frame.closure.scope is closure.scope:
            return frame
        frame = frame.caller
    return None


def _semantics(m: Machine, closure: Closure) -> Semantics:
    return m.world.language(closure.source.language).semantics


def _follow(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> Value:
    recursion = Recursion(m.state.checkpoint())
    value = _follow_once(m, missing, recursion, closure, arguments)
    if recursion.calls:
        value = follow_recursion(m, recursion, closure, arguments, value, partial(_follow_once, m, missing, recursion))
    m.state.close(recursion.entry)
    return value


def _follow_once(m: Machine, missing: Value, recursion: Recursion, closure: Closure, arguments: Arguments) -> Value:
    semantics = _semantics(m, closure)
    is_command = semantics.functions_are_commands
    scope = Record("function", m.state, (m.frame.scope if semantics.dynamic_scope else closure.scope,))
    argv = (
        m.state.new_list((*arguments.positional, *([many(missing)] if missing else [])))
        if is_command
        else m.process.argv
    )
    with m.entering(closure.source, scope, argv, closure) as frame:
        returns = frame.jumps["return"] = m.landing()
        frame.recursion, m.at = recursion, closure.function.at
        if not is_command:
            bind_parameters(m, closure, arguments, missing)
        value = m.run(closure.function.body())
        if not frame.captured:
            for cell in scope.slots.values():
                cell.born = GONE
        value = m.arrive(returns, value if is_command else None)
    if frame.yielded:
        m.state.stopped = False
        return m.state.new_list((many(join(frame.yielded)),))
    return value


def listen(m: Machine, closure: Closure, arguments: Arguments, missing: Value = UNKNOWN) -> Value:
    """Follow a function that someone else may call, at any time from now on and any number of times."""
    seen = (closure.scope, closure.receiver if isinstance(closure.receiver, Record) else None)
    value = meanwhile(m, (closure.key, m.place), seen, partial(_call, m, closure, arguments, missing))
    return join([option for option in options(value) if option is not None])


def call_later(m: Machine, closure: Closure) -> None:
    """Follow a function at the script's end, if nothing has called it by then."""

    def call() -> None:
        if closure.key not in m.functions.called:
            m.escapes.lose(listen(m, closure, Arguments()))

    m.process.deferred.setdefault(closure.key, call)


def closures_in(value: Value, depth: int = 2) -> list[Closure]:
    """The functions in a value. What a library is given deeper down than this is left to `escapes.py`."""
    if type(value) is not Choice and (depth == 0 or type(value) in PLAIN):
        return [value] if type(value) is Closure else []
    level: Collection[Value] = options(value)
    found = [each for each in level if type(each) is Closure]
    for _ in range(depth):
        if _BOXES.isdisjoint(map(type, level)):
            break
        parts = [part for each in level if type(each) is List for part in elements(each.items)]
        parts += [part for each in level if type(each) is Record and each.kind == "data" for part in each.values()]
        level = dict.fromkeys([each for part in dict.fromkeys(parts) for each in options(part)])
        charge(len(parts) + len(level))
        found += [each for each in level if type(each) is Closure]
    return found


def bound(closure: Closure, receiver: Value) -> Closure:
    if not closure.function.receiver or closure.receiver is not None:
        return closure
    return closure.with_receiver(receiver)
