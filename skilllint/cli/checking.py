"""The work of `skilllint check`, once its command line has been read. It needs no typer."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from skilllint.cli.output import CheckFormat, print_changes, print_results
from skilllint.config.baseline import Baselines
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.model.findings import Severity
from skilllint.model.records import replace
from skilllint.report.gathering import gathered
from skilllint.report.model import Located, Results
from skilllint.report.streams import listed, progress, warn
from skilllint.report.terminal import counted
from skilllint.run.cache import open_cache
from skilllint.run.job import JobResult, Plan
from skilllint.run.rewrite import Fixing
from skilllint.run.runner import check_skills
from skilllint.run.selection import Overrides, select_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.passed_over import skills_passed_over

_BAR_FROM = 20  # skills; fewer are done before a bar could be drawn


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"


def run_check(
    *,
    paths: list[Path] | None = None,
    target: list[str] | None = None,
    capabilities: list[str] | None = None,
    output: CheckFormat = CheckFormat.TEXT,
    fail_on: FailOn = FailOn.ERROR,
    verbose: bool = False,
    statistics: bool = False,
    fix: bool = False,
    unsafe_fixes: bool = False,
    diff: bool = False,
    config: Path | None = None,
    isolated: bool = False,
    select: list[str] | None = None,
    ignore: list[str] | None = None,
    exclude: list[str] | None = None,
    extend_exclude: list[str] | None = None,
    no_ignores: bool = False,
    baseline: Path | None = None,
    write_baseline: bool = False,
    jobs: int | None = None,
    no_cache: bool = False,
    pre_commit: bool = False,
) -> None:
    if diff and (write_baseline or output in (CheckFormat.SARIF, CheckFormat.GITHUB)):
        raise SkillError("--diff prints text or JSON, and writes no baseline")
    if statistics and output in (CheckFormat.SARIF, CheckFormat.GITHUB):
        raise SkillError(f"--statistics has no {output} form; use text or json")
    overrides = Overrides(
        config=config,
        isolated=isolated,
        targets=listed(target),
        select=listed(select),
        ignore=listed(ignore),
        exclude=listed(exclude),
        extend_exclude=listed(extend_exclude),
        capabilities=None if capabilities is None else listed(capabilities),
        no_ignores=no_ignores,
    )
    baselines = Baselines(baseline, writing=write_baseline)
    fixing = Fixing(unsafe=unsafe_fixes, write=not diff) if fix or diff else None
    plan = Plan(Ignores(hiding=not no_ignores), None if no_cache else open_cache(), fixing)
    skills = select_skills(paths or [], overrides, pre_commit=pre_commit, ignores=plan.ignores, plugins=True)
    with progress("Checking", len(skills), wanted=len(skills) >= _BAR_FROM) as advance:
        outcomes = check_skills(skills, plan, processes=jobs, advance=advance)

    found = [(*skill, outcome.findings) for skill, outcome in zip(skills, outcomes, strict=True) if not outcome.unread]
    for written in baselines.accept(found) if write_baseline else ():
        in_use = any(settings.baseline == written.file.absolute() for _, settings in skills)
        advice = "" if in_use else " Use it with --baseline, or name it as `baseline` in the configuration."
        warn(f"Wrote {counted(written.entries.total(), 'finding')} to {written.file}.{advice}")
    new = [item for skill in found for item in gathered(baselines.new_findings(*skill))]
    unchecked = skills_passed_over(plan.ignores.passed_over, [path for path, _ in skills])
    results = replace(_results(outcomes, new), passed_over=unchecked.skills, unsearched=unchecked.unsearched)
    changes = [change for outcome in outcomes for change in outcome.changes]

    for failure in results.failures:
        warn(f"error: {failure}")
    if diff:
        print_changes(changes, results, output)
    else:
        # A run must show what makes it fail.
        print_results(results, output, notes=verbose or fail_on is FailOn.NOTE, statistics=statistics)
    if results.failures:
        sys.exit(SkillError.exit_code)
    if changes or _fails(new, FailOn.NEVER if diff else fail_on):
        sys.exit(1)


def _results(outcomes: Sequence[JobResult], findings: Sequence[Located]) -> Results:
    return Results(
        findings=tuple(findings),
        skills=sum(not outcome.unread for outcome in outcomes),
        suppressed=sum(outcome.suppressed for outcome in outcomes),
        baselined=sum(len(outcome.findings) for outcome in outcomes) - len(findings),
        fixed=sum(outcome.fixed for outcome in outcomes),
        failures=tuple(failure for outcome in outcomes for failure in outcome.failures),
    )


def _fails(findings: Sequence[Located], fail_on: FailOn) -> bool:
    if fail_on is FailOn.NEVER:
        return any(finding.rule == INTERNAL_ERROR for finding in findings)
    return any(finding.severity.at_least(Severity(fail_on)) for finding in findings)
