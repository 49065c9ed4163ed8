"""Audits skills as a stranger's: nothing that came with one speaks in its favour."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from skilllint.config.settings import Config, load_config
from skilllint.model.abilities import UNKNOWN_TIER, Abilities, Ability
from skilllint.model.errors import SkillError
from skilllint.model.faults import INTERNAL_ERROR, guarded
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import replace
from skilllint.report.audit.model import Audit, inner_span, numbers_around
from skilllint.report.audit.wording import clipped
from skilllint.report.paths import user_path
from skilllint.run.abilities import abilities_of, needed_tier
from skilllint.run.job import Job, Shared
from skilllint.run.lint import Report, lint_skill
from skilllint.run.runner import run_each
from skilllint.skill.discovery import enclosing_skill, find_skills
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill
from skilllint.skill.metadata import declared_tier
from skilllint.skill.model import MANIFEST, Skill
from skilllint.skill.paths import is_env_file
from skilllint.skill.tokens import without_tokens

_LONGEST_LINE = 240


def every_skill(paths: Sequence[Path], *, needed: bool) -> list[Path]:
    skills = find_skills(paths, ignores=Ignores(hiding=False), plugins=True)  # a host loads one whatever git says
    if needed and not skills:
        places = ", ".join(path.as_posix() for path in paths)
        raise SkillError(f"no skill found in {places}; `--installed` looks where the hosts keep theirs")
    return skills


def auditor_config(explicit: Path | None, *, isolated: bool) -> Config:
    """That of the working directory, unless it lies in a skill. One beside the skills may have come with them."""
    if isolated and explicit:
        raise SkillError("give --config or --isolated, not both")
    start = Path.cwd()
    while around := enclosing_skill(start / MANIFEST):
        if around == (start := around.parent):
            break
    return Config() if isolated else load_config(start, explicit)


def audit_skills(
    paths: Sequence[Path], config: Config, processes: int | None = None, advance: Callable[[int], None] = lambda _: None
) -> list[Audit]:
    """The riskiest first."""
    audits = run_each(_Auditor(), _lost, [Job(path, config) for path in paths], processes, advance)
    return sorted(
        sorted(audits, key=lambda audit: (audit.name, audit.path)), key=lambda audit: audit.risk, reverse=True
    )


def audit_of(skill: Skill, report: Report, config: Config) -> Audit:
    abilities = abilities_of(skill, report.facts, config.catalogue)
    faults = [Ability(found.message, inner_span(found)) for found in report.findings if found.rule == INTERNAL_ERROR]
    abilities = replace(abilities, unknown=(*abilities.unknown, *faults))
    findings = [
        found for level in (Severity.ERROR, Severity.WARNING) for found in report.findings if found.severity is level
    ]
    spans = [ability.span for field in abilities.by_field().values() for ability in field]
    tier = declared_tier(skill)
    return Audit(
        skill.name,
        user_path(skill.root, skill.manifest if skill.is_aetheris else ""),
        skill.kind,
        None if tier is None else tier.label,
        needed_tier(report.facts, abilities),
        abilities,
        tuple(findings),
        _source(skill, [*spans, *(inner_span(found) for found in findings if found.rule != "secret")]),
    )


class _Auditor:
    """Asks git about each repository once, and follows the copies of a script once."""

    def __init__(self) -> None:
        self._ignores = Ignores(hiding=False)
        self._shared = Shared()

    def __call__(self, job: Job) -> Audit:
        faults: list[Finding] = []
        with guarded(Span(MANIFEST), faults):
            try:
                skill = load_skill(job.path, self._ignores)
            except SkillError as error:
                return _unread(job.path, str(error))
            report = lint_skill(skill, job.config, trusted=False, follower=self._shared.follower)
            audit = audit_of(skill, report, job.config)
            return audit if skill.is_plugin else replace(audit, path=user_path(job.path.as_posix(), ""))
        return _unread(job.path, faults[0].message)


def _lost(job: Job) -> Audit:
    return _unread(job.path, "the process that was analysing it died")


def _unread(path: Path, reason: str) -> Audit:
    abilities = Abilities(unknown=(Ability(reason, Span(MANIFEST)),))
    name = os.path.basename(os.path.abspath(path))
    return Audit(name, user_path(path.as_posix(), ""), "skill", None, UNKNOWN_TIER, abilities)


def _source(skill: Skill, spans: Iterable[Span]) -> dict[str, dict[int, str]]:
    """A report gets passed around, so any token in these lines is masked."""
    wanted: dict[str, set[int]] = {}
    for span in spans:
        if span.path in skill.files and not is_env_file(span.path):
            wanted.setdefault(span.path, set()).update(numbers_around(span))
    source = {}
    for path, numbers in wanted.items():
        lines = enumerate(without_tokens(skill.files[path].text).removesuffix("\n").split("\n"), 1)
        source[path] = {number: clipped(line, _LONGEST_LINE) for number, line in lines if number in numbers}
    return source
