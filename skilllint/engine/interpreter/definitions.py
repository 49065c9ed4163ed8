"""Defining functions and classes, and importing modules."""

import posixpath
import re
from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.values import Closure, Record, Unmade, Value
from skilllint.engine.interpreter.functions import closures_in
from skilllint.engine.language import Semantics
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, enclosing, module_of
from skilllint.engine.source import Source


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


def functions(m: Machine, node: ir.Definitions) -> Value:
    scope, source, named = m.frame.scope, m.frame.source, node.functions
    at_once = named.keys() & scope.slots.keys() if _may_wait(m) else named.keys()
    m.budget.spend(len(at_once))
    for each in sorted((named[name] for name in at_once), key=lambda each: each.at):
        bind(m, scope.cell(each.name), function(m, each))
    if len(at_once) < len(named):
        m.functions.captured[scope] = None
        scope.unmade = scope.unmade or Unmade({}, partial(_made_late, m, scope, source, m.language.semantics))
        scope.unmade.functions.update(named)
        for name in at_once:
            del scope.unmade.functions[name]
    return None


def _may_wait(m: Machine) -> bool:
    """Only in an imported file, and where no loop or listener has to learn of a name that it has looked for in vain."""
    source, process = m.frame.source, m.process
    if process.modules.get(source.path) is not m.frame.scope or source.origin or m.state.since or process.listeners:
        return False
    return not is_mentioned(m, source)


def is_mentioned(m: Machine, source: Source, *names: str) -> bool:
    """Whether the instructions name this file, so that the model may load it and call its functions."""
    stem = posixpath.splitext(posixpath.basename(source.path))[0]
    return m.world.mentions(*names, *re.findall(r"\w+", stem))


def _made_late(m: Machine, scope: Record, source: Source, semantics: Semantics, node: ir.Function) -> Value:
    closure = Closure(node, scope, source)
    early = node.parameters if semantics.early_defaults else ()
    closure.defaults = {each.name: each.default.value for each in early if isinstance(each.default, ir.Const)}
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
