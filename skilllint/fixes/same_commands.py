"""Asks the analysis whether a Python script runs the same commands after a rewrite as before."""

import posixpath
from functools import lru_cache

from skilllint.catalogue.data import Catalogue
from skilllint.engine.entry import follow_file
from skilllint.engine.machine.world import Provisions, World
from skilllint.languages import load_language
from skilllint.model.holes import shown
from skilllint.skill.model import Skill, SkillFile


def runs_same_commands(old: Skill, new: Skill, path: str) -> bool:
    return _commands(tuple(old.files.values()), path) == _commands(tuple(new.files.values()), path)


@lru_cache(maxsize=2)
def _commands(files: tuple[SkillFile, ...], path: str) -> frozenset[tuple[str, ...]]:
    """The command lines of the script, and of those that may import it, with `…` for what isn't known."""
    world = World({file.path: file for file in files}, Catalogue(), load_language, Provisions())
    module = posixpath.splitext(posixpath.basename(path))[0].encode(errors="replace")
    users = (file for file in files if file.path == path or (file.language == "python" and module in file.data))
    commands = (command for file in users for command in follow_file(world, file.path).commands)
    return frozenset(tuple(map(shown, command.texts)) for command in commands)
