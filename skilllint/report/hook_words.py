"""pre-commit puts a commit's files straight after the options, so one named `-x.txt` would be read as an option."""

import os
from typing import Any

from typer.core import TyperCommand

_FLAG = "--pre-commit"


class HookCommand(TyperCommand):
    """After `--pre-commit`, a word that names a file is that file."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        return super().parse_args(ctx, with_files_marked(args))


def with_files_marked(words: list[str]) -> list[str]:
    if _FLAG not in words:
        return words
    start = words.index(_FLAG) + 1
    marked = (f"./{word}" if word.startswith("-") and os.path.lexists(word) else word for word in words[start:])
    return [*words[:start], *marked]
