"""Shows an edit's findings while a long check is still going on.

A preview is an ordinary check, but of the facts that are at hand: the new ones of the entry points that are done, and
the last ones of the others, moved with the text, without those whose own text was changed. To these is added what the
running machine has found so far, so that a new finding appears when the edited code is first reached. The entry points
that took the fewest steps go first.

Nothing here reaches the result of the check, which replaces the last preview. Work is counted in the engine's steps,
so a small skill never has a preview, on any machine.
"""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from contextvars import Context
from functools import cache
from typing import Any

from skilllint.engine.machine.recorder import Recorder
from skilllint.model.facts import ScriptFacts
from skilllint.model.records import NamedTuple, replace
from skilllint.run.follower import Follower
from skilllint.server.moving import Drift, moved
from skilllint.server.reuse import Entry, EntryFollower, Kept, Progress, ReusingFollower
from skilllint.skill.model import SkillFile

_LONG = 2_000  # steps, which take about as long as the rest of a large skill's check
_NEWS = ("effects", "flows", "gaps", "secrets")  # the facts that are findings by themselves


class Shown(NamedTuple):
    """The last facts of an entry point, true or not, and the files in which their spans lie."""

    facts: ScriptFacts
    files: Mapping[str, SkillFile]


class Unknown(BaseException):
    """An entry point has never been followed. A preview without it could report what it alone answers."""


class Previews(Progress):
    """For one check. `show` makes and publishes a preview, with the follower that it is given."""

    def __init__(
        self,
        kept: Mapping[Hashable, Kept],
        shown: dict[Hashable, Shown],
        files: Mapping[str, SkillFile],
        show: Callable[[Follower], None],
    ) -> None:
        self._kept, self._shown, self._files, self._show = kept, shown, files, show
        self._drift = cache(lambda old: Drift(old.path, old.text, files[old.path].text))
        self._to_do = {key: each.steps for key, each in kept.items() if each.is_touched(files)}
        self._spent: dict[Hashable, int] = {}
        self._places: set[object] | None = None  # of the facts that the editor has, or is about to have
        self._has_news = False
        self._previews = self._spent_at_last = 0

    def follow_cheapest_first(self, analyse: Callable[[Follower], object], follower: ReusingFollower) -> None:
        if len(self._to_do) < 2 or sum(self._to_do.values()) < _LONG:
            return
        at_hand = _AtHand(self._last_facts)
        with suppress(Unknown):
            analyse(at_hand)
            for entry in sorted(at_hand.entries, key=lambda entry: self._to_do.get(entry.key, 0)):
                # One that takes over another's facts must wait for the true ones.
                if entry.key in self._to_do and not any(facts for _, facts in self._kept[entry.key].answers.included):
                    follower.facts_of(entry)

    def working(self, entry: Entry, steps: int, found: Recorder) -> None:
        self._spent[entry.key] = steps
        if entry.key not in self._shown:
            return
        self._to_do.setdefault(entry.key, self._kept[entry.key].steps if entry.key in self._kept else 0)
        if self._has_far_to_go():
            last = self._last_facts(entry.key)
            if news := self._news_in(found.facts(last.path, last.language)):
                more: dict[str, Any] = {name: (*getattr(last, name), *facts) for name, facts in news.items()}
                self._shown[entry.key], self._has_news = Shown(replace(last, **more), self._files), True
            self._preview_if_due()

    def settled(self, entry: Entry, facts: ScriptFacts) -> None:
        self._to_do.pop(entry.key, None)
        was_followed = entry.key in self._spent and entry.key in self._shown and self._has_far_to_go()
        self._has_news |= was_followed and _findings_in(facts) != _findings_in(self._last_facts(entry.key))
        self._shown[entry.key] = Shown(facts, self._files)
        if was_followed:
            self._preview_if_due()

    def _has_far_to_go(self) -> bool:
        return sum(max(0, steps - self._spent.get(key, 0)) for key, steps in self._to_do.items()) > _LONG

    def _preview_if_due(self) -> None:
        """The first comes with the first news, or when the wait is getting long. Later ones are ever further apart."""
        spent = sum(self._spent.values())
        if self._previews:
            is_due = self._has_news and spent - self._spent_at_last >= _LONG // 8 << self._previews
        else:
            is_due = self._has_news or spent >= _LONG
        if is_due:
            self._has_news, self._previews, self._spent_at_last = False, self._previews + 1, spent
            with suppress(Unknown):
                Context().run(self._show, _AtHand(self._last_facts))  # or its work is charged to the running machine

    def _news_in(self, facts: ScriptFacts) -> dict[str, list[Any]]:
        """Facts at places that had none of their kind. Another wording of a known one may yet give way to a better."""
        if self._places is None:
            every = [self._last_facts(key) for key in list(self._shown)]
            self._places = {_place(fact) for each in every for name in _NEWS for fact in getattr(each, name)}
        news = {name: [fact for fact in getattr(facts, name) if _place(fact) not in self._places] for name in _NEWS}
        self._places.update(_place(fact) for found in news.values() for fact in found)
        return {name: found for name, found in news.items() if found}

    def _last_facts(self, key: Hashable) -> ScriptFacts:
        if key not in self._shown:
            raise Unknown
        facts, files = self._shown[key]
        if files is not self._files:
            paths = {facts.path, *(load.path for load in facts.loads)} & files.keys() & self._files.keys()
            edited = [files[path] for path in paths if files[path].data != self._files[path].data]
            facts = moved(facts, {file.path: self._drift(file) for file in edited})
            self._shown[key] = Shown(facts, self._files)
        return facts


class _AtHand(EntryFollower):
    def __init__(self, facts: Callable[[Hashable], ScriptFacts]) -> None:
        self.entries: list[Entry] = []
        self._facts = facts

    def facts_of(self, entry: Entry) -> ScriptFacts:
        self.entries.append(entry)
        return self._facts(entry.key)


def _place(fact: Any) -> object:
    """A gap starts with its span. The others start with their kind, and have their span next."""
    return tuple(fact[:2])


def _findings_in(facts: ScriptFacts) -> set[object]:
    return {fact for name in _NEWS for fact in getattr(facts, name)}
