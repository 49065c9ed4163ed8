"""Spares following a call again when nothing that it depends on has changed."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.state import EMPTY, GONE
from skilllint.analysis.flow.values import (
    Api,
    Arguments,
    Cell,
    Checks,
    Choice,
    Closure,
    Item,
    Record,
    Row,
    Run,
    Test,
    Text,
    Value,
    bounded,
    either,
    marks,
)

_WORTH_KEEPING = 12  # steps
_LOOKED_INTO = 8  # parts of an argument


class Outcome(NamedTuple):
    boxes: list[Item]  # the lists and records that it was given
    reads: dict[Cell[Any], Item]
    writes: list[tuple[Cell[Any], Any, Any]]
    assumed: Checks
    gained: Checks
    value: Value
    clock: int  # when the call began
    stopped: bool
    has_sinks: bool


def remembered(
    m: Machine, closure: Closure, arguments: Arguments, missing: Value, follow: Callable[[], Value]
) -> Value:
    given = (closure.receiver, missing, *arguments.positional, *arguments.keywords.values())
    known = m.outcomes.get(closure.function.at.id)
    key = _key(m, closure, arguments, given) if known else None
    boxes: list[Item] = [value for value in given if isinstance(value, Row | Record)]
    for outcome in known.get(key, ()) if known else ():
        if _still_holds(m, outcome, boxes):
            return _replay(m, outcome)

    state, outer_reads, steps, sinks = m.state, m.reads, m.steps_left, m.sinks
    key = key or _key(m, closure, arguments, given)
    reads = m.reads = []
    mark = state.mark()
    value = follow()
    m.reads = outer_reads
    reads = [entry for entry in reads if GONE < entry[0].born < mark.clock]
    if outer_reads is not None:
        outer_reads += dict.fromkeys(reads)
    if steps - m.steps_left >= _WORTH_KEEPING:
        earlier = state.earlier(mark)
        outcome = Outcome(
            boxes,
            {cell: earlier.get(cell, cell.value) for cell, _ in reads},
            [(cell, old, cell.value) for cell, old in earlier.items() if GONE < cell.born < mark.clock],
            mark.checks,
            {hole: allowed for hole, allowed in state.checks.items() if hole not in mark.checks},
            _copy(m, value, mark.clock),
            mark.clock,
            state.stopped,
            m.sinks != sinks,
        )
        m.outcomes.setdefault(closure.function.at.id, {}).setdefault(key, []).insert(0, outcome)
    state.close(mark)
    return value


def _key(m: Machine, closure: Closure, arguments: Arguments, given: tuple[Item, ...]) -> Hashable:
    place = (closure.scope, m.process, m.process.cwd.value, m.process.out is None)
    return (place, tuple(arguments.keywords), *(_shape(m, value, 2) for value in given))


def _shape(m: Machine, value: Item, depth: int) -> object:
    """Equal for values that no sink could tell apart."""
    if isinstance(value, str):
        return (
            value
            if value.isascii()
            else (value, *(m.state.checks.get(hole) for hole in value if hole in m.state.checks))
        )
    if isinstance(value, Api):
        return (value.module, value.path, value.marks, value.made)
    if isinstance(value, Test):
        return value if value.true or value.false else (value.true is None, value.false is None)
    if depth == 0 or (isinstance(value, Record) and value.kind != "data"):
        return value
    if isinstance(value, Record):
        parts: tuple[Item, ...] = (*value.cells, *value.values())
    elif isinstance(value, Row):
        parts = value.items
    elif isinstance(value, Run):
        parts = (value.first, *(item for option in value.options for item in (*option, None)))
    elif isinstance(value, Choice | Text):
        parts = value.options if isinstance(value, Choice) else value.parts
    else:
        return value
    return value if len(parts) > 4 * _LOOKED_INTO else (type(value), *(_shape(m, part, depth - 1) for part in parts))


def _still_holds(m: Machine, outcome: Outcome, boxes: list[Item]) -> bool:
    if (outcome.writes or outcome.has_sinks) and any(
        old is not new for old, new in zip(outcome.boxes, boxes, strict=True)
    ):
        if outcome.writes or any(marks(old) != marks(new) for old, new in zip(outcome.boxes, boxes, strict=True)):
            return False
    checks = m.state.checks
    if checks is not outcome.assumed:
        relied_on = (pair for pair in outcome.assumed.items() if outcome.has_sinks or pair[1] != EMPTY)
        if any(checks.get(hole) != allowed for hole, allowed in relied_on):
            return False
    changed = [(cell.value, old) for cell, old in outcome.reads.items() if cell.value is not old and cell.value != old]
    # A list of results grows from call to call. That matters only to a function that acts on it.
    return all(not outcome.has_sinks and isinstance(new, Run) and marks(new) == marks(old) for new, old in changed)


def _replay(m: Machine, outcome: Outcome) -> Value:
    state = m.state
    m.sinks += outcome.has_sinks
    if m.reads is not None:
        m.reads += [(cell, cell.value) for cell in outcome.reads]
    for cell, old, new in outcome.writes:
        if cell.value is old:
            state.set(cell, new)
        elif isinstance(cell, Row) and isinstance(new, Run):
            added = [item for item in new.options[0] if item not in cell.items]
            state.set(cell, Run((bounded((*cell.items, *added)),))) if added else None
        else:
            state.set(cell, either([cell.value, new]))
    state.assume(outcome.gained)
    state.stopped = outcome.stopped
    return _copy(m, outcome.value, outcome.clock)


def _copy(m: Machine, value: Value, since: int) -> Value:
    """Each caller gets a list or dict of its own to change."""
    if isinstance(value, Choice):
        return Choice(tuple(_copy(m, option, since) for option in value.options))
    if isinstance(value, Row) and value.born >= since:
        return m.state.row(value.items)
    if isinstance(value, Record) and value.kind == "data" and value.born >= since:
        return m.state.record({name: value.get(name) for name in value.cells})
    return value
