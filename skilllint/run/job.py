"""One skill's share of a run. The analysis is imported only when the cache has no answer."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skilllint.config.settings import Config
from skilllint.hosts.collection import HostedSkill, member
from skilllint.model.edits import Safety
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR, guarded, internal_error
from skilllint.model.findings import Finding, Severity, Span, Step
from skilllint.model.records import NamedTuple, replace
from skilllint.model.regexes import import_with_deferred_patterns
from skilllint.report.model import Excerpt, Located
from skilllint.report.paths import user_path
from skilllint.run.cache import Cache
from skilllint.run.context import config_for_place, without_files_around
from skilllint.run.rewrite import FixedFile, Fixing, rewrite
from skilllint.skill.discovery import ZIP_SUFFIXES
from skilllint.skill.fingerprint import content_key
from skilllint.skill.ignores import Ignores
from skilllint.skill.misnamed import load_for_check
from skilllint.skill.model import MANIFEST, Skill

if TYPE_CHECKING:
    from skilllint.run.follower import Follower


class Shared:
    """What a process keeps from one check of a run to the next."""

    @cached_property
    def follower(self) -> "Follower":
        from skilllint.run.sharing import SharingFollower

        return SharingFollower()


class Plan(NamedTuple):
    """What holds for every skill of a run."""

    ignores: Ignores
    cache: Cache | None = None
    fixing: Fixing | None = None
    shared: Shared | None = None  # None where there is only one check


class Job(NamedTuple):
    path: Path
    config: Config


class JobResult(NamedTuple):
    findings: tuple[Located, ...] = ()  # not yet `gathered`, so that a baseline can answer for each
    suppressed: int = 0
    member: HostedSkill | None = None  # None if the skill was not checked
    changes: tuple[FixedFile, ...] = ()
    fixed: int = 0
    failures: tuple[str, ...] = ()

    @property
    def unread(self) -> bool:
        return bool(self.failures) and self.member is None


def is_zip(path: Path) -> bool:
    return path.suffix.lower() in ZIP_SUFFIXES and not os.path.isdir(path)


def run_job(plan: Plan, job: Job) -> JobResult:
    """Never raises: one skill's trouble must not hide the others' findings."""
    faults: list[Finding] = []
    with guarded(_place(job), faults):
        try:
            skill = load_for_check(job.path, plan.ignores)
        except SkillError as error:
            return JobResult(failures=(str(error),))
        job = job._replace(config=config_for_place(job.path, skill, job.config))
        result = _check(skill, job, plan)
        if plan.fixing and any(finding.fix for finding in result.findings):
            with guarded(_place(job), faults):
                return _fix(skill, job, plan, plan.fixing, result)
        return result._replace(findings=result.findings + _as_located(faults))
    return JobResult(_as_located(faults))


def from_cache(plan: Plan, cache: Cache, job: Job) -> JobResult | None:
    """None if it takes more than the cache. `run_job` then meets any trouble again, and reports it."""
    with guarded(_place(job), []), suppress(SkillError):
        skill = load_for_check(job.path, plan.ignores)
        job, content = job._replace(config=config_for_place(job.path, skill, job.config)), content_key(skill)
        if stored := cache.get(_key(cache, content, job)):
            return _in_its_place(_restored(stored), skill, content)
    return None


def with_clashes(plan: Plan, job: Job, result: JobResult, clashes: Sequence[Finding]) -> JobResult:
    """Add the findings that came from comparing a skill with the others of the run."""
    faults: list[Finding] = []
    with guarded(_place(job), faults):
        try:
            skill = load_for_check(job.path, plan.ignores)
        except SkillError as error:
            return result._replace(failures=(*result.failures, str(error)))
        job, content = job._replace(config=config_for_place(job.path, skill, job.config)), content_key(skill)
        shown, suppressed, withdrawn = _judge_clashes(clashes, skill, job, plan.cache, content)
        gone = set(map(_order, withdrawn))
        findings = [found for found in result.findings if _order(found) not in gone]
        findings += (replace(found, content=content) for found in shown)
        return result._replace(findings=tuple(sorted(findings, key=_order)), suppressed=result.suppressed + suppressed)
    return result._replace(findings=result.findings + _as_located(faults))


def _judge_clashes(
    clashes: Sequence[Finding], skill: Skill, job: Job, cache: Cache | None, content: str
) -> tuple[Iterable[Located], int, Iterable[Located]]:
    key = _key(cache, content, job, clashes) if cache else ""
    if cache and (stored := cache.get(key)):
        return map(_finding, stored[0]), stored[1], map(_finding, stored[2])
    from skilllint.run.clashes import judge_clashes

    judged = judge_clashes(clashes, skill, job.config, trusted=not is_zip(job.path))
    if cache:
        cache.put(key, ([*map(vars, judged.shown)], judged.suppressed, [*map(vars, judged.withdrawn)]))
    return judged


def _order(found: Located) -> tuple[Span, str, str]:
    return found.span._replace(path=found.inner_path), found.rule, found.message


def crashed(job: Job) -> JobResult:
    return JobResult(_as_located([internal_error(_place(job), "the process that was checking this skill died")]))


def _place(job: Job) -> Span:
    return Span(user_path(job.path.as_posix(), MANIFEST if os.path.isdir(job.path) else ""))


def _as_located(faults: list[Finding]) -> tuple[Located, ...]:
    return tuple(Located(**vars(fault)) for fault in faults)


def _fix(skill: Skill, job: Job, plan: Plan, fixing: Fixing, before: JobResult) -> JobResult:
    changes, failures = rewrite(skill, job.config, fixing, _follower(plan))
    if not fixing.write:
        return before._replace(changes=changes)
    after = _check(load_for_check(job.path, plan.ignores), job, plan) if changes else before
    return after._replace(fixed=(_fixable(before) - _fixable(after)).total(), failures=failures)


def _fixable(result: JobResult) -> Counter[tuple[str, str]]:
    return Counter((finding.rule, finding.span.path) for finding in result.findings if finding.fix)


def _check(skill: Skill, job: Job, plan: Plan) -> JobResult:
    content = content_key(skill)
    result = _lint(skill, job, plan) if plan.cache is None else _lint_once(skill, job, plan, plan.cache, content)
    return _in_its_place(result, skill, content)


def _key(cache: Cache, content: str, job: Job, *more: object) -> str:
    return cache.key(content, os.getcwd(), job, *more)


def _in_its_place(result: JobResult, skill: Skill, content: str) -> JobResult:
    findings = without_files_around(result.findings, skill)
    return result._replace(findings=tuple(replace(found, content=content) for found in findings))


def _lint_once(skill: Skill, job: Job, plan: Plan, cache: Cache, content: str) -> JobResult:
    key = _key(cache, content, job)
    if stored := cache.get(key):
        return _restored(stored)
    result = _lint(skill, job, plan)
    if all(finding.rule != INTERNAL_ERROR for finding in result.findings):
        cache.put(key, ([vars(finding) for finding in result.findings], result.suppressed, result.member))
    return result


def _follower(plan: Plan) -> "Follower":
    from skilllint.run.follower import AFRESH

    return plan.shared.follower if plan.shared else AFRESH


def _lint(skill: Skill, job: Job, plan: Plan) -> JobResult:
    from skilllint.run.lint import judge, targets_for
    from skilllint.run.locate import locate
    from skilllint.run.other_targets import with_sparing_targets

    import_with_deferred_patterns("yaml")
    zipped = is_zip(job.path)  # then it is neither ours to trust nor to rewrite
    judged = judge(skill, job.config, trusted=not zipped, follower=_follower(plan))
    findings = locate(judged.findings, skill, judged.secrets)
    findings = tuple(replace(found, fix=None) for found in findings) if zipped else findings
    findings = findings if job.config.targets else with_sparing_targets(findings, skill)
    return JobResult(findings, judged.suppressed, member(skill, targets_for(skill, job.config)))


def _restored(stored: Any) -> JobResult:
    findings, suppressed, (name, root, name_span, targets) = stored
    return JobResult(
        tuple(map(_finding, findings)), suppressed, HostedSkill(name, root, Span(*name_span), tuple(targets))
    )


def _finding(fields: dict[str, Any]) -> Located:
    typed: dict[str, Any] = {
        "severity": Severity(fields["severity"]),
        "span": Span(*fields["span"]),
        "trace": tuple(Step(*step) for step in fields["trace"]),
        "spared_by": tuple(fields["spared_by"]),
        "copies": (),
        "fix": fields["fix"] and Safety(fields["fix"]),
        "excerpt": fields["excerpt"] and Excerpt(*fields["excerpt"]),
    }
    return Located(**fields | typed)
