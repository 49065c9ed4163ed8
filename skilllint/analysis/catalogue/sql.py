"""Judges SQL by its statements."""

import re
from collections.abc import Iterator
from functools import cache

from skilllint.analysis.catalogue.data import read_table
from skilllint.analysis.catalogue.match import effect_named, gravity
from skilllint.analysis.facts import EffectKind
from skilllint.analysis.text import HOLE, shown

Verdict = tuple[EffectKind | None, str]

_TOKEN = re.compile(
    rf"""
      (?P<skipped> --[^\n]* | /\*(?!!).*?(?:\*/|\Z) | '[^']*+' | "[^"]*+" | `[^`]*+` | \$(?P<tag>\w*)\$.*?\$(?P=tag)\$ )
    | (?P<client> ^[ \t]*\.[a-z][^\n]* | \\[A-Za-z!?][^\n\\;]* )
    | \w+ | [;(=] | {HOLE.pattern}
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def judge_sql(text: str) -> Verdict:
    """The gravest effect among the statements, and the first words of the statement that has it."""
    return max(map(_judge, _statements(text)), key=lambda verdict: gravity(verdict[0]), default=(None, ""))


def _statements(text: str) -> Iterator[list[str]]:
    """The words of each statement, without comments and quoted text. A client's own command is a statement too."""
    words: list[str] = []
    for token in _TOKEN.finditer(text):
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
