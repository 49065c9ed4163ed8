"""What one version of a skill can do, in a form that can be compared with another."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from skilllint.config.settings import Config
from skilllint.model.abilities import ANY_HOST, Abilities, Ability
from skilllint.model.facts import Effect, EffectKind, Facts
from skilllint.model.findings import Severity, Span
from skilllint.model.rulebook import rules
from skilllint.report.model import Located
from skilllint.run.audit import audit_of
from skilllint.run.lint import lint_skill
from skilllint.skill.metadata import UNDECLARED, allowed_domains, any_network, tier_label
from skilllint.skill.model import Skill

Item = TypeVar("Item")

# A second call to a known host is nothing new. A second `rm`, or an `rm` of something else, is.
_TOLD_BY_NAME = ("hosts", "secrets", "grants")


@dataclass(frozen=True)
class Profile:
    """As a stranger's skill: a new suppression must not hide a new finding."""

    tier: str = UNDECLARED
    needs: str = "read"  # by our analysis
    listed_hosts: tuple[str, ...] = ()
    facts: Facts = field(default_factory=Facts)
    abilities: Abilities = field(default_factory=Abilities)
    findings: tuple[Located, ...] = ()
    lines: Mapping[str, list[str]] = field(default_factory=dict)  # by file

    @property
    def effects(self) -> list[Effect]:
        """With what was not analysed as opaque."""
        gaps = (gap for script in self.facts.scripts for gap in script.gaps)
        unread = (Effect(EffectKind.OPAQUE, gap.span, "", f"not analysed: {gap.reason}") for gap in gaps)
        found = {
            (each.span.path, each.span.line, each.kind, each.what): each for each in (*self.facts.effects, *unread)
        }
        return [found[key] for key in sorted(found)]

    def code_at(self, span: Span) -> str:
        """The lines of a place, without their indentation."""
        lines = self.lines.get(span.path, [])[span.line - 1 : max(span.line, span.end_line)]
        return " ".join(line.strip() for line in lines)


def profile(skill: Skill, config: Config) -> Profile:
    report = lint_skill(skill, config, trusted=False)
    audit = audit_of(skill, report, config)
    placed = {ability.span.path for field in audit.abilities.by_field().values() for ability in field}
    return Profile(
        tier_label(skill),
        audit.needs,
        allowed_domains(skill) + (("any host",) if any_network(skill) else ()),
        report.facts,
        audit.abilities,
        tuple(filter(_matters, report.findings)),
        {path: file.text.split("\n") for path, file in skill.files.items() if path in placed},
    )


def _matters(finding: Located) -> bool:
    """In a skill with no tier, a guard that was removed is only a note. A host has a line of its own."""
    is_of_scripts = rules()[finding.rule].family == "scripts" and finding.rule != "network-call"
    return finding.severity is not Severity.NOTE or is_of_scripts


def new_effects(old: Profile, new: Profile) -> list[Effect]:
    def identity(version: Profile, effect: Effect) -> Hashable:
        return effect.host or (effect.kind, effect.what, version.code_at(effect.span))

    hosts = {effect.host for effect in old.effects if effect.host}
    return [
        effect for effect in _gained(old, new, lambda version: version.effects, identity) if effect.host not in hosts
    ]


def new_abilities(old: Profile, new: Profile) -> Abilities:
    def gained(name: str) -> tuple[Ability, ...]:
        named = set(old.abilities.texts()[name]) - {ANY_HOST} if name in _TOLD_BY_NAME else set()
        found = _gained(
            old,
            new,
            lambda version: version.abilities.by_field()[name],
            lambda version, ability: (ability.text, version.code_at(ability.span)),
        )
        return tuple(ability for ability in found if ability.text not in named)

    return Abilities(**{name: gained(name) for name in new.abilities.by_field()})


def new_findings(old: Profile, new: Profile) -> list[Located]:
    return _gained(old, new, lambda version: version.findings, lambda _, found: (found.anchor, found.severity))


def _gained(
    old: Profile,
    new: Profile,
    items: Callable[[Profile], Iterable[Item]],
    identity: Callable[[Profile, Item], Hashable],
) -> list[Item]:
    before = Counter(identity(old, item) for item in items(old))
    found = []
    for item in items(new):
        before[identity(new, item)] -= 1
        if before[identity(new, item)] < 0:
            found.append(item)
    return found
