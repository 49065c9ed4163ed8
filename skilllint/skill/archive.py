"""The one zip reader. It unpacks into memory, so a zip that is refused has written nothing."""

import stat
import zipfile
import zlib
from pathlib import Path

from skilllint.model.errors import Refusal, SkillError
from skilllint.model.records import dataclass
from skilllint.skill.bytecode import may_pass_for, source_of
from skilllint.skill.limits import MAX_ENTRIES, MAX_FILE_BYTES, MAX_MANIFEST_BYTES, MAX_SKILL_BYTES, size_text
from skilllint.skill.model import MANIFEST, SkillFile
from skilllint.skill.paths import CLUTTER, check_paths, no_manifest, path_fault

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_FINDER_ICON = "Icon\r"  # holds a folder's own icon
_FINDER = frozenset({"__MACOSX", ".DS_Store", _FINDER_ICON})
_MAX_LISTING_BYTES = 1000 * MAX_ENTRIES


@dataclass(frozen=True)
class Archive:
    files: tuple[SkillFile, ...]  # with paths inside the skill
    folder: str  # where the skill lies in the zip; empty at the top
    comment: str
    passed_over: tuple[str, ...] = ()  # files in the zip that are no part of the skill, by their names in it
    caches: tuple[SkillFile, ...] = ()  # bytecode that Python might trust, if someone else unpacked the zip


def read_zip(path: Path) -> Archive:
    """Read the one skill in a zip. Raises Refusal if the zip is unsafe, and SkillError if it is unreadable."""
    source = path.as_posix()
    try:
        with _open(path) as archive:
            entries = _entries(archive, source)
            folder = _skill_folder(list(entries), source)
            inside = {name.removeprefix(folder): entry for name, entry in entries.items() if name.startswith(folder)}
            cached = {_name(entry).removeprefix(folder): entry for entry in archive.infolist()}
            cached = {name: entry for name, entry in cached.items() if source_of(name) in inside}
            _check_sizes(inside | cached, source)
            files = tuple(_unpack(archive, name, entry) for name, entry in inside.items())
            taken = set(inside.values())
            others = (_name(entry) for entry in archive.infolist() if entry not in taken)
            passed_over = tuple(name for name in others if _is_file(name) and _FINDER.isdisjoint(name.split("/")))
            unpacked = (_unpack(archive, name, entry) for name, entry in cached.items())
            caches = tuple(each for each in unpacked if may_pass_for(each, inside[source_of(each.path)].file_size))
            return Archive(files, folder.rstrip("/"), archive.comment.decode(errors="replace"), passed_over, caches)
    except OSError as error:
        raise SkillError(f"{source} can't be read: {error.strerror}") from error
    except _DAMAGE as error:
        raise SkillError(f"{source} is not a zip, or is damaged: {error}") from error


def holds_skill(path: Path) -> bool:
    """Whether a file is a zip with a SKILL.md in it, safe or not."""
    try:
        with _open(path) as archive:
            return any(_name(entry).rpartition("/")[2] == MANIFEST for entry in archive.infolist())
    except (OSError, SkillError, *_DAMAGE):
        return False


def _open(path: Path) -> zipfile.ZipFile:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise SkillError(f"{path.as_posix()} is not a plain file")
    if status.st_size > MAX_SKILL_BYTES:
        raise Refusal(f"{path.as_posix()} is larger than the {size_text(MAX_SKILL_BYTES)} that we read")
    with path.open("rb") as file:
        # Opening a zip builds an object for each entry, so the listing is measured first. There is no public way.
        end = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    if end and end[zipfile._ECD_SIZE] > _MAX_LISTING_BYTES:  # type: ignore[attr-defined]
        raise Refusal(f"{path.as_posix()} has more than the {MAX_ENTRIES:,} entries that we read")
    return zipfile.ZipFile(path)


def _name(entry: zipfile.ZipInfo) -> str:
    """An entry's path as it was meant: Finder writes UTF-8 without saying so, and Windows tools write backslashes."""
    name = entry.orig_filename
    if not entry.flag_bits & _UTF8_NAME:
        decoded = name.encode("cp437").decode(errors="replace")
        name = name if "\ufffd" in decoded else decoded
    return name.replace("\\", "/").removeprefix("./")


def _is_file(name: str) -> bool:
    return bool(name) and not name.endswith("/")


def _entries(archive: zipfile.ZipFile, source: str) -> dict[str, zipfile.ZipInfo]:
    """The zip's files by path, less what an operating system or git left in it."""
    if len(archive.infolist()) > MAX_ENTRIES:
        raise Refusal(f"{source} has {len(archive.infolist()):,} entries, more than the {MAX_ENTRIES:,} that we read")
    files = []
    for entry in archive.infolist():
        name = _name(entry)
        if not name or name.rpartition("/")[2].removeprefix("._") == _FINDER_ICON:
            continue
        if fault := path_fault(name.removesuffix("/")) or _entry_fault(entry):
            raise Refusal(f"{source}: {name!r} {fault}")
        if _is_file(name) and (CLUTTER | _FINDER).isdisjoint(name.split("/")):
            files.append((name, entry))
    check_paths((name for name, _ in files), source)
    return dict(files)


def _entry_fault(entry: zipfile.ZipInfo) -> str | None:
    kind = stat.S_IFMT(entry.external_attr >> 16)
    if kind == stat.S_IFLNK:
        return "is a link"
    if kind not in (0, stat.S_IFREG, stat.S_IFDIR):
        return "is a pipe, a socket or a device"
    if entry.flag_bits & _ENCRYPTED:
        return "is encrypted"
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed by a method other than deflate"  # zipfile can't bound what the others unpack to
    return None


def _skill_folder(names: list[str], source: str) -> str:
    folders: list[str] = []
    for name in sorted((name for name in names if name.rpartition("/")[2] == MANIFEST), key=len):
        if not name.startswith(tuple(folders)):
            folders.append(name.removesuffix(MANIFEST))
    if not folders:
        raise no_manifest(source, names)
    if len(folders) > 1:
        listed = ", ".join(sorted(folder.rstrip("/") for folder in folders))
        raise SkillError(f"{source} holds {len(folders)} skills: {listed}. Unpack it, or zip each by itself")
    return folders[0]


def _check_sizes(entries: dict[str, zipfile.ZipInfo], source: str) -> None:
    for name, entry in entries.items():
        limit = MAX_MANIFEST_BYTES if name == MANIFEST else MAX_FILE_BYTES
        if entry.file_size > limit:
            size = size_text(entry.file_size)
            raise Refusal(f"{source}: {name!r} is too large: it unpacks to {size}, and the limit is {size_text(limit)}")
    if (total := sum(entry.file_size for entry in entries.values())) > MAX_SKILL_BYTES:
        limit_text = size_text(MAX_SKILL_BYTES)
        raise Refusal(f"{source} is too large: it unpacks to {size_text(total)}, and the limit is {limit_text}")


def _unpack(archive: zipfile.ZipFile, name: str, entry: zipfile.ZipInfo) -> SkillFile:
    with archive.open(entry) as content:
        data = content.read(entry.file_size + 1)  # an entry that lies about its size fails its checksum here
    return SkillFile(name, data, executable=bool(entry.external_attr >> 16 & stat.S_IXUSR))
