"""What a test or a `case` pattern says about the arguments in it."""

import re
from fnmatch import fnmatchcase

from skilllint.analysis.flow.guards import checks_on, equality, finds_strays, listed, pattern_test
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.spelling import texts
from skilllint.analysis.flow.state import truth_of
from skilllint.analysis.flow.values import MAYBE, NO_CHECKS, Test, Value, many, marks
from skilllint.analysis.shell import nodes
from skilllint.analysis.shell.variables import assign
from skilllint.analysis.text import ARGUMENT, is_known

_LITERAL = re.compile(r"\[([*?[])\]|\\(.)")
_WILD = re.compile(r"[*?[]|[+@!]\(")
_OPEN_ENDED = re.compile(r"[*?](?!\()|!\(|\[[!^]")
# `[[ " a b " == *" $x "* ]]`: the argument, between two delimiters, is looked for in a list.
_IN_LIST = re.compile(rf"[^ ,|:]{{0,8}}([ ,|:])(?:\W{{0,3}})({ARGUMENT.pattern})\W{{0,3}}?\1[^ ,|:]{{0,8}}")


def predicate(m: Machine, node: nodes.Predicate) -> Value:
    operands = [m.run(operand) for operand in node.operands]
    subject, operator = operands[0], node.operator
    m.at = node.at
    if operator == "=":
        return equality(subject, operands[1])
    if operator in ("glob", "=~") and not marks(subject) and len(operands) == 2:
        if found := _IN_LIST.fullmatch(texts(operands[1])[0]):
            return Test(checks_on(found[2]), NO_CHECKS)
    if operator == "glob":
        return _glob_test(subject, [text for pattern in operands[1:] for text in texts(pattern)])
    if operator == "=~":
        test = pattern_test(operands[1], subject)
        assign(m, "BASH_REMATCH", m.state.row((many(m.derived("match", test.text)),)))
        return test
    if operator in ("-z", "-n"):
        empty = equality(subject, "")
        return empty if operator == "-z" else Test(empty.false, empty.true)
    if operator == "number":
        return Test({**checks_on(subject), **checks_on(operands[1])}, NO_CHECKS)
    if operator == "status":
        m.doubts += 1
        return truth_of(m.last_status)
    if operator in ("-e", "-f", "-r", "-s", "-x"):
        m.probed.update(texts(subject))
    return MAYBE


def _glob_test(subject: Value, globs: list[str]) -> Test:
    bare = [_LITERAL.sub("", glob) for glob in globs]
    if not any(map(_WILD.search, bare)):
        return listed(subject, [_LITERAL.sub(lambda char: char[1] or char[2], glob) for glob in globs])
    spellings = texts(subject)
    if all(map(is_known, (*spellings, *globs))) and not any(
        "(" in glob or "[:" in glob or "\\" in glob for glob in globs
    ):
        hits = [any(fnmatchcase(text, glob.replace("[^", "[!")) for glob in globs) for text in spellings]
        return Test(NO_CHECKS if any(hits) else None, None if all(hits) else NO_CHECKS)
    checks = NO_CHECKS if marks(*globs) else checks_on(subject)
    narrow = not any(map(_OPEN_ENDED.search, bare))
    strays = any(glob[:1] == glob[-1:] == "*" and finds_strays(glob[1:-1].replace("[!", "[^", 1)) for glob in globs)
    return Test(checks if narrow else NO_CHECKS, checks if strays else NO_CHECKS)
