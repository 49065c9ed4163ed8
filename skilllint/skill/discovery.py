"""Find the skills that some paths stand for."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from skilllint.errors import SkillError
from skilllint.skill.folder import entries_of, holds_manifest, holds_packages
from skilllint.skill.ignores import Ignores
from skilllint.skill.limits import MAX_YAML_CHARACTERS
from skilllint.skill.model import MANIFEST
from skilllint.skill.paths import CLUTTER

ZIP_SUFFIXES = (".zip", ".skill")
YAML_SUFFIXES = (".yaml", ".yml")

_ENVIRONMENTS = frozenset({".venv", "venv", ".tox", "site-packages"})
_SKILLS_KEY = re.compile(rb"""^(?:\W{0,3})skills["']?[ \t]*:.*(?:\n(?![\w"']).*)*""", re.MULTILINE)
_AETHERIS_KEY = re.compile(rb"""[\s{,"'](?:command|requires_confirmation|parameters)["']?[ \t]*:""")

Exclude = Callable[[Path], bool]


def find_skills(paths: Iterable[Path], exclude: Exclude | None = None, ignores: Ignores | None = None) -> list[Path]:
    """Skill folders, zips and Aetheris files: each once, sorted. A file that belongs to no skill gives nothing."""
    ignores = ignores or Ignores()
    excluded = exclude or (lambda _: False)
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        if not os.path.lexists(path):
            raise SkillError(f"{path.as_posix()}: no such file or folder")
        below = list(_skills_below(path, excluded, ignores)) if os.path.isdir(path) else []
        for skill in below or _standing_for(path):
            real = os.path.realpath(skill)
            if not excluded(skill) and (real not in found or real == os.path.abspath(skill)):  # rather not a link
                found[real] = skill
    return sorted(found.values())


def enclosing_skill(path: Path) -> Path | None:
    """The folder of the nearest SKILL.md above `path`, within its repository. The path need not exist."""
    for folder in Path(os.path.abspath(path)).parents:
        if os.path.isfile(folder / MANIFEST) or os.path.islink(folder / MANIFEST):
            return folder if path.is_absolute() else Path(os.path.relpath(folder))
        if os.path.lexists(folder / ".git"):
            break
    return None


def is_aetheris_file(path: Path) -> bool:
    """Whether a YAML file lists skills that run commands. It isn't parsed, so that a broken one is still found."""
    if path.suffix.lower() not in YAML_SUFFIXES or not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            skills = _SKILLS_KEY.search(file.read(MAX_YAML_CHARACTERS).replace(b"\0", b""))
    except OSError:
        return False
    return bool(skills and (_AETHERIS_KEY.search(skills[0]) or "aetheris" in "/".join(path.parts[-3:]).lower()))


def _standing_for(path: Path) -> list[Path]:
    owner = enclosing_skill(path)
    if path.suffix.lower() in ZIP_SUFFIXES and not os.path.isdir(path):
        from skilllint.skill.archive import holds_skill

        return [owner if owner and not holds_skill(path) else path]
    if owner:
        return [owner]
    return [path] if is_aetheris_file(path) else []


def _skills_below(top: Path, excluded: Exclude, ignores: Ignores) -> Iterator[Path]:
    pending = [(top, "", ignores.inside(top), enclosing_skill(top) is not None)]
    visited: set[str] = set()
    while pending:
        folder, prefix, is_ignored, in_skill = pending.pop()
        try:
            entries = entries_of(folder)
        except OSError as error:
            if folder is top:
                raise SkillError(f"{top.as_posix()} can't be read: {error.strerror}") from error
            yield folder  # it may hold a skill, and loading it says what is wrong
            continue
        is_skill = holds_manifest(entries)
        if folder is not top:
            if holds_packages(folder.name, entries) or (folder.name in _ENVIRONMENTS and not is_skill):
                continue
            if ".git" in entries:
                prefix, is_ignored = "", ignores.inside(folder)
        if is_skill and (folder is top or not is_ignored(prefix + MANIFEST)):
            yield folder
        in_skill |= is_skill
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                inner = f"{prefix}{name}/"
                if name not in CLUTTER and not is_ignored(inner) and not excluded(folder / name):
                    pending.append((folder / name, inner, is_ignored, in_skill))
            elif in_skill:
                continue
            elif entry.is_symlink() and _leads_to_skills(folder / name):
                real = os.path.realpath(entry)
                if real not in visited and not is_ignored(prefix + name) and not excluded(folder / name):
                    visited.add(real)
                    pending.append((folder / name, "", ignores.inside(folder / name), False))
            elif name.endswith(YAML_SUFFIXES) and is_aetheris_file(folder / name) and not is_ignored(prefix + name):
                yield folder / name


def _leads_to_skills(link: Path) -> bool:
    """People link a skill, or a `skills` folder, into place. Any other link could lead over the whole disk."""
    return os.path.isfile(link / MANIFEST) or (link.name == "skills" and os.path.isdir(link))
