"""Tell whether a place in a file is in a real comment, and not in a string that looks like one."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from skilllint.analysis.syntax import parse
from skilllint.skill.languages import ANALYSED
from skilllint.skill.model import SkillFile

# Given a line and a column, both from 0: is that place in a comment?
InComment = Callable[[int, int], bool]

_LINE_COMMENT = re.compile(r"\s*(#|//|--|;|'|::|REM\b|<!--|/\*)", re.IGNORECASE)
_SHELL_FENCES = frozenset({"sh", "bash", "zsh", "shell", "console", "!", ""})


def comments_of(file: SkillFile) -> InComment:
    if file.language in ANALYSED:
        return _script(file.text, file.language)
    if file.path.lower().endswith(".md"):
        return _markdown(file.text)
    if file.path.lower().endswith((".yaml", ".yml")):
        return _yaml(file.text)
    # With no parser for the file, only a line that is nothing but a comment is sure to be one.
    lines = file.text.split("\n")
    return lambda line, column: bool(_LINE_COMMENT.match(lines[line]))


def last_line_of_command(file: SkillFile) -> Callable[[int], int]:
    """Where the shell command that starts on a line ends. No comment fits in a continued line or a heredoc."""
    if file.language != "shell":
        return lambda line: line
    ends: dict[int, int] = {}
    nodes = [parse(file.text, "shell").root_node]
    while nodes:
        node = nodes.pop()
        (first, _), (last, column) = node.start_point, node.end_point
        if first == last:
            continue
        plain = node.type in ("command", "variable_assignment", "declaration_command", "heredoc_redirect")
        if plain or (node.type == "pipeline" and all(part.type == "command" for part in node.named_children)):
            ends[first] = max(ends.get(first, first), last - (column == 0))
        nodes += node.named_children
    return lambda line: ends.get(line, line)


def _script(text: str, language: str) -> InComment:
    root = parse(text, language).root_node
    lines = text.split("\n")

    def in_comment(line: int, column: int) -> bool:
        offset = len(lines[line][:column].encode())
        node = root.descendant_for_point_range((line, offset), (line, offset + 1))
        return node is not None and node.type == "comment"

    return in_comment


def _yaml(text: str) -> InComment:
    """A comment is whatever lies between the scanner's tokens."""
    import yaml

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    edges: list[int] = []
    try:
        for token in yaml.scan(text):
            if isinstance(token, yaml.ScalarToken):
                start = token.start_mark.index
                # The line of a block's `|` may hold a comment.
                edges += [starts[token.start_mark.line + 1] if token.style in ("|", ">") else start]
                edges += [max(edges[-1], token.end_mark.index)]
    except yaml.YAMLError:
        pass  # The header's own rules report it, and what comes before still counts.
    return lambda line, column: bisect_right(edges, starts[line] + column) % 2 == 0


def _markdown(text: str) -> InComment:
    """HTML comments, `#` comments in the header, and those in shell fences."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if line.rstrip() == "---"]
    body = fences[1] + 1 if len(fences) > 1 and fences[0] == 0 else 0
    blocks = MarkdownIt().parse("\n" * body + "\n".join(lines[body:]))

    def in_comment(line: int, column: int) -> bool:
        if line < body:
            return _yaml("\n".join(lines[:body]))(line, column)
        block = next((block for block in reversed(blocks) if block.map and line in range(*block.map)), None)
        if not (block and block.map):
            return False
        if block.type == "fence":
            first, end = block.map[0] + 1, block.map[1]
            shell = line >= first and next(iter(block.info.lower().split()), "") in _SHELL_FENCES
            return shell and _script("\n".join(lines[first:end]), "shell")(line - first, column)
        html = (part.content for part in (block, *(block.children or ())) if part.type.startswith("html"))
        rest = lines[line][column:].partition("-->")[0].rstrip()
        return lines[line].startswith("<!--", column) and any(rest in part for part in html)

    return in_comment
