"""What the catalogue says about one command line or call."""

from typing import TypeAlias

from skilllint.model.facts import EffectKind
from skilllint.model.records import NamedTuple

Variables: TypeAlias = tuple[tuple[str, str], ...]  # names and values of environment variables


class Use(NamedTuple):
    """An operand or an option's value, and the part that it plays. docs/catalogue.md lists the roles."""

    role: str
    value: str  # may hold holes
    index: int = -1  # type: ignore[assignment]  # of the word that holds it; -1 if the entry implies it
    option: str = ""  # as it was written; empty for an operand
    words: tuple[str, ...] = ()  # for `command`: the inner line, which starts at `index`; for code: its arguments
    may_be_value: bool = False  # an address that follows an option that isn't listed, and so may be its value


class Match(NamedTuple):
    name: str  # with its subcommands, and the flag that decided: "docker compose down", "sed -i"
    effect: EffectKind | None = None  # write, destroy or opaque, whatever the operands are
    does: str = ""  # completes "`name` ...": "stops containers"
    network: bool = False  # contacts a host even if no operand names one
    host: str = ""  # the host that it contacts unless an operand names another
    uses: tuple[Use, ...] = ()
    output: str = ""  # what it prints: "input", "same", "scratch", "number", "decoded", "words", or "" for the rest
    stdin: str = ""  # the role of its standard input, if that is code
    elsewhere: bool = False  # the code or command that it is given runs on another machine or in a container
    feeds: bool = False  # adds its standard input to the inner command's words, as xargs does
    credentials: bool = False  # prints or exports secrets
    irreversible: bool = False  # deletes data for good
    venv: bool = False  # the effect stays within the Python environment in use
    language: str = ""  # of the `script` that an interpreter is given, whatever the file is called
    arguments: tuple[str, ...] = ()  # for the code on its standard input
    placeholder: str = ""  # with `feeds`: the input replaces this text in the inner command, and adds no word
    privilege: str = ""  # how it gains rights that the script doesn't have: "sudo", "a privileged container"
    doubt: str = ""  # like `does`: why it is opaque, if the files that it changes turn out to be scratch
    unlisted: tuple[str, ...] = ()  # the options that its entry doesn't account for
    environment: tuple[str, ...] = ()  # the variables that it reads, as globs; match again with those that are set
    has_acting_option: bool = True  # false only if no word that starts with a dash could add an effect
    inert_words: frozenset[int] = frozenset()  # can't be options: they are an option's value, or options have ended


_GRAVITY = (None, EffectKind.OPAQUE, EffectKind.WRITE, EffectKind.DESTROY)


def effect_named(name: str) -> EffectKind | None:
    return None if name == "read" else EffectKind(name)


def gravity(effect: EffectKind | None) -> int:
    """Orders effects: a known change outranks one that is only possible."""
    return _GRAVITY.index(effect)


def with_effect(match: Match, effect: EffectKind | None, does: str) -> Match:
    """The match with this effect, unless it has one as grave already."""
    return match._replace(effect=effect, does=does) if gravity(effect) > gravity(match.effect) else match


def values_of(match: Match, *roles: str) -> list[str]:
    return [use.value for use in match.uses if use.role in roles] if match.uses else []


def roles_in(match: Match) -> set[str]:
    return {use.role for use in match.uses}
