"""The hash that approvals are tied to. It is Lucia's content hash, byte for byte."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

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
    return _digest([SkillFile("", about.encode()), *skill.files.values(), *skill.caches])


def _path_bytes(file: SkillFile) -> bytes:
    return file.path.encode(errors="surrogateescape")


def _digest(files: Iterable[SkillFile]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(_path_bytes(file) + b"\0" + len(file.data).to_bytes(8, "little"))
        digest.update(file.data)
    return digest.hexdigest()
