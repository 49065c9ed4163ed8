"""The places where an argument can do harm, and what each of them can't take."""

import re

from skilllint.engine.domain.hazards import Hazard, hazard, holding
from skilllint.engine.domain.patterns import guard_data
from skilllint.engine.domain.reshaping import field
from skilllint.engine.domain.strings import ANY, overlaps
from skilllint.engine.effects.quoting import ESCAPED_FOR_SQL, open_quote
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Sink
from skilllint.model.holes import ARGUMENT, HOLE, UNKNOWN_WORDS
from skilllint.model.regexes import regex

ROOTED = "rooted"  # the step to a part of a path that drops the parts before it if it is absolute

_LOCAL_PATH = regex(rf"(?:[~.]|{HOLE.pattern})?/")
# An address or a substitution of a stream editor that hasn't been closed yet.
_OPEN_PATTERN = regex(r"(?:^|[;{,\s!\d$/])(?:s([^\w\s])(?:(?:\\.|(?!\1).)*+\1)?(?:\\.|(?!\1).)*+|(/)[^/]*+)\Z", re.S)
_FOLLOWING = 8  # characters after an argument, which is enough to tell what they would start


def _placed(text: str) -> list[tuple[str, str, str]]:
    """Each argument in the text, with what is before and after it."""
    if text.isascii():
        return []
    holes = ARGUMENT.finditer(text)
    return [(hole[0], text[: hole.start()], text[hole.end() : hole.end() + _FOLLOWING]) for hole in holes]


def _may_be_empty(m: Machine, text: str) -> bool:
    holes = text.replace(UNKNOWN_WORDS, "")
    return all(hole in m.arguments and (m.allowed(hole) or ANY).may.accepts("") for hole in holes)


def is_no_option(m: Machine, word: str) -> bool:
    return word in m.arguments and not overlaps(m.allowed(word) or ANY, hazard("option").strings)


def on_command_line(m: Machine, name: str, word: str, *, may_be_option: bool) -> None:
    if m.process.out and name in guard_data()["path-tools"]:
        return
    for hole, before, after in _placed(word):
        hazards = [hazard("option")] if may_be_option and _may_be_empty(m, before) else []
        climbs = _climbing(m, hole, before, after, "parent-folder") if _LOCAL_PATH.match(before) else []
        hazards += [*climbs, hazard("anything")]
        m.flow(Sink.OPERAND, f"{{}} reaches the command line of `{name}` unchecked", hole, hazards)


def as_program(m: Machine, word: str) -> bool:
    """Whether an argument chooses the program. Where it is only part of a name, it needs a slash to get far."""
    is_whole = not HOLE.sub("", word.rpartition("/")[2])
    hazards = [hazard("program")] if is_whole else [hazard("parent-folder"), hazard("anything")]
    return any(m.flow(Sink.CODE, "{} is run as a command", hole, hazards) for hole in ARGUMENT.findall(word))


def _climbing(m: Machine, hole: str, before: str, after: str, kind: str) -> list[Hazard]:
    """How an argument could lead out of the folder that the script has put before it."""
    if "/" not in before or ARGUMENT.match(before) or "://" in before:
        return []
    rest = after.partition("/")
    found = [hazard(kind, before.rpartition("/")[2], rest[0] + rest[1])]
    return [*found, hazard("absolute")] if before.endswith("/") and ROOTED in m.arguments.steps(hole) else found


def may_climb(m: Machine, path: str, kind: str) -> bool:
    return any(
        (allowed := m.allowed(hole)) is None or overlaps(allowed, each.strings)
        for hole, before, after in _placed(path)
        for each in _climbing(m, hole, before, after, kind)
    )


def under_folder(m: Machine, name: str, path: str, kind: str = "parent-folder") -> None:
    for hole, before, after in _placed(path):
        hazards = _climbing(m, hole, before, after, kind)
        m.flow(Sink.OPERAND, f"{{}} can lead `{name}` out of the folder before it", hole, hazards, minor=True)


def as_path(m: Machine, what: str, path: str, *, minor: bool = False) -> None:
    """A path that is deleted, run or worked in, so that it needs a guard even where no folder is put before it."""
    for hole, before, after in _placed(path):
        hazards = [*_climbing(m, hole, before, after, "parent"), hazard("anything")]
        m.flow(Sink.OPERAND, what, hole, hazards, minor=minor)


def as_host(m: Machine, what: str, hole: str, authority: str) -> None:
    """Where the script has fixed a part of the host's name, the argument must leave it in force."""
    before, _, after = authority.partition(hole)
    hazards = [hazard("end-of-host")] if after.startswith(".") else []
    if not after and re.search(r"\.[A-Za-z]+:?\Z", before):
        hazards.append(hazard("longer-host"))
    m.flow(Sink.OPERAND, what, hole, [*hazards, hazard("anything")])


def in_query(m: Machine, name: str, statements: str) -> None:
    for hole, before, _ in _placed(statements):
        quote = open_quote(before, "query")
        if not (quote == "'" and (m.arguments[hole].quoted or ESCAPED_FOR_SQL in m.arguments.steps(hole))):
            hazards = [hazard(f"query {quote}".strip())]
            what = f"{{}} becomes part of the SQL that `{name}` runs"
            m.flow(Sink.OPERAND, what, hole, hazards, minor=True, advice="pass it as a parameter of the query")


def in_program(m: Machine, name: str, program: str, *, is_editor: bool, minor: bool) -> None:
    """A tool's own small language, a template, or a language that we don't read."""
    for hole, before, after in _placed(program):
        if not is_editor:
            hazards = [_in_code(before, after, "code")]
        elif pattern := _OPEN_PATTERN.search(before):
            hazards = [holding(pattern[1] or pattern[2]), hazard("anything")]
        else:
            hazards = [hazard("editor-command")]
        what = f"{{}} becomes part of the program that `{name}` runs"
        m.flow(Sink.OPERAND if is_editor else Sink.CODE, what, hole, hazards, minor=minor)


def _in_code(before: str, after: str, kind: str) -> Hazard:
    """A line break at the argument's end makes a statement of the word that follows it."""
    if quote := open_quote(before, kind):
        return hazard(f"{kind} {quote}")
    follows = HOLE.sub("x", after).lstrip(" \t")[:1]
    return hazard(kind, "", "x" if follows.isalpha() or follows == "/" else "")


def in_code(m: Machine, code: str, at: int, runner: str, *, is_shell: bool) -> str:
    """What stands for the argument at this place once the code is parsed. Nothing, if it can become code itself."""
    hole, before = code[at], code[:at]
    argument, what = m.arguments[hole], f"{{}} becomes code in `{runner}`"
    hazards = [_in_code(before, code[at + 1 : at + _FOLLOWING], "command" if is_shell else "code")]
    quote = open_quote(before, "command") if is_shell else None
    is_escaped = argument.quoted and is_shell
    if is_escaped and quote == "'":
        return m.arguments.unquoted(hole)
    if is_escaped:
        what += ", since the quotes around it undo its own"
    if m.flow(Sink.CODE, what, hole, hazards, minor=is_escaped, advice="take those quotes away" * is_escaped):
        return ""
    allowed = m.allowed(hole)
    if quote == "" and allowed and overlaps(allowed, holding(" \t").strings):  # the shell makes several words of it
        return m.derived("word", hole, reshape=field(" \t\n"))
    return hole


def in_arithmetic(m: Machine, text: str, place: str) -> None:
    for hole in ARGUMENT.findall(text):
        what = f"{{}} is evaluated {place}, where a subscript runs a command"
        m.flow(Sink.CODE, what, hole, [hazard("arithmetic")], minor=True)
