"""Find the two sides of a diff: folders, zips, GitHub addresses or git revisions."""

import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skilllint.model.errors import SkillError
from skilllint.skill.discovery import ZIP_SUFFIXES, enclosing_skill, find_skills
from skilllint.skill.load import load_skill
from skilllint.skill.model import Skill
from skillpack.sources.received import is_address, read_source

Version = dict[str, Skill]  # by folder, as seen from the place that was named

_SUBMODULE = "160000 "  # its mode in a tree


def pairs(old: str, new: str) -> Iterator[tuple[str, Skill | None, Skill | None]]:
    """Each skill's name with its two versions. A revision with no path takes the folder that the other side names."""
    before, after = _read(old, folder_of(new)), _read(new, folder_of(old))
    for place, version in ((old, before), (new, after)):
        if not version and (os.path.exists(place) or not (before or after)):
            raise SkillError(f"no skill found in {place}; a skill is a folder with a SKILL.md")
    if before.keys() != after.keys():
        # One skill against a folder of many is held against its namesake alone.
        wanted = next((version["."].name for version in (before, after) if list(version) == ["."]), None)
        before, after = _by_name(before), _by_name(after)
        if wanted in before and wanted in after:
            before, after = {wanted: before[wanted]}, {wanted: after[wanted]}
    for key in sorted(before.keys() | after.keys()):
        yield (after.get(key) or before[key]).name, before.get(key), after.get(key)


def _by_name(version: Version) -> Version:
    names = {folder: skill.name + " (plugin)" * skill.is_plugin for folder, skill in version.items()}
    uses = Counter(names.values())
    return {name if uses[name] == 1 else folder: version[folder] for folder, name in names.items()}


def whole_of(place: str) -> str:
    """A path inside a skill stands for that skill, and a plugin's file for its manifest."""
    path = Path(place)
    is_inside = os.path.isfile(place) or (os.path.isdir(place) and enclosing_skill(path))
    units = find_skills([path], worktrees=False, plugins=True) if is_inside else []
    return str(units[0]) if len(units) == 1 and (path.is_file() or units[0] == enclosing_skill(path)) else place


def folder_of(place: str) -> str:
    """What a revision on the other side is read at. It may be a lone file, such as a command."""
    if is_address(place) or (os.path.isfile(place) and Path(place).suffix.lower() in ZIP_SUFFIXES):
        return "."
    if os.path.exists(place):
        return place
    return place.partition(":")[2] or "."


def _read(place: str, default_folder: str) -> Version:
    if is_address(place):
        return {".": read_source(place).skill}
    if os.path.exists(place):
        return _skills_in(Path(place))
    revision, _, folder = place.partition(":")
    return _skills_at(revision, Path(folder or default_folder), place)


def _skills_in(path: Path) -> Version:
    units = find_skills([path], worktrees=False, plugins=True)
    return {os.path.relpath(found, path): load_skill(found) for found in units}


def _skills_at(revision: str, folder: Path, place: str) -> Version:
    """Check the folder out into a scratch one, so that it is read as any other. The index is not touched."""
    folder = folder.resolve()
    here = next(above for above in (folder, *folder.parents) if above.is_dir())
    top = Path(_git(here, "rev-parse", "--show-toplevel") or here).resolve()
    root = _tree_at(top, revision, place)
    if not root:
        return {}
    file = folder.relative_to(top) if folder.is_file() else None
    folder = top if file else folder  # what a file is depends on the folders around it
    inner = folder.relative_to(top).as_posix()
    tree = _git(top, "rev-parse", "--verify", f"{root}:{'' if inner == '.' else inner}")
    if not tree:
        if not _git(top, "cat-file", "-t", root):
            raise SkillError(f"the submodule {os.path.relpath(top)} lacks the commit that {revision} records; fetch it")
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "files", folder.name)
        _check_out(top, folder, tree, copy, revision)
        named = copy / (file or "")
        return _skills_in(named) if named.exists() else {}


def _tree_at(top: Path, revision: str, place: str) -> str | None:
    """Seen from outside a submodule, a revision is the superproject's. None if that had no such submodule yet."""
    outer = _git(top, "rev-parse", "--show-superproject-working-tree")
    if outer and not Path.cwd().resolve().is_relative_to(top):
        root = _tree_at(Path(outer).resolve(), revision, place)
        path = top.relative_to(Path(outer).resolve()).as_posix()
        return root and _git(Path(outer), "rev-parse", "--verify", f"{root}:{path}")
    if not (root := _git(top, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}")):
        raise SkillError(f"{place} is not a folder, a zip or a git revision")
    return root


def _check_out(top: Path, folder: Path, tree: str, copy: Path, revision: str) -> None:
    """Write `tree`, which lies at `folder`, to `copy`, with each submodule that is set up at its recorded commit."""
    copy.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        index = os.path.join(scratch, "index")
        for step in (("read-tree", tree), ("checkout-index", "--all")):
            if _git(top, f"--work-tree={copy}", "-c", "core.sparseCheckout=false", *step, GIT_INDEX_FILE=index) is None:
                raise SkillError(f"git can't read {os.path.relpath(folder)} as a folder at {revision}")
    for row in (_git(top, "ls-tree", "-r", "-z", "--full-tree", tree) or "").split("\0"):
        about, _, path = row.partition("\t")
        if about.startswith(_SUBMODULE) and os.path.lexists(folder / path / ".git"):
            _check_out(folder / path, folder / path, about.split()[-1], copy / path, revision)


def _git(folder: Path, *words: str, **environment: str) -> str | None:
    done = subprocess.run(["git", "-C", folder, *words], capture_output=True, env=os.environ | environment, check=False)
    return None if done.returncode else os.fsdecode(done.stdout).strip()
