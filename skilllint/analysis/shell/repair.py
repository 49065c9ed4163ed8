"""Gets valid bash past the places where the grammar misreads it.

The parser is given a copy with a few bytes masked. Nothing moves, and text is always read from the original.
"""

import re

from tree_sitter import Node

from skilllint.analysis.syntax import parse

_MASKS = (
    (re.compile(rb"(?:(?<=\b[0-9]{2})|(?<=\b[28]))#(?=[$\w])"), b"+"),  # 10#$x
    (re.compile(rb"<>(?=\s*[\w/\"$])"), b">"),  # 3<>/dev/tcp/...
    (re.compile(rb"(?<=<)<<(?!<)"), b" "),  # a here-string after another redirect
)
_SUBSTRING = re.compile(rb"(\$\{\w+(?:\[[^]\n]*\])?:)(?![-=+?])((?:[^{}`\n]|\$\{[^{}\n]*\})*)(?=\})")
_INDENTED_EXPANSION = re.compile(rb"(?m)^[ \t]+(?=\$)")


def parse_shell(data: bytes) -> Node:
    root = parse(data, "shell").root_node
    masked = data
    if root.has_error:
        for pattern, filler in _MASKS:
            masked = pattern.sub(lambda found, filler=filler: filler * len(found[0]), masked)
        masked = _SUBSTRING.sub(_mask_offsets, masked)
        root = parse(masked, "shell").root_node if masked != data else root
    if b"<<" in data:
        # In a here-document, the grammar misses an expansion that only white space comes before.
        unindented = _INDENTED_EXPANSION.sub(lambda found: _mask_indent(root, found), masked)
        root = parse(unindented, "shell").root_node if unindented != masked else root
    return root


def _mask_offsets(found: re.Match[bytes]) -> bytes:
    has_command = re.search(rb"\$\((?!\()", found[2])
    return found[0] if has_command else found[1] + b"0" * len(found[2])


def _mask_indent(root: Node, found: re.Match[bytes]) -> bytes:
    node = root.descendant_for_byte_range(found.end(), found.end() + 1)
    return b"_" * len(found[0]) if node and node.type in ("heredoc_body", "heredoc_content") else found[0]
