"""What is known of a value that was made from a scratch path or a file's name. rules/scratch.toml lists the steps."""

from collections.abc import Iterable
from functools import cache, lru_cache

from skilllint.model.data import Table, read_table
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import FILE_NAME, SCRATCH


@cache
def scratch_data() -> Table:
    return read_table("scratch.toml")


def is_listed(name: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(name, glob) for glob in globs)


def path_after(step: str, path: str) -> str:
    """The scratch path that a step makes of another, or nothing if that isn't proved."""
    steps = scratch_data()["steps"]
    if is_listed(step, steps["itself"]):
        return path
    if is_listed(step, steps["inside"]):
        return f"{path}/{FILE_NAME}"
    has_tail = any(mark in path.removeprefix(SCRATCH + "/") for mark in "/.")  # else the cut takes the unique part
    return path if has_tail and "/" not in step and is_listed(step, steps["shortened"]) else ""


def gives_name(step: str, text: str) -> bool:
    return _names("from-any-path", step) or (text == FILE_NAME and _names("from-a-name", step))


@lru_cache(maxsize=4096)
def _names(group: str, step: str) -> bool:
    return is_listed(step, scratch_data()["names"][group])
