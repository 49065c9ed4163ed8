"""Finding logs, telling their format from their content, and reading them into chats."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO, Protocol

from skilllint.errors import SkillError
from skilllint.report.paths import user_path
from skillpack.transcripts import claude_code, codex, gemini, generic, lectic, lucia, opencode
from skillpack.transcripts.log import Log
from skillpack.transcripts.model import Call, Chat, Outcome, moment

STANDARD_INPUT = Path("-")
_NOT_LOGS = {".git", "node_modules"}


class Reader(Protocol):
    NAME: str

    def updated(self, row: object, log: Log) -> object:
        """The time that a log's first or last row gives, if any."""

    def read(self, log: Log) -> Iterator[Call]:
        """Every shell call."""


class JsonReader(Reader, Protocol):
    def recognise(self, row: object) -> bool:
        """Whether one of a log's first rows shows it to be of this format."""


READERS: tuple[JsonReader, ...] = (opencode, gemini, lucia, claude_code, codex, generic)
FORMATS = (*(reader.NAME for reader in READERS), lectic.NAME)


@dataclass
class Reading:
    chats: list[Chat] = field(default_factory=list)  # newest first
    warnings: list[str] = field(default_factory=list)
    passed_over: int = 0  # files in folders that are no logs


class _UnknownFormat(SkillError):
    pass


def find_logs(paths: Sequence[Path]) -> dict[Path, bool]:
    """Each file once, and whether the user named it."""
    found: dict[str, tuple[Path, bool]] = {}
    for path in paths:
        if path == STANDARD_INPUT or path.is_file():
            found[os.path.realpath(path)] = path, True
        elif path.is_dir():
            for folder, subfolders, names in os.walk(path):
                subfolders[:] = sorted(set(subfolders) - _NOT_LOGS)
                for file in (Path(folder, name) for name in sorted(names)):
                    found.setdefault(os.path.realpath(file), (file, False))
        elif path.exists():
            raise SkillError(f"{path}: not a file or folder. To read a pipe, give `-` and send it to standard input")
        else:
            raise SkillError(f"{path}: no such file or folder")
    return dict(found.values())


def read_chats(logs: dict[Path, bool], advance: Callable[[int], None] = lambda size: None) -> Reading:
    """Read what `find_logs` found. `advance` is told of each run of bytes."""
    reading = Reading()
    for path, named in logs.items():
        try:
            if path == STANDARD_INPUT:
                _read(reading, "-", None, sys.stdin.buffer, advance)
            elif path.is_file():
                with path.open("rb") as file:
                    _read(reading, user_path(str(path), ""), path, file, advance)
            else:
                reading.passed_over += 1
        except (SkillError, OSError) as error:
            if named:
                raise
            reading.passed_over += 1
            if not isinstance(error, _UnknownFormat):
                reading.warnings.append(f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error))
    reading.chats = sorted(_without_echoes(reading.chats), key=lambda chat: chat.updated, reverse=True)
    return reading


class _Counted(io.RawIOBase):
    def __init__(self, file: BinaryIO, advance: Callable[[int], None]) -> None:
        self._file, self._advance = file, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._file.read(len(buffer))
        buffer[: len(data)] = data
        self._advance(len(data))
        return len(data)


def _read(reading: Reading, name: str, path: Path | None, file: BinaryIO, advance: Callable[[int], None]) -> None:
    buffered = io.BufferedReader(_Counted(file, advance), 2**18)
    log = Log(name, path, io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)), errors="replace"))
    reader, first_row = _recognise(log)
    wrong, ran = [], 0
    for call in reader.read(log):
        if call.outcome is Outcome.RAN:
            ran += 1
        else:
            wrong.append(call)
    times = (reader.updated(first_row, log), reader.updated(log.last, log), *(call.time for call in wrong[-1:]))
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC) if path else datetime.now(UTC)
    updated = max(filter(None, map(moment, times)), default=saved)
    reading.chats.append(Chat(name, reader.NAME, updated, tuple(wrong), ran))
    reading.warnings += log.warnings


def _recognise(log: Log) -> tuple[Reader, object]:
    for row in log.first_rows():
        for reader in READERS:
            if reader.recognise(row):
                return reader, row
    if lectic.recognise(log):
        return lectic, None
    cause = log.warnings[0].partition(", and")[0] if log.warnings else f"{log.name}: the format is not known"
    cause = cause if log.opening else f"{log.name}: the log is empty"
    raise _UnknownFormat(f"{cause}. These formats are read: {', '.join(FORMATS)}")


def _without_echoes(chats: list[Chat]) -> Iterator[Chat]:
    """Claude Code copies a subagent's declined call into the main file. With both at hand, it counts once."""
    originals = {call.id for chat in chats for call in chat.calls if not call.echo}
    for chat in chats:
        yield replace(chat, calls=tuple(call for call in chat.calls if not (call.echo and call.id in originals)))
