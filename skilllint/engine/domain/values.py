"""What an expression may be worth. All plain data is text with holes; see `model/holes.py`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from skilllint.engine import ir
from skilllint.engine.domain.strings import Strings
from skilllint.engine.source import Source
from skilllint.model.holes import TAINT, UNKNOWN

Value: TypeAlias = "str | int | Choice | Text | Truth | List | Record | Closure | Api | Native | Pattern | None"
Item: TypeAlias = "Value | Stretch"
Items: TypeAlias = tuple[Item, ...]
Checks: TypeAlias = Mapping[str, Strings]  # an argument's hole -> what it can still be
Held = TypeVar("Held")

NO_CHECKS: Checks = {}
MOST_OPTIONS = 64
REST = "\0rest"  # in a record, stands for every key that isn't known


class Journal:
    """The clock that dates cells, and the log of those that are read while someone watches."""

    __slots__ = ("clock", "reads", "since")

    def __init__(self) -> None:
        self.clock = 0
        self.since = 0  # a read is logged if the cell is older than this
        self.reads: list[tuple[Cell[Any], Any]] = []


class Cell(Generic[Held]):
    """A place that holds a value. Only `State.set` may change it, so that a branch can be undone.

    Reading `value` logs the read, so a loop or a summary learns what it depends on without anyone's help. `held` is the
    same value unlogged, for the state's own book-keeping.
    """

    __slots__ = ("born", "held", "journal", "writes")

    def __init__(self, value: Held, journal: Journal, born: int | None = None) -> None:
        self.held = value
        self.journal = journal
        self.born = journal.clock if born is None else born
        self.writes = 0

    @property
    def value(self) -> Held:
        if self.born < self.journal.since:
            self.journal.reads.append((self, self.held))
        return self.held


class Choice:
    """One of several values."""

    __slots__ = ("options",)

    def __init__(self, options: tuple[Value, ...]) -> None:
        self.options = options


class Text:
    """Joined text with choices in it. Most is only printed, so it is not spelt out until that is needed."""

    __slots__ = ("depth", "parts", "spellings", "taint")

    def __init__(self, parts: tuple[Value, ...], depth: int) -> None:
        self.parts = parts
        self.depth = depth
        self.taint: str | None = None
        self.spellings: list[str] | None = None


class Truth:
    """A truth value, with the arguments that count as checked on each side. None marks a side that can't be."""

    __slots__ = ("false", "text", "true")

    def __init__(self, true: Checks | None, false: Checks | None, text: str = UNKNOWN) -> None:
        self.true = true
        self.false = false
        self.text = text  # what the groups of a match hold


class Stretch(NamedTuple):
    """A stretch of a list: one of several sequences, or any number of them."""

    options: tuple[Items, ...]
    repeats: bool = False
    first: int = 0  # if these are the script's own arguments, the number of the first
    weight: int = 0  # how many items its options hold, where they come from branches
    skipped: int = 0  # how many elements of a stretch that repeats have been dropped


class List(Cell[Stretch]):
    """A list, tuple, set or array. Its value is a `Stretch` with one option."""

    __slots__ = ()

    @property
    def items(self) -> Items:
        return self.value.options[0]


class Record:
    """Values by name: a dict, an object, a class, a module or a scope."""

    __slots__ = ("born", "cells", "definition", "journal", "kind", "parents")

    def __init__(self, kind: str, journal: Journal, parents: tuple[Value, ...] = ()) -> None:
        self.kind = kind  # "data", "instance", "class", "module", "function" or "block"
        self.journal = journal
        self.born = journal.clock
        self.parents = parents  # where a name is looked for next
        self.cells: dict[str, Cell[Value]] = {}
        self.definition: ir.Class | None = None

    def cell(self, name: str, initial: Value = None) -> Cell[Value]:
        found = self.cells.get(name)
        if found is None:
            found = self.cells[name] = Cell(initial, self.journal, self.born)
        return found

    def get(self, name: str) -> Value:
        found = self.cells.get(name)
        return None if found is None else found.value

    def values(self) -> list[Value]:
        return [self.get(name) for name in self.cells]


class Closure:
    __slots__ = ("function", "owner", "receiver", "scope", "source")

    def __init__(
        self, function: ir.Function, scope: Record, source: Source, receiver: Value = None, owner: Record | None = None
    ) -> None:
        self.function = function
        self.scope = scope
        self.source = source
        self.receiver = receiver
        self.owner = owner  # the class that it is a method of

    @property
    def key(self) -> "FunctionKey":
        return self.source, self.function.at


FunctionKey: TypeAlias = tuple[Source, ir.Position]  # the same for every closure of one definition


class Api(NamedTuple):
    """A library's module, or anything that was got from it."""

    module: str
    path: str = ""
    taint: str = ""  # of the values that it was made from
    made: Record | None = None  # the arguments of its constructor, and what was assigned to it since
    keeps: str = ""  # which of those it stands for: a client's address, a file's path
    called: bool = False  # it is what a call gave, and so is not the function itself

    @property
    def kept(self) -> Value:
        return pick(self.made, self.keeps)


class Arguments(NamedTuple):
    positional: Items = ()
    keywords: Mapping[str, Value] = {}

    def at(self, position: int) -> Value:
        return item_at(self.positional, position)


class Native(NamedTuple):
    """A function that the analysis implements itself."""

    call: Callable[[Arguments], Value]


class Pattern(NamedTuple):
    """A regular expression."""

    text: str
    everywhere: bool = True  # whether a replacement takes every match


MAYBE = Truth(NO_CHECKS, NO_CHECKS)


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Choice else (value,)


def join(values: Iterable[Value]) -> Value:
    """The value that may be any of these."""
    found: dict[Value, None] = {}
    value = None
    for value in values:
        if type(value) is Choice:
            for option in value.options:
                found[option] = None
        else:
            found[value] = None
    if len(found) <= 1 or (type(value) is Choice and len(value.options) == len(found)):
        return value
    return Choice(tuple(found) if len(found) <= MOST_OPTIONS else widen(list(found)))


def widen(values: list[Value]) -> tuple[Value, ...]:
    """Keep some of each kind of value. The rest becomes unknown, so no effect is lost silently."""
    kept: dict[Value, None] = {}
    seen: dict[object, int] = {}
    dropped: list[Value] = []
    for value in values:
        kind = value.module if isinstance(value, Api) else type(value)
        seen[kind] = seen.get(kind, 0) + 1
        if seen[kind] <= MOST_OPTIONS // 4 or isinstance(value, Closure):
            kept[value] = None
        else:
            dropped.append(value)
    return (*kept, UNKNOWN + taint(*dropped)) if dropped else tuple(kept)


def taint(*values: Item) -> str:
    """The holes worth following in these values and all that they contain: arguments, and downloaded text."""
    text = ""
    waiting = list(values)
    seen: set[int] = set()
    for value in waiting:  # which grows as we go
        if type(value) is str:
            if value != UNKNOWN and not value.isascii():
                text += value
        elif type(value) is Text:
            if value.taint is None:
                value.taint = taint(*value.parts)
            text += value.taint
        elif value is not None and id(value) not in seen:
            seen.add(id(value))
            waiting += _contents(value)
    return text and "".join(dict.fromkeys(TAINT.findall(text)))


def _contents(value: Item) -> Iterable[Item]:
    if isinstance(value, Choice):
        return value.options
    if isinstance(value, List):
        return value.items
    if isinstance(value, Stretch):
        return [item for option in value.options for item in option]
    if isinstance(value, Record):
        return value.values() if value.kind in ("data", "environment") else ()
    if isinstance(value, Api):
        return (value.taint,)
    return (value.text,) if isinstance(value, Truth) else ()


def pick(value: Value, ways: str) -> Value:
    """The first part of a value that is there, of several such as `1.method` or `url`."""
    for way in ways.split():
        found = value
        for key in way.split("."):
            found = join([_part(option, key) for option in options(found)])
        if found is not None:
            return found
    return None


def _part(value: Value, key: str) -> Value:
    if isinstance(value, Api):
        value = value.made
    if isinstance(value, Record):
        return value.get(key if key in value.cells else REST)
    return item_at(value.items, int(key)) if isinstance(value, List) and key.isdigit() else None


def many(value: Value) -> Stretch:
    return Stretch(((value,),), repeats=True)


def elements(items: Items) -> list[Value]:
    """Every value that a list may hold."""
    found: list[Value] = []
    for item in items:
        if isinstance(item, Stretch):
            for option in item.options:
                found += elements(option)
        else:
            found.append(item)
    return found


def item_at(items: Items, position: int) -> Value:
    """The value at a position from the start, or from the end if it is negative. None if there is none."""
    ordered, wanted = (items, position) if position >= 0 else (items[::-1], -position - 1)
    for index, item in enumerate(ordered[: wanted + 1]):
        if isinstance(item, Stretch):
            return join(elements(ordered[index : index + 1 + wanted + sum(isinstance(i, Stretch) for i in ordered)]))
        if index == wanted:
            return item
    return None


def join_items(sequences: list[Items]) -> Items:
    """One list for several, which shares their common start: a command line grows by optional parts."""
    first = min(sequences, key=len)
    shared = len(first)
    for other in sequences:
        if other[:shared] != first[:shared]:
            shared = next(index for index in range(shared) if first[index] != other[index])
    tails = tuple(dict.fromkeys([sequence[shared:] for sequence in sequences]))
    if len(tails) == 1:
        return first
    return bounded((*first[:shared], Stretch(tails, weight=sum(map(weight, tails)))))


def bounded(items: Items) -> Items:
    """A list that was built up past any command line's length keeps its start and forgets the order of the rest."""
    if weight(items) <= 2 * MOST_OPTIONS:
        return items
    kept = next(
        count
        for count in range(min(len(items), MOST_OPTIONS // 2), -1, -1)
        if weight(items[:count]) <= MOST_OPTIONS // 2
    )
    return (*items[:kept], many(join(elements(items[kept:]))))


def weight(items: Items) -> int:
    return len(items) + sum([item.weight for item in items if type(item) is Stretch])
