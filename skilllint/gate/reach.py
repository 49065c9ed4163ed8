"""Whether any path that is put together from pieces of a text could lead into a skill or a plugin.

From the working folder, and from each other place where a path can start, we follow every entry whose name occurs
anywhere in the text. That covers `cd`, `-C DIR`, `--file=NAME` and `-m a.b` without knowing any of them, and it follows
far more than a command would.
"""

import os
from collections.abc import Iterable, Iterator
from itertools import chain

from skilllint.model.file_names import MANIFEST, PLUGIN_MANIFEST
from skilllint.model.regexes import regex

NAME = regex(r"[\w.-]+")

_LEADS_ANYWHERE = regex(r"~(?![\d/\0]|\Z)|[*?\[][^\0]*/")  # another's home, or a pattern in the middle of a path
_MOST_FOLDERS = 100
_MOST_ENTRIES = 20_000


class _TooManyError(Exception):
    pass


def may_reach_skill(cwd: str, programs: Iterable[str], words: Iterable[str]) -> bool:
    """`programs` are only looked for on PATH, by their whole names."""
    text = "\0".join(words).lower()
    if not text.isascii() or (text and _LEADS_ANYWHERE.search(text)):
        return True
    installed = (os.path.abspath(os.path.join(folder, name)) for name in programs for folder in os.get_exec_path())
    try:
        return _any_in_skill(chain(filter(os.path.lexists, installed), _within_reach(cwd, text) if text else ()))
    except _TooManyError:
        return True


def _within_reach(cwd: str, text: str) -> Iterator[str]:
    """Each folder and link that pieces of the text may name. A plain file lies in a skill only if its folder does."""
    for folder in os.get_exec_path():
        yield from _programs(os.path.abspath(folder), text)
    names = set(NAME.findall(text))
    goes_home = "~" in text or names & {"cd", "pushd"}
    waiting = [cwd, *(["/"] if "/" in text else []), *([os.path.expanduser("~")] if goes_home else [])]
    has_pattern, seen = any(mark in text for mark in "*?["), set()
    while waiting:
        if (path := waiting.pop()) in seen:
            continue
        seen.add(path)
        if len(seen) > _MOST_FOLDERS:
            raise _TooManyError
        yield path
        if ".." in text:
            waiting += (os.path.dirname(path), os.path.dirname(os.path.realpath(path)))
        for entry in _entries(path):
            if entry.is_symlink() or entry.is_dir():
                if _is_spelt(entry.name, text):
                    waiting.append(entry.path)
                elif has_pattern:
                    yield entry.path
        # Some folders are in no listing, such as `.zfs`, or one that is mounted when it is asked for.
        waiting += filter(os.path.isdir, (os.path.join(path, name) for name in names if name.strip(".")))


def _programs(folder: str, text: str) -> Iterator[str]:
    return (entry.path for entry in _entries(folder) if entry.name.casefold() in text)


def _is_spelt(name: str, text: str) -> bool:
    """Some file systems ignore case, and a module is named without its file's ending."""
    stem = name.casefold().removesuffix(".py")
    return stem in text or stem == "__main__"


def _entries(folder: str) -> Iterable[os.DirEntry[str]]:
    if not (os.path.isdir(folder) and os.access(folder, os.X_OK)):
        return
    with os.scandir(folder) as entries:
        for count, entry in enumerate(entries):
            if count > _MOST_ENTRIES:
                raise _TooManyError
            yield entry


def _any_in_skill(paths: Iterable[str]) -> bool:
    """Whether one lies in a skill or a plugin, by the way that it is written or by where its links lead."""
    cleared: set[str] = set()
    for path in paths:
        for folder in (path, os.path.realpath(path)):
            while folder not in cleared:
                if any(os.path.lexists(os.path.join(folder, name)) for name in (MANIFEST, PLUGIN_MANIFEST)):
                    return True
                cleared.add(folder)
                folder = os.path.dirname(folder)
    return False
