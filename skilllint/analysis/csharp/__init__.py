"""The C# front end."""

from skilllint.analysis.csharp.lower import lower
from skilllint.analysis.flow import expressions
from skilllint.analysis.flow.machine import FrontEnd, Machine
from skilllint.analysis.flow.values import Record


def _prepare(m: Machine, scope: Record) -> None:
    scope.cell("args", m.process.argv)
    scope.cell("Args", m.process.argv)  # in a .csx script


FRONT_END = FrontEnd("csharp", lower, expressions.HANDLERS, _prepare)
