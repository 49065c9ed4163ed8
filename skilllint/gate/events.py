"""Each host's pre-tool event, and the way it takes an answer."""

import json
import os
import re
import shlex
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from skilllint.model.errors import SkillError

NAMES_A_COMMAND = re.compile("cmd|command|(?<!de)script|shell|code", re.IGNORECASE)


@dataclass(frozen=True)
class Call:
    """A tool call, as far as it can start a script."""

    cwd: Path
    lines: tuple[str, ...] = ()  # shell lines that it may amount to
    tool: str = ""  # set with `argv`, where the event doesn't say what program gets those words
    argv: tuple[str, ...] = ()
    loads: str = ""  # the name of a skill whose SKILL.md the host is about to expand


class Host(NamedTuple):
    read_call: Callable[[], Call]
    skill_folders: Callable[[Path], list[Path]]  # where it keeps skills, given the working folder
    question: Callable[[str], str] | None  # the output that has it ask its user; None if it can only block


def _object(text: str | bytes, source: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SkillError(f"{source} is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise SkillError(f"{source} is not a JSON object")
    return value


def _claude_code_call() -> Call:
    event = _object(sys.stdin.buffer.read(), "the PreToolUse event on stdin")
    cwd = Path(os.path.abspath(str(event.get("cwd") or "")))
    match event.get("tool_name"), event.get("tool_input"):
        case "PowerShell", {"command": str(line)}:
            return Call(cwd, (line.replace("\\", "/"),))
        case "Bash" | "PowerShell", given if not isinstance(given, dict) or not isinstance(given.get("command"), str):
            raise SkillError("the PreToolUse event on stdin has no `tool_input.command`")
        case "Skill", {"skill": str(name)}:
            return Call(cwd, loads=name.rpartition(":")[2].lstrip("/"))
        case _, {"command": str(line)}:  # Bash, Monitor, and the shells of MCP servers
            return Call(cwd, (line,))
    return Call(cwd)


def _claude_code_folders(cwd: Path) -> list[Path]:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    projects = (Path(os.environ.get("CLAUDE_PROJECT_DIR", cwd)), cwd, *cwd.parents)
    return [home / "skills", home / "plugins/cache", *(project / ".claude/skills" for project in projects)]


def _claude_code_question(reason: str) -> str:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": decision})


def _lectic_call() -> Call:
    if "TOOL_ARGS" not in os.environ:
        raise SkillError("TOOL_ARGS is not set: `gate --host lectic` is for Lectic's `tool_use_pre` hook")
    arguments: Mapping[str, Any] = _object(os.environ["TOOL_ARGS"], "TOOL_ARGS")
    if isinstance(argv := arguments.get("argv"), list):
        return Call(Path.cwd(), tool=os.environ.get("TOOL_NAME", ""), argv=tuple(map(str, argv)))
    commands = (value for name, value in arguments.items() if NAMES_A_COMMAND.search(name))
    lines = (shlex.join(map(str, value)) if isinstance(value, list) else str(value) for value in commands)
    return Call(Path.cwd(), tuple(lines))


def _lectic_folders(cwd: Path) -> list[Path]:
    listed = [*os.environ.get("LECTIC_RUNTIME", "").split(os.pathsep), os.environ.get("LECTIC_DATA", "")]
    return [cwd / "skills", *(cwd / folder.strip() for folder in listed if folder.strip())]


HOSTS: Mapping[str, Host] = {
    "claude-code": Host(_claude_code_call, _claude_code_folders, _claude_code_question),
    "lectic": Host(_lectic_call, _lectic_folders, None),
}
