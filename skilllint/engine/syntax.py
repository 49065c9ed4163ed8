"""Parsers, each loaded when its language is first met."""

import math
import time
from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser, Point, Range, Tree

from skilllint.engine import limits

_GRAMMARS = {
    "shell": ("tree_sitter_bash", "language"),
    "python": ("tree_sitter_python", "language"),
    "javascript": ("tree_sitter_javascript", "language"),
    "typescript": ("tree_sitter_typescript", "language_typescript"),
    "tsx": ("tree_sitter_typescript", "language_tsx"),
    "csharp": ("tree_sitter_c_sharp", "language"),
}
_CHUNK = 1024


@cache
def _grammar(language: str) -> Language:
    module, function = _GRAMMARS[language]
    return Language(getattr(import_module(module), function)())


def parse(text: str | bytes, language: str, ranges: list[Range] | None = None) -> Tree:
    """Raises a LimitError where the parser would hang: it recovers from some repeated errors in quadratic time."""
    data = text.encode() if isinstance(text, str) else text
    parser = Parser(_grammar(language))
    if ranges:
        parser.included_ranges = ranges
    if len(data) <= _CHUNK:
        return parser.parse(data)
    deadline = time.thread_time() + limits.PARSE_SECONDS + limits.PARSE_SECONDS_PER_MIB * len(data) / 2**20

    def read(offset: int, _: Point) -> bytes:
        return data[offset : offset + _CHUNK] if time.thread_time() < deadline else b""  # an early end stops it

    tree = parser.parse(read)
    if time.thread_time() >= deadline:
        raise limits.LimitError("it takes too long to parse")
    deadline = math.inf  # a node's `text` also reads
    return tree


def parse_or_nothing(text: str, language: str) -> Tree:
    """For a second look at a script. The analysis has already reported one that is beyond the limit."""
    try:
        return parse(text, language)
    except limits.LimitError:
        return parse("", language)
