"""Changes to a file's text, carried over to its bytes so that all the others stay as they are."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.positions import Positions


class Edit(NamedTuple):
    start: int  # offsets into `SkillFile.text`
    end: int
    text: str


class Fix(NamedTuple):
    """What answers one finding. Its edits are made together or not at all."""

    path: str
    edits: tuple[Edit, ...] = ()
    to_lf: bool = False  # the text has LF already, so no edit can say this


def insert(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def with_fix(skill: Skill, fix: Fix) -> Skill:
    file = skill.files[fix.path]
    data = _edited(file, fix.edits)
    if fix.to_lf:
        data = b"\n".join(line.rstrip(b"\r") for line in data.split(b"\n"))
    return replace(skill, files={**skill.files, fix.path: replace(file, data=data)})


def _edited(file: SkillFile, edits: Iterable[Edit]) -> bytes:
    """The file's bytes after edits that don't overlap. A new line ends as the file's first one does."""
    positions = Positions(file.path, file.text)
    body = file.data.removeprefix(BOM_UTF8)
    lines = body.split(b"\n")
    line_starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    newline = "\r\n" if lines[0].endswith(b"\r") else "\n"

    def byte_offset(offset: int) -> int:
        place = positions.span(offset, offset)
        line = lines[place.line - 1]
        # Bytes that aren't UTF-8 have no fixed width in the text, so find the longest prefix of the right length.
        ends = range(1, len(line) + 1)
        width = bisect_right(ends, place.column - 1, key=lambda end: len(line[:end].decode(errors="replace")))
        return line_starts[place.line - 1] + width

    pieces, done = [file.data[: len(file.data) - len(body)]], 0
    for edit in sorted(edits):
        pieces += body[done : byte_offset(edit.start)], edit.text.replace("\n", newline).encode()
        done = byte_offset(edit.end)
    return b"".join([*pieces, body[done:]])
