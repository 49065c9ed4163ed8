"""Keeps each entry point's facts between checks, for as long as nothing that they rest on has changed.

`run/questions.py` notes what the machine asked about the skill, and `tracing.py` what it used of each file. If a file
has changed only in other ways, as in a comment or a function that this entry point never calls, `sameness.py` proves
so, and the facts are moved with the text. Reuse must never change a finding, so whatever is in doubt is followed again.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import partial

from skilllint.engine.entry import follow_file, follow_snippet
from skilllint.engine.machine.recorder import Recorder
from skilllint.engine.machine.world import ScriptFile, World
from skilllint.model.facts import ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.records import NamedTuple, replace
from skilllint.model.snippets import Snippet
from skilllint.run.follower import Follower
from skilllint.run.questions import Answers
from skilllint.server.moving import moved
from skilllint.server.sameness import Changed, Move, move_of
from skilllint.server.tracing import Trace


class Stale(BaseException):
    """A newer edit has made the check in hand useless. It is no `Exception`, as those become findings."""


class Entry(NamedTuple):
    """An entry point that the analysis asks for."""

    key: Hashable  # the same from one check to the next
    world: World
    follow: Callable[[World], ScriptFacts]
    lines: list[str] | None = None  # of the file around a snippet


class EntryFollower(Follower):
    """Treats files and snippets alike."""

    def file(self, world: World, path: str, *, is_test: bool = False) -> ScriptFacts:
        key = (path, world.files[path].language, is_test)
        return self.facts_of(Entry(key, world, partial(follow_file, path=path, is_test=is_test)))

    def snippet(self, world: World, snippet: Snippet, lines: list[str]) -> ScriptFacts:
        return self.facts_of(Entry(snippet, world, partial(follow_snippet, snippet=snippet, lines=lines), lines))

    def facts_of(self, entry: Entry) -> ScriptFacts:
        return entry.follow(entry.world)


class Progress:
    """Is told how a check is getting on. This one does nothing about it."""

    def working(self, entry: Entry, steps: int, found: Recorder) -> None:
        """Every few milliseconds while an entry point is followed."""

    def settled(self, entry: Entry, facts: ScriptFacts) -> None:
        """Its facts are known, by reuse or otherwise."""


class Kept:
    """The facts of an entry point as it was last followed. Each later text is held against the text of then."""

    def __init__(self, facts: ScriptFacts, answers: Answers, trace: Trace, lines: list[str] | None) -> None:
        self.answers, self.steps = answers, trace.budget.spent
        self._facts, self._trace, self._lines = facts, trace, lines
        self._moves: dict[str, tuple[bytes, Move | None]] = {}  # to the last content that each file was seen with
        self._latest: tuple[dict[str, bytes], ScriptFacts | None] = {}, facts

    def is_touched(self, files: Mapping[str, ScriptFile]) -> bool:
        """Whether it may have to be followed for a change to a file that it read."""
        seen, facts = self._latest
        read = self.answers.read | seen
        return facts is None or any(path not in files or files[path].data != data for path, data in read.items())

    def facts_for(self, entry: Entry) -> ScriptFacts | None:
        world = entry.world
        if entry.lines != self._lines or not self.answers.same_layout(world):
            return None
        changed = {path: world.files[path].data for path in self.answers.changed_files(world)}
        if changed != self._latest[0]:
            self._latest = changed, self._moved(world, changed) if changed else self._facts
        facts = self._latest[1]
        return facts if facts and self.answers.same_included(world) else None

    def _moved(self, world: World, changed: dict[str, bytes]) -> ScriptFacts | None:
        # One that gave up may have done so in a body that it could not lower, and so seems not to have looked into.
        whole = self._facts.snippet.span if self._facts.snippet else Span(self._facts.path)
        included = [facts for _, facts in self.answers.included if facts]
        theirs = {path for facts in included for path in (facts.path, *(load.path for load in facts.loads))}
        if any(gap.span == whole for gap in self._facts.gaps) or not theirs.isdisjoint(changed):
            return None
        moves: dict[str, Move] = {}
        for path, data in changed.items():
            if path not in self._moves or self._moves[path][0] != data:
                self._moves[path] = data, self._move(world, path)
            if (move := self._moves[path][1]) is None:
                return None
            moves[path] = move
        turns, steps = sum(move.turns for move in moves.values()), sum(move.steps for move in moves.values())
        try:
            return moved(self._facts, moves) if self._trace.budget.would_decide_alike(turns, steps) else None
        except Changed:
            return None

    def _move(self, world: World, path: str) -> Move | None:
        documents, file = self._trace.documents.get(path, {}), world.files[path]
        if len(documents) != 1 or (self._facts.snippet and path == self._facts.path):
            return None
        ((language, document),) = documents.items()
        try:
            return move_of(document, self.answers.read[path], file.read_as(language), file.data)
        except Changed:
            return None


class ReusingFollower(EntryFollower):
    def __init__(self) -> None:
        self.followed: list[str] = []  # the entry points that were not reused, since `begin`
        self.kept: dict[Hashable, Kept] = {}
        self._used: set[Hashable] = set()
        self._is_stale: Callable[[], bool] = lambda: False
        self._progress = Progress()

    def begin(self, is_stale: Callable[[], bool], progress: Progress) -> None:
        """Start a check, which ends with `Stale` soon after `is_stale` turns true."""
        self.followed, self._used, self._is_stale, self._progress = [], set(), is_stale, progress

    def end(self) -> None:
        """After a whole check, forget the entry points that it no longer has."""
        self.kept = {key: kept for key, kept in self.kept.items() if key in self._used}
        self._progress = Progress()

    def facts_of(self, entry: Entry) -> ScriptFacts:
        if self._is_stale():
            raise Stale
        self._used.add(entry.key)
        kept = self.kept.get(entry.key)
        facts = (kept and kept.facts_for(entry)) or self._follow(entry)
        self._progress.settled(entry, facts)
        return facts

    def _follow(self, entry: Entry) -> ScriptFacts:
        def pause(steps: int, found: Recorder) -> None:
            if self._is_stale():
                raise Stale
            self._progress.working(entry, steps, found)

        answers, trace = Answers(), Trace(pause)
        # Code in strings is not taken from another machine, as then this one's trace would not show where it stands.
        world = replace(entry.world, embedded={}, documents={}, watcher=trace.watch)
        facts = entry.follow(answers.noting(world, trace.open))
        trace.end()
        self.kept[entry.key] = Kept(facts, answers, trace, entry.lines)
        self.followed.append(facts.path)
        return facts
