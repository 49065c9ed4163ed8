"""Options that several commands take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="Use this configuration, not the nearest one.")
]
IsolatedOption = Annotated[bool, typer.Option("--isolated", help="Use no configuration file.")]


def listed(values: Iterable[str] | None) -> list[str]:
    """The items of an option that may be repeated, or separated by commas."""
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]
