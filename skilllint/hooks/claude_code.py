"""Claude Code's two events that can start a skill's code, and the places where it finds skills."""

import json
import os
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from skilllint.hooks.hook import Hook, ToolCall, home_folder, read_event, shell_call
from skilllint.model.errors import SkillError

_OWN_SOURCES = ("builtin", "bundled", "mcp")
_MANAGED_FOLDERS = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")
_PLUGIN_VARIABLES = ("CLAUDE_CODE_PLUGIN_DIRS", "CLAUDE_CODE_PLUGIN_CACHE_DIR", "CLAUDE_CODE_PLUGIN_SEED_DIR")
# The Skill tool's event doesn't say where a name comes from. These are the ones that version 2.1.358 has of its own.
_BUILT_IN = """
    batch claude-api code-review compact dataviz debug deep-research doctor fewer-permission-prompts init insights
    keybindings-help loop plugin-authoring review run run-skill-generator schedule security-review simplify statusline
    team-onboarding update-config verify workflow-authoring
"""


def _read_call() -> ToolCall:
    event = read_event()
    call = shell_call(event)
    if event.get("hook_event_name") == "UserPromptExpansion":
        if event.get("command_source") in _OWN_SOURCES or event.get("expansion_type") == "mcp_prompt":
            return call
        return call._replace(loads=_name(event.get("command_name"), "command_name"), can_ask=False)
    if event.get("tool_name") == "Skill":
        given = event.get("tool_input")
        name = _name(given.get("skill") if isinstance(given, dict) else None, "tool_input.skill")
        return call._replace(loads=name, may_be_built_in=name in _BUILT_IN.split() or name.startswith("mcp__"))
    return call


def _name(value: object, key: str) -> str:
    if not isinstance(value, str) or not (name := value.strip().removeprefix("/")):
        raise SkillError(f"the event on stdin has no `{key}`")
    return name


def _skill_folders(cwd: Path) -> Iterator[Path]:
    """Lazy, since most calls name no skill. Commands lie beside each `skills` folder, and in each plugin."""
    home = home_folder("CLAUDE_CONFIG_DIR", ".claude")
    project = Path(os.environ.get("CLAUDE_PROJECT_DIR") or cwd)
    yield from (home / "skills", home / "plugins/cache")
    words = _host_command_line()
    added = [project / os.path.expanduser(folder) for folder in _values(words, "--add-dir")]
    for folder in (project, *project.parents, cwd, *cwd.parents, *added, *map(Path, _MANAGED_FOLDERS)):
        yield folder / ".claude/skills"
    listed = (folder for name in _PLUGIN_VARIABLES for folder in os.environ.get(name, "").split(os.pathsep) if folder)
    yield from (project / os.path.expanduser(folder) for folder in (*_values(words, "--plugin-dir"), *listed))
    yield from _local_plugins(home)


def _host_command_line() -> list[str]:
    """Claude Code tells its hooks its process id. Without /proc, `ps` gives the words without their quotes."""
    pid = os.environ.get("CLAUDE_PID", "")
    if not pid.isdecimal():
        return []
    try:
        if os.path.isdir("/proc/self"):
            return os.fsdecode(Path(f"/proc/{pid}/cmdline").read_bytes()).split("\0")[:-1]
        import subprocess

        done = subprocess.run(["ps", "-ww", "-o", "args=", "-p", pid], capture_output=True, check=False)
        return os.fsdecode(done.stdout).split()
    except OSError:
        return []  # a skill from there is then not found, which is no pass


def _values(words: Sequence[str], option: str) -> Iterator[str]:
    for index, word in enumerate(words):
        if word == option:
            yield from takewhile(lambda value: not value.startswith("-"), words[index + 1 :])
        elif word.startswith(f"{option}="):
            yield word.partition("=")[2]


def _local_plugins(home: Path) -> Iterator[Path]:
    """A marketplace that is a folder on this machine has its plugins loaded from where they lie."""
    try:
        marketplaces = json.loads((home / "plugins/known_marketplaces.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return
    for marketplace in marketplaces.values() if isinstance(marketplaces, dict) else ():
        match marketplace:
            case {"source": {"source": "directory" | "file"}, "installLocation": str(folder)}:
                yield Path(folder)


def _question(reason: str) -> str:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": reason}
    return json.dumps({"hookSpecificOutput": decision})


HOOK = Hook(_read_call, _skill_folders, _question)
