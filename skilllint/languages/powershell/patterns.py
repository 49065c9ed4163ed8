"""Tests of text against a pattern. They ignore case unless they say otherwise."""

import re

from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.values import Truth, Value
from skilllint.engine.effects.matching import pattern_test
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import HOLE

_WILDCARD = re.compile(r"`(.)|(\[[^\]\\^]+\])|(.)", re.S)


def matches(m: Machine, subject: Value, pattern: Value, *, exact_case: bool = False) -> Truth:
    if not any(HOLE.sub("", each) for each in m.spell(pattern)):
        return pattern_test(m, pattern, subject)
    return pattern_test(m, pattern if exact_case else concatenated(("(?i)", pattern)), subject)


def fits(m: Machine, subject: Value, wildcard: Value, *, exact_case: bool = False) -> Truth:
    def piece(found: re.Match[str]) -> str:
        return found[2] or {"*": ".*", "?": "."}.get(found[0]) or re.escape(found[1] or found[3])

    pattern = reworded(wildcard, lambda text: rf"(?s{'' if exact_case else 'i'})\A{_WILDCARD.sub(piece, text)}\z")
    return pattern_test(m, pattern, subject)
