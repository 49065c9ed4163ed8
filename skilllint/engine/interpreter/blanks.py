"""A variable that a test has found filled is not empty. `[ -n "$dir" ] && rm -r "$dir/cache"` never deletes /cache."""

from collections.abc import Iterator

from skilllint.engine import ir
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.values import Choice, Value, join, options
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import find
from skilllint.model.records import NamedTuple


class Blank(NamedTuple):
    """A variable that may be empty, as it was before a test."""

    cell: Cell[Value]
    writes: int
    side: bool  # of the test, on which it is filled


def blanks_in(m: Machine, test: ir.Expr) -> list[Blank]:
    if type(test) is ir.Call or type(test) is ir.Compare:
        return []
    return [
        Blank(cell, cell.writes, side)
        for name, side in _filled(test)
        if (cell := find(m, name)) and type(cell.held) is Choice and "" in cell.held.options
    ]


def _filled(test: ir.Expr) -> Iterator[tuple[str, bool]]:
    if type(test) is ir.Name:
        yield test.name, True
    elif type(test) is ir.Not:
        yield from ((name, not side) for name, side in _filled(test.operand))
    elif isinstance(test, (ir.And, ir.Or)):
        decided = isinstance(test, ir.And)  # the side on which we know how both operands came out
        yield from (each for operand in test for each in _filled(operand) if each[1] is decided)
    elif isinstance(test, ir.Extension) and (name := test.found_empty()):
        yield name, False


def fill(m: Machine, blanks: list[Blank], side: bool) -> None:
    """Take that side of the test. A variable that the test itself or a listener sets may be empty again."""
    for cell, writes, filled in blanks:
        if filled is side and cell.writes == writes and not (cell.shared and cell.shared.written):
            m.state.narrow(cell, join([option for option in options(cell.value) if option != ""] or [""]))
