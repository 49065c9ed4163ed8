"""The command lines that people wait for, read without typer, which takes longer to import than they take to run.

Only the usual spellings are read here. Anything else, such as a mistake or `--help`, is left to typer, which stays the
one that explains a command. tests/cli/test_direct.py checks that both read a line alike.
"""

import gc
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple


class Words(NamedTuple):
    flags: set[str]
    values: dict[str, list[str]]  # by option
    operands: list[str]


def read_words(line: Sequence[str], flags: Collection[str], options: Collection[str]) -> Words | None:
    """None if the line has any other option, or a value that may be one."""
    found, rest = Words(set(), {option: [] for option in options}, []), iter(line)
    for word in rest:
        option, equals, value = word.partition("=")
        if word in flags:
            found.flags.add(word)
        elif option in options and (value := value if equals else next(rest, "")) and not value.startswith("-"):
            found.values[option].append(value)
        elif not word or word.startswith("-"):
            return None
        else:
            found.operands.append(word)
    return found


def run_directly(line: Sequence[str]) -> None:
    """Exits, unless the line is for typer."""
    match line:
        case ["gate", *rest]:
            _gate(rest)


def _gate(line: Sequence[str]) -> None:
    words = read_words(line, ["--no-ask"], ["--host", "--skills", "--config"])
    if words is None or words.operands or not words.values["--host"]:
        return
    from skilllint.gate.answer import Answer, answer
    from skilllint.hooks import HOOKS

    if (host := words.values["--host"][-1]) not in HOOKS:
        return
    skills, configs = ([*map(Path, words.values[option])] for option in ("--skills", "--config"))
    given = answer(host, skills, configs[-1] if configs else None, may_ask=not words.flags)
    if given == Answer():
        gc.freeze()  # or Python searches every object for cycles as it exits
        sys.exit(0)
    from skilllint.report.streams import run_command

    run_command(lambda: tell(*given))


def tell(exit_code: int, output: str, reason: str) -> None:
    """Give a host the gate's answer."""
    from skilllint.report.streams import warn, write

    write(output)
    if reason:
        warn(reason)
    sys.exit(exit_code)
