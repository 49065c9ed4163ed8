"""Holds the strict reading of a line against that of our own analysis.

They are compared on meaning: each must find the commands that the other finds, with the same words. How often and in
which order is left aside, because the analysis spells some loops out, and a word that is only known at run time must
agree as far as it is known.
"""

import re
from collections.abc import Sequence

from skilllint.model.facts import ScriptFacts
from skilllint.model.holes import HOLE
from skillpack.drafts.marks import MARK
from skillpack.drafts.plan import Plan, Unfit, every_stage
from skillpack.drafts.policy import policy
from skillpack.drafts.variables import assignments

_UNKNOWN = re.compile(f"{MARK.pattern}|{HOLE.pattern}|^~")
_UNRECORDED = ("echo", "printf", "true", "false", "test", "[", "set", "source", ".")  # when nothing rests on them


def check_agreement(plan: Plan, facts: ScriptFacts) -> None:
    strict = [stage.texts[assignments(stage) :] for stage in every_stage(plan) if stage.kind == "command"]
    ours = [command for command in facts.commands if not command.nested and command.texts]
    unseen = (words for words in strict if not any(_same(words, command.texts) for command in ours))
    unread = (command.texts for command in ours if not any(_same(words, command.texts) for words in strict))
    if facts.gaps or any(not words or words[0] not in _UNRECORDED for words in (*unseen, *unread)):
        raise Unfit("has words that our two shell parsers read differently")
    for command in ours:
        if not (command.external or command.texts[0] in ("cd", "set", "source", ".", *policy()["programs"])):
            raise Unfit(f"needs a shell for `{command.texts[0]}`")


def _same(first: Sequence[str], second: Sequence[str]) -> bool:
    return len(first) == len(second) and all(map(_may_be_equal, first, second))


def _may_be_equal(first: str, second: str) -> bool:
    if not (_UNKNOWN.search(first) or _UNKNOWN.search(second)):
        return first == second
    one, other = (_UNKNOWN.sub("\0", word).split("\0") for word in (first, second))
    starts, ends = sorted((one[0], other[0]), key=len), sorted((one[-1], other[-1]), key=len)
    return starts[1].startswith(starts[0]) and ends[1].endswith(ends[0])
