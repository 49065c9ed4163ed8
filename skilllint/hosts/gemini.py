"""Gemini CLI: needs a name and a description, and forgives nearly everything else in a header."""

import json
from pathlib import Path

from skilllint.hosts.hook import Hook, folders_above, home_folder, read_shell_call
from skilllint.hosts.standard import forgive_colons
from skilllint.hosts.target import Target, no_fault


def _skill_folders(cwd: Path) -> list[Path]:
    home = home_folder("GEMINI_CLI_HOME", "")
    own = (home / name for name in (".gemini/skills", ".agents/skills", ".gemini/extensions"))
    return [*folders_above(cwd, ".gemini/skills", ".agents/skills"), *own]


def _question(reason: str) -> str:
    return json.dumps({"decision": "ask", "reason": reason, "systemMessage": reason})


TARGET = Target(
    "gemini",
    "Gemini CLI",
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    weigh=forgive_colons,
    hook=Hook(read_shell_call, _skill_folders, _question),
)
