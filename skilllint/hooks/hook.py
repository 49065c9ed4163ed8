"""What the gate needs from a host's pre-tool hook: its event, and the way it takes an answer."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple

GATE_PREFIX = "skilllint gate: "  # opens each block and each question, so that a log's reader can tell them
NAMES_A_COMMAND = re.compile("cmd|command|(?<!de)script|shell|code", re.IGNORECASE)

_SHELL_TOOLS = ("Bash", "PowerShell", "bash", "run_shell_command")
_FOLDER_KEYS = ("workdir", "dir_path")
_SURROGATE = re.compile("[\ud800-\udfff]")


class ToolCall(NamedTuple):
    """A tool call, as far as it can start a script."""

    cwd: Path
    lines: tuple[str, ...] = ()  # shell lines that it may amount to
    tool: str = ""  # set with `argv`, where the event doesn't say what program gets those words
    argv: tuple[str, ...] = ()
    loads: str = ""  # the name of a skill or command that the host is about to expand, with any `plugin:` before it
    may_be_built_in: bool = False  # the host has a command of that name, so we need not find it
    can_ask: bool = True  # False for an event that takes no question, though the host's others do
    folder: str = ""  # where the lines run, if the call names a folder
    language: str = "shell"  # of the lines


class Hook(NamedTuple):
    read_call: Callable[[], ToolCall]
    skill_folders: Callable[[Path], Iterable[Path]]  # where it keeps skills, given the working folder
    question: Callable[[str], str] | None  # the output that has it ask its user; None if it can only block


def json_object(text: str | bytes, source: str) -> dict[str, Any]:
    try:
        # JSON can spell half a surrogate pair. No file is named so: a host that starts a program makes it U+FFFD.
        value = json.loads(_SURROGATE.sub("\ufffd", json.dumps(json.loads(text), ensure_ascii=False)))
    except (ValueError, RecursionError) as error:
        raise SkillError(f"{source} is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise SkillError(f"{source} is not a JSON object")
    return value


def read_event() -> dict[str, Any]:
    return json_object(sys.stdin.buffer.read(), "the event on stdin")


def shell_call(event: Mapping[str, Any]) -> ToolCall:
    """The call in an event with `cwd`, `tool_name` and `tool_input`, a shape that several hosts share."""
    cwd = Path(os.path.abspath(str(event.get("cwd") or "")))
    if "\0" in str(cwd):
        raise SkillError("the event on stdin has a NUL in its `cwd`")
    tool, given = event.get("tool_name"), event.get("tool_input")
    arguments = given if isinstance(given, dict) else {}
    line = arguments.get("command")  # also of Monitor, and of the shells of MCP servers
    if isinstance(line, list) and tool not in _SHELL_TOOLS:
        line = shlex.join(map(str, line))
    if not isinstance(line, str):
        if tool in _SHELL_TOOLS:
            raise SkillError("the event on stdin has no `tool_input.command`")
        return ToolCall(cwd)
    folder = next((arguments[key] for key in _FOLDER_KEYS if isinstance(arguments.get(key), str)), "")
    return ToolCall(cwd, (line,), folder=folder, language="powershell" if tool == "PowerShell" else "shell")


def read_shell_call() -> ToolCall:
    return shell_call(read_event())


def folders_above(cwd: Path, *names: str) -> list[Path]:
    """Each of these in the working folder, in those above it, and in the user's home."""
    return [folder / name for folder in dict.fromkeys((cwd, *cwd.parents, Path.home())) for name in names]


def home_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)
