"""The message for a name that we don't know."""

from collections.abc import Collection

_MOST_TO_LIST = 16


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Say that `name` is no known `what`, and give the closest one, or all of them if they are few."""
    from difflib import get_close_matches

    message = f"unknown {what} `{name}`"
    if close := get_close_matches(name.lower(), known, n=1):
        return f"{message}; did you mean `{close[0]}`?"
    return f"{message}; choose from {', '.join(known)}" if len(known) <= _MOST_TO_LIST else message
