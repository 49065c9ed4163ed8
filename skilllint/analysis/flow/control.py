"""Branches, loops and jumps, and what each says about the arguments that were checked."""

from collections.abc import Callable
from typing import Any

from skilllint.analysis.flow import ir
from skilllint.analysis.flow.collections import each_of
from skilllint.analysis.flow.guards import checks_on
from skilllint.analysis.flow.machine import Handlers, Machine
from skilllint.analysis.flow.state import EMPTY, Mark, Path, both, truth_of
from skilllint.analysis.flow.values import (
    NO_CHECKS,
    Cell,
    Choice,
    Item,
    Record,
    Test,
    Value,
    either,
    elements,
    marks,
    options,
)
from skilllint.analysis.text import NUMBER, UNKNOWN


def block(m: Machine, node: ir.Block) -> Value:
    m.spend(len(node.statements))
    value: Value = None
    state = m.state
    for statement in node.statements:
        if type(statement) is ir.If and statement is not node.statements[-1]:
            value = branch(m, statement, valued=False)
        else:
            value = m.handlers[type(statement)](m, statement)
        if state.stopped:
            break
    return value


def scoped(m: Machine, node: ir.Scoped) -> Value:
    frame, outer = m.frame, m.frame.scope
    frame.scope = Record("block", m.state.clock, (outer,))
    value = m.run(node.body)
    frame.scope = outer
    return value


def condition(m: Machine, node: ir.Expr, *, as_test: bool = True) -> tuple[Value, Test]:
    """A value and its truth. A side is ruled out only if the test reads nothing that may have changed unseen."""
    doubts = m.doubts
    m.testing += 1
    if as_test and isinstance(node, ir.And):
        value = conjunction(m, node, as_test=True)
    elif as_test and isinstance(node, ir.Or):
        value = disjunction(m, node, as_test=True)
    else:
        value = m.run(node)
    m.testing -= 1
    test = truth_of(value)
    true, false = test.true, test.false
    if isinstance(value, str | Choice) and value != UNKNOWN:
        empty = {hole: EMPTY for hole, allowed in checks_on(value, EMPTY).items() if allowed is EMPTY}
        false = both(false, empty) if false is not None else None
    if m.doubts != doubts:
        return value, Test(true or NO_CHECKS, false or NO_CHECKS)
    m.decided += (true is None or false is None) and not isinstance(node, ir.Const)
    return value, Test(true, false)


def negation(m: Machine, node: ir.Not) -> Value:
    test = condition(m, node.operand)[1]
    return Test(test.false, test.true)


def _fork(m: Machine, test: Test, if_true: Callable[[], Value], if_false: Callable[[], Value]) -> Value:
    def take(side: bool) -> Value:
        m.state.assume(test.true if side else test.false)
        return if_true() if side else if_false()

    if m.state.stopped:
        return None
    m.branching += 1
    value = m.each([side for side, checks in ((True, test.true), (False, test.false)) if checks is not None], take)
    m.branching -= 1
    return value


def conjunction(m: Machine, node: ir.And, *, as_test: bool = False) -> Value:
    test = condition(m, node.left)[1]
    if as_test:
        return _fork(m, test, lambda: condition(m, node.right)[1], lambda: False)
    return _fork(m, test, lambda: m.run(node.right), lambda: None)


def disjunction(m: Machine, node: ir.Or, *, as_test: bool = False) -> Value:
    if as_test:
        return _fork(m, condition(m, node.left)[1], lambda: True, lambda: condition(m, node.right)[1])
    left, test = condition(m, node.left, as_test=False)
    kept = True if isinstance(left, Test) else either([option for option in options(left) if option] or [True])
    return _fork(m, test, lambda: kept, lambda: m.run(node.right))


def branch(m: Machine, node: ir.If, *, valued: bool = True) -> Value:
    state = m.state
    mark = state.mark()
    paths: list[Path] = []
    m.branching += 1
    for guard, body in node.arms:
        test = condition(m, guard)[1]
        if state.stopped:
            paths.append(state.path(mark))
            break
        if test.true is not None:
            start = state.mark()
            state.assume(test.true)
            value = m.run(body)
            paths.append(state.path(mark, value if valued else None, start))
            state.undo(start)
        if test.false is None:
            break
        state.assume(test.false)
    else:
        start = state.mark()
        value = m.run(node.otherwise)
        paths.append(state.path(mark, value if valued else None, start))
    m.branching -= 1
    value = state.merge(mark, paths) if paths else None
    state.close(mark)
    return value


def loop(m: Machine, node: ir.Loop) -> Value:
    def enter() -> Test:
        return condition(m, node.test)[1]

    _repeat(m, enter, node.body)
    return True


def for_each(m: Machine, node: ir.ForEach) -> Value:
    element = each_of(m, m.run(node.source))

    def enter() -> Test:
        m.run(ir.Assign(node.target, ir.Const(element)))
        m.doubts += 1
        return Test(NO_CHECKS, NO_CHECKS)

    passed = _repeat(m, enter, node.body)
    # A loop that lets only good elements through has checked the whole collection.
    if passed:
        m.state.assume(
            m.arguments.of_all({hole: passed.checks[hole] for hole in checks_on(element) if hole in passed.checks})
        )
    return True


def _repeat(m: Machine, enter: Callable[[], Test], body: ir.Expr) -> Path | None:
    """Run a loop's body once, and again if it reads what an earlier turn wrote. Returns the state after a full turn."""
    state, frame = m.state, m.frame
    outer_jumps, outer_reads = frame.jumps, m.reads
    leaving = m.target()
    reads = m.reads = [] if outer_reads is None else outer_reads
    first_read, sinks, decided = len(reads), m.sinks, m.decided
    frame.looping += 1
    m.branching += 1
    passed = None
    for turn in range(2):
        next_turn = m.target()
        frame.jumps = {**outer_jumps, "break": leaving, "continue": next_turn}
        test = enter()
        if test.false is not None or test.true is None:
            before = state.checks
            state.assume(test.false)
            leaving.paths.append(state.leave(leaving.mark)._replace(stopped=False))
            state.checks = before
        state.assume(test.true)
        m.run(body)
        m.arrive(next_turn, None)
        m.repeating -= turn
        if state.stopped:
            break
        passed = state.path(leaving.mark)
        if (
            turn
            or m.repeating > 1
            or not _carries_over(m, leaving.mark, reads[first_read:], m.sinks != sinks, m.decided != decided)
        ):
            break
        state.merge(leaving.mark, [passed, Path({}, leaving.mark.checks, None, False, 0, leaving.mark.clock - 1)])
        m.repeating += 1
    frame.jumps, m.reads = outer_jumps, outer_reads
    frame.looping -= 1
    m.branching -= 1
    only_full_turns = len(leaving.paths) <= turn + 1
    if test.false is None and leaving.paths:  # `while True` is left only by `break`
        state.stopped = True
    m.arrive(leaving, None)
    return passed if only_full_turns else None


def _carries_over(
    m: Machine, mark: Mark, reads: list[tuple[Cell[Any], Item]], has_sinks: bool, has_decided: bool
) -> bool:
    """Whether the body read a value that it went on to change, in a way that a second turn could show."""
    earlier = m.state.earlier(mark)
    for cell in {cell for cell, value in reads if earlier.get(cell, cell) is value and cell.born < mark.clock}:
        old, new = (
            {each for value in elements((held,)) for each in options(value)} for held in (earlier[cell], cell.value)
        )
        news = new - old
        if (news and has_decided) or not set(marks(*news)) <= set(marks(*old)):
            return True
        if has_sinks and any(not isinstance(value, int | Test | None) and value != NUMBER for value in news):
            return True
    return False


def breakable(m: Machine, node: ir.Breakable) -> Value:
    frame, outer, leaving = m.frame, m.frame.jumps, m.target()
    frame.jumps = {**outer, "break": leaving}
    m.run(node.body)
    frame.jumps = outer
    return m.arrive(leaving, None)


def attempt(m: Machine, node: ir.Try) -> Value:
    state, outer = m.state, (m.catching, m.catcher)
    inside = m.target()
    m.catching, m.catcher, mark = inside, m.frame, inside.mark
    untouched = state.path(mark)
    m.run(node.body)
    ends = [state.path(mark)]
    if node.handlers:
        # The body may fail anywhere, so a handler sees any of its writes and none of its checks.
        state.merge(mark, [untouched, *(path._replace(stopped=False) for path in (ends[0], *inside.paths))])
    m.branching += 1
    for handler in node.handlers:
        start = state.mark()
        m.run(handler)
        ends.append(state.path(mark))
        state.undo(start)
    m.branching -= 1
    m.catching, m.catcher = outer
    if node.final and (inside.paths or all(end.stopped for end in ends)):
        state.merge(mark, [path._replace(stopped=False) for path in (*ends, *inside.paths)])
        m.run(node.final)
    state.merge(mark, ends)
    state.close(mark)
    if node.final and not state.stopped:
        m.run(node.final)
    return None


def jump(m: Machine, node: ir.Jump) -> Value:
    value = m.run(node.value)
    target = m.frame.jumps.get(node.kind)
    if not m.state.stopped and (target or node.kind in ("return", "throw")):
        m.jump(target, value)
    return value


def yielding(m: Machine, node: ir.Yield) -> Value:
    value = m.state.settled(m.run(node.value), m.state.checks)
    m.frame.yielded = [*(m.frame.yielded or ()), value]
    return UNKNOWN


HANDLERS: Handlers = {
    ir.Block: block,
    ir.Scoped: scoped,
    ir.Not: negation,
    ir.And: conjunction,
    ir.Or: disjunction,
    ir.If: branch,
    ir.Loop: loop,
    ir.ForEach: for_each,
    ir.Breakable: breakable,
    ir.Try: attempt,
    ir.Jump: jump,
    ir.Yield: yielding,
}
