"""opencode: what `opencode export` prints."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log
from skillpack.transcripts.model import Outcome, ShellCall, field, items, outcome_by_prefix, text_of

NAME = "opencode"

_ERRORS = {
    Outcome.DECLINED: ("The user rejected permission to use this specific tool call",),
    Outcome.REFUSED: ("The user has specified a rule which prevents you",),
    Outcome.INTERRUPTED: ("Tool execution aborted",),
}
_METADATA = re.compile(r"<(shell|bash)_metadata>([^<]*)</\1_metadata>\s*$")


def recognise(row: object) -> bool:
    return isinstance(field(row, "info"), dict) and isinstance(field(row, "messages"), list)


def updated(row: object, log: Log) -> object:
    return field(row, "info", "time", "updated")


def read(log: Log) -> Iterator[ShellCall]:
    for session in log.rows():
        parts = (part for message in items(session, "messages") for part in items(message, "parts"))
        for part in parts:
            match part:
                case {"type": "tool", "tool": "bash", "state": {"input": {"command": str(command)}} as state}:
                    folder = text_of(field(state, "input", "workdir") or field(session, "info", "directory"))
                    yield ShellCall(command, *_outcome(state), field(state, "time", "start"), folder)


def _outcome(state: object) -> tuple[Outcome, str]:
    match field(state, "status"):
        case "completed":
            notes = found[2] if (found := _METADATA.search(text_of(field(state, "output")))) else ""
            if "terminated command after exceeding timeout" in notes:
                return Outcome.TIMED_OUT, ""
            if "User aborted the command" in notes:
                return Outcome.INTERRUPTED, ""
            return Outcome.FAILED if field(state, "metadata", "exit") else Outcome.RAN, ""
        case "error":
            error = text_of(field(state, "error")).removeprefix("Error: ")
            outcome = outcome_by_prefix(error, _ERRORS)
            return outcome, error if outcome is Outcome.REFUSED else error.partition("the following feedback: ")[2]
    return Outcome.EXPIRED, ""
