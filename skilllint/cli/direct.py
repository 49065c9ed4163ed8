"""The command lines that people wait for, read without typer, which takes longer to import than they take to run.

Only the usual spellings are read here. Anything else, such as a mistake or `--help`, is left to typer, which stays the
one that explains a command. tests/cli/test_direct.py checks that both read a line alike.
"""

import gc
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from skilllint.model.records import NamedTuple
from skilllint.model.regexes import import_with_deferred_patterns


class Words(NamedTuple):
    flags: set[str]
    values: dict[str, list[str]]  # by option
    operands: list[str]


def read_words(line: Sequence[str], flags: Collection[str], options: Collection[str]) -> Words | None:
    """None if the line has any other option, a value that may be one, or a path that typer refuses as unreadable."""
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
    given = (*found.operands, *(value for values in found.values.values() for value in values))
    return None if any(os.path.exists(word) and not os.access(word, os.R_OK) for word in given) else found


def run_directly(line: Sequence[str]) -> None:
    """Exits, unless the line is for typer."""
    import_with_deferred_patterns("json", "tomllib")
    match line:
        case ["gate", *rest]:
            _gate(rest)
        case ["check", *rest] if os.name == "posix":  # elsewhere it falls to typer to expand patterns
            _check(rest)


def _check(line: Sequence[str]) -> None:
    options = ["--format", "--target", "--config", "--jobs"]
    words = read_words(line, ["--isolated", "--no-cache", "--pre-commit"], options)
    if words is None or not all(jobs.isdecimal() and jobs[0] in "123456789" for jobs in words.values["--jobs"]):
        return
    from skilllint.cli.checking import run_check
    from skilllint.cli.output import CheckFormat
    from skilllint.report.streams import run_command

    formats = words.values["--format"]
    if not set(formats) <= set(CheckFormat):
        return
    run_command(
        lambda: run_check(
            paths=[*map(Path, words.operands)],
            target=words.values["--target"],
            output=CheckFormat(formats[-1]) if formats else CheckFormat.TEXT,
            config=_config(words),
            isolated="--isolated" in words.flags,
            jobs=int(words.values["--jobs"][-1]) if words.values["--jobs"] else None,
            no_cache="--no-cache" in words.flags,
            pre_commit="--pre-commit" in words.flags,
        )
    )
    sys.exit(0)


def _config(words: Words) -> Path | None:
    return Path(words.values["--config"][-1]) if words.values["--config"] else None


def _gate(line: Sequence[str]) -> None:
    words = read_words(line, ["--no-ask"], ["--host", "--skills", "--config"])
    if words is None or words.operands or not words.values["--host"]:
        return
    from skilllint.gate.answer import Answer, answer
    from skilllint.hooks import HOOKS

    if (host := words.values["--host"][-1]) not in HOOKS:
        return
    given = answer(host, [*map(Path, words.values["--skills"])], _config(words), may_ask=not words.flags)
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
