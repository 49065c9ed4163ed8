"""What `allowed-tools` approves in advance."""

from enum import IntEnum

from skilllint.model.findings import Span
from skilllint.model.records import NamedTuple

SHELL_TOOLS = frozenset({"Bash", "PowerShell", "Monitor"})  # each runs a command line
EDITING_TOOLS = frozenset({"Write", "Edit", "MultiEdit", "NotebookEdit"})


class Grant(NamedTuple):
    """One rule of `allowed-tools`: `Read`, or `Bash(git log:*)`."""

    text: str
    span: Span

    @property
    def tool(self) -> str:
        return self.text.partition("(")[0]

    @property
    def pattern(self) -> str:
        """What stands in its brackets. The host takes none, and an empty one, for `*`."""
        return self.text.partition("(")[2].removesuffix(")") or "*"


class Reach(IntEnum):
    """The most that a grant lets through, from the mildest."""

    READ = 0
    RARE_CHANGE = 1  # reads in ordinary use, but an option or an extra word makes it write
    UNKNOWN = 2
    CHANGE = 3
    DESTROY = 4
    ANYTHING = 5


class GrantFacts(NamedTuple):
    grant: Grant
    reach: Reach
    why: str = ""  # a whole clause: "`kubectl delete` removes resources"
    scripts: tuple[str, ...] = ()  # those of the skill that it names
    cause: Span | None = None  # where in one of them the reach comes from
