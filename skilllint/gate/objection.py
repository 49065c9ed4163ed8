"""What the gate judges, what it may hold against that, and by whose configuration."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from skilllint.gate.places import skills_around
from skilllint.model.records import NamedTuple, dataclass, field
from skilllint.skill.model import PLUGIN_MANIFEST

if TYPE_CHECKING:
    from skilllint.config.settings import Config


class Objection(NamedTuple):
    reason: str
    blocks: bool  # otherwise it is for a person to decide


@dataclass
class Unit:
    """A skill, plugin or command, and the part that it has in a call."""

    path: Path  # a skill's folder, a plugin's manifest or a command's file
    started: list[Path] = field(default_factory=list)  # the files that the call may run, from its folder
    runs_code: bool = False  # otherwise it is only loaded, with grants that start no command
    certain: bool = False


def strangers_around(path: Path) -> list[Path]:
    """The folders at or above `path` whose configuration and lock came with a skill, the nearest first.

    A plugin's folder is one of them, unless the user works in it.
    """
    project = Path(os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())
    skills = skills_around(path)
    return [
        folder
        for folder in (path, *path.parents)
        if folder in skills or (os.path.lexists(folder / PLUGIN_MANIFEST) and not project.is_relative_to(folder))
    ]


def own_config(folder: Path, explicit: Path | None) -> "Config":
    """The nearest configuration that came with no skill."""
    from skilllint.config.settings import load_config  # which loads every host

    around = strangers_around(folder)
    return load_config(around[-1].parent if around else folder, explicit)
