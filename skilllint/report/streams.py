"""Output, colour, progress, and the one place where failures become exit codes. None of it needs typer."""

import gc
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any, NoReturn, TextIO

from skilllint.model.errors import INTERRUPTED, PIPE_CLOSED, SkillError
from skilllint.report.terminal import printable, printable_lines

_CHUNKS_PER_WRITE = 10_000
_ALLOCATIONS_PER_COLLECTION = 200_000  # more than the imports make. Python's default is far too eager to pay.


def listed(values: Iterable[str] | None) -> list[str]:
    """The items of an option that may be repeated, or separated by commas."""
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def run_command(command: Callable[[], object]) -> None:
    """Run a command. No failure ends in a traceback, unless SKILLLINT_DEBUG asks for one."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    gc.enable()
    # A stream that was closed before we started is None.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            command()
        finally:
            gc.freeze()  # or Python searches every object for cycles, several times, as it exits
            write("")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SkillError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        _fail(_describe(error), SkillError.exit_code)
    except Exception as error:
        from skilllint.model.faults import debugging

        if debugging():
            raise
        _fail(f"internal error: {error!r}\nSet SKILLLINT_DEBUG=1 to see where it happened.", SkillError.exit_code)


def _describe(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{name}: {cause}" if (name := error.filename2 or error.filename) else cause


def _fail(message: str, exit_code: int) -> NoReturn:
    warn(f"error: {message}")
    sys.exit(exit_code)


def write(text: str) -> None:
    """Put results on stdout as they are. Text from a skill must have been through `printable`."""
    try:
        print(text, end="", flush=True)
    except OSError as error:
        _silence(sys.stdout)
        if isinstance(error, BrokenPipeError):
            sys.exit(PIPE_CLOSED)
        raise SkillError(f"can't write the output: {_describe(error)}") from error


def warn(message: str) -> None:
    """Put a message on stderr, made safe to show."""
    try:
        print(printable_lines(message), file=sys.stderr)
    except OSError:
        _silence(sys.stderr)  # The exit code must still say what happened.


def _silence(stream: TextIO) -> None:
    """Python flushes once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_json(document: Mapping[str, Any]) -> None:
    """Print a result with `"version": 1` first, unless it has a version of its own."""
    chunks = json.JSONEncoder(indent=2).iterencode({"version": 1, **document})
    while text := "".join(islice(chunks, _CHUNKS_PER_WRITE)):
        write(text.replace("##[", r"##\u005b"))  # A CI runner obeys `##[` even in the middle of a line.
    write("\n")


def use_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress(label: str, total: int, *, wanted: bool = True) -> Iterator[Callable[[int], None]]:
    """Show a bar on stderr if that is a terminal. Yields the function that advances it."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(printable(label)), total=total)
        yield lambda amount: bar.advance(task, amount)
