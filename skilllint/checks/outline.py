"""A script's syntax tree, for the few checks that are about how it is written and not about what it does."""

from tree_sitter import Node, Query, QueryCursor

from skilllint.engine.syntax import parse_or_nothing
from skilllint.model.findings import Span
from skilllint.skill.model import SkillFile
from skilllint.skill.positions import Positions


class Outline:
    def __init__(self, file: SkillFile) -> None:
        self._tree = parse_or_nothing(file.text, file.language or "")
        self._source = file.text.encode()
        self._positions = Positions(file.path, file.text)

    def find(self, query: str) -> list[Node]:
        """The nodes that a tree-sitter query captures as `@it`, in order."""
        captures = QueryCursor(Query(self._tree.language, query)).captures(self._tree.root_node)
        return sorted(captures.get("it", ()), key=lambda node: node.start_byte)

    def span(self, node: Node) -> Span:
        start, end = (len(self._source[:at].decode(errors="replace")) for at in (node.start_byte, node.end_byte))
        return self._positions.span(start, end)
