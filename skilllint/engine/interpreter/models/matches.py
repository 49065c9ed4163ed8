"""The groups of a match. A match is a `Truth`, whose text stands for any of its groups until one is asked for."""

import re
from functools import lru_cache

from skilllint.engine.domain.pattern_syntax import Dialect
from skilllint.engine.domain.patterns import group_count
from skilllint.engine.domain.values import Arguments, Truth, Value, elements, many
from skilllint.engine.effects.matching import matched, pattern_test, syntax_of
from skilllint.engine.machine.contents import list_of
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, CHECKED
from skilllint.model.regexes import regex

_ANY_GROUP = "match None "  # how the step of `matched` starts; the patterns follow
_OPENING = regex(r"\\.|\[(?:\\.|[^\]])*\]|(\()(?:\?P?<(\w+)>|(?!\?))", re.S)


def group(m: Machine, match: Truth, key: Value) -> str:
    """A group by its number or name. Where we can't tell which is meant, any of them."""

    def narrowed(hole: re.Match[str]) -> str:
        argument = m.arguments[hole[0]]
        if not argument.step.startswith(_ANY_GROUP) or not isinstance(key, (int, str)):
            return hole[0]
        patterns, syntax = _patterns(argument.step), syntax_of(m)
        numbers = {_number(pattern, syntax, key) for pattern in patterns}
        return matched(m, argument.lineage[-2], patterns, syntax, *numbers) if len(numbers) == 1 else hole[0]

    return ARGUMENT.sub(narrowed, match.text)


@lru_cache(maxsize=256)
def _patterns(step: str) -> tuple[str, ...]:
    from ast import literal_eval  # few scripts ask for a group

    return tuple(literal_eval(step.removeprefix(_ANY_GROUP)))


@lru_cache(maxsize=256)
def _number(pattern: str, syntax: Dialect, key: int | str) -> int | None:
    names = [found[2] for found in _OPENING.finditer(pattern) if found[1]]
    if len(names) != group_count(pattern, syntax):
        return None
    if isinstance(key, str):
        return names.index(key) + 1 if names.count(key) == 1 else None
    is_mixed = any(names) and not all(names)  # .NET then counts the named ones last
    return key if 0 <= key <= len(names) and not is_mixed else None


def member_of_match(m: Machine, match: Truth, name: str) -> Value:
    if m.vocabulary.says("matched", name) or m.vocabulary.says("groups", name):
        return match
    if m.vocabulary.says("searched", name):
        return ARGUMENT.sub(lambda hole: m.arguments[hole[0]].lineage[-2:][0], match.text)
    return group(m, match, name)


def method_of_match(m: Machine, match: Truth, name: str, arguments: Arguments) -> Value:
    given = elements(arguments.positional)
    if match.text == CHECKED:
        return CHECKED
    if m.vocabulary.says("group", name) and len(given) <= 1:
        return group(m, match, given[0] if given else 0)
    if m.vocabulary.says("groups", name) and not given:
        return match
    if m.vocabulary.says("group-list", name) and not given and ARGUMENT.search(match.text):
        known = [found for number in range(1, 10) if (found := group(m, match, number)) != match.text]
        return m.state.new_list((*known, many(match.text)) if len(known) in (0, 9) else tuple(known))
    return m.derived(name, match.text)


def find_all(m: Machine, pattern: Value, subject: Value) -> Value:
    return list_of(m, m.derived("group", pattern_test(m, pattern, subject).text))
