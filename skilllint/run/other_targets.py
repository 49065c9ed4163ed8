"""Which errors are only there because the skill was checked for a stricter host than its own."""

from collections.abc import Sequence

from skilllint.checks import header
from skilllint.checks.subject import Subject
from skilllint.hosts import TARGETS, Target, default_target
from skilllint.model.facts import Facts
from skilllint.model.findings import Severity
from skilllint.model.records import replace
from skilllint.report.model import Located
from skilllint.skill.model import Skill

_LENIENT = ("claude-code", "codex")  # they load headers that the standard refuses


def with_sparing_targets(findings: Sequence[Located], skill: Skill) -> tuple[Located, ...]:
    """Note on each error the targets that wouldn't give it. Only for a skill that took the standard by default."""
    if default_target(skill).name != "agentskills" or all(found.severity is not Severity.ERROR for found in findings):
        return tuple(findings)
    usual = _header_errors(skill, default_target(skill))
    spared = {name: usual - _header_errors(skill, TARGETS[name]) for name in _LENIENT}
    return tuple(
        replace(found, spared_by=tuple(name for name in _LENIENT if (found.rule, found.span.line) in spared[name]))
        for found in findings
    )


def _header_errors(skill: Skill, target: Target) -> set[tuple[str, int]]:
    findings = (found for check in header.CHECKS for found in check(Subject(skill, target, Facts())))
    return {(found.rule, found.span.line) for found in findings if found.severity is Severity.ERROR}
