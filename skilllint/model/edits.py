"""What would answer a finding, as plain data that `--fix`, `--diff` and an editor can each apply in their own way."""

from enum import StrEnum

from skilllint.model.records import NamedTuple, dataclass


class Safety(StrEnum):
    SAFE = "safe"
    UNSAFE = "unsafe"  # it changes what the skill promises or how it runs


class Edit(NamedTuple):
    """Replaces a stretch of a file's text, which has no BOM and LF line ends. Offsets count characters from 0."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Patch:
    """Edits to one file, which don't overlap, and are made together or not at all."""

    path: str  # inside the skill; not always the finding's file
    edits: tuple[Edit, ...] = ()
    to_lf: bool = False  # the text has LF already, so no edit can say this


@dataclass(frozen=True, kw_only=True)
class Fix(Patch):
    """A patch as it is offered to the user, for one finding."""

    title: str
    safety: Safety


def insert(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)
