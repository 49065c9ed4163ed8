"""What Codex's tools are given and what they answer, whether the model calls them itself or from a script."""

import re

from skillpack.transcripts.log import parse_row
from skillpack.transcripts.model import Outcome, ShellCall, command_line, exit_code, field, text_of

SHELL_TOOLS = ("exec_command", "shell_command", "shell", "container.exec", "local_shell_call")
OTHER_TOOLS = frozenset({
    "apply_patch", "update_plan", "view_image", "web_search", "web__run", "tool_search", "request_user_input",
    "request_permissions", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource", "read_file",
    "list_dir", "grep_files", "spawn_agent", "send_input", "send_message", "wait_agent", "resume_agent", "close_agent",
    "list_agents", "create_goal", "get_goal", "update_goal", "write_stdin", "wait",
})  # fmt: skip
STATUSES = {"completed": Outcome.RAN, "failed": Outcome.FAILED, "declined": Outcome.DECLINED}

_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})[ \r]*$", re.MULTILINE)
_NOTICES = {  # looked for only in Codex's own words, never in the command's output
    Outcome.REFUSED: (
        "policy forbids",
        "approval request failed",
        "approval policy is ",
        "blocked by PreToolUse hook",
        "rejected due to unacceptable risk",
        "blocked by policy",
    ),
    Outcome.DECLINED: ("rejected by user",),
    Outcome.INTERRUPTED: ("aborted by user",),
    Outcome.TIMED_OUT: ("command timed out after", "did not finish before its deadline", "Process running with"),
}


def shell_call(arguments: object, time: object, folder: str) -> ShellCall | None:
    """The unanswered call that a shell tool's arguments make, if they hold a command."""
    command = field(arguments, "cmd") or field(arguments, "command")
    if isinstance(command, list) and None in command:
        return None
    folder = text_of(field(arguments, "workdir") or field(arguments, "working_directory")) or folder
    return ShellCall(line, Outcome.EXPIRED, "", time, folder) if (line := command_line(command)) else None


def outcome_of_notice(notice: str) -> Outcome:
    marked = (outcome for outcome, marks in _NOTICES.items() if any(mark in notice for mark in marks))
    return next(marked, Outcome.REFUSED if "Rejected(" in notice else Outcome.FAILED)


def outcome_of(output: str) -> tuple[Outcome | None, str]:
    """The outcome, or None if the output is damaged; and Codex's own words about it."""
    notice, _, printed = output.partition("\nOutput:\n")
    wrapper = parse_row(output) if output.startswith("{") else None
    if field(wrapper, "metadata") is not None:
        code, notice, printed = (
            exit_code(field(wrapper, "metadata", "exit_code")),
            "",
            text_of(field(wrapper, "output")),
        )
    elif found := _EXIT_CODE.search(notice):
        code = int(found[1])
    else:
        return outcome_of_notice(notice) if output else None, notice
    if code is None:
        return None, notice
    if code and printed.rstrip() == "exec command rejected by user":
        return Outcome.DECLINED, notice
    if code == 124 or (code and printed.startswith("command timed out after")):
        return Outcome.TIMED_OUT, notice
    return Outcome.FAILED if code else Outcome.RAN, notice
