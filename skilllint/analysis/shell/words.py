"""Lowers the shell's words: quoting, expansions and here-documents."""

import re

from tree_sitter import Node

from skilllint.analysis.flow import ir
from skilllint.analysis.flow.lowering import Lowering, text_of, unescaped
from skilllint.analysis.shell import nodes
from skilllint.analysis.text import NUMBER

EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")

_BARE_ESCAPE = re.compile(r"\\\n|\\(.)", re.S)
_QUOTED_ESCAPE = re.compile(r'\\\n|\\([$`"\\])')
_HEREDOC_PART = re.compile(r"\\\n|\\([$`\\])|`((?:[^`\\]|\\.)*)`", re.S)
_BRACES = re.compile(r"\{([^{}\s]*,[^{}\s]*)\}")
_ASSIGNING = ("=", "+=", "-=", "*=", "/=", "%=", "++", "--")


def value(low: Lowering, node: Node | None) -> ir.Expr:
    """A word in a place where the shell doesn't split it."""
    return ir.Const("") if node is None else text_of(_pieces(low, node, split=False))


def word(low: Lowering, node: Node) -> list[ir.Expr]:
    pieces = _pieces(low, node, split=True)
    if any(isinstance(piece, nodes.Unquoted) or spreads(piece) for piece in pieces):
        return [nodes.Word(pieces)]
    lowered = text_of(pieces)
    if node.type == "concatenation" and isinstance(lowered, ir.Const) and "'" not in low.text(node):
        text = str(lowered.value)
        if braces := _BRACES.search(text) if '"' not in low.text(node) else None:
            return [ir.Const(text[: braces.start()] + part + text[braces.end() :]) for part in braces[1].split(",")]
    return [lowered]


def spreads(piece: ir.Expr) -> bool:
    variable = piece.variable if isinstance(piece, nodes.Expansion) else piece
    return isinstance(variable, nodes.Variable) and variable.spreads


def pattern(low: Lowering, node: Node, escape: str) -> ir.Expr:
    """A glob or regular expression, in which quoted text stands for itself. `escape` is the format for one character."""
    pieces: list[ir.Expr] = []
    for child in node.children if node.type == "concatenation" else [node]:
        if child.type in ("word", "regex", "extglob_pattern", "number") and not re.search(
            r"""["']|\$[\w{]""", low.text(child)
        ):
            pieces.append(ir.Const(low.text(child)))
            continue
        if child.type in ("word", "regex", "extglob_pattern"):
            pieces += _raw_pattern(low.text(child), child, escape)
            continue
        for piece in _pieces(low, child, split=False):
            is_literal = isinstance(piece, ir.Const)
            pieces.append(ir.Const(_literal(str(piece[0]), escape)) if is_literal else piece)
    return text_of(pieces)


def _literal(text: str, escape: str) -> str:
    return re.sub(
        r"[*?[]" if escape.startswith("[") else r"[][*?.^$+(){}|\\]", lambda char: escape.format(char[0]), text
    )


def _raw_pattern(text: str, node: Node, escape: str) -> list[ir.Expr]:
    """The grammar gives some patterns as one token, with their quotes and variables in it."""
    pieces: list[ir.Expr] = []
    quote = ""
    for token in re.findall(r"""\\.|\$\{?\w+\}?|.""", text, re.S):
        if token in ('"', "'") and quote in ("", token):
            quote = "" if quote else token
        elif len(token) > 1 and token[0] == "$" and quote != "'":
            pieces.append(nodes.Variable(token.strip("${}"), node))
        else:
            pieces.append(ir.Const(_literal(token, escape) if quote else token))
    return pieces


def _pieces(low: Lowering, node: Node, *, split: bool) -> list[ir.Expr]:
    kind = node.type
    if kind in ("concatenation", "command_name", "translated_string"):
        children = node.children
        return [piece for child in children for piece in _pieces(low, child, split=split)]
    if kind == "string":
        return _quoted(low, node)
    if kind in EXPANSIONS:
        expansion = low(node)
        if split and isinstance(expansion, nodes.Expansion) and expansion.operator in (":+", "+"):
            # `${x:+-n "$x"}`: the quotes inside decide what is split.
            inner = [piece for child in _operands(node)[1] for piece in _pieces(low, child, split=True)]
            return [nodes.Unquoted(expansion._replace(operands=[nodes.Word(inner)]), node)]
        return [nodes.Unquoted(expansion, node) if split else expansion]
    if kind in ("arithmetic_expansion", "process_substitution", "brace_expression", "ERROR"):
        return [low(node) if kind != "brace_expression" else ir.Const(NUMBER)]
    text = low.text(node)
    if kind == "raw_string":
        return [ir.Const(text[1:-1])]
    if kind == "ansi_c_string":
        return [ir.Const(unescaped(text[2:-1], keep_unknown=True))]
    return [ir.Const(_BARE_ESCAPE.sub(lambda escape: escape[1] or "", text) if "\\" in text else text)]


def _quoted(low: Lowering, node: Node) -> list[ir.Expr]:
    pieces: list[ir.Expr] = []
    done = low.source.data.index(b'"', node.start_byte) + 1
    for child in (*node.named_children, None):
        if child is None or child.type != "string_content":
            start = _start(low, child) if child else max(node.end_byte - 1, done)
            text = low.source.between(done, start)
            pieces += [ir.Const(_QUOTED_ESCAPE.sub(lambda escape: escape[1] or "", text))] if text else []
            if child:
                pieces.append(low(child))
                done = child.end_byte
    return pieces


def _start(low: Lowering, node: Node) -> int:
    """Inside quotes, the grammar counts the white space before an expansion as part of it."""
    written = low.source.data[node.start_byte : node.end_byte]
    return node.end_byte - len(written.lstrip())


def heredoc(low: Lowering, redirect: Node) -> ir.Expr:
    start = next((child for child in redirect.children if child.type == "heredoc_start"), None)
    body = next((child for child in redirect.children if child.type == "heredoc_body"), None)
    if start is None or body is None:
        return ir.Const("")
    tabs = any(child.type == "<<-" for child in redirect.children)
    is_literal = any(char in low.text(start) for char in "'\"\\")
    pieces: list[ir.Expr] = []
    done = body.start_byte - body.start_point[1]
    for child in (*(child for child in body.named_children if child.type != "heredoc_content"), None):
        text = low.source.between(done, _start(low, child) if child else body.end_byte)
        text = re.sub(r"(?m)^\t+", "", text) if tabs else text
        pieces += [ir.Const(text)] if is_literal else _heredoc_text(text, body)
        if child:
            pieces.append(low(child))
            done = child.end_byte
    return nodes.Heredoc(text_of(pieces), body)


def _heredoc_text(text: str, at: Node) -> list[ir.Expr]:
    pieces: list[ir.Expr] = []
    done = 0
    for found in _HEREDOC_PART.finditer(text):
        part = nodes.Capture(nodes.Evaluate(found[2], at), at) if found[2] else ir.Const(found[1] or "")
        pieces += (ir.Const(text[done : found.start()]), part)
        done = found.end()
    return [*pieces, ir.Const(text[done:])]


def variable(low: Lowering, name: Node, at: Node) -> nodes.Variable:
    if name.type != "subscript":
        return nodes.Variable(low.text(name), at, spreads=low.text(name) == "@")
    written = low.field_text(name, "index")
    subscript = ir.Const(written) if written in ("@", "*") else value(low, name.child_by_field_name("index"))
    return nodes.Variable(low.field_text(name, "name"), at, subscript, written == "@")


def simple_expansion(low: Lowering, node: Node) -> ir.Expr:
    return variable(low, node.children[-1], node)


def _operands(node: Node) -> tuple[list[Node], list[Node]]:
    """An expansion's children up to and including its variable, and the words after that."""
    children = node.children[1:-1]
    end = next((index + 1 for index, child in enumerate(children) if child.is_named), len(children))
    return children[:end], [child for child in children[end:] if child.is_named]


def expansion(low: Lowering, node: Node) -> ir.Expr:
    head, operands = _operands(node)
    if not head:
        return ir.Const("")
    subject = variable(low, head[-1], node)
    if len(head) > 1:  # `${#x}`, `${!x}`
        return nodes.Expansion(subject._replace(spreads=False), "prefix " + low.text(head[0]), [])
    following = head[-1].next_sibling
    operator = low.text(following) if following and following.type != "}" else ""
    if not operator:
        return subject
    rest = low.source.between(following.end_byte if following else 0, node.end_byte - 1)
    if operator in (":-", "-", ":=", "=", ":+", "+"):
        return nodes.Expansion(subject, operator, [text_of([value(low, child) for child in operands])])
    # For the others the text is enough, with any commands in it.
    commands = [low(child) for operand in operands for child in _commands_in(operand)]
    return nodes.Expansion(subject, operator, [ir.Const(rest), *commands])


def _commands_in(node: Node) -> list[Node]:
    if node.type in ("command_substitution", "process_substitution"):
        return [node]
    return [command for child in node.named_children for command in _commands_in(child)]


def arithmetic(low: Lowering, node: Node) -> ir.Expr:
    assigned: list[str] = []
    waiting = [node]
    while waiting:
        found = waiting.pop()
        if found.type not in ("command_substitution", "do_group"):
            waiting += found.named_children
            if any(child.type in _ASSIGNING for child in found.children) and found.named_children:
                assigned.append(low.text(found.named_children[0]))
    outside_body = [child for child in node.named_children if child != node.child_by_field_name("body")]
    return nodes.Arithmetic([low(command) for child in outside_body for command in _commands_in(child)], assigned)
