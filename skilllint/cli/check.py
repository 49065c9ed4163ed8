"""`skilllint check`."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer

from skilllint.cli.output import CheckFormat, print_changes, print_results
from skilllint.config.baseline import DEFAULT_FILE, Baselines
from skilllint.hosts import TARGETS
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.model.findings import Severity
from skilllint.report.console import ConfigOption, IsolatedOption, listed, progress, warn
from skilllint.report.gathering import gathered
from skilllint.report.hook_words import HookCommand
from skilllint.report.model import Located, Results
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


class CheckCommand(HookCommand):
    """Reads `--write-baseline FILE` as well as the bare flag. Typer has no option whose value may be left out."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [*_with_baseline_spelt_out(args)])


def _with_baseline_spelt_out(words: list[str]) -> Iterator[str]:
    for word, following in pairwise([*words, ""]):
        flag, equals, file = word.partition("=")
        name = os.path.basename(following)
        names_file = (name.endswith(".json") or "baseline" in name) and not following.startswith("-")
        if flag == "--write-baseline" and equals:
            yield from (flag, "--baseline", file)
        elif flag == "--write-baseline" and names_file and not os.path.isdir(following):
            yield from (flag, "--baseline")
        else:
            yield word


def _names(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False)


_PATHS = typer.Argument(help="Repositories, skills, zips, or any file in a skill. Default: the working directory.")
_TARGET = _names("--target", "HOST", f"Check for this host; may be repeated. One of {', '.join(TARGETS)}.")
_CAPABILITIES = _names("--capabilities", "NAMES", "The tools that are switched on in Zeno, such as Read,Bash.")
_SELECT = _names("--select", "RULES", "Report only these rules or families, whatever the configuration says.")
_IGNORE = _names("--ignore", "RULES", "Don't report these rules or families.")
_EXCLUDE = _names("--exclude", "PATTERNS", "Pass over these paths, in place of the configuration's `exclude`.")
_EXTEND_EXCLUDE = _names("--extend-exclude", "PATTERNS", "Pass over these paths as well.")
_NO_IGNORES = typer.Option("--no-ignores", help="Show what comments, the configuration and ignore files hide.")
_FORMAT = typer.Option("--format", "--output-format", help="How to print the findings.")
_FAIL_ON = typer.Option(help="Exit with 1 if a finding is at least this severe.")
_VERBOSE = typer.Option("--verbose", "-v", help="Show notes too.")
_STATISTICS = typer.Option("--statistics", help="Count the findings of each rule.")
_FIX = typer.Option("--fix", help="Apply the safe fixes.")
_UNSAFE = typer.Option("--unsafe-fixes", help="With --fix or --diff: include fixes that can change behaviour.")
_DIFF = typer.Option("--diff", help="Print the fixes as a diff and change nothing. Exits with 1 if there are any.")
_BASELINE = typer.Option(
    metavar="FILE", help="Report only findings that are not in this file, in place of the configured one."
)
_WRITE = typer.Option(
    "--write-baseline",
    help=f"Accept today's findings into the FILE.json that follows, the configured one, or {DEFAULT_FILE}.",
)
_JOBS = typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. Default: every core on large inputs.")
_NO_CACHE = typer.Option("--no-cache", help="Neither read nor write the cache.")
_PRE_COMMIT = typer.Option("--pre-commit", help="PATHS are a commit's files: add its deletions, pass if in no skill.")


def check(
    paths: Annotated[list[Path] | None, _PATHS] = None,
    target: Annotated[list[str] | None, _TARGET] = None,
    capabilities: Annotated[list[str] | None, _CAPABILITIES] = None,
    output: Annotated[CheckFormat, _FORMAT] = CheckFormat.TEXT,
    fail_on: Annotated[FailOn, _FAIL_ON] = FailOn.ERROR,
    verbose: Annotated[bool, _VERBOSE] = False,
    statistics: Annotated[bool, _STATISTICS] = False,
    fix: Annotated[bool, _FIX] = False,
    unsafe_fixes: Annotated[bool, _UNSAFE] = False,
    diff: Annotated[bool, _DIFF] = False,
    config: ConfigOption = None,
    isolated: IsolatedOption = False,
    select: Annotated[list[str] | None, _SELECT] = None,
    ignore: Annotated[list[str] | None, _IGNORE] = None,
    exclude: Annotated[list[str] | None, _EXCLUDE] = None,
    extend_exclude: Annotated[list[str] | None, _EXTEND_EXCLUDE] = None,
    no_ignores: Annotated[bool, _NO_IGNORES] = False,
    baseline: Annotated[Path | None, _BASELINE] = None,
    write_baseline: Annotated[bool, _WRITE] = False,
    jobs: Annotated[int | None, _JOBS] = None,
    no_cache: Annotated[bool, _NO_CACHE] = False,
    pre_commit: Annotated[bool, _PRE_COMMIT] = False,
) -> None:
    """Check skills against their headers and their hosts.

    Exits with 0 if nothing reaches --fail-on, 1 if something does, and 2 for bad usage or unreadable input.
    """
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
        raise typer.Exit(SkillError.exit_code)
    if changes or _fails(new, FailOn.NEVER if diff else fail_on):
        raise typer.Exit(1)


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
