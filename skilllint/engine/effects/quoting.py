"""Quoting text for a shell, and which quotes are open at a place in code."""

import re

from skilllint.engine.domain.spelling import reworded
from skilllint.engine.domain.values import Value
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, INERT, UNTRUSTED
from skilllint.model.regexes import regex

ESCAPED_FOR_SQL = "doubled quotes"  # the step to a value that is safe between single quotes in a query

_SHELL_TOKEN = regex(r"""\\.|\$\(|(?<![^\s;])\#[^\n]*|["'`()]""", re.S)
# What is closed again, and then perhaps a quote that isn't.
_CLOSED = {
    "code": regex(r"""(?<!\S)(?:\#|//)[^\n]*\n|(["'`])(?:\\.|(?!\1).)*+\1|(?P<open>["'`])""", re.S),
    "query": regex(r"""--[^\n]*\n|(["'`])(?:(?!\1).)*+\1|(?P<open>["'`])""", re.S),
}


def quoted(m: Machine, value: Value) -> Value:
    """Text as one word of shell code."""
    return reworded(value, lambda text: f"'{escaped(m, text)}'")


def escaped(m: Machine, text: str) -> str:
    """Text that is safe between single quotes."""
    safe = ARGUMENT.sub(lambda hole: m.arguments.child(hole[0], "quote", m.place, quoted=True), text)
    return UNTRUSTED.sub(INERT, safe).replace("'", "'\\''")


def open_quote(before: str, kind: str) -> str:
    """The quote that is open after this text, which is a "command", a "query" or other "code"."""
    if kind in _CLOSED:
        return next((token["open"] for token in _CLOSED[kind].finditer(before) if token["open"]), "")
    opened, at = [""], 0  # a substitution starts afresh, even inside double quotes
    while token := _SHELL_TOKEN.search(before, at):
        text, at, in_quotes = token[0], token.end(), opened[-1] == '"'
        if text == "'" and not in_quotes:
            if not (at := before.find("'", at) + 1):
                return "'"
        elif text[0] == "#" and in_quotes:
            at = token.start() + 1
        elif text == opened[-1]:
            opened.pop()
        elif text in ('"', "`", "$(") or (text == "(" and not in_quotes):
            opened.append(")" if text.endswith("(") else text)
    return '"' if opened[-1] == '"' else ""
