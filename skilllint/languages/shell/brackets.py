"""Shows the grammar the bracketed forms that it doesn't know, as ones that it does. `lower.py` reads them back."""

import re

from skilllint.engine import limits

_OPENING = re.compile(rb"(?<![(\\])(?:\$|(?<!\$))\(\(")
_TOKEN = re.compile(rb"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|[()]""", re.DOTALL)


def mask_double_subshells(data: bytes) -> bytes:
    """`((a; b) | c)` is no arithmetic, as its inner bracket closes first. The outer pair is shown as backticks."""
    masked = bytearray(data)
    done = 0
    for opening in _OPENING.finditer(data):
        inner = _closing(data, opening.end()) if opening.start() >= done else None
        outer = _closing(data, inner + 1) if inner else None
        if inner and outer and outer > inner + 1 and b"`" not in data[opening.end() : outer]:
            masked[opening.start() : opening.end()] = b"`" + b"(".rjust(len(opening[0]) - 1)
            masked[outer] = ord("`")
            done = outer
    return bytes(masked)


def _closing(data: bytes, start: int) -> int | None:
    depth = 1
    for token in _TOKEN.finditer(data, start, start + limits.BRACKETS):
        depth += (token[0] == b"(") - (token[0] == b")")
        if not depth:
            return token.start()
    return None
