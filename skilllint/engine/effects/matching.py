"""Tests and replacements whose result says what an argument can be: patterns, prefixes and searches in text."""

from functools import lru_cache, reduce

from skilllint.engine.domain import automata
from skilllint.engine.domain.automata import EVERY, symbols
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import HOST_PARTS, among, checks_on, equality
from skilllint.engine.domain.pattern_syntax import Dialect
from skilllint.engine.domain.patterns import dialect, group_count, group_strings, literal_strings, own, regex_strings
from skilllint.engine.domain.reshaping import Reshape, cut, replaced, rewritten
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.strings import LISTED, Strings, all_but, either, language, meet
from skilllint.engine.domain.values import MAYBE, NO_CHECKS, Checks, Truth, Value, taint
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, CHECKED, HOLE, UNKNOWN, is_known
from skilllint.model.regexes import regex

RESOLVED = "resolved"  # the step to a path in which `..` has been worked out

_FIXES_HOST = regex(r"\w+://[^/]+/")
_ACTIVE = symbols(";&|<>$`'\"\n")


def syntax_of(m: Machine) -> Dialect:
    return dialect(m.frame.source.language)


def one_of_sets(subject: Value, sets: list[Strings], *, at_once: bool) -> Truth:
    """A test against any of several sets. Unless they are all tried `at_once`, each is that of another path."""
    passed = reduce(either, sets)
    if at_once or len(sets) == 1:
        return among(subject, passed)
    return Truth(checks_on(subject, passed), checks_on(subject, reduce(either, map(all_but, sets))))


def pattern_test(
    m: Machine, pattern: Value, subject: Value, *, start: bool = False, end: bool = False, syntax: Dialect | None = None
) -> Truth:
    """A match against a regular expression. `start` and `end` say that the call itself anchors it there."""
    carried = taint(subject)
    if not ARGUMENT.search(carried) or not is_fixed(pattern):
        return Truth(NO_CHECKS, NO_CHECKS, carried or UNKNOWN)
    patterns, syntax = tuple(texts(pattern)), syntax or syntax_of(m)
    test = one_of_sets(subject, [regex_strings(text, syntax, start=start, end=end) for text in patterns], at_once=False)
    return Truth(test.true, test.false, matched(m, subject, patterns, syntax))


def is_fixed(pattern: Value) -> bool:
    """Whether the script chose the pattern: no argument has a say in it, and some of it is known."""
    return not ARGUMENT.search(taint(pattern)) and all(HOLE.sub("", text) for text in texts(pattern))


def matched(m: Machine, subject: Value, patterns: tuple[str, ...], syntax: Dialect, number: int | None = None) -> str:
    """One group of a match, or without a number, any of them."""
    return m.derived(f"match {number} {patterns}", subject, reshape=_group(patterns, syntax, number))


@lru_cache(maxsize=256)
def _group(patterns: tuple[str, ...], syntax: Dialect, number: int | None) -> Reshape:
    def forward(given: Strings) -> Strings:
        wanted = [(text, each) for text in patterns for each in range(group_count(text, syntax) + 1)]
        groups = [group_strings(text, syntax, each) for text, each in wanted if number in (None, each)]
        return meet(cut(EVERY, EVERY).forward(given), reduce(either, groups)) if groups else given

    return Reshape(lru_cache(maxsize=16)(forward), cleans=True)


def with_replaced(m: Machine, text: Value, old: int, new: Value, step: str) -> str:
    """The text with all of some symbols replaced. Without symbols, it is some other stretch that is replaced."""
    if not (isinstance(new, str) and is_known(new)):
        return m.derived(step, text, new)
    if old and not (EVERY & ~old | symbols(new)) & _ACTIVE and not ARGUMENT.search(taint(text)):
        return CHECKED
    return m.derived(f"{step} {new}", text, reshape=replaced(old, new) if old else rewritten(new))


def starts_with(m: Machine, subject: Value, prefixes: list[Value], *, at_once: bool) -> Truth:
    if not ARGUMENT.search(taint(subject)):
        return MAYBE
    if inside := confined(m, subject):
        return Truth(inside, NO_CHECKS)
    spellings = [text for prefix in prefixes for text in texts(prefix)]
    if not spellings or ARGUMENT.search(taint(*prefixes)):
        return MAYBE
    test = one_of_sets(subject, [literal_strings(text, start=True) for text in spellings], at_once=at_once)
    if all(_FIXES_HOST.match(text) for text in spellings):
        return Truth(both(test.true or NO_CHECKS, checks_on(m.derived(HOST_PARTS[0], subject), LISTED)), test.false)
    return test


def confined(m: Machine, path: Value) -> Checks:
    """What holds if a path is found to lie in a folder. That counts only once its `..` have been worked out."""
    holes = [hole for hole in ARGUMENT.findall(taint(path)) if RESOLVED in m.arguments.steps(hole)]
    inside = language(automata.complement(own(r"/.*|(.*/)?\.\.(/.*)?"))) if holes else LISTED
    return {_resolved_part(m, hole): inside for hole in holes}


def _resolved_part(m: Machine, hole: str) -> str:
    return next(each for each in m.arguments[hole].lineage if m.arguments[each].step == RESOLVED)


def same_text(m: Machine, left: Value, right: Value) -> Truth:
    """Equality. An argument that cleaning leaves as it was is clean, as in `basename(x) == x`."""
    for whole, part in ((left, right), (right, left)):
        if isinstance(part, str) and part in m.arguments:
            argument = m.arguments[m.arguments.base(part)]
            is_cleaned = isinstance(whole, str) and whole in m.arguments and m.arguments.base(whole) in argument.lineage
            if is_cleaned and argument.reshape.cleans and (clean := m.arguments.allowed(part, m.state.checks)):
                return Truth(checks_on(whole, clean), NO_CHECKS)
            if argument.step.endswith(("dirname", "commonpath")) and not taint(whole) and (inside := confined(m, part)):
                return Truth(inside, NO_CHECKS)
    return equality(left, right)
