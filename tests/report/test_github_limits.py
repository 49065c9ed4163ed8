from skilllint.model.findings import Severity, Span
from skilllint.report import sarif
from skilllint.report.github import render_annotations
from skilllint.report.model import Located, Results


def several(count, severity):
    return tuple(Located("unknown-key", severity, Span("SKILL.md", line), "A key") for line in range(1, count + 1))


def test_sarif_keeps_the_gravest_results_and_says_so(monkeypatch):
    monkeypatch.setattr(sarif, "MAX_RESULTS", 3)
    (run,) = sarif.sarif_log(Results(several(3, Severity.NOTE) + several(2, Severity.ERROR)))["runs"]
    assert [result["level"] for result in run["results"]] == ["error", "error", "note"]
    assert "3 of 5" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_the_log_says_how_many_findings_get_no_annotation():
    assert "only in this log" not in render_annotations(several(10, Severity.ERROR) + several(10, Severity.WARNING))
    assert render_annotations(several(13, Severity.ERROR)).endswith("so 3 are only in this log.\n")
