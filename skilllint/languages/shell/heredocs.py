"""Finds here-documents in the text, for the cases in which the grammar loses its way in them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node, Range

from skilllint.engine import limits
from skilllint.languages.shell.grammar import parse_bash
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

_OPERATOR = regex(rb"""<<(?<!<<<)(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s;&|<>()'"])+)""")
_LINE_END = regex(rb"(?<!\\)\n")


class HeredocText(NamedTuple):
    operator: slice  # `<<EOF`
    body: slice
    end: int  # of the line that closes it
    delimiter: bytes


def heredocs_in(data: bytes) -> Iterator[HeredocText]:
    """Text inside a string may pass for one, so only a parse can confirm them."""
    position = line_end = body_end = unclosed = 0
    while unclosed < limits.UNCLOSED_HEREDOCS and (operator := _OPERATOR.search(data, position)):
        if line_end <= operator.start() < body_end:
            position = body_end
            continue
        position = operator.end()
        if position > line_end:
            line_end = body_end = found.start() if (found := _LINE_END.search(data, position)) else len(data)
        delimiter = re.sub(rb"""['"\\]""", b"", operator[2])
        indent = rb"\t*" if operator[1] else b""
        if closing := re.compile(rb"(?m)\n" + indent + re.escape(delimiter) + rb"$").search(data, body_end):
            body = slice(body_end + 1, closing.start() + 1)
            yield HeredocText(slice(*operator.span()), body, closing.end(), delimiter)
            body_end = closing.end()
        else:
            unclosed += 1


def hidden_ends(data: bytes) -> Iterator[tuple[int, int]]:
    """The here-documents that end earlier than they seem to, at a delimiter that is written over several lines."""
    for heredoc in heredocs_in(data) if b"\\\n" in data else ():
        joined = data[heredoc.body].replace(b"\\\n", b"").split(b"\n")
        is_quoted = not data[heredoc.operator].endswith(heredoc.delimiter) or b"\\" in data[heredoc.operator]
        is_indented = data.startswith(b"<<-", heredoc.operator.start)
        if not is_quoted and heredoc.delimiter in (line.lstrip(b"\t") if is_indented else line for line in joined):
            yield heredoc.operator.start, heredoc.operator.stop


def mask_false_ends(data: bytearray, heredoc: HeredocText) -> None:
    """The grammar ends a body at any line that starts with the delimiter, and misses an indented expansion.

    It takes a backslash at the start of the body for more of the delimiter.
    """
    starts = rb"(?m)\A\s*\\.?|^[ \t]+(?=\$)|^[ \t]*(?=" + re.escape(heredoc.delimiter) + rb")[^$\n]"
    filler = b"." if heredoc.delimiter.startswith(b"_") else b"_"
    data[heredoc.body] = re.sub(starts, lambda found: re.sub(rb".", filler, found[0]), data[heredoc.body])


def lift_out(data: bytearray, heredoc: HeredocText) -> None:
    """Leave what looks like a redirect from a file, which may stand anywhere on its line."""
    data[heredoc.operator] = b"<".ljust(len(data[heredoc.operator]), b"_")
    lines = slice(heredoc.body.start, heredoc.end)
    data[lines] = _blanked(data[lines])


def parse_alone(data: bytes, redirect: Node) -> Node:
    """The here-document that was lifted out of this redirect, at its own place in a tree of its own."""
    heredoc = _by_start(data).get(data.find(b"<<", redirect.start_byte))
    if heredoc is None:
        return redirect
    start, end = heredoc.operator.start, heredoc.end + 1
    alone = bytearray(data[:end].ljust(end, b"\n"))
    rest_of_line = slice(heredoc.operator.stop, heredoc.body.start)
    alone[rest_of_line] = _blanked(data[rest_of_line])
    mask_false_ends(alone, heredoc)
    root = _parse_from(alone, start, redirect)
    if root.has_error:  # its expansions are then read from the text
        alone[heredoc.body] = alone[heredoc.body].replace(b"$", b"%")
        root = _parse_from(alone, start, redirect)
    operator = root.descendant_for_byte_range(start, start + 1)
    return (operator and operator.parent) or redirect


@lru_cache(maxsize=4)
def _by_start(data: bytes) -> dict[int, HeredocText]:
    return {heredoc.operator.start: heredoc for heredoc in heredocs_in(data)}


def _parse_from(data: bytearray, start: int, redirect: Node) -> Node:
    """Parse from the operator at `start`, with the byte before it made into a command to hang it on."""
    first = max(start - 1, 0)
    data[first:start] = b":" * (start - first)
    row, column = redirect.start_point
    point = (row, max(column + first - redirect.start_byte, 0))
    stretch = Range(point, (row + data.count(b"\n", first), 0), first, len(data))
    return parse_bash(bytes(data), [stretch]).root_node


def _blanked(text: bytes | bytearray) -> bytes:
    return b"\n".join(b" " * len(line) for line in text.split(b"\n"))
