"""Between our places in a file and the editor's.

We count characters from 1, in a text with no BOM whose lines end at LF. The protocol counts from 0, in code units of
the encoding that was agreed, and also ends a line at a lone CR.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from skilllint.model.edits import Edit
from skilllint.model.findings import Span
from skilllint.server.checking import Checked
from skilllint.skill.positions import Positions, line_around


class Buffer(NamedTuple):
    """A file that is open in the editor."""

    uri: str  # in the editor's own spelling
    text: str
    version: int


class Text:
    def __init__(self, path: str, text: str, codec: PositionCodec, *, has_bom: bool = False) -> None:
        self._positions = Positions(path, text)
        self._text, self._codec = text, codec
        self._starts = [0, *(end.end() for end in re.finditer("[\r\n]", text))]
        self._bom = codec.client_num_units("\ufeff") * has_bom

    def range(self, span: Span) -> types.Range:
        """A finding about a whole file marks its first line."""
        if span == Span(span.path):
            return self.line(1)
        return self._range(self._offset(span.line, span.column), self._offset(span.end_line, span.end_column))

    def line(self, number: int) -> types.Range:
        start, end = line_around(self._text, self._offset(number, 1))
        return self._range(end - len(self._text[start:end].lstrip()), end)

    def edit(self, edit: Edit, newline: str) -> types.TextEdit:
        return types.TextEdit(self._range(edit.start, edit.end), edit.text.replace("\n", newline))

    def span(self, start: types.Position, end: types.Position) -> Span:
        return self._positions.span(self._offset_at(start), self._offset_at(end))

    def _offset(self, line: int, column: int) -> int:
        if line > self._text.count("\n") + 1:
            return len(self._text)
        start, end = line_around(self._text, self._positions.offset(max(line, 1)))
        return min(start + max(column, 1) - 1, end)

    def _range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start), self._position(max(start, end)))

    def _position(self, offset: int) -> types.Position:
        row = bisect_right(self._starts, offset) - 1
        units = self._codec.client_num_units(self._text[self._starts[row] : offset])
        return types.Position(row, units + self._bom * (row == 0))

    def _offset_at(self, position: types.Position) -> int:
        if position.line >= len(self._starts):
            return len(self._text)
        offset, left = self._starts[position.line], position.character - self._bom * (position.line == 0)
        while left > 0 and offset < len(self._text) and self._text[offset] not in "\r\n":
            left -= self._codec.client_num_units(self._text[offset])
            offset += 1
        return offset


def text_of(buffer: Buffer, codec: PositionCodec) -> Text:
    return Text("", plain(buffer.text), codec, has_bom=buffer.text.startswith("\ufeff"))


def plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


class View:
    """A checked skill, with the buffers as they were when its check began."""

    def __init__(self, checked: Checked, buffers: Mapping[Path, Buffer], codec: PositionCodec) -> None:
        self.checked = checked
        self._buffers, self._codec = buffers, codec
        self._texts: dict[str, Text] = {}

    def buffer(self, inner: str) -> Buffer | None:
        return self._buffers.get(self.checked.place(inner))

    def uri(self, inner: str) -> str:
        buffer = self.buffer(inner)
        return buffer.uri if buffer else from_fs_path(str(self.checked.place(inner))) or ""

    def text(self, inner: str) -> Text:
        if inner not in self._texts:
            file, buffer = self.checked.skill.files.get(inner), self.buffer(inner)
            has_bom = buffer is not None and buffer.text.startswith("\ufeff")
            text = file.text if file and file.is_text else ""
            self._texts[inner] = Text(inner, text, self._codec, has_bom=has_bom)
        return self._texts[inner]

    def newline(self, inner: str) -> str:
        buffer = self.buffer(inner)
        is_crlf = "\r\n" in buffer.text if buffer else b"\r\n" in self.checked.skill.files[inner].data
        return "\r\n" if is_crlf else "\n"
