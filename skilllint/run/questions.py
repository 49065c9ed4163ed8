"""Notes what an entry point's facts rest on, so that they can be used again.

An entry point is followed by a fresh machine, which learns about the skill only through its `World`. So the facts are
a function of the answers that it got, and hold in any world that gives the same ones: the same skill after an edit, or
another skill with copies of the same scripts. `ScriptFacts.loads` would not do, because an import that found no file,
or a file that was only read as text, matters as well.

The machine is given a stand-in that passes each question on and notes the answer. It knows none of the world's methods
and fields by name, so any that the world gains later is noted too.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import MethodType
from typing import Any, cast

from skilllint.engine.document import Document
from skilllint.engine.machine.world import ScriptFile, World
from skilllint.model.facts import ScriptFacts

_Question = tuple[Callable[..., Any], tuple[object, ...]]  # a function of the world, and its other arguments
Opener = Callable[[str, ScriptFile, str], Document]  # takes a path, the file there, and the language to read it in


class Answers:
    """What one machine was told. It holds on to no world."""

    def __init__(self) -> None:
        self.read: dict[str, bytes] = {}  # the files whose content it saw
        self.included: list[tuple[str, ScriptFacts | None]] = []  # the entry points that it asked for, in order
        self._others: dict[_Question, Any] = {}

    def noting(self, world: World, opener: Opener) -> World:
        return cast(World, _NotingWorld(world, self, opener))

    def ask(self, world: World, question: Callable[..., Any], *about: object) -> Any:
        if (key := (question, about)) not in self._others:
            self._others[key] = question(world, *about)
        return self._others[key]

    def hold_in(self, world: World) -> bool:
        return self.same_layout(world) and not self.changed_files(world) and self.same_included(world)

    def same_layout(self, world: World) -> bool:
        """Whether all is the same but, perhaps, the content of files and the facts of other entry points."""
        return all(question(world, *about) == answer for (question, about), answer in self._others.items())

    def changed_files(self, world: World) -> list[str]:
        """For a world with the same layout."""
        return [path for path, data in self.read.items() if world.files[path].data != data]

    def same_included(self, world: World) -> bool:
        """Asking for an entry point makes it one. So this comes last, and asks only as far as a fresh machine would."""
        return all(world.entry_point(path) == facts for path, facts in self.included)


class _NotingWorld:
    program_of = World.program_of

    def __init__(self, world: World, answers: Answers, opener: Opener) -> None:
        self._world, self._answers = world, answers
        self.files = _NotingFiles(world, answers, opener)
        self.embedded, self.documents, self.watcher = world.embedded, world.documents, world.watcher  # tell it nothing

    def entry_point(self, path: str) -> ScriptFacts | None:
        facts = self._world.entry_point(path)
        self._answers.included.append((path, facts))
        return facts

    def __getattr__(self, name: str) -> object:
        ask = partial(self._answers.ask, self._world)
        is_method = isinstance(getattr(self._world, name), MethodType)
        found = vars(self)[name] = partial(ask, getattr(World, name)) if is_method else ask(getattr, name)
        return found


class _NotingFiles(Mapping[str, ScriptFile]):
    def __init__(self, world: World, answers: Answers, opener: Opener) -> None:
        self._world, self._answers, self._opener = world, answers, opener
        self._given: dict[str, _NotingFile] = {}

    def __contains__(self, path: object) -> bool:
        return self._answers.ask(self._world, _language_at, path) is not False

    def __getitem__(self, path: str) -> ScriptFile:
        if path not in self:
            raise KeyError(path)
        if path not in self._given:
            self._given[path] = _NotingFile(path, self._world.files[path], self._answers.read, self._opener)
        return self._given[path]

    def __iter__(self) -> Iterator[str]:
        paths: list[str] = self._answers.ask(self._world, _listing)
        return iter(paths)

    def __len__(self) -> int:
        return len(self._answers.ask(self._world, _listing))


class _NotingFile:
    def __init__(self, path: str, file: ScriptFile, read: dict[str, bytes], opener: Opener) -> None:
        self.language = file.language
        self._path, self._file, self._read, self._opener = path, file, read, opener
        self._documents: dict[str, Document] = {}  # a machine tells files apart by their documents

    @property
    def data(self) -> bytes:
        return self._read.setdefault(self._path, self._file.data)

    def read_as(self, language: str) -> Document:
        if language not in self._documents:
            self._read[self._path] = self._file.data
            self._documents[language] = self._opener(self._path, self._file, language)
        return self._documents[language]


def _language_at(world: World, path: str) -> str | bool | None:
    """False if there is no such file."""
    return path in world.files and world.files[path].language


def _listing(world: World) -> list[str]:
    return list(world.files)
