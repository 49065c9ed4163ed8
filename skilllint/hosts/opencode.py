"""opencode: reads other hosts' skill folders too. Its hook is a plugin of ours, which sends an event on stdin."""

from pathlib import Path

from skilllint.hosts.hook import Hook, folders_above, home_folder, read_shell_call
from skilllint.hosts.standard import forgive_colons
from skilllint.hosts.target import Target, no_fault


def _skill_folders(cwd: Path) -> list[Path]:
    settings = home_folder("XDG_CONFIG_HOME", ".config") / "opencode"
    homes = (settings, home_folder("OPENCODE_CONFIG_DIR", ".opencode"))
    shared = folders_above(cwd, ".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills")
    return [*shared, *(home / name for home in homes for name in ("skills", "skill"))]


TARGET = Target(
    "opencode",
    "opencode",
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    weigh=forgive_colons,
    hook=Hook(read_shell_call, _skill_folders, None),
)
