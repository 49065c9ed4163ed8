"""Frozen dataclasses that are quick to define, for the many kinds of node that every run imports.

`dataclass(frozen=True)` compiles six methods for each class, which takes about a millisecond. A record has only its
`__init__` compiled. It compares, hashes and prints as a dataclass does, and it is mypy that refuses to let it change.
"""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True)
def record(plain: type[_Class]) -> type[_Class]:
    plain.__doc__ = plain.__doc__ or plain.__name__  # or `dataclass` works one out from the signature
    made: Any = dataclass(slots=True, eq=False, repr=False)(plain)
    names = [field.name for field in fields(made)]
    content = attrgetter("__class__", *names)
    made.__eq__ = lambda one, other: content(one) == content(other) if type(other) is made else NotImplemented
    made.__hash__ = lambda one: hash(content(one))
    made.__repr__ = lambda one: f"{plain.__name__}({', '.join(f'{name}={getattr(one, name)!r}' for name in names)})"
    result: type[_Class] = made
    return result
