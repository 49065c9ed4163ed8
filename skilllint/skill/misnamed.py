"""A skill whose manifest is a `skill.md`. No host loads it and nothing packs it, but it can be checked."""

import os
from pathlib import Path

from skilllint.model.errors import SkillError
from skilllint.model.records import replace
from skilllint.skill.folder import read_folder
from skilllint.skill.ignores import Ignores, nothing_ignored
from skilllint.skill.load import load_skill
from skilllint.skill.model import Skill
from skilllint.skill.paths import is_misnamed


def load_for_check(path: Path, ignores: Ignores) -> Skill:
    try:
        return load_skill(path, ignores)
    except SkillError:
        if not (os.access(path, os.R_OK) and os.path.isdir(path) and any(map(is_misnamed, os.listdir(path)))):
            raise
        files, unread = read_folder(path, ignores.inside(path) or nothing_ignored, hiding=ignores.hiding)
        by_path = {file.path: file for file in sorted(files, key=lambda file: file.path)}
        if not (manifest := next((name for name in by_path if "/" not in name and is_misnamed(name)), None)):
            raise
    skill = Skill(path.as_posix(), os.path.basename(os.path.abspath(path)), by_path, tuple(unread), manifest)
    return replace(skill, folder_name=None) if os.path.lexists(path / ".git") else skill
