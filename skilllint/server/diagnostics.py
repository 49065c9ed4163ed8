"""Findings, as the protocol's diagnostics."""

from pathlib import Path

from lsprotocol import types

from skilllint.model.findings import Severity, Step
from skilllint.report.model import Located
from skilllint.report.terminal import printable
from skilllint.server.text import View

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Hint,
}


def diagnostics(view: View) -> dict[Path, list[types.Diagnostic]]:
    by_file: dict[Path, list[types.Diagnostic]] = {}
    for finding in view.checked.findings:
        by_file.setdefault(view.checked.place(finding.inner_path), []).append(diagnostic(view, finding))
    return by_file


def diagnostic(view: View, finding: Located) -> types.Diagnostic:
    return types.Diagnostic(
        range=view.text(finding.inner_path).range(finding.span),
        message=printable(finding.message) + (finding.help and f"\nhelp: {printable(finding.help)}"),
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="skilllint",
        related_information=[_related(view, step) for step in finding.trace] or None,
    )


def _related(view: View, step: Step) -> types.DiagnosticRelatedInformation:
    inner = view.checked.inner(Path(step.path))
    place = types.Location(view.uri(inner), view.text(inner).line(step.line))
    # In a terminal the place follows these words. Here it stands apart.
    message = f"{step.message} here" if step.message.endswith(" from") else step.message
    return types.DiagnosticRelatedInformation(place, printable(message))
