"""Works out the tier and hosts that a skill's header could truthfully declare."""

from pathlib import Path

from skilllint.checks.network import unlisted_hosts
from skilllint.checks.subject import Subject
from skilllint.config.settings import Config
from skilllint.fixes.header import with_hosts, with_setting
from skilllint.model.facts import Facts
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.model.findings import Severity
from skilllint.model.records import dataclass, replace
from skilllint.model.tiers import Tier
from skilllint.report.model import Located
from skilllint.report.paths import user_path
from skilllint.run.abilities import abilities_of
from skilllint.run.context import config_for_place
from skilllint.run.follower import AFRESH, Follower
from skilllint.run.job import is_zip
from skilllint.run.lint import lint_skill, targets_for
from skilllint.run.rewrite import FixedFile
from skilllint.skill.metadata import TIER_KEYS, is_setting, metadata
from skilllint.skill.model import Skill


@dataclass(frozen=True)
class Declared:
    change: FixedFile | None = None
    tier: Tier | None = None  # that was written
    hosts: tuple[str, ...] = ()  # that were added
    left: str = ""  # why no tier was written: "it has no scripts"
    errors: tuple[Located, ...] = ()  # findings that the declaration makes errors


def declaration(path: Path, skill: Skill, config: Config, follower: Follower = AFRESH) -> Declared:
    if obstacle := _obstacle(path, skill):
        return Declared(left=obstacle)
    config = config_for_place(path, skill, config)
    targets = targets_for(skill, config)
    key = "lucia.tier" if any(target.name == "lucia" for target in targets) else "skilllint.tier"
    has_tier = not metadata(skill).keys().isdisjoint(TIER_KEYS)
    # A tier makes more scripts count as entry points, so the skill is analysed as it will be.
    promising = skill if has_tier else with_setting(skill, key, Tier.DESTRUCTIVE.label)
    if promising is None:
        return Declared(left="its `metadata` is written in a form that can't be added to")
    report = lint_skill(promising, replace(config, ignore=()), follower=follower)
    if not report.facts.scripts and not _doubts(skill, report.facts, config):
        return Declared(left="it has no scripts")
    doubts = [found.message for found in report.findings if found.rule == INTERNAL_ERROR]
    # Nothing that we failed to judge can need more than the highest tier.
    doubts += [] if report.facts.tier is Tier.DESTRUCTIVE else _doubts(skill, report.facts, config)
    if doubts:
        more = f" (and {len(doubts) - 1} more)" if doubts[1:] else ""
        return Declared(left=f"it can't be judged: {doubts[0]}{more}")

    tier = None if has_tier else report.facts.tier
    declared = skill if tier is None else with_setting(skill, key, tier.label) or skill
    hosts = unlisted_hosts(Subject(skill, targets[0], report.facts, config.allowed_hosts))
    declared, hosts = with_hosts(declared, hosts)
    left = "it has a tier already" if has_tier else ""
    if declared is skill:
        return Declared(left=left)
    old, new = (version.files[skill.manifest].data for version in (skill, declared))
    change = FixedFile(user_path(skill.root, skill.manifest), old, new)
    return Declared(change, tier, hosts, left, _new_errors(skill, declared, config, follower))


def _obstacle(path: Path, skill: Skill) -> str:
    if is_zip(path):
        return "it is a zip"
    if skill.is_aetheris:
        return "an Aetheris file has no place for a tier"
    if not any(file.language for file in skill.files.values()) and not skill.unread and not _may_run_code(skill):
        return "it has no scripts"
    if skill.files[skill.manifest].link:
        return f"its {skill.manifest} is a link"
    if skill.header.body_line == 1 or skill.header.problems:
        return "its header is missing or has a fault, which `skilllint check` shows"
    if any(map(is_setting, skill.header.fields)):
        return "it has a setting outside `metadata`, which `skilllint check` shows"
    return ""


def _may_run_code(skill: Skill) -> bool:
    """A quick test that spares most skills the analysis."""
    return any(sign in skill.files[skill.manifest].data for sign in (b"!`", b"```!", b"hooks"))


def _doubts(skill: Skill, facts: Facts, config: Config) -> list[str]:
    return [unknown.text for unknown in abilities_of(skill, facts, config.catalogue).unknown]


def _new_errors(old: Skill, new: Skill, config: Config, follower: Follower) -> tuple[Located, ...]:
    def errors(skill: Skill) -> list[Located]:
        findings = lint_skill(skill, config, follower=follower).findings
        return [found for found in findings if found.severity is Severity.ERROR]

    after = errors(new)
    before = {(found.inner_path, found.anchor) for found in errors(old)} if after else set()
    return tuple(found for found in after if (found.inner_path, found.anchor) not in before)
