"""What a skill can do, in a form that can be compared between versions."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from skilllint.model.facts import EffectKind, Facts
from skilllint.model.findings import Span
from skilllint.skill.metadata import UNDECLARED, allowed_domains, any_network, tier_label
from skilllint.skill.model import Skill


class Ability(NamedTuple):
    kind: EffectKind
    path: str
    line: int
    what: str
    host: str | None
    code: str  # the lines that do it, without their indentation

    @property
    def summary(self) -> str:
        """It has no line number, so it stays the same when code moves."""
        return f"{self.kind} {self.path}: {self.what}"

    @property
    def identity(self) -> tuple[str, ...]:
        """A second call to a known host is nothing new. A second `rm`, or an `rm` of something else, is."""
        return (self.host,) if self.host else (self.kind, self.what, self.code)


@dataclass(frozen=True)
class Profile:
    tier: str = UNDECLARED
    needs: str = "read"  # by our analysis
    listed_hosts: tuple[str, ...] = ()
    abilities: tuple[Ability, ...] = ()


def profile(skill: Skill, facts: Facts) -> Profile:
    lines = {
        path: file.text.split("\n") for path, file in skill.files.items() if file.language or path == skill.manifest
    }

    def ability(kind: EffectKind, span: Span, what: str, host: str | None = None) -> Ability:
        code = " ".join(
            line.strip() for line in lines.get(span.path, [])[span.line - 1 : max(span.line, span.end_line)]
        )
        return Ability(kind, span.path, span.line, what, host if kind is EffectKind.NETWORK else None, code)

    found = {ability(effect.kind, effect.span, effect.what, effect.host) for effect in facts.effects}
    found |= {
        ability(EffectKind.OPAQUE, gap.span, f"not analysed: {gap.reason}")
        for script in facts.scripts
        for gap in script.gaps
    }
    return Profile(
        tier_label(skill),
        "unknown" if facts.tier is None else facts.tier.label,
        allowed_domains(skill) + (("any host",) if any_network(skill) else ()),
        tuple(sorted(found, key=lambda ability: (ability.path, ability.line, ability.kind, ability.what))),
    )


def gained(old: Profile, new: Profile) -> Iterator[Ability]:
    before = Counter(ability.identity for ability in old.abilities)
    for ability in new.abilities:
        if before[ability.identity] <= 0:
            yield ability
        elif not ability.host:
            before[ability.identity] -= 1
