"""What the folders around a skill say about it. None of this is the skill's content, so no answer may be cached."""

import os
import re
from contextlib import suppress
from pathlib import Path

from skilllint.model.regexes import regex
from skilllint.skill.discovery import enclosing_skill, upwards
from skilllint.skill.limits import MAX_MANIFEST_BYTES
from skilllint.skill.model import MANIFEST, Skill

_SAMPLE = regex(r"(?i)[_.]*(?:skill[-_])?(?:template|sample|example)(?:[-_]skill)?")
_SAMPLES = regex(r"(?i)[_.]*(?:skill[-_])?(?:templates?|samples?|examples?|fixtures|testdata)(?:[-_]skills)?_*")
_RESOURCES = frozenset({"references", "reference", "assets", "resources", "docs"})
_BLANK = regex(rb"(?m)^name:[ \t]*[\"']?(?:\{\{.*\}\}|<.*>|\$\{.*\}|\[.*\]|\{.*\})")


def folders_above(skill: Path) -> list[str]:
    """From a skill's parent up to the top of its repository or, if it is in none, to the working directory."""
    chain = [*upwards(skill)]
    top = next((folder for folder in chain if os.path.lexists(os.path.join(folder, ".git"))), None) or os.getcwd()
    return chain[1 : chain.index(top) + 1] if top in chain else []


def lies_around(skill: Path, path: str, line: str) -> bool:
    """Whether a path starts from a folder above the skill, or from a skill beside it that the text names."""
    above = folders_above(skill)
    if any(os.path.exists(os.path.join(folder, path)) for folder in above):
        return True
    text, beside = _manifest_of(skill).decode(errors="replace"), []
    for parent in above[:1]:
        with suppress(OSError):
            spelt = (name for name in os.listdir(parent) if name in line or name in text)
            beside = [name for name in spelt if os.path.exists(os.path.join(parent, name, path))]
    return any(
        # Elsewhere in the text, only a name of several words is surely a skill's.
        name in re.findall(r"[a-z0-9][\w-]*", line) or name in re.findall(r"[a-z0-9]+(?:-[a-z0-9]+)+", text)
        for name in beside
    )


def is_sample(path: Path, skill: Skill) -> bool:
    """Whether a SKILL.md is there to be copied, and not for a host to load."""
    if skill.is_aetheris or not os.path.isdir(path):
        return False
    text = skill.files[skill.manifest].data
    if _SAMPLE.fullmatch(skill.folder_name or "") or _BLANK.search(text.partition(b"\n---")[0]):
        return True
    # The top is left out, since a repository may have any name.
    return any(_SAMPLES.fullmatch(os.path.basename(folder)) for folder in folders_above(path)[:-1])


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
