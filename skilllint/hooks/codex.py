"""Codex's hook, and the places where the host finds skills."""

from pathlib import Path

from skilllint.hooks.hook import Hook, folders_above, home_folder, read_shell_call


def _skill_folders(cwd: Path) -> list[Path]:
    home = home_folder("CODEX_HOME", ".codex")
    own = (home / "skills", home / "plugins/cache", Path("/etc/codex/skills"))
    return [*folders_above(cwd, ".agents/skills", ".codex/skills"), *own]


HOOK = Hook(read_shell_call, _skill_folders, None)  # it takes a question for a failed hook, and runs the call
