"""Shell patterns, as `fnmatch` reads them. It compiles each one, and a short run meets hundreds that it needs once."""

import fnmatch
from collections.abc import Iterable
from functools import lru_cache


def fnmatchcase(name: str, glob: str) -> bool:
    first, middle, last, is_exact = _parts(glob)
    if last is None:
        return name == first
    at, end = len(first), len(name) - len(last)
    if at > end or not name.startswith(first) or not name.endswith(last):
        return False
    for part in middle:
        if (at := name.find(part, at, end)) < 0:
            return False
        at += len(part)
    return is_exact or fnmatch.fnmatchcase(name, glob)


@lru_cache(maxsize=4096)
def _parts(glob: str) -> tuple[str, tuple[str, ...], str | None, bool]:
    """The text around the stars, of a pattern that has no other marks and fits at least all that this one does."""
    start, bracket, _ = glob.partition("[")
    wider = start.replace("?", "*") + "*" * len(bracket)
    first, *rest = wider.split("*")
    return first, tuple(rest[:-1]), rest[-1] if rest else None, wider == glob


class Globs:
    """A list of them, for one that is asked about many names. Most are ruled out by one search of the name."""

    def __init__(self, listed: Iterable[str]) -> None:
        self._names: set[str] = set()
        self._globs: list[tuple[str, str]] = []  # each after some text that a name must hold to fit it
        for glob in listed:
            first, middle, last, _ = _parts(glob)
            if last is None:
                self._names.add(glob)
            else:
                self._globs.append((max(first, last, *middle, key=len), glob))

    def __contains__(self, name: str) -> bool:
        return name in self._names or any(fnmatchcase(name, glob) for part, glob in self._globs if part in name)


def escape(text: str) -> str:
    """The pattern that fits only this text."""
    return text.replace("[", "[[]").replace("*", "[*]").replace("?", "[?]")
