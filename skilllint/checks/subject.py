"""What every check is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from skilllint.analysis.facts import Facts
from skilllint.findings import Finding
from skilllint.skill.model import Skill
from skilllint.targets import Target


@dataclass(frozen=True)
class Subject:
    skill: Skill
    target: Target
    facts: Facts
    allowed_hosts: tuple[str, ...] = ()  # from the configuration
    capabilities: frozenset[str] | None = None  # those switched on in Zeno, if the user said


Check = Callable[[Subject], Iterable[Finding]]
