"""Parsing, within a limit."""

import math
import time
from functools import cache
from importlib import import_module

from tree_sitter import Language, Parser, Point, Range, Tree

from skilllint.engine import limits
from skilllint.model.languages import REGISTRY

_CHUNK = 1024


@cache
def grammar_of(language: str, function: str = "language") -> Language:
    """The grammar that the registry names. A module with several has a function for each."""
    return Language(getattr(import_module(REGISTRY[language].grammar), function)())


def parse(data: bytes, grammar: Language, ranges: list[Range] | None = None) -> Tree:
    """Raises a LimitError where the parser would hang: it recovers from some repeated errors in quadratic time."""
    parser = Parser(grammar)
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
