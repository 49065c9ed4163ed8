"""Which tests check an argument: anchored patterns, allow-lists and equality. Being non-empty does not."""

import re
from functools import cache

from skilllint.engine.domain.arguments import ANY_CHECKED
from skilllint.engine.domain.checks import EMPTY
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.values import (
    NO_CHECKS,
    REST,
    Api,
    Checks,
    List,
    Record,
    Text,
    Truth,
    Value,
    elements,
    options,
    taint,
)
from skilllint.model.holes import ARGUMENT, CHECKED, HOLE, SKILL_ROOT, UNKNOWN, is_known

HOST_PARTS = (".hostname", ".netloc", ".host", ".origin", ".Host")  # of a parsed URL

_FIXES_HOST = re.compile(r"\w+://[^/]+/")
_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?(?:[a-zA-Z]+\)|P?<\w+>|<?[=!]|:)|\{[\d,]+\}|.", re.S)
_STARTS, _ENDS = ("^", r"\A"), ("$", r"\Z", r"\z")
_REPEATS = ("*", "+", "{")
_ANYTHING = (".", r"\S", r"\W", r"\D")
_ACTIVE = ";&|$`"  # what a class must keep out, if it lists what it forbids
_BROAD_CLASSES = (r"\S", r"\W", r"\D", "[:print:]", "[:graph:]", " -~", "!-~")


def checks_on(value: Value, allowed: frozenset[str] = ANY_CHECKED) -> Checks:
    """Every argument in the text counts as checked. Only one that is the whole text is known to be among `allowed`."""
    found: dict[str, frozenset[str]] = {}
    for option in options(value):
        if isinstance(option, str | Text):
            for hole in ARGUMENT.findall(taint(option)):
                found[hole] = allowed if option == hole else ANY_CHECKED
    return found


def if_empty(value: Value) -> Checks:
    return {hole: EMPTY for hole, allowed in checks_on(value, EMPTY).items() if allowed is EMPTY}


def _allowed(values: list[Value]) -> frozenset[str] | None:
    """The texts that a list of values permits. None if the arguments have a say in the list."""
    if ARGUMENT.search(taint(*values)):
        return None
    return frozenset(text if is_known(text) else CHECKED for value in values for text in texts(value)) or ANY_CHECKED


def equality(left: Value, right: Value) -> Truth:
    constants = [_constants(left), _constants(right)]
    if constants[0] is not None and constants[1] is not None:
        return _decided(constants[0], constants[1], certain=len(constants[1]) == 1)
    for subject, other in ((left, right), (right, left)):
        if checks_on(subject) and (allowed := _allowed([other])):
            return Truth(checks_on(subject, allowed), NO_CHECKS)
    return Truth(NO_CHECKS, NO_CHECKS)


def membership(item: Value, container: Value) -> Truth:
    permitted: list[Value] = []
    for option in options(container):
        if isinstance(option, List):
            permitted += elements(option.items)
        elif isinstance(option, Record):
            permitted += [taint(option.get(REST)) + UNKNOWN if key == REST else key for key in option.cells]
        elif isinstance(option, Api) or (isinstance(option, str) and len(option) == 1 and HOLE.match(option)):
            permitted.append(option)  # a list that was computed, such as the pools that exist
        elif option is not None:
            return Truth(NO_CHECKS, NO_CHECKS)  # a search in text
    allowed = _allowed(permitted)
    return Truth(checks_on(item, allowed) if allowed else NO_CHECKS, NO_CHECKS)


def one_of(item: Value, permitted: list[Value]) -> Truth:
    """Membership in a list that is written out in the test itself, and so can be decided."""
    subjects, constants = _constants(item), [_constants(value) for value in permitted]
    if subjects is not None and all(found is not None and len(found) == 1 for found in constants):
        return _decided(subjects, {value for found in constants for value in found or ()}, certain=True)
    allowed = _allowed(permitted)
    return Truth(checks_on(item, allowed) if allowed else NO_CHECKS, NO_CHECKS)


def _constants(value: Value) -> set[Value] | None:
    found = options(value)
    return set(found) if all(map(_is_constant, found)) else None


def _is_constant(value: Value) -> bool:
    return (
        is_known(value.removeprefix(SKILL_ROOT)) if isinstance(value, str) else value is None or isinstance(value, int)
    )


def _decided(subjects: set[Value], others: set[Value], *, certain: bool) -> Truth:
    """A test of constants. `certain` says that all of `others` are there at once, and are not alternatives."""
    return Truth(NO_CHECKS if subjects & others else None, None if certain and subjects <= others else NO_CHECKS)


def pattern_test(pattern: Value, subject: Value, *, start: bool = False, end: bool = False) -> Truth:
    """A match against a regular expression. `start` and `end` say that the call itself anchors it there."""
    patterns, checks = texts(pattern), checks_on(subject)
    groups = CHECKED if all(map(_is_narrow, patterns)) and checks else taint(subject) or UNKNOWN
    if not checks or ARGUMENT.search(taint(pattern)):
        return Truth(NO_CHECKS, NO_CHECKS, taint(subject) or UNKNOWN)
    if all(_is_narrow(text) and _is_anchored(text, start, end) for text in patterns):
        return Truth(checks, NO_CHECKS, groups)
    return Truth(NO_CHECKS, checks if not start and all(map(finds_strays, patterns)) else NO_CHECKS, groups)


def fixes_host(prefixes: list[Value]) -> bool:
    """Whether a URL that starts with one of these can go to no other host."""
    spellings = [text for prefix in prefixes for text in texts(prefix)]
    return bool(spellings) and all(_FIXES_HOST.match(text) and not taint(text) for text in spellings)


def finds_strays(pattern: str) -> bool:
    """Whether the pattern matches any character outside a harmless set, as `[^a-z0-9]` does."""
    tokens = [token for token in _TOKEN.findall(pattern) if token not in ("+", "*")]
    if len(tokens) != 1:
        return False
    return tokens[0] in (r"\W", r"\D") or (tokens[0].startswith("[^") and not _is_broad("[" + tokens[0][2:]))


def _is_broad(token: str) -> bool:
    """Whether a class lets through what would start another command."""
    if token.startswith("[^"):
        return not set(token).issuperset(_ACTIVE)
    return token in _ANYTHING or (token.startswith("[") and any(part in token for part in (*_BROAD_CLASSES, ";")))


@cache
def _is_narrow(pattern: str) -> bool:
    """Whether no part of the pattern matches a stretch of arbitrary text, as `.*` does."""
    tokens = _TOKEN.findall(pattern)
    looking = 0  # how deep inside a look-ahead, which consumes nothing
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token.endswith(("?=", "?!")) or (looking and token.startswith("(")):
            looking += 1
        elif looking:
            looking -= token == ")"
        elif _is_broad(token) and (following.startswith(_REPEATS) or following == ")"):
            return False
    return len(pattern) != 1 or is_known(pattern)


@cache
def _is_anchored(pattern: str, start: bool, end: bool) -> bool:
    tokens = _TOKEN.findall(pattern)
    flags = [token for token in tokens if token.startswith("(?") and token.endswith(")")]
    if any("m" in flag for flag in flags) and not (start and end):
        return False
    return _branches_anchored([token for token in tokens if token not in flags], start, end)


def _branches_anchored(tokens: list[str], start: bool, end: bool) -> bool:
    """Each alternative needs both anchors: `^a|b$` lets anything through that starts with a."""
    branches: list[list[str]] = [[]]
    depth = closed = 0
    for token in tokens:
        depth += token.startswith("(") - (token == ")")
        closed += depth == 0
        if token == "|" and depth == 0:
            branches.append([])
        else:
            branches[-1].append(token)
    if closed == 1 and len(tokens) > 2 and tokens[0].startswith("(") and tokens[-1] == ")":
        return _branches_anchored(tokens[1:-1], start, end)
    return all(branch and (start or branch[0] in _STARTS) and (end or branch[-1] in _ENDS) for branch in branches)
