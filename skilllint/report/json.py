"""The JSON shapes of findings. Fields may be added, never removed."""

from typing import Any

from skilllint.model.findings import Severity
from skilllint.report.model import Located, Results


def finding_json(finding: Located) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "skill": finding.skill,
        **finding.span._asdict(),
        "message": finding.message,
        "help": finding.help,
        "trace": [step._asdict() for step in finding.trace],
        "fix": finding.fix,
    }


def summary_json(results: Results) -> dict[str, Any]:
    return {
        "skills": results.skills,
        **{f"{severity}s": results.count(severity) for severity in reversed(Severity)},
        "fixed": results.fixed,
        "suppressed": results.suppressed,
        "baselined": results.baselined,
        "failures": results.failures,
        "passed_over": results.passed_over,
        "unsearched": results.unsearched,
    }


def results_json(results: Results) -> dict[str, Any]:
    return {"findings": [finding_json(finding) for finding in results.findings], "summary": summary_json(results)}
