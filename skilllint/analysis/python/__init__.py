"""The Python front end."""

from skilllint.analysis.flow import expressions, ir
from skilllint.analysis.flow.machine import FrontEnd
from skilllint.analysis.python.imports import import_module, prepare
from skilllint.analysis.python.lower import lower

FRONT_END = FrontEnd("python", lower, {**expressions.HANDLERS, ir.Import: import_module}, prepare)
