"""Moves facts with the text that they are about."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import Any, Protocol

from skilllint.model.facts import ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.records import field_names, replace
from skilllint.skill.positions import Positions

# The fields that list facts. Each fact has a span, and may have a trace.
_LISTS = tuple(name for name in field_names(ScriptFacts) if name not in ("path", "language", "snippet", "splits"))


class Mover(Protocol):
    """For one file."""

    def span(self, span: Span) -> Span | None:
        """None if its own text was changed."""

    def line(self, line: int) -> int: ...


def moved(facts: ScriptFacts, movers: Mapping[str, Mover]) -> ScriptFacts:
    def span_now(span: Span) -> Span | None:
        return movers[span.path].span(span) if span.path in movers else span

    def each_now(listed: tuple[Any, ...]) -> Iterator[Any]:
        for fact in listed:
            if (span := span_now(fact.span)) is None:
                continue
            trace = getattr(fact, "trace", ())
            if any(step.path in movers for step in trace):
                steps = (s._replace(line=movers[s.path].line(s.line)) if s.path in movers else s for s in trace)
                yield fact._replace(span=span, trace=tuple(steps))
            else:
                yield fact if span == fact.span else fact._replace(span=span)

    if not movers:
        return facts
    lists: dict[str, Any] = {name: tuple(each_now(getattr(facts, name))) for name in _LISTS}
    splits = tuple((now, quoting) for span, quoting in facts.splits if (now := span_now(span)))
    return replace(facts, splits=splits, **lists)


class Drift:
    """Where the text of a file has gone, as an editor would guess it. It proves nothing of what the code now does."""

    def __init__(self, path: str, old: str, new: str) -> None:
        self._old, self._new = Positions(path, old), Positions(path, new)
        self._last_line = old.count("\n") + 1
        self._kept = [stretch for stretch in _kept_stretches(old + "\n", new + "\n") if stretch[2]]
        self._starts = [start for start, _, _ in self._kept]

    def span(self, span: Span) -> Span | None:
        if span == Span(span.path):
            return span
        start, end = self._offset(span.line, span.column), self._offset(span.end_line, span.end_column)
        now = self._follow(start)
        is_intact = self._new.text[now : now + end - start] == self._old.text[start:end]
        return self._new.span(now, now + end - start) if is_intact else None

    def line(self, line: int) -> int:
        now = self._follow(self._offset(line, 1))
        return self._new.span(now, now).line

    def _offset(self, line: int, column: int) -> int:
        return self._old.offset(min(line, self._last_line), column)

    def _follow(self, offset: int) -> int:
        """One in text that was replaced goes to the start of what replaced it."""
        stretches_before = bisect_right(self._starts, offset)
        old, new, length = self._kept[stretches_before - 1] if stretches_before else (0, 0, 0)
        return min(new + min(offset - old, length), len(self._new.text))


def _kept_stretches(old: str, new: str) -> Iterator[tuple[int, int, int]]:
    """Each as its offset before, its offset now, and its length."""
    was, now = ([line + "\n" for line in text.split("\n")[:-1]] for text in (old, new))
    was_at, now_at = ([0, *accumulate(map(len, lines))] for lines in (was, now))
    head, tail = _common_ends(was, now)
    yield 0, 0, was_at[head]
    between = SequenceMatcher(None, was[head : len(was) - tail], now[head : len(now) - tail])
    for _, *edges in between.get_opcodes():
        start, end = (was_at[head + edge] for edge in edges[:2])
        new_start, new_end = (now_at[head + edge] for edge in edges[2:])
        first, last = _common_ends(old[start:end], new[new_start:new_end])
        yield start, new_start, first
        yield end - last, new_end - last, last
    yield was_at[-1 - tail], now_at[-1 - tail], len(old) - was_at[-1 - tail]


def _common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items are the same at the start, and how many more at the end."""
    most = min(len(old), len(new))
    head = most if old == new else next((count for count in range(most) if old[count] != new[count]), most)
    return head, next((count for count in range(most - head) if old[-1 - count] != new[-1 - count]), most - head)
