"""Rules about several skills at once. They take light records, so that cached skills need not be parsed again."""

from collections.abc import Iterator, Sequence

from skilllint.hosts import TARGETS, Target
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import NamedTuple
from skilllint.skill.model import Skill


class HostedSkill(NamedTuple):
    name: str
    root: str
    name_span: Span
    targets: tuple[str, ...]


def member(skill: Skill, targets: Sequence[Target]) -> HostedSkill:
    hosts = () if skill.is_aetheris else targets  # the names that count are inside such a file
    return HostedSkill(skill.name, skill.root, skill.value_span("name"), tuple(target.name for target in hosts))


def check_collection(members: Sequence[HostedSkill]) -> Iterator[tuple[int, Finding]]:
    """Each finding with the index of the member that it lies in."""
    reported: set[int] = set()
    for target in TARGETS.values():
        hosted = [(index, skill) for index, skill in enumerate(members) if target.name in skill.targets]
        first: dict[str, HostedSkill] = {}
        for index, skill in hosted:
            if skill.name in first and target.duplicate_harm and index not in reported:
                reported.add(index)
                message = f"the skill in {first[skill.name].root} is also named `{skill.name}`; {target.duplicate_harm}"
                yield index, Finding("duplicate-name", Severity.ERROR, skill.name_span, message, "rename one of them")
            first.setdefault(skill.name, skill)
        if target.max_skills and len(first) > target.max_skills:
            over = list(first.values())[target.max_skills]
            message = (
                f"there are {len(first)} skills here; {target.title} keeps at most {target.max_skills} on a server"
            )
            help = "merge skills, or check each server's set by itself"
            yield members.index(over), Finding("too-many-skills", Severity.ERROR, over.name_span, message, help)
