"""Lectic: one skill that it can't load takes all the others with it."""

import os
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from skilllint.hosts.hook import NAMES_A_COMMAND, Hook, ToolCall, json_object
from skilllint.hosts.launch import Invocation, Launch, shell_launch
from skilllint.hosts.target import Target, never_packed
from skilllint.model.errors import Refusal, SkillError
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.limits import KIB, size_text
from skilllint.skill.model import Skill, SkillFile

SWALLOWED_FLAGS = ("--json", "--prompt", "--help", "-h")
_STARTED_BY_EXTENSION = (".sh", ".py", ".js", ".ts", ".mjs")
_MAX_READ_BYTES = 512 * KIB

SKILLS_PLUGIN = ("lectic", "skills")
_PLUGIN_COMMANDS = ("list", "activate", "read", "run", "help")


class PluginRequest(NamedTuple):
    roots: Sequence[str]
    name: str  # of the skill whose script is to run


def start_fault(file: SkillFile) -> tuple[str, str] | None:
    """Why Lectic can't start a script, and what to do about it."""
    if not file.path.startswith("scripts/"):
        return "it is outside scripts/", "move it under scripts/"
    if file.executable:
        runs = file.data.startswith(b"#!") or file.language == "compiled"
        return None if runs else ("it is executable but has no shebang", "add a shebang, or clear the execute bit")
    if not file.path.endswith(_STARTED_BY_EXTENSION):
        return "it is not executable, and Lectic has no interpreter for it", "give it a shebang and the execute bit"
    return None


def _findings(skill: Skill) -> Iterator[Finding]:
    for file in skill.files.values():
        if len(file.data) > _MAX_READ_BYTES and not file.language and not never_packed(file):
            message = f"`{file.path}` is {size_text(len(file.data))}; Lectic reads at most {size_text(_MAX_READ_BYTES)}"
            yield Finding("too-large", Severity.WARNING, Span(file.path), message, "split the file")


def _launch(call: Invocation) -> Launch:
    if fault := start_fault(call.skill.files[call.script]):
        raise Refusal(f"Lectic can't start `{call.script}`: {fault[0]}; {fault[1]}")
    command = [word for word in shell_launch(call).command if word not in SWALLOWED_FLAGS]
    return Launch(command, {"SKILL_ROOT": str(Path(call.skill.root).resolve()), "SKILL_NAME": call.skill.name})


def _read_call() -> ToolCall:
    if "TOOL_ARGS" not in os.environ:
        raise SkillError("TOOL_ARGS is not set: `gate --host lectic` is for Lectic's `tool_use_pre` hook")
    arguments: Mapping[str, Any] = json_object(os.environ["TOOL_ARGS"], "TOOL_ARGS")
    if isinstance(argv := arguments.get("argv"), list):
        return ToolCall(Path.cwd(), tool=os.environ.get("TOOL_NAME", ""), argv=tuple(map(str, argv)))
    commands = (value for name, value in arguments.items() if NAMES_A_COMMAND.search(name))
    lines = (shlex.join(map(str, value)) if isinstance(value, list) else str(value) for value in commands)
    return ToolCall(Path.cwd(), tuple(lines))


def _skill_folders(cwd: Path) -> list[Path]:
    listed = [*os.environ.get("LECTIC_RUNTIME", "").split(os.pathsep), os.environ.get("LECTIC_DATA", "")]
    return [cwd / "skills", *(cwd / folder.strip() for folder in listed if folder.strip())]


def plugin_request(argv: Sequence[str]) -> PluginRequest | None:
    """Read `[ROOT... --] run NAME SCRIPT ...`. The tool's own settings may have put a `--` before these words."""
    split = argv.index("--") if "--" in argv else -1
    for roots, words in ((argv[: max(split, 0)], argv[split + 1 :]), ((), argv)):
        rest = [word for word in words if word != "--json"]
        # The plugin takes the first word that is one of its commands, wherever it stands.
        if next((word for word in rest if word in _PLUGIN_COMMANDS), None) == "run":
            rest.remove("run")
            if len(rest) >= 2:
                return PluginRequest(roots, rest[0])
    return None


TARGET = Target(
    "lectic",
    "Lectic",
    duplicate_harm="Lectic then loads no skill at all",
    findings=_findings,
    launch=_launch,
    hook=Hook(_read_call, _skill_folders, None),
)
