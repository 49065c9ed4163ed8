"""Lowers PowerShell's statements, functions and parameters. Syntax with no rule is opaque."""

from collections.abc import Iterator

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, Rule, inner, last, nothing, parts, program, rule_table
from skilllint.engine.source import Source
from skilllint.engine.syntax import grammar_of
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.expressions import EXPRESSIONS, bare, child, type_name, unread
from skilllint.languages.powershell.repair import misread
from skilllint.languages.powershell.words import variable
from skilllint.model.records import replace

_CURRENT = nodes.Variable("_", "", ir.NOWHERE)


def _statement(low: Lowering, node: Node) -> ir.Expr:
    lowered = low(node)
    return nodes.Emit(lowered) if node.type == "pipeline" and not isinstance(lowered, nodes.Store) else lowered


def _statements(low: Lowering, node: Node) -> ir.Expr:
    """After a trap has run, the script may go on at the next statement."""
    found = parts(node)
    traps: list[ir.Expr] = [_maybe(last(low, each)) for each in found if each.type == "trap_statement"]
    lowered = [_statement(low, each) for each in found if each.type not in ("trap_statement", "empty_statement")]
    return ir.Block([ir.Try(each, traps, None) for each in lowered] if traps else lowered)


def _maybe(body: ir.Expr) -> ir.Expr:
    return ir.If([(ir.UNDECIDED, body)], ir.NOTHING)


def _if(low: Lowering, node: Node) -> ir.Expr:
    others = child(node, "elseif_clauses")
    clauses = [node, *(parts(others) if others else ())]
    arms = [(inner(low, each), low(child(each, "statement_block"))) for each in clauses]
    return ir.If(arms, low(child(child(node, "else_clause"), "statement_block")))


def _switch(low: Lowering, node: Node) -> ir.Expr:
    """Every clause that matches runs, so only different plain texts exclude each other."""
    options, subject = child(node, "switch_parameters"), child(child(node, "switch_condition"), "pipeline")
    listed = child(child(node, "switch_body"), "switch_clauses")
    if subject is None or listed is None:
        return unread(low, node)
    modes = [word[:2] for word in low.text(options).lower().split()] if options else []
    operator = "-match" if "-r" in modes else "-like" if "-w" in modes else "-eq"
    arms: list[tuple[ir.Expr, ir.Expr]] = []
    labels: set[str] = set()
    default: ir.Expr = ir.NOTHING
    for clause in parts(listed):
        test, body = parts(clause)[0], last(low, clause)
        written = low.text(test).strip()
        label = inner(low, test) if parts(test) and written[0] in "'\"$({[@" else ir.Const(written)
        if written.lower() == "default":
            default = body
        elif isinstance(label, ir.Function):
            arms.append((nodes.Pipeline([(nodes.Command(label, [], False, test.byte_range), [])]), body))
        else:
            labels |= {str(label.value).lower()} if isinstance(label, ir.Const) else set()
            arms.append((nodes.Operator(operator, [_CURRENT, label], test.byte_range), body))
    if operator == "-eq" and len(labels) == len(arms):
        return nodes.Each(None, low(subject), ir.If(arms, default))
    tests = ir.If([(test, ir.NOTHING) for test, _ in arms], default)
    return nodes.Each(None, low(subject), ir.Block([tests, *(ir.If([arm], ir.NOTHING) for arm in arms)]))


def _foreach(low: Lowering, node: Node) -> ir.Expr:
    name = low(child(node, "variable"))
    if not isinstance(name, nodes.Variable):
        return unread(low, node)
    return nodes.Each(name, low(child(node, "pipeline")), last(low, node))


def _for(low: Lowering, node: Node) -> ir.Expr:
    start, test, step = (child(node, f"for_{name}") for name in ("initializer", "condition", "iterator"))
    # The step comes with the test, where `continue` can't skip it.
    turn = ir.Block([_maybe(low(step)), low(test) if test else ir.UNDECIDED])
    return ir.Block([low(start), ir.Loop(turn, last(low, node))])


def _do(low: Lowering, node: Node) -> ir.Expr:
    return ir.Loop(ir.UNDECIDED, ir.Block([_maybe(inner(low, node)), low(child(node, "while_condition"))]))


def _try(low: Lowering, node: Node) -> ir.Expr:
    catches, final = child(node, "catch_clauses"), child(node, "finally_clause")
    error = nodes.Operator("error", [], node.byte_range)
    handlers: list[ir.Expr] = [ir.Block([error, last(low, each)]) for each in (parts(catches) if catches else ())]
    return ir.Try(inner(low, node), handlers, last(low, final) if final else None)


def _flow(low: Lowering, node: Node) -> ir.Expr:
    keyword = low.text(node.children[0]).strip().lower()
    if keyword == "return":
        return ir.Block([nodes.Emit(inner(low, node)), ir.Jump("return", ir.NOTHING)])
    if keyword in ("break", "continue") and parts(node):
        return nodes.Unread("a jump to a label", [], node.byte_range)
    return nodes.Leave(keyword, inner(low, node), node.byte_range)


def _declared(low: Lowering, node: Node) -> Iterator[nodes.Parameter]:
    name, attributes = child(node, "variable"), child(node, "attribute_list")
    if name is None:
        return
    found = _plain(low, name, [])
    for attribute in parts(attributes) if attributes else ():
        kind, listed = type_name(low.text(attribute)), child(attribute, "attribute_arguments")
        given = parts(listed) if listed else []
        named = [low.text(each).lower().partition("=") for each in given if child(each, "simple_name")]
        values = [inner(low, each) for each in given if not child(each, "simple_name")]
        values = [item for each in values for item in (each.items if isinstance(each, ir.ListOf) else [each])]
        if child(attribute, "type_literal"):
            found.types.append(kind)
        elif kind == "parameter":
            found.settings.update({key.strip(): value.strip() for key, _, value in named})
        elif kind == "alias":
            found.aliases.extend(str(each.value).lower() for each in values if isinstance(each, ir.Const))
        elif not any(key.strip() == "options" for key, _, _ in named):  # which would change what a pattern means
            found.validators.append((kind, values))
    default = child(node, "script_parameter_default")
    value = bare(parts(default)[0]) if default and parts(default) else None
    # The grammar takes the parameters after `$a = 1,` for more of the default.
    first, *swallowed = parts(value) if value and value.type == "array_literal_expression" else [value]
    yield replace(found, default=low(first) if first else None)
    for each in filter(None, swallowed):
        each, types = bare(each), []
        while cast := child(each, "cast_expression"):
            types.append(type_name(low.text(cast.children[0])))
            each = bare(parts(cast)[-1])
        yield _plain(low, each, types)


def _plain(low: Lowering, name: Node, types: list[str]) -> nodes.Parameter:
    text = low.text(name).strip()
    return nodes.Parameter(variable(text, name.byte_range), text[1:], types, None, [], [], {})


def _body(low: Lowering, holders: list[Node], *, is_filter: bool = False) -> nodes.Body:
    parameters: list[nodes.Parameter] = []
    statements: list[ir.Expr] = []
    for node in holders:
        if node.type in ("param_block", "function_parameter_declaration"):
            listed = child(node, "parameter_list")
            parameters += [found for each in (parts(listed) if listed else ()) for found in _declared(low, each)]
        elif node.type == "script_block":
            body = _body(low, parts(node))
            parameters += body.parameters
            statements.append(body.statements)
        elif node.type != "function_name":
            statements.append(low(node))
    block = ir.Block(statements)
    return nodes.Body(parameters, _for_input(block) if is_filter else block)


def _for_input(body: ir.Expr) -> ir.Expr:
    return nodes.Each(_CURRENT, nodes.Variable("input", "", ir.NOWHERE), nodes.Operator("stage", [body], ir.NOWHERE))


def _named_blocks(low: Lowering, node: Node) -> ir.Expr:
    """They run in their own order, however they are written, and `return` leaves only the one that it is in."""
    order = {"dynamicparam": 0, "begin": 1, "process": 2, "end": 3}
    blocks = [(low.text(each.children[0]).strip().lower(), last(low, each)) for each in parts(node)]
    return ir.Block(
        [
            _for_input(body) if name == "process" else nodes.Operator("stage", [body], ir.NOWHERE)
            for name, body in sorted(blocks, key=lambda block: order.get(block[0], len(order)))
        ]
    )


def _block(low: Lowering, node: Node, name: str = "") -> ir.Function:
    body = _body(low, parts(node), is_filter=low.text(node.children[0]).strip().lower() == "filter")
    return ir.Function(name, [], lambda: body, node.byte_range)


def _function(low: Lowering, node: Node) -> ir.Expr:
    written = child(node, "function_name")
    named = variable("$" + (low.text(written).strip() if written else ""), node.byte_range)
    return nodes.Store(replace(named, name=f"function {named.name}"), _block(low, node, named.name), node.byte_range)


def _enumeration(low: Lowering, node: Node) -> ir.Expr:
    name = low.text(parts(node)[0] if parts(node)[0].type == "simple_name" else parts(node)[1]).strip().lower()
    return nodes.Store(nodes.Variable(f"enum {name}", "global", node.byte_range), ir.Const(True), node.byte_range)


def _directive(low: Lowering, node: Node) -> ir.Expr:
    """One that loads a module or an assembly runs code."""
    words = low.text(node).lower().split()
    is_plain = words[1:2] == ["namespace"] if words[0] == "using" else not any(w[:2] in ("-m", "-a") for w in words)
    return ir.NOTHING if is_plain else nodes.Unread("what this line loads", [], node.byte_range)


def _sequence(low: Lowering, node: Node) -> ir.Expr:
    return ir.Block(low.all(parts(node)))


_STATEMENTS: dict[str, Rule] = {
    "statement_list": _statements,
    "statement_block script_block_body using_directive_list requires_directive_list": _sequence,
    "while_condition for_initializer for_condition for_iterator": inner,
    "empty_statement label": nothing,
    "if_statement": _if,
    "switch_statement": _switch,
    "foreach_statement": _foreach,
    "for_statement": _for,
    "while_statement": lambda low, node: ir.Loop(low(child(node, "while_condition")), last(low, node)),
    "do_statement": _do,
    "try_statement": _try,
    "flow_control_statement": _flow,
    "function_statement": _function,
    "script_block_expression": _block,
    "named_block_list": _named_blocks,
    "enum_statement": _enumeration,
    "using_statement requires_statement": _directive,
}
_GRAMMAR = grammar_of("powershell")
_KINDS = ["ERROR", *filter(None, map(_GRAMMAR.node_kind_for_id, range(_GRAMMAR.node_kind_count)))]
_RULES: dict[str, Rule] = {**dict.fromkeys(_KINDS, unread), **rule_table(EXPRESSIONS | _STATEMENTS)}


def lower(source: Source, root: Node) -> ir.Program:
    script = nodes.Script(_body(Lowering(source, _RULES), parts(root)), (0, len(source.data)))
    body, errors = program(script, root, source)
    end = len(source.data)  # the parser was given one more line break
    return ir.Program(body, [(min(a, end), min(b, end)) for a, b in (*errors, *misread(source.data, root))])
