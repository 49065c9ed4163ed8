"""The classes that an object gets its members from."""

from skilllint.engine.domain.values import Api, List, Record, Value, join, options
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN


def lineage(record: Record) -> list[Value]:
    """The record, then its class and that class's bases. A base that several share comes after them all."""
    seen: set[Value] = set()
    order: list[Value] = []

    def visit(found: Value) -> None:
        if found not in seen:
            seen.add(found)
            for parent in found.parents[::-1] if type(found) is Record else ():
                for option in options(parent)[::-1]:
                    visit(option)
            order.append(found)

    visit(record)
    return order[::-1]


def class_of(m: Machine, value: Value) -> Value:
    """The class through which a value's methods can be called on it, or another like it be made."""

    def kind(option: Value) -> Value:
        if isinstance(option, Record) and option.kind == "instance":
            return option.parents[0]
        is_data = isinstance(option, Record) and option.kind == "data"
        group = "list-class" if isinstance(option, List) else "record-class" if is_data else ""
        return next((Api("builtins", name) for name in m.vocabulary.groups.get(group, ())), UNKNOWN)

    return join(map(kind, options(value)))
