"""Check many skills: from the cache where it can, and on every core where that pays."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from skilllint.config.settings import Config
from skilllint.hosts.collection import check_collection
from skilllint.model.findings import Finding
from skilllint.run.job import Job, JobResult, Plan, Shared, crashed, from_cache, run_job, with_clashes

_WORTH_SPREADING = 60_000  # bytes of script besides those of the heaviest skill
_MOST_TO_LOOK_UP = 200  # with more skills, even reading them all is worth spreading
_MISSES_AHEAD = 4  # once misses outnumber hits by so many, the run is taken to be a cold one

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
    plan = plan._replace(shared=Shared()) if len(jobs) > 1 or plan.fixing else plan
    known = {} if processes else _looked_up(plan, jobs)
    advance(len(known))
    left = [job for index, job in enumerate(jobs) if index not in known]
    fresh = iter(run_each(partial(run_job, plan), crashed, left, processes, advance))
    results = [known[index] if index in known else next(fresh) for index in range(len(jobs))]

    loaded = [(index, result.member) for index, result in enumerate(results) if result.member]
    clashes: dict[int, list[Finding]] = {}
    for position, finding in check_collection([member for _, member in loaded]):
        clashes.setdefault(loaded[position][0], []).append(finding)
    for index, findings in clashes.items():
        results[index] = with_clashes(plan, jobs[index], results[index], findings)
    return results


def _looked_up(plan: Plan, jobs: Sequence[Job]) -> dict[int, JobResult]:
    """What the cache answers, so that no process is started for it. Starting one takes longer than many answers."""
    known: dict[int, JobResult] = {}
    if plan.cache and not plan.fixing and 1 < len(jobs) <= _MOST_TO_LOOK_UP:
        for index, job in enumerate(jobs):
            if index - 2 * len(known) >= _MISSES_AHEAD:
                break
            if result := from_cache(plan, plan.cache, job):
                known[index] = result
    return known


def run_each(
    work: Callable[[Job], Result],
    lost: Callable[[Job], Result],
    jobs: Sequence[Job],
    processes: int | None,
    advance: Callable[[int], None],
) -> list[Result]:
    """`work` of each job, in order. `lost` stands in for one whose process died."""
    if len(jobs) > 1 and processes != 1:
        from skilllint.run.scheduling import lots_of

        lots = lots_of([job.path for job in jobs])
        weights = [lot.weight for lot in lots]
        if processes or sum(weights) - max(weights) > _WORTH_SPREADING:
            from skilllint.run.workers import cores, spread

            if (processes := processes or cores()) > 1:
                return spread(work, jobs, lots, processes, lost, advance)
    results = []
    for job in jobs:
        results.append(work(job))
        advance(1)
    return results
