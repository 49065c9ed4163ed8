"""What the script has done so far on any path. Unlike the state, none of this is undone when a branch ends."""

from collections.abc import Callable
from typing import Any

from skilllint.engine import ir
from skilllint.engine.domain.cells import Cell, Reads
from skilllint.engine.domain.values import Api, Checks, Closure, FunctionKey, Item, List, Record, Value, objects_in
from skilllint.engine.source import Place, Source
from skilllint.model.records import NamedTuple, dataclass, field


@dataclass(slots=True)
class Files:
    contents: dict[str, Value] = field(default_factory=dict)  # of those that it has written
    recalled: set[str] = field(default_factory=set)  # paths whose content it has asked for
    heredocs: dict[str, Place] = field(default_factory=dict)  # where each text was written, in case it is run
    links: set[str] = field(default_factory=set)  # where it has made a link
    probed: set[str] = field(default_factory=set)  # paths whose existence it tests
    search_path: list[str] = field(default_factory=list)  # the skill's folders that it has said to import from
    loaded: set[Source] = field(default_factory=set)
    snippets: set[str] = field(default_factory=set)  # the code that it has run from strings


class Binder(NamedTuple):
    """How a library that parses the command line fills the parameters of a function that it calls."""

    declared: dict[str, Value]
    otherwise: Callable[[ir.Parameter], Value]


class Shelf(NamedTuple):
    """Functions that were defined together, each of which is made only when it is looked up."""

    functions: dict[str, ir.Function]
    scope: Record
    source: Source
    in_force: Cell[Value]
    made: dict[str, Closure]


@dataclass(slots=True)
class Functions:
    defined: dict[FunctionKey, Closure] = field(default_factory=dict)
    classes: list[Record] = field(default_factory=list)
    called: dict[FunctionKey, Closure] = field(default_factory=dict)
    methods: dict[str, dict[FunctionKey, Closure]] = field(default_factory=dict)  # of its own classes, by name
    captured: dict[Record, None] = field(default_factory=dict)  # the scopes that they were made in
    shelves: dict[Record, dict[str, Shelf]] = field(default_factory=dict)  # for a table of functions, by their names
    binders: dict[FunctionKey, Binder] = field(default_factory=dict)


class Summary(NamedTuple):
    """What one call read, and what came of it."""

    boxes: list[List | Record]  # among its arguments, those that it knows by their shape
    changes_boxes: bool
    values: dict[Cell[Any], Item]  # what the other cells that it read held
    absent: Reads
    history: object
    writes: list[tuple[Cell[Any], Item, bool]]  # each cell, its new value, and whether that is only added to a list
    gained: Checks
    value: Value
    clock: int  # when the call began
    end: int
    stopped: bool


@dataclass(slots=True)
class Escapes:
    """What has gone where we can't follow it, and the calls on values that it might have come back in."""

    objects: dict[object, Value] = field(default_factory=dict)  # one of each kind
    holders: set[str] = field(default_factory=set)  # the libraries that were given any
    suspects: dict[object, tuple[Closure, str]] = field(default_factory=dict)  # functions, and why each may be called
    calls: dict[str, dict[Place, None]] = field(default_factory=dict)  # by the method's name
    thrown: dict[object, Value] = field(default_factory=dict)  # one object of each class, one hole of each argument
    reflection: str = ""  # what the script uses that can reach any function by its name

    def lose(self, *values: Item) -> None:
        for held in objects_in(*values):
            if isinstance(held, Closure):
                self.suspects.setdefault(held.key, (held, "was passed on where it can't be followed"))
            else:
                self.objects.setdefault(held[:2] if isinstance(held, Api) else held, held)


class Started(NamedTuple):
    """What came of starting a script."""

    result: tuple[Value, Value]  # its status and output
    variables: dict[str, frozenset[str]]  # of its environment
    read: dict[str, frozenset[str]]  # what each file that it asked for held before
    written: dict[str, Value]


@dataclass(slots=True)
class Summaries:
    calls: dict[FunctionKey, dict[object, list[Summary]]] = field(default_factory=dict)  # then by arguments
    scripts: dict[str, dict[object, Started]] = field(default_factory=dict)  # by their text
    spent: dict[str, int] = field(default_factory=dict)  # the steps that each of those has cost
