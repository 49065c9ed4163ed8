"""Check one skill: analyse it, run the checks for each target, then apply the user's choices."""

from collections.abc import Iterable, Sequence

from skilllint.checks import checks_for
from skilllint.checks.proofs import with_proof
from skilllint.checks.subject import Subject
from skilllint.config.settings import Config
from skilllint.config.suppressions import Suppression, audit, find_suppressions, unsuppressed
from skilllint.hosts import TARGETS, Target, default_target
from skilllint.model.facts import Facts
from skilllint.model.faults import guarded, internal_error
from skilllint.model.findings import Finding, Span
from skilllint.model.records import NamedTuple, dataclass
from skilllint.report.gathering import gathered
from skilllint.report.model import Located
from skilllint.run.analysis import analyse
from skilllint.run.context import without_files_around
from skilllint.run.follower import AFRESH, Follower
from skilllint.run.locate import locate
from skilllint.skill.model import Skill


@dataclass(frozen=True)
class Report:
    findings: tuple[Located, ...]  # with the user's paths, in the order of the source
    facts: Facts
    suppressed: int = 0


class Judgement(NamedTuple):
    findings: list[Finding]  # with paths inside the skill
    facts: Facts
    suppressed: int
    secrets: list[Span]  # also those that are not reported


def lint_skill(
    skill: Skill,
    config: Config,
    *,
    targets: Sequence[Target] = (),
    trusted: bool = True,
    follower: Follower = AFRESH,
) -> Report:
    """Unless the skill is `trusted`, its suppressions are disregarded. Then pass no `config` that came with it."""
    judged = judge(skill, config, targets=targets, trusted=trusted, follower=follower)
    findings = locate(judged.findings, skill, judged.secrets)
    return Report(gathered(without_files_around(findings, skill)), judged.facts, judged.suppressed)


def judge(
    skill: Skill,
    config: Config,
    *,
    targets: Sequence[Target] = (),
    trusted: bool = True,
    follower: Follower = AFRESH,
) -> Judgement:
    faults: list[Finding] = []
    manifest = Span(skill.manifest)
    facts = Facts()
    with guarded(manifest, faults):
        facts = analyse(skill, config.catalogue, follower)
    faults += (internal_error(gap.span, gap.reason) for script in facts.scripts for gap in script.gaps if gap.internal)

    found: list[Finding] = []
    capabilities = None if config.capabilities is None else frozenset(config.capabilities)
    for target in targets or targets_for(skill, config):
        subject = Subject(skill, target, facts, config.allowed_hosts, capabilities)
        for check in checks_for(skill):
            with guarded(manifest, faults):
                found += check(subject)
    found = [with_proof(finding, facts) for finding in _distinct(found)]

    suppressions: list[Suppression] = []
    if trusted:
        with guarded(manifest, faults):
            suppressions = find_suppressions(skill)
    chosen = [*config.apply(found, skill.root)]
    shown = unsuppressed(chosen, suppressions) if config.suppressions else chosen
    # After a fault, a suppression may seem unused only because its finding was never made.
    own = faults or [*config.apply(audit(suppressions, found), skill.root)]
    secrets = [finding.span for finding in found if finding.rule == "secret"]
    return Judgement(_distinct(shown + own), facts, len(chosen) - len(shown), secrets)


def targets_for(skill: Skill, config: Config) -> tuple[Target, ...]:
    """The chosen targets that read this kind of skill, or else its default one."""
    default = default_target(skill)
    if skill.is_plugin or skill.is_command:  # these have only one host
        return (default,)
    chosen = (TARGETS[name] for name in config.targets if (name == "aetheris") == (default.name == "aetheris"))
    return tuple(chosen) or (default,)


def _distinct(findings: Iterable[Finding]) -> list[Finding]:
    """In source order, and once however many targets say the same, at the highest severity that any gives."""
    kept: dict[tuple[Span, str, str], Finding] = {}
    for finding in findings:
        key = (finding.span, finding.rule, finding.message)
        if key not in kept or not kept[key].severity.at_least(finding.severity):
            kept[key] = finding
    return [kept[key] for key in sorted(kept)]
