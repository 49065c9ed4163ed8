"""The cells and sentences that every format of an audit shares."""

from collections import Counter
from collections.abc import Sequence

from skilllint.model.findings import Severity
from skilllint.report.audit.model import Audit
from skilllint.report.terminal import counted

NEEDS_STYLES = {"destructive": "error", "unknown": "note", "change": "warning", "read": "good"}


def name_of(audit: Audit) -> str:
    return audit.name if audit.kind == "skill" else f"{audit.name} ({audit.kind})"


def findings_of(audit: Audit) -> str:
    counts = ((audit.count(severity), severity) for severity in (Severity.ERROR, Severity.WARNING))
    return ", ".join(counted(count, severity) for count, severity in counts if count)


def tiers_of(audit: Audit) -> str:
    return f"declares {audit.declared or 'no tier'}, needs {audit.needs}"


def totals(audits: Sequence[Audit]) -> str:
    kinds = Counter(audit.kind for audit in audits)
    needs = Counter(audit.needs for audit in audits)
    units = " and ".join(counted(kinds[kind], kind) for kind in sorted(kinds, reverse=True))
    return f"Audited {units}: {', '.join(f'{needs[tier]:,} {tier}' for tier in NEEDS_STYLES if needs[tier])}."


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else f"{text[: width - 1]}…"
