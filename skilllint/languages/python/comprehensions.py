"""Python's comprehensions and generator expressions."""

from functools import partial

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Value
from skilllint.engine.interpreter.callbacks import for_one, mapped
from skilllint.engine.interpreter.listeners import exhaust
from skilllint.engine.interpreter.models.collections import characters
from skilllint.engine.lowering import Lowering, consumed, inner, parts
from skilllint.engine.machine.machine import Machine
from skilllint.model.records import record


@record
class Mapped(ir.Extension):
    """`[element for target in source]`, which keeps the order of a command line's words."""

    target: ir.Expr
    source: ir.Expr
    element: ir.Expr


def lower(low: Lowering, node: Node, quantifier: str = "") -> ir.Expr:
    """`quantifier` is `all` or `any`, if that is given the elements."""
    made = _elements(low, node, quantifier)
    is_kept = node.type == "generator_expression" and node.parent is not None and node.parent.type == "assignment"
    return ir.Operation("either", [made, ir.ListOf([])]) if is_kept else made  # it may have been used up


def _elements(low: Lowering, node: Node, quantifier: str) -> ir.Expr:
    element, *clauses = parts(node)
    if element.type == "pair" or [clause.type for clause in clauses].count("for_in_clause") != 1:
        return _as_loops(low, node, element, clauses)
    loop, *filters = clauses
    value = _verdict(low, filters, low(element), quantifier) if quantifier else _inside(low, filters, low(element))
    return ir.Scoped(Mapped(low.field(loop, "left"), consumed(low.field(loop, "right")), value))


def _verdict(low: Lowering, filters: list[Node], test: ir.Expr, quantifier: str) -> ir.Expr:
    """An element that a filter leaves out is not tested: it passes for `all`, and fails for `any`."""
    for clause in reversed(filters):
        kept = inner(low, clause)
        test = ir.Not(ir.And(kept, ir.Not(test))) if quantifier == "all" else ir.Not(ir.Not(ir.And(kept, test)))
    return test


def _as_loops(low: Lowering, node: Node, element: Node, clauses: list[Node]) -> ir.Expr:
    result = ir.Name("\0result", node.byte_range)
    if element.type == "pair":
        empty: ir.Expr = ir.RecordOf([])
        add: ir.Expr = ir.Assign(
            ir.Index(result, low.field(element, "key"), node.byte_range), low.field(element, "value")
        )
    else:
        empty, add = (
            ir.ListOf([]),
            ir.Call(ir.Member(result, "append", node.byte_range), [low(element)], [], node.byte_range),
        )
    return ir.Scoped(ir.Block([ir.Assign(result, empty), _inside(low, clauses, add), result]))


def _inside(low: Lowering, clauses: list[Node], body: ir.Expr) -> ir.Expr:
    for clause in reversed(clauses):
        if clause.type == "if_clause":
            body = ir.If([(inner(low, clause), body)], ir.NOTHING)
        else:
            body = ir.ForEach(low.field(clause, "left"), consumed(low.field(clause, "right")), body)
    return body


def run(m: Machine, node: Mapped) -> Value:
    def element(value: Value) -> Value:
        m.assign(node.target, value)
        return m.run(node.element)

    source = characters(m, m.run(node.source))
    if m.state.stopped:
        return None
    result = mapped(m, source, lambda value: for_one(m, partial(element, value)))
    exhaust(m, source)
    return result
