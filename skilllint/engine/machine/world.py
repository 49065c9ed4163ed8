"""What all the entry points of a skill share: its files, the catalogue, and what its host provides.

Facts are reused wherever the world would give the same answers (`run/questions.py`). So ask it the narrowest question:
`mentions` and not `mentioned`, `files_like` and not a loop over `files`.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Protocol

from skilllint.catalogue.data import Catalogue
from skilllint.engine import ir
from skilllint.engine.document import Document
from skilllint.engine.language import Language
from skilllint.engine.source import Source
from skilllint.model.facts import ScriptFacts
from skilllint.model.globs import fnmatchcase
from skilllint.model.records import dataclass, field


class ScriptFile(Protocol):
    """What the engine needs of a skill's file."""

    @property
    def data(self) -> bytes: ...

    @property
    def language(self) -> str | None: ...

    def read_as(self, language: str) -> Document: ...


@dataclass(frozen=True)
class Provisions:
    """What a host gives a script, besides its command line and standard input."""

    root_variables: tuple[str, ...] = ()  # these hold the skill's folder
    argument_variable: str = ""  # this holds the arguments as JSON; it may be a global of the script as well
    tmp_is_scratch: bool = False


@dataclass(frozen=True)
class World:
    files: Mapping[str, ScriptFile]
    catalogue: Catalogue
    language: Callable[[str], Language[Any]]
    provisions: Provisions
    name: str = ""  # the skill's
    mentioned: frozenset[str] = frozenset()  # the words in the code of its instructions
    entry_point: Callable[[str], ScriptFacts | None] = lambda path: None  # the facts of one that SKILL.md names
    embedded: dict[object, Document] = field(default_factory=dict)  # code in strings, so that each is parsed once
    documents: dict[Source, Document] = field(default_factory=dict)  # of all the code that has been run
    watcher: Callable[[Any], None] = lambda machine: None  # is shown each machine before that starts

    def mentions(self, *words: str) -> bool:
        return self.mentioned.issuperset(words)

    def below_name(self, path: str) -> str | None:
        """The rest of a path that goes through a folder with the skill's name."""
        _, is_through, rest = ("/" + path).rpartition(f"/{self.name}/")
        return rest if self.name and is_through else None

    def files_like(self, pattern: str) -> list[str]:
        return [path for path in self.files if fnmatchcase(path, pattern)]

    def has_folder(self, folder: str) -> bool:
        return any(path.startswith(folder + "/") for path in self.files)

    def has_stem(self, stem: str) -> bool:
        """Whether a file or folder has this name, up to the first dot."""
        return stem in self._stems

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(name.partition(".")[0] for path in self.files for name in path.split("/"))

    def program_of(self, document: Document) -> ir.Program:
        self.documents[document.source] = document
        return document.program
