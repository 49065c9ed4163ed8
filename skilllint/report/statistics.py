"""How many findings each rule gave."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from skilllint.report.model import Located
from skilllint.report.terminal import paint


def statistics_json(findings: Sequence[Located]) -> list[dict[str, Any]]:
    """The commonest first."""
    counts = Counter((finding.rule, finding.severity) for finding in findings)
    fixable = Counter((finding.rule, finding.severity) for finding in findings if finding.fix)
    return [
        {"rule": rule, "severity": severity, "count": count, "fixable": fixable[rule, severity]}
        for (rule, severity), count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ]


def render_statistics(findings: Sequence[Located], *, colour: bool = False) -> str:
    lines = []
    for row in statistics_json(findings):
        severity = paint(f"{row['severity']:<7}", row["severity"], colour)
        fixable = f" ({row['fixable']} fixable)" if row["fixable"] else ""
        lines.append(f"{row['count']:>6}  {severity}  {row['rule']}{fixable}\n")
    return "".join(lines)
