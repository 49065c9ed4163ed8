"""The data under rules/."""

import os
import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any

Table = dict[str, Any]

RULES = Path(import_module("skilllint.rules").__path__[0])


def read_text(name: str) -> str:
    with open(os.path.join(RULES, name), encoding="utf-8") as file:
        return file.read()


def read_table(name: str) -> Table:
    """One whole file of rules/."""
    return tomllib.loads(read_text(name))
