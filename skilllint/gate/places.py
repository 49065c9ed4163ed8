"""From a word on a command line, or a skill's name, to what it stands for on disk."""

import glob
import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from skilllint.model.holes import HOLE
from skilllint.model.records import dataclass
from skilllint.skill.model import MANIFEST, PLUGIN_MANIFEST
from skilllint.skill.paths import CLUTTER

_MAX_MATCHES = 1000


def skills_around(path: Path) -> list[Path]:
    """The skill folders at or above `path`, the nearest first. A `.git` on the way must not hide one."""
    return [folder for folder in (path, *path.parents) if os.path.lexists(folder / MANIFEST)]


def walk(roots: Iterable[Path], *, links: bool = True) -> Iterator[tuple[Path, list[str]]]:
    """Each folder with its files, as a host finds them: through links, and whatever git ignores."""
    seen: set[str] = set()
    for root in roots:
        for folder, inner, files in os.walk(root, followlinks=links):
            real = os.path.realpath(folder) if links else folder
            yield Path(folder), files
            inner[:] = [] if real in seen else sorted(set(inner) - CLUTTER - {"node_modules"})
            seen.add(real)


@dataclass
class Places:
    """Where a call may be. A `cd` may be in a subshell or may fail, so a folder is added and none is dropped."""

    folders: list[Path]
    skill_roots: Iterable[Path]  # read once, and only if they are needed

    @cached_property
    def roots(self) -> list[Path]:
        return list(dict.fromkeys(self.skill_roots))

    @cached_property
    def _contents(self) -> dict[Path, list[str]]:
        return dict(walk(self.roots))

    @cached_property
    def installed(self) -> list[Path]:
        return [folder for folder, files in self._contents.items() if MANIFEST in files]

    @cached_property
    def plugins(self) -> list[Path]:
        """A plugin needs no manifest: any folder with skills or commands that lies in no other plugin is one."""
        found = [folder.parent for folder in self._contents if folder.name == ".claude-plugin"]
        found = [folder for folder in found if os.path.lexists(folder / PLUGIN_MANIFEST)]
        for folder in (part.parent for part in self._contents if part.name in ("skills", "commands")):
            if folder in self._contents and not any(map(folder.is_relative_to, found)):
                found.append(folder)
        return found

    def plugin_around(self, path: Path) -> Path | None:
        """Only an installed one counts: a plugin's own repository is also where its author runs the tests."""
        for folder in path.parents:
            if os.path.lexists(folder / PLUGIN_MANIFEST):
                return folder if any(folder.resolve().is_relative_to(root.resolve()) for root in self.roots) else None
        return None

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
