"""Copies of lists and records. A copy must be a value of its own, or a change to it would pass for one to the first."""

from skilllint.engine.budget import charge
from skilllint.engine.domain.values import (
    Arguments,
    Choice,
    Item,
    List,
    Record,
    Stretch,
    Value,
    elements,
    join,
    options,
)
from skilllint.engine.machine.contents import among_many, copy_fields, in_any_order, items_of
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN


def _is_copied(value: Value) -> bool:
    return isinstance(value, Record) and value.kind in ("data", "instance")


def _parts(box: List | Record) -> list[Value]:
    if isinstance(box, List):
        return elements(box.items)
    return box.values() if _is_copied(box) else []


def _original(m: Machine, arguments: Arguments) -> Value:
    """One that is passed by name is lost."""
    return arguments.at(0) if arguments.positional else m.derived("copy", UNKNOWN, *arguments.keywords.values())


def shallow(m: Machine, arguments: Arguments) -> Value:
    """With the fields that are given by name replaced."""

    def copy(value: Value) -> Value:
        if isinstance(value, List):
            return m.state.new_list(value.items)
        if not (isinstance(value, Record) and _is_copied(value)):
            return value
        made = m.state.record(value.fields(), value.kind)
        made.parents = value.parents
        copy_fields(m, made, m.state.record(dict(arguments.keywords)))
        return made

    return join(map(copy, options(_original(m, arguments))))


def deep(m: Machine, arguments: Arguments, *, as_data: bool = False) -> Value:
    """`as_data` makes a plain record of each object.

    New copies at each turn would keep a loop from settling. So in a later turn each part stands for its own copy
    as well, and no change to it is sure.
    """
    copies: dict[Value, Value] = {}

    def copy_item(item: Item) -> Item:
        if isinstance(item, Stretch):
            return item._replace(options=tuple(tuple(map(copy_item, option)) for option in item.options))
        return copy(item)

    def copy(value: Value) -> Value:
        if isinstance(value, Choice):
            return join(map(copy, value.options))
        if not isinstance(value, List | Record) or value in copies:
            return copies.get(value, value)
        if m.budget.again and not as_data:
            copies[value] = among_many(m, value)
            for part in _parts(value):
                copy(part)
        elif isinstance(value, List):
            array = copies[value] = m.state.new_list(())
            array.held = Stretch((tuple(map(copy_item, value.items)),))
        elif _is_copied(value):
            kind, parents = ("data", ()) if as_data else (value.kind, value.parents)
            record = copies[value] = Record(kind, m.state, parents)
            for name, field in value.fields().items():
                record.cell(name, copy(field))
        return copies.get(value, value)

    made = copy(_original(m, arguments))
    m.state.unsure.update(new for old, new in copies.items() if old in m.state.unsure)
    charge(16 * len(copies))
    return made


def sample(m: Machine, arguments: Arguments) -> Value:
    """Some of a list's elements. Any other source stands for its own."""
    sources = options(_original(m, arguments))
    return join([m.state.new_list(in_any_order(items_of(m, each))) if type(each) is List else each for each in sources])


def frozen(m: Machine, arguments: Arguments) -> Value:
    """An assignment to it may be passed over without an error."""
    return among_many(m, arguments.at(0))
