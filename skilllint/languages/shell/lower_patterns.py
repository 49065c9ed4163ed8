"""Lowers the patterns of `case` and `[[`."""

import re

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, text_of
from skilllint.languages.shell import nodes
from skilllint.languages.shell.scanning import scanned
from skilllint.languages.shell.words import pieces_of

_ESCAPED_FOR_THE_SHELL = frozenset(" ;&<>'\"`#")  # so the pattern never sees the backslash
_PATTERN_TOKENS = ("word", "regex", "extglob_pattern", "number")
_SPECIAL = {"glob": (r"[*?[]", r"[\g<0>]"), "regex": (r"[][*?.^$+(){}|\\]", r"\\\g<0>")}  # and how each is escaped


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
                for piece in pieces_of(low, token, split=False)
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
