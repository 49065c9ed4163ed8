"""Traps. One may spring at any moment, so it is judged last, with all that each variable has held since it was set."""

from functools import partial

from skilllint.engine.domain.spelling import Line
from skilllint.engine.domain.values import Checks, Record, Value, join
from skilllint.engine.effects.programs import run_here
from skilllint.engine.interpreter.listeners import meanwhile
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import find
from skilllint.engine.source import Place
from skilllint.model.records import NamedTuple

REFUSES_UNSET = "-o nounset"  # the name under which a process notes that this option may be set

_EXIT = frozenset({"EXIT", "0"})


class _Trap(NamedTuple):
    code: str
    place: Place
    folder: Value
    before: dict[str, int]  # how much of each variable's history was over when it was set
    at_exit: bool
    checks: Checks  # a later guard may be the very thing that springs it


def set_trap(m: Machine, code: str, signals: Line) -> None:
    process, key, at_exit = m.process, (m.place, code), not _EXIT.isdisjoint(map(str.upper, signals))
    if key not in process.deferred:
        before = {name: len(held) for name, held in process.history.items()}
        process.deferred[key] = partial(
            _spring, m, _Trap(code, m.place, process.cwd.value, before, at_exit, m.state.checks)
        )
        process.traps.append(key)
    m.budget.spend(len(process.history) // 4)
    for name, held in process.history.items():
        if cell := find(m, name):
            held.append(m.state.settled(cell.value, m.state.checks))
    if not _EXIT.issuperset(map(str.upper, signals)):  # the script goes on after it
        meanwhile(m, m.place, code, partial(_interrupt, m, code))


def note_exit(m: Machine) -> None:
    """A trap may spring here, where the variables that are first set further on are still empty."""
    process = m.process
    if process.traps and process.exits is None and not process.scope.find(REFUSES_UNSET):
        process.set_at_exit = min(process.set_at_exit, len(process.history))


def _spring(m: Machine, trap: _Trap) -> None:
    process, state = m.process, m.state
    scope = Record("block", state, (m.frame.scope,))
    for count, (name, history) in enumerate(process.history.items()):
        if not (held := history[trap.before.get(name, 0) :]):
            continue
        if count >= process.set_at_exit:
            held.append("")
        if cell := find(m, name):
            state.narrow(cell, state.settled(cell.value, state.checks))
            state.admit(cell, *held)
        else:  # it was a function's own, and may be gone when the script ends
            scope.cell(name, join([*held, *[""] * trap.at_exit]))
    state.admit(process.cwd, trap.folder)  # it may spring before a later `cd`
    state.narrow(process.cwd, state.settled(process.cwd.value, state.checks))
    process.hindsight, checks, state.checks = True, state.checks, trap.checks
    with m.entering(trap.place.source, scope, process.argv):
        m.at = trap.place.at
        run_here(m, trap.code, "shell", "trap")
    process.hindsight, state.checks = False, checks


def _interrupt(m: Machine, code: str) -> Value:
    """Only for what it leaves in variables. Its effects are judged when it springs."""
    with m.unrecorded():
        return m.each((True, False), lambda sprung: sprung and run_here(m, code, "shell", "trap"))
