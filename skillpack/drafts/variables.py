"""Turns the strict reading into stages, by following the line's variables.

A variable that the line sets to fixed text is replaced by that text. One that may or may not have been set where it is
used is refused, so each word has one meaning.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import count

from skillpack.drafts.expansion import Part, Value, expanded
from skillpack.drafts.marks import MARK, WordSource, mark, names_in
from skillpack.drafts.plan import NULL_DEVICE, PlainWord, Plan, Stage, Unfit, as_line
from skillpack.drafts.policy import policy
from skillpack.drafts.strict_shell import NEEDS_SHELL, Redirection, Written, parse

MAX_NESTING = 3  # loops and `$(...)` inside each other

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.ASCII | re.DOTALL)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_INHERITED = re.compile(r"[A-Z][A-Z0-9_]+")  # any other was set by an earlier call, in a shell that is gone
_ONE_SUBSTITUTION = re.compile(r'"?\$\((?:(?!\$\().)*\)"?', re.DOTALL)
_EXPORT_ALL = re.compile(r"set [-+](a|o allexport)")


@dataclass
class _Scope:
    values: dict[str, Value | None] = field(default_factory=dict)  # None where it depends on what ran
    exported: list[str] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=lambda: count(1))
    depth: int = 0

    def inner(self) -> "_Scope":
        if self.depth == MAX_NESTING:
            raise Unfit(f"nests more than {MAX_NESTING} loops or substitutions")
        return _Scope(dict(self.values), list(self.exported), self.numbers, self.depth + 1)


class _Words:
    """Expands the words of one stage, and gathers their `$(...)`."""

    def __init__(self, scope: _Scope, suffix: str = "") -> None:
        self.scope, self.suffix = scope, suffix
        self.inputs: list[tuple[str, Plan]] = []

    def word(self, source: str, *, assigned: bool = False) -> PlainWord:
        return expanded(source, self._look_up, assigned=assigned)

    def _look_up(self, part: Part) -> Value:
        if part.kind == "command":
            commands = _stages(parse(part.text), self.scope.inner())
            is_fact = any(re.fullmatch(pattern, as_line(commands)) for pattern in policy()["values"]["facts"])
            found = mark(
                WordSource.FACT if is_fact else WordSource.OUTPUT, f"output{next(self.scope.numbers)}{self.suffix}"
            )
            self.inputs.append((found, commands))
            return Value(found)
        if part.text == "HOME":
            return Value("~", home=True)
        if value := self.scope.values.get(part.text):
            return value
        if part.text in self.scope.values or not _INHERITED.fullmatch(part.text) or _is_shells(part.text):
            raise Unfit(NEEDS_SHELL + f"the variable `${part.text}`, whose value the log doesn't hold")
        return Value(mark(WordSource.ENVIRONMENT, part.text))


def read_stages(line: str) -> Plan:
    """Assignments in front of a command, and those exported before it, are its first words."""
    return _stages(parse(line), _Scope())


def assignments(stage: Stage) -> int:
    return next((at for at, text in enumerate(stage.texts) if not _ASSIGNMENT.match(text)), len(stage.words))


def _stages(commands: Sequence[Written], scope: _Scope) -> Plan:
    stages: list[Stage] = []
    unsure: list[str] = []  # set after `&&`, so known only while that chain goes on
    starts_chain = False
    for command, after in zip(commands, (*(each.joiner for each in commands[1:]), ";"), strict=True):
        if command.joiner in (";", "||"):
            scope.values |= dict.fromkeys(unsure)
        settings = _settings(command)
        if settings is None:
            found = [_loop(command, scope) if command.body else _command(command, scope)]
        elif {command.joiner, after} & {"|", "||"} or command.redirections:
            raise Unfit(NEEDS_SHELL + "a variable that is set next to `|`, `||` or a redirection")
        else:
            found = [stage for name, source in settings for stage in _set(name, source, scope)]
            scope.exported += [name for name, _ in settings if command.words[0] == "export"]
            unsure = [*unsure, *(name for name, _ in settings)] if command.joiner == "&&" else []
        if command.joiner == ";":
            unsure, starts_chain = [], True
        for stage in found:
            stages.append(replace(stage, joiner=";" if starts_chain else "&&" if settings else command.joiner))
            starts_chain = False
    return tuple(stages)


def _settings(command: Written) -> list[tuple[str, str]] | None:
    """The names and values that a command sets, if it does nothing else. A file of settings is always exported."""
    if _EXPORT_ALL.fullmatch(" ".join(command.words)):
        return []
    found = [_ASSIGNMENT.fullmatch(word) for word in command.words[command.words[:1] == ("export",) :]]
    return [(each[1], each[2]) for each in found if each] if found and all(found) and not command.body else None


def _set(name: str, source: str, scope: _Scope) -> Iterator[Stage]:
    _check_name(name, scope)
    words = _Words(scope, f"_{name}" if _ONE_SUBSTITUTION.fullmatch(source) else "")
    word = words.word(source, assigned=True)
    scope.values[name] = Value(word.text, word.home)
    if words.inputs:
        yield Stage((word,), kind="set", variable=name, inputs=tuple(words.inputs))


def _check_name(name: str, scope: _Scope) -> None:
    if not _NAME.fullmatch(name) or _is_shells(name) or (scope.depth and name in scope.values):
        raise Unfit(NEEDS_SHELL + f"setting `{name}`")


def _is_shells(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in policy()["values"]["shell_variables"])


def _loop(command: Written, scope: _Scope) -> Stage:
    words, inner = _Words(scope), scope.inner()
    items = tuple(map(words.word, command.words))
    _check_name(command.variable, inner)
    if any(MARK.search(item.text) for item in items):
        if len(items) > 1 or not items[0].split:
            raise Unfit(NEEDS_SHELL + "a loop over anything but fixed words, wildcards or one command's output")
        origin = WordSource.OUTPUT
    else:
        origin = WordSource.MATCH if any(item.glob for item in items) else WordSource.FIXED
    is_one_word = all(item.glob or re.fullmatch(r"[^ *?\[]+", item.text) for item in items)
    variable = mark(origin, command.variable)
    inner.values[command.variable] = Value(variable, is_one_word=is_one_word)
    body = _stages(command.body, inner)
    own = inner.values.keys() - scope.values.keys()
    if inner.exported != scope.exported or any(
        own.intersection(names_in(word.text, WordSource.ENVIRONMENT)) for each in body for word in each.all_words
    ):
        raise Unfit(NEEDS_SHELL + "a variable that one round of a loop hands to the next")
    scope.values |= dict.fromkeys(own)
    stage = Stage(items, kind="loop", variable=variable, body=body)
    for redirection in command.redirections:
        stage = _redirected(stage, redirection, words)
    return replace(stage, inputs=tuple(words.inputs))


def _command(command: Written, scope: _Scope) -> Stage:
    words = _Words(scope)
    own = next((at for at, word in enumerate(command.words) if not _ASSIGNMENT.match(word)), len(command.words))
    rest = tuple(map(words.word, command.words[own:]))
    if not rest or rest[0].text in ("export", "declare", "local", "readonly", "unset"):
        raise Unfit(NEEDS_SHELL + "a declaration, or a redirection with no command")
    if rest[0].text in ("source", "."):
        if len(rest) != 2 or own or command.redirections or scope.values or scope.depth or rest[1].glob:
            raise Unfit(NEEDS_SHELL + "a `source` of anything but one plain file, before any variable is set")
        return Stage(rest[1:], kind="source", inputs=tuple(words.inputs))
    exported = () if rest[0].text in ("cd", "set", "echo", "printf") else dict.fromkeys(scope.exported)
    settings = (*(f'{name}="${name}"' for name in exported), *command.words[:own])
    stage = Stage((*(words.word(setting, assigned=True) for setting in settings), *rest))
    for redirection in command.redirections:
        stage = _redirected(stage, redirection, words)
    return replace(stage, inputs=tuple(words.inputs))


def _redirected(stage: Stage, redirection: Redirection, words: _Words) -> Stage:
    descriptor, operator, target = redirection
    match descriptor, operator, words.word(target) if isinstance(target, str) and operator != ">&" else target:
        case 2, ">&", 1:
            return replace(stage, stderr="merged")
        case 2, ">" | ">>", PlainWord(text) if text == NULL_DEVICE:
            return replace(stage, stderr="dropped")
        case None | 0, "<", PlainWord(glob=False) as file:
            return replace(stage, stdin=file)
        case None | 1, ">" | ">>" | "&>", PlainWord(glob=False) as file if (
            not stage.stdout and stage.stderr != "merged"
        ):
            if not file.text.startswith("/dev/") or file.text == NULL_DEVICE:
                stderr = "merged" if operator == "&>" else stage.stderr
                return replace(stage, stdout=file, append=operator == ">>", stderr=stderr)
    raise Unfit(NEEDS_SHELL + "its redirection")
