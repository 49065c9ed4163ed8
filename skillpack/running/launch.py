"""Which script a run means, and how its host would start it."""

import posixpath

from skilllint.hosts import Target
from skilllint.hosts.launch import Invocation, Launch
from skilllint.model.errors import SkillError
from skilllint.model.suggestions import unknown
from skilllint.skill.aetheris import entries
from skilllint.skill.model import Skill
from skillpack.bundles.bundle import require_reader


def launch_for(call: Invocation, target: Target) -> Launch:
    require_reader(call.skill, target)
    if call.words and target.runs_unasked:
        raise SkillError(f"{target.title} passes no command line; give the arguments with --args")
    return target.launch(call)


def script_path(skill: Skill, name: str) -> str:
    """The script or Aetheris entry that `name` stands for. `scripts/` may be left out."""
    if skill.is_aetheris:
        if name not in (names := [entry.name for entry in entries(skill)]):
            raise SkillError(unknown("entry", name, names))
        return name
    scripts = [path for path, file in skill.files.items() if file.language]
    for path in map(posixpath.normpath, (name, f"scripts/{name}")):
        if path in scripts:
            return path
    raise SkillError(unknown("script", name, scripts) if scripts else f"{skill.name} has no script")
