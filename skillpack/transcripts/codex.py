"""Codex CLI: a rollout file, with any of the shell tools that its versions have had."""

import re
from collections.abc import Iterator

from skillpack.transcripts.log import Log, parse_row
from skillpack.transcripts.model import Call, Outcome, command_line, field, text_of

NAME = "Codex"

_SHELL_TOOLS = ("exec_command", "shell_command", "shell", "container.exec")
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


def read(log: Log) -> Iterator[Call]:
    calls: dict[str, Call] = {}
    running: dict[str, str] = {}  # the call behind each session that outlived its wait
    polls: dict[str, str] = {}  # the call that each `write_stdin` waits for
    aborted = folder = ""  # the call that ended the turn; the session's folder
    for row in log.rows():
        payload = field(row, "payload") or row
        match payload:
            case {"type": "function_call_output", "call_id": str(id), "output": output}:
                id = polls.pop(id, id)
                if id not in calls:
                    continue
                outcome, notice = _outcome(text_of(output) or text_of(field(output, "content")))
                if outcome is Outcome.INTERRUPTED:
                    aborted = id
                    outcome = Outcome.DECLINED if calls[id].outcome is Outcome.DECLINED else outcome
                elif session := _RUNNING.search(notice):
                    running[session[1]] = id
                    outcome = outcome if calls[id].outcome is Outcome.EXPIRED else calls[id].outcome
                calls[id] = calls[id].ended(outcome, notice if outcome is Outcome.REFUSED else "")
                if outcome is Outcome.RAN:
                    yield calls.pop(id)
            case {"type": "function_call", "name": "write_stdin", "call_id": str(id), "arguments": str(arguments)}:
                polls[id] = running.get(str(field(parse_row(arguments), "session_id")), "")
            case {"type": "function_call", "name": name, "call_id": str(id), "arguments": str(arguments)}:
                if name in _SHELL_TOOLS and (call := _call(parse_row(arguments), row, folder)):
                    calls[id], aborted = call, ""
            case {"type": "local_shell_call", "call_id": str(id), "action": action}:
                if call := _call(action, row, folder):
                    calls[id], aborted = call, ""
            case {"item": {"type": "CommandExecution", "id": str(id), "status": str(status)}} if id in calls:
                # The same text answers a no and Esc. Only this item tells them apart.
                undecided = calls[id].outcome is Outcome.EXPIRED or (id != aborted and id in running.values())
                if status in _STATUSES and (undecided or (id == aborted and status == "declined")):
                    calls[id] = calls[id].ended(_STATUSES[status])
            case {"item": {"type": "UserMessage", "content": prompt}} | {"type": "user_message", "message": prompt}:
                # Codex stores no reason. What the person typed straight after their no is the nearest thing.
                if aborted in calls and calls[aborted].outcome is Outcome.DECLINED:
                    calls[aborted] = calls[aborted].ended(Outcome.DECLINED, text_of(prompt))
                aborted = ""
            case {"cwd": str(cwd)} if field(row, "type") in ("session_meta", "turn_context"):
                folder = cwd
    yield from calls.values()


def _call(arguments: object, row: object, folder: str) -> Call | None:
    if not isinstance(arguments, dict) or not (line := command_line(arguments.get("cmd") or arguments.get("command"))):
        return None
    folder = text_of(arguments.get("workdir") or arguments.get("working_directory")) or folder
    return Call(line, Outcome.EXPIRED, "", field(row, "timestamp"), folder)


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
    if code == 124 or (code and printed.startswith("command timed out after")):
        return Outcome.TIMED_OUT, notice
    return Outcome.FAILED if code else Outcome.RAN, notice
