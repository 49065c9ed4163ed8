"""Tells from a repository's layout which hosts its skills are for."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from skilllint.hosts import TARGETS, default_target
from skilllint.hosts.standard import STANDARD_KEYS
from skilllint.skill.model import Skill
from skilllint.skill.surroundings import folders_above

_HOMES = {".claude": "claude-code", ".agents": "codex", ".codex": "codex"}  # the skill lies inside one of these
_BESIDE = {  # in the skill's folder, or one above it
    ".claude-plugin": "claude-code",
    ".claude/skills": "claude-code",
    ".codex-plugin": "codex",
    "lectic.yaml": "lectic",
}
_INSIDE = {"agents/openai.yaml": "codex", "skill.json": "luna"}
_CLAUDE_CODE_KEYS = TARGETS["claude-code"].keys - STANDARD_KEYS


def hosts_of(skills: Sequence[tuple[Path, Skill]]) -> dict[str, str]:
    """Each target, with the first sign of it. Empty where each header should go on choosing its own."""
    found: dict[str, str] = {}
    for path, skill in skills:
        for target, sign in _signs(path, skill):
            found.setdefault(target, sign)
    defaults = {default_target(skill).name for _, skill in skills} - {"aetheris"}
    return {} if list(found) == ["lucia"] and defaults != {"lucia"} else found


def _signs(path: Path, skill: Skill) -> Iterator[tuple[str, str]]:
    if skill.is_aetheris:
        return
    if default_target(skill).name == "lucia":
        yield "lucia", f"the `lucia.` settings of {path.as_posix()}"
    above = [*map(Path, folders_above(path))]
    yield from ((_HOMES[folder.name], f"{folder.name}/") for folder in above if folder.name in _HOMES)
    for folder in (path, *above):
        for name, target in _BESIDE.items():
            if os.path.exists(folder / name):
                yield target, Path(os.path.relpath(folder / name)).as_posix()
    yield from ((target, (path / name).as_posix()) for name, target in _INSIDE.items() if name in skill.files)
    for key in sorted(_CLAUDE_CODE_KEYS & skill.header.fields.keys()):
        yield "claude-code", f"`{key}` in {path.as_posix()}"
