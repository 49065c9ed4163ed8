"""The front end for JavaScript and TypeScript."""

from skilllint.analysis.flow import expressions, ir
from skilllint.analysis.flow.machine import FrontEnd, Handlers
from skilllint.analysis.javascript import modules
from skilllint.analysis.javascript.lower import lower

_HANDLERS: Handlers = {
    **expressions.HANDLERS,
    ir.Import: modules.import_module,
    modules.DefaultOf: modules.default_of,
    modules.Tagged: modules.tagged,
}

FRONT_END = FrontEnd("javascript", lower, _HANDLERS, modules.prepare)
