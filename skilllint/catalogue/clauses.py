"""Decides which `when` clauses of an entry hold for a command line."""

from collections.abc import Mapping, Sequence

from skilllint.catalogue.entries import Clause, CommandEntry, Condition, Test
from skilllint.catalogue.match import Variables
from skilllint.catalogue.options import in_force
from skilllint.catalogue.words import Level, Option
from skilllint.model.data import Table
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, NUMBER, SCRATCH, SKILL_ROOT, UNKNOWN_WORDS
from skilllint.model.records import NamedTuple


class AppliedClauses(NamedTuple):
    settings: Table  # of the clauses that hold; a later one has the last word
    roles: Mapping[str, tuple[str, ...]]  # of the options, as those clauses leave them
    flag: str  # the option that made the command act
    unsure: bool  # words that aren't known may make it act


class _Given(NamedTuple):
    values: dict[str, list[str]]  # of each option; an empty text where it has none
    operands: list[str]
    unknown_options: bool


def apply_clauses(levels: Sequence[Level], depth: int, words: Sequence[str], variables: Variables) -> AppliedClauses:
    """Unless a command's syntax is `ordered`, an option means the same before and after its subcommand."""
    level, entry = levels[depth], levels[depth].entry
    settings: Table = {}
    roles, flag, unsure = entry.options, "", level.unknown_options and entry.has_acting_options
    if not entry.clauses:
        return AppliedClauses(settings, roles, flag, unsure)
    options, unknown_options = [Option(name, value, -1) for name, value in variables], False
    for at, part in enumerate(levels):
        if at == depth or "ordered" not in (part.entry if at < depth else entry).syntax:
            options += part.options
            unknown_options |= part.unknown_options
    given = _Given(_by_name(options), [words[at] for at in level.operands], unknown_options)
    acting: set[str] = set()
    for clause in entry.clauses:
        if clause.needs and not (unknown_options and clause.acts) and clause.needs.isdisjoint(given.values):
            continue
        answer: bool | None = True
        for condition in clause.conditions:
            is_excuse = _excuses(condition, clause, entry)
            holds = _holds(condition, _firm(given, options, condition, levels[-1].entry) if is_excuse else given)
            answer = answer if holds else holds
            if holds is False:
                break
        if answer:
            if clause.spares and acting - clause.subjects and not entry.is_open:
                continue  # one option that only reads doesn't clear another that acts
            if clause.acts:
                flag = _deciding_option(clause.conditions[0], given)
                acting |= {flag} - {""}
            settings |= clause.settings
            roles = {**roles, **clause.settings["options"]} if "options" in clause.settings else roles
        elif answer is None and clause.acts:
            unsure = True
    return AppliedClauses(settings, roles, flag, unsure)


def _by_name(options: Sequence[Option]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for option in options:
        values.setdefault(option.name.rstrip("="), []).append(option.value or "")
    return values


def _excuses(condition: Condition, clause: Clause, entry: CommandEntry) -> bool:
    """Whether the options that the condition names speak against an effect."""
    return not entry.is_open and (condition.negated if clause.acts else clause.spares and not condition.negated)


def _firm(given: _Given, options: Sequence[Option], condition: Condition, entry: CommandEntry) -> _Given:
    """Against an effect, an option counts only if it is still in force, and if each of its values fits."""
    asked = [test for test in condition.tests if test.subject in given.values]
    if not asked:
        return given
    subjects = {test.subject for test in asked}
    kept = [each for each in in_force(options, entry) if each.name.rstrip("=") in subjects]
    misfits = {
        option.name
        for option in kept
        if option.nth + 1 >= len(entry.options.get(option.name, ()))
        and not any(_passes(test, _Given(_by_name([option]), [], False)) for test in asked)
    }
    return _Given(_by_name([each for each in kept if each.name not in misfits]), given.operands, given.unknown_options)


def _deciding_option(condition: Condition, given: _Given) -> str:
    for test in condition.tests:
        if test.subject[0] == "-" and test.subject in given.values and _passes(test, given):
            return test.subject
    return ""


def _holds(condition: Condition, given: _Given) -> bool | None:
    """None if it depends on what isn't known. An exception needs proof, so `tar -x "$@"` extracts."""
    is_open = False
    for test in condition.tests:
        if test.subject in given.values or test.subject.startswith("$"):
            passes = _passes(test, given)
            if passes:
                return not condition.negated
            is_open |= passes is None
        else:
            is_open |= given.unknown_options
    return True if condition.negated else None if is_open else False


def _passes(test: Test, given: _Given) -> bool | None:
    if test.subject.startswith("$"):
        place = test.subject[1:]
        operands = given.operands if place == "*" else given.operands[int(place) - 1 : int(place)]
        values = [operand for operand in operands if UNKNOWN_WORDS not in operand]
        unsure = UNKNOWN_WORDS in "".join(given.operands)
    else:
        values, unsure = given.values.get(test.subject, []), given.unknown_options
    for value in values:
        if not test.pattern or fnmatchcase(value.lower(), test.pattern.lower()):
            return True
    return None if unsure or any(map(_may_be_anything, values)) else False


def _may_be_anything(value: str) -> bool:
    return bool(HOLE.fullmatch(value)) and value not in (NUMBER, SCRATCH, SKILL_ROOT)
