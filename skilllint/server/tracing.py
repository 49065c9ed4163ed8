"""Notes what an entry point used of each file, more finely than its whole content.

The machine gets stand-ins for a file's document and source. The program in them is lowered for this machine alone, so
the function bodies that are lowered in it afterwards are the ones that it looked into, in whatever way. The source
notes each position that was turned into a span or into text. Anything else that a stand-in is asked counts as reading
the whole file, so the engine may come to ask more without making reuse wrong.
"""

import sys
from collections.abc import Callable
from copy import copy
from typing import cast

from skilllint.engine import ir, limits
from skilllint.engine.budget import Budget
from skilllint.engine.document import Document
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.recorder import Recorder
from skilllint.engine.machine.world import ScriptFile
from skilllint.engine.source import Origin, Source
from skilllint.model.findings import Span
from skilllint.model.records import NamedTuple

_STEPS_PER_PAUSE = 250


class Embedding(NamedTuple):
    """Code in a string. Its spans are found by searching the lines of its origin."""

    call: ir.Position
    literal: ir.Position | None
    origins: list[Origin]  # its own, and those of the code inside it


class TracedSource:
    def __init__(self, real: Source) -> None:
        self.real, self.path, self.language, self.origin = real, real.path, real.language, real.origin
        self.spans: dict[ir.Position, Span] = {}
        self.quoted: set[ir.Position] = set()
        self.embeddings: list[Embedding] = []
        self.is_read_whole = self.is_first_line_read = False

    @property
    def first_line(self) -> bytes:
        self.is_first_line_read = True
        return self.real.first_line

    def span(self, at: ir.Position) -> Span:
        span = self.spans[at] = self.real.span(at)
        return span

    def at(self, position: ir.Position) -> str:
        self.quoted.add(position)
        return self.real.at(position)

    def embed(self, text: str, language: str, call: ir.Position, literal: ir.Position | None) -> Source:
        self.embeddings.append(Embedding(call, literal, []))
        return _with_origins_noted(self.real.embed(text, language, call, literal), self.embeddings[-1].origins)

    def __getattr__(self, name: str) -> object:
        self.is_read_whole = True
        return getattr(self.real, name)


def _with_origins_noted(source: Source, origins: list[Origin]) -> Source:
    origins += filter(None, [source.origin])
    vars(source)["embed"] = lambda *given: _with_origins_noted(Source.embed(source, *given), origins)
    return source


class TracedDocument:
    def __init__(self, real: Document) -> None:
        self.root = real.root and _TracedRoot(real, self)
        self.real = copy(real)  # with the parse, but not the program that others have looked into
        vars(self.real).pop("program", None)
        self.source = TracedSource(real.source)
        self.literals: dict[ir.Position, ir.Position | None] = {}

    @property
    def program(self) -> ir.Program:
        return self.real.program

    def literal_in(self, at: ir.Position) -> ir.Position | None:
        literal = self.literals[at] = self.real.literal_in(at)
        return literal

    def __getattr__(self, name: str) -> object:
        self.source.is_read_whole = True
        return getattr(self.real, name)


class _TracedRoot:
    def __init__(self, real: Document, traced: TracedDocument) -> None:
        self.descendant_count = nodes_of(real)  # for the budget
        self._traced = traced

    def __getattr__(self, name: str) -> object:
        self._traced.source.is_read_whole = True
        return getattr(self._traced.real.root, name)


def nodes_of(document: Document) -> int:
    return document.root.descendant_count if document.root else 0


class TracedBudget(Budget):
    """A budget grows with the size of the code, so this notes how near it came to deciding anything otherwise."""

    def __init__(self, pause: Callable[[], None]) -> None:
        super().__init__()
        self.pause, self._next_pause = pause, _STEPS_PER_PAUSE
        self._turns_margin = self._steps_margin = sys.maxsize

    def spend(self, steps: int) -> None:
        Budget.spend(self, steps)
        if self.spent >= self._next_pause:
            self._next_pause = self.spent + _STEPS_PER_PAUSE
            self.pause()

    def has_turns_left(self, overdraft: int) -> bool:
        left = self.left_again + overdraft
        self._turns_margin = min(self._turns_margin, left - 1 if left > 0 else -left)
        return super().has_turns_left(overdraft)

    def allow_for(self, size: int, nodes: int) -> None:
        self._steps_margin = self._steps_to_spare()
        super().allow_for(size, nodes)

    def would_decide_alike(self, turns: int, steps: int) -> bool:
        """With up to so many steps more or fewer for turns, and so many fewer in all."""
        return turns <= self._turns_margin and steps <= self._steps_to_spare()

    def _steps_to_spare(self) -> int:
        return min(self._steps_margin, self.earned - self.spent) if self.spent > limits.STEPS else self._steps_margin


class Trace:
    """Of one machine. `pause` is called every few milliseconds of its work, with the steps so far and what it found."""

    def __init__(self, pause: Callable[[int, Recorder], None]) -> None:
        self.documents: dict[str, dict[str, TracedDocument]] = {}  # by path, then by language
        self.budget = TracedBudget(lambda: None)
        self._pause = pause

    def open(self, path: str, file: ScriptFile, language: str) -> Document:
        document = self.documents.setdefault(path, {})[language] = TracedDocument(file.read_as(language))
        return cast(Document, document)

    def watch(self, machine: Machine) -> None:
        budget, found, pause = self.budget, machine.found, self._pause
        budget.pause = lambda: pause(budget.spent, found)
        machine.budget = budget

    def end(self) -> None:
        """Let go of the machine and the check."""
        self._pause, self.budget.pause = lambda *_: None, lambda: None
