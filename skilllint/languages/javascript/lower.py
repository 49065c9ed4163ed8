"""The syntax trees of JavaScript and TypeScript, lowered to `ir`. Types are passed over."""

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.literals import Escapes, unescaped
from skilllint.engine.lowering import Lowering, has_token, parts, parts_of_field, switched, text_of
from skilllint.engine.source import Source
from skilllint.languages.javascript import modules
from skilllint.languages.javascript.definitions import (
    HOISTED,
    function_value,
    lower_class,
    lower_function,
    lower_statements,
)
from skilllint.languages.javascript.targets import lower_key, lower_target
from skilllint.model.holes import NUMBER, UNKNOWN

_DECLARING = ("lexical_declaration", "class_declaration", "function_declaration")
_ESCAPES = Escapes("bfnrtv\n", r"xHH|uH{4}|u\{H+\}|[0-3][0-7]{0,2}|[4-7][0-7]?", keeps_unknown=False)


def lower(source: Source, root: Node) -> ir.Program:
    return lowering.program(lower_statements(Lowering(source, RULES), root), root, source)


def _block(low: Lowering, node: Node) -> ir.Expr:
    body = lower_statements(low, node)
    return ir.Scoped(body) if has_token(node, *_DECLARING) else body


def _string(low: Lowering, node: Node) -> ir.Expr:
    written = low.text(node)
    if "\\" not in written and "${" not in written and not node.has_error:  # most are this plain
        return ir.Const(written[1:-1])
    return text_of(_pieces(low, node))


def _pieces(low: Lowering, node: Node) -> list[ir.Expr]:
    """A substitution is wrapped so that a tag can tell it from the text, even if it is a constant."""
    return [
        ir.Operation("either", [lowering.inner(low, child)])
        if child.type == "template_substitution"
        else ir.Const(unescaped(low.text(child), _ESCAPES))
        for child in node.named_children
    ]


def _regex(low: Lowering, node: Node) -> ir.Expr:
    flags = low.field_text(node, "flags")
    return ir.Regex(
        "".join(f"(?{flag})" for flag in flags if flag in "ims") + low.field_text(node, "pattern"), "g" in flags
    )


def _object(low: Lowering, node: Node) -> ir.Expr:
    fields: list[tuple[ir.Expr | None, ir.Expr]] = []
    for child in parts(node):
        if child.type == "pair":
            written = child.child_by_field_name("key")
            if written and low.text(written) == "__proto__":
                fields.insert(0, (None, low.field(child, "value")))
            else:
                fields.append((lower_key(low, written), low.field(child, "value")))
        elif child.type == "method_definition":
            key = lower_key(low, child.child_by_field_name("name"))
            key = text_of([ir.Const(ir.SETTER), key]) if has_token(child, "set") else key
            fields.append((key, lower_function(low, child)))
        elif child.type == "spread_element":
            fields.append((None, lowering.inner(low, child)))
        else:
            fields.append((ir.Const(low.text(child)), low(child)))
    return ir.RecordOf(fields)


def _declaration(low: Lowering, node: Node) -> ir.Expr:
    binding = ir.Binding.FUNCTION if node.type == "variable_declaration" else ir.Binding.LOCAL

    def declare(child: Node) -> ir.Expr:
        target = lower_target(low, child.child_by_field_name("name"), binding)
        if binding is ir.Binding.FUNCTION and not child.child_by_field_name("value"):
            return ir.If([(ir.UNDECIDED, ir.Assign(target, ir.NOTHING))], ir.NOTHING)  # a second `var` keeps the value
        return ir.Assign(target, low.field(child, "value"))

    return ir.Block([declare(child) for child in parts(node)])


def _using(low: Lowering, node: Node) -> ir.Expr:
    """The runtime calls a method of each value when the block ends."""
    names = [low.field(child, "name") for child in parts(node)]
    return ir.Block([_declaration(low, node), ir.Untranslated(node.type, names, node.byte_range)])


def _assignment(low: Lowering, node: Node) -> ir.Expr:
    return ir.Assign(lower_target(low, node.child_by_field_name("left"), ir.Binding.NEAREST), low.field(node, "right"))


def _update(low: Lowering, node: Node) -> ir.Expr:
    operator = low.field_text(node, "operator").removesuffix("=")
    return ir.Update(low.field(node, "left"), operator, low.field(node, "right"))


def _call(low: Lowering, node: Node) -> ir.Expr:
    callee = low(node.child_by_field_name("function") or node.child_by_field_name("constructor"))
    given = node.child_by_field_name("arguments")
    if given and given.type == "template_string":
        return modules.Tagged(callee, _pieces(low, given), node.byte_range)
    arguments = low.all(parts(given)) if given else []
    if isinstance(callee, ir.Name) and callee.name == "await":  # the grammar misreads `await (...).name()`
        return ir.Block(arguments)
    call = ir.Call(callee, arguments, [], node.byte_range)
    return ir.Operation("?.", [call]) if _is_optional(low, node) else call


def _is_optional(low: Lowering, call: Node) -> bool:
    """Whether a `?.` anywhere in the chain before it may skip the call."""
    link: Node | None = call if low.source.data.find(b"?.", *call.byte_range) >= 0 else None
    while link:
        if has_token(link, "optional_chain", "?."):
            return True
        link = link.child_by_field_name("function") or link.child_by_field_name("object")
    return False


def _member(low: Lowering, node: Node) -> ir.Expr:
    name = low.field_text(node, "property")
    if name == "main" and low.field_text(node, "object") == "import.meta":
        return _is_main(node)
    return ir.Member(low.field(node, "object"), name, node.byte_range)


def _is_main(at: Node) -> ir.Expr:
    return ir.Compare("==", ir.Name(ir.MODULE_NAME, at.byte_range), ir.Const(ir.MAIN))


def _binary(low: Lowering, node: Node) -> ir.Expr:
    """The ways to ask whether this file is the program all become one test."""
    operator = low.field_text(node, "operator")
    if operator in ("==", "===", "!=", "!==") and node.end_byte - node.start_byte < 200:
        written = low.text(node)
        if "require.main" in written or ("process.argv[1]" in written and "import.meta" in written):
            return _is_main(node) if operator[0] == "=" else ir.Not(_is_main(node))
    if operator in ("==", "!=") and has_token(node, "number", "true", "false"):
        # `"1" == 1` holds, so the test must not be decided. A scope is never taken for stable.
        return ir.Scoped(lowering.binary(low, node))
    return lowering.binary(low, node)


def _unary(low: Lowering, node: Node) -> ir.Expr:
    operator, operand = low.field_text(node, "operator"), low.field(node, "argument")
    if operator == "delete" and isinstance(operand, ir.Member | ir.Index):
        return ir.Block([ir.Assign(operand, ir.NOTHING), ir.UNDECIDED])
    if operator in ("typeof", "void", "delete"):
        return ir.Block([operand, ir.Const(UNKNOWN)])
    return ir.Not(operand) if operator == "!" else lowering.signed(operator, operand)


def _if(low: Lowering, node: Node) -> ir.Expr:
    arms: list[tuple[ir.Expr, ir.Expr]] = []
    rest: Node | None = node
    while rest and rest.type in ("if_statement", "ternary_expression"):
        arms.append((low.field(rest, "condition"), low.field(rest, "consequence")))
        rest = rest.child_by_field_name("alternative")
        rest = next(iter(parts(rest)), None) if rest and rest.type == "else_clause" else rest
    return ir.If(arms, low(rest))


def _for(low: Lowering, node: Node) -> ir.Expr:
    test = low.field(node, "condition")
    step = ir.If(
        [(ir.UNDECIDED, low.field(node, "increment"))], ir.NOTHING
    )  # before the test, so `continue` reaches it
    loop = ir.Loop(ir.Block([step, ir.Const(True) if test is ir.NOTHING else test]), low.field(node, "body"))
    return ir.Scoped(ir.Block([low.field(node, "initializer"), loop]))


def _for_each(low: Lowering, node: Node) -> ir.Expr:
    binding = {"": ir.Binding.NEAREST, "var": ir.Binding.FUNCTION}.get(low.field_text(node, "kind"), ir.Binding.LOCAL)
    target = lower_target(low, node.child_by_field_name("left"), binding)
    loop = ir.Scoped(lowering.for_each(target, low.field(node, "right"), low.field(node, "body"), "push"))
    return lowering.after(low.all(node.children_by_field_name("value")), loop)  # `for (var a = 1 in b)`


def _with(low: Lowering, node: Node) -> ir.Expr:
    """Any name in the body may be a member of the object, so we can't tell what it calls."""
    untraced = ir.Call(ir.Const(UNKNOWN), [low.field(node, "object")], [], node.byte_range)
    return ir.Block([untraced, low.field(node, "body")])


def _labelled(low: Lowering, node: Node) -> ir.Expr:
    """A jump to a label is lowered as a throw. It may land after the statement, or at the end of a turn of its loop."""
    return ir.Try(_catching_turns(low.field(node, "body")), [ir.NOTHING], None)


def _catching_turns(loop: ir.Expr) -> ir.Expr:
    if isinstance(loop, ir.Loop | ir.ForEach):
        return loop._replace(body=ir.Try(loop.body, [ir.NOTHING], None))
    if isinstance(loop, ir.Scoped):
        return ir.Scoped(_catching_turns(loop.body))
    if isinstance(loop, ir.Block) and loop.statements:
        return ir.Block([*loop.statements[:-1], _catching_turns(loop.statements[-1])])
    return loop


def _leaving(kind: ir.JumpKind) -> lowering.Rule:
    return lambda low, node: ir.Jump("throw" if node.child_by_field_name("label") else kind, ir.NOTHING)


def _switch(low: Lowering, node: Node) -> ir.Expr:
    cases: list[tuple[list[ir.Expr] | None, list[ir.Expr]]] = []
    hoisted: list[ir.Expr] = []
    for case in parts_of_field(node, "body"):
        hoisted += low.all(each for each in case.children_by_field_name("body") if each.type in HOISTED)
        tests: list[ir.Expr] = [ir.Compare("==", switched(node), low.field(case, "value"))]
        cases.append((tests if case.type == "switch_case" else None, low.all(case.children_by_field_name("body"))))
    return lowering.after(hoisted, lowering.switch(low.field(node, "value"), node, cases))


def _try(low: Lowering, node: Node) -> ir.Expr:
    handler, final = node.child_by_field_name("handler"), node.child_by_field_name("finalizer")
    handlers: list[ir.Expr] = []
    if handler:
        caught = ir.Assign(lower_target(low, handler.child_by_field_name("parameter"), ir.Binding.LOCAL), ir.Caught())
        handlers.append(ir.Scoped(ir.Block([caught, low.field(handler, "body")])))
    return ir.Try(low.field(node, "body"), handlers, low.field(final, "body") if final else None)


def _decorator(low: Lowering, node: Node) -> ir.Expr:
    return lowering.lost(lowering.inner(low, node), node)


def _declared(lower: lowering.Rule) -> lowering.Rule:
    return lambda low, node: ir.Assign(ir.Name(low.field_text(node, "name"), node.byte_range), lower(low, node))


def _enum(low: Lowering, node: Node) -> ir.Expr:
    def value(member: Node) -> ir.Expr:
        return low.field(member, "value") if member.type == "enum_assignment" else ir.Const(NUMBER)

    members = parts_of_field(node, "body")
    return ir.RecordOf([(lower_key(low, each.child_by_field_name("name") or each), value(each)) for each in members])


def _namespace(low: Lowering, node: Node) -> ir.Expr:
    """It is worth what it exports."""
    exports = ir.Name("exports", node.byte_range)
    return ir.Scoped(ir.Block([ir.Assign(exports, ir.RecordOf([])), low.field(node, "body"), exports]))


RULES = lowering.rule_table(
    {
        "program ERROR sequence_expression": lower_statements,
        "statement_block": _block,
        "expression_statement parenthesized_expression computed_property_name": lowering.inner,
        "await_expression": lowering.awaiting,
        "as_expression satisfies_expression non_null_expression instantiation_expression": lowering.inner,
        "type_assertion": lowering.last,
        "internal_module": _declared(_namespace),
        "labeled_statement": _labelled,
        "with_statement": _with,
        "empty_statement comment hash_bang_line interface_declaration type_alias_declaration": lowering.nothing,
        "ambient_declaration function_signature debugger_statement import_alias null undefined": lowering.nothing,
        "identifier shorthand_property_identifier this": lowering.identifier(ir.Binding.NEAREST),
        "super": lambda low, node: ir.Super(),
        "import": lambda low, node: ir.Name("require", node.byte_range),
        "meta_property": lambda low, node: ir.Name("import.meta", node.byte_range),
        "string template_string": _string,
        "regex": _regex,
        "number": lowering.integer,
        "true": lowering.constant(True),
        "false": lowering.constant(False),
        "array": lowering.listing,
        "spread_element": lowering.spread,
        "object": _object,
        "member_expression": _member,
        "subscript_expression": lambda low, node: ir.Index(
            low.field(node, "object"), low.field(node, "index"), node.byte_range
        ),
        "call_expression new_expression": _call,
        "binary_expression": _binary,
        "unary_expression": _unary,
        "update_expression": lambda low, node: ir.Assign(low.field(node, "argument"), ir.Const(NUMBER)),
        "assignment_expression": _assignment,
        "augmented_assignment_expression": _update,
        "lexical_declaration variable_declaration": _declaration,
        "using_declaration": _using,
        "if_statement ternary_expression": _if,
        "for_statement": _for,
        "for_in_statement": _for_each,
        "while_statement": lambda low, node: ir.Loop(low.field(node, "condition"), low.field(node, "body")),
        "do_statement": lowering.do_while,
        "switch_statement": _switch,
        "try_statement": _try,
        "return_statement": lowering.jump("return"),
        "throw_statement": lowering.jump("throw"),
        "break_statement": _leaving("break"),
        "continue_statement": _leaving("continue"),
        "yield_expression": lowering.yielding("*"),
        "arrow_function": lower_function,
        "function_expression generator_function": function_value,
        "function_declaration generator_function_declaration": _declared(lower_function),
        "class": lower_class,
        "decorator": _decorator,
        "class_declaration abstract_class_declaration": _declared(lower_class),
        "enum_declaration": _declared(_enum),
        "import_statement": modules.lower_import,
        "export_statement": modules.lower_export,
    }
)
