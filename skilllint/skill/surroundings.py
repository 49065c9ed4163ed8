"""What the folders around a skill say about it. None of this is the skill's content, so no answer may be cached."""

import os
import re
from contextlib import suppress
from pathlib import Path

from skilllint.model.regexes import regex
from skilllint.skill.discovery import enclosing_skill
from skilllint.skill.limits import MAX_MANIFEST_BYTES
from skilllint.skill.model import MANIFEST, Skill

_SAMPLE = regex(r"(?i)[_.]*(?:skill[-_])?(?:template|sample|example)(?:[-_]skill)?")
_SAMPLES = regex(r"(?i)[_.]*(?:skill[-_])?(?:templates?|samples?|examples?|fixtures|testdata)(?:[-_]skills)?_*")
_RESOURCES = frozenset({"references", "reference", "assets", "resources", "docs"})
_BLANK = regex(rb"(?m)^name:[ \t]*[\"']?(?:\{\{.*\}\}|<.*>|\$\{.*\}|\[.*\]|\{.*\})")


def folders_above(skill: Path) -> list[Path]:
    """From a skill's parent up to the top of its repository or, if it is in none, to the working directory."""
    full = Path(os.path.abspath(skill))
    chain = [full, *full.parents]
    top = next((folder for folder in chain if os.path.lexists(folder / ".git")), Path.cwd())
    return chain[1 : chain.index(top) + 1] if top in chain else []


def lies_around(skill: Path, path: str, line: str) -> bool:
    """Whether a path starts from a folder above the skill, or from a skill beside it that the text names."""
    above = folders_above(skill)
    named = set(re.findall(r"[a-z0-9][\w-]*", line))
    # Elsewhere in the text, only a name of several words is surely a skill's.
    named.update(re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)+", _manifest_of(skill).decode(errors="replace")))
    beside = []
    for parent in above[:1]:
        with suppress(OSError):
            beside = [parent / name for name in named.intersection(os.listdir(parent))]
    return any(os.path.exists(folder / path) for folder in (*above, *beside))


def is_sample(path: Path, skill: Skill) -> bool:
    """Whether a SKILL.md is there to be copied, and not for a host to load."""
    if skill.is_aetheris or not os.path.isdir(path):
        return False
    text = skill.files[skill.manifest].data
    if _SAMPLE.fullmatch(skill.folder_name or "") or _BLANK.search(text.partition(b"\n---")[0]):
        return True
    # The top is left out, since a repository may have any name.
    return any(_SAMPLES.fullmatch(folder.name) for folder in folders_above(path)[:-1])


def is_parents_page(path: Path, skill: Skill) -> bool:
    """Whether a SKILL.md is there to be read as a part of the skill around it."""
    parent = enclosing_skill(path) if os.path.isdir(path) and not skill.is_aetheris else None
    if parent is None or "skills" in (inner := Path(os.path.relpath(path, parent))).parts:
        return False
    has_header = skill.files[skill.manifest].data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"---")
    return not has_header or inner.parts[0] in _RESOURCES or _names(parent, (inner / MANIFEST).as_posix())


def _names(parent: Path, page: str) -> bool:
    return os.fsencode(page) in _manifest_of(parent)


def _manifest_of(folder: Path) -> bytes:
    with suppress(OSError):
        if os.path.isfile(folder / MANIFEST):
            with open(folder / MANIFEST, "rb") as file:
                return file.read(MAX_MANIFEST_BYTES)
    return b""
