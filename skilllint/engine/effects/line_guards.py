"""Commands that test an argument, such as `grep -q`. Each has its own dialect, and its own idea of what the text is."""

from functools import reduce
from itertools import product

from skilllint.catalogue.match import Match, values_of
from skilllint.engine.domain import images
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import among, checks_on
from skilllint.engine.domain.patterns import dialect, literal_strings, own, regex_strings
from skilllint.engine.domain.spelling import Line, reworded, texts
from skilllint.engine.domain.strings import LISTED, Strings, all_but, changed, either
from skilllint.engine.domain.values import MAYBE, NO_CHECKS, Truth, Value, join, taint
from skilllint.engine.effects.filters import JQ_PATTERN, jq_input, jq_query
from skilllint.engine.effects.matching import is_fixed, pattern_test
from skilllint.engine.machine.contents import part_of
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Channel
from skilllint.model.holes import ARGUMENT
from skilllint.model.regexes import regex

_JQ_TESTED = regex(rf'(?:^|[\s(])\.(\w+)\s*\|\s*(?:type\s*==\s*"string"\s+and\s+)?{JQ_PATTERN.pattern}')
_JQ_ALTERNATIVE = regex(r"\b(?:or|not|if|false)\b|//|,")
_LONG_FLAGS = {
    "--extended-regexp": "E",
    "--fixed-strings": "F",
    "--ignore-case": "i",
    "--invert-match": "v",
    "--line-regexp": "x",
    "--null-data": "z",
    "--perl-regexp": "P",
    "--word-regexp": "w",
}


def status_of(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    """A command that matches an argument against a pattern is a guard like any other."""
    return _GUARDS[match.name](m, match, words, stdin) if match.name in _GUARDS else MAYBE


def _flags(words: Line) -> str:
    return "".join([word if word[1:].isalnum() else _LONG_FLAGS.get(word, "") for word in words[1:] if word[:1] == "-"])


def _is_one_line(m: Machine, value: Value) -> bool:
    """Whether each argument in it was read from standard input as a line."""
    holes = ARGUMENT.findall(taint(value))
    return all(m.arguments[hole].channel is Channel.STDIN and "=" in "".join(m.arguments.steps(hole)) for hole in holes)


def _grep_test(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    """It succeeds if any one line matches, and each line of a pattern is a pattern."""
    patterns, flags = values_of(match, "pattern"), _flags(words) + "E" * (match.name == "egrep")
    whole, sought = "x" in flags, join(patterns)
    if whole and "F" in flags and "v" not in flags and not taint(stdin):  # it is one of the input's lines
        several = Strings(may=own(r".*\n.*"))
        return Truth(checks_on(sought, LISTED if _is_one_line(m, sought) else either(LISTED, several)), NO_CHECKS)
    if values_of(match, "path") or "w" in flags or not (patterns and taint(stdin) and is_fixed(sought)):
        return MAYBE
    if not ARGUMENT.search(taint(stdin)):  # so no automaton is needed
        return MAYBE
    syntax = dialect("perl" if "P" in flags else "extended" if "E" in flags else "basic")
    sets = [
        literal_strings(text, start=whole, end=whole)
        if "F" in flags
        else regex_strings("(?i)" * ("i" in flags) + text, syntax, start=whole, end=whole)
        for pattern in patterns
        for text in pattern.split("\n")
    ]
    line = all_but(reduce(either, sets)) if "v" in flags else reduce(either, sets)
    if "z" in flags:
        return among(stdin, line)
    subject = reworded(stdin, lambda text: text.removesuffix("\n"))
    return among(subject, line if _is_one_line(m, stdin) else changed(line, images.with_line, exact=True))


def _expr_test(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    """It also fails if the match is empty, so a failure says nothing."""
    match words[1:]:
        case (subject, ":", pattern) | ("match", subject, pattern):
            return Truth(pattern_test(m, pattern, subject, start=True, syntax=dialect("basic")).true, NO_CHECKS)
    return MAYBE


def _jq_test(m: Machine, match: Match, words: Line, stdin: Value) -> Value:
    """`jq -e '.name | test("^[a-z]+$")'` fails unless every such test passes."""
    if "e" not in _flags(words) or values_of(match, "path"):
        return MAYBE
    query = jq_query(words)[0]
    if _JQ_ALTERNATIVE.search(JQ_PATTERN.sub("", query)):
        return MAYBE
    inputs = [data for text in texts(stdin) if (data := jq_input(m, text)) in m.arguments]
    checks = NO_CHECKS
    for (key, pattern), data in product(_JQ_TESTED.findall(query), inputs):
        test = pattern_test(m, pattern.replace("\\\\", "\\"), part_of(m, data, key), syntax=dialect("perl"))
        checks = both(checks, test.true or NO_CHECKS)
    return Truth(checks, NO_CHECKS)


_GUARDS = {"grep": _grep_test, "egrep": _grep_test, "expr": _expr_test, "jq": _jq_test}
