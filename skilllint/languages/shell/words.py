"""Lowers the shell's words: quoting, expansions and here-documents."""

import re

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, text_of, unescaped
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import operands_in
from skilllint.model.holes import NUMBER
from skilllint.model.records import replace
from skilllint.model.regexes import regex

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")

_BARE_ESCAPE = regex(r"\\\n|\\(.)", re.S)
_BARE_VARIABLE = regex(r"\\.|\$([\d$]|[A-Za-z_]\w*)", re.S)
_QUOTED_ESCAPE = regex(r'\\\n|\\([$`"\\])')
_SUBSTITUTION = regex(rb"[$`]")
_DOLLAR = ord("$")
_BRACED_NAME = regex(r"\s*\$\{([A-Za-z][A-Za-z0-9_]*)\}")
_IN_TEXT = regex(
    r"""\\\n | \\(?P<escaped>[$`\\]) | `(?P<ticked>(?:[^`\\]|\\.)*)` | (?P<command>\$\((?!\())
    | \$(?P<name>[\d@*]|[^\W\d]\w*) | \$\{(?P<braced>\w+)[^}$`]*\}""",
    re.S | re.X,
)
_PARENTHESIS = regex(r"""\\.|'[^']*'|"[^"]*"|[()]""", re.S)
_BRACES = regex(r"\{([^{}\s]*,[^{}\s]*)\}")
_ASSIGNED = regex(r"([A-Za-z_]\w*)\s*(?:[-+*/%]?=(?!=)|\+\+|--)|(?:\+\+|--)([A-Za-z_]\w*)")
_FLAG_TEST = regex(r"\(\(\s*(!?)\s*\$?([A-Za-z_]\w*)\s*\)\)")  # (( ! found ))
_STATUS_TEST = regex(r"\(\(\s*\$\?\s*(?:(==|!=|>)\s*0\s*)?\)\)")  # (( $? != 0 ))
_ESCAPED_FOR_THE_SHELL = frozenset(" ;&<>'\"`#")  # so the pattern never sees the backslash
_PATTERN_TOKENS = ("word", "regex", "extglob_pattern", "number")
_SPECIAL = {"glob": (r"[*?[]", r"[\g<0>]"), "regex": (r"[][*?.^$+(){}|\\]", r"\\\g<0>")}  # and how each is escaped


def value(low: Lowering, node: Node | None) -> ir.Expr:
    """A word in a place where the shell doesn't split it."""
    return ir.Const("") if node is None else text_of(_pieces(low, node, split=False))


def word(low: Lowering, node: Node, *touching: Node) -> list[ir.Expr]:
    """The words that one becomes once its braces are expanded. The grammar may cut it apart at a backtick."""
    pieces = _pieces(low, node, split=True)
    for each in touching:
        pieces += _pieces(low, each, split=True)
    for piece in pieces:
        if type(piece) is not ir.Const and (type(piece) is nodes.Unquoted or nodes.spreading(piece)):
            return [nodes.Word(pieces)]
    lowered = text_of(pieces)
    braces = _BRACES.search(str(lowered.value)) if isinstance(lowered, ir.Const) else None
    if braces and not re.search(r"""['"\\]""", low.text(node)):
        before, after = braces.string[: braces.start()], braces.string[braces.end() :]
        return [ir.Const(before + part + after) for part in braces[1].split(",")]
    return [lowered]


def pattern(low: Lowering, tokens: list[Node], syntax: str) -> ir.Expr:
    """A "glob" or a "regex", in which quoted text stands for itself."""
    pieces: list[ir.Expr] = []
    for token in tokens:
        if token.type == "concatenation":
            pieces.append(pattern(low, token.children, syntax))
        elif token.type in _PATTERN_TOKENS:
            pieces += _raw_pattern(low.text(token), token, syntax)
        else:
            pieces += [
                ir.Const(re.sub(*_SPECIAL[syntax], str(piece.value))) if isinstance(piece, ir.Const) else piece
                for piece in _pieces(low, token, split=False)
            ]
    return text_of(pieces)


def _raw_pattern(text: str, node: Node, syntax: str) -> list[ir.Expr]:
    """The grammar gives some patterns as one token, with their quotes and variables in it."""
    if "$(" in text or "`" in text:
        return scanned(text, node)
    pieces: list[ir.Expr] = []
    quote = ""
    for token in re.findall(r"""\\.|\$\{?\w+\}?|.""", text, re.S):
        if token in ('"', "'") and quote in ("", token):
            quote = "" if quote else token
        elif len(token) > 1 and token[0] == "$" and quote != "'":
            pieces.append(nodes.Variable(token.strip("${}"), node.byte_range))
        elif not quote and token[0] == "\\" and token[1:] in _ESCAPED_FOR_THE_SHELL:
            pieces.append(ir.Const(token[1]))
        else:
            pieces.append(ir.Const(re.sub(*_SPECIAL[syntax], token) if quote else token))
    return pieces


def _pieces(low: Lowering, node: Node, *, split: bool) -> list[ir.Expr]:
    kind = node.type
    if kind == "string":
        return _quoted(low, node)
    if kind in ("concatenation", "command_name", "translated_string"):
        return [piece for child in node.children for piece in _pieces(low, child, split=split)]
    if kind in _EXPANSIONS:
        expansion = low(node)
        if split and isinstance(expansion, nodes.Fallback) and expansion.operator == "+":
            # `${x:+-n "$x"}`: the quotes inside decide what is split.
            inner = [piece for child in _operands(node)[1] for piece in _pieces(low, child, split=True)]
            return [nodes.Unquoted(replace(expansion, operand=nodes.Word(inner)), node.byte_range)]
        return [nodes.Unquoted(expansion, node.byte_range) if split else expansion]
    if kind in ("arithmetic_expansion", "process_substitution", "brace_expression", "ERROR"):
        return [low(node) if kind != "brace_expression" else ir.Const(NUMBER)]
    text = low.text(node)
    if kind == "raw_string":
        return [ir.Const(text[1:-1])]
    if kind == "ansi_c_string":
        return [ir.Const(unescaped(text[2:-1], keep_unknown=True))]
    if "$" in text and kind == "word":
        return _with_variables(text, node, split=split)
    return [_bare(text)]


def _bare(text: str) -> ir.Const:
    return ir.Const(_BARE_ESCAPE.sub(lambda escape: escape[1] or "", text) if "\\" in text else text)


def _with_variables(text: str, node: Node, *, split: bool) -> list[ir.Expr]:
    """A bare word in which the grammar was kept from seeing a variable."""
    pieces: list[ir.Expr] = []
    done = 0
    for found in _BARE_VARIABLE.finditer(text):
        if found[1]:
            at = (
                node.start_byte + len(text[: found.start()].encode()),
                node.start_byte + len(text[: found.end()].encode()),
            )
            variable = nodes.Variable(found[1], at)
            pieces += [_bare(text[done : found.start()]), nodes.Unquoted(variable, at) if split else variable]
            done = found.end()
    return [*pieces, _bare(text[done:])]


def _quoted(low: Lowering, node: Node) -> list[ir.Expr]:
    pieces: list[ir.Expr] = []
    source = low.source
    data, end = source.data, node.end_byte - 1
    done = data.index(b'"', node.start_byte) + 1
    if _SUBSTITUTION.search(data, done, end):
        for child in node.named_children:
            if child.type != "string_content":
                start = child.start_byte if data[child.start_byte] == _DOLLAR else _start(low, child)
                if start > done:
                    pieces.append(_unescaped(source.between(done, start)))
                pieces.append(low(child))
                done = child.end_byte
    if end > done:
        pieces.append(_unescaped(source.between(done, end)))
    return pieces


def _unescaped(quoted: str) -> ir.Const:
    return ir.Const(_QUOTED_ESCAPE.sub(lambda escape: escape[1] or "", quoted) if "\\" in quoted else quoted)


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
    rows = 0
    for child in (*(child for child in body.named_children if child.type != "heredoc_content"), None):
        text = low.source.between(done, _start(low, child) if child else body.end_byte)
        text = re.sub(r"(?m)^\t+", "", text) if tabs else text
        pieces += [ir.Const(text)] if is_literal else scanned(text, body, rows)
        if child:
            pieces.append(low(child))
            done, rows = child.end_byte, child.end_point[0] - body.start_point[0]
    return nodes.Heredoc(text_of(pieces), body.byte_range)


def scanned(text: str, at: Node, rows: int = 0) -> list[ir.Expr]:
    """The pieces of text in which the grammar has overlooked expansions, or was kept from seeing them.

    The text starts `rows` lines into `at`.
    """

    def command(code: str, start: int) -> ir.Expr:
        return nodes.Capture(
            nodes.Evaluate("\n" * (rows + text.count("\n", 0, start)) + code, at.byte_range), at.byte_range
        )

    pieces: list[ir.Expr] = []
    done = 0
    while found := _IN_TEXT.search(text, done):
        pieces.append(ir.Const(text[done : found.start()]))
        done = found.end()
        if found["command"]:
            done = _closing(text, done) + 1
            pieces.append(command(text[found.end() : done - 1], found.start()))
        elif found["ticked"]:
            pieces.append(command(re.sub(r"\\([$`\\])", r"\1", found["ticked"]), found.start()))
        elif name := found["name"] or found["braced"]:
            pieces.append(nodes.Variable(name, at.byte_range))
        else:
            pieces.append(ir.Const(found["escaped"] or ""))
    return [*pieces, ir.Const(text[done:])]


def _closing(text: str, start: int) -> int:
    """Where the parenthesis that is open at `start` closes."""
    depth = 1
    for token in _PARENTHESIS.finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return token.start()
    return len(text)


def variable(low: Lowering, name: Node, at: Node) -> nodes.Variable:
    if name.type != "subscript":
        written = low.text(name)
        return nodes.Variable(written, at.byte_range, None, written == "@")
    written = low.field_text(name, "index")
    subscript = ir.Const(written) if written in ("@", "*") else value(low, name.child_by_field_name("index"))
    return nodes.Variable(low.field_text(name, "name"), at.byte_range, subscript, written == "@")


def simple_expansion(low: Lowering, node: Node) -> ir.Expr:
    last = node.children[-1]
    name = low.text(last)
    if name[1:] and name[0].isdecimal():  # `$1_old` is `${1}_old`, though the grammar takes it for one name
        return ir.Format([nodes.Variable(name[0], node.byte_range), ir.Const(name[1:])])
    return nodes.Variable(name, node.byte_range, None, name == "@")


def _operands(node: Node) -> tuple[list[Node], list[Node]]:
    """An expansion's children up to and including its variable, and the words after that."""
    children = node.children[1:-1]
    end = next((index + 1 for index, child in enumerate(children) if child.is_named), len(children))
    return children[:end], [child for child in children[end:] if child.is_named]


def expansion(low: Lowering, node: Node) -> ir.Expr:
    if plain := _BRACED_NAME.fullmatch(low.text(node)):
        return nodes.Variable(plain[1], node.byte_range)
    head, operands = _operands(node)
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
        return nodes.Fallback(
            subject, fallback, text_of([value(low, child) for child in operands]), fallback != operator
        )
    operand = low.source.between(following.end_byte, node.end_byte - 1)
    return nodes.Cut(subject, operator, operand, scanned(operand, node)[1::2])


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
