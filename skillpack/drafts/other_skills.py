"""Whether a call would run a file of another skill.

The gate judges a skill's script each time that it is run. A draft that wrapped the script would run it unjudged. A log
doesn't always show that the gate asked, so this goes by the files alone.
"""

import glob
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from skilllint.catalogue.data import Catalogue
from skilllint.skill.model import MANIFEST
from skillpack.drafts.plan import Plan, all_programs, flat
from skillpack.drafts.policy import policy
from skillpack.drafts.store import DISABLED_MANIFEST

_MAX_MATCHES = 1000  # of one wildcard


def skill_file(plan: Plan, folder: str, catalogue: Catalogue) -> str:
    """A word that names a skill's file, if the plan runs code at all: it may copy a script first, and run the copy."""
    running = [each for each in all_programs(plan, catalogue) if each.is_opaque or each.uses("script", "module")]
    if not running:
        return ""
    code = {use.value for program in running for use in program.uses("script")}
    runs_folder = any(each.uses("module") or each.is_among(policy()["act_on_folder"]) for each in running)
    for word, path in _paths(plan, folder):
        names_file = "/" in word or word in code or os.path.lexists(path)
        if (runs_folder if word == "." else names_file) and _is_in_skill(path):
            return path if word == "." else word
    return ""


def _paths(plan: Plan, folder: str) -> Iterator[tuple[str, str]]:
    """Each word, with the path that it would be. `.` is the folder that a command starts in."""
    for stage in flat(plan):
        if stage.is_cd:
            folder = os.path.join(folder, os.path.expanduser(stage.texts[1]))
            continue
        for word in (".", *stage.texts, *([stage.stdin.text] if stage.stdin else [])):
            for part in filter(None, re.split("[=:]", word)):
                path = os.path.join(folder, os.path.expanduser(part))
                if "://" not in word and (folder or part != "."):
                    yield from ((part, each) for each in (path, *islice(glob.iglob(path), _MAX_MATCHES)))
        yield from _paths(stage.remote, "")


def _is_in_skill(path: str) -> bool:
    """By the manifest above it, or by its name alone, since the log may come from another machine."""
    if re.search(policy()["skill_paths"], os.path.normpath(path) + "/"):
        return True
    places = (place for each in (os.path.abspath(path), os.path.realpath(path)) for place in Path(each, "_").parents)
    return any(os.path.isfile(place / name) for place in places for name in (MANIFEST, DISABLED_MANIFEST))
