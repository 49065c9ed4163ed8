"""Codex: needs only a description, and forgives a missing pair of quotes."""

import codecs
from collections.abc import Iterator

from skilllint.hosts.standard import forgive_colons, length_fault
from skilllint.hosts.target import Target
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.model import Skill


def _findings(skill: Skill) -> Iterator[Finding]:
    file, top = skill.files[skill.manifest], Span(skill.manifest)
    if file.data.startswith(codecs.BOM_UTF8):
        message = "Codex refuses a header that starts with a byte order mark (BOM)"
        yield Finding("invalid-header", Severity.ERROR, top, message, "save the file as UTF-8 without a BOM")
    if file.link:
        message = f"Codex passes over a skill whose {skill.manifest} is a link"
        yield Finding("linked-file", Severity.ERROR, top, message, "put the file in its place, or link the folder")


TARGET = Target(
    "codex",
    "Codex",
    required=("description",),
    name_fault=length_fault,
    name_is_folder=False,
    weigh=forgive_colons,
    findings=_findings,
)
