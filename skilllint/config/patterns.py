"""Path patterns in the configuration and on the command line. They are written as in .gitignore."""

import os
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple


class Patterns(NamedTuple):
    base: Path  # the folder that they start from
    lines: tuple[str, ...]

    def match(self, path: str | Path, *, folder: bool = False) -> bool:
        if not self.lines or (full := Path(os.path.abspath(path))) == self.base:
            return False
        inside = full.relative_to(self.base if full.is_relative_to(self.base) else full.anchor)
        return _compile(self.lines)(inside.as_posix() + "/" * folder)


def read_patterns(base: Path, written: Iterable[str]) -> Patterns:
    """Also accept a path as a shell completes it: `./skills/old`, or in full."""
    lines = []
    for pattern in written:
        line = pattern.replace("\\", "/")
        for start in ("./", f"{base.as_posix()}/"):
            if line.startswith(start):
                line = "/" + line.removeprefix(start)
        try:
            _compile((line,))
        except ValueError as error:
            raise SkillError(f"`{pattern}` is not a valid pattern") from error
        lines.append(line)
    return Patterns(base, tuple(lines))


@cache
def _compile(lines: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    # `re` warns about the regex that a pattern with `[[` becomes, which is nothing that the user wrote.
    with warnings.catch_warnings(action="ignore"):
        return GitIgnoreSpec.from_lines(lines).match_file
