"""The kinds of operand that the catalogue names, and the values that each may safely take."""

from collections.abc import Mapping
from functools import cache

from skilllint.model.data import read_table
from skilllint.model.records import dataclass


@dataclass(frozen=True)
class Operand:
    """Text that fits `pattern`, or a whole number in a range. With neither, only the values seen are safe."""

    description: str
    example: str
    pattern: str | None = None  # anchored; means the same in Python and in JSON Schema
    minimum: int | None = None
    maximum: int | None = None


@cache
def operands() -> Mapping[str, Operand]:
    """By role, as in `Use.role`."""
    return {role: Operand(**table) for role, table in read_table("operands.toml").items()}
