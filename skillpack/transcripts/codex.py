"""Codex CLI: a rollout file, with any of the shell tools that its versions have had."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log, parse_row
from skillpack.transcripts.model import RAN, Outcome, ShellCall, command_line, field, text_of

NAME = "Codex"

_SHELL_TOOLS = ("exec_command", "shell_command", "shell", "container.exec", None)  # a `local_shell_call` has no name
_STATUSES = {"completed": Outcome.RAN, "failed": Outcome.FAILED, "declined": Outcome.DECLINED}
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\S+)", re.MULTILINE)
_NOTICES = {  # looked for only in Codex's own words, never in the command's output
    Outcome.REFUSED: (
        "policy forbids",
        "approval request failed",
        "approval policy is ",
        "Command blocked by PreToolUse hook",
        "rejected due to unacceptable risk",
    ),
    Outcome.DECLINED: ("rejected by user",),
    Outcome.INTERRUPTED: ("aborted by user",),
    Outcome.TIMED_OUT: ("command timed out after", "did not finish before its deadline", "Process running with"),
}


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
    session = _Session()
    for row in log.rows(session.wants):
        payload = field(row, "payload") or row
        if not isinstance(payload, dict):
            continue
        kind, id = payload.get("type"), str(payload.get("call_id"))
        if kind == "function_call_output":
            if session.answer(id, payload.get("output")):
                yield RAN
        elif kind in ("function_call", "local_shell_call"):
            session.begin(id, payload, field(row, "timestamp"))
        else:
            session.observe(payload)
    yield from session.calls.values()


class _Session:
    def __init__(self) -> None:
        self.calls: dict[str, ShellCall] = {}  # those that are open or went wrong
        self.running: dict[str, str] = {}  # the call behind each process that outlived its wait
        self.polls: dict[str, str] = {}  # the call that each `write_stdin` waits for
        self.aborted = ""  # the call that ended the turn
        self.folder = ""

    def wants(self, line: str) -> bool:
        """An item that merely completed says no more than the output that follows it."""
        if '"call_id"' in line:
            return True
        if '"CommandExecution"' in line:
            return bool(self.running) or '"declined"' in line
        return bool(self.aborted) or '"cwd"' in line

    def begin(self, id: str, payload: dict[str, object], time: object) -> None:
        arguments, name = payload.get("action") or parse_row(text_of(payload.get("arguments"))), payload.get("name")
        if not isinstance(arguments, dict):
            return
        if name == "write_stdin":
            self.polls[id] = self.running.get(str(arguments.get("session_id")), "")
        elif name in _SHELL_TOOLS and (line := command_line(arguments.get("cmd") or arguments.get("command"))):
            folder = text_of(arguments.get("workdir") or arguments.get("working_directory")) or self.folder
            self.calls[id], self.aborted = ShellCall(line, Outcome.EXPIRED, "", time, folder), ""

    def answer(self, id: str, output: object) -> bool:
        """Settle a call by its output. One that ran is forgotten, and gives True."""
        id = self.polls.pop(id, id)
        if not (call := self.calls.get(id)):
            return False
        outcome, notice = _outcome(text_of(output) or text_of(field(output, "content")))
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

    def observe(self, payload: dict[str, object]) -> None:
        match payload:
            case {"item": {"type": "CommandExecution", "id": str(id), "status": str(status)}} if id in self.calls:
                # The same output answers a no and Esc. Only this item tells them apart.
                outcome = self.calls[id].outcome
                is_open = outcome is Outcome.EXPIRED or (outcome is Outcome.TIMED_OUT and id in self.running.values())
                if status in _STATUSES and (is_open or (id == self.aborted and status == "declined")):
                    self.calls[id] = self.calls[id].ended(_STATUSES[status])
            case {"item": {"type": "UserMessage", "content": prompt}} | {"type": "user_message", "message": prompt}:
                # Codex stores no reason. What the person typed straight after their no is the nearest thing.
                if (call := self.calls.get(self.aborted)) and call.outcome is Outcome.DECLINED:
                    self.calls[self.aborted] = call.ended(Outcome.DECLINED, text_of(prompt))
                self.aborted = ""
            case {"cwd": str(folder)} if "type" not in payload:  # the session's or a turn's context
                self.folder = folder


def _outcome(output: str) -> tuple[Outcome, str]:
    """The outcome, and Codex's own words about it."""
    notice, _, printed = output.partition("\nOutput:\n")
    wrapper = parse_row(output) if output.startswith("{") else None
    if isinstance(code := field(wrapper, "metadata", "exit_code"), int):
        notice, printed = "", text_of(field(wrapper, "output"))
    elif found := _EXIT_CODE.search(notice):
        code = int(found[1])
    else:
        marked = (outcome for outcome, marks in _NOTICES.items() if any(mark in notice for mark in marks))
        return next(marked, Outcome.FAILED), notice
    if code and printed == "exec command rejected by user":
        return Outcome.DECLINED, notice
    if code == 124 or (code and printed.startswith("command timed out after")):
        return Outcome.TIMED_OUT, notice
    return Outcome.FAILED if code else Outcome.RAN, notice
