"""Python's syntax tree, lowered to `ir`."""

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.literals import Escapes, unescaped
from skilllint.engine.lowering import (
    Lowering,
    after,
    calls_in,
    comparison,
    has_token,
    parts,
    parts_of_field,
    switched,
    text_of,
)
from skilllint.engine.source import Source
from skilllint.languages.python import comprehensions, patterns
from skilllint.languages.python.objects import Entered, Within
from skilllint.model.holes import NUMBER, UNKNOWN

_RECEIVERS = {"staticmethod": "", "classmethod": "class"}
_CLASS_HOOKS = ("__init_subclass__", "__class_getitem__")  # which run though no object is made
_MEMBER_HOOKS = ("__init__", "__new__")  # as these do, for each member of an enumeration
_identifier = lowering.identifier(ir.Binding.LOCAL)
_ESCAPES = Escapes("abfnrtv\n\\'\"", r"xHH|uH{4}|UH{8}|[0-7]{1,3}|N\{[\w -]+\}", keeps_unknown=True)
_ESCAPES_IN_BYTES = _ESCAPES._replace(codes="xHH|[0-7]{1,3}", wraps_octal=True)


def lower(source: Source, root: Node) -> ir.Program:
    return lowering.program(lowering.sequence(Lowering(source, RULES), root), root, source)


def _statement(low: Lowering, node: Node) -> ir.Expr:
    children = node.named_children
    if len(children) != 1:
        return ir.Block(low.all(children))
    child = children[0]
    kind = child.type
    if kind == "call":
        return _call(low, child)
    if kind == "assignment":
        return _assignment(low, child)
    return ir.NOTHING if kind == "string" and not has_token(child, "interpolation") else low(child)


def _string(low: Lowering, node: Node) -> ir.Expr:
    written = low.text(node)
    if written[0] in "\"'" and "\\" not in written:  # most are this plain
        quotes = 3 if written.startswith(written[0] * 3) else 1
        return ir.Const(written[quotes:-quotes])
    children = node.children
    prefix = low.text(children[0]).lower()
    pieces: list[ir.Expr] = []
    for child in children[1:-1]:
        if child.type == "interpolation":
            nested = (
                calls_in(low, child.child_by_field_name("format_specifier"), "call") if child.child_count > 3 else ()
            )
            pieces.append(after(nested, low.field(child, "expression")))
            continue
        text = low.text(child)
        if "f" in prefix:
            text = text.replace("{{", "{").replace("}}", "}")
        pieces.append(
            ir.Const(text if "r" in prefix else unescaped(text, _ESCAPES_IN_BYTES if "b" in prefix else _ESCAPES))
        )
    return text_of(pieces)


def _call(low: Lowering, node: Node) -> ir.Expr:
    children = node.children
    callee, given = children[0], children[-1]
    kind = given.type
    if kind == "generator_expression" and (name := low.text(callee)) in ("all", "any"):
        return ir.Call(low(callee), [comprehensions.lower(low, given, name)], [], node.byte_range)
    arguments: list[ir.Expr] = []
    keywords: list[tuple[str | None, ir.Expr]] = []
    for child in given.named_children if kind == "argument_list" else [given]:
        kind = child.type
        if kind == "identifier":
            arguments.append(_identifier(low, child))
        elif kind == "keyword_argument":
            keywords.append((low.field_text(child, "name"), low.field(child, "value")))
        elif kind == "dictionary_splat":
            keywords.append((None, lowering.inner(low, child)))
        elif kind not in ("comment", "line_continuation"):
            arguments.append(low(child))
    called = _identifier(low, callee) if callee.type == "identifier" else low(callee)
    return ir.Call(called, arguments, keywords, node.byte_range)


def _attribute(low: Lowering, node: Node) -> ir.Expr:
    children = node.children
    if len(children) == 3 and children[0].type == "identifier":
        return ir.Member(_identifier(low, children[0]), low.text(children[2]), node.byte_range)
    return ir.Member(low.field(node, "object"), low.field_text(node, "attribute"), node.byte_range)


def _subscript(low: Lowering, node: Node) -> ir.Expr:
    owner, keys = low.field(node, "value"), node.children_by_field_name("subscript")
    if len(keys) != 1:
        return ir.Index(owner, ir.ListOf(low.all(keys)), node.byte_range)
    if keys[0].type != "slice":
        return ir.Index(owner, low(keys[0]), node.byte_range)
    bounds: list[ir.Expr] = [ir.NOTHING]
    for child in keys[0].children:
        if child.type == ":":
            bounds.append(ir.NOTHING)
        else:
            bounds[-1] = low(child)
    return (
        ir.Slice(owner, bounds[0], bounds[1])
        if len(bounds) == 2
        else ir.Slice(owner, ir.Block([*bounds, ir.Const(NUMBER)]), ir.NOTHING)
    )


def _unary(low: Lowering, node: Node) -> ir.Expr:
    return lowering.signed(low.field_text(node, "operator"), low.field(node, "argument"))


def _comparisons(low: Lowering, node: Node) -> ir.Expr:
    operands, operators = low.all(parts(node)), node.children_by_field_name("operators")
    if len(operands) == 2 and operators:
        return comparison(operators[0].type, *operands)
    return ir.Block([*operands, ir.UNDECIDED])


def _assignment(low: Lowering, node: Node) -> ir.Expr:
    children = node.children
    if len(children) == 3 and children[0].type == "identifier" and children[1].type == "=":
        return ir.Assign(_identifier(low, children[0]), low(children[2]))
    value = node.child_by_field_name("right")
    annotated = calls_in(low, node.child_by_field_name("type"), "call")
    return after(annotated, ir.Assign(low.field(node, "left"), low(value)) if value else ir.NOTHING)


def _dictionary(low: Lowering, node: Node) -> ir.Expr:
    def field(child: Node) -> tuple[ir.Expr | None, ir.Expr]:
        if child.type == "pair":
            return low.field(child, "key"), low.field(child, "value")
        return None, lowering.inner(low, child)

    return ir.RecordOf([field(child) for child in parts(node)])


def _conditional(low: Lowering, node: Node) -> ir.Expr:
    children = low.all(parts(node))
    return ir.If([(children[1], children[0])], children[2]) if len(children) == 3 else ir.Block(children)


def _if(low: Lowering, node: Node) -> ir.Expr:
    if node.child_count == 4:
        return ir.If([(low.field(node, "condition"), low.field(node, "consequence"))], ir.NOTHING)
    clauses = [node, *node.children_by_field_name("alternative")]
    otherwise = low.field(clauses.pop(), "body") if clauses[-1].type == "else_clause" else ir.NOTHING
    return ir.If([(low.field(clause, "condition"), low.field(clause, "consequence")) for clause in clauses], otherwise)


def _loop(low: Lowering, node: Node) -> ir.Expr:
    body = low.field(node, "body")
    if node.type == "for_statement":
        loop: ir.Expr = lowering.for_each(low.field(node, "left"), low.field(node, "right"), body, "append")
    else:
        loop = ir.Loop(low.field(node, "condition"), body)
    otherwise = node.child_by_field_name("alternative")
    return ir.Block([loop, ir.If([(ir.UNDECIDED, low.field(otherwise, "body"))], ir.NOTHING)]) if otherwise else loop


def _try(low: Lowering, node: Node) -> ir.Expr:
    body, final = [low.field(node, "body")], None
    handlers: list[ir.Expr] = []
    for clause in parts(node):
        if clause.type.startswith("except"):
            caught = clause.child_by_field_name("value")
            alias = caught.child_by_field_name("alias") if caught else None
            kinds = calls_in(low, caught, "call")
            named = [ir.Assign(low(alias), ir.Caught())] if alias else []
            handlers.append(ir.Block([*kinds, *named, low(parts(clause)[-1])]))
        elif clause.type == "else_clause":
            body.append(low.field(clause, "body"))
        elif clause.type == "finally_clause":
            final = low(parts(clause)[-1])
    return ir.Try(ir.Block(body), handlers, final)


def _with(low: Lowering, node: Node) -> ir.Expr:
    statements: list[ir.Expr] = []
    managers: list[ir.Expr] = []
    for item in parts(parts(node)[0]):
        value = item.child_by_field_name("value") or item
        while value.type == "parenthesized_expression" and parts(value):
            value = parts(value)[0]
        alias = value.child_by_field_name("alias")
        manager = parts(value)[0] if alias else value
        held = switched(item)
        managers.append(held)
        statements += [
            ir.Assign(held, lowering.consumed(low(manager))),
            ir.Assign(low(alias), Entered(held, item.byte_range)),
        ]
    return ir.Block([*statements, Within(managers, low.field(node, "body"), node.byte_range)])


def _assert(low: Lowering, node: Node) -> ir.Expr:
    message = ir.Block(low.all(parts(node)[1:]))
    return ir.If([(lowering.inner(low, node), ir.NOTHING)], ir.Jump("throw", message))


def _raise(low: Lowering, node: Node) -> ir.Expr:
    cause = calls_in(low, node.child_by_field_name("cause"), "call")
    return ir.Jump("throw", after(cause, lowering.inner(low, node)))


def _delete(low: Lowering, node: Node) -> ir.Expr:
    return _deleted(lowering.inner(low, node))


def _deleted(target: ir.Expr) -> ir.Expr:
    """Taking words off a list is the same as replacing them with none, and a missing key as one that holds nothing."""
    if isinstance(target, ir.ListOf):
        return ir.Block([_deleted(each) for each in target.items])
    if isinstance(target, ir.Index) and isinstance(target.key, ir.Const) and isinstance(target.key.value, int):
        target = ir.Slice(target.owner, target.key, ir.Const(target.key.value + 1 or None))
    if isinstance(target, ir.Index):
        return ir.Assign(target, ir.NOTHING)
    return ir.Assign(target, ir.ListOf([])) if isinstance(target, ir.Slice) else target


def _parameter(low: Lowering, node: Node) -> ir.Parameter:
    if node.type == "identifier":
        return ir.Parameter(ir.NOTHING, low.text(node))
    inner = node.child_by_field_name("name") or (parts(node)[0] if node.type == "typed_parameter" else node)
    written = low.text(inner)
    name = written.lstrip("*")
    default = node.child_by_field_name("value")
    gathers = written[: len(written) - len(name)]
    return ir.Parameter(ir.NOTHING, name, low(default) if default else None, gathers, low.field_text(node, "type"))


def _function(low: Lowering, node: Node, decorators: tuple[str, ...] = ()) -> ir.Function:
    written = parts_of_field(node, "parameters")
    parameters = [_parameter(low, child) for child in written if child.type != "positional_separator"]
    body = node.child_by_field_name("body")
    is_lambda = node.type == "lambda"
    yields = body is not None and low.source.data.find(b"yield", *body.byte_range) >= 0
    return ir.Function(
        low.field_text(node, "name"),
        parameters,
        low.later(lambda low: ir.Jump("return", low(body)) if is_lambda else low(body)),
        node.byte_range,
        next((_RECEIVERS[name] for name in decorators if name in _RECEIVERS), "first") if decorators else "first",
        bool(decorators) and any(name.endswith("property") for name in decorators),
        node.children[0].type == "async" or yields,
        yields,
    )


def _class(low: Lowering, node: Node) -> ir.Expr:
    body = node.child_by_field_name("body") or node
    written = parts_of_field(node, "superclasses")
    bases = [child for child in written if child.type != "keyword_argument"]
    assignments = [child for statement in parts(body) for child in parts(statement)[:1] if child.type == "assignment"]
    fields = [low.field_text(child, "left") for child in assignments if child.child_by_field_name("type")]
    hooks = _CLASS_HOOKS + _MEMBER_HOOKS * any(low.text(base).endswith(("Enum", "Flag")) for base in bases)
    methods = (low.field_text(each.child_by_field_name("definition") or each, "name") for each in parts(body))
    unseen = [lowering.lost(ir.Name(name, node.byte_range), node) for name in methods if name in hooks]
    statements = ir.Block([low(body), *unseen]) if unseen else low(body)
    keywords = [_class_keyword(low, child) for child in written if child.type == "keyword_argument"]
    return after(keywords, ir.Class(low.field_text(node, "name"), low.all(bases), statements, fields, node.byte_range))


def _class_keyword(low: Lowering, node: Node) -> ir.Expr:
    """A class is an object of its metaclass. Other keywords go to code that we don't follow from here."""
    value = low.field(node, "value")
    if low.field_text(node, "name") == "metaclass":
        return ir.Call(value, [ir.Const(UNKNOWN)] * 3, [], node.byte_range)
    return lowering.lost(value, node)


def _annotations(low: Lowering, node: Node) -> list[ir.Expr]:
    """`Annotated[str, Option(callback=f)]` hands a function to a library."""
    body = node.child_by_field_name("body") or node
    if low.source.data.count(b"(", node.start_byte, body.start_byte) == 1:  # that of the parameters
        return []
    types = [each.child_by_field_name("type") for each in parts_of_field(node, "parameters")]
    return [call for each in (*types, node.child_by_field_name("return_type")) for call in calls_in(low, each, "call")]


def _definition(low: Lowering, node: Node) -> ir.Expr:
    if node.type == "function_definition":
        function = _function(low, node)
        return after(_annotations(low, node), ir.Assign(low.field(node, "name"), function))
    decorators = [parts(child)[0] for child in parts(node) if child.type == "decorator" and parts(child)]
    defined = node.child_by_field_name("definition") or node
    names = tuple(map(low.text, decorators))
    value = _class(low, defined) if defined.type == "class_definition" else _function(low, defined, names)
    if any(name.endswith((".setter", ".deleter")) for name in names):
        special = ir.SETTER + low.field_text(defined, "name") if names[0].endswith(".setter") else f"__{names[0]}"
        return ir.Assign(ir.Name(special, node.byte_range), value)  # kept beside the getter
    if decorators:
        value = ir.Decorated(low.all(decorators), value, node.byte_range)
    return after(_annotations(low, defined), ir.Assign(low.field(defined, "name"), value))


def _import(low: Lowering, node: Node) -> ir.Expr:
    module = "".join(low.field_text(node, "module_name").split())
    if has_token(node, "wildcard_import"):
        return ir.ImportAll(ir.Import(module, node.byte_range))
    statements: list[ir.Expr] = []
    for child in node.children_by_field_name("name"):
        name, alias = low.field_text(child, "name") or low.text(child), low.field_text(child, "alias")
        value: ir.Expr = (
            ir.Member(ir.Import(module, node.byte_range), name, node.byte_range)
            if module
            else ir.Import(name, node.byte_range)
        )
        if not module and not alias and "." in name:  # `import a.b` loads both, and binds `a`
            name = name.partition(".")[0]
            value = ir.Block([value, ir.Import(name, node.byte_range)])
        binding = low.outer_names.get(alias or name, ir.Binding.LOCAL)
        statements.append(ir.Assign(ir.Name(alias or name, node.byte_range, binding), value))
    return ir.Block(statements)


def _outer_names(low: Lowering, node: Node) -> ir.Expr:
    binding = ir.Binding.MODULE if node.type == "global_statement" else ir.Binding.NEAREST
    low.outer_names |= dict.fromkeys(map(low.text, parts(node)), binding)
    return ir.NOTHING


def _walrus(low: Lowering, node: Node) -> ir.Expr:
    return ir.Assign(
        ir.Name(low.field_text(node, "name"), node.byte_range, ir.Binding.FUNCTION), low.field(node, "value")
    )


RULES = lowering.rule_table(
    {
        "module block ERROR": lowering.sequence,
        "expression_statement": _statement,
        "parenthesized_expression as_pattern_target": lowering.inner,
        "await": lowering.awaiting,
        "pass_statement future_import_statement type_alias_statement comment line_continuation": lowering.nothing,
        "identifier": _identifier,
        "string": _string,
        "concatenated_string": lambda low, node: text_of(low.all(parts(node))),
        "integer": lowering.integer,
        "float": lowering.constant(NUMBER),
        "true": lowering.constant(True),
        "false": lowering.constant(False),
        "none": lowering.constant(None),
        "ellipsis": lowering.constant(UNKNOWN),
        "list tuple set expression_list pattern_list tuple_pattern list_pattern": lowering.listing,
        "list_splat list_splat_pattern": lowering.spread,
        "dictionary": _dictionary,
        "list_comprehension set_comprehension dictionary_comprehension generator_expression": comprehensions.lower,
        "attribute": _attribute,
        "subscript": _subscript,
        "call": _call,
        "binary_operator boolean_operator": lowering.binary,
        "unary_operator": _unary,
        "not_operator": lambda low, node: ir.Not(low.field(node, "argument")),
        "comparison_operator": _comparisons,
        "conditional_expression": _conditional,
        "assignment": _assignment,
        "augmented_assignment": lambda low, node: ir.Update(
            low.field(node, "left"), low.field_text(node, "operator")[:-1], low.field(node, "right")
        ),
        "named_expression": _walrus,
        "if_statement": _if,
        "for_statement while_statement": _loop,
        "try_statement": _try,
        "with_statement": _with,
        "match_statement": patterns.match,
        "assert_statement": _assert,
        "delete_statement": _delete,
        "return_statement": lowering.jump("return"),
        "raise_statement": _raise,
        "break_statement": lowering.jump("break"),
        "continue_statement": lowering.jump("continue"),
        "yield": lowering.yielding("from"),
        "lambda": _function,
        "function_definition class_definition decorated_definition": _definition,
        "import_statement import_from_statement": _import,
        "global_statement nonlocal_statement": _outer_names,
    }
)
