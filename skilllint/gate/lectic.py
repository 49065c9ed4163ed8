"""Lectic's tools. Its event gives a tool's name and words, but not the program that gets them."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.gate.events import NAMES_A_COMMAND, Call
from skilllint.gate.places import Places
from skilllint.model.errors import SkillError

SKILLS_PLUGIN = ("lectic", "skills")
_PLUGIN_COMMANDS = ("list", "activate", "read", "run", "help")


class _Request(NamedTuple):
    roots: Sequence[str]
    name: str


def tool_lines(call: Call, places: Places, catalogue: Catalogue) -> Iterator[str]:
    """A shell line for each way to read the words that the tool's name leaves open."""
    if not call.argv:
        return
    if match := match_command([call.tool], catalogue):
        yield shlex.join([call.tool, *call.argv])
    elif (request := _request(call.argv)) and ("skill" in call.tool.lower() or places.named(request.name)):
        yield shlex.join([*SKILLS_PLUGIN, *call.argv])
    if match is None or match.stdin == "shell" or NAMES_A_COMMAND.search(call.tool):
        yield shlex.join(["sh", *call.argv] if call.argv[0].startswith("-") else call.argv)
        yield call.argv[0]  # for `exec: bash -c`


def plugin_skills(argv: Sequence[str], places: Places) -> list[Path]:
    """The skills of which `lectic skills ARGV...` may run a script."""
    request = _request(argv)
    if request is None:
        return []
    roots = [path for root in request.roots for path in places.paths(os.path.expandvars(root))]
    folders = Places([], roots).named(request.name) + places.named(request.name)
    folders = folders or Places([], places.folders).named(request.name)
    if not folders:
        raise SkillError(f"no skill named `{request.name}` was found; give the gate its folder with --skills DIR")
    return folders


def _request(argv: Sequence[str]) -> _Request | None:
    """Read `[ROOT... --] run NAME SCRIPT ...`. The tool's own settings may have put a `--` before these words."""
    split = argv.index("--") if "--" in argv else -1
    for roots, words in ((argv[: max(split, 0)], argv[split + 1 :]), ((), argv)):
        rest = [word for word in words if word != "--json"]
        # The plugin takes the first word that is one of its commands, wherever it stands.
        if next((word for word in rest if word in _PLUGIN_COMMANDS), None) == "run":
            rest.remove("run")
            if len(rest) >= 2:
                return _Request(roots, rest[0])
    return None
