"""What Python's operators, paths and context managers mean."""

from skilllint.engine import ir
from skilllint.engine.domain.lists import bounded, weight
from skilllint.engine.domain.spelling import reworded
from skilllint.engine.domain.values import (
    Api,
    Arguments,
    List,
    Native,
    Record,
    Stretch,
    Text,
    Value,
    elements,
    join,
    many,
    options,
)
from skilllint.engine.effects.paths import change_folder, joined, name_of, parent_of
from skilllint.engine.effects.scratch import OPENED
from skilllint.engine.interpreter.callbacks import bound_method
from skilllint.engine.interpreter.calls import call_method
from skilllint.engine.interpreter.functions import closures_in
from skilllint.engine.interpreter.library import METHODS, listed
from skilllint.engine.interpreter.listeners import exhaust
from skilllint.engine.interpreter.members import own_member
from skilllint.engine.interpreter.models.collections import new_record
from skilllint.engine.interpreter.models.formatting import printf
from skilllint.engine.ir import Position
from skilllint.engine.machine.contents import among_many, each_of, in_any_order, items_of
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import NUMBER, SCRATCH, UNKNOWN
from skilllint.model.records import record


@record
class Entered(ir.Extension):
    """What `with` binds."""

    manager: ir.Expr
    at: Position


@record
class Within(ir.Extension):
    """The body of a `with`."""

    managers: list[ir.Expr]
    body: ir.Expr
    at: Position


def within(m: Machine, node: Within) -> Value:
    """A manager of the script's own runs when the body ends, and may swallow what the body throws."""
    exits: list[ir.Expr] = []
    swallows = False
    managers = [m.run(written) for written in node.managers]
    for written, value in zip(node.managers, managers, strict=True):
        for manager in options(value):
            swallows |= isinstance(manager, List) or (isinstance(manager, Api) and manager.path.endswith("suppress"))
            if isinstance(manager, Native):  # a model, which is called to leave it
                exits.append(ir.Call(written, [], [], node.at))
            for name in ("__exit__", "__aexit__"):
                for method in closures_in(own_member(m, manager, name), 0) if isinstance(manager, Record) else ():
                    swallows |= "return" in method.source.at(method.function.at)
                    exits.append(ir.Call(ir.Member(written, name, node.at), [ir.Const(UNKNOWN)] * 3, [], node.at, True))
    if not (swallows or exits):
        return m.run(node.body)
    m.run(ir.Try(node.body, [ir.NOTHING] if swallows else [], ir.Block(exits) if exits else None))
    exhaust(m, join(managers))
    return None


def in_folder(m: Machine, arguments: Arguments) -> Value:
    """`contextlib.chdir`, which goes back when its block ends."""
    before = m.process.cwd.value

    def leave(_: Arguments) -> Value:
        m.state.set(m.process.cwd, before)
        return None

    change_folder(m, arguments.at(0))
    return Native(leave)


def entered(m: Machine, node: Entered) -> Value:
    def enter(manager: Value) -> Value:
        if isinstance(manager, List):  # a generator made into a context manager
            return each_of(m, manager)
        if isinstance(manager, Record) and manager.kind == "instance":
            for name in ("__enter__", "__aenter__"):
                if own_member(m, manager, name) is not None:
                    m.context.awaited = True
                    return call_method(m, manager, name, Arguments())
        return manager

    managers = options(m.run(node.manager))
    m.at = node.at
    return None if m.state.stopped else join([enter(option) for option in managers])


def operate(m: Machine, operator: str, left: Value, right: Value) -> Value:
    if operator == "/" and not isinstance(right, int) and left != NUMBER and not isinstance(left, int):
        return joined(m, [left, right])
    if operator == "%" and isinstance(options(left)[0], (str, Text)) and left != NUMBER:
        return printf(m, left, right.items if isinstance(right, List) else (right,))
    if operator == "*" and (isinstance(left, List) or isinstance(right, List)):
        array, count = (left, right) if isinstance(left, List) else (right, left)
        items = items_of(m, array)
        among_many(m, join(elements(items)))
        once = items if type(count) is int and count > 0 else (Stretch((items, ()), weight=weight(items)),)
        return m.state.new_list(bounded((*once, *in_any_order(items))))
    if operator in ("&", "-") and isinstance(left, List):
        return m.state.new_list(in_any_order(left.items))
    if operator in ("|", "^") and isinstance(left, List):
        items = (*left.items, *items_of(m, right))
        return m.state.new_list(items if operator == "|" else in_any_order(items))
    if operator in ("|", "&", "-") and isinstance(left, Record):
        return new_record(m, Arguments((left, right)))
    return m.derived(operator, left, right) if operator in ("*", "|") else NUMBER


def of_path(m: Machine, path: Value, name: str) -> Value:
    """Python's paths and open files are held as text."""
    if name == "parent":
        return parent_of(m, path)
    if name == "parents":
        parents = [parent_of(m, path)]
        for _ in range(3):
            parents.append(parent_of(m, parents[-1]))
        return m.state.new_list((*parents, many(UNKNOWN)))
    if name == "name":
        return reworded(path, lambda text: _name_of_file(m, text))
    method = listed(m, METHODS, name)
    if method and ("self" in method.get("args", ()) or path in ("/dev/stdout", "/dev/stderr")):
        return bound_method(m, path, name)
    return None


def _name_of_file(m: Machine, text: str) -> Value:
    """An open file's name is its whole path."""
    if text.startswith(OPENED):
        return text.removeprefix(OPENED)
    return text if text.startswith(SCRATCH) and text.count("/") == 1 else name_of(m, text)
