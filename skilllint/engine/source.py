"""A piece of code, and where its nodes lie in the files that the user sees."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from skilllint.model.findings import Span
from skilllint.model.holes import HOLE

# No grammar takes a hole for part of a name, so holes are parsed in this spelling.
_SPELT_HOLE = re.compile(r"__hole([0-9a-f]{6})__")
_LITERALS = frozenset(
    {"heredoc_body", "string", "raw_string", "template_string", "raw_string_literal", "verbatim_string_literal"}
)


class Origin(NamedTuple):
    """Where code that isn't a file of its own was written."""

    span: Span  # of the call that runs it
    first_line: int  # the line on which the code starts; 0 if it isn't written out there
    lines: list[str]  # of the outer file


class Source:
    def __init__(self, path: str, language: str, text: str, origin: Origin | None = None) -> None:
        self.path, self.language, self.text, self.origin = path, language, text, origin
        self._is_ascii = text.isascii()  # then offsets in bytes and in characters agree
        spelt = text if self._is_ascii else HOLE.sub(lambda hole: f"__hole{ord(hole[0]):06x}__", text)
        self.data = spelt.encode(errors="replace")
        self._holes = set(HOLE.findall(text)) if spelt != text else set()
        self.parents: dict[int, Node] = {}  # by node id, for a front end that often looks outwards
        self._spans: dict[tuple[int, int], Span] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.origin.lines if self.origin else self.text.split("\n")

    def between(self, start: int, end: int) -> str:
        if self._is_ascii:
            return self.text[start:end]
        text = self.data[start:end].decode(errors="replace")
        return _SPELT_HOLE.sub(self._hole, text) if self._holes else text

    def _hole(self, spelt: re.Match[str]) -> str:
        """A script may use such a name itself, and must not get a hole of its choice for it."""
        return next((hole for hole in self._holes if ord(hole) == int(spelt[1], 16)), spelt[0])

    def of(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte] if self._is_ascii else self.between(*node.byte_range)

    def span(self, node: Node) -> Span:
        key = node.byte_range
        if key not in self._spans:
            self._spans[key] = self._outer_span(self.origin, node) if self.origin else self._own_span(node)
        return self._spans[key]

    def _own_span(self, node: Node) -> Span:
        (row, start), (end_row, end) = node.start_point, node.end_point
        column = len(self.between(node.start_byte - start, node.start_byte))
        end_column = len(self.between(node.end_byte - end, node.end_byte))
        return Span(self.path, row + 1, column + 1, end_row + 1, end_column + 1)

    def _outer_span(self, origin: Origin, node: Node) -> Span:
        row = node.start_point[0]
        number = min(origin.first_line + row, origin.span.end_line) if origin.first_line else origin.span.line
        line, written = origin.lines[number - 1], self.of(node).partition("\n")[0]
        floor = origin.span.column - 1 if number == origin.span.line else 0
        # The same text may stand earlier on the line, so count how often it does in the code itself.
        before = self.between(node.start_byte - node.start_point[1], node.start_byte)
        start = line.find(written, floor) if written else -1
        if start >= 0:
            for _ in range(before.count(written)):
                start = max(start, line.find(written, start + len(written)))
            return Span(self.path, number, start + 1, number, start + len(written) + 1)
        if number == origin.span.line:
            return origin.span
        return Span(self.path, number, len(line) - len(line.lstrip()) + 1, number, len(line) + 1)

    def embed(self, text: str, language: str, call: Node) -> "Source":
        """The code `text`, which `call` runs. Its lines follow those of a long literal in the call, if there is one."""
        span, first_line = self.span(call), 0
        literal = max(_literals(call), key=lambda node: node.end_byte - node.start_byte, default=None)
        if literal is not None:
            where = self.span(literal)
            continued = self.of(literal).partition("\n")[0].endswith(("'\\", '"\\', "`\\"))
            last_line = where.line + literal.end_point[0] - literal.start_point[0]
            first_line = where.line + continued
            span = span._replace(end_line=min(max(span.end_line, last_line), len(self.lines)))
        return Source(self.path, language, text, Origin(span, first_line, self.lines))


def _literals(node: Node) -> Iterator[Node]:
    if node.type in _LITERALS:
        yield node
    elif node.start_point[0] != node.end_point[0]:
        for child in node.named_children:
            if child.start_point[0] != child.end_point[0] or child.type == "heredoc_body":
                yield from _literals(child)


class Place(NamedTuple):
    source: Source
    node: Node

    @property
    def span(self) -> Span:
        return self.source.span(self.node)
