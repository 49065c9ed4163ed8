"""Where a file's comments really are. The same words in a string are not one. Rows and columns count from 0."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate

from skilllint.engine.document import Document
from skilllint.languages import open_document, outline
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.skill.markdown import SHELL_FENCES
from skilllint.skill.model import SkillFile

_LINE_COMMENT = regex(r"\s*(#|//|--|;|'|::|REM\b|<!--|/\*)", re.IGNORECASE)


class Comments(NamedTuple):
    hold: Callable[[int, int], bool]  # whether a row and column lie in one
    blocks: dict[int, int]  # the last row of each stretch that may have no room for one, by its first row


def comments_of(file: SkillFile) -> Comments:
    if file.document:
        return _script(file.document)
    if file.path.lower().endswith(".md"):
        return _markdown(file.text)
    if file.path.lower().endswith((".yaml", ".yml")):
        return _yaml(file.text)
    # With no parser for the file, only a line that is nothing but a comment is sure to be one.
    lines = file.text.split("\n")
    return Comments(lambda row, _: bool(_LINE_COMMENT.match(lines[row])), {})


def _script(document: Document) -> Comments:
    return Comments(partial(outline.in_comment, document), outline.unbroken_rows(document))


def _yaml(text: str) -> Comments:
    """A comment is whatever lies between the scanner's scalars."""
    import yaml

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    edges: list[int] = []
    blocks: dict[int, int] = {}
    try:
        for token in yaml.scan(text):
            if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
                start, end = token.start_mark.index, token.end_mark.index
                row = bisect_right(starts, start) - 1
                # The line of a block's `|` may hold a comment.
                edges += [min(starts[row + 1], end) if token.style in ("|", ">") else start, end]
                blocks[row] = bisect_right(starts, end - 1) - 1
    except yaml.YAMLError:
        pass  # The header's own rules report it, and what comes before still counts.
    return Comments(lambda row, column: bisect_right(edges, starts[row] + column) % 2 == 0, blocks)


def _markdown(text: str) -> Comments:
    """HTML comments, `#` comments in the header, and those in shell fences."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    rules = [row for row, line in enumerate(lines) if line.rstrip() == "---"]
    body = rules[1] + 1 if len(rules) > 1 and rules[0] == 0 else 0
    header = _yaml("\n".join(lines[:body]))
    tokens = MarkdownIt().parse("\n" * body + "\n".join(lines[body:]))
    innermost = {row: (token, token.map[0], token.map[1]) for token in tokens if token.map for row in range(*token.map)}
    fences = {first: end - 1 for token, first, end in innermost.values() if token.type == "fence"}

    @cache
    def fenced(first: int, end: int) -> Comments:
        return _script(open_document("", "shell", "\n".join(lines[first:end])))

    def hold(row: int, column: int) -> bool:
        if row not in innermost:
            return row < body and header.hold(row, column)
        token, first, end = innermost[row]
        if token.type == "fence":
            shell = row > first and next(iter(token.info.lower().split()), "") in (*SHELL_FENCES, "!", "")
            return shell and fenced(first + 1, end).hold(row - first - 1, column)
        html = (part.content for part in (token, *(token.children or ())) if part.type.startswith("html"))
        comment = lines[row][column:].partition("-->")[0].rstrip()
        return comment.startswith("<!--") and any(comment in part for part in html)

    return Comments(hold, header.blocks | fences)
