"""Code that its interpreter would split or decode otherwise than we do.

We read UTF-8, end lines at LF or CRLF, and take a name as it is written. Where that differs from what would run, a
statement can sit in what we take for a comment, so the analysis must not vouch for the code.
"""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from skilllint.model.languages import REGISTRY
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

_FOREIGN = regex(r"[^\0-\x7f]+")


class Misreading(NamedTuple):
    line: int
    reason: str


def misreading(data: bytes, language: str) -> Misreading | None:
    registration = REGISTRY[language]
    if registration.coding_line and (encoding := _other_encoding(data)):
        return Misreading(1, f"its coding line has it read as {encoding}, which changes the code; save it as UTF-8")
    found = registration.line_ends and re.search(registration.line_ends.encode(), data)
    if found:
        line = data.count(b"\n", 0, found.start()) + 1
        return Misreading(line, f"{language} ends a line here where there is no LF; save it with LF line ends")
    return None


def _other_encoding(data: bytes) -> str | None:
    """The declared encoding, if more hangs on it than how the foreign letters look."""
    if b"coding" not in b"".join(data.split(b"\n", 2)[:2]):
        return None
    import tokenize

    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        theirs = data.decode(encoding, errors="replace")
    except (SyntaxError, LookupError, ValueError):
        return "an encoding that we can't read"
    ours = data.decode("utf-8-sig", errors="replace")
    return None if _FOREIGN.sub("?", theirs) == _FOREIGN.sub("?", ours) else encoding


def may_disguise_names(text: str) -> bool:
    return "\\u" in text or "\\U" in text or not unicodedata.is_normalized("NFKC", text)


def disguised(names: Iterable[str]) -> set[str]:
    """The names that stand for another: by an escape, or as a variant of its letters. A lone `µ` is only itself."""
    plain = {name: unicodedata.normalize("NFKC", name) for name in names}
    spellings = Counter(plain.values())
    variants = (name for name, same in plain.items() if same != name and (same.isascii() or spellings[same] > 1))
    return {*variants, *(name for name in plain if "\\" in name)}
