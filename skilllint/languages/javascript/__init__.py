"""The front end for JavaScript and TypeScript."""

from skilllint.engine import ir
from skilllint.engine.interpreter import expressions
from skilllint.engine.interpreter.machine import FrontEnd, Handlers
from skilllint.languages.javascript import modules
from skilllint.languages.javascript.lower import lower

_HANDLERS: Handlers = {
    **expressions.HANDLERS,
    ir.Import: modules.import_module,
    modules.DefaultOf: modules.default_of,
    modules.Tagged: modules.tagged,
}

FRONT_END = FrontEnd("javascript", lower, _HANDLERS, modules.prepare)
