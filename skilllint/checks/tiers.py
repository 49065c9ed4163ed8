"""Holds what the scripts do against the tier that the header promises."""

from collections.abc import Iterable, Iterator

from skilllint.checks.samples import is_for_copying
from skilllint.checks.subject import Check, Subject
from skilllint.model.facts import Effect, EffectKind
from skilllint.model.findings import Finding, Severity
from skilllint.model.tiers import Tier
from skilllint.skill.metadata import tier_span


def _gravest_per_cause(effects: Iterable[Effect]) -> Iterable[Effect]:
    found: dict[object, Effect] = {}
    for effect in sorted(effects, key=lambda effect: -effect.tier):
        found.setdefault((effect.span, effect.subject), effect)
    return found.values()


def _above_tier(subject: Subject, rule: str, severity: Severity, tier: Tier) -> Iterator[Finding]:
    skill = subject.skill
    if subject.target.tier(skill) is not tier:
        return
    span = tier_span(skill)
    key = "lucia.tier" if subject.target.name == "lucia" or skill.header.setting("lucia.tier") else "skilllint.tier"
    where = f" ({span.path}:{span.line})" if span else ""
    for effect in _gravest_per_cause(effect for effect in subject.facts.effects if effect.tier > tier):
        message = f"{effect.what}, but the skill's tier is {tier.label}{'' if span else ' by default'}"
        advice = f"remove the call, or set `{key}: {effect.tier.label}`{where}"
        yield Finding(rule, severity, effect.span, message, advice, effect.trace, wanted=effect.tier.label)


def write_in_read_tier(subject: Subject) -> Iterator[Finding]:
    return _above_tier(subject, "write-in-read-tier", Severity.ERROR, Tier.READ)


def destructive_in_change_tier(subject: Subject) -> Iterator[Finding]:
    return _above_tier(subject, "destructive-in-change-tier", Severity.WARNING, Tier.CHANGE)


def cause_of(effect: Effect) -> tuple[str, str]:
    """Opaque effects of one script that have one cause are one finding. Each request has its own line to declare."""
    return effect.subject, effect.remedy if effect.remedy.startswith("requests") else ""


def _advice(effect: Effect) -> str:
    if not effect.remedy:
        comment = "skilllint: ignore[unverified-read-tier] REASON"
        return f"spell out what it runs or sends, or raise the tier; if it only reads, add the comment `{comment}`"
    claim = "holds only NAME=value" if effect.remedy.startswith("env-files") else "only reads"
    return f"raise the tier, or if it {claim}, put this at the top of skilllint.toml: {effect.remedy}"


def unverified_read_tier(subject: Subject) -> Iterator[Finding]:
    if subject.target.tier(subject.skill) is not Tier.READ:
        return
    first: dict[tuple[str, str, str], Effect] = {}
    for script in subject.facts.scripts:
        for effect in script.effects:
            if effect.kind is EffectKind.OPAQUE and not effect.injected:
                first.setdefault((script.path, *cause_of(effect)), effect)
    for effect in _gravest_per_cause(first.values()):
        message = f"{effect.what}, so the read tier can't be confirmed"
        yield Finding("unverified-read-tier", Severity.WARNING, effect.span, message, _advice(effect), effect.trace)


def unparsed_script(subject: Subject) -> Iterator[Finding]:
    tier = subject.target.tier(subject.skill)
    advice = "read it yourself; shell, Python, JavaScript, TypeScript, C# and PowerShell are analysed"
    # A template's blanks are no syntax errors, but what a real script loads from among the templates does run.
    scripts = subject.facts.scripts
    real = (script for script in scripts if script.gaps and not is_for_copying(subject.skill, script.path))
    reached = {gap for script in real for gap in script.gaps}
    for gap in dict.fromkeys(gap for script in scripts for gap in script.gaps if not gap.internal):
        severity = Severity.ERROR if tier is Tier.READ else Severity.WARNING
        if tier is None and gap not in reached:
            severity = Severity.NOTE
        yield Finding("unparsed-script", severity, gap.span, f"not analysed: {gap.reason}", advice)


CHECKS: tuple[Check, ...] = (write_in_read_tier, destructive_in_change_tier, unverified_read_tier, unparsed_script)
