"""Claude Code: a session's or a subagent's JSONL file, with or without the newer rows' denial fields."""

import re
from collections.abc import Iterator
from typing import Any

from skillpack.transcripts.log import Log
from skillpack.transcripts.model import POWERSHELL, RAN, Outcome, ShellCall, field, is_true, outcome_by_prefix, text_of

NAME = "Claude Code"

_SHELLS = {"Bash": "", "PowerShell": POWERSHELL}  # each with its obstacle
_OTHER_TOOLS = frozenset({
    "Read", "Write", "Edit", "MultiEdit", "NotebookEdit", "NotebookRead", "Glob", "Grep", "LS", "LSP", "WebFetch",
    "WebSearch", "Agent", "Task", "Workflow", "Skill", "SlashCommand", "ToolSearch", "AskUserQuestion", "SendMessage",
    "TodoRead", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "TaskOutput", "TaskStop", "BashOutput",
    "KillBash", "KillShell", "EnterPlanMode", "ExitPlanMode", "exit_plan_mode", "EnterWorktree", "ExitWorktree",
    "ScheduleWakeup", "CronCreate", "CronDelete", "CronList", "TeamCreate", "TeamDelete", "StructuredOutput",
    "ListMcpResourcesTool", "ReadMcpResourceTool",
})  # fmt: skip
_PREFIXES = {
    Outcome.REFUSED: (
        "Permission to use ",
        "Permission for this action ",
        "Permission for this tool use was denied",
        "PreToolUse:",
        "Blocked by hook",
        "Blocked: ",
        "Hook PreToolUse:",
        "Bash operation blocked by hook",
        "This command requires approval",
        "This Bash command contains multiple operations",
        "Claude requested permissions to use ",
        "Tool permission request failed",
    ),
    Outcome.DECLINED: (
        "The user doesn't want to proceed with this tool use.",
        "The user doesn't want to take this action right now.",
    ),
    Outcome.INTERRUPTED: ("[Request interrupted by user", "[Tool call ", "<error>Command was aborted"),
}
# A command that ran and failed has `Exit code N` for its first line, so these words are never its own.
_BLOCKED = re.compile(r"(?!Exit code ).*\b(was blocked(\. For security| by a deny rule)|requires? (\w+ )?approval)")
_TIMED_OUT = re.compile(r"(Exit code (143|137|124)\n(.*\n)*?)?Command timed out after")


def recognise(row: object) -> bool:
    match row:
        case {"type": "user" | "assistant", "message": dict()} | {"type": "declined-call"}:
            return True
        case {"type": str(), "sessionId": str()} | {"type": "summary", "leafUuid": _}:
            return True
    return False


def updated(row: object, log: Log) -> object:
    return field(row, "timestamp")


def read(log: Log) -> Iterator[ShellCall]:
    calls: dict[str, ShellCall] = {}  # those that are open or went wrong
    waiting: set[str] = set()
    row: Any
    for row in log.rows(lambda line: (waiting and '"tool_use_id"' in line) or '"tool_use"' in line or '"Bash"' in line):
        # This loop is most of the time that a large log takes, and `match` is slower than indexing.
        try:
            if "message" not in row:
                _note_decline(row["call"], calls, waiting)
                continue
            for block in row["message"]["content"]:
                if (id := block.get("tool_use_id")) in waiting:
                    waiting.remove(id)
                    outcome, reason = _outcome(row, block)
                    if outcome is Outcome.RAN:
                        del calls[id]
                        yield RAN
                    else:
                        calls[id] = calls[id].ended(outcome, reason)
                elif block.get("type") == "tool_use" and (call := _begun(row, block, log)):  # noqa: SIM102
                    if call.id not in calls or calls[call.id].echo:  # a row that is written again is no new call
                        calls[call.id] = call
                        waiting.add(call.id)
        except (KeyError, TypeError, AttributeError):  # a row of another shape
            continue
    yield from calls.values()


def _begun(row: dict[str, Any], block: dict[str, Any], log: Log) -> ShellCall | None:
    tool, given = text_of(block.get("name")), block.get("input")
    if tool not in _SHELLS:
        log.other_tool(tool, given, _OTHER_TOOLS)
    elif isinstance(given, dict) and isinstance(command := given.get("command"), str) and "id" in block:
        time, folder = row.get("timestamp"), text_of(row.get("cwd"))
        return ShellCall(command, Outcome.EXPIRED, "", time, folder, _SHELLS[tool], str(block["id"]))
    else:
        log.damaged_call(tool, "has no command, or no id")
    return None


def _note_decline(declined: dict[str, Any], calls: dict[str, ShellCall], waiting: set[str]) -> None:
    """A `declined-call` row repeats a call of this file or of a subagent's."""
    id = str(declined["id"])
    if (id in waiting or id not in calls) and declined["name"] == "Bash":
        echo = ShellCall(
            text_of(declined["input"]["command"]), Outcome.DECLINED, time=declined.get("at"), id=id, echo=True
        )
        calls[id] = calls.get(id, echo).ended(*_decline(text_of(declined.get("message"))))


def _outcome(row: dict[str, Any], result: dict[str, Any]) -> tuple[Outcome, str]:
    """`toolDenialKind` alone would take Esc and a headless denial for a person's no, so it comes last."""
    text, details = text_of(result.get("content")), row.get("toolUseResult")
    if row.get("toolCallEnded") == "stopped_during_run" or is_true(field(details, "interrupted")):
        return Outcome.INTERRUPTED, ""
    if not is_true(result.get("is_error")) and "toolDenialKind" not in row:
        backgrounded = text.startswith("Command did not complete within its") and not field(details, "stdout")
        return Outcome.TIMED_OUT if backgrounded or field(details, "timedOutAfterMs") else Outcome.RAN, ""
    text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>").removeprefix("Error: ")
    outcome = outcome_by_prefix(text, _PREFIXES)
    source, decision = field(row, "permissionDecision", "source"), field(row, "permissionDecision", "decision")
    if source == "user_reject" and outcome is Outcome.FAILED:  # an SDK host sends only its own message
        return Outcome.DECLINED, text
    in_subagent = text.startswith("Permission for this tool use") and "The user declined it." in text
    by_text = source is None and (outcome is Outcome.DECLINED or in_subagent)
    if is_true(row.get("toolDenialByPerson")) or source == "user_reject" or by_text:
        outcome, reason = _decline(text)
        return outcome, text_of(row.get("userFeedback")) or reason
    if outcome is Outcome.INTERRUPTED or (outcome is Outcome.DECLINED and decision == "accept"):
        return Outcome.INTERRUPTED, ""
    if outcome is not Outcome.FAILED or decision == "reject" or "toolDenialKind" in row or _BLOCKED.match(text):
        return Outcome.REFUSED, text
    return Outcome.TIMED_OUT if _TIMED_OUT.match(text) else Outcome.FAILED, ""


def _decline(text: str) -> tuple[Outcome, str]:
    notice, _, reason = text.partition("the user said:\n")
    if "stopped while running" in notice:
        return Outcome.INTERRUPTED, ""
    return Outcome.DECLINED, reason.partition("Note: The user's next message may contain")[0].strip()
