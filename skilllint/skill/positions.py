"""From offsets in a file's text to spans, and back."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from skilllint.model.findings import Span


class Positions:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0))

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, *self._place(start), *self._place(end))

    def offset(self, line: int, column: int = 1) -> int:
        return self._line_starts[line - 1] + column - 1

    def written(self, span: Span) -> str:
        return self.text[self.offset(span.line, span.column) : self.offset(span.end_line, span.end_column)]

    def _place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1


def line_around(text: str, offset: int) -> tuple[int, int]:
    """Where the line that holds `offset` starts and ends."""
    end = text.find("\n", offset)
    return text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end
