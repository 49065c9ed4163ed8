"""Paths as a report gives them."""

import os
from pathlib import Path


def user_path(root: str, path: str) -> str:
    """The path to a file of the skill at `root`: from the working directory if it lies under that, with `/`."""
    written = Path(os.path.normpath(os.path.join(root, path)))
    absolute, here = Path(os.path.abspath(written)), Path.cwd()
    return (absolute.relative_to(here) if absolute.is_relative_to(here) else written).as_posix()
