"""Paths as a report gives them."""

import os


def user_path(root: str, path: str) -> str:
    """The path to a file of the skill at `root`: from the working directory if it lies under that, with `/`."""
    written = os.path.normpath(os.path.join(root, path))
    if os.path.isabs(written) or written.startswith(".."):
        full, here = (os.path.normcase(os.path.join(each, "")) for each in (os.path.abspath(written), os.getcwd()))
        written = os.path.relpath(written) if full.startswith(here) else written
    return written.replace(os.sep, "/")
