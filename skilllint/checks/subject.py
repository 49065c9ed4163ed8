"""What every check is given."""

from collections.abc import Callable, Iterable
from functools import wraps

from skilllint.hosts import Target
from skilllint.model.facts import Facts, Flow
from skilllint.model.findings import Finding
from skilllint.model.grants import Reach
from skilllint.model.records import NamedTuple
from skilllint.skill.model import Skill


class Subject(NamedTuple):
    skill: Skill
    target: Target
    facts: Facts
    allowed_hosts: tuple[str, ...] = ()  # from the configuration
    capabilities: frozenset[str] | None = None  # those switched on in Zeno, if the user said

    def is_unasked(self, flow: Flow) -> bool:
        """Whether nobody approves the run that leads to this flow, because a grant or a plugin's hook starts it."""
        grants = self.facts.grants if self.target.honours_grants else ()
        granted = {path for found in grants for path in found.scripts}
        is_open = any(found.reach is Reach.ANYTHING for found in grants)
        return any(
            flow in script.flows
            for script in self.facts.scripts
            if is_open or script.path in granted or (script.snippet and (grants or self.skill.is_plugin))
        )


Check = Callable[[Subject], Iterable[Finding]]


def skill_md_only(check: Check) -> Check:
    """A check that has nothing to say about an Aetheris file."""
    return wraps(check)(lambda subject: () if subject.skill.is_aetheris else check(subject))


def only_on(target: Target) -> Callable[[Check], Check]:
    def restrict(check: Check) -> Check:
        return skill_md_only(wraps(check)(lambda subject: check(subject) if subject.target.name == target.name else ()))

    return restrict
