"""C#'s syntax tree, lowered to `ir`. Namespaces are dropped."""

import re

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.ir import NOWHERE
from skilllint.engine.literals import Escapes, unescaped
from skilllint.engine.lowering import Lowering, after, calls_in, has_token, parts, parts_of_field, text_of
from skilllint.engine.source import Source
from skilllint.languages.csharp import declarations, patterns, references
from skilllint.languages.csharp.ancestry import ancestors, note_parents
from skilllint.languages.csharp.declarations import CALL, TYPES, hoisted, last_name, local
from skilllint.languages.csharp.inference import created_type, written_type
from skilllint.model.holes import NUMBER, UNKNOWN

_NAMESPACES = re.compile(
    "System|IO|Net|Http|Diagnostics|Text|Json|Linq|Threading|Tasks|RegularExpressions|Collections|Generic|Sockets"
    "|Compression"
)
_ACCESSED = "\0accessed"  # the variable that holds the value before `?.`
_ESCAPES = Escapes("abefnrtv", "xH{1,4}|uH{4}|UH{8}|0", keeps_unknown=False)


def lower(source: Source, root: Node) -> ir.Program:
    note_parents(source, root)
    low = Lowering(source, RULES)
    members = _flattened(root)
    mains = [
        ir.Call(
            ir.Member(ir.Name(low.field_text(kind, "name"), kind.byte_range), "Main", kind.byte_range),
            [ir.Name("args", kind.byte_range)],
            [],
            NOWHERE,
        )
        for kind in members
        if declarations.holds_main(low, kind)
    ]
    return lowering.program(ir.Block([hoisted(low, members), *mains]), root, source)


def _flattened(node: Node) -> list[Node]:
    wrappers = ("global_statement", "namespace_declaration", "declaration_list", "file_scoped_namespace_declaration")
    children = [child for child in parts(node) if child != node.child_by_field_name("name")]
    return [found for child in children for found in (_flattened(child) if child.type in wrappers else [child])]


def _string(low: Lowering, node: Node) -> ir.Expr:
    opening = low.text(node)[:5].lstrip("$")
    pieces: list[ir.Expr] = []
    for child in node.named_children:
        if child.type == "interpolation":
            pieces += low.all([part for part in parts(child) if not part.type.startswith("interpolation_")])
        elif child.type.endswith(("content", "escape_sequence")):
            pieces.append(ir.Const(_content(low.text(child), opening)))
    return text_of(pieces)


def _content(text: str, opening: str) -> str:
    if opening.startswith("@"):
        return text.replace('""', '"')
    return text if opening.startswith('"""') else unescaped(text, _ESCAPES)


def _type_name(low: Lowering, node: Node) -> ir.Expr:
    return ir.Name(last_name(low, node), node.byte_range)


def _access(low: Lowering, node: Node) -> ir.Expr:
    name = last_name(low, node.child_by_field_name("name"))
    if node.type == "member_binding_expression":
        return ir.Member(ir.Name(_ACCESSED, node.byte_range), name, node.byte_range)
    owner = low.field(node, "expression")
    if isinstance(owner, ir.Name) and _NAMESPACES.fullmatch(owner.name):
        return ir.Name(name, node.byte_range, ir.Binding.NEAREST)
    if name == "Replace" and written_type(low, parts(node)[0]) == "FileInfo":
        name = "ReplaceFile"  # a FileInfo is held as text, which has a `Replace` of its own
    return ir.Member(owner, name, node.byte_range)


def _conditional_access(low: Lowering, node: Node) -> ir.Expr:
    accessed = ir.Assign(ir.Name(_ACCESSED, node.byte_range), low.field(node, "condition"))
    return ir.Block([accessed, ir.Operation("?.", [low(parts(node)[-1])])])


def _invocation(low: Lowering, node: Node) -> ir.Expr:
    callee, written = low.field(node, "function"), parts_of_field(node, "arguments")
    if isinstance(callee, ir.Member) and callee.name == "Invoke" and not isinstance(callee.owner, ir.Member):
        callee = callee.owner  # a delegate
    if references.takes_boxes(low.source, callee):
        return references.call(low, callee, written, node)
    if not (written and has_token(written[-1], "out") and isinstance(callee, ir.Member)):
        return declarations.call(low, callee, written, node)
    # `TryParse(text, out var number)` and `TryGetValue(key, out var value)`
    call, target = declarations.call(low, callee, written[:-1], node), low(written[-1])
    if callee.name.startswith("TryGet") and call.arguments:
        key, owner = call.arguments[0], callee.owner
        return ir.Block([ir.Assign(target, ir.Index(owner, key, node.byte_range)), ir.Compare("in", key, owner)])
    return ir.Assign(target, call)


def _creation(low: Lowering, node: Node) -> ir.Expr:
    """`new`. The fields that an initialiser sets are passed as keywords, and its elements as one list."""
    written = [each for child in parts(node) if child.type == "argument_list" for each in parts(child)]
    call = declarations.call(low, created_type(low, node), written, node)
    initial = [each for child in parts(node) if child.type == "initializer_expression" for each in parts(child)]
    if fields := _assigned_fields(low, initial):
        return call._replace(keywords=[*call.keywords, *fields])
    return after(call.arguments, call._replace(arguments=[ir.ListOf(low.all(initial))])) if initial else call


def _array(low: Lowering, node: Node) -> ir.Expr:
    return after(calls_in(low, node.child_by_field_name("type"), CALL), lowering.last(low, node))


def _assigned_fields(low: Lowering, nodes: list[Node]) -> list[tuple[str, ir.Expr]]:
    def field(node: Node) -> tuple[str, ir.Expr]:
        computed = calls_in(low, node.child_by_field_name("left"), CALL)
        return low.field_text(node, "left").strip('["]'), after(computed, low.field(node, "right"))

    return [field(each) for each in nodes if each.type == "assignment_expression"]


def _initialiser(low: Lowering, node: Node) -> ir.Expr:
    fields = _assigned_fields(low, parts(node))
    return ir.RecordOf([(ir.Const(name), value) for name, value in fields]) if fields else lowering.listing(low, node)


def _anonymous_object(low: Lowering, node: Node) -> ir.Expr:
    """In `new { a.B, C = 1 }`, a field with no name of its own takes its value's."""
    fields: list[tuple[ir.Expr | None, ir.Expr]] = []
    name = ""
    for child in parts(node):
        if child.next_sibling and child.next_sibling.type == "=":
            name = low.text(child)
        else:
            fields.append((ir.Const(name or last_name(low, child)), low(child)))
            name = ""
    return ir.RecordOf(fields)


def _query(low: Lowering, node: Node) -> ir.Expr:
    """LINQ's `from ... select`, followed for one element."""
    steps: list[ir.Expr] = []
    for clause in parts(node):
        written = [each for each in parts(clause) if each != clause.child_by_field_name("type")]
        if clause.type == "identifier" and steps:  # `into name`
            steps[-1] = ir.Assign(local(low, clause), steps[-1])
        elif clause.type in ("from_clause", "join_clause") and len(written) > 1:
            element = ir.Index(low(written[1]), ir.Const(NUMBER), clause.byte_range)
            steps.append(ir.Assign(local(low, written[0]), element))
            for each in written[2:]:
                is_group = each.type == "join_into_clause" and parts(each)
                steps.append(ir.Assign(local(low, parts(each)[0]), low(written[1])) if is_group else low(each))
        elif clause.type == "let_clause" and written:
            steps.append(ir.Assign(local(low, written[0]), low(written[-1])))
        else:
            steps.append(ir.ListOf(low.all(written)) if clause.type == "group_clause" else ir.Block(low.all(written)))
    return ir.ListOf([ir.Scoped(ir.Block(steps))])


def _element(low: Lowering, node: Node) -> ir.Expr:
    owner = (
        low.field(node, "expression")
        if node.type == "element_access_expression"
        else ir.Name(_ACCESSED, node.byte_range)
    )
    written = parts_of_field(node, "subscript") if node.child_by_field_name("subscript") else parts(node)
    keys = [parts(each)[-1] for each in written if parts(each)]
    if keys and keys[0].type == "range_expression":
        start, stop = (low(end) if end.is_named else ir.NOTHING for end in (keys[0].children[0], keys[0].children[-1]))
        return ir.Slice(owner, start, ir.Block([stop, ir.NOTHING]))
    return ir.Index(owner, after(low.all(keys[1:]), low(keys[0]) if keys else ir.NOTHING), node.byte_range)


def _assignment(low: Lowering, node: Node) -> ir.Expr:
    operator, left, right = low.field_text(node, "operator"), low.field(node, "left"), low.field(node, "right")
    if operator != "=":
        return ir.Update(left, operator.removesuffix("="), right)
    # The objects of a class share their fields, so a new one must not wipe out what an earlier one holds.
    return ir.Update(left, "either", right) if _is_in_constructor(low, node) else ir.Assign(left, right)


def _is_in_constructor(low: Lowering, node: Node) -> bool:
    owner = next((each for each in ancestors(low.source, node) if each.type.endswith("_declaration")), None)
    return owner is not None and owner.type == "constructor_declaration"


def _unary(low: Lowering, node: Node) -> ir.Expr:
    operand, first = lowering.inner(low, node), node.children[0].type
    if has_token(node, "++", "--"):
        return ir.Assign(operand, ir.Const(NUMBER))
    if node.type == "postfix_unary_expression":  # `value!`
        return operand
    return ir.Not(operand) if first == "!" else lowering.signed("-", operand)


def _if(low: Lowering, node: Node) -> ir.Expr:
    return ir.If([(low.field(node, "condition"), low.field(node, "consequence"))], low.field(node, "alternative"))


def _loop(low: Lowering, node: Node) -> ir.Expr:
    start, update = (low.all(node.children_by_field_name(name)) for name in ("initializer", "update"))
    test = low.field(node, "condition")
    test = ir.Const(True) if test is ir.NOTHING else test
    if update:  # before the test, so that `continue` reaches it
        test = ir.Block([ir.If([(ir.UNDECIDED, ir.Block(update))], ir.NOTHING), test])
    return ir.Block([*start, ir.Loop(test, low.field(node, "body"))])


def _for_each(low: Lowering, node: Node) -> ir.Expr:
    target = local(low, node.child_by_field_name("left") or node)
    return lowering.for_each(target, low.field(node, "right"), low.field(node, "body"), "Add")


def _try(low: Lowering, node: Node) -> ir.Expr:
    handlers: list[ir.Expr] = []
    for clause in parts(node):
        if clause.type == "catch_clause":
            caught = ir.Name(low.field_text(parts(clause)[0], "name"), clause.byte_range)
            filters = [lowering.inner(low, each) for each in parts(clause) if each.type == "catch_filter_clause"]
            handlers.append(ir.Block([ir.Assign(caught, ir.Caught()), *filters, low.field(clause, "body")]))
    final = next((lowering.inner(low, clause) for clause in parts(node) if clause.type == "finally_clause"), None)
    return ir.Try(low.field(node, "body"), handlers, final)


RULES = lowering.rule_table(
    {
        "block ERROR using_statement lock_statement": lambda low, node: hoisted(low, parts(node)),
        "expression_statement parenthesized_expression arrow_expression_clause": lowering.inner,
        "await_expression": lowering.awaiting,
        "collection_element expression_element when_clause as_expression": lowering.inner,
        "local_declaration_statement field_declaration cast_expression argument checked_statement": lowering.last,
        "array_creation_expression implicit_array_creation_expression stackalloc_expression": _array,
        "shebang_directive ignored_directive null_literal": lowering.nothing,
        "attribute_list global_attribute delegate_declaration array_type empty_statement modifier": lowering.nothing,
        "using_directive": declarations.using,
        "identifier": references.identifier,
        "this": lambda low, node: ir.Name(ir.OWN_CLASS, node.byte_range),
        "base": lambda low, node: ir.Super(),
        "predefined_type alias_qualified_name generic_name qualified_name": _type_name,
        "string_literal verbatim_string_literal raw_string_literal": _string,
        "interpolated_string_expression character_literal": _string,
        "integer_literal real_literal": lowering.integer,
        "boolean_literal": lambda low, node: ir.Const(low.text(node) == "true"),
        "typeof_expression default_expression": lowering.constant(UNKNOWN),
        "initializer_expression": _initialiser,
        "anonymous_object_creation_expression": _anonymous_object,
        "query_expression": _query,
        "collection_expression tuple_expression": lowering.listing,
        "spread_element": lowering.spread,
        "member_access_expression member_binding_expression": _access,
        "conditional_access_expression": _conditional_access,
        "element_access_expression element_binding_expression": _element,
        "invocation_expression": _invocation,
        "object_creation_expression implicit_object_creation_expression": _creation,
        "variable_declaration": declarations.variables,
        "declaration_expression": local,
        "assignment_expression": _assignment,
        "binary_expression": lowering.binary,
        "prefix_unary_expression postfix_unary_expression": _unary,
        "is_pattern_expression": patterns.test,
        "if_statement conditional_expression": _if,
        "switch_statement": patterns.switch,
        "switch_expression": patterns.switch_expression,
        "for_statement while_statement": _loop,
        "do_statement": lowering.do_while,
        "foreach_statement": _for_each,
        "try_statement": _try,
        "return_statement": lowering.jump("return"),
        "throw_statement throw_expression": lowering.jump("throw"),
        "break_statement": lowering.jump("break"),
        "continue_statement": lowering.jump("continue"),
        "goto_statement": lambda low, node: ir.Call(ir.Name("goto", node.byte_range), [], [], node.byte_range),
        "labeled_statement": lowering.last,
        "yield_statement": lambda low, node: ir.Yield(lowering.inner(low, node)),
        "lambda_expression anonymous_method_expression": declarations.function,
        "local_function_statement method_declaration constructor_declaration": declarations.method,
        "operator_declaration conversion_operator_declaration indexer_declaration": declarations.operator,
        "event_declaration destructor_declaration": declarations.operator,
        "property_declaration": declarations.property_of,
        " ".join(TYPES): declarations.class_of,
        "enum_declaration": declarations.enum,
    }
)
