"""Print what `check` found, in the format that was asked for."""

from collections.abc import Sequence
from enum import StrEnum

from skilllint.model.faults import INTERNAL_ERROR
from skilllint.model.findings import Severity
from skilllint.report.gathering import without_copies
from skilllint.report.model import Results
from skilllint.report.streams import print_json, use_colour, warn, write
from skilllint.report.terminal import counted
from skilllint.report.text import render_concise, render_findings, render_summary, render_target_advice
from skilllint.run.rewrite import FixedFile


class CheckFormat(StrEnum):
    TEXT = "text"
    CONCISE = "concise"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


def print_results(results: Results, output: CheckFormat, *, notes: bool, statistics: bool) -> None:
    if output is CheckFormat.SARIF:
        from skilllint.report.sarif import sarif_log

        print_json(sarif_log(results))
        return
    if output is CheckFormat.JSON:
        from skilllint.report.json import results_json
        from skilllint.report.statistics import statistics_json

        print_json(results_json(results) | ({"statistics": statistics_json(results.findings)} if statistics else {}))
        return
    shown = [finding for finding in results.findings if notes or finding.severity is not Severity.NOTE]
    if statistics:
        from skilllint.report.statistics import render_statistics

        write(render_statistics(results.findings, colour=use_colour()))
    elif output is CheckFormat.GITHUB:
        from skilllint.report.github import render_annotations

        write(render_annotations(shown))
    elif output is CheckFormat.CONCISE:
        write(render_concise(shown, colour=use_colour()))
    else:
        write(render_findings(without_copies(shown), colour=use_colour()))
    write(render_summary(results, notes_shown=notes or statistics) + render_target_advice(results))


def print_changes(changes: Sequence[FixedFile], results: Results, output: CheckFormat) -> None:
    from skilllint.report.diff import render_diff
    from skilllint.report.json import results_json

    if output is CheckFormat.JSON:
        diffs = [{"path": change.path, "diff": render_diff(*change)} for change in changes]
        print_json(results_json(results) | {"diffs": diffs})
        return
    write("".join(render_diff(*change, colour=use_colour()) for change in changes))
    # Only the patch goes to stdout, so that it can be piped to `git apply`.
    faults = render_concise(finding for finding in results.findings if finding.rule == INTERNAL_ERROR)
    warn(faults + (f"Would change {counted(len(changes), 'file')}." if changes else "Nothing to fix."))
