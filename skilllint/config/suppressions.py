"""Comments that answer a finding: `# skilllint: ignore[RULE] reason`, on its line or alone on the one above."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.model.rulebook import rules
from skilllint.model.suggestions import unknown
from skilllint.skill.model import Skill, SkillFile

if TYPE_CHECKING:
    from skilllint.skill.comments import Comments

_DIRECTIVE = regex(
    r"(?:#|//|/\*|<!--|--|;|'|::|\b(?i:REM)\b)[ \t]*skilllint:[ \t]*ignore\b[ \t]*(?:\[(?P<rules>[^\]]{0,1000})\])?"
)

Key = tuple[str, str, int]  # a rule, a path and a line


class Suppression(NamedTuple):
    span: Span
    rules: tuple[str, ...]
    reasoned: bool
    lines: tuple[int, ...]  # that it covers

    def keys(self, rule: str) -> set[Key]:
        return {(rule, self.span.path, line) for line in self.lines}


def find_suppressions(skill: Skill) -> list[Suppression]:
    return [found for file in skill.files.values() if b"skilllint:" in file.data for found in _in_file(file)]


def unsuppressed(findings: Iterable[Finding], suppressions: Iterable[Suppression]) -> list[Finding]:
    covered = {key for suppression in suppressions for rule in suppression.rules for key in suppression.keys(rule)}
    return [finding for finding in findings if covered.isdisjoint(_keys(finding))]


def audit(suppressions: Iterable[Suppression], findings: Iterable[Finding]) -> list[Finding]:
    """Report the suppressions that give no reason or answer nothing."""
    found = {key for finding in findings for key in _keys(finding)}
    return [problem for suppression in suppressions for problem in _problems(suppression, found)]


def _keys(finding: Finding) -> list[Key]:
    """Code that takes several lines may have its comment on the last."""
    return [(finding.rule, finding.span.path, line) for line in (finding.span.line, finding.span.end_line)]


def _in_file(file: SkillFile) -> Iterator[Suppression]:
    lines = file.text.split("\n")
    from skilllint.skill.comments import comments_of  # few skills have a suppression

    comments = comments_of(file)
    targets: dict[int, int] = {}
    # From the bottom up, so that each comment in a stack covers what the one below it does.
    for row, line in reversed([*enumerate(lines)]):
        if not (match := _directive(line, row, comments)):
            continue
        alone = not line[: match.start()].strip(" \t/#{*")
        target = targets[row] = targets.get(row + 1, row + 1) if alone else row
        covered = [*range(target + 1, comments.blocks.get(target, target) + 2)]
        # A finding about the whole file sits on line 1, where a shebang or a header's fence may leave no room.
        if alone and row == int(lines[0].startswith(("#!", "---"))):
            covered.append(1)
        names = tuple(dict.fromkeys((match["rules"] or "").replace(",", " ").split()))
        reasoned = any(char.isalnum() for char in re.split(r"-->|\*/", line[match.end() :])[0])
        span = Span(file.path, row + 1, match.start() + 1, row + 1, match.end() + 1)
        yield Suppression(span, names, reasoned, tuple(covered))


def _directive(line: str, row: int, comments: "Comments") -> re.Match[str] | None:
    matches = _DIRECTIVE.finditer(line) if "skilllint:" in line else ()
    return next((match for match in matches if comments.hold(row, match.start())), None)


def _problems(suppression: Suppression, found: set[Key]) -> Iterator[Finding]:
    def unused(message: str, advice: str) -> Finding:
        return Finding("unused-suppression", Severity.WARNING, suppression.span, message, advice)

    if not suppression.rules:
        yield unused("this suppression names no rule, so it has no effect", "write `skilllint: ignore[RULE] reason`")
        return
    for rule in suppression.rules:
        if not found.isdisjoint(suppression.keys(rule)):
            continue
        if rule in rules():
            yield unused(f"there is no `{rule}` finding here to suppress", "remove it, or move it to the right line")
        else:
            yield unused(unknown("rule", rule, rules()), "`skilllint rules` lists them")
    if not suppression.reasoned:
        message, advice = "this suppression gives no reason", "after the `]`, say why the finding is acceptable"
        yield Finding("suppression-without-reason", Severity.WARNING, suppression.span, message, advice)
