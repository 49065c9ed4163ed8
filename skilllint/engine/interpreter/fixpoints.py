"""Following code that may run any number of times: a loop's body, or a function that a library calls.

A turn is followed from the join of the states that all earlier turns began and ended in. Another turn is needed only if
this one read something that it went on to change to a value that no turn has seen (`domain/order.py`). What it changed
without reading can't alter the next turn, but a jump out of that turn would carry it along, so it is added to the jumps
that this turn made.

Nothing here gives up quietly. Values are widened until they stop changing. Turns multiply in nested loops, so they
have a budget. When that is spent, only an argument on its way is followed further, and any other change is opaque.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.cells import EVERY_NAME, Cell, Reads
from skilllint.engine.domain.checks import narrows
from skilllint.engine.domain.order import Ascent, widen
from skilllint.engine.domain.state import Path, join_held
from skilllint.engine.domain.values import Checks, Item, List, Stretch, elements, taint
from skilllint.engine.machine.frames import Landing
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import EffectKind
from skilllint.model.records import NamedTuple

UNFINISHED = "its loops and callbacks take too long to follow to their end"


class Repeated(NamedTuple):
    reads: Reads
    changed: set[Cell[Any]]


def repeat(m: Machine, turn: Callable[[Landing], object], *, once: bool = False) -> Repeated:
    """Follow `turn`, which is given the landing at its own end, for none or more times, or at most `once`."""
    state = m.state
    began = state.clock + 1
    ascent, repeated = Ascent(state, began), Repeated(Reads(), set())
    again, at = m.budget.again, m.at
    m.context.branching += 1
    while True:
        ascent.turn()
        end = m.landing()
        untouched, departed, history = state.path(end.checkpoint), len(state.departures), _history(m)
        reads = state.watching(end.checkpoint, partial(_whole_turn, m, turn, end))[1]
        repeated.reads.cells.update(reads.cells)
        repeated.reads.absent.update(reads.absent)
        goes_round = not (state.stopped or once)
        state.merge(end.checkpoint, [state.path(end.checkpoint), untouched])
        changed = state.earlier(end.checkpoint)
        repeated.changed.update(changed)
        jumps = [path for target, path in state.departures[departed:] if target.clock < end.checkpoint.clock]
        has_news = goes_round and _take_in(m, ascent, began, changed, reads, jumps)
        state.close(end.checkpoint)
        if not state.since:
            state.departures.clear()
        if not ((has_news or (goes_round and history != _history(m))) and may_go_again(m, ascent.moved_argument)):
            break
        m.budget.again = again + 1
    m.context.branching -= 1
    m.budget.again, m.at = again, at
    return repeated


def _whole_turn(m: Machine, turn: Callable[[Landing], object], end: Landing) -> None:
    turn(end)
    m.arrive(end, None, close=False)


def may_go_again(m: Machine, moved_argument: bool = False) -> bool:
    """Whether to take another turn, which is needed. If there is no budget for it, the script is opaque."""
    if moved_argument or m.budget.has_turns_left(0 if m.found.has_doubt else limits.PROVING_STEPS):
        return True
    if not m.found.has_unfinished_turns:
        m.found.has_unfinished_turns, doubt, m.context.doubt = True, m.context.doubt, ""
        m.effect(EffectKind.OPAQUE, "a loop", UNFINISHED)
        m.context.doubt = doubt
    return False


def _history(m: Machine) -> object:
    """What a turn may leave for the next outside the cells. Names are only ever added."""
    return len(m.process.exported), m.files.recalled.intersection(m.files.contents)


def _take_in(
    m: Machine, ascent: Ascent, began: int, changed: Mapping[Cell[Any], Item], reads: Reads, jumps: list[Path]
) -> bool:
    """Widen what the turn changed, and say whether another turn could go differently."""
    state, has_news = m.state, False
    charge(len(changed) * (2 + len(jumps) // 2))
    guards = {id(path.checks): path.checks for path in jumps if path.checks is not state.checks}.values()
    for cell, old in changed.items():
        if cell.held is old:
            continue
        if isinstance(old, Stretch):
            state.grow(cell, widen(old, cell.held))
        # An argument from an earlier turn must not pass for the one that a jump has just checked.
        if cell in reads.cells or (guards and _is_narrowed(m, cell.held, guards)):
            rose, value = ascent.step(cell if cell.born < began else None, old, cell.held)
            state.grow(cell, value)
            has_news |= rose or (type(cell) is List and _shifts_past_a_check(m, old, cell.held))
        if jumps:
            _add_to(jumps, cell, old)
    for record, name in reads.appeared():
        place = (record if record.born < began else None, name)
        has_news |= ascent.step(place, None, len(record.slots) if name == EVERY_NAME else record.slots[name].held)[0]
    return has_news


def _is_narrowed(m: Machine, held: Item, guards: Iterable[Checks]) -> bool:
    holes = [hole for hole in taint(held) if hole in m.arguments]
    return any(m.arguments.allowed(hole, checks) != m.allowed(hole) for checks in guards for hole in holes)


def _shifts_past_a_check(m: Machine, old: Item, new: Item) -> bool:
    """After `shift`, the first argument is another one, which a guard before the loop has not checked."""

    def is_numbered(held: Item) -> bool:
        return isinstance(held, Stretch) and any(isinstance(item, Stretch) and item.first for item in held.options[0])

    return is_numbered(old) and narrows(m.state.checks) and old != new


def _add_to(jumps: list[Path], cell: Cell[Any], old: Item) -> None:
    """A later turn would make the same jumps, with what this one left in the cell."""
    later: dict[int, tuple[Item, Item]] = {id(old): (old, cell.held)}  # most jumps carry the same few values
    for jump in jumps:
        own = jump.changes.get(cell, old)
        if own is not old and cell not in jump.stale:
            continue
        if id(own) not in later:
            # What the turn left in a list repeats all that it added, so it covers any stage on the way.
            is_covered = isinstance(own, Stretch) and isinstance(old, Stretch) and _only_grew(old, own, cell.held)
            later[id(own)] = (own, cell.held if is_covered else join_held(own, cell.held))
        jump.changes[cell] = later[id(own)][1]
        if isinstance(jump.stale, set):
            jump.stale.add(cell)


def _only_grew(old: Stretch, stage: Stretch, last: Stretch) -> bool:
    start, items = old.options[0], stage.options[0]
    return items[: len(start)] == start and set(elements(items[len(start) :])) <= set(elements(last.options[0]))
