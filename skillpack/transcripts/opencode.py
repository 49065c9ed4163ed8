"""opencode: what `opencode export` prints."""

import re
from collections.abc import Iterator

from skilllint.hooks.hook import GATE_PREFIX
from skillpack.transcripts.log import Log
from skillpack.transcripts.model import GARBLED, Outcome, ShellCall, exit_code, field, items, outcome_by_prefix, text_of

NAME = "opencode"

_OTHER_TOOLS = frozenset({
    "read", "write", "edit", "multiedit", "patch", "apply_patch", "glob", "grep", "list", "lsp", "webfetch",
    "websearch", "codesearch", "task", "skill", "question", "todoread", "todowrite", "plan_enter", "plan_exit",
    "invalid",
})  # fmt: skip
_ERRORS = {
    Outcome.DECLINED: ("The user rejected permission to use this specific tool call",),
    Outcome.REFUSED: ("The user has specified a rule which prevents you", GATE_PREFIX, "Blocked by skilllint"),
    Outcome.INTERRUPTED: ("Tool execution aborted",),
}
_METADATA = re.compile(r"<(shell|bash)_metadata>([^<]*)</\1_metadata>\s*$")


def recognise(row: object) -> bool:
    return isinstance(field(row, "info"), dict) and isinstance(field(row, "messages"), list)


def updated(row: object, log: Log) -> object:
    return field(row, "info", "time", "updated")


def read(log: Log) -> Iterator[ShellCall]:
    for session in log.rows():
        for message in items(session, "messages"):
            if not isinstance(field(message, "parts"), list) and log.is_whole:
                log.lost(f"{log.name}: a message has no list of parts; the rest was read")
            for part in items(message, "parts"):
                if call := _call(part, text_of(field(session, "info", "directory")), log):
                    yield call


def _call(part: object, folder: str, log: Log) -> ShellCall | None:
    tool, state = field(part, "tool"), field(part, "state")
    if tool is None and state is None and field(part, "type") != "tool":
        return None
    if tool != "bash":
        log.other_tool(tool, field(state, "input"), _OTHER_TOOLS)
    elif not (command := text_of(field(state, "input", "command"))):
        log.damaged_call("bash", "has no command")
    elif not (ending := _outcome(state)):
        log.damaged_call("bash", "has a status, an error or an exit code that can't be read")
    else:
        folder = text_of(field(state, "input", "workdir")) or folder
        return ShellCall(command, *ending, field(state, "time", "start"), folder)
    return None


def _outcome(state: object) -> tuple[Outcome, str] | None:
    match field(state, "status"):
        case "completed" if isinstance(output := field(state, "output"), str):
            notes = found[2] if (found := _METADATA.search(output)) else ""
            if "terminated command after exceeding timeout" in notes:
                return Outcome.TIMED_OUT, ""
            if "User aborted the command" in notes:
                return Outcome.INTERRUPTED, ""
            code = exit_code(field(state, "metadata", "exit") or 0)
            return None if code is None or GARBLED in notes else (Outcome.FAILED if code else Outcome.RAN, "")
        case "error" if error := text_of(field(state, "error")).strip().removeprefix("Error: "):
            outcome = outcome_by_prefix(error, _ERRORS)
            if outcome is Outcome.FAILED and GARBLED in error:
                return None
            return outcome, error if outcome is Outcome.REFUSED else error.partition("the following feedback: ")[2]
        case "pending" | "running":
            return Outcome.EXPIRED, ""
    return None
