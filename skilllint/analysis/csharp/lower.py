"""C#'s syntax tree, lowered to `ir`. Namespaces are dropped, and a class's fields are shared by all its objects."""

from tree_sitter import Node

from skilllint.analysis.flow import ir, lowering
from skilllint.analysis.flow.calls import CONSTRUCTOR
from skilllint.analysis.flow.lowering import Lowering, parts, switched, text_of, unescaped
from skilllint.analysis.flow.values import MAYBE
from skilllint.analysis.source import Source
from skilllint.analysis.syntax import parse
from skilllint.analysis.text import NUMBER, UNKNOWN

_TYPES = ("class_declaration", "struct_declaration", "record_declaration")
_NAMESPACES = frozenset(
    {
        "System",
        "IO",
        "Net",
        "Http",
        "Diagnostics",
        "Text",
        "Json",
        "Linq",
        "Threading",
        "Tasks",
        "RegularExpressions",
        "Collections",
        "Generic",
        "Sockets",
        "Compression",
    }
)
_UNDECIDED = ir.Const(MAYBE)


def lower(source: Source) -> tuple[ir.Expr, list[Node]]:
    root = parse(source.data, "csharp").root_node
    low = Lowering(source, RULES)
    members = _flattened(root)
    mains = [
        ir.Call(ir.Member(ir.Name(low.field_text(kind, "name"), kind), "Main", kind), [ir.Name("args", kind)], [], root)
        for kind in members
        if kind.type in _TYPES and any(low.field_text(each, "name") == "Main" for each in _members(kind))
    ]
    return ir.Block([_hoisted(low, members), *mains]), lowering.syntax_errors(root)


def _flattened(node: Node) -> list[Node]:
    wrappers = ("global_statement", "namespace_declaration", "declaration_list", "file_scoped_namespace_declaration")
    children = [child for child in parts(node) if child != node.child_by_field_name("name")]
    return [found for child in children for found in (_flattened(child) if child.type in wrappers else [child])]


def _members(kind: Node) -> list[Node]:
    body = kind.child_by_field_name("body")
    return parts(body) if body else []


def _hoisted(low: Lowering, children: list[Node]) -> ir.Expr:
    first = ("using_directive", "local_function_statement", "method_declaration", *_TYPES, "enum_declaration")
    return ir.Block(low.all(sorted(children, key=lambda child: child.type not in first)))


def _last_name(low: Lowering, node: Node | None) -> str:
    """`File` for `System.IO.File`, and `List` for `List<string>`."""
    return low.text(node).partition("<")[0].rstrip("?").rpartition(".")[2].strip() if node else ""


def _using(low: Lowering, node: Node) -> ir.Expr:
    named = ir.Name(_last_name(low, parts(node)[-1] if parts(node) else None), node)
    if any(child.type == "static" for child in node.children):
        return ir.ImportAll(named)
    return ir.Assign(ir.Name(alias, node), named) if (alias := low.field_text(node, "name")) else ir.NOTHING


def _string(low: Lowering, node: Node) -> ir.Expr:
    is_plain = "@" not in low.text(node)[:2] and '"""' not in low.text(node)[:5]
    pieces: list[ir.Expr] = []
    for child in node.named_children:
        if child.type == "interpolation":
            pieces += low.all([part for part in parts(child) if not part.type.startswith("interpolation_")])
        elif child.type.endswith(("content", "escape_sequence")):
            pieces.append(ir.Const(unescaped(low.text(child), keep_unknown=False) if is_plain else low.text(child)))
    return text_of(pieces)


def _access(low: Lowering, node: Node) -> ir.Expr:
    name = _last_name(low, node.child_by_field_name("name"))
    if node.type == "member_binding_expression":  # the part after `?.`
        return ir.Member(ir.Name("\0accessed", node), name, node)
    owner = low.field(node, "expression")
    if isinstance(owner, ir.Name) and (owner.name in _NAMESPACES or owner.name == "this"):
        return ir.Name(name, node, ir.Binding.NEAREST)
    return ir.Member(owner, name, node)


def _conditional_access(low: Lowering, node: Node) -> ir.Expr:
    return ir.Block([ir.Assign(ir.Name("\0accessed", node), low.field(node, "condition")), low(parts(node)[-1])])


def _arguments(low: Lowering, listed: Node | None) -> tuple[list[ir.Expr], list[tuple[str | None, ir.Expr]]]:
    given = [
        (low.field_text(each, "name"), low(parts(each)[-1]))
        for each in (parts(listed) if listed else ())
        if parts(each)
    ]
    return [value for name, value in given if not name], [(name, value) for name, value in given if name]


def _invocation(low: Lowering, node: Node) -> ir.Expr:
    callee, listed = low.field(node, "function"), node.child_by_field_name("arguments")
    arguments, keywords = _arguments(low, listed)
    outs = [
        index
        for index, each in enumerate(parts(listed) if listed else ())
        if each.children and each.children[0].type == "out"
    ]
    if not (outs and isinstance(callee, ir.Member) and outs[-1] < len(arguments)):
        return ir.Call(callee, arguments, keywords, node)
    # `TryParse(text, out var n)` and `TryGetValue(key, out var v)`
    target = arguments.pop(outs[-1])
    call = ir.Call(callee, arguments, keywords, node)
    value = ir.Index(callee.owner, arguments[0], node) if callee.name.startswith("TryGet") and arguments else call
    return ir.Block([ir.Assign(target, value), _UNDECIDED])


def _creation(low: Lowering, node: Node) -> ir.Expr:
    written = node.child_by_field_name("type")
    declaration = node.parent.parent if node.parent else None
    kind = _last_name(low, written or (declaration.child_by_field_name("type") if declaration else None))
    arguments, keywords = _arguments(low, next((child for child in parts(node) if child.type == "argument_list"), None))
    initial = [each for child in parts(node) if child.type == "initializer_expression" for each in parts(child)]
    fields = [each for each in initial if each.type == "assignment_expression"]
    keywords += [(low.field_text(each, "left").strip('["]'), low.field(each, "right")) for each in fields]
    if len(fields) < len(initial):
        arguments = [ir.ListOf(low.all(initial))]
    return ir.Call(ir.Name(kind, node), arguments, keywords, node)


def _element(low: Lowering, node: Node) -> ir.Expr:
    owner = low.field(node, "expression") if node.type == "element_access_expression" else ir.Name("\0accessed", node)
    key = next((parts(each)[-1] for each in parts(node.child_by_field_name("subscript") or node) if parts(each)), None)
    if key and key.type == "range_expression":
        return ir.Slice(owner, low(key.children[0]) if key.children[0].is_named else ir.NOTHING, ir.NOTHING)
    return ir.Index(owner, low(key), node)


def _declaration(low: Lowering, node: Node) -> ir.Expr:
    declared = [parts(child) for child in parts(node) if child.type == "variable_declarator"]
    return ir.Block(
        [ir.Assign(_local(low, each[0]), low(each[-1]) if each[1:] else ir.NOTHING) for each in declared if each]
    )


def _local(low: Lowering, node: Node) -> ir.Expr:
    if node.type == "declaration_expression":
        return _local(low, parts(node)[-1])
    return ir.ListOf([_local(low, child) for child in parts(node)]) if parts(node) else ir.Name(low.text(node), node)


def _assignment(low: Lowering, node: Node) -> ir.Expr:
    operator, left, right = low.field_text(node, "operator"), low.field(node, "left"), low.field(node, "right")
    return ir.Assign(left, right) if operator == "=" else ir.Update(left, operator[:-1], right)


def _unary(low: Lowering, node: Node) -> ir.Expr:
    operand, kinds = lowering.inner(low, node), [child.type for child in node.children]
    if "++" in kinds or "--" in kinds:
        return ir.Assign(operand, ir.Const(NUMBER))
    return ir.Not(operand) if kinds[0] == "!" else operand if kinds[-1] == "!" else ir.Operation("-", [operand])


def _pattern(low: Lowering, node: Node, subject: ir.Expr) -> ir.Expr:
    children = parts(node)
    if node.type == "constant_pattern":
        return ir.Compare("==", subject, lowering.inner(low, node))
    if node.type in ("negated_pattern", "parenthesized_pattern") and children:
        test = _pattern(low, children[0], subject)
        return ir.Not(test) if node.type == "negated_pattern" else test
    if node.type in ("or_pattern", "and_pattern") and len(children) == 2:
        return lowering.comparison(
            node.type.removesuffix("_pattern"), *(_pattern(low, each, subject) for each in children)
        )
    name = node.child_by_field_name("name")
    return (
        ir.Const(True)
        if node.type == "discard"
        else ir.Block([ir.Assign(_local(low, name), subject) if name else subject, _UNDECIDED])
    )


def _is(low: Lowering, node: Node) -> ir.Expr:
    subject = switched(node)
    return ir.And(
        ir.Block([ir.Assign(subject, low.field(node, "expression")), ir.Const(True)]),
        _pattern(low, parts(node)[-1], subject),
    )


def _switch(low: Lowering, node: Node) -> ir.Expr:
    cases: list[tuple[list[ir.Expr] | None, list[ir.Expr]]] = []
    for section in parts(node.child_by_field_name("body") or node):
        statements = [child for child in parts(section) if child.type.endswith(("statement", "block"))]
        labels = [child for child in parts(section) if child not in statements]
        tests = [
            _pattern(low, label, switched(node)) if label.type != "when_clause" else low(label) for label in labels
        ]
        cases.append((tests or None, low.all(statements)))
    return lowering.switch(low.field(node, "value"), node, cases)


def _switch_expression(low: Lowering, node: Node) -> ir.Expr:
    subject, *arms = parts(node)
    lowered = [(_pattern(low, parts(arm)[0], switched(node)), low(parts(arm)[-1])) for arm in arms if parts(arm)]
    return ir.Block([ir.Assign(switched(node), low(subject)), ir.If(lowered, ir.Jump("throw", ir.NOTHING))])


def _if(low: Lowering, node: Node) -> ir.Expr:
    return ir.If([(low.field(node, "condition"), low.field(node, "consequence"))], low.field(node, "alternative"))


def _loop(low: Lowering, node: Node) -> ir.Expr:
    steps = low.all([*node.children_by_field_name("initializer"), *node.children_by_field_name("update")])
    test = low.field(node, "condition")
    return ir.Block([*steps, ir.Loop(ir.Const(True) if test is ir.NOTHING else test, low.field(node, "body"))])


def _for_each(low: Lowering, node: Node) -> ir.Expr:
    return ir.ForEach(
        _local(low, node.child_by_field_name("left") or node), low.field(node, "right"), low.field(node, "body")
    )


def _try(low: Lowering, node: Node) -> ir.Expr:
    handlers: list[ir.Expr] = []
    for clause in parts(node):
        if clause.type == "catch_clause":
            caught = ir.Name(low.field_text(parts(clause)[0], "name"), clause)
            handlers.append(ir.Block([ir.Assign(caught, ir.Const(UNKNOWN)), low.field(clause, "body")]))
    final = next((lowering.inner(low, clause) for clause in parts(node) if clause.type == "finally_clause"), None)
    return ir.Try(low.field(node, "body"), handlers, final)


def _function(low: Lowering, node: Node) -> ir.Function:
    listed = node.child_by_field_name("parameters")
    parameters: list[ir.Parameter] = []
    for child in ([listed] if listed.type == "implicit_parameter" else parts(listed)) if listed else ():
        if child.type == "parameter":
            default = low(child.children[-1]) if any(part.type == "=" for part in child.children) else None
            parameters.append(ir.Parameter(ir.NOTHING, low.field_text(child, "name"), default))
        elif child.type in ("implicit_parameter", "identifier"):  # the second follows `params`
            parameters.append(ir.Parameter(ir.NOTHING, low.text(child), None, "*" * (child.type == "identifier")))
    body = node.child_by_field_name("body") or node.child_by_field_name("value")
    is_block = body is None or body.type == "block"
    lowered = low.later(lambda low: low(body) if is_block else ir.Jump("return", low(body)))
    return ir.Function(
        low.field_text(node, "name"), parameters, lowered, node, "this", node.type == "property_declaration"
    )


def _method(low: Lowering, node: Node) -> ir.Expr:
    name = ir.Name(CONSTRUCTOR if node.type == "constructor_declaration" else low.field_text(node, "name"), node)
    siblings = parts(node.parent) if node.parent and node.type != "local_function_statement" else [node]
    overloads = [
        each
        for each in siblings
        if each.type == node.type and low.field_text(each, "name") == low.field_text(node, "name")
    ]
    return ir.Assign(name, ir.Operation("either", [_function(low, each) for each in overloads]))


def _property(low: Lowering, node: Node) -> ir.Expr:
    accessors = node.child_by_field_name("accessors")
    bodies = [low.field(each, "body") for each in (parts(accessors) if accessors else ())]
    getters = [
        ir.Call(ir.Function("", [], lambda body=body: body, node), [], [], node)
        for body in bodies
        if body is not ir.NOTHING
    ]
    return ir.Assign(
        ir.Name(low.field_text(node, "name"), node), ir.Operation("either", [low.field(node, "value"), *getters])
    )


def _class(low: Lowering, node: Node) -> ir.Expr:
    name = low.field_text(node, "name")
    fields = [
        low.field_text(each, "name") for child in parts(node) if child.type == "parameter_list" for each in parts(child)
    ]
    unset = [ir.Assign(ir.Name(field, node), ir.Const(UNKNOWN)) for field in fields]
    return ir.Assign(
        ir.Name(name, node), ir.Class(name, [], ir.Block([*unset, _hoisted(low, _members(node))]), fields, node)
    )


def _enum(low: Lowering, node: Node) -> ir.Expr:
    names = [ir.Const(low.field_text(each, "name")) for each in _members(node)]
    return ir.Assign(ir.Name(low.field_text(node, "name"), node), ir.RecordOf([(name, name) for name in names]))


def _last(low: Lowering, node: Node) -> ir.Expr:
    return low(parts(node)[-1]) if parts(node) else ir.NOTHING


RULES = lowering.rule_table(
    {
        "block ERROR using_statement lock_statement": lambda low, node: _hoisted(low, parts(node)),
        "expression_statement parenthesized_expression await_expression arrow_expression_clause": lowering.inner,
        "collection_element expression_element when_clause as_expression": lowering.inner,
        "local_declaration_statement field_declaration cast_expression argument checked_statement": _last,
        "array_creation_expression implicit_array_creation_expression": _last,
        "shebang_directive ignored_directive null_literal interface_declaration empty_statement modifier": lowering.nothing,
        "attribute_list global_attribute delegate_declaration array_type": lowering.nothing,
        "using_directive": _using,
        "identifier this": lowering.identifier(ir.Binding.NEAREST),
        "predefined_type generic_name qualified_name": lambda low, node: ir.Name(_last_name(low, node), node),
        "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal": _string,
        "integer_literal real_literal": lowering.integer,
        "boolean_literal": lambda low, node: ir.Const(low.text(node) == "true"),
        "typeof_expression default_expression": lowering.constant(UNKNOWN),
        "initializer_expression collection_expression tuple_expression": lambda low, node: ir.ListOf(
            low.all(parts(node))
        ),
        "spread_element": lambda low, node: ir.Spread(lowering.inner(low, node)),
        "member_access_expression member_binding_expression": _access,
        "conditional_access_expression": _conditional_access,
        "element_access_expression element_binding_expression": _element,
        "invocation_expression": _invocation,
        "object_creation_expression implicit_object_creation_expression": _creation,
        "variable_declaration": _declaration,
        "declaration_expression": _local,
        "assignment_expression": _assignment,
        "binary_expression": lowering.binary,
        "prefix_unary_expression postfix_unary_expression": _unary,
        "is_pattern_expression": _is,
        "if_statement conditional_expression": _if,
        "switch_statement": _switch,
        "switch_expression": _switch_expression,
        "for_statement while_statement": _loop,
        "do_statement": lambda low, node: ir.Loop(
            _UNDECIDED, ir.Block([low.field(node, "body"), low.field(node, "condition")])
        ),
        "foreach_statement": _for_each,
        "try_statement": _try,
        "return_statement": lowering.jump("return"),
        "throw_statement throw_expression": lowering.jump("throw"),
        "break_statement": lowering.jump("break"),
        "continue_statement": lowering.jump("continue"),
        "yield_statement": lambda low, node: ir.Yield(lowering.inner(low, node)),
        "lambda_expression": _function,
        "local_function_statement method_declaration constructor_declaration": _method,
        "property_declaration": _property,
        " ".join(_TYPES): _class,
        "enum_declaration": _enum,
    }
)
