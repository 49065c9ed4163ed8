"""The open standard, and the target of a skill that names no host."""

from collections.abc import Iterator

from skilllint.hosts import lucia
from skilllint.hosts.standard import MAX_COMPATIBILITY
from skilllint.hosts.target import Target
from skilllint.model.findings import Finding, Severity
from skilllint.skill.metadata import SCHEMA_KEY, metadata
from skilllint.skill.model import Skill


def nested_metadata(skill: Skill) -> Iterator[Finding]:
    for key, value in metadata(skill).items():
        if isinstance(value, dict | list) and key.partition(".")[0] not in ("lucia", "skilllint"):
            message = f"the standard has only text under `metadata`, so a host may refuse or garble `{key}`"
            help = "write it as JSON text" if key == SCHEMA_KEY else "write it as one string"
            yield Finding("unportable-metadata", Severity.NOTE, skill.key_span("metadata", key), message, help)


TARGET = Target(
    "agentskills",
    "the Agent Skills standard",
    honours_grants=True,
    limits=lucia.TARGET.limits._replace(zip_bytes=None, enforced=False),  # it sets none, so we keep to Lucia's
    max_compatibility=MAX_COMPATIBILITY,
    findings=nested_metadata,
)
