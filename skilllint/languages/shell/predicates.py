"""What a test or a `case` pattern says about the arguments in it."""

import re
from fnmatch import fnmatchcase

from skilllint.engine import ir
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import checks_on, equality, finds_strays, membership, one_of, pattern_test
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import MAYBE, NO_CHECKS, Choice, Record, Truth, Value, many, taint
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes
from skilllint.languages.shell.flags import flag_test
from skilllint.languages.shell.variables import assign, stored
from skilllint.model.holes import ARGUMENT, is_known

_LITERAL = re.compile(r"\[([*?[])\]|\\(.)")
_WILD = re.compile(r"[*?[]|[+@!]\(")
_OPEN_ENDED = re.compile(r"[*?](?!\()|!\(|\[[!^]")
_BEYOND_FNMATCH = re.compile(r"\(|\[:|\\")
# `[[ " a b " == *" $x "* ]]`: the argument, between two delimiters, is looked for in a list.
_IN_LIST = re.compile(rf"[^ ,|:]{{0,8}}([ ,|:])(?:\W{{0,3}})({ARGUMENT.pattern})\W{{0,3}}?\1[^ ,|:]{{0,8}}")
_DELETION = re.compile(r"//\[([^!^].*)\]/?")
_KEY = re.compile(r"(\w+)\[(.*)\]", re.S)
_FILE_TESTS = ("-e", "-f", "-r", "-s", "-x")


def predicate(m: Machine, node: nodes.Predicate) -> Value:
    subject, *others = [m.run(operand) for operand in node.operands]
    m.at = node.at
    test = _test(m, node, subject, others)
    variable = nodes.sole_variable(node.operands[0])
    if variable and variable.subscript and node.operator == "=" and others == [""]:
        return Truth(test.true, both(test.false or NO_CHECKS, _has_key(m, variable).true or NO_CHECKS))
    is_comparison = node.operator in ("=", "-eq", "glob") and all(isinstance(other, str) for other in others)
    if variable and is_comparison and isinstance(subject, Choice):
        unset = "0" if node.operator == "-eq" else ""
        flag = flag_test(m, variable.name, subject, lambda text: (text or unset) in others)
        if (flag.true or flag.false) and not _WILD.search("".join(map(str, others))):
            return flag
    return test


def _test(m: Machine, node: nodes.Predicate, subject: Value, others: list[Value]) -> Truth:
    operator = node.operator
    if operator in ("glob", "=~") and not taint(subject) and (found := _IN_LIST.fullmatch(texts(others[0])[0])):
        return Truth(checks_on(found[2]), NO_CHECKS)
    match operator:
        case "-eq":
            return Truth(checks_on(subject), NO_CHECKS)
        case "=" if others == [""] and (stripped := _stripped_from(m, subject)):
            return Truth(checks_on(stripped), NO_CHECKS)
        case "=":
            return equality(subject, others[0])
        case "glob":
            return _glob_test(subject, [text for pattern in others for text in texts(pattern)])
        case "=~":
            test = pattern_test(others[0], subject)
            assign(m, "BASH_REMATCH", m.state.new_list((many(m.derived("match", test.text)),)))
            return test
        case "number":
            return Truth({**checks_on(subject), **checks_on(others[0])}, NO_CHECKS)
        case "status":
            return truth_of(m.process.last_status)
        case "-v" if key := _KEY.fullmatch(texts(subject)[0]):
            return _has_key(m, nodes.Variable(key[1], node.at, ir.Const(key[2])))
    if operator in _FILE_TESTS:
        m.files.probed.update(texts(subject))
    return MAYBE


def _stripped_from(m: Machine, value: Value) -> str:
    """The argument, if the value is what `${x//[a-z]/}` leaves of it once its harmless characters are gone."""
    if not (isinstance(value, str) and value in m.arguments):
        return ""
    deletion = _DELETION.fullmatch(m.arguments[value].step)
    return m.arguments[value].lineage[-2] if deletion and finds_strays(f"[^{deletion[1]}]") else ""


def _has_key(m: Machine, variable: nodes.Variable) -> Truth:
    """An associative array may serve as an allow-list."""
    table = stored(m, variable)
    return membership(m.run(variable.subscript), table) if variable.subscript and isinstance(table, Record) else MAYBE


def _glob_test(subject: Value, globs: list[str]) -> Truth:
    bare = [_LITERAL.sub("", glob) for glob in globs]
    if not any(map(_WILD.search, bare)):
        plain: list[Value] = [_LITERAL.sub(lambda char: char[1] or char[2], glob) for glob in globs]
        return equality(subject, plain[0]) if len(plain) == 1 else one_of(subject, plain)
    spellings = texts(subject)
    if all(map(is_known, (*spellings, *globs))) and not any(map(_BEYOND_FNMATCH.search, globs)):
        hits = [any(fnmatchcase(text, glob.replace("[^", "[!")) for glob in globs) for text in spellings]
        return Truth(NO_CHECKS if any(hits) else None, None if all(hits) else NO_CHECKS)
    checks = NO_CHECKS if taint(*globs) else checks_on(subject)
    narrow = not any(map(_OPEN_ENDED.search, bare))
    strays = any(glob[:1] == glob[-1:] == "*" and finds_strays(glob[1:-1].replace("[!", "[^", 1)) for glob in globs)
    return Truth(checks if narrow else NO_CHECKS, checks if strays else NO_CHECKS)
