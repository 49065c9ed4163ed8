"""A proof that a call runs no skill, which needs neither a parser, the engine nor the catalogue.

The proof has two halves. The first is that the line makes no new text. Its words are literal. Those of an *inert*
program are never run. All others are *tame*: read again as code, by `sh -c` or whatever else, they fall apart into
pieces but can't be joined, decoded or expanded. Only an inert program reads a pipe. So each name in a path that the
full analysis could come to is spelt somewhere in the line.

The second half is that no such path leads into a skill or a plugin. From the working folder, and from each other place
where a path can start, we follow every entry whose name occurs anywhere in the line. That covers `cd`, `-C DIR`,
`--file=NAME` and `-m a.b` without knowing any of them, and it follows far more than a command would.

False means only that there is no proof, and the full analysis then decides. So when in doubt, answer False.
"""

import os
import re
import shlex
import tomllib
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from skilllint.gate.plain import PlainCommand, plain_commands
from skilllint.hooks.hook import ToolCall
from skilllint.model.data import read_table
from skilllint.model.file_names import CONFIG_NAMES, MANIFEST, PLUGIN_MANIFEST

_PROGRAMS = read_table("gate.toml")
INERT = frozenset(_PROGRAMS["inert"].split())
WORD_MAKERS = frozenset(_PROGRAMS["word_makers"].split())

_TAME = re.compile(r"(?:[\w @%=:,./^~-]|\+(?!=))*", re.ASCII)
_LEADS_ANYWHERE = re.compile(r"~(?!\d)|[*?\[][^\0]*/")  # a home folder, or a pattern in the middle of a path
_NAME = re.compile(r"[\w.-]+")
_MOST_FOLDERS = 100
_MOST_ENTRIES = 20_000


class _NoProofError(Exception):
    pass


def runs_no_skill(call: ToolCall, config_file: Path | None = None) -> bool:
    if call.loads or call.language != "shell" or "run" in call.argv or os.name != "posix":
        return False
    try:
        commands = [command for line in _lines(call) for command in _commands(line)]
        text = "\0".join(word for command in commands for word in command.words).lower()
        if not text:
            return True
        names = set(_NAME.findall(text))
        if _LEADS_ANYWHERE.search(text) or _makes_words(names) or _is_redefined(names, call.cwd, config_file):
            return False
        return not _any_in_skill(_within_reach(str(call.cwd), text, names))
    except (_NoProofError, OSError, ValueError, RecursionError):
        return False


def _lines(call: ToolCall) -> Iterator[str]:
    if call.folder:
        yield shlex.join(["cd", call.folder])
    yield from call.lines
    if call.argv:  # we aren't told which program gets these words, so it may be a shell
        yield shlex.join(["sh", call.tool, *call.argv])


def _commands(line: str) -> list[PlainCommand]:
    commands = plain_commands(line)
    if commands is None:
        raise _NoProofError
    for words, is_piped in commands:
        if words[0] not in INERT and (is_piped or not all(map(_TAME.fullmatch, words))):
            raise _NoProofError
    return commands


def _makes_words(names: set[str]) -> bool:
    """A program's name may also be attached to an option, as in `-cxargs`, or end in `.exe`."""
    stems = {name.removesuffix(".exe").removesuffix(".cmd") for name in names}
    makers = tuple(WORD_MAKERS)
    return any(stem in WORD_MAKERS or (stem.startswith("-") and stem.endswith(makers)) for stem in stems)


def _is_redefined(names: set[str], cwd: Path, explicit: Path | None) -> bool:
    """Whether a configuration has an entry of its own for a word of the line, which our lists know nothing of."""
    nearby = (folder / name for folder in (cwd, *cwd.parents) for name in CONFIG_NAMES)
    for file in filter(os.path.isfile, [explicit] if explicit else nearby):
        data = file.read_bytes()
        if file.name != "pyproject.toml" or b"skilllint" in data:
            document = tomllib.loads(data.decode("utf-8-sig"))
            patterns = " ".join(_own_commands(document)).lower().split()
            if any("/" in pattern or fnmatchcase(name, pattern) for pattern in patterns for name in names):
                return True
    return False


def _own_commands(document: dict[str, object]) -> Iterator[str]:
    match document:
        case {"tool": {"skilllint": {"commands": dict(commands)}}}:
            yield from commands
    match document:
        case {"commands": dict(commands)}:
            yield from commands


def _within_reach(cwd: str, text: str, names: set[str]) -> Iterator[str]:
    """Each folder and link that pieces of the text may name. A plain file lies in a skill only if its folder does."""
    for folder in os.get_exec_path():
        yield from _programs(os.path.abspath(folder), text)
    waiting = [cwd, *(["/"] if "/" in text else []), *([os.path.expanduser("~")] if names & {"cd", "pushd"} else [])]
    has_pattern, seen = any(mark in text for mark in "*?["), set()
    while waiting:
        if (path := waiting.pop()) in seen:
            continue
        seen.add(path)
        if len(seen) > _MOST_FOLDERS:
            raise _NoProofError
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
                raise _NoProofError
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
