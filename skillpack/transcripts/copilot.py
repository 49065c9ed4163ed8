"""GitHub Copilot CLI: a session's events.jsonl. The kinds of answer to a prompt are those of GitHub's Copilot SDK."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log
from skillpack.transcripts.model import POWERSHELL, RAN, Outcome, ShellCall, field, is_true, text_of

NAME = "Copilot CLI"

_OTHER_TOOLS = frozenset({
    "view", "create", "edit", "str_replace_editor", "apply_patch", "grep", "rg", "glob", "web_fetch", "web_search",
    "task", "task_complete", "read_agent", "write_agent", "list_agents", "report_intent", "ask_user", "skill", "sql",
    "update_todo", "store_memory", "exit_plan_mode", "fetch_copilot_cli_documentation",
    *(f"{verb}_{shell}" for verb in ("read", "write", "stop", "list") for shell in ("bash", "powershell")),
})  # fmt: skip
_EXITED = re.compile(r"<(?:\w+: (\S+) completed|exited) with exit code (-?\d{1,10})>\s*$")
_RUNNING = re.compile(r"<command with \w+: (\S+) is still running after [^>]*>\s*$")


def recognise(row: object) -> bool:
    kinds = ("session.start", "session.resume", "tool.execution_start", "user.message", "assistant.message")
    return field(row, "type") in kinds and isinstance(field(row, "data"), dict)


def updated(row: object, log: Log) -> object:
    return field(row, "timestamp")


def read(log: Log) -> Iterator[ShellCall]:
    session = _Session(log)
    for row in log.rows(lambda line: any(sign in line for sign in ('"tool.', '"permission.', '"session.', '"abort"'))):
        data = field(row, "data")
        id = str(field(data, "toolCallId"))
        match field(row, "type"):
            case "session.start" | "session.resume" | "session.context_changed":
                session.folder = text_of(field(data, "context", "cwd") or field(data, "cwd")) or session.folder
            case "tool.execution_start":
                session.begin(id, data, field(row, "timestamp"))
            case "permission.requested":
                session.prompts[str(field(data, "requestId"))] = str(field(data, "permissionRequest", "toolCallId"))
            case "permission.completed":
                session.decide(session.prompts.pop(str(field(data, "requestId")), id), data)
            case "tool.execution_complete":
                session.finish(id, data)
            case "abort":
                session.abort()
    yield from session.calls.values()


class _Session:
    def __init__(self, log: Log) -> None:
        self.log = log
        self.calls: dict[str, ShellCall] = {}
        self.open: set[str] = set()
        self.prompts: dict[str, str] = {}  # the call behind each unanswered prompt
        self.running: dict[str, str] = {}  # the call behind each shell that outlived its wait
        self.folder = ""

    def begin(self, id: str, data: object, time: object) -> None:
        tool, arguments = text_of(field(data, "toolName")), field(data, "arguments")
        if tool not in ("bash", "powershell"):
            self.log.other_tool(tool, arguments, _OTHER_TOOLS)
        elif not (command := text_of(field(arguments, "command"))):
            self.log.damaged_call(tool, "has no command")
        elif id not in self.calls:
            obstacle = POWERSHELL if tool == "powershell" else ""
            self.calls[id] = ShellCall(command, Outcome.EXPIRED, "", time, self.folder, obstacle)
            self.open.add(id)

    def decide(self, id: str, data: object) -> None:
        kind, source = text_of(field(data, "result", "kind")), field(data, "decisionSource")
        if id not in self.open or kind.startswith("approved"):
            return
        self.open.remove(id)
        reason = text_of(field(data, "result", "feedback") or field(data, "result", "message"))
        if kind in ("denied-interactively-by-user", "cancelled") and source in (None, "human_response"):
            by_person = kind != "cancelled" or source is not None
            self.calls[id] = self.calls[id].ended(Outcome.DECLINED if by_person else Outcome.EXPIRED, reason)
        elif kind.startswith("denied-") or kind == "cancelled":
            self.calls[id] = self.calls[id].ended(Outcome.REFUSED, reason)
        else:
            del self.calls[id]
            self.log.damaged_call("bash", "got an answer of an unknown kind")

    def finish(self, id: str, data: object) -> None:
        tail, error = text_of(field(data, "result", "content"))[-1000:], text_of(field(data, "error", "message"))
        exited = _EXITED.search(tail)
        if id in self.open:
            self.open.remove(id)
        elif not (exited and (id := self.running.pop(exited[1], ""))):  # `read_bash` may see an earlier call end
            return
        call = self.calls[id]
        if not is_true(field(data, "success")):
            self.calls[id] = call.ended(*_failure(error, field(data, "error", "code")))
        elif shell := _RUNNING.search(tail):
            self.running[shell[1]], self.calls[id] = id, call.ended(Outcome.TIMED_OUT)
        else:
            self.calls[id] = call.ended(Outcome.FAILED) if exited and int(exited[2]) else RAN

    def abort(self) -> None:
        for id in self.open.difference(self.prompts.values()):
            self.calls[id] = self.calls[id].ended(Outcome.INTERRUPTED)


def _failure(error: str, code: object) -> tuple[Outcome, str]:
    if code == "rejected" or error.startswith("The user rejected this tool call"):
        return Outcome.DECLINED, error.partition("feedback: ")[2]
    if code == "denied" or error.startswith(("Denied by ", "Permission denied and could not request")):
        return Outcome.REFUSED, error
    return Outcome.FAILED, ""
