"""The guards in force on a path: how they stack along it, and what is left of them where paths meet."""

from skilllint.engine.domain.values import Checks

EMPTY = frozenset({""})


def both(first: Checks, second: Checks) -> Checks:
    return {**first, **second} if first and second else first or second


def common(alternatives: list[Checks]) -> Checks | None:
    """The checks that hold whichever alternative does. None if there is no alternative."""
    if not alternatives:
        return None
    shared = alternatives[0]
    for other in alternatives[1:]:
        if other is not shared:
            shared = {hole: allowed | other[hole] for hole, allowed in shared.items() if hole in other}
    return shared


def beyond(checks: Checks, known: Checks) -> Checks:
    """The checks that say more than those that were known."""
    return {hole: allowed for hole, allowed in checks.items() if known.get(hole) != allowed}


def narrows(checks: Checks) -> bool:
    """Most branches only ask whether an option was given, and don't use it where it wasn't."""
    return any(allowed != EMPTY for allowed in checks.values())
