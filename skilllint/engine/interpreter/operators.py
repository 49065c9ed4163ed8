"""Operators and comparisons."""

from skilllint.engine import ir
from skilllint.engine.domain.guards import one_of
from skilllint.engine.domain.lists import bounded
from skilllint.engine.domain.spelling import concatenated
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Api,
    Arguments,
    Choice,
    Closure,
    List,
    Record,
    Text,
    Truth,
    Value,
    join,
    taint,
)
from skilllint.engine.effects.matching import confined, same_text
from skilllint.engine.interpreter.functions import listen
from skilllint.engine.interpreter.members import own_member
from skilllint.engine.interpreter.models.collections import is_among, is_subset
from skilllint.engine.machine.contents import items_of, present, with_default
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import NUMBER, UNKNOWN

_TESTS = ("<", ">", "<=", ">=", "instanceof", "is")
_SPECIAL = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "|": "__or__", "&": "__and__"}


def operation(m: Machine, node: ir.Operation) -> Value:
    if node.operator == "??":
        return or_default(m, m.run(node.operands[0]), node.operands[1])
    if node.operator == "?.":
        return None if m.state.stopped else join(_perhaps(m, node.operands[0]) or [UNKNOWN])
    return operate(m, node.operator, [m.run(operand) for operand in node.operands])


def or_default(m: Machine, value: Value, default: ir.Expr) -> Value:
    if m.state.stopped:
        return None
    return with_default(m, join([*present(value), *_perhaps(m, default)] or [UNKNOWN]), value, id(default))


def _perhaps(m: Machine, node: ir.Expr) -> list[Value]:
    """Follow code that may not run, and give its value unless it can't end. What it checks holds for that alone."""
    if type(node) is ir.Const:
        return [node.value]
    state, found = m.state, []
    checks = state.checks

    def run(is_run: bool) -> None:
        if is_run:
            value = m.run(node)
            if not state.stopped:
                found.append(value if state.checks is checks else state.settled(value, state.checks))

    m.context.branching += 1
    m.each((True, False), run)
    m.context.branching -= 1
    return found


def operate(m: Machine, operator: str, operands: list[Value]) -> Value:
    if operator in _TESTS:
        return _ordered(m, operator, operands)
    if operator == "either":
        return join(operands)
    if len(operands) != 2:
        if operator == "~" and _is_position(operands[0]):
            return _ordered(m, ">=", [operands[0], 0])
        return NUMBER if operator in ("-", "+", "~") else m.derived(operator, UNKNOWN, *operands)
    left, right = operands
    if isinstance(left, Record) and (special := _SPECIAL.get(operator)) and own_member(m, left, special):
        return m.invoke_method(left, special, Arguments((right,)))
    found = present(left) + present(right)
    if closures := [option for option in found if isinstance(option, Closure)]:  # a handler that is added to an event
        for closure in closures:
            listen(m, closure, Arguments())
        return join(found)
    if objects := [option for option in found if isinstance(option, Api) and option.kept is None]:
        if operator == "|" and all(isinstance(option, Api) for option in found):
            return join(found)  # flags
        if operator == "+" and all(isinstance(option, Api) and not option.called for option in found):
            return join(found)  # a library's functions, added to one delegate
        if not any(isinstance(option, (str, Text)) and option not in (NUMBER, UNKNOWN) for option in found):
            return objects[0]  # arithmetic on an array gives another
    if operator == "+" and any(isinstance(option, List) for option in found):
        return m.state.new_list(bounded((*items_of(m, left), *items_of(m, right))))
    if all(isinstance(option, (int, Truth)) or option == NUMBER for option in found):
        return NUMBER
    if operator == "+":
        return concatenated(operands)
    return m.language.operate(m, operator, left, right)


def _is_position(value: Value) -> bool:
    return isinstance(value, Truth) and value.text == NUMBER


def _ordered(m: Machine, operator: str, operands: list[Value]) -> Truth:
    """Of all orderings, only those of two sets, and of `indexOf` and the first position, say anything."""
    left, right = operands[0], operands[-1]
    if isinstance(left, List) and operator[0] in "<>":
        return is_subset(m, left, right) if operator[0] == "<" else is_subset(m, right, left)
    if not isinstance(left, Truth) or not _is_position(left):
        return MAYBE
    if (operator, right) in ((">=", 0), (">", -1)):
        return _opposite(left)
    return Truth(left.true, left.false) if (operator, right) == ("<", 0) else MAYBE


def _opposite(test: Truth) -> Truth:
    return Truth(test.false or NO_CHECKS, test.true or NO_CHECKS)


def _are_held_as_one(m: Machine, left: Value, right: Value) -> bool:
    """`null` and `undefined`, `1` and `true`, or the false values of `a and b`, which a strict test tells apart."""
    for one, other in ((left, right), (right, left)):
        if type(one) is Choice and other in ("", 0) and None in one.options and not taint(one):
            return True
    if left is None and right is None:
        return not m.language.semantics.nothing_is_a_value
    return isinstance(left, int) and type(left) is not type(right) and left == right


def compare(m: Machine, node: ir.Compare) -> Value:
    left = m.run(node.left)
    if node.operator == "==":
        right = m.run(node.right)
        if isinstance(left, Truth) and left.text == NUMBER:
            return _ordered(m, "<", [left, 0]) if right == -1 else MAYBE
        if isinstance(left, Truth) and right is None and m.vocabulary.groups.get("matched"):
            return MAYBE  # a match that has a member for its success is there either way
        if _are_held_as_one(m, left, right):
            return MAYBE
        if isinstance(left, Truth) and (right is None or right is False):
            return _opposite(left)  # `re.match(...) is None`
        return left if isinstance(left, Truth) and right is True else same_text(m, left, right)
    if isinstance(node.right, ir.ListOf) and not any(isinstance(item, ir.Spread) for item in node.right.items):
        return one_of(left, [m.run(item) for item in node.right.items])
    container = m.run(node.right)
    if isinstance(container, List) and not taint(left) and (inside := confined(m, container)):
        return Truth(inside, NO_CHECKS)  # a folder is among the path's parents
    return is_among(left, container)
