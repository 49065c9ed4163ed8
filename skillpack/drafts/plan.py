"""A command line as plain programs and their words, which can be run without a shell.

A plan is a tree: a loop has a body, and a stage has the `$(...)` of its words as inputs. The script is written from the
tree. Whatever judges a plan reads `flat(plan)` instead, which is every command that can run, with each loop spelled
out. So a check that holds for a plain line holds inside the other forms too.
"""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import Match, Use
from skilllint.catalogue.roles import CHANGING_ROLES
from skilllint.model.facts import EffectKind
from skillpack.drafts.marks import MARK, pieces, unmarked
from skillpack.drafts.policy import policy

NULL_DEVICE = "/dev/null"


class Unfit(Exception):
    """The command can't become a skill. The message completes "It ...": "reads credentials"."""

    def __init__(self, reason: str) -> None:
        super().__init__(unmarked(reason))


class PlainWord(NamedTuple):
    text: str  # without its quotes; a mark stands for a value found at run time, and in a recipe a hole for a parameter
    home: bool = False  # starts with a `~` that the shell expands
    glob: bool = False
    split: bool = False  # an unquoted command's output, which gives any number of words
    needs: str = ""  # the hole of an optional parameter, without which the word is left out


@dataclass(frozen=True)
class Stage:
    """A command. Or a loop over its words, a variable that is set to its one word, or a file of settings."""

    words: tuple[PlainWord, ...]
    joiner: str = ";"  # what comes before it: `;`, `&&`, `||` or `|`
    stdin: PlainWord | None = None
    stdout: PlainWord | None = None
    append: bool = False
    stderr: Literal["", "merged", "dropped"] = ""
    remote: "Plan" = ()  # the line that it hands to another machine's shell, flat
    fed_text: bool = False  # its input is what an `echo` of fixed words prints
    kind: Literal["command", "loop", "set", "source"] = "command"
    inputs: "tuple[tuple[str, Plan], ...]" = ()  # the mark and the commands of each `$(...)` in its words
    variable: str = ""  # a loop's mark, or the name that is set
    body: "Plan" = ()
    rounds: "Plan" = ()  # the body for each of a loop's words, flat

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)

    @property
    def all_words(self) -> tuple[PlainWord, ...]:
        return tuple(word for word in (*self.words, self.stdin, self.stdout) if word)

    @property
    def is_cd(self) -> bool:
        return self.kind == "command" and self.words[0].text == "cd"

    @property
    def is_plain(self) -> bool:
        """Whether it is a command whose words are all in the line."""
        return self.kind == "command" and not any(MARK.search(word.text) for word in self.all_words)

    @property
    def only_prints(self) -> bool:
        return self.kind == "command" and self.texts[0] in ("echo", "printf", "true") and not self.stdout


Plan = tuple[Stage, ...]


def flat(plan: Plan) -> Iterator[Stage]:
    for stage in plan:
        for _, commands in stage.inputs:
            yield from flat(commands)
        yield from (replace(stage, inputs=()),) if stage.kind == "command" else stage.rounds


def every_stage(plan: Plan) -> Iterator[Stage]:
    """The stages of the tree, each as it is written."""
    for stage in plan:
        for _, commands in stage.inputs:
            yield from every_stage(commands)
        yield stage
        yield from every_stage(stage.body)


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
    def only_reads(self) -> bool:
        return self.known and not (self.match.effect or self.match.doubt or self.uses(*CHANGING_ROLES))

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
    for stage in flat(plan):
        if not stage.is_cd:
            yield from programs(stage.texts, catalogue)
            yield from all_programs(stage.remote, catalogue)


def with_words(stage: Stage, change: Callable[[PlainWord], PlainWord]) -> Stage:
    """The stage with each of its words changed, and each of those in its inputs and body."""

    def inside(plan: Plan) -> Plan:
        return tuple(with_words(each, change) for each in plan)

    return replace(
        stage,
        words=tuple(map(change, stage.words)),
        stdin=stage.stdin and change(stage.stdin),
        stdout=stage.stdout and change(stage.stdout),
        inputs=tuple((mark, inside(commands)) for mark, commands in stage.inputs),
        body=inside(stage.body),
    )


def rewritten(plan: Plan, change: Callable[[str], str]) -> Plan:
    """The plan with the text of each word changed."""
    return tuple(with_words(stage, lambda word: word._replace(text=change(word.text))) for stage in plan)


def as_line(plan: Plan) -> str:
    """The plan as a shell would take it."""
    parts = []
    for stage in plan:
        words = [_spelled(word, stage) for word in stage.words]
        if stage.kind == "loop":
            words = ["for", unmarked(stage.variable)[1:], "in", *words, ";", "do", as_line(stage.body), ";", "done"]
        elif stage.kind != "command":
            words = [f"{stage.variable}={words[0]}"] if stage.kind == "set" else ["source", *words]
        parts += [stage.joiner, *words]
        parts += ["<", _spelled(stage.stdin, stage)] if stage.stdin else []
        parts += [">>" if stage.append else ">", _spelled(stage.stdout, stage)] if stage.stdout else []
        parts += {"merged": ["2>&1"], "dropped": [f"2>{NULL_DEVICE}"]}.get(stage.stderr, [])
    return "".join(part if part == ";" else f" {part}" for part in parts[1:]).lstrip()


def _spelled(word: PlainWord, stage: Stage) -> str:
    def spelled(piece: str) -> str:
        if not MARK.fullmatch(piece):
            return piece if word.glob and " " not in piece else shlex.quote(piece)
        commands = dict(stage.inputs).get(piece)
        expansion = f"$({as_line(commands)})" if commands else unmarked(piece)
        return expansion if word.split and stage.kind == "loop" else f'"{expansion}"'

    if word.home:
        home, slash, rest = word.text.partition("/")
        return home + slash + "".join(map(spelled, pieces(rest)))
    return "".join(map(spelled, pieces(word.text))) or "''"
