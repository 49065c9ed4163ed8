"""Find the header in a manifest, and say what stops it from being read."""

import codecs
import re

from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.document import read_document
from skilllint.skill.model import Header, Skill, SkillFile

_OPENING = re.compile(r"(\s*)---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*$", re.MULTILINE)


def read_header(skill: Skill) -> Header:
    """The header of SKILL.md, or the whole of an Aetheris file."""
    file = skill.files[skill.manifest]
    if file.data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return Header(problems=(_invalid(file, 1, "is saved as UTF-16", "save it as UTF-8"),))
    if b"\r" in file.data and b"\n" not in file.data:
        return Header(problems=(_invalid(file, 1, "ends its lines with CR alone", "save it with LF line ends"),))
    header = read_document(file.text, file.path) if skill.is_aetheris else _front_matter(file)
    try:
        file.data.decode()
    except UnicodeDecodeError as error:
        line = file.data.count(b"\n", 0, error.start) + 1
        problem = _invalid(
            file, line, f"is not UTF-8: it has the byte 0x{file.data[error.start]:02X}", "save it as UTF-8"
        )
        return header._replace(problems=(problem, *header.problems))
    return header


def _front_matter(file: SkillFile) -> Header:
    opening = _OPENING.match(file.text)
    if not opening:
        return Header()
    closing = _CLOSING.search(file.text, opening.end())
    if not closing:
        help = "end the header with a line that is just `---`"
        return Header(problems=(_invalid(file, 1, "has a header that is never closed", help),))
    header = read_document(file.text, file.path, opening.end(), closing.start())
    late = [_invalid(file, 1, "has blank space before its header", "make `---` the first line")] if opening[1] else []
    return header._replace(body_line=file.text.count("\n", 0, closing.start()) + 2, problems=(*late, *header.problems))


def _invalid(file: SkillFile, line: int, fault: str, help: str) -> Finding:
    return Finding("invalid-header", Severity.ERROR, Span(file.path, line, 1, line, 1), f"{file.path} {fault}", help)
