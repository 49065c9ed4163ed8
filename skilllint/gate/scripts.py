"""The files that a tool call would run.

The call's shell line goes through the same analysis as a script, with the hook's own environment, which is the one that
the call will have. Each command that comes out may name a file: as its program, as the script or module that an
interpreter is given, or through a host's skills tool. The folders that the line enters are remembered on the way.

A run is *certain* when one word names exactly one file, and only a certain run can be blocked outright. Where the line
runs code that we can't see, or wasn't fully analysed, every script that it mentions becomes an uncertain run. Losing
track must add runs and never remove one, because a call with no runs passes in silence.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.match import Match
from skilllint.catalogue.roles import CODE_ROLES, LANGUAGE_ROLES, RUNNING_ROLES, SHELL
from skilllint.gate.places import Places
from skilllint.gate.tools import plugin_skills, tool_lines
from skilllint.hooks.hook import ToolCall
from skilllint.hooks.lectic import SKILLS_PLUGIN
from skilllint.model.facts import Command, EffectKind, ScriptFacts
from skilllint.model.holes import HOLE, is_known, without_holes
from skilllint.model.languages import language_of
from skilllint.model.records import NamedTuple
from skilllint.run.analysis import analyse_command

_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")
_POWERSHELL_VARIABLE = re.compile(r"(?i)\$\{?(?:env:|(?=home\b))(\w+)")
_PATH_LIKE = re.compile(r"""[^\s'"`;|&<>(){}=,]+""")


class ScriptRun(NamedTuple):
    path: Path
    certain: bool = True  # False if it is one of several guesses, or is given to something that we can't see into


def find_runs(
    call: ToolCall, places: Places, catalogue: Catalogue, variables: Mapping[str, str] | None = None
) -> Iterator[ScriptRun]:
    known = {**os.environ, "PWD": (call.cwd / call.folder).as_posix(), **(variables or {})}
    for line in (*call.lines, *tool_lines(call, places, catalogue)):
        facts = analyse_command(_variables(line, known, call.language) + without_holes(line), catalogue, call.language)
        unseen_code = call.language != SHELL and _is_opaque_by_itself(facts)
        for command in facts.commands:
            match = match_command(command.texts, catalogue)
            yield from _command_runs(command, match, places)
            unseen_code |= _runs_unseen_code(command, match)
        opaque = facts.flows or any(effect.kind is EffectKind.OPAQUE for effect in facts.effects)
        # `bash < a.sh`, `cat a.sh | sh`, `find . -exec sh {} +`: the script may be anything that the line mentions.
        if facts.gaps or (unseen_code and opaque):
            written = line if call.language == SHELL else line.replace("\\", "/")
            words = {*_PATH_LIKE.findall(written), *(word for command in facts.commands for word in command.texts)}
            for word in sorted(words):
                yield from (ScriptRun(path, False) for path in _mentioned(word, places) if _may_hold_code(path))


def _is_opaque_by_itself(facts: ScriptFacts) -> bool:
    """Whether something other than a command can't be judged, such as `Invoke-Expression` or a call into .NET."""
    commands = {command.span for command in facts.commands}
    return any(effect.kind is EffectKind.OPAQUE and effect.span not in commands for effect in facts.effects)


def _variables(line: str, known: Mapping[str, str], language: str) -> str:
    """Assignments for the variables that the line uses. The hook has the environment that the call will have."""
    if language != SHELL:
        used = sorted(known.keys() & {name.upper() for name in _POWERSHELL_VARIABLE.findall(line)})
        quoted = {name: without_holes(known[name]).replace("'", "''") for name in used}
        return "".join(f"$env:{name} = '{value}'\n" for name, value in quoted.items())
    names = sorted(known.keys() & _VARIABLE.findall(line))
    return "".join(f"{name}={shlex.quote(without_holes(known[name]))}\n" for name in names)


def _command_runs(command: Command, match: Match | None, places: Places) -> Iterator[ScriptRun]:
    program, *arguments = command.texts
    if program in ("cd", "pushd"):
        places.enter(arguments[-1] if arguments else "~")
    elif program in ("source", ".") and arguments:
        yield from _scripts(arguments[0], places)
    elif (os.path.basename(program), *arguments[:1]) == SKILLS_PLUGIN:
        yield from map(ScriptRun, plugin_skills(arguments[1:], places))
    elif "/" in program:
        yield from _scripts(program, places)
    elif command.external and "\0" not in program and (installed := shutil.which(program)):
        yield ScriptRun(Path(installed))

    running = [use for use in match.uses if use.role in RUNNING_ROLES] if match else []
    opaque = match.effect is EffectKind.OPAQUE if match else command.external
    for word in command.texts[1 : max((use.index for use in running), default=0)]:
        if is_known(word):  # `env -C DIR ...`, `uv run --directory=DIR ...`
            places.enter(word.rpartition("=")[2])
    for use in match.uses if match and running else ():
        if use.role == "folder" and is_known(use.value):  # `env -CDIR ...`
            places.enter(use.value)
    for use in running:
        if use.role in ("script", "code"):
            yield from _scripts(use.value, places)
        elif use.role == "module":
            module = use.value.replace(".", "/")
            yield from _scripts(f"{module}.py", places) + _scripts(f"{module}/__main__.py", places)
    if opaque:
        paths = (path for word in arguments for path in _mentioned(word.rpartition("=")[2], places))
        yield from (ScriptRun(path, False) for path in paths if _is_script(path))


def _scripts(word: str, places: Places) -> list[ScriptRun]:
    paths = _mentioned(word, places)
    return [ScriptRun(path, certain=len(paths) == 1) for path in paths]


def _mentioned(word: str, places: Places) -> list[Path]:
    """A word such as `$A/$B` names nothing in particular."""
    says_something = is_known(word) or HOLE.sub("", word).strip("./")
    return places.paths(word) if word and says_something else []


def _runs_unseen_code(command: Command, match: Match | None) -> bool:
    if match is None:
        evaluates = command.texts[0] in ("eval", "source", ".") and not all(map(is_known, command.texts))
        return evaluates or bool(HOLE.fullmatch(command.texts[0][-1:]))
    code = (use for use in match.uses if use.role in CODE_ROLES)
    unseen = (use.role in LANGUAGE_ROLES - {SHELL} or not is_known(use.value) for use in code)
    return match.stdin in CODE_ROLES or any(unseen)


def _may_hold_code(path: Path) -> bool:
    return os.path.isdir(path) or _is_script(path)


def _is_script(path: Path) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with path.open("rb") as file:
            return language_of(path.name, file.read(256)) is not None
    except OSError:
        return True
