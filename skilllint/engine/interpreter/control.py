"""Branches and jumps, and what each says about the arguments that were checked."""

from collections.abc import Callable

from skilllint.engine import ir
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import if_empty
from skilllint.engine.domain.state import Path, folded, truth_of
from skilllint.engine.domain.values import NO_CHECKS, Choice, Record, Truth, Value, join, options, taint
from skilllint.engine.interpreter.blanks import Blank, blanks_in, fill
from skilllint.engine.interpreter.listeners import catch_up
from skilllint.engine.interpreter.stability import is_stable
from skilllint.engine.machine.contents import with_default
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, UNKNOWN


def block(m: Machine, node: ir.Block) -> Value:
    m.budget.spend(len(node.statements))
    value: Value = None
    state = m.state
    for statement in node.statements:
        if type(statement) is ir.If and statement is not node.statements[-1]:
            value = branch(m, statement, valued=False)
        else:
            value = m.run(statement)
        if state.stopped:
            break
        if state.stirred:
            catch_up(m)
    return value


def scoped(m: Machine, node: ir.Scoped) -> Value:
    frame, outer = m.frame, m.frame.scope
    frame.scope = Record("block", m.state, (outer,))
    value = m.run(node.body)
    frame.scope = outer
    return value


def condition(m: Machine, node: ir.Expr, *, as_test: bool = True) -> tuple[Value, Truth]:
    """A value and its truth. A side is ruled out only if the test reads nothing that may have changed unseen."""
    m.context.testing += 1
    if type(node) is ir.And and as_test:
        value = conjunction(m, node, as_test=True)
    elif type(node) is ir.Or and as_test:
        value = disjunction(m, node, as_test=True)
    else:
        value = m.run(node)
    m.context.testing -= 1
    test = truth_of(value)
    true, false = test.true, test.false
    if (type(value) is str or type(value) is Choice) and value != UNKNOWN:
        false = both(false, if_empty(value)) if false is not None else None
    if true is not None and false is not None:
        return value, Truth(true, false)
    # `and`, `or` and `not` have put their operands to this same test.
    is_composed = isinstance(node, ir.Not) or (as_test and isinstance(node, (ir.And, ir.Or)))
    if not is_composed and not is_stable(m, node):
        return value, Truth(true or NO_CHECKS, false or NO_CHECKS)
    if _is_loaded_top_level(m) and not isinstance(node, ir.Const):
        m.found.deciding.add(m.frame.source.path)
    return value, Truth(true, false)


def _is_loaded_top_level(m: Machine) -> bool:
    return m.frame.closure is None and m.frame.source.path != m.process.path and not m.frame.source.origin


def negation(m: Machine, node: ir.Not) -> Value:
    test = condition(m, node.operand)[1]
    return Truth(test.false, test.true)


def _fork(
    m: Machine, test: Truth, blanks: list[Blank], if_true: Callable[[], Value], if_false: Callable[[], Value]
) -> Value:
    def take(side: bool) -> Value:
        m.state.assume(test.true if side else test.false)
        fill(m, blanks, side)
        return if_true() if side else if_false()

    if m.state.stopped:
        return None
    m.context.branching += 1
    value = m.each([side for side, checks in ((True, test.true), (False, test.false)) if checks is not None], take)
    m.context.branching -= 1
    return value


def conjunction(m: Machine, node: ir.And, *, as_test: bool = False) -> Value:
    blanks, (left, test) = blanks_in(m, node.left), condition(m, node.left)
    if as_test:
        return _fork(m, test, blanks, lambda: condition(m, node.right)[1], lambda: False)
    false = left if test.true is None else None  # None stands for any false value
    return _fork(m, test, blanks, lambda: m.run(node.right), lambda: false)


def disjunction(m: Machine, node: ir.Or, *, as_test: bool = False) -> Value:
    blanks = blanks_in(m, node.left)
    if as_test:
        return _fork(m, condition(m, node.left)[1], blanks, lambda: True, lambda: condition(m, node.right)[1])
    left, test = condition(m, node.left, as_test=False)
    kept = True if isinstance(left, Truth) else join([option for option in options(left) if option] or [True])
    value = _fork(m, test, blanks, lambda: kept, lambda: m.run(node.right))
    return with_default(m, value, kept, id(node))


def branch(m: Machine, node: ir.If, *, valued: bool = True) -> Value:
    state = m.state
    checkpoint = state.checkpoint()
    paths: list[Path] = []
    m.context.branching += 1
    for guard, body in node.arms:
        blanks, test = blanks_in(m, guard), condition(m, guard)[1]
        if state.stopped:
            paths.append(state.path(checkpoint))
            break
        if test.true is not None:
            start = state.checkpoint()
            state.assume(test.true)
            if blanks:
                fill(m, blanks, True)
            value = m.run(body)
            paths.append(state.path(checkpoint, value if valued else None, start))
            state.undo(start)
        if test.false is None:
            break
        state.assume(test.false)
        if blanks:
            fill(m, blanks, False)
    else:
        start = state.checkpoint()
        value = m.run(node.otherwise)
        paths.append(state.path(checkpoint, value if valued else None, start))
    m.context.branching -= 1
    value = state.merge(checkpoint, paths) if paths else None
    state.close(checkpoint)
    return m.arguments.mixed(value, id(node)) if valued else value


def breakable(m: Machine, node: ir.Breakable) -> Value:
    frame, outer, leaving = m.frame, m.frame.jumps, m.landing()
    frame.jumps = {**outer, "break": leaving}
    m.run(node.body)
    frame.jumps = outer
    return m.arrive(leaving, None)


def attempt(m: Machine, node: ir.Try) -> Value:
    state, outer = m.state, m.context.catching
    inside = m.landing()
    m.context.catching, checkpoint = inside, inside.checkpoint
    untouched = state.path(checkpoint)
    landings = [(landing, len(landing.paths)) for landing in m.frame.jumps.values()]
    m.run(node.body)
    ends, passed_through = [state.path(checkpoint)], state.passed_through(checkpoint)
    inside.paths[:] = folded(inside.paths)
    if node.handlers:
        # The body may fail anywhere, so a handler sees any of its writes and none of its checks.
        state.merge(checkpoint, [untouched, *(path.going_on() for path in (ends[0], *inside.paths))])
        for cell, values in passed_through.items():
            state.admit(cell, *values)
    m.context.branching += 1
    for handler in node.handlers:
        start = state.checkpoint()
        m.run(handler)
        ends.append(state.path(checkpoint))
        state.undo(start)
    m.context.branching -= 1
    m.context.catching = outer
    if node.final and (inside.paths or all(end.stopped for end in ends)):
        state.merge(checkpoint, [path.going_on() for path in (*ends, *inside.paths)])
        _run_on_the_way(m, node.final, [path for landing, count in landings for path in landing.paths[count:]])
    state.merge(checkpoint, ends)
    state.close(checkpoint)
    if node.final and not state.stopped:
        m.run(node.final)
    return None


def _run_on_the_way(m: Machine, final: ir.Expr, jumps: list[Path]) -> None:
    """A jump out of a `try` lands with what its `finally` has changed."""
    start = m.state.checkpoint()
    m.run(final)
    changes = {cell: cell.held for cell in m.state.earlier(start)}
    m.state.close(start)
    for path in jumps:
        path.changes = path.changes | changes


def jump(m: Machine, node: ir.Jump) -> Value:
    value = m.run(node.value)
    target = m.frame.jumps.get(node.kind)
    if node.kind == "throw":
        _note_thrown(m, value)
    if not m.state.stopped and (target or node.kind in ("return", "throw")):
        m.jump(target, value)
    return value


def _note_thrown(m: Machine, value: Value) -> None:
    m.escapes.lose(value)  # a library may catch it
    if m.context.catching:
        objects = [each for each in options(value) if type(each) is Record and each.kind in ("instance", "data")]
        for each in objects:
            m.escapes.thrown[each.parents or m.place] = each
        held = taint(value, *(field for each in objects for field in each.values()))
        m.escapes.thrown |= {m.arguments[hole].label: hole for hole in ARGUMENT.findall(held)}


def caught(m: Machine, node: ir.Caught) -> Value:
    """A library's error, or any that the script has thrown. Which handler takes which is not worked out."""
    thrown = m.escapes.thrown.values()
    text = m.derived("thrown", UNKNOWN, *(each for each in thrown if isinstance(each, str)))
    return join([text, *(each for each in thrown if isinstance(each, Record))])


def yielding(m: Machine, node: ir.Yield) -> Value:
    value = m.state.settled(m.run(node.value), m.state.checks)
    m.frame.yielded = [*(m.frame.yielded or ()), value]
    if (returns := m.frame.jumps.get("return")) and not m.state.stopped:  # its caller goes on from here too
        returns.paths.append(m.state.leave(returns.checkpoint))
    return UNKNOWN
