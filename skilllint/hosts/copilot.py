"""GitHub Copilot CLI: needs no key in a header, but reads it strictly."""

from collections.abc import Iterator

from skilllint.hosts.standard import length_fault
from skilllint.hosts.target import Target
from skilllint.model.findings import Finding, Severity
from skilllint.skill.model import Skill


def _findings(skill: Skill) -> Iterator[Finding]:
    if isinstance(skill.header.fields.get("argument-hint"), list | dict):
        message = "YAML doesn't read this `argument-hint` as text, so Copilot refuses the skill"
        yield Finding(
            "invalid-header", Severity.ERROR, skill.value_span("argument-hint"), message, "put quotes around it"
        )


TARGET = Target(
    "copilot",
    "Copilot CLI",
    required=(),
    name_fault=length_fault,
    name_is_folder=False,
    findings=_findings,
)
