"""Changes to a file's text, carried over to its bytes so that all the others stay as they are."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterable
from itertools import accumulate

from skilllint.model.edits import Edit, Patch
from skilllint.model.records import replace
from skilllint.skill.model import Skill, SkillFile


def with_patch(skill: Skill, patch: Patch) -> Skill:
    file = skill.files[patch.path]
    data = _edited(file, patch.edits)
    if patch.to_lf:
        data = b"\n".join(line.rstrip(b"\r") for line in data.split(b"\n"))
    return replace(skill, files={**skill.files, patch.path: replace(file, data=data)})


def _edited(file: SkillFile, edits: Iterable[Edit]) -> bytes:
    """The file's bytes after edits that don't overlap. A new line ends as the file's first one does."""
    positions = file.positions
    body = file.data.removeprefix(BOM_UTF8)
    lines = body.split(b"\n")
    line_starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    newline = "\r\n" if lines[0].endswith(b"\r") else "\n"

    def byte_offset(offset: int) -> int:
        place = positions.span(offset, offset)
        line = lines[place.line - 1]
        if line.isascii():
            return line_starts[place.line - 1] + min(place.column - 1, len(line))
        # Bytes that aren't UTF-8 have no fixed width in the text, so find the longest prefix of the right length.
        ends = range(1, len(line) + 1)
        width = bisect_right(ends, place.column - 1, key=lambda end: len(line[:end].decode(errors="replace")))
        return line_starts[place.line - 1] + width

    pieces, done = [file.data[: len(file.data) - len(body)]], 0
    for edit in sorted(edits):
        pieces += body[done : byte_offset(edit.start)], edit.text.replace("\n", newline).encode()
        done = byte_offset(edit.end)
    return b"".join([*pieces, body[done:]])
