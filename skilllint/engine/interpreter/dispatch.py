"""The interpreter: which function runs each kind of node."""

from typing import assert_never

from skilllint.engine import ir
from skilllint.engine.domain.spelling import concatenated
from skilllint.engine.domain.values import MAYBE, Api, Arguments, Pattern, Value
from skilllint.engine.interpreter import (
    assignments,
    calls,
    control,
    definitions,
    expressions,
    loops,
    members,
    operators,
)
from skilllint.engine.interpreter.models.functions import above
from skilllint.engine.machine.contents import slice_of
from skilllint.engine.machine.machine import Handler, Machine, handles

_HANDLERS: dict[type, Handler] = {}  # `_handler` is slow, so it is asked once for each class


class Interpreter(Machine):
    def run(self, node: ir.Expr) -> Value:
        try:
            handler = _HANDLERS[type(node)]
        except KeyError:
            handler = _HANDLERS[type(node)] = _handler(self, node)
        return handler(self, node)

    def invoke(self, callee: Value, arguments: Arguments) -> Value:
        self.budget.spend(1)
        return None if self.state.stopped else calls.call(self, callee, arguments)

    def invoke_method(self, receiver: Value, name: str, arguments: Arguments) -> Value:
        self.budget.spend(1)
        return None if self.state.stopped else calls.call_method(self, receiver, name, arguments)

    def member(self, owner: Value, name: str) -> Value:
        return members.member(self, owner, name)

    def assign(self, target: ir.Expr, value: Value) -> None:
        assignments.assign(self, target, value)


def _handler(m: Machine, node: ir.Expr) -> Handler:
    match node:
        case ir.Const():
            return handles(node, lambda m, node: node.value)
        case ir.Undecided():
            return handles(node, lambda m, node: MAYBE)
        case ir.Regex():
            return handles(node, lambda m, node: Pattern(node.text, node.everywhere))
        case ir.Library():
            return handles(node, lambda m, node: Api(node.module))
        case ir.Super():
            return handles(node, lambda m, node: above(m, Arguments()))
        case ir.Name():
            return handles(node, expressions.name)
        case ir.Format():
            return handles(node, lambda m, node: concatenated([m.run(part) for part in node.parts]))
        case ir.Operation():
            return handles(node, operators.operation)
        case ir.Compare():
            return handles(node, operators.compare)
        case ir.Spread():
            return handles(node, lambda m, node: m.run(node.value))
        case ir.Default():
            return handles(node, lambda m, node: m.run(node.value))
        case ir.ListOf():
            return handles(node, lambda m, node: m.state.new_list(expressions.items(m, node.items)))
        case ir.RecordOf():
            return handles(node, expressions.record)
        case ir.Member():
            return handles(node, expressions.attribute)
        case ir.Index():
            return handles(node, expressions.subscript)
        case ir.Slice():
            return handles(node, lambda m, node: slice_of(m, m.run(node.owner), m.run(node.start), m.run(node.stop)))
        case ir.Call():
            return handles(node, expressions.invocation)
        case ir.Assign():
            return handles(node, assignments.assignment)
        case ir.Update():
            return handles(node, assignments.update)
        case ir.Not():
            return handles(node, control.negation)
        case ir.And():
            return handles(node, control.conjunction)
        case ir.Or():
            return handles(node, control.disjunction)
        case ir.If():
            return handles(node, control.branch)
        case ir.Breakable():
            return handles(node, control.breakable)
        case ir.Try():
            return handles(node, control.attempt)
        case ir.Caught():
            return handles(node, control.caught)
        case ir.Jump():
            return handles(node, control.jump)
        case ir.Yield():
            return handles(node, control.yielding)
        case ir.Block():
            return handles(node, control.block)
        case ir.Scoped():
            return handles(node, control.scoped)
        case ir.Loop():
            return handles(node, loops.loop)
        case ir.ForEach():
            return handles(node, loops.for_each)
        case ir.Function():
            return handles(node, definitions.function)
        case ir.Definitions():
            return handles(node, definitions.functions)
        case ir.Decorated():
            return handles(node, calls.decorate)
        case ir.Class():
            return handles(node, definitions.definition)
        case ir.Import():
            return handles(node, definitions.importing)
        case ir.ImportAll():
            return handles(node, definitions.import_all)
        case ir.Untranslated():
            return handles(node, expressions.untranslated)
        case ir.Extension():
            return m.language.handler(node)
        case _:
            assert_never(node)
