"""A skill: its header and files, immutable and in memory.

Loading reads bytes and nothing more. A file's text, its parse and the header are each worked out on first use and then
kept, so every reader shares one parse of the same bytes. The YAML reader and the languages are imported at that moment
and no sooner: a run that the cache answers must load neither.
"""

from codecs import BOM_UTF8
from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from skilllint.model.file_names import MANIFEST as MANIFEST
from skilllint.model.file_names import PLUGIN_MANIFEST as PLUGIN_MANIFEST
from skilllint.model.findings import Span
from skilllint.model.languages import ANALYSED, REGISTRY, language_of
from skilllint.model.records import NamedTuple, dataclass
from skilllint.skill.header import Header
from skilllint.skill.positions import Positions

if TYPE_CHECKING:
    from skilllint.engine.document import Document


@dataclass(frozen=True)
class SkillFile:
    path: str  # inside the skill, with `/`
    data: bytes
    executable: bool = False
    ignored: bool = False  # by git: never packed, but still analysed
    link: bool = False  # a link to another file of the skill, whose content it has

    @cached_property
    def text(self) -> str:
        """The content with no BOM and LF line ends."""
        return self.data.removeprefix(BOM_UTF8).decode(errors="replace").replace("\r\n", "\n")

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.path, self.text)

    @cached_property
    def is_text(self) -> bool:
        """By git's test, except that one NUL byte doesn't turn a script or instructions into a binary."""
        return b"\0" not in self.data[:8000] or self.path.endswith(".md") or self.language not in (None, "compiled")

    @cached_property
    def language(self) -> str | None:
        return language_of(self.path, self.data)

    @property
    def document(self) -> "Document | None":
        """The one parse that the analysis, the checks, the fixes and the suppressions share. None for no script."""
        return self.read_as(self.language) if self.language in ANALYSED else None

    def read_as(self, language: str) -> "Document":
        """An interpreter reads the file that it is given in its own language, whatever the file is called."""
        if language not in self._documents:
            from skilllint.languages import open_document  # a run that the cache answers parses nothing

            self._documents[language] = open_document(self.path, language, self._code(REGISTRY[language].keeps_crlf))
        return self._documents[language]

    def _code(self, kept: str) -> str:
        if not kept or kept.encode() not in self.data:
            return self.text
        pieces = self.data.decode("utf-8-sig", errors="replace").split(kept)
        return kept.join(piece.replace("\r\n", "\n") for piece in pieces)

    @cached_property
    def _documents(self) -> "dict[str, Document]":
        return {}


class Unread(StrEnum):
    LINK = "link"
    LARGE = "large"
    UNREADABLE = "unreadable"  # also a pipe, a device, or a name that isn't UTF-8
    SKIPPED = "skipped"  # a folder that is no part of the skill: node_modules, another skill


class UnreadFile(NamedTuple):
    """Something in the skill's folder whose content was not loaded."""

    path: str
    reason: str  # completes "`path` ...": "is a link", "is larger than 32 MiB"
    kind: Unread = Unread.UNREADABLE
    ignored: bool = False


@dataclass(frozen=True)
class Skill:
    root: str  # as shown to the user: a file's path in a report is `root/path`
    folder_name: str | None  # None where the name need not match: a repository's root, a zip with no top folder
    files: Mapping[str, SkillFile]  # by path, the manifest included
    unread: tuple[UnreadFile, ...] = ()
    manifest: str = MANIFEST  # or a plugin's manifest, a command's Markdown file, or an Aetheris YAML file
    caches: tuple[SkillFile, ...] = ()  # the bytecode that Python would take for some of the files

    @cached_property
    def header(self) -> Header:
        """Parsed on first use, so that a run which finds its result in the cache never imports YAML."""
        from skilllint.skill.front_matter import read_header

        file = self.files[self.manifest]
        if self.is_plugin:
            from skilllint.skill.json_reader import read_json

            return read_json(file.path, file.text)
        return read_header(file.path, file.data, file.text, whole_file=self.is_aetheris)

    @property
    def is_aetheris(self) -> bool:
        return not self.manifest.lower().endswith(".md") and not self.is_plugin

    @property
    def is_plugin(self) -> bool:
        return self.manifest == PLUGIN_MANIFEST

    @property
    def is_command(self) -> bool:
        """Whether the manifest is a Markdown file of its own name, as a command or an agent of Claude Code has."""
        return self.manifest.lower().endswith(".md") and self.manifest.lower() != MANIFEST.lower()

    @property
    def kind(self) -> str:
        return "plugin" if self.is_plugin else "skill"

    @property
    def root_variable(self) -> str:
        """The name that stands for its folder in Claude Code."""
        return "CLAUDE_PLUGIN_ROOT" if self.is_plugin else "CLAUDE_SKILL_DIR"

    @property
    def name(self) -> str:
        name = self.header.fields.get("name")
        return name if isinstance(name, str) and name else self.folder_name or self.root

    def key_span(self, *keys: str | int) -> Span:
        """Where a header key is written, or else the nearest key that encloses it."""
        spans = self.header.key_spans
        enclosing = (keys[:length] for length in range(len(keys), 0, -1))
        return next((spans[path] for path in enclosing if path in spans), Span(self.manifest))

    def value_span(self, *keys: str | int) -> Span:
        return self.header.value_spans.get(keys) or self.key_span(*keys)
