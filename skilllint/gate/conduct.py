"""What a command may do with its words, as far as the quick proof cares."""

from collections.abc import Iterable

from skilllint.gate.plain import COMPUTED, PlainCommand
from skilllint.model.data import read_table
from skilllint.model.globs import fnmatchcase
from skilllint.model.records import NamedTuple

_PROGRAMS = read_table("gate.toml")
INERT = frozenset(_PROGRAMS["inert"].split())
BUILTINS = frozenset(_PROGRAMS["builtins"].split())
INDIRECT = frozenset(_PROGRAMS["indirect"].split())
WORD_MAKERS = frozenset(_PROGRAMS["word_makers"].split()) | INDIRECT


class Conduct(NamedTuple):
    command: PlainCommand
    names_files: bool = True  # a word may name a script that it runs, or a folder that it enters
    runs_file: bool = True  # it may run a file that the line has written
    runs_text: bool = True  # a word, or its input, may be read as code


def by_lists(command: PlainCommand) -> Conduct:
    """It assumes the worst of a program that is on no list."""
    program, *words = command.words
    # `printf -v` and `test -v` work out a subscript, in which there may be a command.
    names_variable = program in ("printf", "test", "[") and any(word.startswith("-v") for word in words)
    if program in INERT and not names_variable and not (program == "printf" and COMPUTED in "".join(words[:1])):
        return Conduct(command, names_files=False, runs_file=False, runs_text=False)
    enters_folder = program in ("cd", "pushd") and not has_pattern(words)
    return Conduct(command, runs_file=False, runs_text=False) if enters_folder else Conduct(command)


def has_pattern(words: Iterable[str]) -> bool:
    """`reach` doesn't go on into a folder that only a pattern names, so no such word may be one that is entered."""
    return any(mark in word for word in words for mark in "*?[")


def is_redefined(program: str, patterns: Iterable[str]) -> bool:
    return any("/" in pattern or fnmatchcase(program.lower(), pattern) for pattern in patterns)
