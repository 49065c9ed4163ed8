"""Lectic's `tool_use_pre` hook, and the tool through which it runs skills."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from skilllint.hooks.hook import NAMES_A_COMMAND, Hook, ToolCall, json_object
from skilllint.model.errors import SkillError
from skilllint.model.records import NamedTuple

SKILLS_PLUGIN = ("lectic", "skills")
_PLUGIN_COMMANDS = ("list", "activate", "read", "run", "help")


class PluginRequest(NamedTuple):
    roots: Sequence[str]
    name: str  # of the skill whose script is to run


def _read_call() -> ToolCall:
    if "TOOL_ARGS" not in os.environ:
        raise SkillError("TOOL_ARGS is not set: `gate --host lectic` is for Lectic's `tool_use_pre` hook")
    arguments: Mapping[str, Any] = json_object(os.environ["TOOL_ARGS"], "TOOL_ARGS")
    if isinstance(argv := arguments.get("argv"), list):
        return ToolCall(Path.cwd(), tool=os.environ.get("TOOL_NAME", ""), argv=tuple(map(str, argv)))
    commands = (value for name, value in arguments.items() if NAMES_A_COMMAND.search(name))
    lines = (shlex.join(map(str, value)) if isinstance(value, list) else str(value) for value in commands)
    return ToolCall(Path.cwd(), tuple(lines))


def _skill_folders(cwd: Path) -> list[Path]:
    listed = [*os.environ.get("LECTIC_RUNTIME", "").split(os.pathsep), os.environ.get("LECTIC_DATA", "")]
    return [cwd / "skills", *(cwd / folder.strip() for folder in listed if folder.strip())]


def plugin_request(argv: Sequence[str]) -> PluginRequest | None:
    """Read `[ROOT... --] run NAME SCRIPT ...`. The tool's own settings may have put a `--` before these words."""
    split = argv.index("--") if "--" in argv else -1
    for roots, words in ((argv[: max(split, 0)], argv[split + 1 :]), ((), argv)):
        rest = [word for word in words if word != "--json"]
        # The plugin takes the first word that is one of its commands, wherever it stands.
        if next((word for word in rest if word in _PLUGIN_COMMANDS), None) == "run":
            rest.remove("run")
            if len(rest) >= 2:
                return PluginRequest(roots, rest[0])
    return None


HOOK = Hook(_read_call, _skill_folders, None)
