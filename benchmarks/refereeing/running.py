"""Runs programs with the real interpreters, and says what each really did.

Each program gets a scratch folder, and a PATH that holds only stubs. A sink names its own line, as in `zpool scrub L12`
or the file `kept-L12`. A driver for each language runs a whole batch and notes the call stack at each sink. Python's
and JavaScript's drivers note a command line in place of starting it; each distinct one is then really run here, once.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from .generator import SUFFIXES, Program

_DRIVERS = Path(__file__).parent / "drivers"
_LOGGER = '#!/bin/sh\necho "${0##*/} $*" >> calls\n'
_STUBS = {"zpool": _LOGGER, "injected": _LOGGER, "mktemp": '#!/bin/sh\necho "$TMPDIR"\n'}
_KINDS = {"zpool scrub": "write", "zpool destroy": "destroy", "injected": "injection"}
_LINE = re.compile(r"L(\d+)$")
_LOGGED: dict[str, list[str]] = {}  # what the stubs logged, by command line


class Deed(NamedTuple):
    kind: str  # "write", "destroy" or "injection"
    line: int
    stack: frozenset[int]  # the lines of the calls that led here, and of the functions that they called


def interpreter(language: str) -> list[str] | None:
    program = {"shell": shutil.which("bash"), "python": sys.executable, "javascript": shutil.which("node")}[language]
    options = ["-I", "-S"] if language == "python" else []
    return [program, *options, str(_DRIVERS / f"driver{SUFFIXES[language]}")] if program else None


def run_all(programs: Sequence[Program]) -> list[set[Deed]]:
    with tempfile.TemporaryDirectory(prefix="referee-") as name:
        scratch = Path(name)
        for folder in ("bin", "tmp"):
            (scratch / folder).mkdir()
        for stub, text in _STUBS.items():
            (scratch / "bin" / stub).write_text(text)
            (scratch / "bin" / stub).chmod(0o755)
        folders = [scratch / str(index) for index in range(len(programs))]
        for folder, program in zip(folders, programs, strict=True):
            folder.mkdir()
            (folder / f"program{SUFFIXES[program.language]}").write_text(program.text, encoding="utf-8")
        for language in {program.language for program in programs}:
            batch = [
                (folder, each) for folder, each in zip(folders, programs, strict=True) if each.language == language
            ]
            words = [word for folder, each in batch for word in (str(folder), each.argument)]
            _run([*(interpreter(language) or []), *words], scratch, check=True)
        return [_deeds(folder) for folder in folders]


def _run(command: str | list[str], scratch: Path, *, check: bool) -> None:
    subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=scratch,
        env={"PATH": str(scratch / "bin"), "TMPDIR": str(scratch / "tmp")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=None if check else subprocess.DEVNULL,
        check=check,
        timeout=600,  # every program ends, so this is a fault in a grammar
    )


def _deeds(folder: Path) -> set[Deed]:
    if (folder / "invalid").exists():
        return {Deed("invalid", 1, frozenset())}
    calls = _read(folder / "calls")
    stacks: dict[int, set[int]] = {}
    for note in _read(folder / "notes"):
        sink, _, stack = note.partition("\t")
        if marker := re.search(r"L(\d+)", sink):
            stacks.setdefault(int(marker[1]), set()).update(map(int, stack.split()))
        if sink.startswith(("[", '"')):
            calls += _logged_by(sink, folder.parent)
    done = [(kind, call) for call in calls for start, kind in _KINDS.items() if call.startswith(start)]
    done += [("write", file.name) for file in folder.iterdir()]
    lines = ((kind, int(marker[1])) for kind, text in done if (marker := _LINE.search(text)))
    return {Deed(kind, line, frozenset(stacks.get(line, ()))) for kind, line in lines}


def _logged_by(command: str, scratch: Path) -> list[str]:
    if command not in _LOGGED:
        (scratch / "calls").write_text("")
        line = json.loads(command)
        _run(line if isinstance(line, str) else [str(word) for word in line], scratch, check=False)
        _LOGGED[command] = _read(scratch / "calls")
    return _LOGGED[command]


def _read(log: Path) -> list[str]:
    return list(dict.fromkeys(log.read_text().splitlines())) if log.exists() else []
