"""Reads expansions from text in which the grammar has overlooked them, or was kept from seeing them."""

import re

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import text_of
from skilllint.languages.shell import nodes
from skilllint.model.regexes import regex

_IN_TEXT = regex(
    r"""\\\n | \\(?P<escaped>[$`\\]) | `(?P<ticked>(?:[^`\\]|\\.)*)` | (?P<command>\$\((?!\())
    | \$(?P<name>[\d@*$?#!]|[^\W\d]\w*) | \$\{(?P<braced>\w+)[^}$`]*\}""",
    re.S | re.X,
)
_PARENTHESIS = regex(r"""\\.|'[^']*'|"[^"]*"|[()]""", re.S)


def scanned(text: str, at: Node, rows: int = 0) -> list[ir.Expr]:
    """Its pieces, which are literal and computed by turns. The text starts `rows` lines into `at`."""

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


def backticks(text: str, node: Node) -> ir.Expr:
    """Between double quotes, the backslash of `\\"` also goes before the code is read."""
    if node.parent and node.parent.type == "string":
        text = re.sub(r'(\\[^"])|\\(?=")', r"\1", text)
    return text_of(scanned(text, node))


def _closing(text: str, start: int) -> int:
    """Where the parenthesis that is open at `start` closes."""
    depth = 1
    for token in _PARENTHESIS.finditer(text, start):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth:
            return token.start()
    return len(text)
