"""Names, literals, members and calls."""

from skilllint.engine import ir
from skilllint.engine.domain.values import (
    REST,
    Arguments,
    Closure,
    Item,
    Items,
    List,
    Value,
)
from skilllint.engine.interpreter.calls import call, call_method
from skilllint.engine.interpreter.functions import bound, call_closure, closures_in, listen
from skilllint.engine.interpreter.members import global_name, index, member
from skilllint.engine.interpreter.models.collections import keep_key
from skilllint.engine.machine.contents import (
    copy_fields,
    items_of,
    keys_of,
    put,
)
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import cell_of, find, module_of
from skilllint.model.holes import UNKNOWN


def name(m: Machine, node: ir.Name) -> Value:
    if not (cell := cell_of(m, node)):
        m.at = node.at
        return global_name(m, node.name, module_of(m.frame.scope).parents)
    value = cell.value
    if type(value) is Closure and value.function.getter and m.language.semantics.bare_members:
        return call_closure(m, value, Arguments())
    return value


def untranslated(m: Machine, node: ir.Untranslated) -> Value:
    return m.derived(node.kind, UNKNOWN, *(m.run(part) for part in node.parts))


def items(m: Machine, nodes: list[ir.Expr]) -> Items:
    found: list[Item] = []
    for node in nodes:
        if type(node) is ir.Const:
            found.append(node.value)
        elif type(node) is ir.Spread:
            found += items_of(m, m.run(node.value))
        else:
            found.append(m.run(node))
    return tuple(found)


def record(m: Machine, node: ir.RecordOf) -> Value:
    made = m.state.record({})
    for key, expression in node.fields:
        if isinstance(key, ir.Const) and isinstance(key.value, str):
            made.cell(key.value).held = m.run(expression)
        elif key is None:
            copy_fields(m, made, m.run(expression))
        else:
            names, value = keys_of(m, given := m.run(key)), m.run(expression)
            for field in names:
                put(m, made, field, value)
            if REST in names:
                keep_key(m, made, given, value)
    for field, cell in made.slots.items() if m.language.semantics.keys_are_members else ():
        for method in closures_in(cell.held, 0) if field == REST or m.vocabulary.says("implicit", field) else ():
            m.escapes.lose(listen(m, bound(method, made), Arguments()))  # the language calls it by itself
    return made


def attribute(m: Machine, node: ir.Member) -> Value:
    owner = m.run(node.owner)
    m.at = node.at
    return member(m, owner, node.name)


def subscript(m: Machine, node: ir.Index) -> Value:
    owner, key = m.run(node.owner), m.run(node.key)
    m.at = node.at
    return index(m, owner, key, _position_step(m, node)) if isinstance(owner, List) else index(m, owner, key)


def _position_step(m: Machine, node: ir.Index) -> str:
    """`argv[i]` is the same word until `i` changes, so a test of a flag doesn't check the value after it."""
    counter = find(m, node.key.name) if isinstance(node.key, ir.Name) else None
    return f"?{m.frame.source.at(node.at)}{counter.writes if counter else m.serial(node.at)}"


def invocation(m: Machine, node: ir.Call) -> Value:
    callee = node.callee
    method, target = (callee.name, m.run(callee.owner)) if type(callee) is ir.Member else (None, m.run(callee))
    positional = items(m, node.arguments) if node.arguments else ()
    keywords: dict[str, Value] = {}
    for keyword, expression in node.keywords:
        value = m.run(expression)
        if keyword is None:
            spread = m.state.record({})
            copy_fields(m, spread, value)
            keywords |= spread.fields()
        else:
            keywords[keyword] = value
    if m.state.stopped and method not in ("catch", "finally"):
        return None
    m.at = node.at
    m.budget.spend(1)
    arguments, m.context.awaited = Arguments(positional, keywords), node.awaited
    return call(m, target, arguments) if method is None else call_method(m, target, method, arguments)
