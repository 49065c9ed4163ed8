"""Spares following a call again when nothing that it depends on has changed."""

from collections.abc import Callable
from typing import Any, NamedTuple

from skilllint.engine.domain.state import EMPTY, GONE
from skilllint.engine.domain.values import (
    MAYBE,
    Api,
    Arguments,
    Cell,
    Checks,
    Choice,
    Closure,
    Held,
    Item,
    Items,
    Record,
    Row,
    Run,
    Test,
    Text,
    Value,
    bounded,
    either,
    elements,
    many,
    marks,
    options,
)
from skilllint.engine.interpreter.machine import Machine
from skilllint.engine.source import Source
from skilllint.model.holes import SCRATCH, UNKNOWN

_WORTH_KEEPING = 12  # steps
_SPENT_ON_SCRIPT = 500  # steps, over all its runs
_LONG_SCRIPT = 4000  # characters
_EXACT_RUNS = 2  # of one function, before similar calls share a run
_LOOKED_INTO = 32  # parts of an argument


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


def remembered(m: Machine, closure: Closure, arguments: Arguments, follow: Callable[[Arguments], Value]) -> Value:
    """Follow a call, or repeat what an earlier one did."""
    known = m.outcomes.setdefault(closure.function.at.id, {})
    if len(known) > _EXACT_RUNS and not any(outcome.has_sinks for same in known.values() for outcome in same):
        # It only computes. Forgetting the constants may make a command that is built from its result opaque, no worse.
        positional = tuple(_vague(item) for item in arguments.positional)
        arguments = Arguments(positional, {name: _vague(value) for name, value in arguments.keywords.items()})
    given = (closure.receiver, *arguments.positional, *arguments.keywords.values())
    place = (closure.scope, m.process, m.process.cwd.value, m.process.out is None)
    key = (place, tuple(arguments.keywords), *(_shape(m, value, 2) for value in given))
    boxes: list[Item] = [value for value in given if isinstance(value, Row | Record)]
    same = known.get(key, ())
    for outcome in same:
        if _still_holds(m, outcome, boxes, settled=len(same) >= _EXACT_RUNS):
            return _replay(m, outcome)

    state, outer_reads, steps, sinks = m.state, m.reads, m.steps_left, m.sinks
    reads = m.reads = []
    mark = state.mark()
    value = follow(arguments)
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
        known[key] = [outcome, *same[:_EXACT_RUNS]]
    state.close(mark)
    return value


def _vague(value: Held) -> Held | str:
    """Prose, or data that is not known anyway, as unknown text. A path or a single word may still decide something."""
    if isinstance(value, Text | Choice | str) and all(isinstance(each, str | Text | None) for each in options(value)):
        words = [each for each in options(value) if isinstance(each, str) and " " not in each and each != UNKNOWN]
        return value if words and UNKNOWN not in options(value) else UNKNOWN + marks(value)
    return value


def started(
    m: Machine, source: Source, argv: Items, stdin: Value, run: Callable[[Items, Value], tuple[Value, Value]]
) -> tuple[Value, Value]:
    """A script's status and output. A long one that is started again and again is followed once for any arguments."""
    forwards = all(isinstance(item, Run) for item in argv) and marks(*argv) == marks(m.process.argv)
    if forwards and source.path == m.process.path and not source.origin:
        return MAYBE, ""  # it starts itself again as it was started, as to enter a virtual environment
    passed = marks(*argv, stdin)
    if not source.origin and len(source.text) > _LONG_SCRIPT and (facts := m.world.entry_point(source.path)):
        m.include(facts)  # it is judged for any arguments as it is, so these can add no finding
        return MAYBE, UNKNOWN + passed
    earlier, steps = m.runs.setdefault(source.text, {}), m.steps_left
    key: object = (argv, stdin, m.process.cwd.value, marks(*m.process.env.values()), m.process.out is None)
    is_costly = m.spent.get(source.text, 0) > _SPENT_ON_SCRIPT
    if is_costly:
        in_scratch = any(SCRATCH in word for word in elements(argv) if isinstance(word, str))
        argv, stdin = (many((f"{SCRATCH}/" if in_scratch else "") + UNKNOWN + marks(*argv)),), UNKNOWN + marks(stdin)
        key = (in_scratch, bool(passed))
    key = (key, source.origin and source.origin.span)
    if key not in earlier or (source.origin and not is_costly):
        earlier[key] = run(argv, stdin)
        m.spent[source.text] = m.spent.get(source.text, 0) + steps - m.steps_left
    return (MAYBE, UNKNOWN + passed) if is_costly else earlier[key]


def _shape(m: Machine, value: Item, depth: int) -> object:
    """Equal for values that no sink could tell apart."""
    if isinstance(value, str):
        return (
            value
            if value.isascii()
            else (value, *(m.state.checks.get(hole) for hole in value if hole in m.state.checks))
        )
    if isinstance(value, Api):
        return (value.module, value.path, value.marks, value.made, value.called)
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
    return value if len(parts) > _LOOKED_INTO else (type(value), *(_shape(m, part, depth - 1) for part in parts))


def _still_holds(m: Machine, outcome: Outcome, boxes: list[Item], *, settled: bool) -> bool:
    """`settled` says that the same call has been followed several times, so small changes no longer count."""
    for old, new in zip(outcome.boxes, boxes, strict=True):
        if old is not new and (outcome.writes or (outcome.has_sinks and marks(old) != marks(new))):
            return False
    checks = m.state.checks
    if checks is not outcome.assumed:
        relied_on = (pair for pair in outcome.assumed.items() if outcome.has_sinks or pair[1] != EMPTY)
        if any(checks.get(hole) != allowed for hole, allowed in relied_on):
            return False
    for cell, old in outcome.reads.items():
        new = cell.value
        if new is old or new == old:
            continue
        # A list of results grows from call to call, and a cache fills with objects like those that it had.
        is_small = (isinstance(new, Run) and not outcome.has_sinks) or (settled and _gist(new) <= _gist(old))
        if not is_small or marks(new) != marks(old):
            return False
    return True


def _gist(held: Item) -> set[object]:
    """The texts in a value, and the kinds of its objects."""
    found = [each for value in elements((held,)) for each in options(value) if not isinstance(each, int | Test | None)]
    return {
        each[:2] if isinstance(each, Api) else each.parents if isinstance(each, Record) and each.parents else each
        for each in found
    }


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
