"""Codex CLI: a rollout file, with any of the shell tools that its versions have had."""

import re
from collections.abc import Iterator

from skillpack.transcripts.codex_code_mode import CodeCell, CodeMode
from skillpack.transcripts.codex_output import OTHER_TOOLS, SHELL_TOOLS, STATUSES, outcome_of, shell_call
from skillpack.transcripts.log import Log, parse_row
from skillpack.transcripts.model import RAN, Outcome, ShellCall, field, text_of

NAME = "Codex"

_RUNNING = re.compile(r"^Process running with session ID (\S+)", re.MULTILINE)


def recognise(row: object) -> bool:
    match row:
        case {"type": "session_meta" | "response_item" | "event_msg", "payload": dict()}:
            return True
        case {"type": "function_call" | "local_shell_call", "call_id": str()} | {"record_type": "state"}:
            return True
    return False


def updated(row: object, log: Log) -> object:
    return field(row, "timestamp")


def read(log: Log) -> Iterator[ShellCall]:
    session = _Session(log)
    for row in log.rows(session.wants):
        payload = field(row, "payload") or row
        if not isinstance(payload, dict):
            continue
        kind, id = str(payload.get("type")), str(payload.get("call_id"))
        if kind.endswith("_call_output"):
            if session.answer(id, payload.get("output")):
                yield RAN
        elif kind.endswith("_call"):
            session.begin(id, payload, field(row, "timestamp"))
        else:
            session.observe(payload, field(row, "timestamp"))
    yield from session.calls.values()
    yield from session.code.calls()


class _Session:
    def __init__(self, log: Log) -> None:
        self.log, self.code = log, CodeMode(log)
        self.calls: dict[str, ShellCall] = {}  # those that are open or went wrong
        self.running: dict[str, str] = {}  # the call behind each process that outlived its wait
        self.polls: dict[str, str] = {}  # the call that each `write_stdin` waits for
        self.aborted = ""  # the call that ended the turn
        self.aborted_script: CodeCell | None = None
        self.folder = ""

    def wants(self, line: str) -> bool:
        """An item that merely completed says no more than the output that follows it."""
        if '"call_id"' in line or '_call"' in line:
            return True
        if '"CommandExecution"' in line:
            return bool(self.running or self.code.scripts) or '"declined"' in line
        return bool(self.aborted or self.aborted_script) or '"cwd"' in line

    def begin(self, id: str, payload: dict[str, object], time: object) -> None:
        name = payload.get("name") or str(payload.get("type")).replace("web_search_call", "web_search")
        given = payload.get("action") or payload.get("arguments")
        arguments = parse_row(given) if isinstance(given, str) else given
        self.aborted_script = None
        if name == "exec":
            self.code.begin(id, text_of(payload.get("input")), time, self.folder)
        elif name == "wait":
            self.code.wait(id, str(field(arguments, "cell_id")))
        elif name == "write_stdin":
            self.polls[id] = self.running.get(str(field(arguments, "session_id")), "")
        elif name not in SHELL_TOOLS:
            is_added = text_of(payload.get("namespace")).startswith("mcp")
            self.log.other_tool(name, arguments, None if is_added else OTHER_TOOLS)
        elif call := shell_call(arguments, time, self.folder):
            self.calls[id], self.aborted = call, ""
        else:
            self.log.damaged_call(str(name), "has no command")

    def answer(self, id: str, output: object) -> bool:
        """Settle a call by its output. One that ran is forgotten, and gives True."""
        if script := self.code.answer(id, output):
            self.aborted_script = script if script.outcome is Outcome.INTERRUPTED else None
        id = self.polls.pop(id, id)
        if not (call := self.calls.get(id)):
            return False
        outcome, notice = outcome_of(text_of(output) or text_of(field(output, "content")))
        if outcome is None:
            del self.calls[id]
            self.log.damaged_call("shell", "has a result that can't be read")
            return False
        if outcome is Outcome.RAN:
            del self.calls[id]
            return True
        if outcome is Outcome.INTERRUPTED:
            self.aborted = id
            outcome = Outcome.DECLINED if call.outcome is Outcome.DECLINED else outcome
        elif process := _RUNNING.search(notice):
            self.running[process[1]] = id
            outcome = outcome if call.outcome is Outcome.EXPIRED else call.outcome
        self.calls[id] = call.ended(outcome, notice if outcome is Outcome.REFUSED else "")
        return False

    def observe(self, payload: dict[str, object], time: object) -> None:
        match payload:
            case {"item": {"type": "CommandExecution", "id": str(id), "status": str(status)}} | {
                "type": "exec_command_end",
                "call_id": str(id),
                "status": str(status),
            } if id in self.calls:
                # The same output answers a no and Esc. Only this item tells them apart.
                outcome = self.calls[id].outcome
                is_open = outcome is Outcome.EXPIRED or (outcome is Outcome.TIMED_OUT and id in self.running.values())
                if status in STATUSES and (is_open or (id == self.aborted and status == "declined")):
                    self.calls[id] = self.calls[id].ended(STATUSES[status])
            case {"item": dict({"type": "CommandExecution"}) as item} | (dict({"type": "exec_command_end"}) as item):
                self.code.item(item, time)
            case {"item": {"type": "UserMessage", "content": prompt}} | {"type": "user_message", "message": prompt}:
                # Codex stores no reason. What the person typed straight after their no is the nearest thing.
                if (call := self.calls.get(self.aborted)) and call.outcome is Outcome.DECLINED:
                    self.calls[self.aborted] = call.ended(Outcome.DECLINED, text_of(prompt))
                if self.aborted_script:
                    self.aborted_script.reason = text_of(prompt)
                self.aborted, self.aborted_script = "", None
            case {"cwd": str(folder)} if "type" not in payload:  # the session's or a turn's context
                self.folder = folder
