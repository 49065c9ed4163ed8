"""Code that runs at a time that we don't know: a handler, a thread, a generator, an async call that nobody waits for.

It is followed at once, as code that may run any number of times. The cells that it read or wrote are *shared* from then
on: they remember all that they are given, and never lose what it wrote. Whenever that shows it anything new, it is
followed again with all that those cells have held. So it is judged for every moment at which it could have run, behind
the guards that stood before it when it was handed over and no others.

For most that can wait until the script ends. But one that changes a cell, or yields, has a say in the code that comes
next, so it *catches up* after each statement that stirred one of its cells.
"""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.cells import Cell, Reads, Shared
from skilllint.engine.domain.checks import beyond
from skilllint.engine.domain.order import Ascent
from skilllint.engine.domain.state import Checkpoint, join_held
from skilllint.engine.domain.values import Item, List, Value, elements, join, many, options
from skilllint.engine.interpreter.fixpoints import may_go_again, repeat
from skilllint.engine.machine.contents import extend
from skilllint.engine.machine.frames import Landing, Listener
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN


def meanwhile(m: Machine, site: object, scope: object, action: Callable[[], Value], *, once: bool = False) -> Value:
    """Follow the action, and return its value. `once` says that it can't run a second time."""
    if m.state.stopped:
        return None
    m.budget.spend(limits.LISTENER_STEPS)
    listener = Listener(action, m.state.checks, (site, scope), m.process, once)
    value, reads, changed = _follow(m, listener)
    listener.results = _lists_in(value) if once else []
    _share(m, listener, reads, changed)
    # One that is met again while the listeners are brought up to date has just been followed with all that they know.
    if (listener.seen or listener.reads.absent) and not (m.process.settlings and site in m.process.listeners):
        m.process.listeners.setdefault(site, {})[scope] = listener
    # Whatever it changed may be news to the others.
    m.process.deferred.setdefault((meanwhile, m.process.settlings), partial(_settle, m))
    return value


def in_turns(m: Machine, site: object, action: Callable[[], Value]) -> Value:
    """Follow a generator that is gone through right away. It takes turns with its caller until `exhaust`."""
    state = m.state
    listener, start = Listener(action, state.checks, site, m.process, once=True), state.checkpoint()
    value, reads = state.watching(start, action)
    listener.results = _lists_in(value)
    _share(m, listener, reads, state.earlier(start))
    state.close(start)
    m.process.generators |= dict.fromkeys(listener.results, listener)
    return value


def exhaust(m: Machine, source: Value) -> None:
    """What was gone through has no more to give."""
    for each in _lists_in(source) if m.process.generators else ():
        if listener := m.process.generators.pop(each, None):
            catch_up(m)
            listener.is_idle = False


def _lists_in(value: Value) -> list[List]:
    return [each for each in options(value) if isinstance(each, List)]


def _follow(m: Machine, listener: Listener) -> tuple[Value, Reads, Collection[Cell[Any]]]:
    state, values, at = m.state, [], m.at

    def turn(end: Landing) -> None:
        overwritten: list[tuple[Cell[Any], Item]] = []
        outer, m.context.overwritten = m.context.overwritten, overwritten
        value = listener.follow()
        m.context.overwritten = outer
        if not state.stopped:
            values.append(state.settled(value, beyond(state.checks, end.checkpoint.checks)))
        _admit_passing(m, end.checkpoint, overwritten)
        state.stopped, m.at = False, at  # what it changed before it threw stays changed

    reads, changed = repeat(m, turn, once=listener.once)
    return join(values or [UNKNOWN]), reads, changed


def _admit_passing(m: Machine, start: Checkpoint, overwritten: list[tuple[Cell[Any], Item]]) -> None:
    """Others may look while it waits, and see a value that it goes on to replace."""
    passing = {
        cell: values
        for cell, values in m.state.passed_through(start).items()
        if type(cell) is not List and cell.born < start.clock and cell is not m.process.out
    }
    for cell, value in overwritten:  # the trail misses the objects that it has made itself
        passing.setdefault(cell, []).append(value)
    for cell, values in passing.items():
        m.state.admit(cell, *values)


def _share(m: Machine, listener: Listener, reads: Reads, changed: Collection[Cell[Any]]) -> None:
    """A variable that it sets may be set by others before it reads it back. Lists and output are only added to."""
    kept = [cell for cell in changed if cell is not m.process.out]
    watched = [*reads.cells, *(cell for cell in kept if type(cell) is not List)]
    listener.reads = reads
    listener.left |= {cell: cell.held for cell in kept}
    charge(8 * (len(watched) + len(changed)))
    for cell in (*watched, *changed):
        if cell.shared is None:
            cell.shared = Shared()
            cell.shared.past.append(m.state.settled_held(cell.held))
        if cell in changed and not listener.once:
            cell.shared.written = [cell.held]
    for cell in watched:
        assert cell.shared
        listener.seen[cell] = len(cell.shared.past)
        if listener.left or listener.results:
            cell.shared.stirs[listener.key] = listener


def _follow_again(m: Machine, listener: Listener) -> None:
    state = m.state
    checks, state.checks = state.checks, listener.checks
    listener.is_idle = False
    for cell in listener.seen:
        state.admit(cell, *(cell.shared.past if cell.shared else ()))
        listener.given[cell] = cell.held
    m.budget.again += 1
    state.overlapping += 1
    interrupted, m.context.interrupted = m.context.interrupted, m.frame
    value, reads, changed = _follow(m, listener)
    m.context.interrupted = interrupted
    state.overlapping -= 1
    m.budget.again -= 1
    if given := [element for each in _lists_in(value) for element in elements(each.items)]:
        for result in listener.results:
            extend(m, result, (many(join(given)),))
        changed = {*changed, *listener.results}
    _share(m, listener, reads, changed)
    state.checks, listener.is_idle = checks, True


def catch_up(m: Machine) -> None:
    """Let each listener that has been stirred have its say."""
    state, ascent = m.state, _ascent(m)
    stopped, state.stopped = state.stopped, False
    while state.stirred:
        listener: Listener = state.stirred.popitem()[1]
        if not listener.is_idle or listener.process is not m.process:
            continue
        charge(8 * len(listener.left))
        for cell, held in listener.left.items():  # it may have been followed with these values on another path
            if cell.held is not held and not set(elements((held,))).issubset(elements((cell.held,))):
                state.admit(cell, held)
        if _has_missed(m, ascent, listener) and may_go_again(m, ascent.moved_argument):
            _follow_again(m, listener)
    state.stopped = stopped


def _settle(m: Machine) -> None:
    m.process.settlings += 1
    ascent = _ascent(m)
    while stale := [
        (listener, ascent.moved_argument)
        for same in m.process.listeners.values()
        for listener in same.values()
        if _has_missed(m, ascent, listener)
    ]:
        for listener, moved_argument in stale:
            if may_go_again(m, moved_argument):
                _follow_again(m, listener)
        ascent.turn()


def _ascent(m: Machine) -> Ascent:
    m.process.ascent = m.process.ascent or Ascent(m.state, m.state.clock + 1)
    return m.process.ascent


def _has_missed(m: Machine, ascent: Ascent, listener: Listener) -> bool:
    """Whether a cell that it reads has held anything that it wasn't followed with."""
    missed = ascent.moved_argument = False
    charge(2 * (len(listener.seen) + len(listener.reads.absent)))
    for record, name in listener.reads.appeared():
        missed |= ascent.step((listener.follow, record, name), None, len(record.slots))[0]
    for cell, count in listener.seen.items():
        if cell.shared and len(cell.shared.past) > count:
            past = cell.shared.past
            # What it leaves in a cell, it has not read there. One that runs once doesn't, unless another puts it back.
            is_own = cell in listener.left
            old = listener.given[cell] if is_own and listener.once and cell in listener.given else past[count - 1]
            rose, value = ascent.step((listener.follow, cell), old, join_held(old, *past[count:]))
            past[-1], listener.seen[cell] = value, len(past)
            missed |= rose or (is_own and cell not in listener.given)
    return missed
