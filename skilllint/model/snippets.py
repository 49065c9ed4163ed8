"""Code that is written inside a manifest, and not in a file of its own."""

from skilllint.model.findings import Span
from skilllint.model.records import NamedTuple


class Placeholder(NamedTuple):
    """Text that the host replaces with an argument before the shell sees it: `{pool}`, `$ARGUMENTS`."""

    start: int  # offsets into the snippet's text
    end: int
    name: str
    choices: tuple[str, ...] = ()


class Snippet(NamedTuple):
    """Shell code inside SKILL.md or an Aetheris file."""

    text: str
    span: Span  # of the text in its file; line N of the text lies on line `span.line + N - 1`, at most `span.end_line`
    runs: bool  # True if the host runs it unasked; False for an instruction to the model
    label: str = ""  # the Aetheris entry's name
    placeholders: tuple[Placeholder, ...] = ()
