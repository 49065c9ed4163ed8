"""C#'s patterns, and the `is` and `switch` that use them."""

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.lowering import Lowering, parts, parts_of_field, switched
from skilllint.languages.csharp.declarations import local
from skilllint.model.holes import NUMBER


def test(low: Lowering, node: Node) -> ir.Expr:
    subject = switched(node)
    return ir.Block([ir.Assign(subject, low.field(node, "expression")), _pattern(low, parts(node)[-1], subject)])


def switch(low: Lowering, node: Node) -> ir.Expr:
    cases: list[tuple[list[ir.Expr] | None, list[ir.Expr]]] = []
    for section in parts_of_field(node, "body"):
        statements = [child for child in parts(section) if child.type.endswith(("statement", "block"))]
        label = [child for child in parts(section) if child not in statements]
        cases.append(([_label(low, label, switched(node))] if label else None, low.all(statements)))
    return lowering.switch(low.field(node, "value"), node, cases)


def switch_expression(low: Lowering, node: Node) -> ir.Expr:
    subject, *written = parts(node)
    arms = [(_label(low, arm[:-1], switched(node)), low(arm[-1])) for arm in map(parts, written) if len(arm) > 1]
    return ir.Block([ir.Assign(switched(node), low(subject)), ir.If(arms, ir.Jump("throw", ir.NOTHING))])


def _label(low: Lowering, label: list[Node], subject: ir.Expr) -> ir.Expr:
    """A pattern, and the `when` that may follow it."""
    matches = _pattern(low, label[0], subject)
    return ir.And(matches, low(label[-1])) if len(label) > 1 else matches


def _pattern(low: Lowering, node: Node, subject: ir.Expr) -> ir.Expr:
    kind = node.type.removesuffix("_pattern")
    if kind == "constant":
        return ir.Compare("==", subject, lowering.inner(low, node))
    if kind == "discard":
        return ir.Const(True)
    if kind in ("negated", "parenthesized", "or", "and"):
        tests = [_pattern(low, child, subject) for child in parts(node)]
        if len(tests) == 2:
            return lowering.comparison(kind, *tests)
        if tests:
            return ir.Not(tests[0]) if kind == "negated" else tests[0]
    return lowering.after(_captures(low, node, subject), ir.UNDECIDED)


def _captures(low: Lowering, node: Node, subject: ir.Expr) -> list[ir.Expr]:
    """The variables that a pattern declares, however deep, each with its part of the subject."""
    found: list[ir.Expr] = [ir.Assign(local(low, name), subject) for name in node.children_by_field_name("name")]
    children = parts(node)
    for position, child in enumerate(children):
        part = subject
        if child.type == "parenthesized_variable_designation":
            part = ir.Index(subject, ir.Const(NUMBER), child.byte_range)
        elif node.type == "subpattern" and position:
            for name in low.text(children[0]).split("."):
                part = ir.Member(part, name, child.byte_range)
        elif node.type in ("list_pattern", "positional_pattern_clause") and child.type != "slice_pattern":
            is_counted = all(each.type != "slice_pattern" for each in children[:position])
            key = position if is_counted and node.type == "list_pattern" else NUMBER
            part = ir.Index(subject, ir.Const(key), child.byte_range)
        if child.type.endswith(("pattern", "pattern_clause", "designation")):
            found += _captures(low, child, part)
    return found
