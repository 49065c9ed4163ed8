"""Skills as the editor sees them: what is on disk, with the text of open files laid over it."""

import os
from codecs import BOM_UTF8
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from skilllint.skill.bytecode import source_of
from skilllint.skill.discovery import claude_code_units, skill_of
from skilllint.skill.folder import read_folder
from skilllint.skill.ignores import Ignores, nothing_ignored
from skilllint.skill.limits import MAX_FILE_BYTES, MAX_MANIFEST_BYTES
from skilllint.skill.load import skill_from_files
from skilllint.skill.misnamed import load_for_check
from skilllint.skill.model import MANIFEST, Skill, SkillFile
from skilllint.skill.paths import CLUTTER


def skills_of(file: Path, open_files: Collection[Path]) -> tuple[Path, ...]:
    """What `check` would take a file to stand for, if all were saved. That can be a skill and a plugin at once."""
    saved = skill_of(file)
    unsaved = next((folder for folder in file.parents if folder / MANIFEST in open_files), None)
    nearest = sorted((path for path in (saved, unsaved) if path), key=lambda path: len(path.parts))[-1:]
    return tuple(dict.fromkeys((*nearest, *claude_code_units(file))))


def load_edited(path: Path, texts: Mapping[Path, str], ignores: Ignores, earlier: Skill | None) -> Skill:
    """A file that is as it was in the `earlier` skill is taken from there, and so keeps its parse."""
    is_new = path / MANIFEST in texts and not os.path.lexists(path / MANIFEST)
    saved = _without_manifest(path, ignores) if is_new else load_for_check(path, ignores)
    files = dict(saved.files)
    for place, text in texts.items():
        inner = Path(os.path.relpath(place, saved.root)).as_posix()
        if inner in files or (not os.path.lexists(place) and _would_be_read(inner, saved)):
            files[inner] = _with_text(files.get(inner) or SkillFile(inner, b""), text)
    # Bytecode is compared with the source that lies beside it, and an unsaved text doesn't.
    caches = tuple(cache for cache in saved.caches if files.get(source := source_of(cache.path)) is saved.files[source])
    known = earlier.files if earlier else {}
    kept = {inner: known[inner] if known.get(inner) == files[inner] else files[inner] for inner in sorted(files)}
    return replace(saved, files=kept, caches=caches)


def _without_manifest(folder: Path, ignores: Ignores) -> Skill:
    is_ignored = ignores.inside(folder) or nothing_ignored
    files, unread = read_folder(folder, is_ignored, hiding=ignores.hiding) if folder.is_dir() else ([], [])
    name = None if os.path.lexists(folder / ".git") else folder.name
    return replace(skill_from_files([*files, SkillFile(MANIFEST, b"")], folder.as_posix(), name), unread=tuple(unread))


def _would_be_read(inner: str, skill: Skill) -> bool:
    is_skipped = any(inner.startswith(f"{unread.path}/") for unread in skill.unread)
    return not is_skipped and CLUTTER.isdisjoint(inner.split("/"))


def _with_text(file: SkillFile, text: str) -> SkillFile:
    """Editors hide a BOM, and some hide CRLF, but both are written back and both can be findings."""
    if text == file.text:
        return file
    data = text.encode(errors="replace")
    if file.data.startswith(BOM_UTF8):
        data = BOM_UTF8 + data.removeprefix(BOM_UTF8)
    limit = MAX_MANIFEST_BYTES if file.path == MANIFEST else MAX_FILE_BYTES
    return file if data == file.data or len(data) > limit else replace(file, data=data)
