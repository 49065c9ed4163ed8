"""Applies the user's choices to the findings that come from comparing skills. No script is followed for that."""

from collections.abc import Sequence

from skilllint.checks.secrets import secret
from skilllint.checks.subject import Subject
from skilllint.config.settings import Config
from skilllint.config.suppressions import Suppression, audit, find_suppressions, unsuppressed
from skilllint.hosts import default_target
from skilllint.model.facts import Facts
from skilllint.model.faults import guarded
from skilllint.model.findings import Finding, Span
from skilllint.model.records import NamedTuple
from skilllint.report.model import Located
from skilllint.run.locate import locate
from skilllint.skill.model import Skill


class Clashes(NamedTuple):
    shown: tuple[Located, ...]
    suppressed: int
    withdrawn: tuple[Located, ...]  # each calls a suppression unused, which now has a finding to answer


def judge_clashes(found: Sequence[Finding], skill: Skill, config: Config, *, trusted: bool) -> Clashes:
    suppressions: list[Suppression] = []
    if trusted:
        with guarded(Span(skill.manifest), []):  # the skill's own check has reported the fault
            suppressions = find_suppressions(skill)
    chosen = [*config.apply(found, skill.root)]
    shown = unsuppressed(chosen, suppressions) if config.suppressions else chosen
    still_unused = audit(suppressions, found)
    withdrawn = [unused for unused in audit(suppressions, []) if unused not in still_unused]
    secrets = [each.span for each in secret(Subject(skill, default_target(skill), Facts()))]
    return Clashes(locate(shown, skill, secrets), len(chosen) - len(shown), locate(withdrawn, skill))
