"""Brace expansion, which makes several words of one before anything else in it is expanded."""

import re
from collections.abc import Sequence

from skilllint.engine import ir, limits
from skilllint.model.holes import NUMBER
from skilllint.model.regexes import regex

Atom = str | ir.Expr  # text outside quotes, as it is written; or a piece that is quoted or computed

_TOKEN = regex(r"\\.|\.\.(?!\})|.", re.S)
_NUMBERS = regex(r"[-+]?\d+\.\.[-+]?\d+(?:\.\.[-+]?\d+)?", re.ASCII)
_LETTERS = regex(r"([A-Za-z])\.\.([A-Za-z])(?:\.\.[-+]?(\d{1,9}))?", re.ASCII)


def expand_braces(atoms: Sequence[Atom]) -> list[list[Atom]]:
    """The atoms of each word. Adjoining text is one atom, and a word with nothing in it is left out."""
    tokens = [token for atom in atoms for token in (_TOKEN.findall(atom) if isinstance(atom, str) else [atom])]
    tokens = [token for token in tokens if token != "\\\n"]
    if tokens.count("{") > limits.BRACES:
        raise limits.LimitError("one of its words has too many braces")
    return [_joined(word) for word in _expanded(tokens) if word]


def _expanded(tokens: list[Atom]) -> list[list[Atom]]:
    for start, token in enumerate(tokens):
        if token == "{" and (start or tokens[1:2] != ["}"]) and (ends := _ends(tokens, start)):
            break
    else:
        return [tokens]
    if ends[1:]:
        stretches = zip([start, *ends], ends, strict=False)
        middles = [word for before, end in stretches for word in _expanded(tokens[before + 1 : end])]
    else:
        middles = _sequence(tokens[start + 1 : ends[0]]) or [tokens[start : ends[0] + 1]]
    tails = _expanded(tokens[ends[-1] + 1 :])
    if len(middles) * len(tails) > limits.BRACED_WORDS:
        raise limits.LimitError("its braces make too many words")
    return [[*tokens[:start], *middle, *tail] for middle in middles for tail in tails]


def _ends(tokens: list[Atom], start: int) -> list[int]:
    """Where each alternative of the brace at `start` ends. As in bash, no `}` closes it before a comma or `..`."""
    commas: list[int] = []
    depth, may_close = 0, False
    for position, token in enumerate(tokens[start + 1 :], start + 1):
        if token == "{":
            depth += 1
        elif token == "}" and depth:
            depth -= 1
        elif token == "}" and may_close:
            return [*commas, position]
        elif token in (",", "..") and not depth:
            may_close = True
            commas += [position] * (token == ",")
    return []


def _sequence(tokens: list[Atom]) -> list[list[Atom]]:
    """The words of `{a..e}`. Of numbers, it only matters that there may be several."""
    text = "".join(token if isinstance(token, str) else "?" for token in tokens)
    if _NUMBERS.fullmatch(text):
        return [[ir.Const(NUMBER)]] * 2
    if not (letters := _LETTERS.fullmatch(text)):
        return []
    first, last = ord(letters[1]), ord(letters[2])
    direction = 1 if first <= last else -1
    return [[chr(code)] for code in range(first, last + direction, direction * (int(letters[3] or 1) or 1))]


def _joined(tokens: list[Atom]) -> list[Atom]:
    atoms: list[Atom] = []
    for token in tokens:
        if isinstance(token, str) and atoms and isinstance(atoms[-1], str):
            atoms[-1] += token
        else:
            atoms.append(token)
    return atoms
