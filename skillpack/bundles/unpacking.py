"""Read a bundle back into memory."""

from pathlib import Path
from typing import NamedTuple

from skilllint.hosts import LeftOut
from skilllint.skill.archive import read_zip
from skilllint.skill.load import skill_from_files
from skilllint.skill.model import Skill
from skillpack.bundles.zips import Stamp, read_stamp


class Unpacked(NamedTuple):
    skill: Skill
    stamp: Stamp | None  # None for a zip that we didn't build
    strays: tuple[LeftOut, ...]


def unpack(path: Path) -> Unpacked:
    archive = read_zip(path)
    skill = skill_from_files(archive.files, (path / archive.folder).as_posix(), Path(archive.folder).name or None)
    strays = tuple(LeftOut(name, "is in the zip, but is no part of the skill") for name in archive.passed_over)
    return Unpacked(skill, read_stamp(archive.comment, path.as_posix()), strays)
