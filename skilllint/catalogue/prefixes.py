"""What may follow the first words of a command line, for a rule that approves every line that starts with them."""

from collections.abc import Iterator, Mapping, Sequence

from skilllint.catalogue.commands import program_name
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.entries import find_entry
from skilllint.catalogue.words import Level, split_levels
from skilllint.model.globs import fnmatchcase

_MOST_LEVELS = 5  # a subcommand may be `like` its own parent


def commands_like(pattern: str, catalogue: Catalogue) -> list[str]:
    names = (name.replace("*", "") for name in catalogue.command_names() if "[" not in name)
    return sorted({name for name in names if fnmatchcase(name, pattern)})


def subcommands_after(words: Sequence[str], catalogue: Catalogue) -> list[str]:
    """Each subcommand that could come next. For one that the catalogue gives as a pattern, a word that fits it."""
    levels = _levels(words, catalogue)
    names = (name.replace("*", "x") for name in levels[-1].entry.subcommands) if 0 < len(levels) < _MOST_LEVELS else ()
    return [name for name in names if len(_levels([*words, name], catalogue)) > len(levels)]


def switches_after(words: Sequence[str], catalogue: Catalogue) -> Iterator[str]:
    """The options that the entry tests for, any of which may change what the command does."""
    for level in _levels(words, catalogue)[-1:]:
        for clause in level.entry.clauses:
            yield from (test.subject for test in clause.conditions[0].tests if test.subject.startswith("-"))


def option_roles(words: Sequence[str], catalogue: Catalogue) -> Mapping[str, tuple[str, ...]]:
    levels = _levels(words, catalogue)
    return levels[-1].entry.options if levels else {}


def _levels(words: Sequence[str], catalogue: Catalogue) -> list[Level]:
    program = program_name(words[0])
    entry = find_entry(program, catalogue)
    return split_levels(program, entry, words, catalogue) if entry else []
