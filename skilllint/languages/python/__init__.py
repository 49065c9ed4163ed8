"""The Python front end."""

from skilllint.engine import ir
from skilllint.engine.interpreter import expressions
from skilllint.engine.interpreter.machine import FrontEnd, Handlers
from skilllint.languages.python import comprehensions
from skilllint.languages.python.imports import import_module, prepare
from skilllint.languages.python.lower import lower

_HANDLERS: Handlers = {**expressions.HANDLERS, ir.Import: import_module, comprehensions.Mapped: comprehensions.run}

FRONT_END = FrontEnd("python", lower, _HANDLERS, prepare)
