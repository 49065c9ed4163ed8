"""Keeps each entry point's facts between checks, for as long as nothing that they rest on has changed.

An entry point is followed by a fresh machine, which learns about the skill only through its `World`. So the facts are
a function of what the machine asked that world, and a stand-in world notes it: the files whose content was read, and
the other entry points whose facts were taken over. `ScriptFacts.loads` would not do, because an import that found no
file, or a file that was only read as text, matters as well.

Everything else is compared whole: the names and languages of all files, and every other field of the world, including
any that it gains later. Reuse must never change a finding, so whatever is in doubt is followed again.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from skilllint.engine.document import Document
from skilllint.engine.entry import follow_file, follow_snippet
from skilllint.engine.machine.world import ScriptFile, World
from skilllint.model.facts import ScriptFacts
from skilllint.model.snippets import Snippet
from skilllint.run.follower import Follower

_NOTED = ("files", "entry_point")
_SCRATCH = ("embedded", "documents", "watcher")  # these only spare the machine some parsing
_COMPARED = tuple(field.name for field in fields(World) if field.name not in (*_NOTED, *_SCRATCH))


class Stale(BaseException):
    """A newer edit has made the check in hand useless. It is no `Exception`, as those become findings."""


class _Kept(NamedTuple):
    facts: ScriptFacts
    setting: tuple[object, ...]  # all that is compared whole
    read: dict[str, bytes]
    included: list[tuple[str, ScriptFacts | None]]  # in the order in which they were asked for


@dataclass(frozen=True)
class _NotedScript:
    path: str
    script: ScriptFile
    read: dict[str, bytes]

    @property
    def language(self) -> str | None:
        return self.script.language

    @property
    def data(self) -> bytes:
        return self.read.setdefault(self.path, self.script.data)

    def read_as(self, language: str) -> Document:
        self.read[self.path] = self.script.data
        return self.script.read_as(language)


class ReusingFollower(Follower):
    def __init__(self) -> None:
        self.followed: list[str] = []  # the entry points that were not reused, since `begin`
        self._kept: dict[Hashable, _Kept] = {}
        self._used: set[Hashable] = set()
        self._is_stale: Callable[[], bool] = lambda: False

    def begin(self, is_stale: Callable[[], bool]) -> None:
        """Start a check, which ends with `Stale` at the first entry point after `is_stale` turns true."""
        self.followed, self._used, self._is_stale = [], set(), is_stale

    def end(self) -> None:
        """After a whole check, forget the entry points that it no longer has."""
        self._kept = {key: kept for key, kept in self._kept.items() if key in self._used}

    def file(self, world: World, path: str, *, is_test: bool = False) -> ScriptFacts:
        key = (path, world.files[path].language, is_test)
        return self._facts(key, world, None, lambda noting: follow_file(noting, path, is_test=is_test))

    def snippet(self, world: World, snippet: Snippet, lines: list[str]) -> ScriptFacts:
        return self._facts(snippet, world, lines, lambda noting: follow_snippet(noting, snippet, lines))

    def _facts(
        self, key: Hashable, world: World, lines: list[str] | None, follow: Callable[[World], ScriptFacts]
    ) -> ScriptFacts:
        if self._is_stale():
            raise Stale
        self._used.add(key)
        languages = [(path, script.language) for path, script in world.files.items()]
        setting = (lines, languages, *(getattr(world, name) for name in _COMPARED))
        if (kept := self._kept.get(key)) and kept.setting == setting and _still_holds(kept, world):
            return kept.facts

        read: dict[str, bytes] = {}
        included: list[tuple[str, ScriptFacts | None]] = []

        def entry_point(path: str) -> ScriptFacts | None:
            included.append((path, world.entry_point(path)))
            return included[-1][1]

        files = {path: _NotedScript(path, script, read) for path, script in world.files.items()}
        facts = follow(replace(world, files=files, entry_point=entry_point))
        self._kept[key] = _Kept(facts, setting, read, included)
        self.followed.append(facts.path)
        return facts


def _still_holds(kept: _Kept, world: World) -> bool:
    """Asking for an entry point makes it one. So they are asked for last, and only as far as a fresh machine would."""
    same_files = all(world.files[path].data == data for path, data in kept.read.items())
    return same_files and all(world.entry_point(path) == facts for path, facts in kept.included)
