"""What the script has done so far on any path. Unlike the state, none of this is undone when a branch ends."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from skilllint.engine import ir, limits
from skilllint.engine.domain.values import Cell, Checks, Closure, FunctionKey, Item, Record, Value
from skilllint.engine.source import Place, Source


@dataclass(slots=True)
class Budget:
    left: int = limits.STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise limits.LimitError("its calls fan out too far to follow")


@dataclass(slots=True)
class Files:
    contents: dict[str, Value] = field(default_factory=dict)  # of those that it has written
    heredocs: dict[str, Place] = field(default_factory=dict)  # where each text was written, in case it is run
    links: set[str] = field(default_factory=set)  # where it has made a link
    probed: set[str] = field(default_factory=set)  # paths whose existence it tests
    search_path: list[str] = field(default_factory=list)  # the skill's folders that it has said to import from
    loaded: set[Source] = field(default_factory=set)


class Binder(NamedTuple):
    """How a library that parses the command line fills the parameters of a function that it calls."""

    declared: dict[str, Value]
    otherwise: Callable[[ir.Parameter], Value]


@dataclass(slots=True)
class Functions:
    called: dict[FunctionKey, Closure] = field(default_factory=dict)
    methods: dict[str, dict[FunctionKey, Closure]] = field(default_factory=dict)  # of its own classes, by name
    captured: dict[Record, None] = field(default_factory=dict)  # the scopes that they were made in
    binders: dict[FunctionKey, Binder] = field(default_factory=dict)


class Summary(NamedTuple):
    """What one call read and what it did."""

    boxes: list[Item]  # the lists and records that it was given
    reads: dict[Cell[Any], Item]
    writes: list[tuple[Cell[Any], Any, Any]]
    assumed: Checks
    gained: Checks
    value: Value
    clock: int  # when the call began
    stopped: bool
    has_sinks: bool


@dataclass(slots=True)
class Summaries:
    calls: dict[FunctionKey, dict[object, list[Summary]]] = field(default_factory=dict)  # then by arguments
    scripts: dict[str, dict[object, tuple[Value, Value]]] = field(default_factory=dict)  # status and output, by text
    spent: dict[str, int] = field(default_factory=dict)  # the steps that each of those has cost
