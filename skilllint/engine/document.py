"""A piece of code with its syntax tree and its program, each made once, when it is first needed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.language import Language
from skilllint.engine.limits import LimitError
from skilllint.engine.source import Source


class Document:
    def __init__(self, source: Source, language: Language[Any]) -> None:
        self.source = source
        self.language = language

    @cached_property
    def _parsed(self) -> Node | str:
        try:
            return self.language.parse(self.source)
        except LimitError as error:  # kept, so that a file pays for the limit only once
            return str(error)

    @property
    def root(self) -> Node | None:
        """None if parsing met a limit, which the analysis reports."""
        return None if isinstance(self._parsed, str) else self._parsed

    @property
    def grammar(self) -> Grammar:
        return self.language.grammar(self.source)

    @cached_property
    def program(self) -> ir.Program:
        if isinstance(self._parsed, str):
            raise LimitError(self._parsed)
        return self.language.lower(self.source, self._parsed)

    def literal_in(self, at: ir.Position) -> ir.Position | None:
        """The longest string literal in a call that goes over several lines, or the literal that `at` is."""
        node = self.root.descendant_for_byte_range(*at) if self.root else None
        if node is None or node.byte_range != at:
            return at if at != ir.NOWHERE else None  # it was parsed apart from the tree, as some here-documents are
        while node.type not in self.language.literals and node.parent and node.parent.byte_range == at:
            node = node.parent
        return max(self._literals(node), key=lambda found: found[1] - found[0], default=None)

    def _literals(self, node: Node) -> Iterator[ir.Position]:
        if node.type in self.language.literals:
            yield node.byte_range
        elif node.start_point[0] != node.end_point[0]:
            for child in node.named_children:
                starts_line = child.type in self.language.literals and child.start_point[1] == 0
                if child.start_point[0] != child.end_point[0] or starts_line:
                    yield from self._literals(child)
