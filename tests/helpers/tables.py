"""Tables of short programs, each followed by its answer. The programs are analysed, and never run.

A table's name ends in its language's suffix and `.txt`. `## TITLE` starts a kind of case. A program's last line goes on
with two spaces, `=> ` and its answer, or else each line of the answer follows it and starts with `=> `.
"""

import re
from pathlib import Path

import pytest

_CASE = re.compile(r"^(?!$)(.*?)(?:  |\n)=> ([^\n]*(?:\n=> [^\n]*)*)$", re.S | re.M)


def cases(folder):
    """A suffix, a program and the lines of its answer, named after their place in a table."""
    for file in sorted(Path(folder).glob("*.txt")):
        text = re.sub(r"(?m)^## .*", "", file.read_text(encoding="utf-8"))
        for case in _CASE.finditer(text):
            line = text.count("\n", 0, case.start()) + 1
            yield pytest.param(Path(file.stem).suffix, case[1] + "\n", case[2].split("\n=> "), id=f"{file.name}:{line}")
