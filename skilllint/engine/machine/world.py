"""What all the entry points of a skill share: its files, the catalogue, and what its host provides."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Protocol

from skilllint.catalogue.data import Catalogue
from skilllint.engine import ir
from skilllint.engine.document import Document
from skilllint.engine.language import Language
from skilllint.engine.source import Source
from skilllint.model.facts import ScriptFacts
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

    @cached_property
    def stems(self) -> frozenset[str]:
        """The names of its files and folders, up to the first dot."""
        return frozenset(name.partition(".")[0] for path in self.files for name in path.split("/"))

    def program_of(self, document: Document) -> ir.Program:
        self.documents[document.source] = document
        return document.program
