"""Masks tokens and passwords. Every command and reason passes through here before it is shown, stored or drafted."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from skilllint.catalogue.data import Catalogue
from skilllint.skill.tokens import TOKEN
from skillpack.drafts.passwords import password_spans
from skillpack.drafts.policy import policy
from skillpack.transcripts.model import ShellCall

MASK = "[redacted]"
MAX_SHOWN = 8192  # characters of a command
MAX_REASON = 500
_MIN_ECHOED = 4  # a shorter secret would match ordinary words
_DISTINCTIVE = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{8,}")  # unlike the password `postgres`, it is no other word
_WORD = re.compile(r"""[^\s'"`=:@,;()]*[^\s'"`=:@,;().]""")


class Redactor:
    """Remembers where it found secrets, since logs repeat their commands."""

    def __init__(self, catalogue: Catalogue, calls: Iterable[ShellCall] = ()) -> None:
        """A secret that is plain to see in one of `calls` is masked in all the others too."""
        self._spans = cache(lambda text: (*_pattern_spans(text), *password_spans(text, catalogue)))
        self._masked = lru_cache(maxsize=4096)(self._both)
        texts = {_shortened(text) for call in calls for text in (call.command, call.reason)}
        self._known = frozenset(filter(_DISTINCTIVE.match, self._secrets(texts)))

    def call(self, call: ShellCall) -> ShellCall:
        command, reason = self._masked(call.command, call.reason)
        if (command, reason) == (call.command, call.reason) and not call.obstacle and MASK not in command:
            return call
        obstacle = "holds a token or password" if MASK in command else call.obstacle and self.text(call.obstacle)
        return ShellCall(command, call.outcome, reason, call.time, call.folder, obstacle)

    def text(self, text: str, known: Iterable[str] = ()) -> str:
        spans = list(self._spans(text))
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

    def _both(self, command: str, reason: str) -> tuple[str, str]:
        texts = _shortened(command), _shortened(reason.strip())
        secrets = self._secrets(texts) | self._known.intersection(_WORD.findall(" ".join(texts)) if self._known else ())
        return self.text(texts[0], secrets), _shortened(self.text(texts[1], secrets), MAX_REASON)

    def _secrets(self, texts: Iterable[str]) -> set[str]:
        return {text[start:end].strip("'\"") for text in texts for start, end in self._spans(text)}


def redact(text: str, catalogue: Catalogue | None = None) -> str:
    return Redactor(catalogue or Catalogue()).text(text)


def _pattern_spans(text: str) -> Iterator[tuple[int, int]]:
    matches = (found for pattern in _patterns() for found in pattern.finditer(text)) if text else ()
    return (found.span("secret" if "secret" in found.re.groupindex else 0) for found in matches)


def _shortened(text: str, length: int = MAX_SHOWN) -> str:
    """Cut between words, since half a token would no longer be recognised."""
    return text if len(text) <= length else text[: max(0, text.rfind(" ", 0, length))] + " …"


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    table = policy()["secrets"]
    sources = (re.sub("NAME|VALUE|REST", lambda part: table[part[0].lower()], source) for source in table["patterns"])
    return (TOKEN, *(re.compile(source, re.IGNORECASE) for source in sources))
