"""Findings as they are reported."""

from dataclasses import dataclass
from typing import NamedTuple

from skilllint.model.edits import Safety
from skilllint.model.findings import Finding, Severity


class Excerpt(NamedTuple):
    """The first line of a span, split around the part to underline."""

    before: str
    marked: str
    after: str


@dataclass(frozen=True)
class Located(Finding):
    """A finding with the user's paths, and all that it takes to show it without the skill at hand."""

    excerpt: Excerpt | None = None  # None for a finding about a whole file
    anchor: str = ""  # a hash of what the finding is about, which stays the same when lines move
    inner_path: str = ""  # the span's path inside the skill
    fix: Safety | None = None  # of the fix on offer, whose edits `run.locate.fixes_of` works out


@dataclass(frozen=True)
class Results:
    """What one run found."""

    findings: tuple[Located, ...]
    skills: int = 1
    suppressed: int = 0
    baselined: int = 0
    fixed: int = 0
    failures: tuple[str, ...] = ()  # why some skills could not be read or fixed
    passed_over: tuple[str, ...] = ()  # skills that the search left out
    unsearched: tuple[str, ...] = ()  # folders that it left out, and that are too large to look through for skills

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def fixable(self, safety: str) -> int:
        return sum(finding.fix == safety for finding in self.findings)
