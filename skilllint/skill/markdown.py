"""The code in a Markdown text. A full parser takes longer over a large repository than all our checks together."""

from bisect import bisect_right
from functools import lru_cache

from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.skill.positions import line_around

SHELL_FENCES = frozenset({"sh", "bash", "zsh", "shell", "console", "shell-session", "sh-session", "terminal"})

_FENCE_MARK = regex(r"```+|~~~+")
_CONTAINER = regex(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")


class Fence(NamedTuple):
    info: str  # the first word after the opening mark, in lower case
    start: int  # of the code
    end: int


@lru_cache(maxsize=4)  # several readers ask about the same manifest, and none changes the list
def fences(text: str, start: int = 0) -> list[Fence]:
    """The fenced blocks after `start`, at any depth of lists and quotes."""
    found = []
    opening, info, code_start = "", "", 0
    while mark := _FENCE_MARK.search(text, start):
        line_start, start = line_around(text, mark.start())
        if not _CONTAINER.fullmatch(text, line_start, mark.start()):
            continue
        rest = text[mark.end() : start].strip()
        if not opening:
            if "`" not in rest:
                opening, info, code_start = mark[0], rest.partition(" ")[0].lower(), min(start + 1, len(text))
        elif not rest and mark[0].startswith(opening):
            found.append(Fence(info, code_start, max(code_start, line_start - 1)))
            opening = ""
    return [*found, Fence(info, code_start, len(text))] if opening else found


def fence_at(blocks: list[Fence], offset: int) -> Fence | None:
    index = bisect_right(blocks, offset, key=lambda fence: fence.start)
    return blocks[index - 1] if index and offset <= blocks[index - 1].end else None
