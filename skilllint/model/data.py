"""The data under rules/."""

import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any

Table = dict[str, Any]

RULES = Path(import_module("skilllint.rules").__path__[0])


def read_table(name: str) -> Table:
    """One whole file of rules/."""
    return tomllib.loads((RULES / name).read_text(encoding="utf-8"))
