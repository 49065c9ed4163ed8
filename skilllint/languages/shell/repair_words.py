"""Masks the words that the grammar cuts, joins or skips without an error. See `repair.py`."""

import re

from tree_sitter import Node, Tree

from skilllint.engine import limits
from skilllint.languages.shell.grammar import parse_bash
from skilllint.model.regexes import regex

_HOLD_BARE_TEXT = frozenset({"string", "expansion", "heredoc_body"})  # between their children
_START_REDIRECT = ("file_descriptor", "<<", "<<-")
_LAST_OPERATOR = regex(rb"=[=~](?=[ \t]*[;&|\n])")
_INNER_VARIABLE = regex(rb"""\$(?<![\s"=]\$)(?=\w)""")
_LONE_DOLLAR = regex(rb"\$(?=\s|\\\s)")
_BLANK_AS_WORD = regex(rb"\\[ \t]")
_DASH_AT_END = regex(rb"-(?=\s|\\\n|\w*[<>])")
_BRACKET_BEFORE_ANOTHER = regex(rb"[][{}](?:[ \t]|\\\s)+(?=[][{}])")


def with_words_mended(data: bytes, tree: Tree) -> tuple[bytes, Tree]:
    """A mask changes what the next parse says, so they are tried until none has anything to do."""
    for _ in range(limits.REPAIRS):
        masked = data
        for mend in _MENDS:
            masked = mend(masked, tree.root_node)
        if masked == data:
            return data, tree
        data, tree = masked, parse_bash(masked)
    raise limits.LimitError("the grammar cuts too many of its words in two")


def _without_cut_variables(data: bytes, root: Node) -> bytes:
    """The grammar may end the word `$a/$b.txt` at its second `$`. As plain text it stays whole. See `words.py`."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_cut = token and token.type == "$" and token.parent and token.parent.type == "concatenation"
        return b"_" if is_cut else b"$"

    return _INNER_VARIABLE.sub(mask, data)


def _without_false_variables(data: bytes, root: Node) -> bytes:
    """The grammar takes `$ a` for a variable, and `$ "a"` for one word."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(*found.span())
        return b"." if token and token.type == "$" and token.parent and token.parent.type != "string" else b"$"

    return _LONE_DOLLAR.sub(mask, data)


def _with_skipped_words(data: bytes, root: Node) -> bytes:
    """The grammar may take an escaped blank, or the `-` of `sort -t - 2>log`, for white space, and so lose a word.

    It also takes the `-1` of `head -1>log` for the start of the redirect.
    """

    def mask(found: re.Match[bytes]) -> bytes:
        around = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_between = around is None or (around.child_count and around.type not in _HOLD_BARE_TEXT)
        is_taken = around and around.type in _START_REDIRECT and around.start_byte == found.start()
        return b"." * len(found[0]) if is_between or is_taken else found[0]

    return _DASH_AT_END.sub(mask, _BLANK_AS_WORD.sub(mask, data))


def _with_brackets_apart(data: bytes, root: Node) -> bytes:
    """The grammar takes `[ {` for one word."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(*found.span())
        return b"." + found[0][1:] if token and token.type == "word" else found[0]

    return _BRACKET_BEFORE_ANOTHER.sub(mask, data)


def _without_late_operators(data: bytes, root: Node) -> bytes:
    """A false operator that an error had hidden at first, and whose pattern runs into the next command."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(*found.span())
        return b"__" if token and token.parent and token.parent.type == "command" and not token.is_named else found[0]

    return _LAST_OPERATOR.sub(mask, data)


_MENDS = (
    _without_cut_variables,
    _without_false_variables,
    _with_skipped_words,
    _with_brackets_apart,
    _without_late_operators,
)
