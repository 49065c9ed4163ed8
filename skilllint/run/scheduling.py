"""Guesses how much work each skill is, and which skills had better be checked by one process. It opens no file."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from skilllint.model.languages import language_of
from skilllint.model.records import NamedTuple

_SKILL_WEIGHT = 1_000  # work is weighed in bytes of script
_DEEPEST = 3  # folders below scripts/
_NO_WORK = frozenset({"test", "tests", "__tests__", "examples", "fixtures", "node_modules", "__pycache__"})

_Script = tuple[str, int]  # its path in the skill, and its size


class Lot(NamedTuple):
    """Work that is not to be split."""

    members: list[int]
    weight: int


def lots_of(skills: Sequence[Path]) -> list[Lot]:
    """A skill joins an earlier one that seems to have most of its scripts, since a process follows copies only once."""
    members: dict[int, list[int]] = {}
    weights: dict[int, int] = {}
    first_lot: dict[_Script, int] = {}
    for index, skill in enumerate(skills):
        scripts = [*_scripts_in(skill, "", 0), *_scripts_in(skill, "scripts/", _DEEPEST)]
        shared: dict[int, int] = {}
        for script in filter(first_lot.__contains__, scripts):
            shared[first_lot[script]] = shared.get(first_lot[script], 0) + script[1]
        whole = sum(size for _, size in scripts)
        lot = next((lot for lot, size in shared.items() if 2 * size > whole), index)
        members.setdefault(lot, []).append(index)
        weights[lot] = weights.get(lot, 0) + _SKILL_WEIGHT + whole - shared.get(lot, 0)
        for script in scripts:
            first_lot.setdefault(script, lot)
    return [Lot(members[lot], weights[lot]) for lot in members]


def _scripts_in(skill: Path, folder: str, depth: int) -> Iterator[_Script]:
    try:
        with os.scandir(os.path.join(skill, folder)) as entries:
            for entry in entries:
                if language_of(entry.name, b""):
                    yield folder + entry.name, entry.stat().st_size
                elif depth and entry.name not in _NO_WORK and entry.is_dir(follow_symlinks=False):
                    yield from _scripts_in(skill, f"{folder}{entry.name}/", depth - 1)
    except OSError:
        return
