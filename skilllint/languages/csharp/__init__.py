"""The C# front end."""

from skilllint.engine import ir
from skilllint.engine.domain.values import Arguments, Closure, Record, Value
from skilllint.engine.interpreter import expressions
from skilllint.engine.interpreter.functions import call_closure
from skilllint.engine.interpreter.machine import FrontEnd, Machine
from skilllint.languages.csharp.lower import lower


def _prepare(m: Machine, scope: Record) -> None:
    scope.cell("args", m.process.argv)
    scope.cell("Args", m.process.argv)  # in a .csx script


def _name(m: Machine, node: ir.Name) -> Value:
    """Inside its class, a property is read by its bare name."""
    value = expressions.name(m, node)
    return call_closure(m, value, Arguments()) if isinstance(value, Closure) and value.function.getter else value


FRONT_END = FrontEnd("csharp", lower, {**expressions.HANDLERS, ir.Name: _name}, _prepare)
