"""The guards in force on a path: how they stack along it, and what is left of them where paths meet."""

from skilllint.engine.domain.strings import EMPTY as EMPTY
from skilllint.engine.domain.strings import either, says_nothing, stacked
from skilllint.engine.domain.values import Checks


def both(first: Checks, second: Checks) -> Checks:
    """Guards that are stacked let through only what each of them does."""
    if not (first and second):
        return first or second
    found = dict(first)
    for hole, allowed in second.items():
        found[hole] = stacked(first[hole], allowed) if hole in first else allowed
    return found


def common(alternatives: list[Checks]) -> Checks | None:
    """The checks that hold whichever alternative does. None if there is no alternative."""
    if not alternatives:
        return None
    shared = alternatives[0]
    for other in alternatives[1:]:
        if other is not shared:
            joined = ((hole, either(allowed, other[hole])) for hole, allowed in shared.items() if hole in other)
            shared = {hole: allowed for hole, allowed in joined if not says_nothing(allowed)}
    return shared


def beyond(checks: Checks, known: Checks) -> Checks:
    """The checks that say more than those that were known."""
    return {hole: allowed for hole, allowed in checks.items() if known.get(hole) != allowed}


def narrows(checks: Checks) -> bool:
    """Most branches only ask whether an option was given, and don't use it where it wasn't."""
    return any(allowed != EMPTY for allowed in checks.values())
