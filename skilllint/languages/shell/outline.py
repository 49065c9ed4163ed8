"""Where a shell script has comments, and where it has no room for one.

The tree is the repaired one, so it lacks two things that the text has: a comment that was masked together with its
line end, and the body of a here-document that was lifted out. Both are found again here.
"""

import re
from bisect import bisect_left

from tree_sitter import Node

from skilllint.engine.source import Source
from skilllint.languages.shell.heredocs import heredocs_in

_COMMANDS = frozenset({"command", "variable_assignment", "declaration_command", "heredoc_redirect"})


def in_comment(source: Source, root: Node, offset: int) -> bool:
    node = root.descendant_for_byte_range(offset, offset + 1)
    if node is not None and node.type == "comment":
        return True
    # A masked comment leaves a gap, and then a `;` where the text has its line end.
    end = source.data.find(b"\n", offset)
    stop = root.descendant_for_byte_range(end, end + 1) if end >= 0 else None
    if stop is None or stop.type != ";" or (before := stop.prev_sibling) is None:
        return False
    return source.data[before.end_byte : offset + 1].lstrip().startswith(b"#")


def unbroken_rows(source: Source, root: Node) -> dict[int, int]:
    """Continued lines, plain pipelines and here-documents, but no loop or function."""
    rows = _lifted_heredocs(source.data, root)
    nodes = [root]
    while nodes:
        node = nodes.pop()
        (first, _), (last, column) = node.start_point, node.end_point
        if first < last:
            parts = node.named_children
            if node.type in _COMMANDS or (node.type == "pipeline" and all(part.type == "command" for part in parts)):
                rows[first] = max(rows.get(first, first), last - (column == 0))
            nodes += parts
    return rows


def _lifted_heredocs(data: bytes, root: Node) -> dict[int, int]:
    line_ends = [found.start() for found in re.finditer(rb"\n", data)]
    rows = {}
    for heredoc in heredocs_in(data):
        start = heredoc.operator.start
        if (operator := root.descendant_for_byte_range(start, start + 1)) and operator.type == "<":
            rows[bisect_left(line_ends, start)] = bisect_left(line_ends, heredoc.end)
    return rows
