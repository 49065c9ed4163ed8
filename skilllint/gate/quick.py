"""A proof that a call runs no skill, which needs neither a parser nor the engine.

`plain` reads the line into simple commands, and `conduct` and `catalogued` say what each may do with its words. The
proof is that the line makes no new text in any place where text could be run or could name a script:

- A computed word, such as the output of a substitution, is given only to a program that names no file to run.
- Words that may be read as code are *tame*. Read again, by `sh -c` or whatever else, they fall apart into pieces but
  can't be joined, decoded or expanded. No such command reads a pipe.
- Nothing is run from a file once the line may have written one.

So each name in a path that the full analysis could come to is spelt in a word of a command that names files, and
`reach` shows that no such path leads into a skill. Where code is run that it can't see, the full analysis suspects all
that the line mentions. So if any text is run, every word counts, and none may be computed.

The proof is tried with short lists of programs, and then with the catalogue, which takes longer to load. False means
only that there is no proof, and the full analysis then decides. So when in doubt, answer False.
"""

import os
import shlex
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from skilllint.gate.conduct import BUILTINS, WORD_MAKERS, Conduct, by_lists, is_redefined
from skilllint.gate.plain import COMPUTED, NoProofError, PlainCommand, PlainLine, read_line
from skilllint.gate.reach import NAME, may_reach_skill
from skilllint.hooks.hook import ToolCall
from skilllint.model.file_names import CONFIG_NAMES
from skilllint.model.regexes import regex

_TAME = regex(r"(?:[A-Za-z0-9_ @%=:,./^~-]|\+(?!=))*")


def runs_no_skill(call: ToolCall, config_file: Path | None = None) -> bool:
    if call.loads or call.language != "shell" or "run" in call.argv or os.name != "posix":
        return False
    if not (texts := [*_lines(call)]):
        return True
    try:
        lines = [read_line(text, os.environ, BUILTINS) for text in texts]
        line = PlainLine([each for line in lines for each in line.commands], any(line.has_loop for line in lines))
        redefined = [*_redefined(call.cwd, config_file)]
        if _is_proved([*map(by_lists, line.commands)], line, texts, call.cwd, redefined):
            return True
        from skilllint.gate.catalogued import by_catalogue

        return _is_proved(by_catalogue(line.commands, redefined), line, texts, call.cwd, redefined)
    except (NoProofError, OSError, ValueError, RecursionError):
        return False


def _lines(call: ToolCall) -> Iterator[str]:
    if call.folder:
        yield shlex.join(["cd", call.folder])
    yield from call.lines
    if call.argv:  # we aren't told which program gets these words, so it may be a shell
        yield shlex.join(["sh", call.tool, *call.argv])


def _is_proved(
    conducts: Sequence[Conduct], line: PlainLine, texts: Sequence[str], cwd: Path, redefined: Sequence[str]
) -> bool:
    if any(each.runs_text for each in conducts):
        code = [each.command for each in conducts if each.runs_text or each.command.variable]
        if any(command.is_fed and not command.variable for command in code) or not _are_tame(code):
            return False
        words = [*(word for each in conducts for word in each.command.words), *" ".join(texts).split()]
    else:
        words = [word for each in conducts if each.names_files for word in each.command.words]
        values = (each.command.words[1] for each in conducts if each.command.variable)
        words += (value for value in values if words and COMPUTED not in value)  # such as PYTHONPATH
    programs = {each.command.words[0] for each in conducts}
    if any(COMPUTED in word for word in words) or _runs_what_it_wrote(conducts, line.has_loop):
        return False
    if redefined and any(is_redefined(name, redefined) for name in {*programs, *NAME.findall(" ".join(words))}):
        return False
    return not may_reach_skill(str(cwd), programs, words)


def _are_tame(commands: Iterable[PlainCommand]) -> bool:
    """A word maker's name may also be attached to an option, as in `-cxargs`, or end in `.exe`."""
    text = " ".join(word for command in commands for word in command.words)
    stems = {name.removesuffix(".exe").removesuffix(".cmd") for name in NAME.findall(text.lower())}
    makes_words = any(stem in WORD_MAKERS or (stem[:1] == "-" and stem.endswith((*WORD_MAKERS,))) for stem in stems)
    return bool(_TAME.fullmatch(text)) and not makes_words


def _runs_what_it_wrote(conducts: Sequence[Conduct], has_loop: bool) -> bool:
    first = next((index for index, each in enumerate(conducts) if each.command.writes), None)
    return first is not None and any(each.runs_file for each in conducts[0 if has_loop else first + 1 :])


def config_files(cwd: Path, explicit: Path | None) -> list[bytes]:
    """The content of each file that may hold a configuration for a call in `cwd`."""
    nearby = (folder / name for folder in (cwd, *cwd.parents) for name in CONFIG_NAMES)
    files = ((file.name, file.read_bytes()) for file in filter(os.path.isfile, [explicit] if explicit else nearby))
    return [data for name, data in files if name != "pyproject.toml" or b"skilllint" in data]


def _redefined(cwd: Path, explicit: Path | None) -> Iterator[str]:
    """The programs for which a configuration has entries of its own, as patterns. We know nothing of those."""
    for data in config_files(cwd, explicit):
        yield from " ".join(_own_commands(tomllib.loads(data.decode("utf-8-sig")))).lower().split()


def _own_commands(document: dict[str, object]) -> Iterator[str]:
    match document:
        case {"tool": {"skilllint": {"commands": dict(commands)}}}:
            yield from commands
    match document:
        case {"commands": dict(commands)}:
            yield from commands
