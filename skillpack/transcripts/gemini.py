"""Gemini CLI: a JSONL chat in which later rows revise earlier ones, or the older single document."""

import re
from collections.abc import Iterable, Iterator

from skillpack.transcripts.log import Log
from skillpack.transcripts.model import Call, Outcome, field, items, outcome_by_prefix, text_of

NAME = "Gemini CLI"

_RAN = Call("", Outcome.RAN)  # every message is kept until the end, so these share one object
_ERRORS = {
    Outcome.DECLINED: ("[Operation Cancelled] Reason: User denied execution",),
    Outcome.INTERRUPTED: ("[Operation Cancelled]",),
    Outcome.REFUSED: ("Tool execution denied by policy", "Tool execution blocked: "),
}
_OUTPUTS = {
    Outcome.TIMED_OUT: ("Command was automatically cancelled because it exceeded the timeout",),
    Outcome.INTERRUPTED: ("Command was cancelled by user",),
}
_NONZERO_EXIT = re.compile(r"\nExit Code: -?[1-9]")


def recognise(row: object) -> bool:
    return field(row, "sessionId") is not None and field(row, "projectHash") is not None


def updated(row: object, log: Log) -> object:
    return field(row, "lastUpdated") or field(row, "$set", "lastUpdated") or field(row, "timestamp")


def read(log: Log) -> Iterator[Call]:
    messages: dict[str, tuple[Call, ...]] = {}
    for row in log.rows():
        match row:
            case {"id": str(id)}:
                messages[id] = tuple(_calls(row))
            case {"$set": {"messages": list(replacements)}} | {"messages": list(replacements)}:
                messages = {str(field(message, "id")): tuple(_calls(message)) for message in replacements}
            case {"$rewindTo": str(id)}:
                while id in messages:
                    messages.popitem()
    for calls in messages.values():
        yield from calls


def _calls(message: object) -> Iterable[Call]:
    for call in items(message, "toolCalls"):
        match call:
            case {"name": "run_shell_command", "args": {"command": str(command)} as arguments}:
                outcome, reason = _outcome(call)
                folder = text_of(arguments.get("dir_path"))
                yield (
                    _RAN if outcome is Outcome.RAN else Call(command, outcome, reason, field(call, "timestamp"), folder)
                )


def _outcome(call: object) -> tuple[Outcome, str]:
    response = field(next(iter(items(call, "result")), None), "functionResponse", "response")
    status = field(call, "status")
    if error := text_of(field(response, "error")):
        outcome = outcome_by_prefix(error, _ERRORS)
        if outcome is Outcome.REFUSED or (outcome is Outcome.FAILED and "requires user confirmation" in error[:300]):
            return Outcome.REFUSED, error
        if outcome is not Outcome.FAILED:
            return outcome, ""
    output = (error or text_of(field(response, "output"))).removeprefix("<untrusted_context>").lstrip()
    outcome = outcome_by_prefix(output, _OUTPUTS)
    if outcome is Outcome.FAILED and status == "cancelled":
        return Outcome.INTERRUPTED, ""
    ran = outcome is Outcome.FAILED and status == "success" and not _NONZERO_EXIT.search(output[-300:])
    return Outcome.RAN if ran else outcome, ""
