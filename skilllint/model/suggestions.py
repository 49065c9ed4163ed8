"""The message for a name that we don't know."""

from collections.abc import Collection

from skilllint.model.errors import SkillError

_MOST_TO_LIST = 16


def closest(name: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name.lower(), known, n=1, cutoff=cutoff)), None)


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is no known `what`, and give the closest one, or all of them if they are few."""
    message = f"unknown {what} `{name}`"
    if meant := closest(name, known):
        return f"{message}; did you mean `{meant}`?"
    return f"{message}; choose from {', '.join(known)}" if len(known) <= _MOST_TO_LIST else message


def one_of(what: str, name: str, known: Collection[str]) -> str:
    """`name`, if it is known."""
    if name not in known:
        raise SkillError(unknown(what, name, known))
    return name
