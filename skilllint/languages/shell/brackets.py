"""Shows the grammar the bracketed forms that it doesn't know, as ones that it does. `lower.py` reads them back."""

import re

from skilllint.engine import limits
from skilllint.languages.shell.grammar import parse_bash
from skilllint.model.regexes import regex

_OPENING = regex(rb"(?<![(\\])(?:\$|(?<!\$))\(\(")
_TICKED = regex(rb"""(?m)^[^#'"`\n]*[= ](`(?:[^`\\]|\\[\s\S])++`)""")
_TOKEN = regex(rb"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|[()]""", re.DOTALL)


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


def mask_backticks(data: bytes) -> bytes:
    """Hides what stands between backticks, to be parsed by itself. In a string that would hide code, so we check."""
    spans = [found.span(1) for found in _TICKED.finditer(data)]
    spans = _substitutions(_hidden(data, spans), spans)
    masked = _hidden(data, spans)
    return masked if _substitutions(masked, spans) == spans else data


def _hidden(data: bytes, spans: list[tuple[int, int]]) -> bytes:
    """Where there is room, it is shown as `$(__)`, since the grammar may take a closing backtick for an opening one."""
    masked = bytearray(data)
    for start, end in spans:
        filler = re.sub(rb".", b"_", data[start:end])
        masked[start:end] = b"$(" + filler[2:-1] + b")" if filler.startswith(b"____") else b"`" + filler[1:-1] + b"`"
    return bytes(masked)


def _substitutions(masked: bytes, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    if not spans:
        return []
    root = parse_bash(masked).root_node
    nodes = ((span, root.named_descendant_for_byte_range(*span)) for span in spans)
    return [span for span, node in nodes if node and node.type == "command_substitution" and node.end_byte == span[1]]


def _closing(data: bytes, start: int) -> int | None:
    depth = 1
    for token in _TOKEN.finditer(data, start, start + limits.BRACKETS):
        depth += (token[0] == b"(") - (token[0] == b")")
        if not depth:
            return token.start()
    return None
