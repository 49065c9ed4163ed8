"""The classes that an object gets its members from."""

from collections.abc import Collection

from skilllint.engine.domain.values import Choice, Record, Value


def lineage(record: Record) -> Collection[Value]:
    """The record, then its class and that class's bases."""
    seen: dict[Value, None] = {}
    waiting: list[Value] = [record]
    while waiting:
        found = waiting.pop()
        if type(found) is Choice:
            waiting += found.options[::-1]
        elif found not in seen:
            seen[found] = None
            if type(found) is Record:
                waiting += found.parents[::-1]
    return seen
