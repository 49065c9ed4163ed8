"""PowerShell's operators."""

import re

from skilllint.engine.domain.lists import bounded
from skilllint.engine.domain.spelling import concatenated
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    Arguments,
    Closure,
    List,
    Record,
    Truth,
    Value,
    elements,
    item_at,
    join,
    options,
    taint,
)
from skilllint.engine.effects.matching import same_text
from skilllint.engine.interpreter.models.collections import is_among
from skilllint.engine.interpreter.models.formatting import formatted, with_separator
from skilllint.engine.interpreter.models.methods import substituted
from skilllint.engine.machine.contents import copy_fields, list_of
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.functions import call, stage
from skilllint.languages.powershell.patterns import fits, matches
from skilllint.languages.powershell.streams import NULL, any_item, or_null, sequence, text
from skilllint.languages.powershell.variables import lookup, opaque
from skilllint.model.holes import NUMBER, UNKNOWN

_COMPARISON = re.compile(r"-(?P<case>[ci]?)(?P<not>not)?(?P<test>eq|ne|match|like|contains|in|replace|split|[gl][te])")
_COPYING = 4  # steps for each item
_ARITHMETIC = ("-", "/", "%", "-band", "-bor", "-bxor", "-bnot", "-shl", "-shr")


def operate(m: Machine, node: nodes.Operator) -> Value:
    name = node.name
    if name == "stage":
        stage(m, node.operands[0])
        return None
    if name == "error":  # in a `catch`, where `$_` may quote whatever was at hand
        cell = m.frame.scope.cell("_")
        m.state.set(cell, join([UNKNOWN, lookup(m, "_")]))
        return None
    m.budget.spend(1)
    operands = [or_null(m.run(each)) for each in node.operands]
    left, right = operands[0], operands[-1]
    if name in ("()", "text"):
        return left if name == "()" else text(m, left)
    m.at = node.at
    if found := _COMPARISON.fullmatch(name):
        return _compared(m, found, left, right)
    if name == "-join":
        return with_separator(m, right if operands[1:] else "", sequence(m, left))
    if name == "-f":
        return formatted(m, left, Arguments(sequence(m, right)))
    if name == "+" and operands[1:]:
        return _sum(m, left, right)
    if name in ("-is", "-isnot", "-xor"):
        return MAYBE
    if name in (*_ARITHMETIC, "+", "..") or (name == "*" and all(map(_is_number, options(left)))):
        return list_of(m, NUMBER) if name == ".." else NUMBER
    if name != "*":
        opaque(m, name, "is an operator that we don't work out")
    return m.derived(name, UNKNOWN, *operands)


def _is_number(value: Value) -> bool:
    return isinstance(value, int | Truth) or value == NUMBER


def _sum(m: Machine, left: Value, right: Value) -> Value:
    """The left operand decides what `+` means."""
    lists = [each for each in options(left) if isinstance(each, List)]
    tables = [each for each in options(left) if isinstance(each, Record)]
    plain = [each for each in options(left) if not isinstance(each, List | Record)]
    found: list[Value] = []
    if lists:
        # Each `+=` copies its list, and a loop then compares all the copies.
        m.budget.spend(_COPYING * sum(len(options(item)) for each in lists for item in elements(each.items)))
        found.append(m.state.new_list(bounded((*sequence(m, join(lists)), *sequence(m, right)))))
    if tables:
        found.append(merged := m.state.record({}))
        copy_fields(m, merged, join(tables))
        copy_fields(m, merged, right)
    if NULL in plain:
        found.append(right)
    if texts := [each for each in plain if each != NULL and not _is_number(each)]:
        found.append(concatenated((join(texts), text(m, right))))
    return join([*found, *[NUMBER] * any(map(_is_number, plain))])


def _compared(m: Machine, operator: re.Match[str], left: Value, right: Value) -> Value:
    test, exact_case = operator["test"], operator["case"] == "c"
    if test == "split":
        return list_of(m, m.derived("*", m.derived("split", left)))
    if test == "replace":
        return _replaced(m, left, right, exact_case=exact_case)
    found = MAYBE
    if test in ("in", "contains"):
        item, container = (left, right) if test == "in" else (right, left)
        found = is_among(item, m.state.new_list(sequence(m, container)))
    elif List in map(type, options(left)):  # it picks the items that pass
        return join([list_of(m, any_item(m, left)), MAYBE])
    elif test == "match":
        found = matches(m, left, right, exact_case=exact_case)
        cell = m.frame.scope.cell("matches")
        m.state.set(cell, join([cell.held, Truth(NO_CHECKS, NO_CHECKS, found.text)]))  # a failure leaves the old one
    elif test == "like":
        found = fits(m, left, right, exact_case=exact_case)
    elif test in ("eq", "ne"):
        found = same_text(m, left, right)
    # Case and conversions make texts equal that aren't the same, so no side is ever ruled out.
    true, false = found.true or NO_CHECKS, found.false or NO_CHECKS
    return Truth(false, true, found.text) if operator["not"] or test == "ne" else Truth(true, false, found.text)


def _replaced(m: Machine, subject: Value, operands: Value, *, exact_case: bool) -> Value:
    pattern, new = (
        (item_at(operands.items, 0), item_at(operands.items, 1)) if isinstance(operands, List) else (operands, "")
    )
    if isinstance(new, Closure):
        m.state.set(cell := m.frame.scope.cell("_"), join([cell.held, UNKNOWN + taint(subject)]))
        new = UNKNOWN + taint(call(m, new))
    if any("$" in each for each in m.spell(new)):  # it puts a group back
        return m.derived("replace", UNKNOWN, subject, new)
    return substituted(m, pattern, or_null(new), any_item(m, subject))
