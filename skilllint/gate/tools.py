"""What a named tool may run, where the event gives its words but not the program that gets them, as Lectic's does."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.gate.places import Places
from skilllint.hooks.hook import NAMES_A_COMMAND, ToolCall
from skilllint.hooks.lectic import SKILLS_PLUGIN, plugin_request
from skilllint.model.errors import SkillError


def tool_lines(call: ToolCall, places: Places, catalogue: Catalogue) -> Iterator[str]:
    """A shell line for each way to read the words that the tool's name leaves open."""
    if not call.argv:
        return
    if match := match_command([call.tool], catalogue):
        yield shlex.join([call.tool, *call.argv])
    elif (request := plugin_request(call.argv)) and ("skill" in call.tool.lower() or places.named(request.name)):
        yield shlex.join([*SKILLS_PLUGIN, *call.argv])
    if match is None or match.stdin == "shell" or NAMES_A_COMMAND.search(call.tool):
        yield shlex.join(["sh", *call.argv] if call.argv[0].startswith("-") else call.argv)
        yield call.argv[0]  # for `exec: bash -c`


def plugin_skills(argv: Sequence[str], places: Places) -> list[Path]:
    """The skills of which `lectic skills ARGV...` may run a script."""
    request = plugin_request(argv)
    if request is None:
        return []
    roots = [path for root in request.roots for path in places.paths(os.path.expandvars(root))]
    folders = Places([], roots).named(request.name) + places.named(request.name)
    folders = folders or Places([], places.folders).named(request.name)
    if not folders:
        raise SkillError(f"no skill named `{request.name}` was found; give the gate its folder with --skills DIR")
    return folders
