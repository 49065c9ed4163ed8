"""A piece of code, and where its positions lie in the files that the user sees."""

import re
from bisect import bisect_right
from functools import cached_property
from io import BytesIO
from itertools import accumulate

from tree_sitter import Node

from skilllint.engine.ir import Position
from skilllint.model.findings import Span
from skilllint.model.holes import HOLE
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

# No grammar takes a hole for part of a name, so holes are parsed in this spelling.
_SPELT_HOLE = regex(r"__hole([0-9a-f]{6})__")


class Origin(NamedTuple):
    """Where code that isn't a file of its own was written."""

    span: Span  # of the call that runs it
    first_line: int  # the line on which the code starts; 0 if it isn't written out there
    lines: list[str]  # of the outer file


class Source:
    def __init__(self, path: str, language: str, text: str, origin: Origin | None = None) -> None:
        self.path, self.language, self.text, self.origin = path, language, text, origin
        self._is_ascii = text.isascii()  # then offsets in bytes and in characters agree
        self.data = text.encode(errors="replace")
        may_hold_holes = b"\xf3" in self.data or b"\xf4" in self.data  # each starts with one of these bytes
        self._holes = set(HOLE.findall(text)) if may_hold_holes else set()
        if self._holes:
            self.data = HOLE.sub(lambda hole: f"__hole{ord(hole[0]):06x}__", text).encode(errors="replace")
        self._spans: dict[Position, Span] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.origin.lines if self.origin else self.text.split("\n")

    @cached_property
    def first_line(self) -> bytes:
        return self.data.partition(b"\n")[0]

    def between(self, start: int, end: int) -> str:
        if self._is_ascii:
            return self.text[start:end]
        text = self.data[start:end].decode("utf-8", "replace")
        return _SPELT_HOLE.sub(self._hole, text) if self._holes else text

    def _hole(self, spelt: re.Match[str]) -> str:
        """A script may use such a name itself, and must not get a hole of its choice for it."""
        return next((hole for hole in self._holes if ord(hole) == int(spelt[1], 16)), spelt[0])

    def of(self, node: Node) -> str:
        if self._is_ascii:
            return self.text[node.start_byte : node.end_byte]
        if self._holes:
            return self.between(node.start_byte, node.end_byte)
        return self.data[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def at(self, position: Position) -> str:
        return self.between(*position)

    def span(self, at: Position) -> Span:
        span = self._spans.get(at)
        if span is None:
            span = self._spans[at] = self._outer_span(self.origin, at) if self.origin else self._own_span(at)
        return span

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(map(len, BytesIO(self.data[: self.data.rfind(b"\n") + 1])))]

    def _row(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    def _line_before(self, offset: int) -> str:
        return self.between(self._line_starts[self._row(offset)], offset)

    def _own_span(self, at: Position) -> Span:
        (start, end), starts = at, self._line_starts
        line = bisect_right(starts, start)
        end_line = bisect_right(starts, end)
        column = len(self.between(starts[line - 1], start))
        end_column = len(self.between(starts[end_line - 1], end))
        return Span(self.path, line, column + 1, end_line, end_column + 1)

    def _outer_span(self, origin: Origin, at: Position) -> Span:
        row = self._row(at[0])
        number = min(origin.first_line + row, origin.span.end_line) if origin.first_line else origin.span.line
        line, written = origin.lines[number - 1], self.at(at).partition("\n")[0]
        floor = origin.span.column - 1 if number == origin.span.line else 0
        # The same text may stand earlier on the line, so count how often it does in the code itself.
        before = self._line_before(at[0])
        start = line.find(written, floor) if written else -1
        if start >= 0:
            for _ in range(before.count(written)):
                start = max(start, line.find(written, start + len(written)))
            return Span(self.path, number, start + 1, number, start + len(written) + 1)
        if number == origin.span.line:
            return origin.span
        return Span(self.path, number, len(line) - len(line.lstrip()) + 1, number, len(line) + 1)

    def embed(self, text: str, language: str, call: Position, literal: Position | None) -> "Source":
        """The code `text`, which `call` runs. Its lines follow those of the literal that holds it, if any."""
        span, first_line = self.span(call), 0
        if literal is not None:
            where = self.span(literal)
            continued = self.at(literal).partition("\n")[0].endswith(("'\\", '"\\', "`\\"))
            last_line = where.line + self._row(literal[1]) - self._row(literal[0])
            first_line = where.line + continued
            span = span._replace(end_line=min(max(span.end_line, last_line), len(self.lines)))
        return Source(self.path, language, text, Origin(span, first_line, self.lines))


class Place(NamedTuple):
    source: Source
    at: Position

    @property
    def span(self) -> Span:
        return self.source.span(self.at)
