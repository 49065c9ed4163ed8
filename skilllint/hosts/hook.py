"""What the gate needs from a host's pre-tool hook: its event, and the way it takes an answer."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from skilllint.model.errors import SkillError

NAMES_A_COMMAND = re.compile("cmd|command|(?<!de)script|shell|code", re.IGNORECASE)


class ToolCall(NamedTuple):
    """A tool call, as far as it can start a script."""

    cwd: Path
    lines: tuple[str, ...] = ()  # shell lines that it may amount to
    tool: str = ""  # set with `argv`, where the event doesn't say what program gets those words
    argv: tuple[str, ...] = ()
    loads: str = ""  # the name of a skill whose SKILL.md the host is about to expand


class Hook(NamedTuple):
    read_call: Callable[[], ToolCall]
    skill_folders: Callable[[Path], list[Path]]  # where it keeps skills, given the working folder
    question: Callable[[str], str] | None  # the output that has it ask its user; None if it can only block


def json_object(text: str | bytes, source: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SkillError(f"{source} is not JSON: {error}") from error
    if not isinstance(value, dict):
        raise SkillError(f"{source} is not a JSON object")
    return value
