"""The classes that an object gets its members from."""

from collections.abc import Iterator

from skilllint.engine.domain.values import Record, Value, options


def lineage(record: Record) -> Iterator[Value]:
    """The record, then its class and that class's bases."""
    waiting: list[Value] = [record]
    seen: set[Value] = set()
    while waiting:
        found = waiting.pop(0)
        if found not in seen:
            seen.add(found)
            yield found
            if isinstance(found, Record):
                waiting[:0] = [option for parent in found.parents for option in options(parent)]
