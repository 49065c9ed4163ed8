"""The output stream, and PowerShell's view of any value as a sequence.

`$null` is held as the empty text, so that None keeps its meaning of "not set on this path". Data that we know nothing
of is one item, though it may be many; a loop over it is followed until nothing changes all the same.
"""

from collections.abc import Callable

from skilllint.engine import ir
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.lists import join_items
from skilllint.engine.domain.spelling import as_text
from skilllint.engine.domain.values import Items, List, Record, Stretch, Value, elements, join, options
from skilllint.engine.interpreter.models.formatting import with_separator
from skilllint.engine.machine.contents import extend, items_of
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes

NULL = ""


def or_null(value: Value) -> Value:
    return join([NULL if each is None else each for each in options(value)])


def sequence(m: Machine, value: Value) -> Items:
    found = [each for each in options(value) if not isinstance(each, List) and each not in (None, NULL)]
    ways = [items_of(m, each) for each in options(value) if isinstance(each, List)]
    ways += [(join(found),)] if found else []
    ways += [()] if any(each in (None, NULL) for each in options(value)) and ways else []
    return join_items(ways) if len(ways) > 1 else ways[0] if ways else ()


def any_item(m: Machine, value: Value) -> Value:
    return or_null(join(elements(sequence(m, value))))


def text(m: Machine, value: Value, separator: str = " ") -> Value:
    def spelt(each: Value) -> Value:
        return with_separator(m, separator, items_of(m, each)) if isinstance(each, List) else as_text(each)

    return join([spelt(each) for each in options(value)])


def _collector(m: Machine) -> Cell[Value]:
    """It follows the nesting of the code, and not the path, so it is set directly."""
    return m.process.functions.cell("\0output")


def emit(m: Machine, value: Value) -> Value:
    if m.state.stopped or value is None:
        return None
    collector = _collector(m).held
    if not isinstance(collector, Record) or collector.get("process") != id(m.process):
        m.print((text(m, value, "\n"), "\n"))
    elif isinstance(array := collector.get("all"), List) and (items := sequence(m, value)):
        extend(m, array, items)
        m.state.set(collector.cell("last"), any_item(m, value) if List in map(type, options(value)) else value)
    return None


def collected(m: Machine, action: Callable[[], object], *, as_list: bool = False) -> Value:
    """What the action outputs. A single item stands for itself, which keeps what a test has found out."""
    register, array = _collector(m), m.state.new_list(())
    collector = m.state.record({"all": array, "last": None, "process": id(m.process)})
    outer, register.held = register.held, collector
    action()
    register.held = outer
    return array if as_list or _longest(array.items) > 1 else collector.get("last")


def _longest(items: Items) -> int:
    return sum(
        max(map(_longest, item.options), default=0) * (1 + item.repeats) if isinstance(item, Stretch) else 1
        for item in items
    )


def given(value: Value) -> ir.Expr:
    return nodes.Computed(lambda: value)


def for_each_item(m: Machine, source: Value, body: ir.Expr, name: str = "_") -> None:
    cell = m.frame.scope.cell(name)
    before = cell.held
    items = m.state.new_list(sequence(m, source))
    m.run(ir.ForEach(ir.Name(name, m.at), given(items), body))
    if name == "_":
        m.state.set(cell, before)


def collect(m: Machine, node: nodes.Collect) -> Value:
    return collected(m, lambda: m.run(node.body), as_list=node.as_list)
