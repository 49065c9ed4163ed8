"""Whether a script may run without asking."""

from pathlib import Path

from skilllint.config.lockfile import drift, find_lock, read_lock
from skilllint.hosts import Target
from skilllint.hosts.launch import Invocation
from skilllint.model.tiers import Tier
from skilllint.report.terminal import counted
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
    if errors := errors_in(report.findings):
        return f"the check found {counted(len(errors), 'error')}"
    # These come from the facts, so a setting that hides a finding doesn't make the script safe.
    if report.facts.tier is None:
        return "part of what it does is unverified"
    if report.facts.tier is not Tier.READ:
        return f"its scripts need the {report.facts.tier.label} tier"
    if all(script.path != call.script for script in report.facts.scripts):
        return f"`{call.script}` is not an entry point, so it was not analysed as one"
    return None


def _unapproved(folder: Path) -> str | None:
    path = find_lock(outside(folder))
    if not path:
        return "no skillpack.lock approves it"
    lock = read_lock(path)
    if not lock.entry_for(folder):
        return f"it is not in {path.name}"
    changes = drift(lock, folder)
    return f"it differs from {path.name}: {'; '.join(changes)}" if changes else None
