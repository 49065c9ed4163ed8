"""Lowers `$x`, `${...}` and arithmetic."""

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, text_of
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import operands_in
from skilllint.languages.shell.scanning import scanned
from skilllint.languages.shell.words import QUOTING, operands_of, value
from skilllint.model.records import replace
from skilllint.model.regexes import regex

_AS_FILE = regex(r"(?<!\\)[<>]\(")  # runs a command, also in a pattern
_ESCAPED_END = regex(r'\\(?=["}])')
_BRACED_NAME = regex(r"\s*\$\{([A-Za-z][A-Za-z0-9_]*)\}")
_ASSIGNED = regex(r"([A-Za-z_]\w*)\s*(?:[-+*/%]?=(?!=)|\+\+|--)|(?:\+\+|--)([A-Za-z_]\w*)")
_FLAG_TEST = regex(r"\(\(\s*(!?)\s*\$?([A-Za-z_]\w*)\s*\)\)")  # (( ! found ))
_STATUS_TEST = regex(r"\(\(\s*\$\?\s*(?:(==|!=|>)\s*0\s*)?\)\)")  # (( $? != 0 ))


def variable(low: Lowering, name: Node, at: Node) -> nodes.Variable:
    if name.type != "subscript":
        written = low.text(name)
        return nodes.Variable(written, at.byte_range, None, written == "@")
    written = low.field_text(name, "index")
    subscript = ir.Const(written) if written in ("@", "*") else value(low, name.child_by_field_name("index"))
    return nodes.Variable(low.field_text(name, "name"), at.byte_range, subscript, written == "@")


def simple_expansion(low: Lowering, node: Node) -> ir.Expr:
    last = node.children[-1]
    name = low.text(last).replace("\\\n", "")
    if name[1:] and name[0].isdecimal():  # `$1_old` is `${1}_old`, though the grammar takes it for one name
        return ir.Format([nodes.Variable(name[0], node.byte_range), ir.Const(name[1:])])
    return nodes.Variable(name, node.byte_range, None, name == "@")


def expansion(low: Lowering, node: Node) -> ir.Expr:
    if plain := _BRACED_NAME.fullmatch(low.text(node)):
        return nodes.Variable(plain[1], node.byte_range)
    head, operands = operands_of(node)
    if not head:
        return ir.Const("")
    subject = variable(low, head[-1], node)
    if len(head) > 1:  # `${#x}`, `${!x}`
        return nodes.Cut(replace(subject, spreads=False), "prefix " + low.text(head[0]), "", [])
    following = head[-1].next_sibling
    if following is None or following.type == "}":
        return subject
    operator = low.text(following)
    if (fallback := operator.removeprefix(":")) in ("-", "=", "+"):
        read = _value_in_quotes if QUOTING.search(low.text(node)) and _is_in_quotes(node) else value
        default = text_of([read(low, child) for child in operands])
        return nodes.Fallback(subject, fallback, default, fallback != operator)
    operand = low.source.between(following.end_byte, node.end_byte - 1)
    return nodes.Cut(subject, operator, operand, scanned(_AS_FILE.sub("$(", operand), node)[1::2])


def _is_in_quotes(node: Node) -> bool:
    outer = node.parent
    while outer and outer.type in ("expansion", "concatenation"):
        outer = outer.parent
    return outer is not None and outer.type in ("string", "heredoc_body")


def _value_in_quotes(low: Lowering, node: Node) -> ir.Expr:
    """Inside "${x:-...}" a single quote is a plain character, which stops no expansion."""
    if node.type == "concatenation" and "`" not in low.text(node):
        return text_of([_value_in_quotes(low, child) for child in node.children])
    if node.type in ("raw_string", "concatenation", "word"):
        return text_of([*map(_without_escaped_ends, scanned(low.text(node), node))])
    return value(low, node)


def _without_escaped_ends(piece: ir.Expr) -> ir.Expr:
    return ir.Const(_ESCAPED_END.sub("", str(piece.value))) if isinstance(piece, ir.Const) else piece


def arithmetic(low: Lowering, node: Node) -> ir.Expr:
    """Read from the text, because the grammar fails on much arithmetic and is then given a mask."""
    body = node.child_by_field_name("body")
    text = low.source.between(node.start_byte, body.start_byte if body else node.end_byte)
    if status := _STATUS_TEST.fullmatch(text):
        succeeded = nodes.Predicate("status", [ir.Const("")], node.byte_range)
        return succeeded if status[1] == "==" else ir.Not(succeeded)
    if flag := _FLAG_TEST.fullmatch(text):
        is_zero = nodes.Predicate(
            "-eq", [nodes.Variable(flag[2], node.byte_range), ir.Const("0")], node.byte_range, evaluates=True
        )
        return is_zero if flag[1] else ir.Not(is_zero)
    assigned = [before or after for before, after in _ASSIGNED.findall(text)]
    commands: list[ir.Expr] = [piece for piece in scanned(text, node) if isinstance(piece, nodes.Capture)]
    return nodes.Arithmetic([*commands, *operands_in(text, node.byte_range)], assigned, node.byte_range)
