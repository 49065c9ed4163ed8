"""Collects the facts of one entry point, each once."""

from skilllint.analysis.facts import Command, Effect, Flow, Gap, Input, Load, ScriptFacts
from skilllint.skill.model import Snippet


class Recorder:
    def __init__(self) -> None:
        self.effects: dict[object, Effect] = {}
        self.flows: dict[object, Flow] = {}
        self.gaps: dict[Gap, None] = {}
        self.loads: dict[Load, None] = {}
        self.inputs: dict[Input, None] = {}
        self.commands: dict[Command, None] = {}

    def facts(self, path: str, language: str, snippet: Snippet | None = None) -> ScriptFacts:
        return ScriptFacts(
            path,
            language,
            tuple(self.effects.values()),
            tuple(self.flows.values()),
            tuple(self.gaps),
            tuple(self.loads),
            tuple(self.inputs),
            tuple(self.commands),
            snippet,
        )
