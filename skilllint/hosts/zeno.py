"""Zeno: takes a zip with SKILL.md at its root, or a lone SKILL.md, and switches tools on for a whole profile."""

import codecs
import re
from collections.abc import Iterator

from skilllint.hosts.target import Limits, Target, never_packed
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.body import named_paths
from skilllint.skill.model import Skill

CAPABILITIES = ("Read", "Edit", "Write", "Bash")
_MAX_EDITED_DESCRIPTION = 1000


def needed_files(skill: Skill) -> list[str]:
    """The files that a lone SKILL.md would miss: those that it names, and the scripts."""
    scripts = (file.path for file in skill.files.values() if file.language and not never_packed(file))
    return sorted({*named_paths(skill), *(path for path in scripts if path.startswith("scripts/") or "/" not in path)})


def _name_fault(name: str) -> str | None:
    valid = re.fullmatch(r"[a-z][a-z0-9-]*", name)
    return None if valid else "must start with a lower-case letter, and go on with those, digits and hyphens"


def _findings(skill: Skill) -> Iterator[Finding]:
    data, top = skill.files[skill.manifest].data, Span(skill.manifest)
    if data.startswith(codecs.BOM_UTF8):
        message = "Zeno refuses a header that starts with a byte order mark (BOM)"
        yield Finding("invalid-header", Severity.ERROR, top, message, "save the file as UTF-8 without a BOM")
    if any(line.rstrip() == b"---" and line.endswith(b"\r") for line in _header_lines(skill)):
        message = "Zeno refuses a header with CRLF line ends"
        yield Finding("invalid-header", Severity.ERROR, top, message, "save the file with LF line ends")
    description = skill.header.fields.get("description")
    if isinstance(description, str) and len(description) > _MAX_EDITED_DESCRIPTION:
        message = f"Zeno takes a description of over {_MAX_EDITED_DESCRIPTION:,} characters, but not an edit to it"
        yield Finding("invalid-description", Severity.WARNING, skill.value_span("description"), message, "shorten it")


def _header_lines(skill: Skill) -> list[bytes]:
    count = skill.header.body_line - 1
    return skill.files[skill.manifest].data.split(b"\n", count)[:count]


TARGET = Target(
    "zeno",
    "Zeno",
    limits=Limits(files=500, file_bytes=1_000_000, total_bytes=5_000_000, counts_manifest=True),
    top_folder=False,
    name_fault=_name_fault,
    name_is_folder=False,
    max_description=None,
    duplicate_harm="Zeno refuses the second",
    findings=_findings,
)
