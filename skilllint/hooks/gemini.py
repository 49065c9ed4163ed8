"""Gemini CLI's hook, and the places where the host finds skills."""

import json
from pathlib import Path

from skilllint.hooks.hook import Hook, folders_above, home_folder, read_shell_call


def _skill_folders(cwd: Path) -> list[Path]:
    home = home_folder("GEMINI_CLI_HOME", "")
    own = (home / name for name in (".gemini/skills", ".agents/skills", ".gemini/extensions"))
    return [*folders_above(cwd, ".gemini/skills", ".agents/skills"), *own]


def _question(reason: str) -> str:
    return json.dumps({"decision": "ask", "reason": reason, "systemMessage": reason})


HOOK = Hook(read_shell_call, _skill_folders, _question)
