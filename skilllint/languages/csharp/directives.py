"""`#if` and its kin. The grammar reads only the first branch, and any of them may be the one that is compiled."""

import re
from functools import lru_cache

_DIRECTIVE = re.compile(rb"""(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b[\w!&|()= \t]*(?://[^"*{}\r\n]*)?(?=\r?$)""")


def blanked(data: bytes) -> bytes:
    """The code of all branches, each byte where it was."""
    return _DIRECTIVE.sub(lambda line: b" " * len(line[0]), data)


@lru_cache(maxsize=16)
def conditional_spans(data: bytes) -> list[range]:
    spans: list[range] = []
    opened: list[int] = []
    for line in _DIRECTIVE.finditer(data):
        if line[1] == b"if":
            opened.append(line.end())
        elif line[1] == b"endif" and opened:
            spans.append(range(opened.pop(), line.start()))
    return spans
