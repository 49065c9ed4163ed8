"""Parses PowerShell, around what the grammar gets wrong.

The grammar is given a masked copy of the same length, and all text is read from the source. No mask touches a quote, a
bracket, a `$` or a comment's marks, so one that falls inside a string or a comment changes nothing.
"""

import re
from collections.abc import Iterator

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.syntax import parse

# The grammar reads a program's `--` and `--name=a.b` as operators.
_LONG_OPTION = re.compile(rb"(?<=[ \t])--(?:(?=\s)|[A-Za-z][\w-]*=[\w.,=!/:*@+%-]*)")
_FIRST_STREAM = re.compile(rb"(?<=[ \t])1(?=>[^&])")
_BEFORE_CLAUSE = re.compile(rb"(?im)^(?=[^#\n]*\}([ \t\r]*\n\s*)(?:else|elseif|catch|finally)\b\s*[{(\[])")
_AFTER_PARAMETERS = re.compile(
    rb"""(?i)(\{[ \t]*param[ \t]*\((?:[^()\n#'"]|'[\w -]*'|\((?:[^()\n#'"]|'[\w -]*')*\))*\))[ \t](?=[ \t]*[^\s}])"""
)
_NEXT_CLAUSE = re.compile(rb"""(?i)\}[ \t](?=[ \t]*(?:default|'[^'\n]*'|"[^"\n]*")[ \t]*\{)""")
_IF_NOT_NULL = re.compile(rb"(?<=[)\]}])\?\.(?=[A-Za-z])")
# PowerShell takes these for quotes, dashes and white space, and the grammar doesn't.
_LOOKALIKE = re.compile(
    rb"(?P<single>\xe2\x80[\x98-\x9b])|(?P<double>\xe2\x80[\x9c-\x9e])|\xe2\x80[\x80-\x8a\x93-\x95\xa8\xa9\xaf]"
    rb"|\xc2[\x85\xa0]|\xe3\x80\x80|\xe2\x81\x9f|\xe1\x9a\x80"
)
_TOUCHING_HASH = re.compile(rb"(?<=[^\s;{(|,\xbf])#")  # it may be part of a word, and start no comment
_ENDED_BY = {
    "comment": None,
    "verbatim_here_string_characters": None,
    "expandable_here_string_literal": None,
    "verbatim_string_characters": "single",
    "expandable_string_literal": "double",
}


def parse_powershell(data: bytes, grammar: Grammar) -> Node:
    masked = _LONG_OPTION.sub(lambda found: b"x" * len(found[0]), data)
    joined = bytearray(_FIRST_STREAM.sub(b" ", masked))
    for found in _BEFORE_CLAUSE.finditer(masked):
        joined[found.start(1) : found.end(1)] = b" " * len(found[1])
    masked = _AFTER_PARAMETERS.sub(rb"\1;", _NEXT_CLAUSE.sub(b"};", bytes(joined)))
    return parse(_IF_NOT_NULL.sub(b"._", masked) + b"\n", grammar).root_node


def misread(data: bytes, root: Node) -> Iterator[ir.Position]:
    """Marks that PowerShell may read otherwise than the grammar does, which could hide code."""
    for found in _TOUCHING_HASH.finditer(data):
        node = root.descendant_for_byte_range(*found.span())
        if node and node.type == "comment" and node.start_byte == found.start():
            yield found.span()
    for found in _LOOKALIKE.finditer(data):
        node = root.descendant_for_byte_range(*found.span())
        kind = node.type if node else ""
        starts_line = found.lastgroup and data[found.start() - 1 : found.start()] == b"\n" and kind != "comment"
        if kind not in _ENDED_BY or starts_line or (found.lastgroup and _ENDED_BY[kind] == found.lastgroup):
            yield found.span()
