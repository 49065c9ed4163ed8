"""Masks tokens and passwords. Every command and reason passes through here before it is shown, stored or drafted."""

import re
from functools import cache, lru_cache

from skilllint.skill.tokens import TOKEN
from skillpack.drafts.policy import policy
from skillpack.transcripts.model import Call

MASK = "[redacted]"
MAX_SHOWN = 8192  # characters of a command
MAX_REASON = 500
_MIN_ECHOED = 4  # a shorter secret would match ordinary words


def redacted(call: Call) -> Call:
    command, reason = _redacted(call.command, call.reason)
    if (command, reason) == (call.command, call.reason) and not call.obstacle and MASK not in command:
        return call
    obstacle = "holds a token or password" if MASK in command else call.obstacle and redact(call.obstacle)
    return Call(command, call.outcome, reason, call.time, call.folder, obstacle)


@lru_cache(maxsize=4096)
def _redacted(command: str, reason: str) -> tuple[str, str]:
    """A secret that is plain to see in one place is masked wherever else the call repeats it."""
    command, reason = _shortened(command, MAX_SHOWN), _shortened(reason.strip(), MAX_SHOWN)
    secrets = {text[start:end].strip("'\"") for text in (command, reason) for start, end in _spans(text)}
    return redact(command, secrets), _shortened(redact(reason, secrets), MAX_REASON)


def redact(text: str, known: set[str] | None = None) -> str:
    spans = _spans(text)
    for secret in known or ():
        if len(secret) >= _MIN_ECHOED:
            spans += (found.span() for found in re.finditer(re.escape(secret), text))
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start > position or not pieces:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _spans(text: str) -> list[tuple[int, int]]:
    matches = (found for pattern in _patterns() for found in pattern.finditer(text)) if text else ()
    return [found.span("secret" if "secret" in found.re.groupindex else 0) for found in matches]


def _shortened(text: str, length: int) -> str:
    """Cut between words, since half a token would no longer be recognised."""
    return text if len(text) <= length else text[: max(0, text.rfind(" ", 0, length))] + " …"


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    table = policy()["secrets"]
    sources = (re.sub("NAME|VALUE|REST", lambda part: table[part[0].lower()], source) for source in table["patterns"])
    return (TOKEN, *(re.compile(source, re.IGNORECASE) for source in sources))
