"""Check many skills: from the cache where it can, and on every core where that pays."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from skilllint.config.settings import Config
from skilllint.hosts.collection import check_collection
from skilllint.model.findings import Finding
from skilllint.model.languages import language_of
from skilllint.run.job import Job, JobResult, Plan, crashed, run_job

# Work is weighed in bytes of script. Starting processes costs about as much as analysing this many.
_WORTH_SPREADING = 300_000
_SKILL_WEIGHT = 4_000

Result = TypeVar("Result")


def check_skills(
    skills: Sequence[tuple[Path, Config]],
    plan: Plan,
    *,
    processes: int | None = None,
    advance: Callable[[int], None] = lambda _: None,
) -> list[JobResult]:
    """A result for each skill, in order. `advance` is told how many more are done."""
    jobs = [Job(path, config) for path, config in skills]
    results = run_each(partial(run_job, plan), crashed, jobs, processes, advance)

    # The few skills that clash with others are checked again, so that the user's choices apply to those findings too.
    loaded = [(index, result.member) for index, result in enumerate(results) if result.member]
    clashes: dict[int, list[Finding]] = {}
    for position, finding in check_collection([member for _, member in loaded]):
        clashes.setdefault(loaded[position][0], []).append(finding)
    for index, findings in clashes.items():
        again = run_job(plan._replace(fixing=None), jobs[index]._replace(clashes=tuple(findings)))
        results[index] = results[index]._replace(findings=again.findings, suppressed=again.suppressed)
    return results


def run_each(
    work: Callable[[Job], Result],
    lost: Callable[[Job], Result],
    jobs: Sequence[Job],
    processes: int | None,
    advance: Callable[[int], None],
) -> list[Result]:
    """`work` of each job, in order. `lost` stands in for one whose process died."""
    if len(jobs) > 1 and processes != 1:
        weights = [_weight(job.path) for job in jobs]
        if processes or sum(weights) - max(weights) > _WORTH_SPREADING:
            from skilllint.run.workers import cores, spread

            if (processes := processes or cores()) > 1:
                return spread(work, jobs, weights, processes, lost, advance)
    results = []
    for job in jobs:
        results.append(work(job))
        advance(1)
    return results


def _weight(path: Path) -> int:
    """A guess that opens no file: the size of the scripts where entry points usually are."""
    weight = _SKILL_WEIGHT
    for folder in (path, path / "scripts"):
        try:
            with os.scandir(folder) as entries:
                weight += sum(entry.stat().st_size for entry in entries if language_of(entry.name, b""))
        except OSError:
            continue
    return weight
