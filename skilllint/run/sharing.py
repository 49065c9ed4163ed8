"""Follows a script once, however many skills of a run have a copy of it and of all that it loads."""

from collections.abc import Hashable
from typing import Generic, TypeVar

from skilllint.engine.document import Document
from skilllint.engine.machine.world import ScriptFile, World
from skilllint.model.facts import ScriptFacts
from skilllint.run.follower import Follower
from skilllint.run.questions import Answers

# What is kept is weighed by the bytes of code that it came from. A parse takes far more room than facts do.
_ROOM_FOR_FACTS, _ROOM_FOR_PARSES = 16_000_000, 300_000
_LEAST_WEIGHT = 2_000
_MOST_VARIANTS = 4  # of one script, in skills that differ in what it loads

Kept = TypeVar("Kept")


class SharingFollower(Follower):
    def __init__(self) -> None:
        self._facts: _Recent[list[tuple[Answers, ScriptFacts]]] = _Recent(_ROOM_FOR_FACTS)
        self._parses: _Recent[Document] = _Recent(_ROOM_FOR_PARSES)

    def file(self, world: World, path: str, *, is_test: bool = False) -> ScriptFacts:
        key = (path, is_test, world.files[path].data)
        variants = self._facts.get(key) or []
        for answers, facts in variants:
            if answers.hold_in(world):
                return facts
        answers = Answers()
        facts = super().file(answers.noting(world, self._open), path, is_test=is_test)
        variants = [(answers, facts), *variants][:_MOST_VARIANTS]
        self._facts.put(key, variants, sum(len(data) for each, _ in variants for data in each.read.values()))
        return facts

    def _open(self, path: str, file: ScriptFile, language: str) -> Document:
        """A library may be the same where the scripts that load it are not."""
        key = (path, language, file.data)
        document = self._parses.get(key) or file.read_as(language)
        self._parses.put(key, document, len(file.data))
        return document


class _Recent(Generic[Kept]):
    """Forgets what was used longest ago."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._kept: dict[Hashable, tuple[Kept, int]] = {}

    def get(self, key: Hashable) -> Kept | None:
        if key not in self._kept:
            return None
        found = self._kept[key] = self._kept.pop(key)
        return found[0]

    def put(self, key: Hashable, value: Kept, weight: int) -> None:
        if key in self._kept:
            self._room += self._kept.pop(key)[1]
        self._kept[key] = value, max(weight, _LEAST_WEIGHT)
        self._room -= self._kept[key][1]
        while self._room < 0:
            self._room += self._kept.pop(next(iter(self._kept)))[1]
