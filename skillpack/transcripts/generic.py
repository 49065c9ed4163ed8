"""Any other tool: one JSON object for each call, as docs/logs.md describes."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log
from skillpack.transcripts.model import Outcome, ShellCall, command_line, field, text_of

NAME = "one-call-a-line JSONL"

_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


def recognise(row: object) -> bool:
    return isinstance(field(row, "command"), str | list) and isinstance(field(row, "outcome"), str)


def updated(row: object, log: Log) -> object:
    return field(row, "time")


def read(log: Log) -> Iterator[ShellCall]:
    unread = 0
    for row in log.rows():
        command = command_line(field(row, "command"))
        outcome = _OUTCOMES.get(re.sub("[ _]", "-", text_of(field(row, "outcome")).lower()))
        if command and outcome:
            yield ShellCall(
                command, outcome, text_of(field(row, "reason")), field(row, "time"), text_of(field(row, "cwd"))
            )
        else:
            unread += 1
    if unread:
        log.not_understood["command"] += unread
        needs = f'a "command", and an "outcome" out of {", ".join(Outcome)}'
        log.warnings.append(f"{log.name}: passed over {unread} of its rows; each needs {needs}")
