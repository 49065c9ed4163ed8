"""From a check's findings, which know only the inside of a skill, to ones that can be shown."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from skilllint.model.edits import Fix
from skilllint.model.findings import Finding, Span
from skilllint.model.hashing import sha256
from skilllint.model.records import replace
from skilllint.model.regexes import regex
from skilllint.report.model import Excerpt, Located
from skilllint.report.paths import user_path
from skilllint.skill.model import Skill

_CONTEXT = 100  # characters shown of each part of a long line
_ANCHOR_LINES = 20
_SECRET_PREFIX = 4  # characters of a secret that say what kind it is
_QUOTED = regex("`[^`]*`")


def locate(findings: Iterable[Finding], skill: Skill, secrets: Sequence[Span] = ()) -> tuple[Located, ...]:
    """Give each finding the user's paths and its source line, in which `secrets` are masked."""

    @cache
    def lines_of(path: str) -> list[str]:
        return skill.files[path].text.split("\n") if path in skill.files else []

    return tuple(_located(finding, skill, lines_of, secrets) for finding in findings)


def fixes_of(finding: Located, skill: Skill) -> tuple[Fix, ...]:
    """The titled fixes of a reported finding, fresh or from the cache. The skill must be as it was when checked."""
    from skilllint.fixes import fixes_for

    return fixes_for(replace(finding, span=finding.span._replace(path=finding.inner_path)), skill)


def _located(finding: Finding, skill: Skill, lines_of: Callable[[str], list[str]], secrets: Sequence[Span]) -> Located:
    from skilllint.fixes import offered_safety  # a clean skill needs no fixer

    span = finding.span
    whole_file = span == Span(span.path)
    lines = [] if whole_file else lines_of(span.path)[span.line - 1 : max(span.line, span.end_line)][:_ANCHOR_LINES]
    return Located(
        rule=finding.rule,
        severity=finding.severity,
        span=span._replace(path=user_path(skill.root, span.path)),
        message=finding.message,
        help=finding.help,
        trace=tuple(step._replace(path=user_path(skill.root, step.path)) for step in finding.trace),
        skill=skill.name,
        excerpt=_excerpt(_masked(lines[0], span, secrets), span) if lines else None,
        anchor=_anchor(finding, lines),
        hostless_anchor=_anchor(replace(finding, wanted=""), lines) if _names_own_host(finding, lines) else "",
        wanted=finding.wanted,
        about=finding.about,
        quoting=finding.quoting,
        inner_path=span.path,
        fix=offered_safety(finding, skill),
    )


def _names_own_host(finding: Finding, lines: Sequence[str]) -> bool:
    """Whether the host can't be swapped for another without a change to these lines, or by the operator alone."""
    host = finding.wanted if finding.rule == "network-call" else ""
    return bool(host) and (host.startswith("$") or any(host in line.lower() for line in lines))


def _masked(line: str, span: Span, secrets: Sequence[Span]) -> str:
    for secret in secrets:
        if (secret.path, secret.line) == (span.path, span.line):
            start, end = secret.column - 1 + _SECRET_PREFIX, _end_on_line(secret, line)
            line = line[:start] + "*" * (end - start) + line[max(start, end) :]
    return line


def _end_on_line(span: Span, line: str) -> int:
    return min(span.end_column - 1, len(line)) if span.end_line == span.line else len(line)


def _excerpt(line: str, span: Span) -> Excerpt:
    start = span.column - 1
    end = max(start, _end_on_line(span, line))
    before = line[:start] if start <= _CONTEXT else "…" + line[start - _CONTEXT : start]
    if end - start > 2 * _CONTEXT:
        return Excerpt(before, line[start : start + 2 * _CONTEXT], "…")
    return Excerpt(before, line[start:end], line[end : end + _CONTEXT] + "…" * (len(line) > end + _CONTEXT))


def _anchor(finding: Finding, lines: Sequence[str]) -> str:
    """Hash the code and the names that the message quotes, so that neither moving lines nor rewording changes it."""
    parts = (finding.rule, finding.wanted, *_QUOTED.findall(finding.message), *(line.strip() for line in lines))
    return sha256("\0".join(parts).encode(errors="replace"))[:16]
