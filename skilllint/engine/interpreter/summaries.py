"""Spares following a call again when it could only go the same way.

A summary holds while the arguments have the same shape, and the checks, the process and every cell that the call read
are as they were. Those cells are known from the journal, so nobody has to declare them. Repeating a summary makes the
call's writes again, and gives the caller its own copy of whatever the call made. A call that leaves anything else
behind, such as a listener or a function of its own, is not summarised. A summary must never change a fact, and a test
compares the facts with and without.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf
from typing import Any

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.cells import Cell, Reads
from skilllint.engine.domain.checks import beyond
from skilllint.engine.domain.lists import weight
from skilllint.engine.domain.state import Checkpoint
from skilllint.engine.domain.values import (
    REST,
    Api,
    Arguments,
    Choice,
    Closure,
    Item,
    List,
    Native,
    Pattern,
    Record,
    Stretch,
    Text,
    Truth,
    Value,
)
from skilllint.engine.machine.contents import extend
from skilllint.engine.machine.history import Summary
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import NUMBER

_UNCHANGING = frozenset({str, int, bool, Text, Truth, Pattern, type(None)})


def remembered(
    m: Machine, closure: Closure, arguments: Arguments, missing: Value, follow: Callable[[], Value]
) -> Value:
    """Follow a call, or repeat what an earlier one did."""
    state, process = m.state, m.process
    boxes: list[List | Record] = []
    given = (closure.receiver, missing, *closure.defaults.values(), *arguments.positional, *arguments.keywords.values())
    place = (closure.scope, process, process.out, process.elsewhere, m.context.doubt, m.context.catching is None)
    key = (place, tuple(arguments.keywords), *(_shape(value, boxes) for value in given))
    known = m.summaries.calls.setdefault(closure.key, {})
    history = _history(m)
    for summary in known.get(key, ()):
        if summary.history == history and _still_holds(summary, boxes):
            return _replay(m, summary, boxes)

    steps, traces, checkpoint = m.budget.spent, _traces(m), state.checkpoint()
    value, reads = state.watching(checkpoint, follow)
    if m.budget.spent - steps >= limits.SUMMARY_STEPS and traces == _traces(m) and history[1:] == _history(m)[1:]:
        with suppress(_NotCopiedError):
            summary = _summarised(m, checkpoint, reads, boxes, value)._replace(history=history)
            known[key] = [summary, *known.get(key, ())][: limits.SUMMARIES]
    state.close(checkpoint)
    return value


def _summarised(m: Machine, checkpoint: Checkpoint, reads: Reads, boxes: list[List | Record], value: Value) -> Summary:
    state, earlier = m.state, m.state.earlier(checkpoint)
    copy = _Copier(m, checkpoint.clock, inf, {}).copy
    in_boxes = {cell for box in boxes for cell in ([box] if isinstance(box, List) else box.slots.values())}
    values = {cell: earlier.get(cell, cell.held) for cell in reads.cells if cell not in in_boxes}
    writes = []
    for cell, old in earlier.items():
        is_added = cell.stamp < checkpoint.clock
        if is_added and isinstance(old, Stretch) and cell.held.options[0][: len(old.options[0])] == old.options[0]:
            writes.append((cell, copy(Stretch((cell.held.options[0][len(old.options[0]) :],))), True))
        elif is_added and cell.held == NUMBER:
            writes.append((cell, NUMBER, True))
        else:
            values |= {cell: old} if is_added else {}  # what it is now may come from what it was
            writes.append((cell, copy(cell.held), False))
    owned = [
        box
        for box in boxes
        if box in earlier or (isinstance(box, Record) and not earlier.keys().isdisjoint(box.slots.values()))
    ]
    absent = Reads()
    absent.absent = {key: size for key, size in reads.absent.items() if key[0] not in boxes}
    gained, kept = beyond(state.checks, checkpoint.checks), copy(value)
    return Summary(
        boxes, bool(owned), values, absent, None, writes, gained, kept, checkpoint.clock, state.clock, state.stopped
    )


def _shape(value: Item, boxes: list[List | Record]) -> object:
    """Equal for values that no code could tell apart. Small lists and records are looked into, and added to `boxes`."""
    if type(value) is str:
        return value
    parts: Iterable[Item]
    if isinstance(value, Text):
        return value if value.depth > 1 else (Text, *[_shape(part, boxes) for part in value.parts])
    if isinstance(value, Choice) and len(value.options) <= limits.SUMMARY_BOXES:
        parts = value.options
    elif isinstance(value, Truth) and not (value.true or value.false):
        parts = (value.true is None, value.false is None, value.text)
    elif isinstance(value, Stretch):
        parts = (
            value.repeats,
            value.first,
            value.skipped,
            *(item for option in value.options for item in (*option, REST)),
        )
    elif not (isinstance(value, List) or (isinstance(value, Record) and value.kind == "data")):
        return value
    elif value in boxes:
        return boxes.index(value), List
    elif (
        len(boxes) >= limits.SUMMARY_BOXES
        or (weight(value.held.options[0]) if isinstance(value, List) else len(value.slots)) > limits.OPTIONS // 4
    ):
        return value
    else:
        boxes.append(value)
        parts = value.items if isinstance(value, List) else (*value.cells, *value.values())
    return (type(value), *[_shape(part, boxes) for part in parts])


def _history(m: Machine) -> tuple[object, ...]:
    """All that a call may depend on outside the cells."""
    return (
        m.state.checks,
        m.process.stdin,
        (*m.files.contents.values(),),
        len(m.functions.methods),
    )


def _traces(m: Machine) -> object:
    """What a call leaves for later, which a summary would not leave again."""
    process = m.process
    waiting = [len(frame.recursion.calls) for frame in m.frames() if frame.recursion]
    return sum(map(len, process.listeners.values())), len(process.exits.paths) if process.exits else 0, waiting


def _still_holds(summary: Summary, boxes: list[List | Record]) -> bool:
    if summary.changes_boxes and summary.boxes != boxes:
        return False
    totals = [cell.held for cell, held, is_added in summary.writes if is_added and held == NUMBER]
    if not all(total == NUMBER or isinstance(total, int) for total in totals):  # adding to a text gives no number
        return False
    is_same = all(cell.held is old or cell.held == old for cell, old in summary.values.items())
    return is_same and not summary.absent.appeared()


def _replay(m: Machine, summary: Summary, boxes: list[List | Record]) -> Value:
    state = m.state
    copies: dict[int, Any] = {id(old): new for old, new in zip(summary.boxes, boxes, strict=True)}
    copy = _Copier(m, summary.clock, summary.end, copies).copy
    reads = Reads()
    reads.cells, reads.absent = {cell: cell.stamp for cell in summary.values}, summary.absent.absent
    state.pass_on(reads)
    for cell, held, is_added in summary.writes:
        if is_added and isinstance(cell, List):
            extend(m, cell, copy(held).options[0])
        else:
            state.grow(cell, copy(held))
    if m.context.catching or summary.stopped:  # it may have thrown
        m.jump(None)
    state.assume(summary.gained)
    state.stopped = summary.stopped
    value: Value = copy(summary.value)
    return value


class _NotCopiedError(Exception):
    """The result is large, or holds a function that the call made and with it the call's own variables."""


class _Copier:
    """Each caller gets lists and objects of its own to change, in place of those that were made between two times."""

    def __init__(self, m: Machine, since: int, until: float, copies: dict[int, Any]) -> None:
        self.m, self.since, self.until, self.copies = m, since, until, copies

    def copy(self, value: Any) -> Any:
        kind, copies, copy = type(value), self.copies, self.copy
        if kind in _UNCHANGING or id(value) in copies:
            return copies.get(id(value), value)
        if self.until == inf and len(copies) > 2 * limits.SUMMARY_BOXES:  # following the call again costs less
            raise _NotCopiedError
        if kind is Choice:
            charge(2 * len(value.options))
            return Choice(tuple(map(copy, value.options)))
        if kind is Stretch:
            charge(6 * sum(map(len, value.options)))
            return Stretch(tuple([tuple(map(copy, option)) for option in value.options]), *value[1:])
        if kind is Api:
            return value._replace(made=copy(value.made)) if value.made else value
        if kind is Native or (kind is Closure and (value.scope.born >= self.since or value.receiver)):
            raise _NotCopiedError
        if kind is Closure or not self.since <= value.born <= self.until:
            return value
        state = self.m.state
        if kind is List:
            array = copies[id(value)] = state.new_list(())
            array.held = copy(value.held)
            return array
        if value.kind not in ("data", "instance") or (value.parents and self.m.language.semantics.bare_members):
            raise _NotCopiedError
        record = copies[id(value)] = Record(value.kind, state, value.parents)
        record.slots = {name: Cell(copy(cell.held), state) for name, cell in value.slots.items()}
        return record
