"""Loops, which `fixpoints.py` follows until nothing changes."""

from collections.abc import Callable

from skilllint.engine import ir
from skilllint.engine.domain.checks import both, common
from skilllint.engine.domain.guards import checks_on
from skilllint.engine.domain.values import NO_CHECKS, Checks, Value
from skilllint.engine.interpreter.control import condition
from skilllint.engine.interpreter.fixpoints import repeat
from skilllint.engine.interpreter.listeners import catch_up, exhaust
from skilllint.engine.machine.contents import another, each_of
from skilllint.engine.machine.frames import Landing
from skilllint.engine.machine.machine import Machine


def loop(m: Machine, node: ir.Loop) -> Value:
    state, after = m.state, m.landing()

    def enter() -> None:
        test = condition(m, node.test)[1]
        if test.false is not None and not state.stopped:
            way_out = state.leave(after.checkpoint)
            way_out.checks = both(way_out.checks, test.false)
            after.paths.append(way_out)
        state.stopped |= test.true is None and test.false is None
        state.assume(test.true)

    _follow(m, after, enter, node.body, lambda: None)
    # A loop with no way out is still taken to end, since what follows it was written to be run.
    state.stopped = bool(after.paths)
    m.arrive(after, None)
    return True


def for_each(m: Machine, node: ir.ForEach) -> Value:
    source = m.run(node.source)
    if m.state.stopped:
        return True
    element: Value = None
    passed: list[Checks] = []

    def enter() -> None:
        nonlocal element
        # A later turn has another element, so a guard on it says nothing of one that was kept from before.
        element = another(m, each_of(m, source)) if passed else each_of(m, source)
        m.assign(node.target, element)

    def leave() -> None:
        if not m.state.checks:
            passed.append(NO_CHECKS)
            return
        checked = {name: allowed for hole, allowed in m.state.checks.items() for name in m.arguments.names_for(hole)}
        holes = {hole: m.arguments[hole].lineage[-2] if passed else hole for hole in checks_on(element)}
        passed.append({origin: checked[hole] for hole, origin in holes.items() if hole in checked})

    # The elements may run out after any number of turns, and that is the state which the turns leave.
    after = m.landing()
    _follow(m, after, enter, node.body, leave)
    m.arrive(after, None)
    if not after.paths:  # a loop that lets only good elements through has checked them all
        m.state.assume(m.arguments.of_all(common(passed) or NO_CHECKS))
    exhaust(m, source)
    return True


def _follow(m: Machine, after: Landing, enter: Callable[[], None], body: ir.Expr, leave: Callable[[], None]) -> None:
    """`enter` and `leave` are called at the start and the end of each turn."""
    state, frame, outer, loops = m.state, m.frame, m.frame.jumps, m.frame.loops

    def turn(end: Landing) -> None:
        frame.jumps = {**outer, "break": after, "continue": end}
        frame.loops = (frame.jumps, *loops)
        enter()
        m.run(body)
        m.arrive(end, None, close=False)
        end.paths.clear()
        if state.stirred:
            catch_up(m)
        if not state.stopped:
            leave()

    frame.looping += 1
    repeat(m, turn)
    frame.looping -= 1
    frame.jumps, frame.loops = outer, loops
    state.clock += 1  # the jumps have been added to, so none of them is the state as it stands
