"""The table of a shell's functions.

Many scripts may source one large library, and each calls little of it. So a run of definitions in a sourced file is
*shelved*: one cell says whether the run is in force on the path in hand, and a function is made when its name is first
looked up. Whatever is done to that name later gives it a cell of its own, which holds `_SHELVED` on the paths where it
was not done. A name that is already known is defined at once, so that the later definition wins.

The two cells are merged apart. So if a path goes round both a run and the replacing of one of its functions, the
replaced one still counts as possible afterwards. To keep that rare, nothing is shelved inside an `if` or the like.
"""

import posixpath
import re
from collections.abc import Iterable

from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.values import Closure, Value, join, options
from skilllint.engine.machine.history import Shelf
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes

CALLED_BY_BASH = "command_not_found_handle"

_SHELVED = "shelved"


def function_named(m: Machine, name: str) -> Value:
    """None where there is no such function."""
    table = m.process.functions
    cell = table.find(name)
    shelves = m.functions.shelves
    shelf = shelves[table].get(name) if table in shelves else None
    if shelf is None:
        return None if cell is None else cell.value
    if cell is not None and _SHELVED not in options(cell.value):
        return cell.value
    if name not in shelf.made:
        shelf.made[name] = Closure(shelf.functions[name], shelf.scope, shelf.source)
    shelved = join([shelf.made[name] if is_in_force else None for is_in_force in options(shelf.in_force.value)])
    return shelved if cell is None else join([shelved if each == _SHELVED else each for each in options(cell.value)])


def function_names(m: Machine) -> list[str]:
    """Of all that have been defined on any path."""
    table = m.process.functions
    return list(dict.fromkeys([*m.functions.shelves.get(table, ()), *table.cells]))


def set_function(m: Machine, name: str, value: Value) -> None:
    m.state.set(_own_cell(m, name), value)


def export_function(m: Machine, name: str) -> None:
    """A child process is given the table if one of its cells has an exported name."""
    if name in m.functions.shelves.get(m.process.functions, ()):
        _own_cell(m, name)


def _own_cell(m: Machine, name: str) -> Cell[Value]:
    table = m.process.functions
    return table.cell(name, _SHELVED if name in m.functions.shelves.get(table, ()) else None)


def definitions(m: Machine, node: nodes.Definitions) -> Value:
    process, source = m.process, m.frame.source
    # A loop or a listener must learn of each name that it has looked for in vain.
    if source.path == process.path or source.origin or m.context.branching or m.state.since or process.listeners:
        m.budget.spend(len(node.functions))
        _define(m, node, node.functions)
        return True
    table, names = process.functions, node.functions.keys()
    shelves = m.functions.shelves.setdefault(table, {})
    at_once = (names & table.slots.keys()) | (names & shelves.keys()) | (names & process.exported)
    if m.world.mentions(*re.findall(r"\w+", posixpath.splitext(posixpath.basename(source.path))[0])):
        at_once.update(filter(m.world.mentions, names))  # the instructions may tell the model to call these
    m.budget.spend(len(at_once))
    _define(m, node, sorted(at_once, key=lambda name: node.functions[name].at))
    shelf = Shelf(node.functions, m.frame.scope, source, Cell(None, m.state, table.born), {})
    added = dict.fromkeys(node.functions, shelf)
    for name in at_once:
        del added[name]
    shelves |= added
    m.state.set(shelf.in_force, True)
    return True


def _define(m: Machine, node: nodes.Definitions, names: Iterable[str]) -> None:
    for name in names:
        set_function(m, name, m.run(node.functions[name]))
