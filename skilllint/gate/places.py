"""From a word on a command line, or a skill's name, to what it stands for on disk."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from skilllint.model.holes import HOLE
from skilllint.skill.model import MANIFEST
from skilllint.skill.paths import CLUTTER

_MAX_MATCHES = 1000


def skills_around(path: Path) -> list[Path]:
    """The skill folders at or above `path`, the nearest first. A `.git` on the way must not hide one."""
    return [folder for folder in (path, *path.parents) if os.path.lexists(folder / MANIFEST)]


def _skills_under(roots: Iterable[Path]) -> Iterator[Path]:
    """As a host finds them: through links, and whatever git ignores."""
    seen: set[str] = set()
    for root in roots:
        for folder, inner, files in os.walk(root, followlinks=True):
            real = os.path.realpath(folder)
            if MANIFEST in files:
                yield Path(folder)
            inner[:] = [] if real in seen else sorted(set(inner) - CLUTTER - {"node_modules"})
            seen.add(real)


@dataclass
class Places:
    """Where a call may be. A `cd` may be in a subshell or may fail, so a folder is added and none is dropped."""

    folders: list[Path]
    skill_roots: Sequence[Path]

    @cached_property
    def installed(self) -> list[Path]:
        return list(_skills_under(dict.fromkeys(self.skill_roots)))

    def named(self, name: str) -> list[Path]:
        return [folder for folder in self.installed if folder.name == name]

    def enter(self, word: str) -> None:
        found = (Path(os.path.abspath(path)) for path in self.paths(word) if os.path.isdir(path))
        self.folders = list(dict.fromkeys([*self.folders, *found]))[:_MAX_MATCHES]

    def paths(self, word: str) -> list[Path]:
        """All that exists and that the word may name. A start that isn't known may be any folder that we know of."""
        if "\0" in word:
            return []
        word, bases, above = os.path.expanduser(word), self.folders, []
        start, _, rest = word.partition("/")
        if HOLE.match(start):
            word, bases = rest, [*self.folders, *self.installed, *(skill.parent for skill in self.installed)]
            above = [parent for folder in self.folders for parent in folder.parents]
        pattern = HOLE.sub("*", word)
        found = [base / word for base in above if os.path.lexists(base / word)]  # a pattern here could walk the disk
        for base in dict.fromkeys(bases):
            if os.path.lexists(base / word):
                found.append(base / word)
            elif pattern:
                found += (base / match for match in islice(glob.iglob(pattern, root_dir=base), _MAX_MATCHES))
        return list(dict.fromkeys(found))
