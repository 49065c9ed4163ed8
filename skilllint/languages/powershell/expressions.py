"""Lowers PowerShell's expressions and pipelines."""

import re

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, Rule, inner, integer, last, parts
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.words import string, variable, word_value, words
from skilllint.model.holes import NUMBER

_RANGE = re.compile(r"\d+\.\.(\d+|\$\w+)")  # the grammar takes it for a command's name


def unread(low: Lowering, node: Node) -> ir.Expr:
    inside = [child for child in parts(node) if child.child_count]
    return nodes.Unread(f"this {node.type.replace('_', ' ').lower()}", low.all(inside), node.byte_range)


def child(node: Node | None, kind: str) -> Node | None:
    return next((each for each in node.children if each.type == kind), None) if node else None


def bare(node: Node) -> Node:
    """Without the levels of precedence that only wrap it."""
    while node.child_count == node.named_child_count == 1 and node.type.endswith(("_expression", "assignment_value")):
        node = node.children[0]
    return node


def type_name(text: str) -> str:
    """`[System.Collections.Generic.List[string]]` is `list`, and `[string[]]` is `string[]`."""
    text = text.strip().removeprefix("[").lower()
    return re.split(r"[\[\](,]", text)[0].rpartition(".")[2].strip() + "[]" * bool(re.match(r"[\w.]+\[\]", text))


def _through(rule: Rule) -> Rule:
    def lower(low: Lowering, node: Node) -> ir.Expr:
        found = bare(node)
        return rule(low, node) if found is node else low(found)

    return lower


def _binary(low: Lowering, node: Node) -> ir.Expr:
    first, *rest = (each for each in node.children if not each.is_extra)
    left = low(first)
    for sign, operand in zip(rest[::2], rest[1::2], strict=False):
        operator, right = low.text(sign).strip().lower(), low(operand)
        if operator in ("-and", "-or"):
            left = ir.Not(ir.Not(ir.And(left, right) if operator == "-and" else ir.Or(left, right)))
        elif operator == "??":
            left = ir.If([(ir.UNDECIDED, right)], left)
        elif operator == "-as" and isinstance(right, nodes.TypeName):
            left = nodes.Cast(right.name, left, node.byte_range)
        else:
            left = nodes.Operator(operator, [left, right], node.byte_range)
    return left


def _unary(low: Lowering, node: Node) -> ir.Expr:
    if node.child_count == 1:
        return inner(low, node)
    operator, operand = low.text(node.children[0]).strip().lower(), last(low, node)
    if operator in ("-not", "!"):
        return ir.Not(operand)
    if operator == "-" and isinstance(operand, ir.Const) and isinstance(operand.value, int):
        return ir.Const(-operand.value)
    return ir.ListOf([operand]) if operator == "," else nodes.Operator(operator, [operand], node.byte_range)


def _ternary(low: Lowering, node: Node) -> ir.Expr:
    found = low.all(parts(node))
    return ir.If([(found[0], found[1])], found[2]) if len(found) == 3 else unread(low, node)


def _assignment(low: Lowering, node: Node) -> ir.Expr:
    left, sign, *_, right = parts(node)
    target, operator, at = low(left), low.text(sign).strip()[:-1], node.byte_range
    value = value_of(low, right)
    if operator == "??":
        value = ir.If([(ir.UNDECIDED, value)], target)
    elif operator:
        value = nodes.Operator(operator, [target, value], at)
    return nodes.Store(target, value, at)


def value_of(low: Lowering, node: Node) -> ir.Expr:
    """A statement where a value is wanted, as after `=`."""
    is_statement = bare(node).type.endswith("_statement")
    return nodes.Collect(low(bare(node))) if is_statement else low(node)


def _access(low: Lowering, node: Node) -> ir.Expr:
    member, given = child(node, "member_name"), child(node, "argument_list")
    if member is None:
        return inner(low, node) if node.child_count == 1 else unread(low, node)
    named = ir.Const(low.text(member).strip(". ")) if child(member, "simple_name") else inner(low, member)
    arguments = [low(each) for listed in parts(given) for each in parts(listed)] if given else None
    if node.type == "invocation_expression" and given is None:
        arguments = [last(low, node)]
    return nodes.Access(inner(low, node), named, arguments, node.byte_range)


def _with_block(name: str) -> Rule:
    def lower(low: Lowering, node: Node) -> ir.Expr:
        given = child(node, "argument_list")
        arguments = [low(each) for listed in parts(given) for each in parts(listed)] if given else [last(low, node)]
        return nodes.Access(inner(low, node), ir.Const(name), arguments, node.byte_range)

    return lower


def _table(low: Lowering, node: Node) -> ir.Expr:
    entries: list[tuple[ir.Expr, ir.Expr]] = []
    for entry in (each for body in parts(node) for each in parts(body)):
        if entry.type != "hash_entry" or len(found := parts(entry)) != 2:
            return unread(low, node)
        key = bare(found[0])
        name = ir.Const(low.text(key).strip()) if key.type == "simple_name" else low(key)
        entries.append((name, value_of(low, found[1])))
    return nodes.Table(entries)


def _redirects(low: Lowering, found: list[Node]) -> list[nodes.Redirect]:
    """To get past a syntax error, the parser may make up an operator that has no text."""
    files = ((each, child(each, "redirected_file_name")) for each in found)
    return [
        nodes.Redirect(low.text(each.children[0]).strip() or ">", word_value(low, file), each.byte_range)
        for each, file in files
        if file
    ]


def _command(low: Lowering, node: Node) -> tuple[nodes.Command | ir.Expr, list[nodes.Redirect]]:
    operator, listed = child(node, "command_invocation_operator"), child(node, "command_elements")
    name = child(node, "command_name") or child(node, "command_name_expr")
    if name is None or any(each.is_error for each in node.children):
        return unread(low, node), []
    if _RANGE.fullmatch(low.text(node).strip()):
        return ir.ListOf([ir.Const(NUMBER)]), []
    elements = listed.children if listed else []
    given = words(low, [each for each in elements if each.type != "redirection"])
    dotted = operator is not None and low.text(operator).strip() == "."
    command = nodes.Command(word_value(low, name), given, dotted, trimmed(low, node))
    return command, _redirects(low, [each for each in elements if each.type == "redirection"])


def trimmed(low: Lowering, node: Node) -> ir.Position:
    data = low.source.data[node.start_byte : node.end_byte]
    return node.start_byte + len(data) - len(data.lstrip()), node.start_byte + len(data.rstrip())


def _chain(low: Lowering, node: Node) -> ir.Expr:
    stages: list[tuple[nodes.Command | ir.Expr, list[nodes.Redirect]]] = []
    for each in parts(node):
        if each.type == "redirections" and stages:
            stages[-1][1].extend(_redirects(low, parts(each)))
        else:
            stages.append(_command(low, each) if each.type == "command" else (low(each), []))
    first, redirects = stages[0]
    return nodes.Pipeline(stages) if isinstance(first, nodes.Command) or stages[1:] or redirects else first


def _pipeline(low: Lowering, node: Node) -> ir.Expr:
    first, *others = (low(each) for each in parts(node) if each.type != "pipeline_chain_tail")
    optional: list[ir.Expr] = [ir.If([(ir.UNDECIDED, nodes.Emit(each))], ir.NOTHING) for each in others]
    return nodes.Collect(ir.Block([nodes.Emit(first), *optional])) if others else first


def _in_both_modes(levels: str) -> str:
    return " ".join(f"{level}_expression {level}_argument_expression" for level in levels.split())


EXPRESSIONS: dict[str, Rule] = {
    _in_both_modes("logical bitwise comparison additive multiplicative format range null_coalesce"): _through(_binary),
    _in_both_modes("ternary"): _through(_ternary),
    "unary_expression argument_expression left_assignment_expression key_expression assignment_value": _through(unread),
    "array_literal_expression": _through(lambda low, node: ir.ListOf(low.all(parts(node)))),
    "expression_with_unary_operator": _unary,
    "pre_increment_expression pre_decrement_expression post_increment_expression post_decrement_expression": (
        lambda low, node: nodes.Store(inner(low, node), ir.Const(NUMBER), node.byte_range)
    ),
    "cast_expression": lambda low, node: nodes.Cast(
        type_name(low.text(node.children[0])), last(low, node), node.byte_range
    ),
    "type_literal": lambda low, node: nodes.TypeName(type_name(low.text(node))),
    "parenthesized_expression": lambda low, node: nodes.Operator("()", [inner(low, node)], node.byte_range),
    "sub_expression": lambda low, node: nodes.Collect(ir.Block(low.all(parts(node)))),
    "array_expression": lambda low, node: nodes.Collect(ir.Block(low.all(parts(node))), as_list=True),
    "hash_literal_expression": _table,
    "assignment_expression": _assignment,
    "member_access invocation_expression": _access,
    "invocation_foreach_expression": _with_block("foreach"),
    "invocation_where_expression": _with_block("where"),
    "element_access": lambda low, node: nodes.Element(inner(low, node), last(low, node), node.byte_range),
    "variable": lambda low, node: variable(low.text(node), node.byte_range),
    "string_literal": inner,
    "expandable_string_literal expandable_here_string_literal": string,
    "verbatim_string_characters verbatim_here_string_characters": string,
    "integer_literal": integer,
    "real_literal": lambda low, node: ir.Const(low.text(node).strip()),
    "pipeline": _pipeline,
    "pipeline_chain": _chain,
    "command": lambda low, node: nodes.Pipeline([_command(low, node)]),
}
