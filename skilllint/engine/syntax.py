"""Parsing, within a limit."""

import math
import os
import time
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from types import ModuleType

from tree_sitter import Language, Parser, Point, Range, Tree

from skilllint.engine import limits
from skilllint.model.languages import REGISTRY

_CHUNK = 1024
_TOO_SLOW = "it takes too long to parse"


@cache
def grammar_of(language: str, function: str = "language") -> Language:
    """The grammar that the registry names. A module with several has a function for each."""
    return Language(getattr(_binding(REGISTRY[language].grammar), function)())


def _binding(package: str) -> ModuleType:
    """The compiled module inside a grammar's package. The package adds queries, and a dozen imports to read them."""
    outer = PathFinder.find_spec(package)
    folders = outer.submodule_search_locations if outer else None
    inner = PathFinder.find_spec(f"{package}._binding", folders) if folders else None
    if not inner or not inner.loader:
        return import_module(package)
    module = module_from_spec(inner)
    inner.loader.exec_module(module)
    return module


def parse(data: bytes, grammar: Language, ranges: list[Range] | None = None) -> Tree:
    """Raises a LimitError where the parser would hang: it recovers from some repeated errors in quadratic time."""
    parser = Parser(grammar)
    if ranges:
        parser.included_ranges = ranges
    if len(data) <= _CHUNK:
        return parser.parse(data)
    deadline = time.thread_time() + _seconds_for(data)

    def read(offset: int, _: Point) -> bytes:
        return data[offset : offset + _CHUNK] if time.thread_time() < deadline else b""  # an early end stops it

    tree = parser.parse(read)
    if time.thread_time() >= deadline:
        raise limits.LimitError(_TOO_SLOW)
    deadline = math.inf  # a node's `text` also reads
    return tree


def rehearse(data: bytes, grammar: Language, ranges: list[Range] | None) -> None:
    """Raises a LimitError if parsing is too slow in a copy of this process, which can be stopped at any point.

    `parse` can stop only when the parser asks for more text. Windows can't copy a process, so nothing is tried there.
    """
    if not hasattr(os, "fork"):
        return
    import signal

    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, _seconds_for(data))
            Parser(grammar, included_ranges=ranges).parse(data)
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1]:
        raise limits.LimitError(_TOO_SLOW)


def _seconds_for(data: bytes) -> float:
    return limits.PARSE_SECONDS + limits.PARSE_SECONDS_PER_MIB * len(data) / 2**20
