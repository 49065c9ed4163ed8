"""Claude Code: every key is optional, and commands in SKILL.md run before the model sees it."""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from skilllint.hosts.hook import Hook, ToolCall, json_object
from skilllint.hosts.standard import STANDARD_KEYS
from skilllint.hosts.target import Target, no_fault
from skilllint.model.errors import SkillError
from skilllint.model.findings import Finding, Severity
from skilllint.skill.body import manifest_positions, snippets
from skilllint.skill.markdown import fences
from skilllint.skill.model import Skill

_SWITCHES = ("disable-model-invocation", "user-invocable", "background")
_OTHER_KEYS = "when_to_use argument-hint arguments disallowed-tools model effort context agent hooks paths shell"
_MAX_LISTING = 1536
_RESERVED_FOLDER = "synced"
_MISPLACED_WILDCARD = re.compile(r"Bash\([^()]*:\*[^()]+\)")
_POSITIONAL = re.compile(r"(?<!\\)\$\d+")


def _findings(skill: Skill) -> Iterator[Finding]:
    fields = skill.header.fields
    if _RESERVED_FOLDER in (skill.name, (skill.folder_name or "").lower()):
        message = f"Claude Code reserves the folder name `{_RESERVED_FOLDER}`"
        yield Finding("invalid-name", Severity.ERROR, skill.value_span("name"), message, "rename the skill")
    listing = sum(len(text) for key in ("description", "when_to_use") if isinstance(text := fields.get(key), str))
    if listing > _MAX_LISTING:
        message = (
            f"`description` and `when_to_use` have {listing:,} characters; Claude Code cuts them at {_MAX_LISTING:,}"
        )
        yield Finding("invalid-description", Severity.WARNING, skill.value_span("description"), message, "shorten them")
    for key in _SWITCHES:
        if key in fields and str(fields[key]).lower() not in ("true", "false", "1", "0"):
            message = f"`{key}` is neither true nor false"
            yield Finding("invalid-header", Severity.WARNING, skill.value_span(key), message, "write `true` or `false`")
    if rule := _MISPLACED_WILDCARD.search(str(fields.get("allowed-tools", ""))):
        message = f"`:*` is a wildcard only at the end of a rule, so `{rule[0]}` doesn't grant what it seems to"
        yield Finding("invalid-header", Severity.WARNING, skill.value_span("allowed-tools"), message, "write ` *`")
    yield from _substituted_code(skill)


def _substituted_code(skill: Skill) -> Iterator[Finding]:
    """`awk '{print $1}'` in an example reaches the model with the skill's second argument in it."""
    if {"arguments", "argument-hint"} & skill.header.fields.keys() or any(s.placeholders for s in snippets(skill)):
        return
    positions = manifest_positions(skill)
    for fence in fences(positions.text, positions.offset(skill.header.body_line)):
        if found := _POSITIONAL.search(positions.text, fence.start, fence.end):
            message = f"Claude Code replaces `{found[0]}` with an argument, but the skill declares none"
            help = f"write `\\{found[0]}`, or declare the arguments with `argument-hint`"
            yield Finding("substituted-text", Severity.WARNING, positions.span(*found.span()), message, help)


def _read_call() -> ToolCall:
    event = json_object(sys.stdin.buffer.read(), "the PreToolUse event on stdin")
    cwd = Path(os.path.abspath(str(event.get("cwd") or "")))
    match event.get("tool_name"), event.get("tool_input"):
        case "PowerShell", {"command": str(line)}:
            return ToolCall(cwd, (line.replace("\\", "/"),))
        case "Bash" | "PowerShell", given if not isinstance(given, dict) or not isinstance(given.get("command"), str):
            raise SkillError("the PreToolUse event on stdin has no `tool_input.command`")
        case "Skill", {"skill": str(name)}:
            return ToolCall(cwd, loads=name.rpartition(":")[2].lstrip("/"))
        case _, {"command": str(line)}:  # Bash, Monitor, and the shells of MCP servers
            return ToolCall(cwd, (line,))
    return ToolCall(cwd)


def _skill_folders(cwd: Path) -> list[Path]:
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")
    projects = (Path(os.environ.get("CLAUDE_PROJECT_DIR", cwd)), cwd, *cwd.parents)
    return [home / "skills", home / "plugins/cache", *(project / ".claude/skills" for project in projects)]


def _question(reason: str) -> str:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": decision})


TARGET = Target(
    "claude-code",
    "Claude Code",
    honours_grants=True,
    required=(),
    keys=STANDARD_KEYS | {*_SWITCHES, *_OTHER_KEYS.split()},
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    findings=_findings,
    hook=Hook(_read_call, _skill_folders, _question),
)
