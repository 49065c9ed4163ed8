"""Which chats and calls the user's options ask for."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from skilllint.catalogue.data import Catalogue
from skilllint.hooks.hook import GATE_PREFIX
from skilllint.model.errors import SkillError
from skilllint.model.suggestions import unknown
from skillpack.drafts.redaction import Redactor
from skillpack.transcripts.model import Chat, Outcome, ShellCall, moment

CANDIDATES = frozenset({Outcome.DECLINED, Outcome.EXPIRED, Outcome.TIMED_OUT})

# Hosts put words of their own before the gate's. The last three are those of earlier releases, whose logs remain.
_GATE_MARKS = (GATE_PREFIX, "Blocked by skilllint. ", "skilllint: This call ", "skilllint blocked this call")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def read_since(text: str) -> datetime:
    if age := re.fullmatch(r"([0-9]{1,5}) ?([mhdw])", text):
        return datetime.now(UTC) - timedelta(**{_UNITS[age[2]]: int(age[1])})
    if time := moment(text):
        return time
    raise SkillError(f"--since takes a date (2026-11-02), a time (2026-11-02T09:00Z) or an age (12h, 7d), not `{text}`")


def read_outcomes(included: Sequence[str]) -> frozenset[Outcome]:
    known = {outcome.value: outcome for outcome in Outcome if outcome is not Outcome.RAN}
    for name in included:
        if name not in known:
            raise SkillError(f"--include: {unknown('outcome', name, known)}")
    return CANDIDATES.union(known[name] for name in included)


def select_chats(chats: Sequence[Chat], since: datetime | None, last: int | None, catalogue: Catalogue) -> list[Chat]:
    """The newest chats, with their calls redacted. A call that has no time of its own counts with its chat."""
    every = [call for chat in chats for call in chat.calls]
    redactor = Redactor(catalogue, every)
    stopped = {call.command for call in every if any(mark in call.reason for mark in _GATE_MARKS)}

    def prepared(call: ShellCall) -> ShellCall:
        return redactor.call(call._replace(obstacle="was stopped by the gate") if call.command in stopped else call)

    if since:
        chats = [
            replace(chat, calls=tuple(call for call in chat.calls if (moment(call.time) or since) >= since))
            for chat in chats
            if chat.updated >= since
        ]
    return [replace(chat, calls=tuple(map(prepared, chat.calls))) for chat in chats[:last]]
