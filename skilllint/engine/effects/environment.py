"""The variables that a script has set for a command, as far as the command reads them."""

from collections.abc import Iterator

from skilllint.catalogue.match import Variables
from skilllint.engine.domain.values import Record
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import enclosing
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import VARIABLE


def variables_set(m: Machine, patterns: tuple[str, ...]) -> Variables:
    """A name comes once for each text that it may hold. A value from the environment is the operator's choice."""
    held = [(name, value) for name, value in m.process.env.items() if _is_read(name, patterns)]
    if m.language.semantics.statements_are_commands:
        # A plain assignment counts too: it reaches the command if the variable was exported before the script began.
        held += [(name, scope.get(name)) for scope in _scopes(m) for name in scope.cells if _is_read(name, patterns)]
    texts = ((name, text) for name, value in held if value is not None for text in m.spell(value))
    return tuple(dict.fromkeys(pair for pair in texts if pair[1] and not VARIABLE.fullmatch(pair[1])))


def _is_read(name: str, patterns: tuple[str, ...]) -> bool:
    return name in patterns or any("*" in pattern and fnmatchcase(name, pattern) for pattern in patterns)


def _scopes(m: Machine) -> Iterator[Record]:
    scope: Record | None = m.frame.scope
    while scope:
        yield scope
        scope = enclosing(scope)
