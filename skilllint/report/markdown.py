"""Markdown for a pull request, in which text from a skill stays text."""

import re
from collections.abc import Iterable

from skilllint.report.terminal import printable

MAX_BYTES = 1_000_000  # GitHub drops a job's summary that is over 1 MiB
_TICKS = re.compile("`+")


def code(text: str) -> str:
    """A code span. No link, image, tag, mention or emphasis is live inside one."""
    text = printable(text)
    if "`" not in text:
        return f"`{text}`" if text.strip() else ""
    mark = _longer_than_any(text, 1)
    return f"{mark} {text} {mark}"


def clause(text: str) -> str:
    """A message as one code span, less the backticks that it has of its own."""
    return code(text.replace("`", ""))


def row(cells: Iterable[str]) -> str:
    """A table's row. A bar ends a cell even inside a code span, and a backslash before it could undo its escape."""
    return f"| {' | '.join(re.sub(_BAR, _escaped_bar, cell) for cell in cells)} |"


_BAR = r"(\\?)\|"


def _escaped_bar(bar: re.Match[str]) -> str:
    return "\\ \\|" if bar[1] else "\\|"


def fenced(lines: Iterable[str], language: str) -> list[str]:
    shown = list(map(printable, lines))
    mark = _longer_than_any("\n".join(shown), 3)
    return [mark + language, *shown, mark]


def _longer_than_any(text: str, least: int) -> str:
    return "`" * max([least, *(len(ticks) + 1 for ticks in _TICKS.findall(text))])


def document(blocks: Iterable[str]) -> str:
    """As many whole blocks as GitHub will show, and a line that says how many were left out."""
    kept: list[str] = []
    size = left_out = 0
    for block in blocks:
        size += len(block.encode()) + 1
        if size > MAX_BYTES:
            left_out += 1
        else:
            kept.append(block)
    note = [f"\n**This report is cut short: {left_out:,} more parts don't fit.**"] if left_out else []
    return "".join(f"{block}\n" for block in (*kept, *note))
