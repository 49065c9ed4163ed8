"""Workflow commands that GitHub Actions shows as annotations."""

from collections import Counter
from collections.abc import Sequence

from skilllint.model.findings import Severity
from skilllint.report.model import Located
from skilllint.report.terminal import printable
from skilllint.report.text import explanation

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_MOST_SHOWN = 10  # of each severity, in one step


def render_annotations(findings: Sequence[Located]) -> str:
    unshown = sum(max(count - _MOST_SHOWN, 0) for count in Counter(each.severity for each in findings).values())
    remark = f"GitHub annotates {_MOST_SHOWN} findings of each severity, so {unshown:,} are only in this log.\n"
    return "".join(map(_annotation, findings)) + (remark if unshown else "")


def _annotation(finding: Located) -> str:
    span = finding.span
    properties: dict[str, object] = {"file": span.path, "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:  # GitHub refuses columns on several lines.
        properties |= {"col": span.column, "endColumn": span.end_column}
    properties["title"] = f"skilllint ({finding.rule})"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    # The log shows the message alone, so it repeats the place.
    lines = (f"{span.path}:{span.line}:{span.column}: {finding.message}", *explanation(finding))
    return f"::{_COMMANDS[finding.severity]} {listed}::{'%0A'.join(map(_data, lines))}\n"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
