"""Code that runs at a time that we don't know: a handler, a thread, a generator, an async call that nobody waits for.

It is followed at once, as code that may run any number of times. The cells that it read or wrote are *shared* from then
on: they remember all that they are given, and never lose what it wrote. When the script ends, it is followed again with
all that those cells have held, for as long as that shows anything new. So it is judged for every moment at which it
could have run, behind the guards that stood before it when it was handed over and no others.
"""

from collections.abc import Callable
from functools import partial

from skilllint.engine.budget import charge
from skilllint.engine.domain.checks import beyond
from skilllint.engine.domain.order import Ascent
from skilllint.engine.domain.state import join_held
from skilllint.engine.domain.values import Reads, Shared, Value, join
from skilllint.engine.interpreter.fixpoints import may_go_again, repeat
from skilllint.engine.machine.frames import Landing, Listener
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN


def meanwhile(m: Machine, site: object, scope: object, action: Callable[[], Value], *, once: bool = False) -> Value:
    """Follow the action, and return its value. `once` says that it can't run a second time."""
    if m.state.stopped:
        return None
    listener = Listener(action, m.state.checks, Reads(), {})
    value = _follow(m, listener, once=once)
    # One that is met again while the listeners are brought up to date has just been followed with all that they know.
    if (listener.seen or listener.reads.absent) and not (m.process.ascent and site in m.process.listeners):
        m.process.listeners.setdefault(site, {})[scope] = listener
    # Whatever it changed may be news to the others.
    m.process.deferred.setdefault((meanwhile, m.process.settlings), partial(_settle, m))
    return value


def _follow(m: Machine, listener: Listener, *, once: bool = False) -> Value:
    state, values, at = m.state, [], m.at

    def turn(end: Landing) -> None:
        value = listener.follow()
        if not state.stopped:
            values.append(state.settled(value, beyond(state.checks, end.checkpoint.checks)))
        state.stopped, m.at = False, at  # what it changed before it threw stays changed

    reads, changed = repeat(m, turn, once=once)
    for cell in (*reads.cells, *changed):
        if cell.shared is None:
            cell.shared = Shared()
            cell.shared.past.append(state.settled_held(cell.held))
        if cell in changed and not once:
            cell.shared.written = [cell.held]
    listener.reads = reads
    listener.seen |= {cell: len(cell.shared.past) for cell in reads.cells if cell.shared}
    return join(values or [UNKNOWN])


def _settle(m: Machine) -> None:
    state, process = m.state, m.process
    process.settlings += 1
    if process.ascent is None:
        process.ascent = Ascent(state, state.clock + 1)
    while stale := _stale(m, process.ascent):
        for listener, moved_argument in stale:
            if not may_go_again(m, moved_argument):
                continue
            checks, state.checks = state.checks, listener.checks
            for cell in listener.seen:
                state.admit(cell, *(cell.shared.past if cell.shared else ()))
            m.budget.again += 1
            _follow(m, listener)
            m.budget.again -= 1
            state.checks = checks
        process.ascent.turn()


def _stale(m: Machine, ascent: Ascent) -> list[tuple[Listener, bool]]:
    """Those that have missed a value, each with whether that holds an argument that is new to it."""
    found = []
    for same in m.process.listeners.values():
        for listener in same.values():
            ascent.moved_argument = False
            if _has_missed(m, ascent, listener):
                found.append((listener, ascent.moved_argument))
    return found


def _has_missed(m: Machine, ascent: Ascent, listener: Listener) -> bool:
    """Whether a cell that it reads has held anything that it wasn't followed with."""
    missed = False
    charge(2 * (len(listener.seen) + len(listener.reads.absent)))
    for record, name in listener.reads.appeared():
        missed |= ascent.step((listener.follow, record, name), None, len(record.slots))[0]
    for cell, count in listener.seen.items():
        if cell.shared and len(cell.shared.past) > count:
            past = cell.shared.past
            rose, value = ascent.step((listener.follow, cell), past[count - 1], join_held(*past[count - 1 :]))
            past[-1], listener.seen[cell] = value, len(past)
            missed |= rose
    return missed
