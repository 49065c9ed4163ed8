"""Finds passwords by their place in a command, which the catalogue's roles `password` and `login` give.

The text may be anything that a log holds: a line that no parser accepts, or prose that quotes a command. So it is only
cut into words, and each word that names a known program is taken for the start of a command.
"""

import re
from collections.abc import Iterator

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue

_PIECE = r"""'([^']*)'?|"((?:[^"\\]|\\.)*)"?|\\(.)"""
_TOKEN = re.compile(rf"""(?P<end>[;&|()`\n])|\\\n|(?P<word>(?:{_PIECE}|[^\s;&|()`'"\\])+)""", re.DOTALL)
_QUOTED = re.compile(_PIECE, re.DOTALL)
_PROGRAM = re.compile(r"(?:[\w./-]*/)?[A-Za-z0-9][\w.+-]*")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_REFERENCE = re.compile(r"""(?:pass:)?\$(?:\w+$|[{(]|$)|(?:env|file|fd):|stdin$|-?$""")  # says where the password is
_MAX_WORDS = 60  # of one command
_MAX_QUOTING = 3  # commands inside quotes inside quotes


def password_spans(text: str, catalogue: Catalogue, offset: int = 0, depth: int = 0) -> Iterator[tuple[int, int]]:
    commands: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(text):
        if token["end"]:
            commands.append([])
        elif token["word"]:
            commands[-1].append(token)
    for tokens in commands:
        for start, end in _in_command(tokens, catalogue):
            yield offset + start, offset + end
    for quoted in _QUOTED.finditer(text) if depth < _MAX_QUOTING else ():
        if " " in (inner := quoted[1] or quoted[2] or ""):
            yield from password_spans(inner, catalogue, offset + quoted.start() + 1, depth + 1)


def _in_command(tokens: list[re.Match[str]], catalogue: Catalogue) -> Iterator[tuple[int, int]]:
    words = [_QUOTED.sub(lambda piece: piece[1] or piece[2] or piece[3] or "", token[0]) for token in tokens]
    settings = {found[1]: (found[2], at) for at, word in enumerate(words) if (found := _ASSIGNMENT.fullmatch(word))}
    variables = tuple((name, value) for name, (value, _) in settings.items())
    last_option = max((at for at, word in enumerate(words) if word.startswith("-")), default=0)
    for start, word in enumerate(words if variables else words[:last_option]):
        match = _PROGRAM.fullmatch(word) and match_command(words[start : start + _MAX_WORDS], catalogue, variables)
        for use in match.uses if match else ():
            if use.role == "password" and (use.index >= 0 or use.option in settings):
                token = tokens[start + use.index if use.index >= 0 else settings[use.option][1]]
                if _REFERENCE.match(use.value) and not ("$" in use.value and token[0].endswith("'")):
                    continue
                at = token[0].rfind(use.value)
                yield token.span() if at < 0 else (token.start() + at, token.start() + at + len(use.value))
