"""Finding logs, telling their format from their content, and reading them into chats."""

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

from skilllint.model.errors import SkillError
from skilllint.report.paths import user_path
from skillpack.transcripts import claude_code, codex, compressed, copilot, gemini, generic, lectic, lucia, opencode
from skillpack.transcripts.log import Advance, Log
from skillpack.transcripts.model import GARBLED, Chat, Outcome, ShellCall, moment

STANDARD_INPUT = Path("-")
_BUFFER = 2**18
_NOT_LOGS = {".git", "node_modules"}


class Reader(Protocol):
    NAME: str

    def updated(self, row: object, log: Log) -> object:
        """The time that a log's first or last row gives, if any."""

    def read(self, log: Log) -> Iterator[ShellCall]:
        """Every shell call."""


class JsonReader(Reader, Protocol):
    def recognise(self, row: object) -> bool:
        """Whether one of a log's first rows shows it to be of this format."""


READERS: tuple[JsonReader, ...] = (opencode, gemini, lucia, claude_code, codex, copilot, generic)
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


def read_chats(logs: dict[Path, bool], advance: Advance = lambda size: None) -> Reading:
    """Read what `find_logs` found. `advance` is told of each stretch that has been read."""
    reading = Reading()
    for path, named in logs.items():
        try:
            if path == STANDARD_INPUT:
                with open(sys.stdin.fileno(), "rb", _BUFFER, closefd=False) as file:
                    _read(reading, "-", None, file, advance)
            elif path.is_file() and (named or path.stat().st_size):
                with path.open("rb", _BUFFER) as file:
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


def _read(reading: Reading, name: str, path: Path | None, file: Any, advance: Advance) -> None:
    unpacked = None
    if file.peek(4).startswith(compressed.MAGIC):
        unpacked = compressed.Decompressed(name, file, os.fstat(file.fileno()).st_size)
        file = io.BufferedReader(unpacked, _BUFFER)
    stream = io.TextIOWrapper(file, json.detect_encoding(file.peek(4)), errors="replace")
    log = Log(name, path, stream, advance)
    if not log.opening and unpacked and not unpacked.is_whole:
        raise SkillError(f"{name}: the compressed log is cut off or damaged from its start")
    if not log.opening:
        reading.warnings.append(f"{name}: the log is empty")
        return
    reader, first_row = _recognise(log)
    wrong, ran = [], 0
    for call in reader.read(log):
        if call.outcome is Outcome.RAN:
            ran += 1
        else:
            wrong.append(_unless_garbled(call, log))
    if unpacked and not unpacked.is_whole:
        log.lost(f"{name}: the compressed log is cut off or damaged, and was read up to there")
    times = (reader.updated(first_row, log), reader.updated(log.last, log), *(call.time for call in wrong[-1:]))
    saved = datetime.fromtimestamp(path.stat().st_mtime, UTC) if path else datetime.now(UTC)
    updated = max(filter(None, map(moment, times)), default=saved)
    unknown_calls = tuple((+log.not_understood).most_common())
    reading.chats.append(Chat(name, reader.NAME, updated, tuple(wrong), ran, unknown_calls, log.is_whole))
    reading.warnings += log.warnings


def _unless_garbled(call: ShellCall, log: Log) -> ShellCall:
    if GARBLED not in call.command + call.reason + call.folder:
        return call
    log.warn_once("a call holds bytes that are not UTF-8")
    return call._replace(obstacle="holds bytes that are not UTF-8") if GARBLED in call.command else call


def _recognise(log: Log) -> tuple[Reader, object]:
    for row in log.first_rows():
        for reader in READERS:
            if reader.recognise(row):
                return reader, row
    if lectic.recognise(log):
        return lectic, None
    cause = log.warnings[0].partition(", and")[0] if log.warnings else f"{log.name}: the format is not known"
    raise _UnknownFormat(f"{cause}. These formats are read: {', '.join(FORMATS)}")


def _without_echoes(chats: list[Chat]) -> Iterator[Chat]:
    """Claude Code copies a subagent's declined call into the main file. With both at hand, it counts once."""
    originals = {call.id for chat in chats for call in chat.calls if not call.echo}
    for chat in chats:
        yield replace(chat, calls=tuple(call for call in chat.calls if not (call.echo and call.id in originals)))
