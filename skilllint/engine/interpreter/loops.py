"""Loops. A body is followed once, and again only while a turn leaves something new for the next to read."""

from collections.abc import Callable
from typing import Any

from skilllint.engine import ir
from skilllint.engine.domain.guards import checks_on
from skilllint.engine.domain.state import Mark
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Cell,
    Checks,
    Item,
    Row,
    Run,
    Test,
    Value,
    elements,
    marks,
    options,
    weight,
)
from skilllint.engine.interpreter.contents import each_of, replace_items
from skilllint.engine.interpreter.control import condition
from skilllint.engine.interpreter.machine import Handlers, Machine
from skilllint.model.holes import NUMBER

_MOST_TURNS = 5
_MOST_REPEATING = 2  # loops inside each other that are past their first turn


def loop(m: Machine, node: ir.Loop) -> Value:
    _repeat(m, lambda: condition(m, node.test)[1], node.body)
    return True


def for_each(m: Machine, node: ir.ForEach) -> Value:
    element = each_of(m, m.run(node.source))

    def enter() -> Test:
        m.run(ir.Assign(node.target, ir.Const(element)))
        m.doubts += 1
        return MAYBE

    passed = _repeat(m, enter, node.body)
    if passed is not m.state.checks:  # a loop that lets only good elements through has checked them all
        checked = {origin: allowed for hole, allowed in passed.items() for origin in m.arguments.names_for(hole)}
        m.state.assume(m.arguments.of_all({hole: checked[hole] for hole in checks_on(element) if hole in checked}))
    return True


def _repeat(m: Machine, enter: Callable[[], Test], body: ir.Expr) -> Checks:
    """Returns the checks that hold after a turn, if no turn leaves the loop early."""
    state, frame = m.state, m.frame
    outer_jumps, outer_reads, repeating = frame.jumps, m.reads, m.repeating
    reads = m.reads = [] if outer_reads is None else outer_reads
    leaving = m.target()
    frame.looping += 1
    m.branching += 1
    finished = 0  # how many of the paths that leave do so at the loop's test
    for turn in range(_MOST_TURNS):
        first_read, sinks, decided = len(reads), m.sinks, m.decided
        this_turn = m.target()
        untouched = state.path(this_turn.mark)
        frame.jumps = {**outer_jumps, "break": leaving, "continue": this_turn}
        test = enter()
        if test.false is not None:
            finished += 1
            way_out = state.leave(leaving.mark)
            leaving.paths.append(way_out._replace(checks={**way_out.checks, **test.false}) if test.false else way_out)
        state.assume(test.true)
        m.run(body)
        m.arrive(this_turn, None, close=False)
        # After the first turn, only an argument that has got further is worth another.
        has_sinks, has_decided = not turn and m.sinks != sinks, not turn and m.decided != decided
        is_last = state.stopped or repeating >= _MOST_REPEATING or turn + 1 == _MOST_TURNS
        if is_last or not _carries_over(m, this_turn.mark, reads[first_read:], has_sinks, has_decided):
            break
        state.merge(this_turn.mark, [state.path(this_turn.mark), untouched])
        state.close(this_turn.mark)
        m.repeating = repeating + 1
    frame.jumps, m.reads, m.repeating = outer_jumps, outer_reads, repeating
    frame.looping -= 1
    m.branching -= 1
    passed = state.checks if len(leaving.paths) == finished and not state.stopped else NO_CHECKS
    if test.false is None and leaving.paths:  # `while True` is left only by `break`
        state.stopped = True
    m.arrive(leaving, None, close=False)
    _repeat_additions(m, leaving.mark)
    state.close(leaving.mark)
    return passed


def _repeat_additions(m: Machine, mark: Mark) -> None:
    """We follow a few turns, but a list that collects arguments can get any number of them."""
    for cell, before in m.state.earlier(mark).items():
        if isinstance(cell, Row) and isinstance(before, Run) and cell.born < mark.clock:
            (old,) = before.options
            added = cell.items[len(old) :]
            if marks(*added) and cell.items[: len(old)] == old:
                replace_items(m, cell, (*old, Run((added,), repeats=True, weight=weight(added))))


def _carries_over(
    m: Machine, mark: Mark, reads: list[tuple[Cell[Any], Item]], has_sinks: bool, has_decided: bool
) -> bool:
    """Whether the turn read a value that it went on to change, in a way that another turn could show."""
    earlier = m.state.earlier(mark)
    for cell in {cell for cell, value in reads if earlier.get(cell, cell) is value and cell.born < mark.clock}:
        old = _alternatives(earlier[cell])
        news = _alternatives(cell.value) - old
        if (news and has_decided) or not _sources(m, news) <= _sources(m, old):
            return True
        if has_sinks and any(not isinstance(value, int | Test | None) and value != NUMBER for value in news):
            return True
    return False


def _alternatives(held: Item) -> set[Value]:
    return {option for value in elements((held,)) for option in options(value)}


def _sources(m: Machine, values: set[Value]) -> set[str]:
    return {m.arguments[mark].label if mark in m.arguments else mark for mark in marks(*values)}


HANDLERS: Handlers = {ir.Loop: loop, ir.ForEach: for_each}
