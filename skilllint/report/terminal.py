"""Text that is safe to show, and its colours."""

import re

from skilllint.model.regexes import regex

# Controls, lone surrogates, characters that reorder or hide text, and the two openings of a GitHub workflow command.
_UNSAFE = regex(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff"
    "\U000e0000-\U000e01ef]"
    r"|(?<=##)\["
)
_WORKFLOW_COMMAND = regex(r"^(\s*):(?=:)")
_STYLES = {
    "error": "1;31",
    "warning": "1;33",
    "note": "1;36",
    "good": "1;32",
    "gutter": "1;34",
    "bold": "1",
    "added": "32",
    "removed": "31",
}


def printable(text: str) -> str:
    """One line in which nothing can drive a terminal or a CI runner. Line breaks are escaped too."""
    if text.isascii() and text.isprintable() and "##[" not in text and "::" not in text:
        return text
    return _WORKFLOW_COMMAND.sub(r"\1\\x3a", _UNSAFE.sub(_escape, text))


def printable_lines(text: str) -> str:
    """Like `printable`, for text that is meant to have several lines."""
    return "\n".join(printable(line) for line in text.split("\n"))


def _escape(match: re.Match[str]) -> str:
    return r"\x5b" if match[0] == "[" else ascii(match[0])[1:-1]


def paint(text: str, style: str, colour: bool) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
