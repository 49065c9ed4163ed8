"""The skills at hand: the user's own, and the built-in ones."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from skilllint.config.settings import Config
from skilllint.model.errors import SkillError
from skilllint.model.suggestions import unknown
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.aetheris import entries
from skilllint.skill.discovery import find_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill
from skilllint.skill.metadata import tier_label
from skilllint.skill.model import MANIFEST, Skill

# Assistants load skills from these, and people often have git ignore them.
_USUAL_FOLDERS = ("skills", ".claude/skills", ".agents/skills")
_BUILTIN = Path(str(files("skillpack.builtin")))


class Card(NamedTuple):
    """What a list says about a skill."""

    name: str
    description: str
    tier: str
    path: str
    builtin: bool
    needs: str = ""  # by our analysis, which a list for a prompt goes without


def builtin_skills() -> list[Path]:
    return sorted(path.parent for path in _BUILTIN.glob(f"*/{MANIFEST}"))


def skills_if_any(paths: Sequence[Path], config: Path | None, *, plugins: bool = False) -> list[tuple[Path, Config]]:
    return select_skills(paths, Overrides(config), plugins=plugins) if find_skills(paths, plugins=plugins) else []


def local_skills(config: Path | None = None) -> list[Path]:
    roots = [Path(), *(Path(folder) for folder in _USUAL_FOLDERS if os.path.isdir(folder))]
    return [path for path, _ in skills_if_any(roots, config)]


def is_builtin(skill: Skill) -> bool:
    return Path(skill.root).resolve().parent == _BUILTIN.resolve()


def cards(skill: Skill) -> Iterator[Card]:
    if skill.is_aetheris:
        path = Path(skill.root, skill.manifest).as_posix()
        yield from (Card(entry.name, entry.description, tier_label(skill), path, False) for entry in entries(skill))
    else:
        text = skill.header.fields.get("description")
        yield Card(
            skill.name, text.strip() if isinstance(text, str) else "", tier_label(skill), skill.root, is_builtin(skill)
        )


def find_skill(name: str, within: Path | None = None) -> tuple[Path, Skill]:
    """The skill at a path, or the one of that name: the user's own before a built-in."""
    if not within and (os.path.isfile(Path(name, MANIFEST)) or (Path(name).suffix and os.path.isfile(name))):
        return Path(name), load_skill(Path(name))
    known: list[str] = []
    for paths in (find_skills([within]) if within else local_skills(), builtin_skills()):
        found = []
        for path, skill in _readable(paths):
            known.append(skill.name)
            if name in (skill.name, skill.folder_name):
                found.append((path, skill))
        if found[1:]:
            listed = ", ".join(path.as_posix() for path, _ in found)
            raise SkillError(f"{len(found)} skills are named `{name}`; give the path of one: {listed}")
        if found:
            return found[0]
    raise SkillError(unknown("skill", name, known))


def skills_under(folders: Iterable[Path]) -> Iterator[tuple[Path, Skill]]:
    """Those that can be read. `skilllint check` is the one to report the others."""
    return _readable(find_skills(folders))


def _readable(paths: Iterable[Path]) -> Iterator[tuple[Path, Skill]]:
    ignores = Ignores()
    for path in paths:
        with suppress(SkillError):
            yield path, load_skill(path, ignores)
