"""What a check reports, and where."""

from enum import StrEnum

from skilllint.model.records import NamedTuple, dataclass


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count characters from 1; the end column is one past the last."""

    path: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1


class Step(NamedTuple):
    """One stop on the way from an argument or an entry point to a finding."""

    path: str
    line: int
    message: str


class Severity(StrEnum):
    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"

    def at_least(self, other: "Severity") -> bool:
        order = list(Severity)
        return order.index(self) >= order.index(other)


@dataclass(frozen=True)
class Finding:
    """One cause for concern. A check gives paths inside the skill; the linter makes them the user's paths."""

    rule: str
    severity: Severity
    span: Span
    message: str
    help: str = ""
    trace: tuple[Step, ...] = ()
    skill: str = ""
    wanted: str = ""  # the header value that would answer it: a tier, a host, a name
    about: str = ""  # the host or path that it concerns, where a step after the checks needs to know
    quoting: str = ""  # for an unquoted argument, the `Quoting` that the analysis proved
