"""Lowers what a value is bound to: a name, a member, or a pattern that takes it apart."""

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, parts


def lower_key(low: Lowering, node: Node | None) -> ir.Expr:
    if node is None or node.type in ("computed_property_name", "string"):
        return low(node)
    return ir.Const(low.text(node))


def lower_target(low: Lowering, node: Node | None, binding: ir.Binding) -> ir.Expr:
    """The left side of an assignment or declaration."""
    if node is None:
        return ir.NOTHING
    kind = node.type
    if kind in ("identifier", "shorthand_property_identifier_pattern"):
        return ir.Name(low.text(node), node.byte_range, binding)
    if kind in ("assignment_pattern", "object_assignment_pattern"):
        return ir.Default(lower_target(low, node.child_by_field_name("left"), binding), low.field(node, "right"))
    if kind == "rest_pattern":
        return ir.Spread(lower_target(low, parts(node)[0] if parts(node) else None, binding))
    if kind == "array_pattern":
        slots: list[ir.Expr] = [ir.NOTHING]
        for child in node.children:
            if child.type == ",":
                slots.append(ir.NOTHING)
            elif child.is_named and not child.is_extra:
                slots[-1] = lower_target(low, child, binding)
        return ir.ListOf(slots)
    if kind != "object_pattern":
        return low(node)
    fields: list[tuple[ir.Expr | None, ir.Expr]] = []
    for child in parts(node):
        target = lower_target(low, child.child_by_field_name("value") or child, binding)
        key = child.child_by_field_name("key") or child.child_by_field_name("left") or child
        fields.append((None, target.value) if isinstance(target, ir.Spread) else (lower_key(low, key), target))
    return ir.RecordOf(fields)
