"""Findings as they are reported."""

from collections import Counter

from skilllint.model.edits import Safety
from skilllint.model.findings import Finding, Severity
from skilllint.model.records import NamedTuple, dataclass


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
    hostless_anchor: str = ""  # for a network call, the anchor that it would have if its host were not known
    content: str = ""  # a hash of the whole skill, which its copies share
    copies: tuple[str, ...] = ()  # the same file in those copies, where this finding is shown for all
    spared_by: tuple[str, ...] = ()  # targets that would not give this error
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

    def better_target(self) -> tuple[str, int] | None:
        """The target with which most of the errors would go, and how many."""
        errors = [finding for finding in self.findings if finding.severity is Severity.ERROR]
        best = Counter(target for error in errors for target in error.spared_by).most_common()[:1]
        return best[0] if best and 2 * best[0][1] > len(errors) else None

    def fixable(self, safety: str) -> int:
        return sum(finding.fix == safety for finding in self.findings)
