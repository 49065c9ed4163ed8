"""A piece of code with its syntax tree, which is made once, when it is first needed."""

from collections.abc import Callable
from functools import cached_property

from tree_sitter import Node

from skilllint.engine.limits import LimitError
from skilllint.engine.source import Source


class Document:
    def __init__(self, source: Source, parse: Callable[[Source], Node]) -> None:
        self.source = source
        self._parse = parse

    @cached_property
    def _parsed(self) -> Node | LimitError:
        try:
            return self._parse(self.source)
        except LimitError as error:  # kept, so that a file pays for the limit only once
            return error

    @property
    def root(self) -> Node | None:
        """None if parsing met a limit, which the analysis reports."""
        return None if isinstance(self._parsed, LimitError) else self._parsed
