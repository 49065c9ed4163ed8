"""Proves that an edit changed nothing that an entry point used of a file, but for where it stands.

The old program is held against the new one, node by node, into the bodies that were lowered and no others. That pairs
each old position with a new one, and shows up whatever the lowering made of the edit, in any language. Then all that
the machine asked of the old text is asked of the new.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from skilllint.engine import ir, limits
from skilllint.engine.budget import Budget
from skilllint.engine.document import Document
from skilllint.engine.effects.programs import obstacle_to
from skilllint.engine.lowering import LazyBody
from skilllint.engine.source import Source
from skilllint.model.findings import Span
from skilllint.model.misreadings import misreading
from skilllint.model.records import NamedTuple
from skilllint.server.tracing import Embedding, TracedDocument, TracedSource, nodes_of

_Pairs = dict[ir.Position, ir.Position]
_PLAIN = frozenset({str, int, bool, type(None), ir.Binding})


class Changed(Exception):
    """The entry point may now have other facts."""


class Move(NamedTuple):
    """Where the places that an entry point knew in one file are now."""

    spans: dict[Span, Span]
    lines: dict[int, int]  # on which those start
    whole_lines: dict[int, int]  # of code in strings, on which every column stays
    turns: int  # by how many steps its budget for turns differs
    steps: int  # how many fewer it earns in all

    def span(self, span: Span) -> Span:
        if span in self.spans:
            return self.spans[span]
        if span.line not in self.whole_lines or span.end_line not in self.whole_lines:
            raise Changed
        return span._replace(line=self.whole_lines[span.line], end_line=self.whole_lines[span.end_line])

    def line(self, line: int) -> int:
        if line not in self.lines:
            raise Changed
        return self.lines[line]


def move_of(old: TracedDocument, old_data: bytes, new: Document, new_data: bytes) -> Move:
    source, language = old.source, old.source.language
    if source.is_read_whole or any(obstacle_to(d, language) or misreading(d, language) for d in (old_data, new_data)):
        raise Changed
    try:
        if old.program.errors or new.program.errors:
            raise Changed
        pairs = _paired(old.program.body, new.program.body)
        spans, whole_lines = _answers_again(old, new, pairs)
    except (limits.LimitError, RecursionError, KeyError) as error:  # the last, for a position that is in no node
        raise Changed from error
    # The engine asks whether two places are on one line.
    lines = _one_to_one({*whole_lines, *((was.line, now.line) for was, now in spans.items())})
    before, after = Budget(), Budget()
    before.allow_for(len(old_data), nodes_of(old.real))
    after.allow_for(len(new_data), nodes_of(new))
    turns, steps = abs(before.left_again - after.left_again), max(0, before.earned - after.earned)
    return Move(spans, lines, dict(whole_lines), turns, steps)


def _answers_again(old: TracedDocument, new: Document, pairs: _Pairs) -> tuple[dict[Span, Span], set[tuple[int, int]]]:
    source = old.source
    if source.is_first_line_read and source.real.first_line != new.source.first_line:
        raise Changed
    if any(source.real.at(at) != new.source.at(pairs[at]) for at in source.quoted):
        raise Changed
    if any(new.literal_in(pairs[at]) != _beside(literal, at, pairs) for at, literal in old.literals.items()):
        raise Changed
    whole_lines = {pair for each in source.embeddings for pair in _lines_of(each, source, new.source, pairs)}
    return {span: new.source.span(pairs[at]) for at, span in source.spans.items()}, whole_lines


def _beside(literal: ir.Position | None, call: ir.Position, pairs: _Pairs) -> ir.Position | None:
    shift = pairs[call][0] - call[0]
    return literal and (literal[0] + shift, literal[1] + shift)


def _lines_of(embedding: Embedding, old: TracedSource, new: Source, pairs: _Pairs) -> Iterator[tuple[int, int]]:
    call, literal, origins = embedding
    was, now = origins[0], new.embed("", old.language, pairs[call], _beside(literal, call, pairs)).origin
    shift = now.span.line - was.span.line if now else 0
    shifted = was.span._replace(line=was.span.line + shift, end_line=was.span.end_line + shift)
    if not now or (now.span, now.first_line) != (shifted, was.first_line and was.first_line + shift):
        raise Changed
    first = min(was.span.line, was.first_line or was.span.line)
    last = max(origin.span.end_line for origin in origins)
    is_cut_short = last == len(was.lines) and len(origins) > 1  # by the end of the file, which may be further now
    if is_cut_short or first + shift < 1 or was.lines[first - 1 : last] != now.lines[first - 1 + shift : last + shift]:
        raise Changed
    return ((line, line + shift) for line in range(first, last + 1))


def _paired(old_top: ir.Expr, new_top: ir.Expr) -> _Pairs:
    found: set[tuple[ir.Position, ir.Position]] = set()
    seen: dict[tuple[int, int], object] = {}  # the arms of a switch share their statements
    waiting: list[tuple[Any, Any]] = [(old_top, new_top)]
    while waiting:
        old, new = waiting.pop()
        if (kind := old.__class__) is not new.__class__:
            raise Changed
        if kind in _PLAIN:
            _require(old == new)
        elif kind is list or kind is tuple:
            _require(len(old) == len(new))
            if (key := (id(old), id(new))) not in seen:
                seen[key] = old, new
                waiting += zip(old, new, strict=True)
        elif kind is dict:
            waiting.append((list(old.items()), list(new.items())))
        elif kind is ir.Name:
            found.add((old.at, new.at))
            _require(old.binding is new.binding and (old.name == new.name or _is_renamed(old, new)))
        elif (fields := _fields_of(kind)) is None:
            _require(old == new)
        else:
            for name in fields:
                was, now = getattr(old, name), getattr(new, name)
                if name == "at":
                    found.add((was, now))
                elif kind is not ir.Function or name != "body":
                    waiting.append((was, now))
                elif not isinstance(was, LazyBody) or was.lowered is not None:
                    _require(_is_short(old) == _is_short(new))
                    waiting.append((was(), now()))
    _one_to_one({(was[0], now[0]) for was, now in found})  # the engine tells some places apart by their starts
    return {ir.NOWHERE: ir.NOWHERE} | _one_to_one(found)


@cache
def _fields_of(kind: Any) -> tuple[str, ...] | None:
    fields = getattr(kind, "_fields", getattr(kind, "__dataclass_fields__", None))
    return None if fields is None else tuple(fields)


def _is_renamed(old: ir.Name, new: ir.Name) -> bool:
    """The lowering names its own variables after their offsets."""
    return old.name[0] == "\0" and old.name.replace(str(old.at[0]), str(new.at[0])) == new.name


def _is_short(function: ir.Function) -> bool:
    return function.at[1] - function.at[0] < limits.SUMMARY_BYTES


def _one_to_one(pairs: set[tuple[Any, Any]]) -> dict[Any, Any]:
    mapping = dict(pairs)
    _require(len(pairs) == len(mapping) == len(set(mapping.values())))
    return mapping


def _require(holds: bool) -> None:
    if not holds:
        raise Changed
