"""Loops. A body is followed once, and again only while a turn leaves something new for the next to read."""

from collections.abc import Callable
from typing import Any

from skilllint.engine import ir
from skilllint.engine.domain.guards import checks_on
from skilllint.engine.domain.state import Checkpoint
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Cell,
    Checks,
    Item,
    List,
    Stretch,
    Truth,
    Value,
    elements,
    options,
    taint,
    weight,
)
from skilllint.engine.interpreter.control import condition
from skilllint.engine.machine.contents import each_of, replace_items
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import NUMBER

_MOST_TURNS = 5
_MOST_REPEATING = 2  # loops inside each other that are past their first turn


def loop(m: Machine, node: ir.Loop) -> Value:
    _repeat(m, lambda: condition(m, node.test)[1], node.body)
    return True


def for_each(m: Machine, node: ir.ForEach) -> Value:
    element = each_of(m, m.run(node.source))

    def enter() -> Truth:
        m.assign(node.target, element)
        return MAYBE

    passed = _repeat(m, enter, node.body)
    if passed is not m.state.checks:  # a loop that lets only good elements through has checked them all
        checked = {origin: allowed for hole, allowed in passed.items() for origin in m.arguments.names_for(hole)}
        m.state.assume(m.arguments.of_all({hole: checked[hole] for hole in checks_on(element) if hole in checked}))
    return True


def _repeat(m: Machine, enter: Callable[[], Truth], body: ir.Expr) -> Checks:
    """Returns the checks that hold after a turn, if no turn leaves the loop early."""
    state, frame = m.state, m.frame
    outer_jumps, repeating = frame.jumps, m.context.repeating
    leaving = m.landing()
    frame.looping += 1
    m.context.branching += 1
    finished = 0  # how many of the paths that leave do so at the loop's test
    for turn in range(_MOST_TURNS):
        sinks, decided = m.found.sinks, m.found.decided
        this_turn = m.landing()
        untouched = state.path(this_turn.checkpoint)
        frame.jumps = {**outer_jumps, "break": leaving, "continue": this_turn}
        with state.watching(this_turn.checkpoint) as reads:
            test = enter()
            if test.false is not None:
                finished += 1
                way_out = state.leave(leaving.checkpoint)
                leaving.paths.append(
                    way_out._replace(checks={**way_out.checks, **test.false}) if test.false else way_out
                )
            state.assume(test.true)
            m.run(body)
        m.arrive(this_turn, None, close=False)
        # After the first turn, only an argument that has got further is worth another.
        has_sinks, has_decided = not turn and m.found.sinks != sinks, not turn and m.found.decided != decided
        is_last = state.stopped or repeating >= _MOST_REPEATING or turn + 1 == _MOST_TURNS
        if is_last or not _carries_over(m, this_turn.checkpoint, reads, has_sinks, has_decided):
            break
        state.merge(this_turn.checkpoint, [state.path(this_turn.checkpoint), untouched])
        state.close(this_turn.checkpoint)
        m.context.repeating = repeating + 1
    frame.jumps, m.context.repeating = outer_jumps, repeating
    frame.looping -= 1
    m.context.branching -= 1
    passed = state.checks if len(leaving.paths) == finished and not state.stopped else NO_CHECKS
    if test.false is None and leaving.paths:  # `while True` is left only by `break`
        state.stopped = True
    m.arrive(leaving, None, close=False)
    _repeat_additions(m, leaving.checkpoint)
    state.close(leaving.checkpoint)
    return passed


def _repeat_additions(m: Machine, checkpoint: Checkpoint) -> None:
    """We follow a few turns, but a list that collects arguments can get any number of them."""
    for cell, before in m.state.earlier(checkpoint).items():
        if isinstance(cell, List) and isinstance(before, Stretch) and cell.born < checkpoint.clock:
            (old,) = before.options
            added = cell.items[len(old) :]
            if taint(*added) and cell.items[: len(old)] == old:
                replace_items(m, cell, (*old, Stretch((added,), repeats=True, weight=weight(added))))


def _carries_over(
    m: Machine, checkpoint: Checkpoint, reads: list[tuple[Cell[Any], Item]], has_sinks: bool, has_decided: bool
) -> bool:
    """Whether the turn read a value that it went on to change, in a way that another turn could show."""
    earlier = m.state.earlier(checkpoint)
    for cell in {cell for cell, value in reads if earlier.get(cell, cell) is value and cell.born < checkpoint.clock}:
        old = _alternatives(earlier[cell])
        news = _alternatives(cell.held) - old
        if (news and has_decided) or not _sources(m, news) <= _sources(m, old):
            return True
        if has_sinks and any(not isinstance(value, int | Truth | None) and value != NUMBER for value in news):
            return True
    return False


def _alternatives(held: Item) -> set[Value]:
    return {option for value in elements((held,)) for option in options(value)}


def _sources(m: Machine, values: set[Value]) -> set[str]:
    return {m.arguments[hole].label if hole in m.arguments else hole for hole in taint(*values)}
