"""The findings that a skill's own comments suppress, which its owner accepts by locking it."""

from collections.abc import Collection, Iterable

from skilllint.checks.tiers import cause_of
from skilllint.config.lockfile import Accepted
from skilllint.config.settings import Config
from skilllint.config.suppressions import find_suppressions, unsuppressed
from skilllint.hosts import TARGETS
from skilllint.model.facts import Effect, EffectKind, Facts
from skilllint.model.findings import Finding
from skilllint.run.lint import judge
from skilllint.skill.model import Skill


def suppressed_findings(skill: Skill, config: Config) -> dict[Accepted, Finding]:
    """For any host, since the gate and `run` may each check for another one than the configuration names."""
    if not (suppressions := find_suppressions(skill)):
        return {}
    targets = [target for name, target in TARGETS.items() if name != "aetheris"]
    findings = judge(skill, config, targets=targets, trusted=False).findings
    shown = set(unsuppressed(findings, suppressions))
    return {Accepted(each.rule, each.span.path, each.span.line): each for each in findings if each not in shown}


def unaccepted_effects(facts: Facts, accepted: Collection[Accepted]) -> Iterable[Effect]:
    """What writes or is opaque, and has no accepted finding. One finding speaks for a script's calls of one cause."""
    for script in facts.scripts:
        opaque = [effect for effect in script.effects if effect.kind is EffectKind.OPAQUE]
        causes = {cause_of(effect) for effect in opaque if _at(effect, "unverified-read-tier") in accepted}
        yield from (effect for effect in opaque if cause_of(effect) not in causes)
        writes = (effect for effect in script.effects if effect.kind in (EffectKind.WRITE, EffectKind.DESTROY))
        yield from (effect for effect in writes if _at(effect, "write-in-read-tier") not in accepted)


def _at(effect: Effect, rule: str) -> Accepted:
    return Accepted(rule, effect.span.path, effect.span.line)
