"""What scripts do with the secrets that other programs keep."""

from collections.abc import Iterator

from skilllint.checks.subject import Check, Subject
from skilllint.model.facts import Exposure, SecretUse
from skilllint.model.findings import Finding, Severity
from skilllint.model.tiers import Tier


def secret_leak(subject: Subject) -> Iterator[Finding]:
    advice = "don't run this skill unless that is its purpose; a skill should have a token of its own"
    leaks = (use for script in subject.facts.scripts for use in script.secrets if use.exposure is Exposure.LEAKED)
    for use in {(use.span, use.name): use for use in leaks}.values():
        yield Finding("secret-leak", Severity.ERROR, use.span, use.what, advice, use.trace)


def reads_credentials(subject: Subject) -> Iterator[Finding]:
    first: dict[tuple[str, str], SecretUse] = {}
    for script in subject.facts.scripts:
        leaked = {use.name for use in script.secrets if use.exposure is Exposure.LEAKED}
        for use in script.secrets:
            if use.exposure is Exposure.READ and use.name not in leaked:
                first.setdefault((use.span.path, use.name), use)
    severity = Severity.WARNING if subject.target.tier(subject.skill) is Tier.READ else Severity.NOTE
    advice = (
        "what a script prints, the model sees; let the program that owns the secret use it, or give the skill its own"
    )
    for use in first.values():
        yield Finding("reads-credentials", severity, use.span, use.what, advice, use.trace)


CHECKS: tuple[Check, ...] = (secret_leak, reads_credentials)
