"""Sets of strings: what an argument can still be."""

from typing import TypeAlias

Strings: TypeAlias = frozenset[str]
