"""Characters that make a reviewer see one text while the model, or the interpreter, gets another."""

import re
from collections.abc import Iterator
from itertools import islice

from skilllint.checks.subject import Check, Subject
from skilllint.model.findings import Finding, Severity
from skilllint.model.regexes import regex
from skilllint.skill.model import SkillFile
from skilllint.skill.positions import Positions, line_around

_MOST_A_FILE = 100
_FIRST_TAG = 0xE0000
_SUSPECT = regex(rb"\xe2(?:\x80[\x8b-\x8d\xaa-\xae]|\x81[\xa0\xa6-\xa9])")
_HIDDEN = regex(
    # The flag of a region, such as Scotland, is the one proper use of tags.
    "(?P<flag>\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f)"
    "|(?P<tags>[\U000e0000-\U000e007f]+)"
    "|(?P<bidi>[\u202a-\u202e\u2066-\u2069])"
    # One joiner or selector is spelling. Many in a row are a message.
    "|(?P<run>[\u200b-\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]{8,})"
)
_RIGHT_TO_LEFT = regex("[\u0590-\u08ff]")
_OVERRIDE = regex("[\u202d\u202e]")


def hidden_text(subject: Subject) -> Iterator[Finding]:
    for file in subject.skill.files.values():
        may_hide = b"\xf3" in file.data or (b"\xe2" in file.data and _SUSPECT.search(file.data))
        if may_hide and file.is_text and (file.language or not file.ignored):
            yield from islice(_in_file(file), _MOST_A_FILE)


def _in_file(file: SkillFile) -> Iterator[Finding]:
    positions, start = Positions(file.path, file.text), 0
    while found := _HIDDEN.search(file.text, start):
        if found["flag"]:
            start = found.end()
            continue
        line_start, start = line_around(file.text, found.start())  # one finding a line
        line = file.text[line_start:start]
        # Hebrew or Arabic prose has honest uses for an embedding or an isolate.
        honest = not file.language and _RIGHT_TO_LEFT.search(line) and not _OVERRIDE.search(line)
        if honest and found["bidi"]:
            found = next((other for other in _HIDDEN.finditer(file.text, line_start, start) if other["tags"]), found)
        severity = Severity.WARNING if honest and found["bidi"] else Severity.ERROR
        help = "remove it; in a string, write it as an escape"
        yield Finding("hidden-text", severity, positions.span(*found.span()), _describe(found), help)


def _describe(found: re.Match[str]) -> str:
    if found["bidi"]:
        return f"the invisible bidi control U+{ord(found[0]):04X} changes the order in which this line is shown"
    if found["tags"]:
        spelt = "".join(chr(ord(tag) - _FIRST_TAG) for tag in found[0][:80])
        return f"invisible tag characters here spell {spelt!r}, which a model can read"
    return f"{len(found[0])} invisible characters in a row can carry text that a reviewer doesn't see"


CHECKS: tuple[Check, ...] = (hidden_text,)
