"""Reads the options of a tool from its manual, for benchmarks/catalogue.py.

A manual is a man page (`git-log.1`, `apt-get.8.gz`) or what `--help` prints (`kubectl-get.txt`), named for the command
and its subcommands. Man pages need groff. The reading is a guess from the layout, so it serves an audit and no test.
"""

import gzip
import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

_PAGE = re.compile(r"(?P<name>.+?)\.(?:[168]\w*(?:\.gz)?|txt)")
_BULLET = re.compile(r"^ *[o*] +(?=-)")
_NAME = r"(?:--\[no-?\]|--?)[A-Za-z0-9?@][\w.:+-]*"
_VALUE = r"(?:#|\[[^ ]*\]|[= ]<[^>]*>\S*| \[[^\]]*\]|=[^ ,]*|<[^>]*>| (?!or )[^ ,|-][^ ,]*(?=,|  |$| -| \|| or -))"
_OPTION = re.compile(rf"(?P<name>{_NAME})(?P<value>{_VALUE}?)(?P<more> *, +| \| |\||/| +or +|,| (?=-))?")


class Documented(NamedTuple):
    names: tuple[str, ...]
    takes: str  # "value", "attached" for an optional one, or ""
    summary: str


def find_pages(folders: Iterable[Path]) -> dict[str, Path]:
    """Each manual by its name. Of two with one name, that in the earlier folder wins."""
    pages: dict[str, Path] = {}
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if (page := _PAGE.fullmatch(path.name)) and path.is_file():
                pages.setdefault(page["name"], path)
    return pages


def page_text(path: Path) -> str:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if path.suffix != ".txt":
        command = ["groff", "-k", "-t", "-mandoc", "-Tascii", "-P-cbou", "-rLL=2000n", "-rHY=0"]
        data = subprocess.run(command, input=data, capture_output=True, check=False).stdout
    return data.decode(errors="replace").expandtabs()


def documented_options(text: str) -> list[Documented]:
    """The options that start a line, each with the start of its description."""
    lines = [_BULLET.sub("", line).strip() for line in text.splitlines() if line.strip()]
    found: dict[tuple[str, ...], Documented] = {}
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        names, values, at = [], [], 0
        while option := _OPTION.match(line, at):
            name, at = option["name"].rstrip(".:"), option.end()
            names += dict.fromkeys([re.sub(r"\[no-?\]", "", name), re.sub(r"[\[\]]", "", name)])
            values.append(option["value"])
            if not option["more"]:
                break
        if names:
            found.setdefault(tuple(names), Documented(tuple(names), _takes(values), line[at:].strip() or following))
    return list(found.values())


def _takes(values: list[str]) -> str:
    given = [value for value in values if value and not re.fullmatch(r"(\[=|=)(true|false)[\]:]?", value)]
    if not given:
        return ""
    return "attached" if all(value.lstrip().startswith("[") for value in given) else "value"
