"""Collects the facts of one entry point, each once."""

from collections.abc import Iterable

from skilllint.engine.machine.exposures import Exposures
from skilllint.engine.source import Place
from skilllint.model.facts import Command, Effect, Flow, Gap, Input, Load, Quoting, ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.globs import escape, fnmatchcase
from skilllint.model.snippets import Snippet


class Recorder:
    def __init__(self) -> None:
        self.effects: dict[object, Effect] = {}
        self.flows: dict[object, Flow] = {}
        self.gaps: dict[Gap, None] = {}
        self.loads: dict[Load, None] = {}
        self.inputs: dict[Input, None] = {}
        self.commands: dict[Command, None] = {}
        self.exposures = Exposures()
        self.splits: dict[Span, Quoting] = {}
        self.joined: set[str] = set()  # holes that stand for many elements in one text
        self.hosts_named: set[Place] = set()  # calls that have been seen with a known host
        self.deciding: set[str] = set()  # files whose top level ruled a branch out, as the test for a main block does
        self.remedies: dict[object, str] = {}
        self.has_doubt = False  # some effect is opaque
        self.has_unfinished_turns = False
        self.acted = False  # the script does something when it is run; a library doesn't

    def facts(self, path: str, language: str, snippet: Snippet | None = None) -> ScriptFacts:
        return ScriptFacts(
            path,
            language,
            _best_told(self.effects.values()),
            tuple(self.flows.values()),
            tuple(self.gaps),
            tuple(load._replace(has_main=load.path in self.deciding) for load in self.loads),
            tuple(self.inputs),
            tuple(self.commands),
            snippet,
            secrets=self.exposures.secrets,
            privileges=tuple(self.exposures.privileges),
            splits=tuple(self.splits.items()),
        )


def _best_told(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """A call may be seen with several spellings of one path. `…/a` adds nothing to `out/a`."""
    by_call: dict[object, list[Effect]] = {}
    for effect in effects:
        by_call.setdefault((effect.kind, effect.span, effect.subject), []).append(effect)
    return tuple(
        each for same in by_call.values() for each in same if not any(_is_vaguer(each, other) for other in same)
    )


def _is_vaguer(effect: Effect, other: Effect) -> bool:
    if not (effect.file and other.file) or "…" not in effect.file or effect.file == other.file:
        return False
    if effect.file == f"…{other.file}":  # the other is only what is left where a folder's variable is empty
        return False
    return fnmatchcase(other.file, escape(effect.file).replace("…", "*"))
