"""The Python API. docs/api.md describes it; import its names from `skilllint`."""

import os
from collections.abc import Iterable
from pathlib import Path

from skilllint.config.settings import Config, load_config, read_targets
from skilllint.model.facts import Facts
from skilllint.model.records import replace
from skilllint.run.analysis import analyse
from skilllint.run.lint import Report, lint_skill
from skilllint.skill.load import load_skill
from skilllint.skill.model import Skill

StrPath = str | os.PathLike[str]


def load(path: StrPath) -> Skill:
    """Read a skill's folder, a zip or an Aetheris file into memory."""
    return load_skill(Path(path))


def check(
    skill: Skill | StrPath, *, targets: Iterable[str] = (), config: StrPath | None = None, trusted: bool = False
) -> Report:
    """Check a skill. Its suppression comments count only if it is `trusted`, and no configuration is searched for."""
    settings = _config(config)
    settings = replace(settings, targets=read_targets(targets) or settings.targets)
    return lint_skill(_loaded(skill), settings, trusted=trusted)


def effects(skill: Skill | StrPath, *, config: StrPath | None = None) -> Facts:
    """What the skill's scripts do, and the tier that they need."""
    return analyse(_loaded(skill), _config(config).catalogue)


def _loaded(skill: Skill | StrPath) -> Skill:
    return skill if isinstance(skill, Skill) else load(skill)


def _config(file: StrPath | None) -> Config:
    return Config() if file is None else load_config(Path(), Path(file))
