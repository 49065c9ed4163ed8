"""What git ignores."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from skilllint.skill.limits import MIB

IsIgnored = Callable[[str], bool]  # takes a path inside a folder, with `/` between parts and after a folder's name


def repository_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


class Ignores:
    """Answers for one run. Each repository is asked once, however many skills it holds.

    Git itself answers inside a repository, because only it knows that a file was added in spite of a pattern.
    Elsewhere, as in an unpacked download, the .gitignore files do.
    """

    def __init__(self) -> None:
        self._listed: dict[Path, frozenset[str]] = {}
        self._patterns: dict[Path, Any] = {}

    def inside(self, folder: Path) -> IsIgnored:
        """A test for what lies below `folder`. Whoever names an ignored folder means it, so nothing in one is ignored.

        It knows nothing of a path's parents: a caller walks down, and remembers that a folder was ignored.
        """
        folder = Path(os.path.realpath(folder))
        if repository := repository_of(folder):
            listed = self._ask_git(repository)
            prefix = _prefix(folder, repository)
            if any(_prefix(above, repository) in listed for above in (folder, *folder.parents)[: prefix.count("/")]):
                return lambda _: False
            return lambda path: prefix + path in listed
        return self._by_patterns(folder)

    def _ask_git(self, repository: Path) -> frozenset[str]:
        if repository not in self._listed:
            self._listed[repository] = _ignored_in(repository)
        return self._listed[repository]

    def _by_patterns(self, folder: Path) -> IsIgnored:
        # The pattern files in force in each folder, nearest first, with the way from each to that folder.
        above = [(patterns, _prefix(folder, up)) for up in folder.parents if (patterns := self._patterns_in(up))]
        if any(patterns.match_file(way) for patterns, way in above):
            above = []
        in_force: dict[str, list[tuple[Any, str]]] = {}

        def rules(inner: str) -> list[tuple[Any, str]]:
            if inner not in in_force:
                parent, _, name = inner.rpartition("/")
                inherited = [(patterns, f"{way}{name}/") for patterns, way in rules(parent)] if inner else above
                own = self._patterns_in(folder / inner)
                in_force[inner] = [(own, ""), *inherited] if own else inherited
            return in_force[inner]

        def is_ignored(path: str) -> bool:
            inner = path.rstrip("/").rpartition("/")[0]
            name = path[len(inner) :].lstrip("/")
            verdicts = (patterns.check_file(way + name).include for patterns, way in rules(inner))
            return next((verdict for verdict in verdicts if verdict is not None), False)

        return is_ignored

    def _patterns_in(self, folder: Path) -> Any:
        if folder not in self._patterns:
            self._patterns[folder] = _read_patterns(folder / ".gitignore")
        return self._patterns[folder]


def _prefix(folder: Path, top: Path) -> str:
    return "".join(f"{part}/" for part in folder.parts[len(top.parts) :])


def _ignored_in(repository: Path) -> frozenset[str]:
    import subprocess

    # A stranger's repository can name a program as its file monitor. A hook's variables may point at another repository.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory"]
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        done = subprocess.run(command, cwd=repository, env=environment, capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return frozenset()  # ignoring nothing hides nothing
    return frozenset(os.fsdecode(done.stdout).split("\0"))


_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def _read_patterns(file: Path) -> Any:
    if not os.path.isfile(file) or file.is_symlink():
        return None
    from pathspec import GitIgnoreSpec

    try:
        with file.open(encoding="utf-8-sig", errors="replace") as lines:
            return GitIgnoreSpec.from_lines(lines.read(MIB).splitlines())
    except (OSError, ValueError):
        return None
