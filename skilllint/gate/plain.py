"""Reads a shell line in which every word is spelt out. It gives up on any other, and guesses at nothing."""

import re

from skilllint.model.records import NamedTuple

_MAX_LENGTH = 4000
_WORD = r"""(?:[\w@%+=:,./^~*?-]|'[^']*'|"(?:[^"$`\\]|\\[^"$`\\\n])*")+"""
_TOKEN = re.compile(
    rf"[ \t]*(?:(?P<joint>&&|\|\||[;|\n])|(?:[12]?>&[12]|[12&]?> ?/dev/null)(?![^ \t\n;|&])"
    rf"|(?P<word>(?P<writes>>>? ?)?{_WORD}))",
    re.ASCII,
)
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")


class PlainCommand(NamedTuple):
    words: list[str]  # without their quotes; a file that it writes is among them
    is_piped: bool  # it reads what the command before it prints


def plain_commands(line: str) -> list[PlainCommand] | None:
    """None unless the line is simple commands of literal words, of which only the last writes to a file."""
    if len(line) > _MAX_LENGTH or not line.isascii():
        return None
    line, at, has_written = line.strip(" \t\n"), 0, False
    commands = [PlainCommand([], False)]
    while at < len(line):
        if not (token := _TOKEN.match(line, at)):
            return None
        at, words = token.end(), commands[-1].words
        if token["joint"] and words:
            if has_written:
                return None
            commands.append(PlainCommand([], token["joint"] == "|"))
        elif word := token["word"]:
            if token["writes"] and not words:
                return None
            has_written |= bool(token["writes"])
            words.append(_QUOTED.sub(_unquoted, word.removeprefix(token["writes"] or "")))
    return [command for command in commands if command.words]


def _unquoted(quoted: re.Match[str]) -> str:
    return quoted[1] or quoted[2] or ""
