"""Lucia: a chat's transcript.json, or the reply of `GET /api/assistant/sessions/{id}`."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log, parse_row, read_sibling
from skillpack.transcripts.model import Outcome, ShellCall, exit_code, field, is_true, items, text_of

NAME = "Lucia"

_UNANSWERED = ("No answer within", "The run stopped before you answered")
_TIME_OUT = re.compile(r"timed?[ -]?out", re.IGNORECASE)


def recognise(row: object) -> bool:
    match row:
        case {"messages": [{"role": str(), "parts": list()}, *_]} | {"messages": []}:
            return True
    return False


def updated(row: object, log: Log) -> object:
    """A transcript holds no times. The session.json beside it does."""
    if log.path is None:
        return None
    session = log.path.with_name("session.json" if log.path.stem == "transcript" else f"{log.path.stem}-session.json")
    return field(parse_row(read_sibling(session)), "updated")


def read(log: Log) -> Iterator[ShellCall]:
    messages = (message for chat in log.rows() for message in items(chat, "messages"))
    for part in (
        part for message in messages if field(message, "role") == "assistant" for part in items(message, "parts")
    ):
        match part:
            case {"type": "dynamic-tool", "toolName": "run_command", "input": {"command": str(command)} as given}:
                in_shell = given.get("interpreter") in (None, "bash", "sh")
                yield ShellCall(command, *_outcome(part), obstacle="" if in_shell else "is an inline program")
            case {"toolName": "run_command"}:
                log.damaged_call("run_command", "has no command, or is of an unknown type")
            case {"toolName": name}:
                log.other_tool(name, field(part, "input"))
            case {"toolCallId": _}:
                log.other_tool(None, None)


def _outcome(part: object) -> tuple[Outcome, str]:
    reason = text_of(field(part, "approval", "reason"))
    match field(part, "state"):
        case "output-denied" if is_true(field(part, "approval", "isAutomatic")):
            return Outcome.REFUSED, reason
        case "output-denied" if not reason.startswith(_UNANSWERED):
            return Outcome.DECLINED, reason
        case "output-denied" | "approval-requested":
            return Outcome.EXPIRED, ""
        case "output-error" if _TIME_OUT.search(text_of(field(part, "errorText"))):
            return Outcome.TIMED_OUT, ""
        case "output-available":
            timed_out = exit_code(field(part, "output", "exitCode")) == 124 or is_true(field(part, "output", "running"))
            return Outcome.TIMED_OUT if timed_out else Outcome.RAN, ""
    return Outcome.FAILED, ""
