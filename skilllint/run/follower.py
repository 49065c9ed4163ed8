"""How an entry point gets followed. A caller that remembers earlier results passes its own way to the analysis."""

from skilllint.engine.entry import follow_file, follow_snippet
from skilllint.engine.machine.world import World
from skilllint.model.facts import ScriptFacts
from skilllint.model.snippets import Snippet


class Follower:
    def file(self, world: World, path: str, *, is_test: bool = False) -> ScriptFacts:
        return follow_file(world, path, is_test=is_test)

    def snippet(self, world: World, snippet: Snippet, lines: list[str]) -> ScriptFacts:
        return follow_snippet(world, snippet, lines)


AFRESH = Follower()
