"""The values on the current path through a script.

There is one set of cells. A branch writes to them and is then undone from a trail, and only the cells that it changed
are merged. So a branch costs what it does, however much lies around it. A cell that is younger than every open branch
needs no trail, so the lists and locals of finished calls don't pile up.
"""

from collections.abc import Callable, Collection, Sequence
from types import NoneType
from typing import Any, TypeVar

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.arguments import ArgumentTable
from skilllint.engine.domain.cells import Cell, Held, Journal, Reads, Shared
from skilllint.engine.domain.checks import beyond, both, common, narrows
from skilllint.engine.domain.lists import join_items, unordered, weight
from skilllint.engine.domain.values import (
    NO_CHECKS,
    Checks,
    Choice,
    Item,
    Items,
    List,
    Record,
    Stretch,
    Text,
    Truth,
    Value,
    join,
    options,
)
from skilllint.model.holes import UNKNOWN
from skilllint.model.records import dataclass, record

GONE = -1  # the birth time of a cell whose function has returned
_UNCHANGED: dict[Cell[Any], Any] = {}
_Versions = dict[Cell[Any], dict[int, Any]]  # what each cell holds, by the number of each path that changed it
_Result = TypeVar("_Result")
_TRUTHS = frozenset({bool, Truth, NoneType})
_SHALLOW = 3  # a depth at which only plain text is settled


@record
class Checkpoint:
    trail: int
    clock: int
    checks: Checks
    depth: int  # how many checkpoints were open before it


@dataclass(slots=True, eq=False)
class Path:
    """One way through the code since a checkpoint."""

    changes: dict[Cell[Any], Item]
    checks: Checks
    value: Value
    stopped: bool
    start: int  # cells that were born between the checkpoint and this time belong to another path
    end: int
    stale: Collection[Cell[Any]] = ()  # the changed cells that may still hold something from before the watch began

    def going_on(self) -> "Path":
        """The same path, as a handler takes it up."""
        return Path(self.changes, self.checks, self.value, False, self.start, self.end, self.stale)


class State(Journal):
    def __init__(self, arguments: ArgumentTable) -> None:
        super().__init__()
        self.arguments = arguments
        self.checks = NO_CHECKS
        self.stopped = False  # nothing further runs on this path
        self._trail: list[tuple[Cell[Any], Any, int]] = []  # each cell with its old value and stamp
        self.departures: list[tuple[Checkpoint, Path]] = []  # the jumps that were made while someone watched
        self.stirred: dict[object, Any] = {}  # listeners, one of whose cells has changed
        self.unsure: set[object] = set()  # lists and records that stand for many, or may refuse a change
        self.overlapping = 0  # others may be writing to shared cells right now, so no write to one is the last word
        self._horizons = [0]  # for each open checkpoint, the time before which a cell must be born to need a trail

    def set(self, cell: Cell[Held], value: Held) -> None:
        if cell.shared:
            value = self._share(cell, cell.shared, value)
        if cell.born < self._horizons[-1]:
            self._trail.append((cell, cell.held, cell.stamp))
        cell.held, cell.stamp = value, self.clock

    def grow(self, cell: Cell[Held], value: Held) -> None:
        """Set a value that was made from `cell.held`. Adding to a list or a total doesn't count as reading it."""
        self._put(cell, self._share(cell, cell.shared, value) if cell.shared else value, cell.stamp)

    def narrow(self, cell: Cell[Held], value: Held) -> None:
        """The cell is found to hold only these of its values, which is no change to it."""
        self._put(cell, value, cell.stamp)

    def admit(self, cell: Cell[Any], *values: Item) -> None:
        """Let the cell hold these as well."""
        self._put(cell, self.arguments.mixed(join_held(cell.held, *values), cell, self.clock), cell.stamp)

    def _put(self, cell: Cell[Held], value: Held, stamp: int) -> None:
        if cell.born < self._horizons[-1]:
            self._trail.append((cell, cell.held, cell.stamp))
        cell.held, cell.stamp = value, stamp

    def _share(self, cell: Cell[Any], shared: Shared, value: Any) -> Any:
        shared.past.append(self.settled_held(value))
        self.stirred |= shared.stirs
        others = [*shared.written, cell.held] if self.overlapping else shared.written
        if not others or type(cell) is List:
            return value
        return self.arguments.mixed(join((value, *others)), cell, self.clock)

    def settled_held(self, held: Item) -> Item:
        """What a cell holds, for use where the checks of this path are not in force."""
        (settled,) = self._settled_items((held,), self.checks, 0)
        return settled

    def new_list(self, items: Items) -> List:
        return List(Stretch((items,)), self)

    def record(self, fields: dict[str, Value], kind: str = "data") -> Record:
        record = Record(kind, self)
        if fields:
            record.slots = {name: Cell(value, self) for name, value in fields.items()}
        return record

    def assume(self, checks: Checks | None) -> None:
        if checks:
            self.checks = both(self.checks, checks)

    def watching(self, checkpoint: Checkpoint, action: Callable[[], _Result]) -> tuple[_Result, Reads]:
        """Log the reads of values that are older than the checkpoint. An outer watcher gets its share afterwards."""
        outer, since = self.reads, self.since
        reads = self.reads = Reads()
        self.since = checkpoint.clock
        result = action()
        self.reads, self.since = outer, since
        self.pass_on(reads)
        return result, reads

    def pass_on(self, reads: Reads) -> None:
        if since := self.since:
            cells, absent = self.reads.cells, self.reads.absent
            for cell, stamp in reads.cells.items():
                if stamp < since:
                    cells[cell] = stamp
            for key, size in reads.absent.items():
                if key[0].born < since and key not in absent:
                    absent[key] = size

    def checkpoint(self) -> Checkpoint:
        self.clock += 1
        self._horizons.append(self.clock)
        return Checkpoint(len(self._trail), self.clock, self.checks, len(self._horizons) - 1)

    def close(self, checkpoint: Checkpoint) -> None:
        """Nothing will go back to this checkpoint any more."""
        del self._horizons[checkpoint.depth :]
        if len(self._trail) > checkpoint.trail:
            horizon = self._horizons[-1]
            self._trail[checkpoint.trail :] = [
                entry for entry in self._trail[checkpoint.trail :] if GONE < entry[0].born < horizon
            ]

    def leave(self, checkpoint: Checkpoint, value: Value = None) -> Path:
        return self.depart(checkpoint, self.path(checkpoint, value))

    def depart(self, checkpoint: Checkpoint, path: Path) -> Path:
        """The path is that of a jump. It will be merged later, so all that exists now must be restorable until then."""
        if self.since:  # a loop may have more to add to it
            if path.changes is _UNCHANGED:
                path.changes, path.stale = {}, set()
            self.departures.append((checkpoint, path))
        self.clock += 1
        self._horizons[checkpoint.depth :] = [self.clock] * (len(self._horizons) - checkpoint.depth)
        return path

    def earlier(self, checkpoint: Checkpoint) -> dict[Cell[Any], Item]:
        """What each cell that has changed since the checkpoint held then."""
        trail = reversed(self._trail[checkpoint.trail :])
        return {cell: old for cell, old, _ in trail if GONE < cell.born < checkpoint.clock}

    def passed_through(self, checkpoint: Checkpoint) -> dict[Cell[Any], list[Item]]:
        """The values that each cell was given since the checkpoint, and has lost again."""
        found: dict[Cell[Any], list[Item]] = {}
        for cell, old, _ in self._trail[checkpoint.trail :]:
            found.setdefault(cell, []).append(old)
        return {cell: olds[1:] for cell, olds in found.items() if len(olds) > 1 and cell.born != GONE}

    def path(self, checkpoint: Checkpoint, value: Value = None, start: Checkpoint | None = None) -> Path:
        began = (start or checkpoint).clock
        if len(self._trail) <= checkpoint.trail:
            return Path(_UNCHANGED, self.checks, value, self.stopped, began, self.clock)
        changes, stale, since = {}, set(), self.since
        written = self._trail[checkpoint.trail :]
        for cell, _, _ in written:
            if cell.born != GONE:
                changes[cell] = cell.held
                if cell.stamp < since:
                    stale.add(cell)
        if len(written) > limits.PARTS_PER_STEP:
            charge(len(written) // 2)
        return Path(changes, self.checks, value, self.stopped, began, self.clock, stale)

    def undo(self, checkpoint: Checkpoint) -> None:
        if undone := self._trail[checkpoint.trail :]:
            for cell, old, stamp in reversed(undone):
                cell.held, cell.stamp = old, stamp
            del self._trail[checkpoint.trail :]
        del self._horizons[checkpoint.depth + 1 :]
        self.checks = checkpoint.checks
        self.stopped = False

    def merge(self, checkpoint: Checkpoint, paths: Sequence[Path]) -> Value:
        """Go on from the end of all these paths, and return their value."""
        self.undo(checkpoint)
        alive = [path for path in paths if not path.stopped]
        self.stopped = not alive
        paths = alive or paths
        if len(paths) == 1:
            self.checks = paths[0].checks
            for cell, value in paths[0].changes.items():
                self._put(cell, value, cell.stamp if cell in paths[0].stale else self.clock)
            return paths[0].value
        versions: _Versions = {}
        values, is_guarded = [], False
        for number, path in enumerate(paths):
            values.append(path.value)
            is_guarded |= path.checks is not checkpoint.checks
            for cell, held in path.changes.items():
                if cell in versions:
                    versions[cell][number] = held
                elif cell.born != GONE:
                    versions[cell] = {number: held}
        if is_guarded:
            self.checks = common([path.checks for path in paths]) or NO_CHECKS
            own = [self._beyond_common(path.checks) for path in paths]
        else:
            own = [NO_CHECKS] * len(paths)
        if versions:
            self._merge_cells(checkpoint, paths, own, versions)
        return None if values.count(None) == len(values) else self._merged(values, own, None)

    def _merge_cells(
        self,
        checkpoint: Checkpoint,
        paths: Sequence[Path],
        own: list[Checks],
        versions: _Versions,
    ) -> None:
        count, work = len(paths), 0
        for cell, changed in versions.items():
            born, before, stamp = cell.born, cell.held, cell.stamp
            if len(changed) == count:
                held, checks = [*changed.values()], own
                stamp = stamp if self.since and [path for path in paths if cell in path.stale] else self.clock
            elif count - len(changed) > limits.ARMS:  # or a long `case` would cost its arms squared
                held, checks = [before, *changed.values()], [NO_CHECKS, *(own[at] for at in changed)]
            elif born <= checkpoint.clock:
                held, checks = [before] * count, own
                for number, value in changed.items():
                    held[number] = value
            else:
                having = [at for at in range(count) if at in changed or paths[at].start <= born <= paths[at].end]
                held, checks = [changed.get(at, before) for at in having], [own[at] for at in having]
            work += len(held)
            if type(cell) is List:
                self._put(cell, self._merged_lists(before, held, checks), stamp)
            else:
                value = self._merged(held, checks, before)
                self._put(cell, self._mixed(cell, value) if type(value) is Choice else value, stamp)
        charge(2 * work)

    def _mixed(self, cell: Cell[Any], value: Value) -> Value:
        mixed = self.arguments.mixed(value, cell, self.clock)
        return value if mixed is value or set(options(value)) <= set(options(cell.held)) else mixed

    def _beyond_common(self, checks: Checks) -> Checks:
        shared = self.checks
        return NO_CHECKS if checks is shared else beyond(checks, shared)

    def _merged_lists(self, unchanged: Stretch, held: list[Stretch], own: list[Checks]) -> Stretch:
        sequences: dict[int, Items] = {}
        for run, checks in zip(held, own, strict=True):
            items = run.options[0]
            if checks and run is not unchanged and narrows(checks):
                (before,) = unchanged.options
                old = len(before) if items[: len(before)] == before else 0
                items = (*items[:old], *self._settled_items(items[old:], checks, 1))
            sequences[id(items)] = items
        return Stretch((join_items(list(sequences.values())),))

    def _merged(self, held: list[Value], own: list[Checks], before: Item) -> Value:
        """Checks that hold on one path alone are about to be forgotten, so they go into that path's value."""
        if not any(own):
            return _merged_truth(held, own) if Truth in map(type, held) and _are_truths(held) else join(held)
        if _are_truths(held):
            return _merged_truth(held, own)
        values = []
        for value, checks in zip(held, own, strict=True):
            if checks and value is not None:
                value = self.settled(value, checks, 0 if value is not before and narrows(checks) else _SHALLOW)
            values.append(value)
        return join(values)

    def settled(self, value: Value, checks: Checks, depth: int = 0) -> Value:
        """The value with its checked arguments replaced. A list or dict that holds any is copied."""
        if type(value) is str:
            return value if value.isascii() else self.arguments.settled(value, checks)
        if type(value) is Text and max(depth, value.depth - 2) < _SHALLOW:
            return self.arguments.settled(value, checks)
        if isinstance(value, Choice) and len(value.options) <= limits.GUARDED_PARTS:
            settled = tuple(self.settled(option, checks, depth) for option in value.options)
            return value if settled == value.options else join(settled)
        if depth < 2 and isinstance(value, List):
            items = self._settled_items(value.items, checks, depth + 1)
            return value if items == value.items else self.new_list(items)
        if (
            depth < 2
            and isinstance(value, Record)
            and value.kind == "data"
            and len(value.slots) <= 2 * limits.GUARDED_PARTS
        ):
            fields = {name: self.settled(value.get(name), checks, depth + 1) for name in value.cells}
            return value if list(fields.values()) == value.values() else self.record(fields)
        return value

    def _settled_items(self, items: Items, checks: Checks, depth: int) -> Items:
        if not checks or (size := weight(items)) > 3 * limits.GUARDED_PARTS:
            return items
        charge(8 * size)
        return tuple(
            item._replace(options=tuple(self._settled_items(option, checks, depth) for option in item.options))
            if isinstance(item, Stretch)
            else self.settled(item, checks, depth)
            for item in items
        )


def join_held(first: Any, *others: Any) -> Any:
    """`join`, for what any cell holds: a value, or a list's items."""
    if type(first) is Stretch:
        sequences = [held.options[0] for held in (first, *others)]
        return Stretch((join_items(sequences) if len(others) < limits.VERSIONS else unordered(sequences),))
    return join((first, *others))


def folded(paths: Sequence[Path]) -> list[Path]:
    """The first few paths, and one that covers the others and claims none of their checks."""
    kept, rest = list(paths[: limits.THROWS]), paths[limits.THROWS :]
    versions: dict[Cell[Any], dict[int, Item]] = {}
    for path in rest:
        for cell, held in path.changes.items():
            if cell.born != GONE:
                versions.setdefault(cell, {})[id(held)] = held
    changes = {cell: join_held(*held.values()) for cell, held in versions.items()}
    return [*kept, Path(changes, NO_CHECKS, None, False, rest[0].start, rest[-1].end, changes.keys())] if rest else kept


def _are_truths(values: list[Value]) -> bool:
    kinds = set(map(type, values))
    if Choice in kinds:
        kinds = {type(option) for value in values for option in options(value)}
    return kinds <= _TRUTHS and kinds != {NoneType}


def _merged_truth(held: list[Value], own: list[Checks]) -> Truth:
    """A flag that was set where a check passed stands for that check when it is tested later."""
    tests = [(truth_of(value), checks) for value, checks in zip(held, own, strict=True)]
    return Truth(
        common([both(checks, test.true) for test, checks in tests if test.true is not None]),
        common([both(checks, test.false) for test, checks in tests if test.false is not None]),
        next((value.text for value in held if isinstance(value, Truth)), UNKNOWN),
    )


_TRUE, _FALSE, _EITHER = Truth(NO_CHECKS, None), Truth(None, NO_CHECKS), Truth(NO_CHECKS, NO_CHECKS)


def truth_of(value: Value) -> Truth:
    """What it says about the arguments if a value is true, and if it is false."""
    if isinstance(value, Truth):
        return value
    if isinstance(value, Choice):
        tests = dict.fromkeys(map(truth_of, value.options))
        true, false = [t.true for t in tests if t.true is not None], [t.false for t in tests if t.false is not None]
        return Truth(common(true), common(false))
    if value is None or isinstance(value, int) or (isinstance(value, str) and value.isascii()):
        return _TRUE if value else _FALSE
    return _EITHER
