"""Comments that answer a finding: `# skilllint: ignore[RULE] reason`, on its line or alone on the one above."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skilllint.comments import InComment, comments_of, last_line_of_command
from skilllint.findings import Finding, Severity, Span
from skilllint.rulebook import rules
from skilllint.skill.model import Skill, SkillFile
from skilllint.spelling import unknown

_DIRECTIVE = re.compile(
    r"(?:#|//|/\*|<!--|--|;|'|::|\b(?i:REM)\b)[ \t]*skilllint:[ \t]*ignore\b[ \t]*"
    r"(?:\[(?P<rules>[^\]]{0,1000})\])?(?P<reason>.*)"
)
_OWN_RULES = ("suppression-without-reason", "unused-suppression")


@dataclass(frozen=True)
class Suppression:
    span: Span
    rules: tuple[str, ...]
    reasoned: bool
    lines: range  # on which the findings that it answers may start

    def covers(self, finding: Finding) -> bool:
        span = finding.span
        return (
            finding.rule in self.rules
            and finding.rule not in _OWN_RULES
            and span.path == self.span.path
            and (span.line in self.lines or span.end_line == self.span.line)
        )


def find_suppressions(skill: Skill) -> list[Suppression]:
    return [found for file in skill.files.values() if b"skilllint:" in file.data for found in _in_file(file)]


def _in_file(file: SkillFile) -> Iterator[Suppression]:
    lines = file.text.split("\n")
    in_comment, last_line = comments_of(file), last_line_of_command(file)
    written = {
        row: match
        for row, line in enumerate(lines)
        if "skilllint:" in line and (match := _directive(line, row, in_comment))
    }
    alone = {row for row, match in written.items() if not lines[row][: match.start()].strip(" \t/#{*")}
    for row, match in written.items():
        target = row
        while target in alone:
            target += 1
        if row in alone and target < len(lines) and lines[target].lstrip().startswith(("```", "~~~")):
            last = _end_of_fence(lines, target)
        else:
            last = last_line(target)
        # A finding about the whole file sits on line 1, where a shebang or a header's fence leaves no room.
        first = 0 if row == 1 and row in alone and lines[0].startswith(("#!", "---")) else row
        names = tuple(dict.fromkeys((match["rules"] or "").replace(",", " ").split()))
        reasoned = any(char.isalnum() for char in re.split(r"-->|\*/", match["reason"])[0])
        span = Span(file.path, row + 1, match.start() + 1, row + 1, match.end() + 1)
        yield Suppression(span, names, reasoned, range(first + 1, last + 2))


def _directive(line: str, row: int, in_comment: InComment) -> re.Match[str] | None:
    match = _DIRECTIVE.search(line)
    while match and not in_comment(row, match.start()):
        match = _DIRECTIVE.search(line, match.start("reason"))
    return match


def _end_of_fence(lines: Sequence[str], start: int) -> int:
    mark = lines[start].lstrip()[:3]
    return next((row for row in range(start + 1, len(lines)) if lines[row].lstrip().startswith(mark)), start)


def audit(suppressions: Sequence[Suppression], findings: Sequence[Finding]) -> list[Finding]:
    """Report the suppressions that give no reason or answer nothing."""
    return [problem for suppression in suppressions for problem in _problems(suppression, findings)]


def _problems(suppression: Suppression, findings: Sequence[Finding]) -> Iterator[Finding]:
    def unused(message: str, advice: str) -> Finding:
        return Finding("unused-suppression", Severity.WARNING, suppression.span, message, advice)

    if not suppression.rules:
        yield unused("this suppression names no rule, so it has no effect", "write `skilllint: ignore[RULE] reason`")
        return
    answered = {finding.rule for finding in findings if suppression.covers(finding)}
    for rule in suppression.rules:
        if rule in answered:
            continue
        if rule in rules():
            yield unused(
                f"there is no `{rule}` finding here to suppress", "remove it, or move it to the finding's line"
            )
        else:
            yield unused(unknown("rule", rule, rules()), "`skilllint rules` lists them")
    if not suppression.reasoned:
        advice = "after the `]`, tell the next reader why the finding is acceptable"
        yield Finding(
            "suppression-without-reason", Severity.WARNING, suppression.span, "this suppression gives no reason", advice
        )
