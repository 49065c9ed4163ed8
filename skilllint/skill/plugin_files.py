"""Which files make up a Claude Code plugin. Its fingerprint rests on this choice, so the choice must never change.

They are all that lie in its folder, but for installed packages, for what git ignores and is no script, and for its
skills, which are units of their own. The scripts in a skill, or beside a pyvenv.cfg that git doesn't ignore, do count
if a script, a command or a hook of the plugin names a path in that folder, because the host may then run them.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from skilllint.model.errors import SkillError
from skilllint.model.records import replace
from skilllint.skill.folder import read_folder
from skilllint.skill.ignores import Ignores, nothing_ignored
from skilllint.skill.model import PLUGIN_MANIFEST, Skill, SkillFile, Unread, UnreadFile


def is_plugin_manifest(path: Path) -> bool:
    """A plugin goes by the path of its manifest, since its folder may be a skill as well."""
    return path.as_posix() == PLUGIN_MANIFEST or path.as_posix().endswith(f"/{PLUGIN_MANIFEST}")


def plugin_around(path: Path) -> Path | None:
    """The manifest of the nearest plugin at or above `path`, within its repository. The path need not exist."""
    full = Path(os.path.abspath(path))
    for folder in (full, *full.parents):
        if os.path.lexists(manifest := folder / PLUGIN_MANIFEST):
            return manifest if path.is_absolute() else Path(os.path.relpath(manifest))
        if os.path.lexists(folder / ".git"):
            break
    return None


def load_plugin(manifest: Path, ignores: Ignores) -> Skill:
    folder = manifest.parent.parent
    try:
        files, unread = _read(folder, ignores)
        files = [file for file in files if not file.ignored or _may_run_code(file)]
        for skill in [file for file in unread if _is_named(file, files)]:
            inner_files, inner_unread = _read(folder / skill.path, ignores)
            files += (replace(file, path=f"{skill.path}/{file.path}") for file in inner_files if file.language)
            unread += (file._replace(path=f"{skill.path}/{file.path}") for file in inner_unread)
    except OSError as error:
        raise SkillError(f"{folder.as_posix()} can't be read: {error.strerror}") from error
    by_path = {file.path: file for file in sorted(files, key=lambda file: file.path)}
    by_path.setdefault(PLUGIN_MANIFEST, SkillFile(PLUGIN_MANIFEST, b"{}"))  # unread, or a plugin that has none
    return Skill(folder.as_posix(), os.path.basename(os.path.abspath(folder)), by_path, tuple(unread), PLUGIN_MANIFEST)


def _read(folder: Path, ignores: Ignores) -> tuple[list[SkillFile], list[UnreadFile]]:
    return read_folder(folder, ignores.inside(folder) or nothing_ignored, hiding=ignores.hiding)


def _may_run_code(file: SkillFile) -> bool:
    in_part = file.path.startswith(("commands/", "agents/", "hooks/", "monitors/", ".claude-plugin/"))
    return bool(file.language) or in_part or file.path in (".mcp.json", ".lsp.json")


def _is_named(skipped: UnreadFile, files: list[SkillFile]) -> bool:
    if skipped.kind is not Unread.SKIPPED or skipped.ignored or skipped.path.endswith("node_modules"):
        return False
    start = os.fsencode(f"{skipped.path}/")
    return any(start in file.data for file in files if _may_run_code(file))


def plugin_files(manifest: Path) -> Iterator[SkillFile]:
    """What an approval of the plugin covers. A link that leaves it counts by where it leads."""
    plugin = load_plugin(manifest, Ignores())
    yield from plugin.files.values()
    for file in plugin.unread:
        if file.kind is not Unread.SKIPPED and not file.ignored:
            place = Path(plugin.root, file.path)
            yield SkillFile(file.path, os.fsencode(os.readlink(place)) if place.is_symlink() else b"")
