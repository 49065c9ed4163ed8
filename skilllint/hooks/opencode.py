"""A plugin of ours, which sends opencode's calls as events on stdin, and the places where the host finds skills."""

from pathlib import Path

from skilllint.hooks.hook import Hook, folders_above, home_folder, read_shell_call


def _skill_folders(cwd: Path) -> list[Path]:
    settings = home_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    homes = (settings, home_folder("OPENCODE_CONFIG_DIR", ".opencode"))
    shared = folders_above(cwd, ".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills")
    return [*shared, *(home / name for home in homes for name in ("skills", "skill"))]


HOOK = Hook(read_shell_call, _skill_folders, None)
