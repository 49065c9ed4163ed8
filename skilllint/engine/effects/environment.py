"""The variables that a script has set for a command, and those that a child process gets."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from skilllint.catalogue.match import Variables
from skilllint.engine.domain.values import Record, Value, join
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import enclosing
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import VARIABLE

_EXPORTED = "-x "  # before a name, this makes the name under which that attribute is kept


def export(m: Machine, name: str, *, is_on: bool) -> None:
    m.process.exported.add(name)
    m.state.set(m.process.scope.cell(_EXPORTED + name, "off"), "on" if is_on else "off")


def exports(m: Machine) -> dict[str, Value]:
    """The shell's variables that a child gets. One that isn't surely passed on may be empty there."""
    process, scope = m.process, m.process.scope

    def passed(name: str) -> Value:
        is_sure = not process.may_drop_exports and (scope.get(_EXPORTED + name) == "on" or process.env.find(name))
        return scope.get(name) if is_sure else join([scope.get(name), ""])

    return {name: passed(name) for name in process.exported if name in scope.slots}


def variables_set(m: Machine, patterns: tuple[str, ...]) -> Variables:
    """A name comes once for each text that it may hold. A value from the environment is the operator's choice."""
    env, is_read = m.process.env, _reader(patterns)
    held = [(name, env.get(name)) for name in filter(is_read, env.cells)]
    if m.language.semantics.statements_are_commands:
        # A plain assignment counts too: it reaches the command if the variable was exported before the script began.
        held += [(name, scope.get(name)) for scope in _scopes(m) for name in filter(is_read, scope.cells)]
    if not held:
        return ()
    texts = ((name, text) for name, value in held if value is not None for text in m.spell(value))
    return tuple(dict.fromkeys(pair for pair in texts if pair[1] and not VARIABLE.fullmatch(pair[1])))


@lru_cache(maxsize=256)
def _reader(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Whether a name fits. It is asked of every variable at every command, so it keeps its answers."""

    @lru_cache(maxsize=4096)
    def is_read(name: str) -> bool:
        return name in names or any(fnmatchcase(name, glob) for glob in globs)

    names, globs = frozenset(patterns), [pattern for pattern in patterns if "*" in pattern]
    return is_read if globs else names.__contains__


def _scopes(m: Machine) -> Iterator[Record]:
    scope: Record | None = m.frame.scope
    while scope:
        yield scope
        scope = enclosing(scope)
