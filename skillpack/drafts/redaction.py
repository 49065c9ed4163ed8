"""Masks tokens and passwords. Every command and reason passes through here before it is shown, stored or drafted."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from skilllint.skill.tokens import TOKEN
from skillpack.drafts.policy import policy
from skillpack.transcripts.model import ShellCall

MASK = "[redacted]"
MAX_SHOWN = 8192  # characters of a command
MAX_REASON = 500
_MIN_ECHOED = 4  # a shorter secret would match ordinary words
_DISTINCTIVE = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{8,}")  # unlike the password `postgres`, it is no other word
_WORD = re.compile(r"""[^\s'"`=:@,;()]*[^\s'"`=:@,;().]""")


def secrets_of(calls: Iterable[ShellCall]) -> frozenset[str]:
    """The secrets that are plain to see in some call, and are to be masked in all the others too."""
    texts = {text for call in calls for text in (call.command, call.reason)}
    return frozenset(filter(_DISTINCTIVE.match, _secrets(map(_shortened, texts))))


def redacted(call: ShellCall, known: frozenset[str] = frozenset()) -> ShellCall:
    command, reason = _redacted(call.command, call.reason, known)
    if (command, reason) == (call.command, call.reason) and not call.obstacle and MASK not in command:
        return call
    obstacle = "holds a token or password" if MASK in command else call.obstacle and redact(call.obstacle)
    return ShellCall(command, call.outcome, reason, call.time, call.folder, obstacle)


@lru_cache(maxsize=4096)
def _redacted(command: str, reason: str, known: frozenset[str]) -> tuple[str, str]:
    texts = _shortened(command), _shortened(reason.strip())
    secrets = _secrets(texts) | known.intersection(_WORD.findall(" ".join(texts)) if known else ())
    return redact(texts[0], secrets), _shortened(redact(texts[1], secrets), MAX_REASON)


def redact(text: str, known: Iterable[str] = ()) -> str:
    spans = list(_spans(text))
    for secret in known:
        if len(secret) >= _MIN_ECHOED:
            spans += (found.span() for found in re.finditer(re.escape(secret), text))
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start > position or not pieces:
            pieces += [text[position:start], MASK]
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def _secrets(texts: Iterable[str]) -> set[str]:
    return {text[start:end].strip("'\"") for text in texts for start, end in _spans(text)}


@cache
def _spans(text: str) -> tuple[tuple[int, int], ...]:
    matches = (found for pattern in _patterns() for found in pattern.finditer(text)) if text else ()
    return tuple(found.span("secret" if "secret" in found.re.groupindex else 0) for found in matches)


def _shortened(text: str, length: int = MAX_SHOWN) -> str:
    """Cut between words, since half a token would no longer be recognised."""
    return text if len(text) <= length else text[: max(0, text.rfind(" ", 0, length))] + " …"


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    table = policy()["secrets"]
    sources = (re.sub("NAME|VALUE|REST", lambda part: table[part[0].lower()], source) for source in table["patterns"])
    return (TOKEN, *(re.compile(source, re.IGNORECASE) for source in sources))
