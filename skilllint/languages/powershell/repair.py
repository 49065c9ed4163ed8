"""Parses PowerShell, around what the grammar gets wrong.

The grammar is given a masked copy of the same length, and all text is read from the source. No mask that is always made
touches a quote, a bracket, a `$` or a comment's marks, so one that falls inside a string or a comment changes nothing.
"""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir, limits
from skilllint.engine.syntax import parse
from skilllint.model.records import NamedTuple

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
_ESCAPED_LINE_END = re.compile(rb'(?<!`)(`++)\n"@')  # after an odd number of backticks, a here-string goes on
_ENDED_BY = {
    "comment": None,
    "verbatim_here_string_characters": None,
    "expandable_here_string_literal": None,
    "verbatim_string_characters": "single",
    "expandable_string_literal": "double",
}
_BROKEN = "ERROR"


class _Trial(NamedTuple):
    """A mask that is right only in some places. It is tried where the tree is wrong, and checked afterwards."""

    pattern: re.Pattern[bytes]
    mask: Callable[[int], bytes]  # of this length
    becomes: str  # the type of node that it must end up in
    is_misread: Callable[[Node], bool] = lambda _: False  # though the tree has no error there


def _starts_operation_among_words(sign: Node) -> bool:
    """In `python -`, the grammar takes the next word, even on the next line, for an operand of the dash."""
    outer = sign.parent
    while outer and outer.type != "command_elements" and outer.start_byte == sign.start_byte:
        outer = outer.parent
    return not sign.is_named and outer is not None and outer.type == "command_elements"


_LONE_SIGN = re.compile(rb"(?<=[ \t])(?:[-!]|\+\+?)(?=[\s;|)}])")
_WORD_OPERATOR = re.compile(rb"(?i)(?<=[ \t]-)(?:join|[ci]?split|b?not)(?=[\s;|)}])")
# What ends a string comes first, since all that follows it is misread.
_TRIALS = (
    # The backtick escapes only the carriage return, so the here-string ends.
    _Trial(re.compile(rb'`(?=\r\n"@)'), lambda _: b"_", "expandable_here_string_literal", lambda _: True),
    _Trial(
        re.compile(rb'@"\r?\n"@'),
        lambda size: b'"' + b"_" * (size - 2) + b'"',
        "expandable_string_literal",
        lambda _: True,
    ),
    # `Sort-Object $a, name`. `words.py` looks for the comma again.
    _Trial(re.compile(rb",\s*(?=[A-Za-z_*./\\])"), lambda size: b" " * size, "command_argument_sep"),
    _Trial(_LONE_SIGN, lambda size: b"x" * size, "generic_token", _starts_operation_among_words),
    _Trial(_WORD_OPERATOR, lambda size: b"x" * size, "command_parameter", _starts_operation_among_words),
)


def parse_powershell(data: bytes, grammar: Grammar) -> Node:
    masked = _LONG_OPTION.sub(lambda found: b"x" * len(found[0]), data)
    joined = bytearray(_FIRST_STREAM.sub(b" ", masked))
    for found in _BEFORE_CLAUSE.finditer(masked):
        joined[found.start(1) : found.end(1)] = b" " * len(found[1])
    masked = _AFTER_PARAMETERS.sub(rb"\1;", _NEXT_CLAUSE.sub(b"};", bytes(joined)))
    masked = _IF_NOT_NULL.sub(b"._", masked) + b"\n"
    root = parse(masked, grammar).root_node
    return _retried(masked, root, grammar) or root


def _retried(data: bytes, root: Node, grammar: Grammar) -> Node | None:
    """A tree with no error, in which each mask is part of what it was meant for. One fault may hide the next."""
    places = {found.span(): trial for trial in _TRIALS for found in trial.pattern.finditer(data)}
    untried, masks = dict(places), set[ir.Position]()
    for _ in range(limits.REPAIRS):
        wrong = {at for at in masks if _kind_of(_node_at(root, at)) not in (places[at].becomes, _BROKEN)}
        faults = [at for at, trial in untried.items() if _needs(trial, _node_at(root, at))]
        if not (faults or wrong or root.has_error):
            return root
        if not (faults or wrong):  # an operator may have been masked only because it stood near an error
            wrong = {at for at in masks if _kind_of(_node_at(root, at)) == _BROKEN}
        if not (faults or wrong):
            break
        masks -= wrong
        for at in (at for at in faults if places[at] is places[faults[0]]):
            masks.add(at)
            del untried[at]
        copy = bytearray(data)
        for start, end in masks:
            copy[start:end] = places[start, end].mask(end - start)
        root = parse(bytes(copy), grammar).root_node
    return None


def _node_at(root: Node, at: ir.Position) -> Node:
    return root.descendant_for_byte_range(at[0], at[0] + 1) or root


def _needs(trial: _Trial, token: Node) -> bool:
    return _kind_of(token) == _BROKEN or trial.is_misread(token)


def _kind_of(token: Node) -> str:
    node = token if token.is_named else token.parent or token
    return _BROKEN if node.has_error or (node.parent and node.parent.is_error) else node.type


def misread(data: bytes, root: Node) -> Iterator[ir.Position]:
    """Marks that PowerShell may read otherwise than the grammar does, which could hide code."""
    for found in _TOUCHING_HASH.finditer(data):
        node = root.descendant_for_byte_range(*found.span())
        if node and node.type == "comment" and node.start_byte == found.start():
            yield found.span()
    for found in (*_LONE_SIGN.finditer(data), *_WORD_OPERATOR.finditer(data)):
        if _starts_operation_among_words(_node_at(root, found.span())):
            yield found.span()
    for found in _ESCAPED_LINE_END.finditer(data):
        node = _node_at(root, found.span())
        if len(found[1]) % 2 and node.type == "expandable_here_string_literal" and node.end_byte == found.end():
            yield found.span()
    for found in _LOOKALIKE.finditer(data):
        node = root.descendant_for_byte_range(*found.span())
        kind = node.type if node else ""
        starts_line = found.lastgroup and data[found.start() - 1 : found.start()] == b"\n" and kind != "comment"
        if kind not in _ENDED_BY or starts_line or (found.lastgroup and _ENDED_BY[kind] == found.lastgroup):
            yield found.span()
