"""`skilllint check`."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import typer

from skilllint.cli.checking import FailOn, run_check
from skilllint.cli.output import CheckFormat
from skilllint.config.baseline import DEFAULT_FILE
from skilllint.hosts import TARGETS
from skilllint.report.console import ConfigOption, IsolatedOption
from skilllint.report.hook_words import HookCommand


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
    run_check(
        paths=paths,
        target=target,
        capabilities=capabilities,
        output=output,
        fail_on=fail_on,
        verbose=verbose,
        statistics=statistics,
        fix=fix,
        unsafe_fixes=unsafe_fixes,
        diff=diff,
        config=config,
        isolated=isolated,
        select=select,
        ignore=ignore,
        exclude=exclude,
        extend_exclude=extend_exclude,
        no_ignores=no_ignores,
        baseline=baseline,
        write_baseline=write_baseline,
        jobs=jobs,
        no_cache=no_cache,
        pre_commit=pre_commit,
    )
