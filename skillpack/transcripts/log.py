"""One log as a stream of rows: JSON lines, or a JSON document. Damage costs the damaged part only."""

import json
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from skilllint.model.errors import SkillError

Advance = Callable[[int], None]  # moves a progress bar on by so many characters

MAX_LINE = 32 * 2**20  # characters in a line, or in a document that has to be read whole
_LIMIT = f"the limit of {MAX_LINE // 2**20} MiB"
_STRETCH = 2**20
_HEAD_LINES = 200  # a chat may open with many rows of bookkeeping
_BRACKET_OR_STRING = re.compile(r'[{}\[\]]|"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_SPACE = re.compile(r"\s*")
_TOOL_NAME = re.compile(r"[\w.:-]{1,60}")
_COMMAND_KEYS = frozenset({"command", "commands", "cmd", "script", "argv"})
_decode = json.JSONDecoder(strict=False).raw_decode


class Log:
    def __init__(self, name: str, path: Path | None, stream: TextIO, advance: Advance) -> None:
        self.name = name
        self.path = path  # None for standard input
        self.warnings: list[str] = []
        self.not_understood: Counter[str] = Counter()  # tool calls, by the tool
        self.is_whole = True
        self.last: object = None  # the final row, once `rows` has reached it
        self._stream, self._advance = stream, advance
        self._head: list[str] = []
        self._document: list[object] | None = None
        size = 0
        while len(self._head) < _HEAD_LINES and size <= MAX_LINE and (line := stream.readline(MAX_LINE + 1)):
            self._head.append(line)
            size += len(line)

    @property
    def opening(self) -> str:
        """The start of the first line that isn't blank."""
        return next((line[:200].strip() for line in self._head if not line.isspace()), "")

    def first_rows(self) -> Iterator[object]:
        """Rows to recognise the format by. If none of the first lines will do, the log is taken for a document."""
        first = None
        if self.opening not in ("{", "["):
            rows = (parse_row(line) for line in self._head if line.lstrip().startswith("{"))
            yield (first := next(rows, None))
            yield from rows
        if first is None and self.opening.startswith(("{", "[")):
            self._document = list(self._documents(self.text()))
            yield from self._document[:_HEAD_LINES]

    def text(self) -> str:
        head = "".join(self._head)
        self._head = [head + self._stream.read(max(0, MAX_LINE + 1 - len(head)))]
        if len(self._head[0]) > MAX_LINE:
            raise SkillError(f"{self.name}: a line or document is longer than {_LIMIT}")
        return self._head[0]

    def rows(self, wanted: Callable[[str], object] = bool) -> Iterator[object]:
        """Each row. To save time, a whole line that isn't `wanted` is not parsed."""
        if self._document is not None:
            self._advance(len(self.text()))
            yield from self._document
            return
        damaged: list[int] = []
        lines = chain(self._head, iter(partial(self._stream.readline, MAX_LINE + 1), ""))
        line, number, untold = "", 0, 0
        for number, line in enumerate(lines, 1):
            if (untold := untold + len(line)) > _STRETCH:
                self._advance(untold)
                untold = 0
            if line[-2:] == "}\n":
                if not wanted(line):
                    continue
            elif len(line) > MAX_LINE:
                self.lost(f"{self.name}:{number}: the line is longer than {_LIMIT}, and was passed over")
                while line and not line.endswith("\n"):
                    line = next(lines, "")
                continue
            if (row := parse_row(line)) is not None:
                yield row
            elif not line.isspace():
                damaged.append(number)
        self._advance(untold)
        self.last = parse_row(line)
        if damaged and damaged[-1] == number:
            self.cut_off(damaged.pop())
        if damaged:
            more = f", nor are {len(damaged) - 1} more" if damaged[1:] else ""
            self.lost(f"{self.name}:{damaged[0]}: the line is not JSON{more}; the rest was read")

    def cut_off(self, line: int) -> None:
        self.lost(f"{self.name}:{line}: the log is cut off or damaged here, and was read up to there")

    def lost(self, warning: str) -> None:
        self.is_whole = False
        self.warnings.append(warning)

    def warn_once(self, text: str) -> None:
        if (warning := f"{self.name}: {text}") not in self.warnings:
            self.warnings.append(warning)

    def damaged_call(self, tool: str, fault: str) -> None:
        self.not_understood[tool] += 1
        self.warn_once(f"a call of `{tool}` {fault}, so it is counted as not understood")

    def other_tool(self, name: object, arguments: object, known: Container[str] | None = None) -> None:
        """Count a call of a tool that is no shell we know, unless it is `known` to be no shell at all.

        Tools that users add can't be listed. One of an MCP server, or any where `known` is None, counts if it is given
        something like a command.
        """
        tool = name if isinstance(name, str) and _TOOL_NAME.fullmatch(name) else None
        if tool is None:
            self.damaged_call("?", "has no tool's name that can be read")
        elif known is None or tool.startswith("mcp_"):
            self.not_understood[tool] += isinstance(arguments, dict) and not _COMMAND_KEYS.isdisjoint(arguments)
        else:
            self.not_understood[tool] += tool not in known

    def _documents(self, text: str) -> Iterator[object]:
        """JSON values one after another, as `jq` prints them. A list stands for its items."""
        position = 0
        while (position := next(_SPACE.finditer(text, position)).end()) < len(text):
            try:
                value, position = _decode(text, position)
            except json.JSONDecodeError as error:
                self.cut_off(error.lineno)
                value, position = parse_row(_closed(text[position : error.pos])), len(text)
            except (RecursionError, ValueError):
                raise SkillError(f"{self.name}: the JSON is nested too deeply, or a number is too long") from None
            yield from value if isinstance(value, list) else (value,)


def parse_row(line: str) -> object:
    try:
        return _decode(line.lstrip())[0]
    except (ValueError, RecursionError):
        return None


def _closed(start: str) -> str:
    """The start of a JSON document, up to its last whole list item, with the brackets that were open then closed."""
    closers, end, open_at_end = "", 0, ""
    for token in _BRACKET_OR_STRING.finditer(start):
        if token[0] in ("{", "["):
            closers = ("}" if token[0] == "{" else "]") + closers
        elif token[0] in ("}", "]"):
            closers = closers[1:]
            if closers.startswith("]"):
                end, open_at_end = token.end(), closers
    return start[:end] + open_at_end


def read_sibling(path: Path) -> str:
    """A small file that goes with a log, or nothing if it isn't there."""
    if not path.is_file() or path.stat().st_size > MAX_LINE:
        return ""
    return path.read_text(encoding="utf-8-sig", errors="replace")
