"""Spares following a call again when nothing that it depends on has changed."""

from collections.abc import Callable

from skilllint.engine.domain.checks import EMPTY
from skilllint.engine.domain.state import GONE
from skilllint.engine.domain.values import (
    Api,
    Arguments,
    Choice,
    Closure,
    Held,
    Item,
    List,
    Record,
    Stretch,
    Text,
    Truth,
    Value,
    bounded,
    elements,
    join,
    options,
    taint,
)
from skilllint.engine.machine.history import Summary
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN

_WORTH_KEEPING = 12  # steps
_EXACT_RUNS = 2  # of one function, before similar calls share a run
_LOOKED_INTO = 32  # parts of an argument


def remembered(m: Machine, closure: Closure, arguments: Arguments, follow: Callable[[Arguments], Value]) -> Value:
    """Follow a call, or repeat what an earlier one did."""
    known = m.summaries.calls.setdefault(closure.key, {})
    if len(known) > _EXACT_RUNS and not any(summary.has_sinks for same in known.values() for summary in same):
        # It only computes. Forgetting the constants may make a command that is built from its result opaque, no worse.
        positional = tuple(_vague(item) for item in arguments.positional)
        arguments = Arguments(positional, {name: _vague(value) for name, value in arguments.keywords.items()})
    given = (closure.receiver, *arguments.positional, *arguments.keywords.values())
    place = (closure.scope, m.process, m.process.cwd.value, m.process.out is None)
    key = (place, tuple(arguments.keywords), *(_shape(m, value, 2) for value in given))
    boxes: list[Item] = [value for value in given if isinstance(value, List | Record)]
    same = known.get(key, ())
    for summary in same:
        if _still_holds(m, summary, boxes, settled=len(same) >= _EXACT_RUNS):
            return _replay(m, summary)

    state, steps, sinks = m.state, m.budget.left, m.found.sinks
    checkpoint = state.checkpoint()
    with state.watching(checkpoint) as reads:
        value = follow(arguments)
    reads = [entry for entry in reads if GONE < entry[0].born < checkpoint.clock]
    if steps - m.budget.left >= _WORTH_KEEPING:
        earlier = state.earlier(checkpoint)
        summary = Summary(
            boxes,
            {cell: earlier.get(cell, cell.value) for cell, _ in reads},
            [(cell, old, cell.value) for cell, old in earlier.items() if GONE < cell.born < checkpoint.clock],
            checkpoint.checks,
            {hole: allowed for hole, allowed in state.checks.items() if hole not in checkpoint.checks},
            _copy(m, value, checkpoint.clock),
            checkpoint.clock,
            state.stopped,
            m.found.sinks != sinks,
        )
        known[key] = [summary, *same[:_EXACT_RUNS]]
    state.close(checkpoint)
    return value


def _vague(value: Held) -> Held | str:
    """Prose, or data that is not known anyway, as unknown text. A path or a single word may still decide something."""
    if isinstance(value, Text | Choice | str) and all(isinstance(each, str | Text | None) for each in options(value)):
        words = [each for each in options(value) if isinstance(each, str) and " " not in each and each != UNKNOWN]
        return value if words and UNKNOWN not in options(value) else UNKNOWN + taint(value)
    return value


def _shape(m: Machine, value: Item, depth: int) -> object:
    """Equal for values that no sink could tell apart."""
    if isinstance(value, str):
        return (
            value
            if value.isascii()
            else (value, *(m.state.checks.get(hole) for hole in value if hole in m.state.checks))
        )
    if isinstance(value, Api):
        return (value.module, value.path, value.taint, value.made, value.called)
    if isinstance(value, Truth):
        return value if value.true or value.false else (value.true is None, value.false is None)
    if depth == 0 or (isinstance(value, Record) and value.kind != "data"):
        return value
    if isinstance(value, Record):
        parts: tuple[Item, ...] = (*value.cells, *value.values())
    elif isinstance(value, List):
        parts = value.items
    elif isinstance(value, Stretch):
        parts = (value.first, *(item for option in value.options for item in (*option, None)))
    elif isinstance(value, Choice | Text):
        parts = value.options if isinstance(value, Choice) else value.parts
    else:
        return value
    return value if len(parts) > _LOOKED_INTO else (type(value), *(_shape(m, part, depth - 1) for part in parts))


def _still_holds(m: Machine, summary: Summary, boxes: list[Item], *, settled: bool) -> bool:
    """`settled` says that the same call has been followed several times, so small changes no longer count."""
    for old, new in zip(summary.boxes, boxes, strict=True):
        if old is not new and (summary.writes or (summary.has_sinks and taint(old) != taint(new))):
            return False
    checks = m.state.checks
    if checks is not summary.assumed:
        relied_on = (pair for pair in summary.assumed.items() if summary.has_sinks or pair[1] != EMPTY)
        if any(checks.get(hole) != allowed for hole, allowed in relied_on):
            return False
    for cell, old in summary.reads.items():
        new = cell.value
        if new is old or new == old:
            continue
        # A list of results grows from call to call, and a cache fills with objects like those that it had.
        is_small = (isinstance(new, Stretch) and not summary.has_sinks) or (settled and _gist(new) <= _gist(old))
        if not is_small or taint(new) != taint(old):
            return False
    return True


def _gist(held: Item) -> set[object]:
    """The texts in a value, and the kinds of its objects."""
    found = [each for value in elements((held,)) for each in options(value) if not isinstance(each, int | Truth | None)]
    return {
        each[:2] if isinstance(each, Api) else each.parents if isinstance(each, Record) and each.parents else each
        for each in found
    }


def _replay(m: Machine, summary: Summary) -> Value:
    state = m.state
    m.found.sinks += summary.has_sinks
    for cell, old, new in summary.writes:
        if cell.value is old:
            state.set(cell, new)
        elif isinstance(cell, List) and isinstance(new, Stretch):
            added = [item for item in new.options[0] if item not in cell.items]
            state.set(cell, Stretch((bounded((*cell.items, *added)),))) if added else None
        else:
            state.set(cell, join([cell.value, new]))
    state.assume(summary.gained)
    state.stopped = summary.stopped
    return _copy(m, summary.value, summary.clock)


def _copy(m: Machine, value: Value, since: int) -> Value:
    """Each caller gets a list or dict of its own to change."""
    if isinstance(value, Choice):
        return Choice(tuple(_copy(m, option, since) for option in value.options))
    if isinstance(value, List) and value.born >= since:
        return m.state.new_list(value.items)
    if isinstance(value, Record) and value.kind == "data" and value.born >= since:
        return m.state.record({name: value.get(name) for name in value.cells})
    return value
