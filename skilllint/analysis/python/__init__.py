"""The Python front end."""

from skilllint.analysis.flow import expressions, ir
from skilllint.analysis.flow.machine import FrontEnd, Handlers
from skilllint.analysis.python import comprehensions
from skilllint.analysis.python.imports import import_module, prepare
from skilllint.analysis.python.lower import lower

_HANDLERS: Handlers = {**expressions.HANDLERS, ir.Import: import_module, comprehensions.Mapped: comprehensions.run}

FRONT_END = FrontEnd("python", lower, _HANDLERS, prepare)
