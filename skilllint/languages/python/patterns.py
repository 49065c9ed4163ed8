"""Python's `match` and its patterns."""

from collections.abc import Iterator

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.lowering import Lowering, has_token, parts, parts_of_field, switched

_LITERALS = ("string", "integer", "none", "true", "false")


def match(low: Lowering, node: Node) -> ir.Expr:
    subject, written = switched(node), low.all(node.children_by_field_name("subject"))
    arms = []
    for case in parts_of_field(node, "body"):
        patterns = [child for child in parts(case) if child.type == "case_pattern"]
        test = (_sequence if has_token(case, ",") else _only)(low, patterns, subject, case)
        guard = case.child_by_field_name("guard")
        arms.append((ir.And(test, lowering.inner(low, guard)) if guard else test, low.field(case, "consequence")))
    value = written[0] if len(written) == 1 and not has_token(node, ",") else ir.ListOf(written)
    return ir.Block([ir.Assign(subject, value), ir.If(arms, ir.NOTHING)])


def _only(low: Lowering, patterns: list[Node], subject: ir.Expr, at: Node) -> ir.Expr:
    return _pattern(low, patterns[0], subject) if len(patterns) == 1 else _captures(low, patterns, subject)


def _pattern(low: Lowering, node: Node, subject: ir.Expr) -> ir.Expr:
    if not (children := parts(node)):
        return ir.Const(True)
    first, inside = children[0], parts(children[0])
    if first.type == "dotted_name" and len(inside) == 1:
        return ir.Block([ir.Assign(low(inside[0]), subject), ir.Const(True)])
    if first.type == "as_pattern" and len(inside) == 2:
        return ir.Block([ir.Assign(low(inside[1]), subject), _pattern(low, inside[0], subject)])
    if first.type in ("list_pattern", "tuple_pattern"):
        is_bracketed = first.type == "tuple_pattern" and len(inside) == 1 and not has_token(first, ",")
        return (_only if is_bracketed else _sequence)(low, inside, subject, first)
    choice = first if first.type == "union_pattern" else node
    # A sign and a wildcard are no nodes of their own.
    if all(literal.type in _LITERALS for literal in parts(choice)) and not has_token(choice, "-", "_"):
        return ir.Compare("in", subject, ir.ListOf(low.all(parts(choice))))
    return _captures(low, [node], subject)


def _sequence(low: Lowering, patterns: list[Node], subject: ir.Expr, at: Node) -> ir.Expr:
    """Each pattern is held against its own element, as far as positions can be counted."""
    test: ir.Expr = ir.UNDECIDED
    for position, pattern in enumerate(patterns):
        if has_token(pattern, "splat_pattern"):
            rest = ir.Slice(subject, ir.Const(position), ir.NOTHING)
            named = [ir.Assign(low(name), rest) for name in _captured_names(pattern)]
            return ir.And(test, lowering.after(named, _captures(low, patterns[position + 1 :], subject)))
        test = ir.And(test, _pattern(low, pattern, ir.Index(subject, ir.Const(position), at.byte_range)))
    return test


def _captures(low: Lowering, patterns: list[Node], subject: ir.Expr) -> ir.Expr:
    """Any name in a pattern may get any part of the subject."""
    part = ir.Operation("either", [subject, ir.Operation("pattern", [subject])])
    names = [name for pattern in patterns for name in _captured_names(pattern)]
    return ir.Block([*(ir.Assign(low(name), part) for name in names), ir.UNDECIDED])


def _captured_names(pattern: Node) -> Iterator[Node]:
    waiting = [pattern]
    while waiting:
        node = waiting.pop()
        if node.type == "identifier":
            yield node
        elif node.type in ("class_pattern", "keyword_pattern"):  # these start with a name that is only looked up
            waiting += parts(node)[1:]
        elif node.type != "dotted_name" or node.named_child_count == 1:
            waiting += parts(node)
