"""Masks the line ends that the grammar misreads without an error. See `repair.py`."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node, Range, Tree

from skilllint.engine import limits
from skilllint.languages.shell.grammar import parse_bash
from skilllint.model.regexes import regex

_SPLIT_WORD = regex(rb"\\(?<=\S\\)(?:(?<=[^;&|()<>\\]\\)\n(?:\\\n)*(?=[^\s;&|()<>])|\n(?:\\\n)*(?=#))")
_LINE_END = regex(rb"\n(?<!(?<!\\)\n\n)")
_TEXT = frozenset({"comment", "raw_string", "ansi_c_string", "string", "string_content"})
_WITHIN_A_LINE = frozenset(
    {"command", "redirected_statement", "file_redirect", "declaration_command", "unset_command", "word"}
)


def with_lines_apart(data: bytes, tree: Tree) -> Tree:
    """After `a | b | c`, or before `\\rm`, the grammar may take the next line for more words of the same command."""
    masked = bytearray(data)
    starts = {0, len(data)}
    for start, end in _split_words(data, tree.root_node):
        masked[start:end] = b"_" * (end - start)
        starts.add(end)
    if masked != data:
        tree = parse_bash(bytes(masked), _ranges(data, sorted(starts)))
    for _ in range(limits.REPAIRS):
        joined = list(_joined_lines(bytes(masked), tree.root_node))
        if not joined:
            return tree
        for start, end in joined:
            masked[start : end + 1] = b";".rjust(end + 1 - start)
            starts.add(end + 1)
        tree = parse_bash(bytes(masked), _ranges(data, sorted(starts)))
    if next(_joined_lines(bytes(masked), tree.root_node), None):
        raise limits.LimitError("the grammar runs too many of its lines together")
    return tree


def _split_words(data: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """A backslash and a line end inside a word join its halves, but the grammar takes them for a blank."""
    for found in _SPLIT_WORD.finditer(data):
        node = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_code = node and node.type not in _TEXT and not node.type.startswith("heredoc")
        if is_code and _is_escaped(data, found.start() + 1):
            yield found.span()


def _ranges(data: bytes, starts: list[int]) -> list[Range]:
    """Tells the parser on which line each stretch starts, since the line ends between them are masked."""
    ranges = []
    row = 0
    for start, end in pairwise(starts):
        rows = data.count(b"\n", start, end)
        ranges.append(Range((row, 0), (row + rows, end - data.rfind(b"\n", 0, end) - 1), start, end))
        row += rows
    return ranges


def _joined_lines(data: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """The first line end that was read as part of each command, from the start of any comment before it."""
    done = 0
    for found in _LINE_END.finditer(data):
        end = found.start()
        node = root.descendant_for_byte_range(end, end + 1)
        if node and node.type in _WITHIN_A_LINE and end >= done and not _in_expansion(node):
            before = root.descendant_for_byte_range(end - 1, end)
            is_comment = before is not None and before.type == "comment"
            if is_comment or not _is_escaped(data, end):
                yield before.start_byte if before and is_comment else end, end
                done = node.end_byte


def _is_escaped(data: bytes, position: int) -> bool:
    line = data[data.rfind(b"\n", 0, position) + 1 : position]
    return (len(line) - len(line.rstrip(b"\\"))) % 2 == 1


def _in_expansion(node: Node) -> bool:
    """Only between `${` and `}` may a bare word hold a line end."""
    outer = node.parent
    if outer and outer.type == "concatenation":
        outer = outer.parent
    return outer is not None and outer.type == "expansion"
