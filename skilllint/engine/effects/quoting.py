"""Quoting text for a shell."""

from skilllint.engine.domain.spelling import reworded
from skilllint.engine.domain.values import Value
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, INERT, UNTRUSTED


def quoted(m: Machine, value: Value) -> Value:
    """Text as one word of shell code."""
    return reworded(value, lambda text: f"'{escaped(m, text)}'")


def escaped(m: Machine, text: str) -> str:
    """Text that is safe between single quotes."""
    safe = ARGUMENT.sub(lambda hole: m.arguments.child(hole[0], "quote", m.place, quoted=True), text)
    return UNTRUSTED.sub(INERT, safe).replace("'", "'\\''")
