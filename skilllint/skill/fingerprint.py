"""The hash that approvals are tied to. It is Lucia's content hash, byte for byte."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from skilllint.model.hashing import sha256
from skilllint.skill.folder import folder_files
from skilllint.skill.model import Skill, SkillFile


def fingerprint(files: Iterable[SkillFile]) -> str:
    return _digest(sorted(files, key=_path_bytes))


def folder_fingerprint(path: Path) -> str:
    """The hash of a folder as it lies, whatever a target would drop or git ignores."""
    return _digest(folder_files(path))


def content_key(skill: Skill) -> str:
    """A hash that changes with anything about a skill that a check can see, except where it lies."""
    modes = [(file.executable, file.ignored, file.link) for file in skill.files.values()]
    about = ascii((skill.folder_name, skill.manifest, skill.unread, modes))
    return sha256(*_framed([SkillFile("", about.encode()), *skill.files.values(), *skill.caches]))


def _path_bytes(file: SkillFile) -> bytes:
    return file.path.encode(errors="surrogateescape")


def _framed(files: Iterable[SkillFile]) -> Iterator[bytes]:
    for file in files:
        yield _path_bytes(file) + b"\0" + len(file.data).to_bytes(8, "little")
        yield file.data


def _digest(files: Iterable[SkillFile]) -> str:
    """It holds one file at a time."""
    import hashlib

    digest = hashlib.sha256()
    for part in _framed(files):
        digest.update(part)
    return digest.hexdigest()
