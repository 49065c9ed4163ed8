"""Paths as a report gives them."""

import os
from pathlib import Path


def user_path(root: str, path: str) -> str:
    """The path to a file of the skill at `root`: from the working directory if it lies under that, with `/`."""
    written = os.path.normpath(os.path.join(root, path))
    if (os.path.isabs(written) or written.startswith("..")) and Path(os.path.abspath(written)).is_relative_to(
        Path.cwd()
    ):
        written = os.path.relpath(written)
    return written.replace(os.sep, "/")
