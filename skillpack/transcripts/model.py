"""A chat and its shell calls, whichever assistant recorded them."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

GARBLED = "\ufffd"  # stands for bytes that are no text
POWERSHELL = "is a PowerShell command"  # an obstacle

_LATEST_SECONDS = 10**11  # the year 5138; as milliseconds, 1973


class Outcome(StrEnum):
    DECLINED = "declined"  # a person said no
    EXPIRED = "expired"  # nobody answered
    TIMED_OUT = "timed-out"
    REFUSED = "refused"  # a rule, hook or mode said no
    INTERRUPTED = "interrupted"
    FAILED = "failed"
    RAN = "ran"

    @property
    def label(self) -> str:
        return self.replace("-", " ")


class ShellCall(NamedTuple):
    command: str
    outcome: Outcome
    reason: str = ""  # the person's words, or those of the rule that refused
    time: object = None  # as the log has it; see `moment`
    folder: str = ""  # where it would have run
    obstacle: str = ""  # why `command` is no shell line that we could draft from
    id: str = ""
    echo: bool = False  # only a copy of a call that another file may hold

    def ended(self, outcome: Outcome, reason: str = "") -> "ShellCall":
        return ShellCall(self.command, outcome, reason, self.time, self.folder, self.obstacle, self.id, self.echo)


RAN = ShellCall("", Outcome.RAN)  # calls that ran are only counted, so a reader need not make one for each


@dataclass(frozen=True)
class Chat:
    source: str  # the file, as shown to the user
    format: str
    updated: datetime
    calls: tuple[ShellCall, ...]  # those that went wrong
    ran: int
    unknown_calls: tuple[tuple[str, int], ...] = ()  # how many calls of each tool we didn't understand
    is_whole: bool = True  # whether all of the log could be read

    @property
    def not_understood(self) -> int:
        return sum(number for _, number in self.unknown_calls)

    @property
    def tally(self) -> str:
        """What went wrong, in words. That nothing did is said only of a log that was read and understood whole."""
        parts = [f"{number} {outcome.label}" for outcome, number in self.counts.items()]
        if number := self.not_understood:
            tools = ", ".join(tool for tool, _ in self.unknown_calls[:3]) + (", …" if self.unknown_calls[3:] else "")
            parts.append(f"{number} tool call{'s' * (number != 1)} not understood ({tools})")
        if not self.is_whole:
            parts.append("a part could not be read")
        return " · ".join(parts) or "nothing went wrong"

    @property
    def counts(self) -> dict[Outcome, int]:
        found = Counter(call.outcome for call in self.calls)
        return {outcome: found[outcome] for outcome in Outcome if found[outcome]}


def moment(value: object) -> datetime | None:
    """A log's time: ISO 8601 text, which is UTC unless it names a zone, or seconds or milliseconds since 1970."""
    try:
        if isinstance(value, int | float):
            return datetime.fromtimestamp(value / 1000 if value > _LATEST_SECONDS else value, UTC)
        if isinstance(value, str):
            time = datetime.fromisoformat(value)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError):
        pass
    return None


def field(value: object, *keys: str) -> object:
    """What lies under `keys` in a row. A row of another shape gives None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def items(value: object, *keys: str) -> Sequence[object]:
    found = field(value, *keys)
    return found if isinstance(found, list) else ()


def text_of(value: object) -> str:
    """Text that is stored either as a string or as a list of text blocks."""
    if isinstance(value, str):
        return value
    return "\n".join(text for block in items(value) if isinstance(text := field(block, "text"), str))


def exit_code(value: object) -> int | None:
    """An exit code, also one that a converter has turned into text or a float."""
    found = re.fullmatch(r"\s*(-?[0-9]{1,10})(\.0*)?\s*", str(value)) if isinstance(value, str | int | float) else None
    return int(found[1]) if found else None


def is_true(value: object) -> bool:
    """A flag, also one that a converter has turned into text."""
    return value.strip().lower() in ("true", "1", "yes") if isinstance(value, str) else bool(value)


def outcome_by_prefix(text: str, prefixes: Mapping[Outcome, tuple[str, ...]]) -> Outcome:
    """Markers count only at the start of an error, because a command's output can quote them."""
    for outcome, starts in prefixes.items():
        if text.startswith(starts):
            return outcome
    return Outcome.FAILED


def command_line(command: object) -> str:
    """A command that is stored as a line or as words."""
    if not isinstance(command, list):
        return text_of(command)
    words = [str(word) for word in command]
    return shell_line(words) or shlex.join(words)


def shell_line(words: Sequence[str]) -> str | None:
    """The LINE in `bash -lc LINE`, or None for any other command."""
    wrapped = re.fullmatch(r"(/usr|/usr/local)?(/bin/)?(ba|da|z)?sh( -l| --login)? -l?c", " ".join(words[:-1]))
    return words[-1] if wrapped else None
