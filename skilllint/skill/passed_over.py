"""The skills that a search left out, so that "no findings" is never taken to speak for them."""

import os
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from skilllint.model.records import NamedTuple
from skilllint.skill.limits import MAX_PASSED_OVER_FOLDERS
from skilllint.skill.model import MANIFEST


class PassedOver(NamedTuple):
    skills: tuple[str, ...]
    unsearched: tuple[str, ...]  # folders that we stopped looking through


def skills_passed_over(folders: Iterable[Path], checked: Iterable[Path]) -> PassedOver:
    """Look for manifests below `folders`, the shallowest first. Nothing is opened, and no link in them is followed."""
    tops = sorted({folder.as_posix() for folder in folders if folder.name != ".git"})
    pending = deque((top, top) for top in tops)
    found: list[str] = []
    unsearched: set[str] = set()
    for _ in range(MAX_PASSED_OVER_FOLDERS):
        if not pending:
            break
        top, folder = pending.popleft()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending += [(top, f"{folder}/{entry.name}")] if entry.name != ".git" else []
                    elif entry.name == MANIFEST:
                        found.append(folder)
        except OSError:
            unsearched.add(top)
    by_real_path = {os.path.realpath(folder): folder for folder in sorted(found)}
    for skill in checked if found else ():
        by_real_path.pop(os.path.realpath(skill), None)
    return PassedOver(tuple(sorted(by_real_path.values())), tuple(sorted(unsearched | {top for top, _ in pending})))
