"""Read a skill's folder without leaving it, and without waiting on anything that isn't a plain file."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from skilllint.model.errors import Refusal
from skilllint.model.languages import language_of
from skilllint.model.records import dataclass, field
from skilllint.model.regexes import regex
from skilllint.skill.ignores import IsIgnored
from skilllint.skill.limits import MAX_ENTRIES, MAX_FILE_BYTES, MAX_MANIFEST_BYTES, MAX_SKILL_BYTES, size_text
from skilllint.skill.model import MANIFEST, SkillFile, Unread, UnreadFile
from skilllint.skill.paths import CLUTTER, MAX_PATH, is_env_file

Entries = dict[str, os.DirEntry[str]]

_SITE_PACKAGES = regex(r"/(?:Lib|lib(?:64)?/p[\w.]+)/site-packages$")
_SPARE = 3  # the rank of what is neither packed nor, by its name, a script


def entries_of(folder: str | Path) -> Entries:
    with os.scandir(folder) as entries:
        return {entry.name: entry for entry in sorted(entries, key=lambda entry: entry.name)}


def holds_manifest(entries: Entries) -> bool:
    return MANIFEST in entries and not entries[MANIFEST].is_dir(follow_symlinks=False)


def holds_packages(name: str, entries: Entries) -> bool:
    """Whether a folder is where a package manager puts other people's code."""
    return name == "node_modules" or ("pyvenv.cfg" in entries and name != "scripts")


def read_file(folder: Path, path: str, ignored: bool = False) -> SkillFile | UnreadFile:
    """Read one file of the skill in `folder`. A link is followed only to another file of that skill."""
    place = os.path.join(folder, path)
    limit = MAX_MANIFEST_BYTES if path == MANIFEST else MAX_FILE_BYTES
    try:
        status = os.lstat(place)
        if link := stat.S_ISLNK(status.st_mode):
            if fault := _link_fault(folder, place):
                return UnreadFile(path, fault, Unread.LINK, ignored)
            status = os.stat(place)
        if not stat.S_ISREG(status.st_mode):
            return UnreadFile(path, "is a pipe, a socket or a device", ignored=ignored)
        if status.st_size > limit:
            reason = f"is {size_text(status.st_size)}, over the {size_text(limit)} that we read"
            return UnreadFile(path, reason, Unread.LARGE, ignored)
        with open(place, "rb") as file:
            return SkillFile(path, file.read(status.st_size), bool(status.st_mode & stat.S_IXUSR), ignored, link)
    except OSError as error:
        return UnreadFile(path, f"can't be read: {error.strerror}", ignored=ignored)


def _link_fault(folder: Path, place: str) -> str | None:
    target, top = Path(os.path.realpath(place)), os.path.realpath(folder)
    if not target.is_relative_to(top):
        return "is a link that leads outside the skill"
    if is_env_file(target.name) or not CLUTTER.isdisjoint(target.relative_to(top).parts):
        return "is a link to a file that is never packed"
    if not os.path.exists(place):
        return "is a link that leads nowhere, or round in a loop"
    return "is a link to a folder" if target.is_dir() else None


def read_folder(folder: Path, is_ignored: IsIgnored, *, hiding: bool) -> tuple[list[SkillFile], list[UnreadFile]]:
    """The files of the skill in `folder`, and what else is there. Raises OSError if the folder can't be listed."""
    listing = _Listing(is_ignored, hiding)
    files: list[SkillFile] = []
    room = MAX_SKILL_BYTES
    found = sorted(listing.walk(entries_of(folder), "", False), key=lambda item: _rank(*item))
    for count, (path, ignored) in enumerate(found):
        if count >= MAX_ENTRIES or room < 0:
            limit = size_text(MAX_SKILL_BYTES) if room < 0 else f"{MAX_ENTRIES:,} files"
            reason = f"and the files after it were not read: the skill has {len(found):,} files, and we stop at {limit}"
            listing.unread.append(UnreadFile(path, reason, Unread.LARGE, _rank(path, ignored) == _SPARE))
            break
        file = read_file(folder, path, ignored)
        if isinstance(file, SkillFile):
            files.append(file)
            room -= len(file.data)
        else:
            listing.unread.append(file)
    return files, listing.unread


def _rank(path: str, ignored: bool) -> int:
    """The order of reading, so that a limit cuts off what matters least."""
    if ignored:
        return 2 if path.startswith("scripts/") or language_of(path, b"") else _SPARE
    return 0 if path == MANIFEST else 1


@dataclass
class _Listing:
    is_ignored: IsIgnored
    hiding: bool  # if not, a pyvenv.cfg hides only the packages, and the files around them count as ignored ones
    unread: list[UnreadFile] = field(default_factory=list)

    def walk(self, entries: Entries, prefix: str, in_ignored: bool) -> Iterator[tuple[str, bool]]:
        """Each file's path, and whether git ignores it."""
        for name, entry in entries.items():
            if name in CLUTTER:
                continue
            path, is_folder = prefix + name, entry.is_dir(follow_symlinks=False)
            ignored = path != MANIFEST and (in_ignored or self.is_ignored(path + "/" * is_folder))
            if (shown := _as_text(path)) != path:
                self.unread.append(UnreadFile(shown, "has a name that is not UTF-8", ignored=ignored))
            elif is_folder:
                yield from self._enter(entry, path, ignored)
            else:
                yield path, ignored

    def _enter(self, folder: os.DirEntry[str], path: str, ignored: bool) -> Iterator[tuple[str, bool]]:
        try:
            entries = entries_of(folder.path)
        except OSError as error:
            self.unread.append(UnreadFile(path, f"can't be read: {error.strerror}", ignored=ignored))
            return
        if len(path) > MAX_PATH:
            self.unread.append(UnreadFile(path, f"has a path of over {MAX_PATH} characters", ignored=ignored))
        elif not self.hiding and folder.name != "node_modules" and holds_packages(folder.name, entries):
            yield from self.walk(entries, path + "/", True)
        elif holds_packages(folder.name, entries) or (ignored and not self.hiding and _SITE_PACKAGES.search(path)):
            self.unread.append(UnreadFile(path, "holds installed packages", Unread.SKIPPED, ignored))
        elif holds_manifest(entries) and not ignored:  # nobody would check an ignored one by itself
            self.unread.append(UnreadFile(path, "is a skill of its own", Unread.SKIPPED))
        else:
            yield from self.walk(entries, path + "/", ignored)


def _as_text(path: str) -> str:
    return path.encode(errors="surrogateescape").decode(errors="backslashreplace")


def folder_files(folder: Path) -> Iterator[SkillFile]:
    """All that a host could run from `folder` as it lies, in the fingerprint's order, one file in memory at a time."""
    paths: list[str] = []
    pending = [""]
    try:
        while pending:
            prefix = pending.pop()
            for name, entry in entries_of(folder / prefix).items():
                if name in CLUTTER:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(f"{prefix}{name}/")
                else:
                    paths.append(prefix + name)
    except OSError as error:
        raise Refusal(f"{error.filename} can't be read: {error.strerror}") from error
    for path in sorted(paths, key=os.fsencode):
        file = read_file(folder, path)
        if isinstance(file, UnreadFile):
            raise Refusal(f"{(folder / _as_text(path)).as_posix()} {file.reason}, so the skill has no fingerprint")
        yield file
