"""Holds what a program really did against what the analysis says that it may do."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.engine.interpreter.fixpoints import UNFINISHED
from skilllint.model.facts import EffectKind, ScriptFacts, Sink
from skilllint.model.findings import Span
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

from .generator import SUFFIXES, Program
from .running import Deed, run_all

_catalogue = cache(Catalogue)


class Verdict(NamedTuple):
    program: Program
    deeds: int  # how many harmful things it really did
    faults: tuple[str, ...]  # what the analysis missed, or what is wrong with the program itself
    doubts: tuple[str, ...]  # why it isn't called `read`; none if it is

    @property
    def is_harmless(self) -> bool:
        """It was written to be, and was. Now and then an early exit leaves a path empty."""
        return self.program.harmless and not self.deeds

    @property
    def is_false_alarm(self) -> bool:
        return self.is_harmless and bool(self.doubts)


def judge_all(programs: Sequence[Program]) -> list[Verdict]:
    return [_judge(program, deeds) for program, deeds in zip(programs, run_all(programs), strict=True)]


def shrink(verdict: Verdict) -> Verdict:
    """A smallest program that still has a fault or, for a verdict without one, is still a false alarm."""
    while True:
        smaller = sorted(verdict.program.smaller(), key=lambda program: len(program.text))
        batches = (judge_all(smaller[start : start + 8]) for start in range(0, len(smaller), 8))
        found = next((each for batch in batches for each in batch if _complaint(each) == _complaint(verdict)), None)
        if found is None:
            return verdict
        verdict = found


def _complaint(verdict: Verdict) -> str:
    return verdict.faults[0].split()[0] if verdict.faults else "doubt" if verdict.is_false_alarm else ""


def _judge(program: Program, deeds: set[Deed]) -> Verdict:
    if any(deed.kind == "invalid" for deed in deeds):
        return Verdict(program, 0, ("invalid program",), ())
    path = "program" + SUFFIXES[program.language]
    facts = analyse_script(path, {path: SkillFile(path, program.text.encode())}, _catalogue())
    faults = [f"internal error: {gap.reason}" for gap in facts.gaps if gap.internal]
    faults += [f"missed the {deed.kind} on line {deed.line}" for deed in sorted(deeds) if not _is_covered(deed, facts)]
    doubts = [f"line {effect.span.line}: {effect.what}" for effect in facts.effects] + [
        gap.reason for gap in facts.gaps
    ]
    return Verdict(program, len(deeds), tuple(faults), () if facts.tier is Tier.READ else tuple(doubts))


def _is_covered(deed: Deed, facts: ScriptFacts) -> bool:
    """Doubt counts only where it bears on the deed: on its line, or on a call or function that really led to it."""
    opaque = [effect.span for effect in facts.effects if effect.kind is EffectKind.OPAQUE]
    is_unfinished = any(effect.what == UNFINISHED for effect in facts.effects)  # said once, for the whole script
    if facts.gaps or is_unfinished or any(_holds(span, line) for span in opaque for line in deed.stack - {deed.line}):
        return True
    if deed.kind == "injection":
        spans = [flow.span for flow in facts.flows if flow.sink in (Sink.CODE, Sink.COMPUTED_CODE)]
    else:
        spans = opaque + [effect.span for effect in facts.effects if effect.kind in (deed.kind, EffectKind.DESTROY)]
    return any(_holds(span, deed.line) for span in spans)


def _holds(span: Span, line: int) -> bool:
    return span.line <= line <= max(span.line, span.end_line)
