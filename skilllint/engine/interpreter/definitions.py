"""Defining functions and classes, and importing modules."""

from skilllint.engine import ir
from skilllint.engine.domain.values import Closure, Record, Value
from skilllint.engine.interpreter.functions import closures_in
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import enclosing, module_of


def function(m: Machine, node: ir.Function) -> Value:
    frame = m.frame
    frame.captured = True
    early = node.parameters if m.language.semantics.early_defaults else ()
    defaults = {parameter.name: m.run(parameter.default) for parameter in early if parameter.default}
    scope, owner = frame.scope, None
    if scope.kind == "block" and isinstance(making := scope.get(ir.OWN_CLASS), Record):
        owner = making
        if not m.language.semantics.bare_members:
            scope = enclosing(scope) or scope
    m.functions.captured[frame.scope] = m.functions.captured[scope] = None
    closure = Closure(node, scope, frame.source, None, owner)
    closure.defaults = defaults
    m.functions.defined.setdefault(closure.key, closure)
    return closure


def definition(m: Machine, node: ir.Class) -> Value:
    made = Record("class", m.state, tuple(m.run(base) for base in node.bases))
    made.definition = node
    m.functions.classes.append(made)
    frame, outer = m.frame, m.frame.scope
    around = Record("block", m.state, (outer,))
    if m.language.semantics.class_sees_itself:  # a static field may hold an object of its own class
        around.cell(node.name, made)
    frame.scope = Record("block", m.state, (around,))
    frame.scope.slots = made.slots
    made.cell(ir.OWN_CLASS, made)
    m.run(node.body)
    frame.scope = outer
    for field in made.cells:
        for closure in closures_in(made.get(field), 0):
            m.functions.methods.setdefault(field, {})[closure.key] = closure
    return made


def import_all(m: Machine, node: ir.ImportAll) -> Value:
    module = module_of(m.frame.scope)
    module.parents = (*module.parents, m.run(node.module))
    return None


def importing(m: Machine, node: ir.Import) -> Value:
    m.at = node.at
    return m.language.import_module(m, node.module)
