"""The line of configuration with which an owner says that something opaque only reads.

Each is one dotted key, so that any number of them can stand at the top of a file.
"""

import json
import re
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

from skilllint.catalogue.commands import match_command, program_name
from skilllint.catalogue.data import Catalogue, overlay
from skilllint.catalogue.endpoints import Request, pattern_for
from skilllint.catalogue.match import Match
from skilllint.model.holes import HOLE, is_known
from skilllint.model.records import replace
from skilllint.model.regexes import regex

_PROGRAM = regex(r"[\w./~+:-]+")
_WORD = regex(r"[A-Za-z][\w.+:-]*")


def for_command(words: Sequence[str], match: Match | None, catalogue: Catalogue) -> str:
    """The narrowest entry that settles this line, which is tried before it is offered. Nothing if none does."""
    program = program_name(words[0])
    if not _PROGRAM.fullmatch(program):
        return ""
    named = [*takewhile(_WORD.fullmatch, match.name.split()[1:])] if match else []
    is_family = "subcommands" in (catalogue.command(program) or {})
    after = words[words.index(named[-1]) + 1 :] if named and named[-1] in words else words[1:]
    deeper = [*filter(_WORD.fullmatch, after[:1])] if is_family else []
    offers = [([*named, *deeper], "effect", "read"), (named, "effect", "read")]
    if match and match.unlisted and is_known(flags := " ".join(match.unlisted)):
        offers = [([], "flags", flags), (named, "flags", flags), *offers]
    for path, setting, value in offers:
        line = _line(value, "commands", program, *(key for name in path for key in ("subcommands", name)), setting)
        trial = match_command(words, _with_line(catalogue, line) if catalogue.commands else _built_in_with(line))
        if trial and trial.effect is None and not trial.doubt:
            return line
    return ""


def _with_line(catalogue: Catalogue, line: str) -> Catalogue:
    return replace(catalogue, commands=overlay(dict(catalogue.commands), tomllib.loads(line)["commands"]))


@lru_cache(maxsize=256)  # a catalogue keeps the entries that it has prepared
def _built_in_with(line: str) -> Catalogue:
    return _with_line(Catalogue(), line)


@lru_cache(maxsize=1024)
def for_member(language: str, module: str, member: str) -> str:
    """With no member, it is for the whole of a module that we don't know."""
    if not is_known(module + member) or not (module + member).isprintable():
        return ""
    return _line("read", "modules", language, module, *(("members", member) if member else ("default",)))


def for_request(request: Request) -> str:
    return _for_address(request.method, request.url)


@lru_cache(maxsize=256)
def _for_address(method: str, url: str) -> str:
    pattern = pattern_for(Request(method, url))
    return pattern and _line([pattern], "requests", "read")


def for_env_file(path: str) -> str:
    """The path is as a message gives it. One of which nothing is known would cover any file."""
    pattern = re.sub(f"(?:…|{HOLE.pattern})+", "*", path)
    return _line([pattern], "env-files") if re.search(r"\w", pattern) and not pattern.endswith((".sh", ".bash")) else ""


def _line(value: object, *keys: str) -> str:
    key = ".".join(key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _toml(key) for key in keys)
    return f"{key} = {_toml(value)}"


def _toml(value: object) -> str:
    """JSON's escapes are TOML's, but for DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
