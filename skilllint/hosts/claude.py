"""The Skills API and claude.ai, which refuse what the standard doesn't define."""

from collections.abc import Iterator

from skilllint.hosts import standard
from skilllint.hosts.agentskills import nested_metadata
from skilllint.hosts.target import Limits, Target
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.regexes import regex
from skilllint.skill.model import Skill

_RESERVED_WORDS = ("anthropic", "claude")
_REPORTED_MOST_FILES = 200
_XML_TAG = regex(r"</?[A-Za-z][^<>]*>")


def _name_fault(name: str) -> str | None:
    word = next((word for word in _RESERVED_WORDS if word in name), None)
    return f"holds the reserved word `{word}`" if word else standard.name_fault(name)


def _drop_reason(path: str) -> str | None:
    if path.startswith(".claude-plugin/"):
        return "describes a plugin, which claude.ai is reported to refuse in a skill"
    return "is left out by Anthropic's packager" if path.startswith("evals/") or path.endswith(".pyc") else None


def _findings(skill: Skill) -> Iterator[Finding]:
    description, span = skill.header.fields.get("description"), skill.value_span("description")
    if isinstance(description, str) and (tag := _XML_TAG.search(description)):
        message = f"Claude refuses a description with an XML tag such as `{tag[0]}`"
        yield Finding("invalid-description", Severity.ERROR, span, message, "remove the angle brackets")
    elif isinstance(description, str) and ("<" in description or ">" in description):
        message = "Anthropic's validator refuses a description with `<` or `>`"
        yield Finding("invalid-description", Severity.WARNING, span, message, "say it in words")
    if (count := len(TARGET.pack(skill).files)) > _REPORTED_MOST_FILES:
        message = f"the skill has {count} files; claude.ai is reported to take at most {_REPORTED_MOST_FILES}"
        yield Finding(
            "too-many-files", Severity.WARNING, Span(skill.manifest), message, "merge files, or split the skill"
        )
    yield from nested_metadata(skill)


TARGET: Target = Target(
    "claude",
    "Claude",
    limits=Limits(total_bytes=30_000_000 - 1),  # "under 30 MB"
    drop_reason=_drop_reason,
    refuses_other_keys=True,
    name_fault=_name_fault,
    max_compatibility=standard.MAX_COMPATIBILITY,
    findings=_findings,
)
