"""Decodes the backslashes of a string literal. Each language says which escapes it has."""

import re
import sys

from skilllint.model.holes import without_holes
from skilllint.model.records import NamedTuple

_CONTROLS = dict(zip("abeEfnrtv\n", [*"\a\b\x1b\x1b\f\n\r\t\v", ""], strict=True))


class Escapes(NamedTuple):
    letters: str  # that stand for a control character, or else for themselves. A line end stands for nothing
    codes: str  # a pattern for what follows the backslash, with `H` for a hexadecimal digit
    keeps_unknown: bool  # the backslash of any other
    wraps_octal: bool = False  # at 256


def unescaped(text: str, escapes: Escapes) -> str:
    def decoded(escape: re.Match[str]) -> str:
        if escape[1]:
            return without_holes(_coded(escape[1], escapes))
        if escape[2] in escapes.letters:
            return _CONTROLS.get(escape[2], escape[2])
        return escape[0] if escapes.keeps_unknown else escape[2]

    if "\\" not in text:
        return text
    return re.sub(rf"(?s)\\(?:({escapes.codes.replace('H', '[0-9a-fA-F]')})|(.))", decoded, text)


def _coded(code: str, escapes: Escapes) -> str:
    if code[0] == "N":
        import unicodedata

        try:
            return unicodedata.lookup(code[2:-1])
        except KeyError:
            return "\ufffd"
    if code[0] == "c":
        return chr(ord(code[1]) % 32)
    if code.isdecimal():
        return chr(int(code, 8) % 256 if escapes.wraps_octal else int(code, 8))
    number = int(code[1:].strip("{}"), 16)
    return chr(number) if number <= sys.maxunicode else "\ufffd"
