"""One skill's share of a run. The analysis is imported only when the cache has no answer."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from skilllint.config.settings import Config
from skilllint.hosts.collection import HostedSkill, member
from skilllint.model.edits import Safety
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR, guarded, internal_error
from skilllint.model.findings import Finding, Severity, Span, Step
from skilllint.model.records import NamedTuple, replace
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


class Plan(NamedTuple):
    """What holds for every skill of a run."""

    ignores: Ignores
    cache: Cache | None = None
    fixing: Fixing | None = None


class Job(NamedTuple):
    path: Path
    config: Config
    clashes: tuple[Finding, ...] = ()  # with the other skills of the run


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
        result = _check(skill, job, plan.cache)
        if plan.fixing and any(finding.fix for finding in result.findings):
            with guarded(_place(job), faults):
                return _fix(skill, job, plan, plan.fixing, result)
        return result._replace(findings=result.findings + _as_located(faults))
    return JobResult(_as_located(faults))


def crashed(job: Job) -> JobResult:
    return JobResult(_as_located([internal_error(_place(job), "the process that was checking this skill died")]))


def _place(job: Job) -> Span:
    return Span(user_path(job.path.as_posix(), MANIFEST if os.path.isdir(job.path) else ""))


def _as_located(faults: list[Finding]) -> tuple[Located, ...]:
    return tuple(Located(**vars(fault)) for fault in faults)


def _fix(skill: Skill, job: Job, plan: Plan, fixing: Fixing, before: JobResult) -> JobResult:
    changes, failures = rewrite(skill, job.config, fixing)
    if not fixing.write:
        return before._replace(changes=changes)
    after = _check(load_for_check(job.path, plan.ignores), job, plan.cache) if changes else before
    return after._replace(fixed=(_fixable(before) - _fixable(after)).total(), failures=failures)


def _fixable(result: JobResult) -> Counter[tuple[str, str]]:
    return Counter((finding.rule, finding.span.path) for finding in result.findings if finding.fix)


def _check(skill: Skill, job: Job, cache: Cache | None) -> JobResult:
    content = content_key(skill)
    result = _lint(skill, job) if cache is None else _lint_once(skill, job, cache, content)
    findings = without_files_around(result.findings, skill)
    return result._replace(findings=tuple(replace(found, content=content) for found in findings))


def _lint_once(skill: Skill, job: Job, cache: Cache, content: str) -> JobResult:
    key = cache.key(content, os.getcwd(), job)
    if stored := cache.get(key):
        return _restored(stored)
    result = _lint(skill, job)
    if all(finding.rule != INTERNAL_ERROR for finding in result.findings):
        cache.put(key, ([vars(finding) for finding in result.findings], result.suppressed, result.member))
    return result


def _lint(skill: Skill, job: Job) -> JobResult:
    from skilllint.run.lint import judge, targets_for
    from skilllint.run.locate import locate
    from skilllint.run.other_targets import with_sparing_targets

    zipped = is_zip(job.path)  # then it is neither ours to trust nor to rewrite
    judged = judge(skill, job.config, trusted=not zipped, clashes=job.clashes)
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
