"""Find the header in a manifest, and say what stops it from being read."""

import codecs
import re

from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.regexes import regex
from skilllint.skill.header import Header
from skilllint.skill.yaml_reader import read_yaml

_OPENING = regex(r"(\s*)---[ \t]*\n")
_CLOSING = regex(r"^---[ \t]*$", re.MULTILINE)


def read_header(path: str, data: bytes, text: str, *, whole_file: bool) -> Header:
    """The header of SKILL.md, or the whole of an Aetheris file."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Header(problems=(_invalid(path, 1, "is saved as UTF-16", "save it as UTF-8"),))
    if b"\r" in data and b"\n" not in data:
        return Header(problems=(_invalid(path, 1, "ends its lines with CR alone", "save it with LF line ends"),))
    header = read_yaml(text, path) if whole_file else _front_matter(path, text)
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        problem = _invalid(path, line, f"is not UTF-8: it has the byte 0x{data[error.start]:02X}", "save it as UTF-8")
        return header._replace(problems=(problem, *header.problems))
    return header


def _front_matter(path: str, text: str) -> Header:
    opening = _OPENING.match(text)
    if not opening:
        return Header()
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        help = "end the header with a line that is just `---`"
        return Header(problems=(_invalid(path, 1, "has a header that is never closed", help),))
    header = read_yaml(text, path, opening.end(), closing.start())
    late = [_invalid(path, 1, "has blank space before its header", "make `---` the first line")] if opening[1] else []
    return header._replace(body_line=text.count("\n", 0, closing.start()) + 2, problems=(*late, *header.problems))


def _invalid(path: str, line: int, fault: str, help: str) -> Finding:
    return Finding("invalid-header", Severity.ERROR, Span(path, line, 1, line, 1), f"{path} {fault}", help)
