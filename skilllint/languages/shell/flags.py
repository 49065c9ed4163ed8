"""Variables that record the outcome of a check: `case $1 in a|b) ok=1 ;; esac; [ "$ok" = 1 ] || exit`."""

from collections.abc import Callable

from skilllint.engine.domain.checks import common
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import NO_CHECKS, Checks, Truth, Value, options
from skilllint.engine.machine.machine import Machine

_FLAG_VALUES = frozenset({"", "0", "1", "true", "false", "yes", "no"})


def note_flag(m: Machine, name: str, value: Value) -> None:
    """Keep the checks that have held every time that the variable got this value."""
    if isinstance(value, str) and value in _FLAG_VALUES:
        history, key, checks = m.process.history, f"{name}={value}", m.state.checks
        history[key] = [Truth(_implied(m, name, [value], checks) if checks and key in history else checks, None)]


def flag_test(m: Machine, name: str, value: Value, holds: Callable[[str], bool]) -> Truth:
    """What a test of the variable says about the arguments, on each side."""
    sides: dict[bool, list[str]] = {True: [], False: []}
    for option in options(value):
        if isinstance(option, str) and f"{name}={option}" in m.process.history:
            sides[holds(option)].append(option)
        else:
            return Truth(NO_CHECKS, NO_CHECKS)
    return Truth(_implied(m, name, sides[True]), _implied(m, name, sides[False]))


def _implied(m: Machine, name: str, values: list[str], *more: Checks) -> Checks:
    noted = [test for value in values for test in m.process.history.get(f"{name}={value}", ())]
    return common([*(truth_of(test).true or NO_CHECKS for test in noted), *more]) or NO_CHECKS
