"""The open standard, and the target of a skill that names no host."""

from collections.abc import Iterator

from skilllint.hosts import claude_code, lucia
from skilllint.hosts.standard import MAX_COMPATIBILITY, STANDARD_KEYS
from skilllint.hosts.target import Target
from skilllint.model.findings import Finding, Severity, Span
from skilllint.skill.body import manifest_positions
from skilllint.skill.metadata import SCHEMA_KEY, metadata
from skilllint.skill.model import Skill


def nested_metadata(skill: Skill) -> Iterator[Finding]:
    for key, value in metadata(skill).items():
        if isinstance(value, dict | list) and key.partition(".")[0] not in ("lucia", "skilllint"):
            message = f"the standard has only text under `metadata`, so a host may refuse or garble `{key}`"
            help = "write it as JSON text" if key == SCHEMA_KEY else "write it as one string"
            yield Finding("unportable-metadata", Severity.NOTE, skill.key_span("metadata", key), message, help)


def _findings(skill: Skill) -> Iterator[Finding]:
    yield from nested_metadata(skill)
    for span, fault, help in () if skill.header.problems else _refused_by_validator(skill):
        yield Finding("unportable-metadata", Severity.NOTE, span, f"the validator `skills-ref` refuses {fault}", help)


def _refused_by_validator(skill: Skill) -> Iterator[tuple[Span, str, str]]:
    """The standard's own validator is stricter than any host that we know."""
    fields, positions = skill.header.fields, manifest_positions(skill)
    if isinstance(fields.get("allowed-tools"), list):
        yield (
            skill.key_span("allowed-tools"),
            "a list as `allowed-tools`",
            "write one line, with spaces between the rules",
        )
    for keys, span in skill.header.value_spans.items():
        if keys[:1] == ("metadata",) and positions.written(span).startswith(("{", "[")):
            yield span, "YAML in brackets under `metadata`", "write indented lines, or put quotes around it"
            break
    if others := [key for key in fields if key in claude_code.TARGET.keys - STANDARD_KEYS]:  # others are unknown keys
        fault = f"keys outside the standard: {', '.join(f'`{key}`' for key in others)}"
        yield skill.key_span(others[0]), fault, "keep them if the skill is for a host that reads them"
    if "---" in str(fields.get("description", "")):
        yield skill.value_span("description"), "`---` in the description", "write a dash"


TARGET = Target(
    "agentskills",
    "the Agent Skills standard",
    honours_grants=True,
    limits=lucia.TARGET.limits._replace(zip_bytes=None, enforced=False),  # it sets none, so we keep to Lucia's
    max_compatibility=MAX_COMPATIBILITY,
    findings=_findings,
)
