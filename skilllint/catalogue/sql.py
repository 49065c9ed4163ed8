"""Judges SQL by its statements."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from skilllint.catalogue.match import effect_named, gravity
from skilllint.model.data import read_table
from skilllint.model.facts import EffectKind
from skilllint.model.holes import HOLE, shown

Verdict = tuple[EffectKind | None, str]

# Dialects differ on whether a backslash escapes a quote, so text that has one is read both ways.
_STRING = "'[^']*+'"
_STRING_WITH_ESCAPES = r"'(?:\\.|[^'])*+'"


@lru_cache(maxsize=256)
def judge_sql(text: str) -> Verdict:
    """The gravest effect among the statements, and the first words of the statement that has it."""
    strings = (_STRING, _STRING_WITH_ESCAPES) if "\\'" in text else (_STRING,)
    verdicts = (_judge(words) for string in strings for words in _statements(text, string))
    return max(verdicts, key=lambda verdict: gravity(verdict[0]), default=(None, ""))


@cache
def _token(string: str) -> re.Pattern[str]:
    comment = r"--[^\n]*|/\*(?!!).*?(?:\*/|\Z)"  # MySQL runs what is inside /*! */
    quoted = rf"""{string}|"[^"]*+"|`[^`]*+`|\$(?P<tag>\w*)\$.*?\$(?P=tag)\$"""
    client = r"^[ \t]*\.[a-z][^\n]*|\\[A-Za-z!?][^\n\\;]*"
    return re.compile(rf"(?ms)(?P<skipped>{comment}|{quoted})|(?P<client>{client})|\w+|[;(=]|{HOLE.pattern}")


def _statements(text: str, string: str) -> Iterator[list[str]]:
    """The words of each statement, without comments and quoted text. A client's own command is a statement too."""
    words: list[str] = []
    for token in _token(string).finditer(text):
        if token["client"]:
            yield token[0].split()
        elif token[0] == ";" and words:
            yield words
            words = []
        elif not token["skipped"] and token[0] != ";" and (words or token[0] != "("):
            words.append(token[0].upper())
    if words:
        yield words


def _judge(words: list[str]) -> Verdict:
    statement = " ".join(words)
    effect = next((effect for pattern, effect in _patterns() if pattern.match(statement)), EffectKind.OPAQUE)
    return effect, shown(" ".join(word for word in words[:2] if word not in "(="))


@cache
def _patterns() -> list[tuple[re.Pattern[str], EffectKind | None]]:
    rules = read_table("sql.toml")["statements"]
    return [(re.compile(f"(?:{'|'.join(rule['starts'])})(?: |$)"), effect_named(rule["effect"])) for rule in rules]
