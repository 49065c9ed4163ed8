"""What every check is given."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import NamedTuple

from skilllint.hosts import Target
from skilllint.model.facts import Facts
from skilllint.model.findings import Finding
from skilllint.skill.model import Skill


class Subject(NamedTuple):
    skill: Skill
    target: Target
    facts: Facts
    allowed_hosts: tuple[str, ...] = ()  # from the configuration
    capabilities: frozenset[str] | None = None  # those switched on in Zeno, if the user said


Check = Callable[[Subject], Iterable[Finding]]


def skill_md_only(check: Check) -> Check:
    """A check that has nothing to say about an Aetheris file."""
    return wraps(check)(lambda subject: () if subject.skill.is_aetheris else check(subject))


def only_on(target: Target) -> Callable[[Check], Check]:
    def restrict(check: Check) -> Check:
        return skill_md_only(wraps(check)(lambda subject: check(subject) if subject.target.name == target.name else ()))

    return restrict
