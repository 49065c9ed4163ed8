"""Commands and code that a script runs through a library, such as `subprocess.run` or `eval`."""

import shlex
from collections.abc import Mapping
from functools import partial

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.roles import COMMAND_ROLES, LANGUAGE_ROLES, SHELL
from skilllint.engine.domain.spelling import concatenated, lines, reworded, texts
from skilllint.engine.domain.values import (
    REST,
    Api,
    Closure,
    Items,
    List,
    Record,
    Stretch,
    Value,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.effects.commands import run_command
from skilllint.engine.effects.paths import change_folder
from skilllint.engine.effects.programs import embedded, isolated, run_here, start
from skilllint.engine.machine.contents import items_of, present
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ENVIRONMENT, UNKNOWN

Roles = Mapping[str, list[Value]]


def launch(m: Machine, name: str, roles: Roles, *, elsewhere: bool) -> Value:
    """Follow the command or code that a call runs. Returns what it prints, or None if no command is run."""
    for language in sorted(LANGUAGE_ROLES.intersection(roles) - {SHELL}):
        for code in roles.get(language, ()):
            m.found.acted |= not m.context.branching
            m.each(m.spell(code), partial(run_here, m, language=language, runner=name))
    for child in roles.get("child", ()):
        _feed(m, child, _fed(roles))
    if not any(map(roles.get, COMMAND_ROLES)):
        return None
    m.found.acted |= not m.context.branching
    with m.environment(_variables(m, join(roles.get("environment", ())))):
        printed = isolated(m, lambda: _run(m, name, roles, elsewhere), capture=True)[1]
    return join(texts(printed)) if taint(printed) else UNKNOWN


def as_child(m: Machine, result: Api, roles: Roles, printed: Value) -> Api:
    """The object for a command that was started. It stands for its output, and keeps its command line."""
    made = m.state.record({"0": m.state.new_list(_command_line(m, roles))})
    return result._replace(taint=taint(printed), made=made, keeps="0")


def _fed(roles: Roles) -> Value:
    """Another child's pipe gives what that child prints."""
    given = options(join(roles.get("stdin") or [UNKNOWN]))
    return join([UNKNOWN + each.taint if isinstance(each, Api) and each.taint else each for each in given])


def _feed(m: Machine, child: Value, text: Value) -> None:
    """A command was judged when it was started. What it is sent later matters only if it runs that."""
    for words in lines(_words(m, child)):
        if words and (match := match_command(words, m.world.catalogue)) and match.stdin:
            isolated(m, partial(run_command, m, words, text), capture=True)


def _variables(m: Machine, given: Value) -> dict[str, Value]:
    """The variables that a call gives its child. One that it may leave out can have its old value."""
    tables = [option for option in options(given) if isinstance(option, Record)]
    names = {name for table in tables for name in table.cells if name != REST}
    is_fresh = any(table.cells.keys().isdisjoint((UNKNOWN, REST)) for table in tables)  # no copy of its own
    dropped = {name: join([old, ENVIRONMENT]) for name, old in m.process.env.fields().items()} if is_fresh else {}

    def value_of(name: str) -> Value:
        held = options(join([table.get(name) for table in tables]))
        return join([(m.process.env.get(name) or ENVIRONMENT) if each is None else each for each in held])

    return dropped | {name: value_of(name) for name in sorted(names)}


def split_words(m: Machine, line: Value) -> Value:
    """The words of a command line that no shell reads. A hole by itself may be any number of them."""

    def split(text: str) -> Value:
        try:
            words = shlex.split(text)
        except ValueError:  # a quote is left open
            words = text.split()
        return m.state.new_list(tuple(many(word) if len(word) == 1 and not word.isascii() else word for word in words))

    return reworded(line, split)


def _run(m: Machine, name: str, roles: Roles, elsewhere: bool) -> Value:
    stdin = _fed(roles)
    for folder in roles.get("folder", ()):
        before = m.process.cwd.value
        if present(folder):
            change_folder(m, folder)
        if None in options(folder):
            m.state.admit(m.process.cwd, before)
    if roles.get(SHELL):
        code = concatenated(part for value in roles[SHELL] for part in (_shell_text(value), " "))
        return m.each(
            m.spell(code), lambda text: start(m, *embedded(m, text.rstrip(" "), SHELL, name), (), stdin, elsewhere)
        )
    words = _command_line(m, roles)
    if _is_shuffled(words):  # each word is judged as a program, but not with the others as its operands
        run_command(m, (UNKNOWN,), stdin)
    return run_command(m, (UNKNOWN, *words) if _has_lost_order(words) else words, stdin)


def _command_line(m: Machine, roles: Roles) -> Items:
    words = tuple(item for value in roles.get("argv", ()) for item in _words(m, value))
    return (m.language.semantics.interpreter, roles["script"][0], *words) if roles.get("script") else words


def _shell_text(value: Value) -> Value:
    def text(option: Value) -> Value:
        if isinstance(option, List):
            return join([" ".join(line) for line in lines(option.items)])
        return None if isinstance(option, Record | Closure) else option

    return join([text(option) for option in options(value)])


def _words(m: Machine, value: Value) -> Items:
    def words(option: Value) -> Items:
        if isinstance(option, List):
            return items_of(m, option)
        return () if isinstance(option, Record | Closure) else (option,)

    sequences = tuple(map(words, present(value)))
    return sequences[0] if len(sequences) == 1 else (Stretch(sequences),)


def _is_shuffled(words: Items) -> bool:
    return len(words) == 1 and isinstance(words[0], Stretch) and words[0].repeats and len(_first_words(words)) > 1


def _has_lost_order(words: Items) -> bool:
    """In a line that a loop has copied, any word seems able to come first. No program has a name like an option."""
    first = [word for word in _first_words(words) if isinstance(word, str) and word.isascii()]
    return len(first) > 1 and any(word.startswith("-") for word in first)


def _first_words(words: Items) -> list[Value]:
    first = words[0] if words else None
    if isinstance(first, Stretch):
        return [word for option in first.options for word in _first_words(option)]
    return present(first)
