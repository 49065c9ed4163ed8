"""Gemini CLI: a JSONL chat in which later rows revise earlier ones, or the older single document."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log
from skillpack.transcripts.model import RAN, Outcome, ShellCall, field, items, outcome_by_prefix, text_of

NAME = "Gemini CLI"

_Entry = ShellCall | tuple[str, object]  # or a tool and its arguments, which count only if the message stays

_SHELL = "run_shell_command"
_OTHER_TOOLS = frozenset({
    "read_file", "read_many_files", "write_file", "replace", "list_directory", "glob", "grep_search",
    "search_file_content", "web_fetch", "google_web_search", "save_memory", "write_todos", "activate_skill", "ask_user",
    "enter_plan_mode", "exit_plan_mode", "update_topic", "invoke_agent", "delegate_to_agent", "codebase_investigator",
    "complete_task", "get_internal_docs", "list_background_processes", "read_background_output",
})  # fmt: skip
_ERRORS = {
    Outcome.DECLINED: ("[Operation Cancelled] Reason: User denied execution",),
    Outcome.INTERRUPTED: ("[Operation Cancelled]",),
    Outcome.REFUSED: ("Tool execution denied by policy", "Tool execution blocked: ", "Agent execution stopped by hook"),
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


def read(log: Log) -> Iterator[ShellCall]:
    messages: dict[str, list[_Entry]] = {}
    for row in log.rows(lambda line: not line.startswith('{"$set":{"lastUpdated"') or '"messages"' in line):
        if not isinstance(row, dict):
            continue
        if "id" in row:
            messages[str(row["id"])] = _calls(row) if "toolCalls" in row else []
        elif isinstance(replacements := field(row.get("$set", row), "messages"), list):
            messages = {str(field(message, "id")): _calls(message) for message in replacements}
        while "$rewindTo" in row and str(row["$rewindTo"]) in messages:
            messages.popitem()
    for entries in messages.values():
        for entry in entries:
            if isinstance(entry, ShellCall):
                yield entry
            elif entry[0] == _SHELL:
                log.damaged_call(_SHELL, "has no command")
            else:
                log.other_tool(*entry, _OTHER_TOOLS)


def _calls(message: object) -> list[_Entry]:
    calls: list[_Entry] = []
    for call in items(message, "toolCalls"):
        if field(call, "name") == _SHELL and (command := text_of(field(call, "args", "command"))):
            outcome, reason = _outcome(call)
            if outcome is Outcome.RAN:
                calls.append(RAN)
            else:
                folder = text_of(field(call, "args", "dir_path"))
                calls.append(ShellCall(command, outcome, reason, field(call, "timestamp"), folder))
        elif (name := text_of(field(call, "name"))) not in _OTHER_TOOLS:
            calls.append((name, field(call, "args")))
    return calls


def _outcome(call: object) -> tuple[Outcome, str]:
    response = field(next(iter(items(call, "result")), None), "functionResponse", "response")
    status = field(call, "status")
    if error := text_of(field(response, "error")):
        outcome = outcome_by_prefix(error, _ERRORS)
        if outcome is Outcome.REFUSED or (outcome is Outcome.FAILED and "requires user confirmation" in error[:300]):
            return Outcome.REFUSED, error
        if outcome is not Outcome.FAILED:
            return outcome, ""
    output = error or text_of(field(response, "output"))
    outcome = outcome_by_prefix(output[:200].removeprefix("<untrusted_context>").lstrip(), _OUTPUTS)
    if outcome is Outcome.FAILED and status == "cancelled":
        return Outcome.INTERRUPTED, ""
    ran = outcome is Outcome.FAILED and status == "success" and not _NONZERO_EXIT.search(output[-300:])
    return Outcome.RAN if ran else outcome, ""
