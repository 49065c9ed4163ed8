"""Files that SKILL.md has an interpreter run, though their names say nothing of it, or name another language."""

from collections.abc import Iterator

from skilllint.catalogue.roles import SHELL
from skilllint.engine.document import Document
from skilllint.engine.entry import follow_snippet
from skilllint.engine.machine.world import World
from skilllint.languages import open_document
from skilllint.model.facts import ScriptFacts
from skilllint.model.findings import Span
from skilllint.model.records import dataclass, replace
from skilllint.model.snippets import Snippet
from skilllint.run.follower import Follower
from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.runs import running_lines


@dataclass(frozen=True)
class _Watched:
    """Stands in for a file while a command line is followed: it is empty, and notes who reads it."""

    file: SkillFile
    readers: dict[tuple[str, str], None]
    data: bytes = b""

    @property
    def language(self) -> str | None:
        return self.file.language or "text"  # so that its text is followed through `cat` and pipes

    def read_as(self, language: str) -> Document:
        self.readers[self.file.path, language] = None
        return open_document(self.file.path, language, "")


@dataclass(frozen=True)
class _Renamed:
    file: SkillFile
    language: str

    @property
    def data(self) -> bytes:
        return self.file.data

    def read_as(self, language: str) -> Document:
        return self.file.read_as(language)


def unannounced_scripts(skill: Skill, world: World, follower: Follower) -> Iterator[ScriptFacts]:
    readers: dict[tuple[str, str], None] = {}
    for line in dict.fromkeys(running_lines(skill)):
        watching = replace(world, files={path: _Watched(file, readers) for path, file in skill.files.items()})
        snippet = Snippet(line, Span(skill.manifest, 1, 1, 1, len(line) + 1), runs=True)
        facts = follow_snippet(watching, snippet, [line])
        for load in facts.loads:
            if load.found and not skill.files[load.path].language and all(path != load.path for path, _ in readers):
                # A program without a shebang is run by the shell. Any other reader is one that we don't analyse.
                is_direct = any(command.texts[0].endswith(load.path) for command in facts.commands)
                readers[load.path, SHELL if is_direct else ""] = None
    for path, language in readers:
        file = skill.files[path]
        if language != file.language:
            yield follower.file(replace(world, files={**skill.files, path: _Renamed(file, language)}), path)
