"""The places that hold values, and the log of which of them a piece of code has read."""

from typing import Any, Generic, Protocol, TypeVar

Held = TypeVar("Held")

EVERY_NAME = "\0every"  # what is looked for when a record's names are listed


class Named(Protocol):
    """Cells by name, as a record has them."""

    born: int
    slots: dict[str, "Cell[Any]"]


class Reads:
    """What a piece of code has looked at, of all that was there before it began."""

    __slots__ = ("absent", "cells")

    def __init__(self) -> None:
        self.cells: dict[Cell[Any], int] = {}  # each with its stamp
        self.absent: dict[tuple[Named, str], int] = {}  # names that a record lacked, and how many it had

    def appeared(self) -> list[tuple[Named, str]]:
        """The names that were looked for in vain, and are there now."""
        return [
            (record, name)
            for (record, name), size in self.absent.items()
            if len(record.slots) > size and (name == EVERY_NAME or name in record.slots)
        ]


class Journal:
    """The clock that dates cells, and the log of what is read while someone watches."""

    __slots__ = ("clock", "reads", "since")

    def __init__(self) -> None:
        self.clock = 0
        self.since = 0  # a read is logged if its value is older than this
        self.reads = Reads()


class Shared:
    """A cell that a callback uses. The callback may run at any moment, so no value of the cell is ever surely gone."""

    __slots__ = ("past", "stirs", "written")

    def __init__(self) -> None:
        self.past: list[Any] = []  # all that it has held since
        self.written: list[Any] = []  # all that callbacks put in it
        self.stirs: dict[object, Any] = {}  # those that can't wait to hear of a change


class Cell(Generic[Held]):
    """A place that holds a value. Only `State.set` may change it, so that a branch can be undone.

    Reading `value` logs the read, so a loop or a summary learns what it depends on without anyone's help. `held` is the
    same value unlogged, for the state's own book-keeping.
    """

    __slots__ = ("born", "held", "journal", "shared", "stamp", "writes")

    def __init__(self, value: Held, journal: Journal, born: int | None = None) -> None:
        self.held = value
        self.journal = journal
        self.born = journal.clock if born is None else born
        self.stamp = self.born  # no part of its value was put there before this time
        self.writes = 0
        self.shared: Shared | None = None

    @property
    def value(self) -> Held:
        if self.stamp < self.journal.since:
            self.journal.reads.cells[self] = self.stamp
        return self.held
