"""One skill as an audit shows it, with all that this takes without the skill at hand."""

from collections.abc import Mapping
from typing import Any

from skilllint.model.abilities import UNKNOWN_TIER, Abilities
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import dataclass, field
from skilllint.report.model import Located

_AROUND = 2  # lines of source on each side of a place
_LONGEST_PLACE = 8  # lines
_NEEDS = ("read", "change", UNKNOWN_TIER, "destructive")  # from the least risk to the most
_ALARMS = frozenset({"secret-leak", "remote-code", "hidden-text"})
_BROKEN_PROMISES = frozenset({"write-in-read-tier", "shell-injection", "broad-grant", "unasked-write"})


@dataclass(frozen=True)
class Audit:
    name: str
    path: str  # the user's
    kind: str  # "skill" or "plugin"
    declared: str | None
    needs: str
    abilities: Abilities
    findings: tuple[Located, ...] = ()  # errors, then warnings
    source: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # the lines around each place, by file

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def lines_around(self, span: Span) -> list[tuple[int, str]]:
        lines = self.source.get(span.path, {})
        return [(number, lines[number]) for number in numbers_around(span) if number in lines]

    def fields(self) -> dict[str, dict[str, list[Span]]]:
        """The places of its abilities, and of its findings as one more field."""
        findings: dict[str, list[Span]] = {}
        for finding in self.findings:
            findings.setdefault(headline(finding), []).append(inner_span(finding))
        return {**self.abilities.places(), "findings": findings}

    @property
    def risk(self) -> tuple[int, ...]:
        """Orders skills. A fault in the header, however grave for its host, is no risk."""
        errors = {finding.rule for finding in self.findings if finding.severity is Severity.ERROR}
        texts = self.abilities.texts()
        return (
            len(errors & _ALARMS),
            len(errors & _BROKEN_PROMISES),
            any(finding.rule == "reads-credentials" for finding in self.findings),
            _NEEDS.index(self.needs),
            *(len(texts[name]) for name in ("privileges", "automatic", "secrets", "grants", "hosts", "unknown")),
            len(texts["writes"]),
            len(texts["suggests"]),
        )


def numbers_around(span: Span) -> range:
    """The lines that are shown for a place. A whole file has none."""
    last = min(max(span.line, span.end_line), span.line + _LONGEST_PLACE - 1)
    return range(0) if span == Span(span.path) else range(span.line - _AROUND, last + _AROUND + 1)


def headline(finding: Finding) -> str:
    return f"{finding.severity}[{finding.rule}]: {finding.message}"


def place(span: Span) -> str:
    return span.path if span == Span(span.path) else f"{span.path}:{span.line}"


def inner_span(finding: Located) -> Span:
    return finding.span._replace(path=finding.inner_path or finding.span.path)


def audit_json(audit: Audit) -> dict[str, Any]:
    return {
        "name": audit.name,
        "path": audit.path,
        "kind": audit.kind,
        "declared": audit.declared,
        "needs": audit.needs,
        **audit.abilities.texts(),
        "findings": {severity.value: audit.count(severity) for severity in (Severity.ERROR, Severity.WARNING)},
    }
