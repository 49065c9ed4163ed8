"""skillpack.lock: the version of each skill that its owner approved.

The file is TOML with one block per skill, sorted, and one line per ability and file. Nothing in it describes the whole,
such as a count or a date, so branches that approve different skills merge by themselves. Git can't merge two insertions
at one place, so a fixed heading for each letter keeps new skills apart.

Version 2 adds each skill's abilities, and the findings that its owner accepted. An entry that version 1 wrote has
neither, and stays so until its own skill is approved again.
"""

import hashlib
import json
import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from string import ascii_lowercase

from skilllint.config.atomic import behind_link, write_file
from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple, dataclass, field, replace
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.folder import folder_files
from skilllint.skill.model import PLUGIN_MANIFEST, SkillFile
from skilllint.skill.plugin_files import is_plugin_manifest, plugin_files

LOCK_NAME = "skillpack.lock"
VERSION = 2
_TEXT_KEYS = ("name", "fingerprint", "tier")
_CONFLICT = re.compile(r"^<{7} .*?\n(.*?)(?:^\|{7}.*?)?^={7}\n(.*?)^>{7} .*?$", re.DOTALL | re.MULTILINE)


class Accepted(NamedTuple):
    """A finding that the skill's own comment suppresses, and that its owner was shown."""

    rule: str
    path: str  # inside the skill
    line: int


@dataclass(frozen=True)
class LockEntry:
    name: str
    fingerprint: str  # the approval rests on this alone; the rest is there to say what changed
    tier: str
    effects: tuple[str, ...]
    files: Mapping[str, str]  # digests by path
    abilities: Mapping[str, tuple[str, ...]] | None = None  # by field; None if version 1 wrote the entry
    accepted: tuple[Accepted, ...] = ()


@dataclass(frozen=True)
class Lock:
    path: Path
    entries: Mapping[str, LockEntry] = field(default_factory=dict)  # by the skill's folder, as seen from the lock's
    version: int = VERSION  # of the file that was read

    def key_for(self, folder: Path) -> str:
        real = folder.parent.parent.resolve() / PLUGIN_MANIFEST if is_plugin_manifest(folder) else folder.resolve()
        return Path(os.path.relpath(real, self.path.parent.resolve())).as_posix()

    def entry_for(self, folder: Path) -> LockEntry | None:
        return self.entries.get(self.key_for(folder))

    def files_of(self, folder: Path) -> list[SkillFile]:
        """The files that an approval covers: not the lock itself, which a skill at a repository's root holds."""
        is_plugin = is_plugin_manifest(folder)
        own = Path(os.path.relpath(self.path.resolve(), (folder.parent.parent if is_plugin else folder).resolve()))
        files = plugin_files(folder) if is_plugin else folder_files(folder)
        return [file for file in files if file.path != own.as_posix()]

    def covers(self, path: Path) -> bool:
        """Whether the lock speaks for what lies at `path`. One that version 1 began says nothing of a plugin."""
        if not is_plugin_manifest(path) or any(is_plugin_manifest(Path(key)) for key in self.entries):
            return True
        return self.version > 1 and all(entry.abilities is not None for entry in self.entries.values())


def find_lock(start: Path) -> Path | None:
    """The nearest lock at or above `start`."""
    start = start.resolve()
    return next((folder / LOCK_NAME for folder in (start, *start.parents) if (folder / LOCK_NAME).is_file()), None)


def read_lock(path: Path, *, merging: bool = False) -> Lock:
    """With `merging`, a merge conflict gives the entries of both sides, less those that they disagree on."""
    if not path.is_file():
        raise SkillError(f"{path} is not a plain file")
    try:
        text = path.read_text(encoding="utf-8-sig")
        if "\n<<<<<<< " not in text:
            return _parsed(path, text)
        if not merging:
            raise SkillError(f"{path} has a merge conflict, which `skillpack lock` resolves")
        ours, theirs = (_parsed(path, _CONFLICT.sub(side, text)).entries for side in (r"\1", r"\2"))
    except UnicodeDecodeError as error:
        raise SkillError(f"{path} is not UTF-8; save it in that encoding") from error
    except (OSError, ValueError, RecursionError) as error:
        raise SkillError(f"{path} can't be read: {error}") from error
    return Lock(path, {key: entry for key, entry in {**ours, **theirs}.items() if ours.get(key, entry) == entry})


def _parsed(path: Path, text: str) -> Lock:
    data = tomllib.loads(text)
    version, skills = data.get("version"), data.get("skills", {})
    if isinstance(version, int) and version > VERSION:
        raise SkillError(f"{path} has version {version}, and this release reads version {VERSION}: upgrade skillpack")
    if version not in (1, VERSION) or not isinstance(skills, dict):
        raise SkillError(f"{path} is not a lock: it needs `version = {VERSION}` and a table for each skill")
    return Lock(path, {key: _read_entry(path, key, table) for key, table in skills.items()}, data["version"])


def _read_entry(path: Path, key: str, table: object) -> LockEntry:
    match table:
        case {
            "name": name,
            "fingerprint": digest,
            "tier": tier,
            "effects": list(effects),
            "files": dict(files),
            **rest,
        }:
            digests = {file: str(value) for file, value in files.items()}
            entry = LockEntry(str(name), str(digest), str(tier), tuple(map(str, effects)), digests)
            return _with_approval(f"{path}: the entry for {key}", entry, rest)
    raise SkillError(f"{path}: the entry for {key} needs a name, fingerprint, tier, effects and files")


def _with_approval(where: str, entry: LockEntry, table: Mapping[object, object]) -> LockEntry:
    if "accepted" not in table:
        return entry
    findings, abilities = table["accepted"], table.get("abilities", {})
    if not isinstance(abilities, dict) or not all(isinstance(texts, list) for texts in abilities.values()):
        raise SkillError(f"{where} needs a list for each of its abilities")
    if not isinstance(findings, list):
        raise SkillError(f"{where} needs a list as `accepted`")
    return replace(
        entry,
        abilities={name: tuple(map(str, texts)) for name, texts in abilities.items()},
        accepted=tuple(_read_accepted(where, finding) for finding in findings),
    )


def _read_accepted(where: str, finding: object) -> Accepted:
    match finding:
        case {"rule": str(rule), "path": str(path), "line": int(line)}:
            return Accepted(rule, path, line)
    raise SkillError(f"{where} needs a rule, path and line for each finding that it accepts")


def write_lock(lock: Lock) -> None:
    lines = ["# The approved version of each skill. Written by `skillpack lock`.", f"version = {VERSION}"]
    lines += ["", "# The letters keep apart what different branches add, so that git can merge them."]
    headings = [(letter, "", f"# {letter}") for letter in ascii_lowercase]
    blocks = [(entry.name, key, "\n".join(_block(key, entry))) for key, entry in lock.entries.items()]
    lines += (text for _, _, text in sorted(headings + blocks))
    write_file(behind_link(lock.path), "\n".join([*lines, ""]).encode())


def _block(key: str, entry: LockEntry) -> Iterator[str]:
    yield f"[skills.{_quoted(key)}]"
    yield from (f"{name} = {_quoted(getattr(entry, name))}" for name in _TEXT_KEYS)
    yield from _array("effects", map(_quoted, entry.effects))
    if entry.abilities is not None:
        for name, texts in entry.abilities.items():
            yield from _array(
                f"abilities.{name if name.isascii() and name.isalpha() else _quoted(name)}", map(_quoted, texts)
            )
        tables = (
            f"{{ rule = {_quoted(rule)}, path = {_quoted(path)}, line = {line} }}"
            for rule, path, line in entry.accepted
        )
        yield from _array("accepted", tables)
    yield from (f"files.{_quoted(path)} = {_quoted(digest)}" for path, digest in sorted(entry.files.items()))
    yield ""


def _array(key: str, values: Iterable[str]) -> list[str]:
    lines = [f"    {value}," for value in values]
    return [f"{key} = [", *lines, "]"] if lines else [f"{key} = []"]


def _quoted(text: str) -> str:
    """A TOML string. JSON's escapes are TOML's, but for DEL."""
    return json.dumps(_encodable(text), ensure_ascii=False).replace("\x7f", "\\u007f")


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def file_digests(files: Iterable[SkillFile]) -> dict[str, str]:
    """A short digest of each file with LF line ends, followed by that of its real bytes where they differ."""
    digests = {}
    for file in files:
        forms = dict.fromkeys((file.data.replace(b"\r\n", b"\n"), file.data))
        digests[_encodable(file.path)] = " ".join(hashlib.sha256(form).hexdigest()[:16] for form in forms)
    return digests


def accepted(lock: Lock, folder: Path) -> frozenset[Accepted]:
    """The findings that the owner accepted, if the folder holds exactly the version that they approved."""
    entry = lock.entry_for(folder)
    return frozenset(entry.accepted if entry and entry.accepted and not drift(lock, folder) else ())


def drift(lock: Lock, folder: Path) -> tuple[str, ...]:
    """How the folder differs from what was approved, a clause for each way. Empty if it is the approved version."""
    entry = lock.entry_for(folder)
    if entry is None:
        return (f"is not in {lock.path.name}",)
    files = lock.files_of(folder)
    if fingerprint(files) == entry.fingerprint:
        return ()
    return tuple(_file_changes(entry.files, file_digests(files))) or ("its fingerprint is not the approved one",)


def _file_changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    for path in sorted(old.keys() | new.keys()):
        if path not in old:
            yield f"{path} was added"
        elif path not in new:
            yield f"{path} was removed"
        elif old[path].partition(" ")[0] != new[path].partition(" ")[0]:
            yield f"{path} changed"
        elif old[path] != new[path]:
            yield f"only line ends differ in {path}"
