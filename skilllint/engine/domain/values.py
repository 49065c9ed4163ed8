"""What an expression may be worth. All plain data is text with holes; see `model/holes.py`."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TypeAlias

from skilllint.engine import ir, limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.cells import EVERY_NAME, Cell, Journal
from skilllint.engine.domain.strings import Strings
from skilllint.engine.source import Source
from skilllint.model.holes import TAINT, UNKNOWN
from skilllint.model.records import NamedTuple

Value: TypeAlias = "str | int | Choice | Text | Truth | List | Record | Closure | Api | Native | Pattern | None"
Item: TypeAlias = "Value | Stretch"
Items: TypeAlias = tuple[Item, ...]
Checks: TypeAlias = Mapping[str, Strings]  # an argument's hole -> what it can still be

NO_CHECKS: Checks = {}
_NO_DEFAULTS: Mapping[str, Value] = {}
REST = "\0rest"  # in a record, stands for every key that isn't known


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


class Unmade(NamedTuple):
    """A module's functions that nothing has looked up yet. Many scripts may load a library, and each calls little."""

    functions: dict[str, ir.Function]
    make: Callable[[ir.Function], Value]


class Record:
    """Values by name: a dict, an object, a class, a module or a scope.

    That a name is missing is logged as a read too. `slots` is `cells` unlogged, and without what is still `unmade`.
    """

    __slots__ = ("born", "definition", "journal", "kind", "parents", "slots", "unmade")

    def __init__(self, kind: str, journal: Journal, parents: tuple[Value, ...] = ()) -> None:
        self.kind = kind  # "data", "instance", "class", "module", "function" or "block"
        self.journal = journal
        self.born = journal.clock
        self.parents = parents  # where a name is looked for next
        self.slots: dict[str, Cell[Value]] = {}
        self.definition: ir.Class | None = None
        self.unmade: Unmade | None = None

    @property
    def cells(self) -> dict[str, Cell[Value]]:
        slots = self.make_all() if self.unmade else self.slots
        if self.born < self.journal.since:
            self.journal.reads.absent.setdefault((self, EVERY_NAME), len(slots))
        return slots

    def make_all(self) -> dict[str, Cell[Value]]:
        """`cells`, unlogged."""
        for name in list(self.unmade.functions) if self.unmade else ():
            self.find(name)
        return self.slots

    def find(self, name: str) -> Cell[Value] | None:
        found = self.slots.get(name)
        if found is None and self.unmade and name in self.unmade.functions:
            found = self.slots[name] = Cell(self.unmade.make(self.unmade.functions.pop(name)), self.journal, self.born)
            found.writes = 1
        elif found is None and self.born < self.journal.since:
            self.journal.reads.absent.setdefault((self, name), len(self.slots))
        return found

    def cell(self, name: str, initial: Value = None) -> Cell[Value]:
        found = self.find(name) if self.unmade and name in self.unmade.functions else self.slots.get(name)
        if found is None:
            found = self.slots[name] = Cell(initial, self.journal, self.born)
        return found

    def get(self, name: str) -> Value:
        found = self.find(name)
        return None if found is None else found.value

    def values(self) -> list[Value]:
        return [cell.value for cell in self.cells.values()]

    def fields(self) -> dict[str, Value]:
        return {name: cell.value for name, cell in self.cells.items()}


class Closure:
    __slots__ = ("defaults", "function", "key", "owner", "receiver", "scope", "source")

    def __init__(
        self, function: ir.Function, scope: Record, source: Source, receiver: Value = None, owner: Record | None = None
    ) -> None:
        self.function = function
        self.scope = scope
        self.source = source
        self.receiver = receiver
        self.key: FunctionKey = (source, function.at)
        self.owner = owner  # the class that it is a method of
        self.defaults: Mapping[str, Value] = _NO_DEFAULTS  # those that were worked out where it was defined

    def with_receiver(self, receiver: Value) -> "Closure":
        method = Closure(self.function, self.scope, self.source, receiver, self.owner)
        method.defaults = self.defaults
        return method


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
        return pick(self.made, self.keeps) if self.keeps else None


class Arguments(NamedTuple):
    positional: Items = ()
    keywords: Mapping[str, Value] = {}

    def at(self, position: int) -> Value:
        if position == 0 and self.positional and not isinstance(first := self.positional[0], Stretch):
            return first
        return item_at(self.positional, position)


class Native(NamedTuple):
    """A function that the analysis implements itself."""

    call: Callable[[Arguments], Value]


class Pattern(NamedTuple):
    """A regular expression."""

    text: str
    everywhere: bool = True  # whether a replacement takes every match


MAYBE = Truth(NO_CHECKS, NO_CHECKS)
LOST = Api("an object that can't be traced")  # unlike unknown text, it may have any method


PLAIN = frozenset({str, int, bool, Text, Truth, Pattern, type(None)})  # these hold no cell and no function


def options(value: Value) -> tuple[Value, ...]:
    return value.options if type(value) is Choice else (value,)


def join(values: Iterable[Value]) -> Value:
    """The value that may be any of these."""
    if type(values) is list and len(values) == 1:
        only: Value = values[0]
        return only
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
    if len(found) >= limits.PARTS_PER_STEP:
        charge(len(found))
    return Choice(tuple(found) if len(found) <= limits.OPTIONS else _fewer(list(found)))


def _fewer(values: list[Value]) -> tuple[Value, ...]:
    """Keep every function and some of each other kind of value. The rest becomes unknown text, or a lost object."""
    kept: dict[Value, None] = {}
    seen: dict[object, int] = {}
    dropped: list[Value] = []
    charge(2 * len(values))
    for value in values:
        kind = value[:2] if isinstance(value, Api) else value.parents if isinstance(value, Record) else type(value)
        seen[kind] = seen.get(kind, 0) + 1
        if seen[kind] <= limits.OPTIONS // 4 or isinstance(value, (Closure, Native)):
            kept[value] = None
        else:
            dropped.append(value)
    if not dropped:
        return tuple(kept)
    gone = set(map(_kind_of, objects_in(*dropped)))
    is_lost = bool(gone) and not gone.issubset(map(_kind_of, objects_in(*kept)))
    return (*kept, UNKNOWN + taint(*dropped), *([LOST] if is_lost else []))


def _kind_of(held: Value) -> object:
    if isinstance(held, Record) and held.kind == "instance":
        return held.parents
    return held[:2] if isinstance(held, Api) else held.key if isinstance(held, Closure) else held


def objects_in(*values: Item) -> list[Value]:
    """All in these values, however deep, that is more than data: functions, classes, objects and libraries."""
    found: list[Value] = []
    if PLAIN.issuperset(map(type, values)):
        return found
    waiting = list(values)
    seen: set[int] = set()
    for value in waiting:  # which grows as we go
        if type(value) in PLAIN or id(value) in seen:
            continue
        seen.add(id(value))
        if type(value) is Choice:
            waiting += value.options
        elif isinstance(value, Stretch) or type(value) is List or (type(value) is Record and value.kind == "data"):
            waiting += _contents(value)
        else:
            found.append(value)
    charge(len(waiting))
    return found


def taint(*values: Item) -> str:
    """The holes worth following in these values and all that they contain: arguments, and downloaded text."""
    if len(values) == 1 and type(only := values[0]) is str:
        if only == UNKNOWN or only.isascii():
            return ""
        if len(only) < limits.PARTS_PER_STEP:
            return _taint_of(only)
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
        elif type(value) is Choice:
            if id(value) not in seen:
                seen.add(id(value))
                waiting += value.options
        elif value is not None and id(value) not in seen:
            seen.add(id(value))
            waiting += _contents(value)
    if len(text) + len(waiting) < limits.PARTS_PER_STEP:
        return text and _taint_of(text)
    holes = TAINT.findall(text)
    charge(len(waiting) + (len(holes) + len(text) // 16) // 2)
    return "".join(dict.fromkeys(holes))


@lru_cache(maxsize=4096)
def _taint_of(text: str) -> str:
    return "".join(dict.fromkeys(TAINT.findall(text)))


def _contents(value: Item) -> Iterable[Item]:
    if type(value) is List:
        return value.value.options[0]
    if type(value) is Stretch:
        return [item for option in value.options for item in option]
    if type(value) is Record:
        return value.values() if value.kind in ("data", "environment") else ()
    if type(value) is Api:
        return (value.taint,)
    return (value.text,) if type(value) is Truth else ()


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
        return value.get(key if value.find(key) else REST)
    return item_at(value.items, int(key)) if isinstance(value, List) and key.isdigit() else None


def many(value: Value) -> Stretch:
    return Stretch(((value,),), repeats=True)


def elements(items: Items) -> list[Value]:
    """Every value that a list may hold."""
    found: list[Value] = []
    if (work := _gather(items, found) + len(found) // 2) >= limits.PARTS_PER_STEP:
        charge(work)
    return found


def _gather(items: Items, found: list[Value]) -> int:
    """Returns how many sequences it went into."""
    count = 0
    for item in items:
        if isinstance(item, Stretch):
            for option in item.options:
                count += 1 + _gather(option, found) if option else 0
        else:
            found.append(item)
    return count


def item_at(items: Items, position: int) -> Value:
    """The value at a position from the start, or from the end if it is negative. None if there is none."""
    if Stretch not in map(type, items):
        found = items[position] if -len(items) <= position < len(items) else None
        assert not isinstance(found, Stretch)
        return found
    ordered, wanted = (items, position) if position >= 0 else (items[::-1], -position - 1)
    for index, item in enumerate(ordered[: wanted + 1]):
        if isinstance(item, Stretch):
            return join(elements(ordered[index : index + 1 + wanted + sum(isinstance(i, Stretch) for i in ordered)]))
        if index == wanted:
            return item
    return None
