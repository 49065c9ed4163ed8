"""Lowers functions and classes, and the bodies in which they are hoisted."""

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.lowering import Lowering, has_token, parts, parts_of_field
from skilllint.languages.javascript.targets import lower_target

HOISTED = ("function_declaration", "generator_function_declaration", "import_statement")


def lower_statements(low: Lowering, node: Node) -> ir.Expr:
    hoisted, others = [], []
    for child in parts(node):
        kind = child.type
        if kind == "export_statement":
            kind = (child.child_by_field_name("declaration") or child).type
        if kind in HOISTED:
            hoisted.append(child)
        else:
            others.append(child)
    return ir.Block(low.all(hoisted + others))


def _parameter(low: Lowering, node: Node) -> ir.Parameter:
    default = node.child_by_field_name("value")
    target = lower_target(low, node.child_by_field_name("pattern") or node, ir.Binding.LOCAL)
    lowered = low(default) if default else None
    if isinstance(target, ir.Default):
        target, lowered = target
    gathers = "*" if isinstance(target, ir.Spread) else ""
    target = target.value if isinstance(target, ir.Spread) else target
    return ir.Parameter(target, target.name if isinstance(target, ir.Name) else "", lowered, gathers)


def lower_function(low: Lowering, node: Node) -> ir.Function:
    only = node.child_by_field_name("parameter")
    written = [only] if only else parts_of_field(node, "parameters")
    parameters = [_parameter(low, child) for child in written if low.field_text(child, "pattern") != "this"]
    is_arrow = node.type == "arrow_function"
    if not parameters and not is_arrow:
        parameters = [ir.Parameter(ir.NOTHING, "arguments", None, "*")]
    body = low.later(lambda low: _body(low, node, written))
    name = low.field_text(node, "name")
    tokens = {child.type for child in node.children}
    return ir.Function(
        name,
        parameters,
        body,
        node.byte_range,
        "" if is_arrow else "this",
        "get" in tokens,
        "async" in tokens or "*" in tokens,
        "*" in tokens,
    )


def function_value(low: Lowering, node: Node) -> ir.Expr:
    """An expression's own name is seen only inside it."""
    function = lower_function(low, node)
    if function.name and low.source.data.count(function.name.encode(), *node.byte_range) > 1:
        return ir.Scoped(ir.Assign(ir.Name(function.name, node.byte_range), function))
    return function


def _body(low: Lowering, function: Node, parameters: list[Node]) -> ir.Expr:
    body = function.child_by_field_name("body")
    if body is None or body.type != "statement_block":
        return ir.Jump("return", low(body))
    # In TypeScript, `constructor(private name)` also sets a field.
    fields = [each for each in parameters if has_token(each, "accessibility_modifier", "readonly")]
    this, names = ir.Name("this", body.byte_range), [low.field_text(field, "pattern") for field in fields]
    sets = [ir.Assign(ir.Member(this, name, body.byte_range), ir.Name(name, body.byte_range)) for name in names]
    return ir.Block([*sets, lower_statements(low, body)])


def lower_class(low: Lowering, node: Node) -> ir.Expr:
    heritage = [part for child in parts(node) if child.type == "class_heritage" for part in parts(child)]
    bases = [low(part.child_by_field_name("value") or part) for part in heritage if part.type != "implements_clause"]
    members: list[ir.Expr] = []
    first = _decorators(low, node)
    fields: list[ir.Expr] = []
    for child in sorted(parts_of_field(node, "body"), key=lambda child: child.type != "method_definition"):
        key = child.child_by_field_name("name") or child.child_by_field_name("property")
        name = low.text(key) if key else ""
        first += lowering.calls_in(low, key, "call_expression")
        value = lower_function(low, child) if child.type == "method_definition" else low.field(child, "value")
        if isinstance(value, ir.Function):
            value = value._replace(receiver="this")
        elif value is not ir.NOTHING and not has_token(child, "static"):  # worked out anew for each object
            fields.append(ir.Assign(ir.Member(ir.Name("this", child.byte_range), name, child.byte_range), value))
            # The class shows it too, for an object that is made out of our sight. That must overwrite nothing.
            value = value if isinstance(value, ir.Const) else ir.If([(ir.UNDECIDED, value)], ir.NOTHING)
        if child.type == "class_static_block":
            members.append(low.field(child, "body"))
        elif has_token(child, "set"):  # kept beside the getter, as a special method
            members.append(ir.Assign(ir.Name(ir.SETTER + name, child.byte_range), value))
        else:
            members.append(
                ir.Assign(ir.Name(ir.CONSTRUCTOR if name == "constructor" else name, child.byte_range), value)
            )
    if fields:
        filling = ir.Function("", [], lambda: ir.Block(fields), node.byte_range, "this")
        members.append(ir.Assign(ir.Name(ir.FIELDS, node.byte_range), filling))
    return lowering.after(first, ir.Class(low.field_text(node, "name"), bases, ir.Block(members), [], node.byte_range))


def _decorators(low: Lowering, node: Node) -> list[ir.Expr]:
    """Those of a class, its members and their parameters. A function that one returns may be called for the member."""
    if b"@" not in low.source.data[node.start_byte : node.end_byte]:
        return []
    members = parts_of_field(node, "body")
    parameters = [each for member in members for each in parts_of_field(member, "parameters")]
    written = [*members, *(each for holder in (node, *members, *parameters) for each in parts(holder))]
    return [low(each) for each in written if each.type == "decorator"]
