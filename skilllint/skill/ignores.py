"""What git ignores."""

import os
from collections.abc import Callable
from pathlib import Path

from skilllint.skill.limits import MIB

IsIgnored = Callable[[str], bool]  # takes a path inside a folder, with `/` between parts and after a folder's name

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # in a hook, they may point elsewhere


def _repository_of(folder: str) -> str | None:
    """The top of the repository that holds a folder, given by its real path."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


class Ignores:
    """Git's answers for one run. Each repository is asked once, however many skills it holds.

    Git itself is asked, because only it knows that a file was added in spite of a pattern.

    Without `hiding`, a search disregards every marker that could have come with a stranger's files.
    """

    def __init__(self, *, hiding: bool = True) -> None:
        self.hiding = hiding
        self.passed_over: list[Path] = []  # the folders and links that this run's searches didn't enter
        self._listed: dict[str, frozenset[str]] = {}

    def inside(self, folder: Path) -> IsIgnored | None:
        """A test for what lies below `folder`, or None outside a repository.

        The test knows nothing of a path's parents: a caller walks down, and remembers that a folder was ignored.
        """
        real = os.path.realpath(folder)
        repository = _repository_of(real)
        if repository is None:
            return None
        if repository not in self._listed:
            self._listed[repository] = _ignored_in(repository)
        listed, prefix = self._listed[repository], ""
        for part in Path(real).relative_to(repository).parts:
            prefix += f"{part}/"
            if prefix in listed:
                return nothing_ignored  # whoever names an ignored folder means it
        return lambda path: prefix + path in listed


def nothing_ignored(_: str) -> bool:
    return False


def _ignored_in(repository: str) -> frozenset[str]:
    import subprocess

    # A stranger's repository can name any program as its file monitor.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory"]
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    try:
        done = subprocess.run(command, cwd=repository, env=environment, capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return frozenset()  # ignoring nothing hides nothing
    return frozenset(os.fsdecode(done.stdout).split("\0"))


def with_ignore_file(outer: IsIgnored, file: os.DirEntry[str], prefix: str) -> IsIgnored:
    """Add the patterns of a .gitignore at `prefix`. For a search outside any repository, as in an unpacked download."""
    from pathspec import GitIgnoreSpec

    if not file.is_file(follow_symlinks=False):
        return outer
    try:
        with open(file, encoding="utf-8-sig", errors="replace") as lines:
            patterns = GitIgnoreSpec.from_lines(lines.read(MIB).splitlines())
    except (OSError, ValueError):
        return outer

    def is_ignored(path: str) -> bool:
        verdict = patterns.check_file(path.removeprefix(prefix)).include
        return outer(path) if verdict is None else verdict

    return is_ignored
