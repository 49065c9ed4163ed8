"""Findings for a person to read: annotated source, or one line each."""

import unicodedata
from collections.abc import Iterable, Iterator

from skilllint.model.findings import Finding, Severity
from skilllint.report.model import Located, Results
from skilllint.report.terminal import counted, paint, printable

_MOST_COPIES = 3
_FIX_FLAGS = {"safe": "--fix", "unsafe": "--fix --unsafe-fixes"}


def render_findings(findings: Iterable[Located], *, colour: bool = False) -> str:
    """Each finding with its source line, trace and help, and a blank line after it."""
    return "".join("\n".join(_annotated(finding, colour)) + "\n\n" for finding in findings)


def render_concise(findings: Iterable[Finding], *, colour: bool = False) -> str:
    return "".join(f"{_place(finding)}: {_headline(finding, colour)}\n" for finding in findings)


def render_summary(results: Results, *, notes_shown: bool = False) -> str:
    counts = [counted(count, severity) for severity in reversed(Severity) if (count := results.count(severity))]
    if results.count(Severity.NOTE) and not notes_shown:
        counts[-1] += " (shown with --verbose)"
    asides = (
        (results.fixed, "fixed"),
        (results.fixable("safe"), f"fixable with {_FIX_FLAGS['safe']}"),
        (results.fixable("unsafe"), f"fixable with {_FIX_FLAGS['unsafe']}"),
        (results.suppressed, "suppressed"),
        (results.baselined, "in the baseline"),
        (len(results.failures), "failed"),
    )
    parts = [", ".join(counts) or "no findings", *(f"{count:,} {what}" for count, what in asides if count)]
    if results.passed_over:
        parts.append(f"{counted(len(results.passed_over), 'skill')} passed over ({_first_of(results.passed_over)})")
    if results.unsearched:
        parts.append(f"{counted(len(results.unsearched), 'folder')} not searched ({_first_of(results.unsearched)})")
    return f"Checked {counted(results.skills, 'skill')}: {'; '.join(parts)}.\n"


def _first_of(paths: tuple[str, ...]) -> str:
    return printable(paths[0]) + ", …" * (len(paths) > 1)


def render_target_advice(results: Results) -> str:
    if not (better := results.better_target()):
        return ""
    target, spared = better
    share = f"{spared:,} of {counted(results.count(Severity.ERROR), 'error')}"
    return f"{share} would go with `--target {target}`. If that is your host, set `targets` in skilllint.toml.\n"


def explanation(finding: Located) -> Iterator[str]:
    """The trace, the help and the fix, a line each."""
    for step in finding.trace:
        what = step.message.removesuffix(" here")
        yield f"{what}{'' if what.endswith((' from', ' at')) else ' at'} {step.path}:{step.line}"
    if finding.copies:
        more = f" and {len(finding.copies) - _MOST_COPIES:,} more" if finding.copies[_MOST_COPIES:] else ""
        yield f"also in identical copies of the skill: {', '.join(finding.copies[:_MOST_COPIES])}{more}"
    if finding.help:
        yield f"help: {finding.help}"
    if finding.fix:
        yield f"fix: run with {_FIX_FLAGS[finding.fix]}"


def _headline(finding: Finding, colour: bool) -> str:
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity, colour)
    return f"{label}: {paint(printable(finding.message), 'bold', colour)}"


def _place(finding: Finding) -> str:
    return f"{printable(finding.span.path)}:{finding.span.line}:{finding.span.column}"


def _annotated(finding: Located, colour: bool) -> Iterator[str]:
    number = f" {finding.span.line}"
    margin = " " * len(number)

    def gutter(text: str) -> str:
        return paint(text, "gutter", colour)

    yield _headline(finding, colour)
    yield f"{margin}{gutter('-->')} {_place(finding)}"
    if finding.excerpt:
        before, marked, _ = finding.excerpt
        carets = paint("^" * max(_width(marked), 1), finding.severity, colour)
        yield gutter(f"{margin} |")
        yield f"{gutter(f'{number} |')} {_source(''.join(finding.excerpt))}"
        yield f"{gutter(f'{margin} |')} {' ' * _width(before)}{carets}"
    for note in explanation(finding):
        yield f"{margin} {gutter('=')} {printable(note)}"


def _source(text: str) -> str:
    return printable(text.replace("\t", "    "))


def _width(text: str) -> int:
    """How many terminal cells the source text takes."""
    cells = (char for char in _source(text) if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in cells)
