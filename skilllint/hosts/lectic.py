"""Lectic: one skill that it can't load takes all the others with it."""

from collections.abc import Iterator
from pathlib import Path

from skilllint.hosts.launch import Invocation, Launch, shell_launch
from skilllint.hosts.target import Target, never_packed
from skilllint.model.errors import Refusal
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.limits import KIB, size_text
from skilllint.skill.model import Skill, SkillFile

SWALLOWED_FLAGS = ("--json", "--prompt", "--help", "-h")
_STARTED_BY_EXTENSION = (".sh", ".py", ".js", ".ts", ".mjs")
_MAX_READ_BYTES = 512 * KIB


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


TARGET = Target(
    "lectic",
    "Lectic",
    duplicate_harm="Lectic then loads no skill at all",
    findings=_findings,
    launch=_launch,
)
