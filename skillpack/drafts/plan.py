"""A command line as plain programs and their words, which can be run without a shell."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import Match, Use
from skilllint.model.facts import EffectKind
from skillpack.drafts.policy import policy

NULL_DEVICE = "/dev/null"


class Unfit(Exception):
    """The command can't become a skill. The message completes "It ...": "reads credentials"."""


class PlainWord(NamedTuple):
    text: str  # without its quotes; in a recipe, a hole stands for a parameter
    home: bool = False  # starts with a `~` that the shell expands
    glob: bool = False


@dataclass(frozen=True)
class Stage:
    words: tuple[PlainWord, ...]
    joiner: str = ";"  # what comes before it: `;`, `&&`, `||` or `|`
    stdin: PlainWord | None = None
    stdout: PlainWord | None = None
    append: bool = False
    stderr: Literal["", "merged", "dropped"] = ""
    remote: "Plan" = ()  # the line that it hands to another machine's shell

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @property
    def is_cd(self) -> bool:
        return self.words[0].text == "cd"


Plan = tuple[Stage, ...]


class Program(NamedTuple):
    """A stage's command, or one that it runs in turn, as `sudo` and `docker exec` do."""

    start: int  # of its words among the stage's
    words: tuple[str, ...]
    match: Match
    known: bool
    elsewhere: bool

    def uses(self, *roles: str) -> list[Use]:
        return [use for use in self.match.uses if use.role in roles]

    @property
    def reaches_network(self) -> bool:
        return self.match.network or bool(self.uses("host", "url"))

    @property
    def is_opaque(self) -> bool:
        return not self.known or self.match.effect is EffectKind.OPAQUE

    @property
    def shows_settings(self) -> bool:
        """Whether its output holds environment variables."""
        narrowing = policy()["show_settings"]
        return self.is_listed(dict.fromkeys(narrowing, ())) and not self.is_listed(narrowing)

    def is_among(self, names: Iterable[str]) -> bool:
        return any(f"{self.match.name} ".startswith(f"{name} ") for name in names)

    def is_listed(self, flags_by_names: Mapping[str, Sequence[str]]) -> bool:
        """Whether a table such as `{"tail, journalctl": ["-f"]}` holds it. No flags means any."""
        subcommand = self.match.name.partition(" -")[0].rpartition(" ")[2]
        own = self.words[self.words.index(subcommand) :] if subcommand in self.words else self.words
        clusters = (word for word in own if word.startswith("-") and word[1:].isalpha())
        given = {
            *(word.partition("=")[0] for word in own),
            *(f"-{letter}" for cluster in clusters for letter in cluster[1:]),
        }
        return any(
            self.is_among(names.split(", ")) and (not flags or given.intersection(flags))
            for names, flags in flags_by_names.items()
        )


def programs(words: Sequence[str], catalogue: Catalogue, start: int = 0, elsewhere: bool = False) -> Iterator[Program]:
    """The command, then each that it runs."""
    match = match_command(words, catalogue)
    program = Program(start, tuple(words), match or Match(words[0].rpartition("/")[2]), bool(match), elsewhere)
    yield program
    for use in program.uses("command"):
        if use.words and use.index > 0:
            yield from programs(use.words, catalogue, start + use.index, elsewhere or program.match.elsewhere)


def all_programs(plan: Plan, catalogue: Catalogue) -> Iterator[Program]:
    for stage in plan:
        if not stage.is_cd:
            yield from programs(stage.texts, catalogue)
            yield from all_programs(stage.remote, catalogue)


def rewritten(plan: Plan, change: Callable[[str], str]) -> Plan:
    """The plan with the text of each word changed."""

    def changed(word: PlainWord) -> PlainWord:
        return word._replace(text=change(word.text))

    return tuple(
        replace(
            stage,
            words=tuple(map(changed, stage.words)),
            stdin=stage.stdin and changed(stage.stdin),
            stdout=stage.stdout and changed(stage.stdout),
        )
        for stage in plan
    )


def as_line(plan: Plan) -> str:
    def spelled(word: PlainWord) -> str:
        if word.glob or (word.home and word.text == "~"):
            return word.text
        return f"~{shlex.quote(word.text[1:])}" if word.home else shlex.quote(word.text)

    parts = []
    for stage in plan:
        parts += [stage.joiner, *map(spelled, stage.words)]
        parts += ["<", spelled(stage.stdin)] if stage.stdin else []
        parts += [">>" if stage.append else ">", spelled(stage.stdout)] if stage.stdout else []
        parts += {"merged": ["2>&1"], "dropped": [f"2>{NULL_DEVICE}"]}.get(stage.stderr, [])
    return "".join(part if part == ";" else f" {part}" for part in parts[1:]).lstrip()
