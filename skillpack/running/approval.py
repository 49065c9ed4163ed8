"""Whether a script may run without asking."""

from contextlib import suppress
from pathlib import Path

from skilllint.config.lockfile import Accepted, accepted, drift, find_lock, read_lock
from skilllint.hosts import Target
from skilllint.hosts.launch import Invocation
from skilllint.model.errors import SkillError
from skilllint.model.tiers import Tier
from skilllint.report.terminal import counted
from skilllint.run.approval import unaccepted_effects
from skilllint.run.lint import Report
from skilllint.skill.aetheris import entries
from skillpack.bundles.bundle import errors_in
from skillpack.sources.received import outside


def reason_to_ask(call: Invocation, target: Target, report: Report) -> str | None:
    tier = _tier(call, target)
    if tier is Tier.DESTRUCTIVE:
        return "its tier is destructive"
    if tier is Tier.READ:
        doubt = _doubt(call, report)
        return doubt and f"its tier is read, but {doubt}"
    unapproved = _unapproved(Path(call.skill.root))
    return unapproved and f"{'it declares no tier' if tier is None else 'its tier is change'}, and {unapproved}"


def _tier(call: Invocation, target: Target) -> Tier | None:
    if not call.skill.is_aetheris:
        return target.tier(call.skill)
    asks = any(entry.requires_confirmation for entry in entries(call.skill) if entry.name == call.script)
    return Tier.DESTRUCTIVE if asks else None


def _doubt(call: Invocation, report: Report) -> str | None:
    approved = _accepted(Path(call.skill.root))
    errors = errors_in(report.findings)
    if errors := [each for each in errors if Accepted(each.rule, each.inner_path, each.span.line) not in approved]:
        return f"the check found {counted(len(errors), 'error')}"
    # These come from the facts, so a setting that hides a finding doesn't make the script safe.
    effects = list(unaccepted_effects(report.facts, approved))
    if (tier := max((effect.tier for effect in effects), default=Tier.READ)) is not Tier.READ:
        return f"its scripts need the {tier.label} tier"
    gaps = (gap.span for script in report.facts.scripts for gap in script.gaps)
    if effects or any(Accepted("unparsed-script", gap.path, gap.line) not in approved for gap in gaps):
        return "part of what it does is unverified"
    if all(script.path != call.script for script in report.facts.scripts):
        return f"`{call.script}` is not an entry point, so it was not analysed as one"
    return None


def _accepted(folder: Path) -> frozenset[Accepted]:
    """A lock that can't be read accepts nothing, and a script that needs no approval still runs."""
    with suppress(SkillError):
        if path := find_lock(outside(folder)):
            return accepted(read_lock(path), folder)
    return frozenset()


def _unapproved(folder: Path) -> str | None:
    path = find_lock(outside(folder))
    if not path:
        return "no skillpack.lock approves it"
    lock = read_lock(path)
    if not lock.entry_for(folder):
        return f"it is not in {path.name}"
    changes = drift(lock, folder)
    return f"it differs from {path.name}: {'; '.join(changes)}" if changes else None
