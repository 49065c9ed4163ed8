"""Decides which `when` clauses of an entry hold for a command line."""

from collections.abc import Sequence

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
    roles: dict[str, tuple[str, ...]]  # of the options, as those clauses leave them
    flag: str  # the option that made the command act
    unsure: bool  # words that aren't known may make it act


class _Given(NamedTuple):
    options: list[Option]
    operands: list[str]
    unknown_options: bool


def apply_clauses(levels: Sequence[Level], depth: int, words: Sequence[str], variables: Variables) -> AppliedClauses:
    """Unless a command's syntax is `ordered`, an option means the same before and after its subcommand."""
    level, entry = levels[depth], levels[depth].entry
    scope = [*(outer for outer in levels[:depth] if "ordered" not in outer.entry.syntax), level]
    scope += [] if "ordered" in entry.syntax else levels[depth + 1 :]
    options = [option for part in scope for option in part.options]
    options = [*(Option(name, value, -1) for name, value in variables), *options]
    given = _Given(options, [words[at] for at in level.operands], any(part.unknown_options for part in scope))
    acting: set[str] = set()
    settings: Table = {}
    roles, flag, unsure = dict(entry.options), "", level.unknown_options and entry.has_acting_options
    for clause in entry.clauses:
        answers = [
            _holds(condition, _firm(given, condition, levels) if _excuses(condition, clause, entry) else given)
            for condition in clause.conditions
        ]
        if all(answers):
            if _spares(clause) and acting - clause.subjects and not entry.is_open:
                continue  # one option that only reads doesn't clear another that acts
            acting |= {_deciding_option(clause.conditions[0], given)} - {""} if clause.acts else set()
            settings |= clause.settings
            roles |= clause.settings.get("options", {})
            flag = _deciding_option(clause.conditions[0], given) if clause.acts else flag
        elif False not in answers and clause.acts:
            unsure = True
    return AppliedClauses(settings, roles, flag, unsure)


def _spares(clause: Clause) -> bool:
    return not clause.acts and bool(clause.settings.keys() & {"effect", "implies", "operands"})


def _excuses(condition: Condition, clause: Clause, entry: CommandEntry) -> bool:
    """Whether the options that the condition names speak against an effect."""
    return not entry.is_open and (condition.negated if clause.acts else _spares(clause) and not condition.negated)


def _firm(given: _Given, condition: Condition, levels: Sequence[Level]) -> _Given:
    """Against an effect, an option counts only if it is still in force, and if each of its values fits."""
    entry = levels[-1].entry
    options = in_force(given.options, [*entry.options, *entry.environment])
    last_values = (option for option in options if option.nth + 1 >= len(entry.options.get(option.name, ())))
    misfits = {
        option.name
        for option in last_values
        if not any(_passes(test, _Given([option], [], False)) for test in condition.tests)
    }
    return given._replace(options=[option for option in options if option.name not in misfits])


def _deciding_option(condition: Condition, given: _Given) -> str:
    return next((test.subject for test in condition.tests if test.subject[0] == "-" and _passes(test, given)), "")


def _holds(condition: Condition, given: _Given) -> bool | None:
    """None if it depends on what isn't known. An exception needs proof, so `tar -x "$@"` extracts."""
    results = {_passes(test, given) for test in condition.tests}
    if condition.negated:
        return True not in results
    return True if True in results else None if None in results else False


def _passes(test: Test, given: _Given) -> bool | None:
    if test.subject.startswith("$"):
        place = test.subject[1:]
        operands = given.operands if place == "*" else given.operands[int(place) - 1 : int(place)]
        values = [operand for operand in operands if UNKNOWN_WORDS not in operand]
        unsure = any(UNKNOWN_WORDS in operand for operand in given.operands)
    else:
        values = [option.value or "" for option in given.options if option.name.rstrip("=") == test.subject]
        unsure = given.unknown_options
    if any(not test.pattern or fnmatchcase(value.lower(), test.pattern.lower()) for value in values):
        return True
    return None if unsure or any(map(_may_be_anything, values)) else False


def _may_be_anything(value: str) -> bool:
    return bool(HOLE.fullmatch(value)) and value not in (NUMBER, SCRATCH, SKILL_ROOT)
