"""Recursion, followed to a fixpoint.

The first round follows the function as it was called, and each call to itself ends its path. Later rounds begin with
the join of all the arguments and states that it was called with, and each call to itself gives what the round before
returned and left behind. When a round adds nothing to any of these, it covers every depth.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.order import Ascent, widen
from skilllint.engine.domain.state import join_held
from skilllint.engine.domain.values import (
    Arguments,
    Closure,
    Item,
    List,
    Record,
    Stretch,
    Value,
    elements,
    join,
    options,
)
from skilllint.engine.interpreter.fixpoints import may_go_again
from skilllint.engine.machine.contents import is_exact
from skilllint.engine.machine.frames import Frame, Recursion
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN


def recur(m: Machine, frame: Frame, closure: Closure, arguments: Arguments) -> Value:
    """A call of the function that is running in this frame."""
    state, recursion = m.state, frame.recursion
    assert recursion is not None
    given = Arguments(
        tuple(map(state.settled_held, arguments.positional)),
        {name: state.settled(value, state.checks) for name, value in arguments.keywords.items()},
    )
    recursion.calls.append((closure.receiver, given, _changes(m, recursion)))
    if not recursion.result:
        state.stopped = True
        return None
    for cell, held in recursion.changes.items():
        state.admit(cell, held)
    if recursion.given:
        for inner, outer in zip(_passed(recursion.given), _passed(arguments), strict=False):
            _change_alike(m, inner, outer, recursion.entry.clock)
    return join(recursion.result)


def _changes(m: Machine, recursion: Recursion) -> dict[Cell[Any], Item]:
    return {cell: m.state.settled_held(cell.held) for cell in m.state.earlier(recursion.entry)}


def _passed(arguments: Arguments) -> list[Value]:
    return [*elements(arguments.positional), *arguments.keywords.values()]


def _change_alike(m: Machine, inner: Value, outer: Value, since: int) -> None:
    """A list or record that this round made and passes on gets whatever the function put in those of earlier rounds."""
    for new in options(outer):
        for old in options(inner):
            if isinstance(new, List) and isinstance(old, List) and new.born >= since:
                m.state.admit(new, old.held)
            elif isinstance(new, Record) and isinstance(old, Record) and new.born >= since:
                for name, cell in list(old.slots.items()):
                    m.state.admit(new.cell(name), cell.held)


def follow_recursion(
    m: Machine,
    recursion: Recursion,
    closure: Closure,
    arguments: Arguments,
    value: Value,
    follow: Callable[[Closure, Arguments], Value],
) -> Value:
    """Go on from the end of the first round, which gave `value`."""
    state = m.state
    ascent, entered, reads = Ascent(state, recursion.entry.clock), dict[Cell[Any], Item](), None
    while True:
        ascent.turn()
        has_news, left = reads is None, {} if state.stopped else _changes(m, recursion)
        if not state.stopped:
            result = state.settled(value, state.checks)
            rose, result = _step(ascent, "result", (*recursion.result, result)[0], result)
            has_news, recursion.result = has_news or rose or not recursion.result, [result]
        calls, recursion.calls = recursion.calls, []
        before = state.earlier(recursion.entry)
        for kept, changes in ((recursion.changes, left), *((entered, each) for _, _, each in calls)):
            for cell, held in changes.items():
                old = kept.get(cell, before.get(cell, cell.held))
                grew, kept[cell] = _step(ascent, (id(kept), cell), old, held)
                has_news |= grew and (reads is None or cell in reads.cells)
        for receiver, given, _ in calls:
            grew, arguments = _joined(ascent, arguments, given)
            other, receiver = _step(ascent, "receiver", closure.receiver, receiver)
            closure = closure.with_receiver(receiver)
            has_news |= grew or other
        # The second round is always followed, because the first has not seen what comes after a call.
        if not (has_news or (reads and reads.appeared())) or (
            reads and recursion.result and not may_go_again(m, ascent.moved_argument)
        ):
            if recursion.result or any(frame.recursion and frame.recursion.calls for frame in m.frames()):
                return value  # if it hasn't returned yet, it waits for a function further out, which comes round again
            recursion.result = [UNKNOWN]  # it is taken to return all the same, as an endless loop is taken to end
        state.undo(recursion.entry)
        for cell, held in entered.items():
            state.admit(cell, held)
        recursion.given = arguments
        m.budget.again += 1
        value, reads = state.watching(start := state.checkpoint(), partial(follow, closure, arguments))
        m.budget.again -= 1
        state.close(start)


def _step(ascent: Ascent, place: object, old: Any, new: Any) -> tuple[bool, Any]:
    joined = join_held(old, new)
    return ascent.step(place, old, widen(old, joined) if isinstance(old, Stretch) else joined)


def _joined(ascent: Ascent, old: Arguments, new: Arguments) -> tuple[bool, Arguments]:
    """Arguments that cover both. One that a call leaves out may be None, which stands for its default."""
    if len(old.positional) == len(new.positional) and is_exact((*old.positional, *new.positional)):
        steps = [
            _step(ascent, index, *pair) for index, pair in enumerate(zip(old.positional, new.positional, strict=True))
        ]
        positional = tuple(value for _, value in steps)
    else:
        both_lists = join_held(Stretch((old.positional,)), Stretch((new.positional,)))
        steps = [ascent.step("positional", Stretch((old.positional,)), both_lists)]
        positional = steps[0][1].options[0]
    named = {
        name: _step(ascent, "=" + name, old.keywords.get(name), new.keywords.get(name))
        for name in {**old.keywords, **new.keywords}
    }
    return any(rose for rose, _ in (*steps, *named.values())), Arguments(
        positional, {name: value for name, (_, value) in named.items()}
    )
