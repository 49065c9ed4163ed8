"""Bring a skill into memory. Only files are read here: the header is parsed when it is first asked for."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from skilllint.model.errors import SkillError
from skilllint.model.records import replace
from skilllint.skill.bytecode import trusted_caches
from skilllint.skill.discovery import YAML_SUFFIXES, ZIP_SUFFIXES, enclosing_skill, is_page
from skilllint.skill.folder import read_file, read_folder
from skilllint.skill.ignores import Ignores, nothing_ignored
from skilllint.skill.model import MANIFEST, PLUGIN_MANIFEST, Skill, SkillFile, UnreadFile
from skilllint.skill.paths import no_manifest
from skilllint.skill.plugin_files import is_plugin_manifest, load_plugin


def load_skill(path: Path, ignores: Ignores | None = None) -> Skill:
    """Load a skill's folder, a zip or an Aetheris file. Share `ignores` between calls to ask git only once."""
    if os.path.isdir(path):
        return _load_folder(path, ignores or Ignores())
    if not os.path.lexists(path) and not is_plugin_manifest(path):
        raise SkillError(f"{path.as_posix()}: no such file or folder")
    if is_plugin_manifest(path):
        return load_plugin(path, ignores or Ignores())
    if is_page(path):
        return load_page(path)
    if path.suffix.lower() in YAML_SUFFIXES:
        return Skill(path.parent.as_posix(), path.stem, {path.name: _read_named(path)}, manifest=path.name)
    if path.suffix.lower() not in ZIP_SUFFIXES:
        raise SkillError(f"{path.as_posix()} is not a skill's folder, a zip or an Aetheris file")
    from skilllint.skill.archive import read_zip

    archive = read_zip(path)
    skill = skill_from_files(archive.files, (path / archive.folder).as_posix(), Path(archive.folder).name or None)
    return replace(skill, caches=archive.caches)


def load_page(path: Path, manifest: str = "") -> Skill:
    """A manifest without any file beside it. `manifest` is the end of its path, if that is more than its name."""
    manifest = manifest or path.name
    root = path.parents[manifest.count("/")]
    name = root.name if manifest in (MANIFEST, PLUGIN_MANIFEST) else path.stem
    return Skill(root.as_posix(), name, {manifest: replace(_read_named(path), path=manifest)}, manifest=manifest)


def skill_from_files(files: Iterable[SkillFile], root: str, folder_name: str | None) -> Skill:
    by_path = {file.path: file for file in sorted(files, key=lambda file: file.path)}
    if MANIFEST not in by_path:
        raise no_manifest(root, by_path)
    return Skill(root, folder_name, by_path)


def load_script(path: Path) -> tuple[Path, str, Mapping[str, SkillFile]]:
    """A script's base folder, its path inside that, and the files that it could load from there."""
    base = enclosing_skill(path)
    if base is None:
        return path.parent, path.name, _Neighbours(path.parent, {path.name: _read_named(path)})
    inner = Path(os.path.relpath(path, base)).as_posix()
    script = _must_read(read_file(base, inner), path)
    return base, inner, {**load_skill(base).files, inner: script}


def _load_folder(path: Path, ignores: Ignores) -> Skill:
    root = path.as_posix()
    try:
        files, unread = read_folder(path, ignores.inside(path) or nothing_ignored, hiding=ignores.hiding)
    except OSError as error:
        raise SkillError(f"{root} can't be read: {error.strerror}") from error
    if any(file.path == MANIFEST for file in unread):
        files.append(SkillFile(MANIFEST, b""))  # a check says why it is empty, and the scripts are still judged
    # A clone's folder can have any name.
    folder_name = None if os.path.lexists(path / ".git") else os.path.basename(os.path.abspath(path))
    return replace(
        skill_from_files(files, root, folder_name), unread=tuple(unread), caches=tuple(trusted_caches(path, files))
    )


def _read_named(path: Path) -> SkillFile:
    """Read a file that the user named, wherever it leads."""
    real = Path(os.path.realpath(path))
    return replace(_must_read(read_file(real.parent, real.name), path), path=path.name, link=path.is_symlink())


def _must_read(file: SkillFile | UnreadFile, path: Path) -> SkillFile:
    if isinstance(file, UnreadFile):
        raise SkillError(f"{path.as_posix()} {file.reason}")
    return file


class _Neighbours(Mapping[str, SkillFile]):
    """The files around a lone script, read when they are asked for: its folder may be a whole home directory."""

    def __init__(self, folder: Path, known: dict[str, SkillFile]) -> None:
        self._folder = Path(os.path.realpath(folder))
        self._known = known

    def __getitem__(self, path: str) -> SkillFile:
        inside = "\0" not in path and Path(os.path.realpath(self._folder / path)).is_relative_to(self._folder)
        if path not in self._known and inside and isinstance(file := read_file(self._folder, path), SkillFile):
            self._known[path] = file
        return self._known[path]

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._known))

    def __len__(self) -> int:
        return len(self._known)
