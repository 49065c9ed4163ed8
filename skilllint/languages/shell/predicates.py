"""What a test or a `case` pattern says about the arguments in it."""

import re
from functools import lru_cache

from skilllint.engine import ir
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import checks_on, membership, one_of
from skilllint.engine.domain.patterns import dialect, glob_strings, group_count
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.strings import LISTED
from skilllint.engine.domain.values import MAYBE, NO_CHECKS, Choice, Items, Record, Truth, Value, many, taint
from skilllint.engine.effects.matching import confined, is_fixed, matched, one_of_sets, pattern_test, same_text
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import as_name, evaluate_text
from skilllint.languages.shell.flags import flag_test
from skilllint.languages.shell.variables import ANY_CASE, LOOKED_UP, assign, stored
from skilllint.languages.shell.wholeness import has_own_separators
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import ARGUMENT, UNKNOWN, is_known
from skilllint.model.records import replace
from skilllint.model.regexes import regex

_LITERAL = regex(r"\[([*?[])\]|\\(.)")
_WILD = regex(r"[*?[]|[+@!]\(")
_BEYOND_FNMATCH = regex(r"\(|\[:|\\")
# `[[ " a b " == *" $x "* ]]`: the argument, between two delimiters, is looked for in a list.
_IN_LIST = regex(rf"[^ ,|:]{{0,8}}([ ,|:])(?:\W{{0,3}})({ARGUMENT.pattern})\W{{0,3}}?\1[^ ,|:]{{0,8}}")
_UNEXPANDED = regex(r"[*?]|\[.+\]|^~|\{.*(?:,|\.\.).*\}")
_KEY = regex(r"(\w+)\[(.*)\]", re.S)
_FILE_TESTS = ("-e", "-f", "-r", "-s", "-x")


def predicate(m: Machine, node: nodes.Predicate) -> Value:
    subject, *others = [m.run(operand) for operand in node.operands]
    m.at = node.at
    if node.evaluates:
        for operand in (subject, *others):
            evaluate_text(m, operand)
    if node.operator == "pattern":
        if ARGUMENT.search(taint(*others)):  # which passes as `*`, whatever it is compared with
            return MAYBE
        node = replace(node, operator="glob")
    test = _test(m, node, subject, others)
    if (test.true is None or test.false is None) and node.operator != "status" and _is_unsettled(m, subject, others):
        test = Truth(test.true or NO_CHECKS, test.false or NO_CHECKS)
    if node.operator not in ("=", "-eq", "glob"):
        return test
    first = node.operands[0]
    variable = nodes.sole_variable(first)
    entry = variable or nodes.marked_variable(first)
    if entry and entry.subscript and node.operator == "=" and others == [""]:
        return Truth(test.true, both(test.false or NO_CHECKS, _has_key(m, entry).true or NO_CHECKS))
    if variable and type(subject) is Choice and all(isinstance(other, str) for other in others):
        unset = "0" if node.operator == "-eq" else ""
        flag = flag_test(m, variable.name, subject, lambda text: (text or unset) in others)
        if (flag.true or flag.false) and not _WILD.search("".join(map(str, others))):
            return flag
    return test


def _is_unsettled(m: Machine, subject: Value, others: list[Value]) -> bool:
    """Whether known text may stand for other text, or be compared in another way, so that it decides nothing.

    We keep `/srv/*` and `~` as they are written, take a program's name for its path, and split words only at blanks.
    """
    notes, spellings = m.process.scope.slots, [text for value in (subject, *others) for text in texts(value)]
    if ANY_CASE in notes or has_own_separators(m) or any(LOOKED_UP + text in notes for text in spellings):
        return True
    return others != [""] and any(map(_UNEXPANDED.search, texts(subject)))


def _test(m: Machine, node: nodes.Predicate, subject: Value, others: list[Value]) -> Truth:
    operator = node.operator
    if operator in ("glob", "=~") and not taint(subject) and (found := _IN_LIST.fullmatch(texts(others[0])[0])):
        return Truth(checks_on(found[2], LISTED), NO_CHECKS)
    match operator:
        case "-eq" if not node.evaluates:
            return Truth(checks_on(subject), NO_CHECKS)
        case "=":
            is_name = isinstance(others[0], str) and _UNEXPANDED.search(others[0]) and not taint(subject)
            return MAYBE if is_name else same_text(m, subject, others[0])
        case "glob":
            globs = [text for pattern in others for text in texts(pattern)]
            return _glob_test(m, subject, globs, at_once=len(globs) == len(others))
        case "=~":
            assign(m, "BASH_REMATCH", m.state.new_list(_groups(m, subject, others[0])))
            return pattern_test(m, others[0], subject)
        case "number":
            return Truth({**checks_on(subject), **checks_on(others[0])}, NO_CHECKS)
        case "status":
            return truth_of(m.process.last_status)
        case "-v" if key := _KEY.fullmatch(texts(subject)[0]):
            return _has_key(m, nodes.Variable(key[1], node.at, ir.Const(key[2])))
        case "-v":
            as_name(m, subject)
    if operator in _FILE_TESTS:
        m.files.probed.update(texts(subject))
    return MAYBE


def _groups(m: Machine, subject: Value, pattern: Value) -> Items:
    if not (taint(subject) and is_fixed(pattern)):
        return (many(m.derived("match", UNKNOWN, subject)),)
    patterns, syntax = tuple(texts(pattern)), dialect("extended")
    count = max(group_count(text, syntax) for text in patterns) + 1
    return (
        *(matched(m, subject, patterns, syntax, number) for number in range(count)),
        many(matched(m, subject, patterns, syntax)),
    )


def _has_key(m: Machine, variable: nodes.Variable) -> Truth:
    """An associative array may serve as an allow-list."""
    table = stored(m, variable)
    return membership(m.run(variable.subscript), table) if variable.subscript and isinstance(table, Record) else MAYBE


@lru_cache(maxsize=1024)
def _as_plain(*globs: str) -> tuple[str, ...] | None:
    """The one text that each pattern fits, unless some has a wildcard."""
    if any(_WILD.search(_LITERAL.sub("", glob)) for glob in globs):
        return None
    return tuple(_LITERAL.sub(lambda char: char[1] or char[2], glob) for glob in globs)


def _glob_test(m: Machine, subject: Value, globs: list[str], *, at_once: bool) -> Truth:
    if (plain := _as_plain(*globs)) is not None:
        return same_text(m, subject, plain[0]) if len(plain) == 1 else one_of(subject, list(plain))
    spellings = texts(subject)
    if all(map(is_known, (*spellings, *globs))) and not any(map(_BEYOND_FNMATCH.search, globs)):
        hits = [any(fnmatchcase(text, glob.replace("[^", "[!")) for glob in globs) for text in spellings]
        return Truth(NO_CHECKS if any(hits) else None, None if all(hits) else NO_CHECKS)
    if not ARGUMENT.search(taint(subject)) or ARGUMENT.search(taint(*globs)):
        return MAYBE
    bare = [_LITERAL.sub("", glob) for glob in globs]
    if all(glob.endswith("*") and not _WILD.search(glob[:-1]) for glob in bare) and (inside := confined(m, subject)):
        return Truth(inside, NO_CHECKS)
    return one_of_sets(subject, [glob_strings(glob) for glob in globs], at_once=at_once)
