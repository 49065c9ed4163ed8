"""Assignments, loops, jumps and calls of methods."""

from skilllint.engine import ir
from skilllint.engine.domain.values import (
    MAYBE,
    REST,
    Api,
    Arguments,
    Closure,
    List,
    Record,
    Value,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.interpreter.members import store
from skilllint.engine.machine.contents import field_of, keys_of, list_of, put, replace_items
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.catalogue import is_listed
from skilllint.languages.powershell.dotnet import (
    cast,
    construct,
    element_of,
    key_of,
    may_be_file,
    member_name,
    property_of,
)
from skilllint.languages.powershell.functions import call
from skilllint.languages.powershell.models import evaluate, filtered, mapped
from skilllint.languages.powershell.streams import NULL, any_item, for_each_item, given, or_null
from skilllint.languages.powershell.variables import export, lookup, opaque, read, write
from skilllint.model.facts import EffectKind
from skilllint.model.holes import UNKNOWN, is_known


def assignment(m: Machine, node: nodes.Store) -> Value:
    value = or_null(m.run(node.value))
    if not m.state.stopped:
        m.at = node.at
        _assign(m, node.target, value)
    return value


def _assign(m: Machine, target: ir.Expr, value: Value) -> None:
    if isinstance(target, nodes.Variable):
        write(m, target, value)
    elif isinstance(target, nodes.Cast):
        _assign(m, target.value, cast(m, target.type, value))
    elif isinstance(target, ir.ListOf):  # the last one takes all that is left
        for each in target.items:
            _assign(m, each, join([any_item(m, value), UNKNOWN + taint(value)]))
    elif isinstance(target, nodes.Element):
        store(m, m.run(target.owner), key_of(m.run(target.key)), value)
    elif isinstance(target, nodes.Access):
        owner = m.run(target.owner)
        for name in keys_of(m, m.run(target.name)):
            m.at = target.at
            m.each(options(owner), lambda each, name=name: _set_property(m, each, name, value))  # type: ignore[misc]
    else:
        opaque(m, "=", "assigns to something that we don't follow")


def _set_property(m: Machine, owner: Value, name: str, value: Value) -> None:
    if isinstance(owner, Record) and owner.kind == "data":
        put(m, owner, name.lower(), value)
    elif isinstance(owner, Record | Api):
        m.assign(ir.Member(given(owner), member_name(owner, name), m.at), value)
    elif owner != NULL:  # a cmdlet's object may be a file or a process, which a new value changes at once
        m.assign(ir.Member(given(owner), member_name(owner, name), m.at), value)
        if name == REST or is_listed("live-properties", name):
            opaque(m, f".{name.replace(REST, '…')}", "is assigned to, which may change a file or a process")


def table(m: Machine, node: nodes.Table) -> Value:
    made = m.state.record({})
    for key, value in node.entries:
        names = keys_of(m, key_of(m.run(key)))
        held = or_null(m.run(value))
        for name in names:
            put(m, made, name, held, surely=len(names) == 1)
    return made


def conversion(m: Machine, node: nodes.Cast) -> Value:
    if node.type == "ref" and isinstance(node.value, nodes.Variable):  # whoever gets it can put anything there
        cell = m.frame.scope.cell(node.value.name)
        before = read(m, node.value)
        m.state.set(cell, join([before, UNKNOWN + taint(before)]))
        return UNKNOWN + taint(before)
    value = m.run(node.value)
    m.at = node.at
    return cast(m, node.type, value)


def each(m: Machine, node: nodes.Each) -> Value:
    source = m.run(node.source)
    is_one = all(isinstance(one, str) and (is_known(one) or one in m.arguments) for one in options(source))
    if node.variable or not is_one:
        for_each_item(m, source, node.body, node.variable.name if node.variable else "_")
        return None
    frame, outer, leaving, cell = m.frame, m.frame.jumps, m.landing(), m.frame.scope.cell("_")
    before = cell.held
    m.state.set(cell, source)
    frame.jumps = {**outer, "break": leaving, "continue": leaving}
    m.run(node.body)
    frame.jumps = outer
    m.arrive(leaving, None)
    m.state.set(cell, before)
    return None


def leave(m: Machine, node: nodes.Leave) -> Value:
    value = m.run(node.value)
    if m.state.stopped:
        return None
    if node.kind == "exit":
        m.jump(m.process.exits, value in (None, 0) if isinstance(value, int | None) else MAYBE)
        return None
    if node.kind != "throw":
        if node.kind not in m.frame.jumps and (m.frame.closure or (m.frame.caller and m.frame.caller.looping)):
            m.at = node.at
            opaque(m, node.kind, "leaves a loop outside its own function or script block")
        return m.run(ir.Jump("break" if node.kind == "break" else "continue", ir.NOTHING))
    m.show((value,))
    # Where errors are silenced, the script goes on after a `throw`.
    silenced = any(each.lower() not in ("", "stop", "continue") for each in m.spell(lookup(m, "erroractionpreference")))
    throw = ir.Jump("throw", ir.NOTHING)
    return m.run(ir.If([(ir.UNDECIDED, throw)], ir.NOTHING) if silenced else throw)


def unread(m: Machine, node: nodes.Unread) -> Value:
    m.at = node.at
    m.effect(EffectKind.OPAQUE, node.what, f"{node.what} is not analysed")
    found = [m.run(ir.If([(ir.UNDECIDED, part)], ir.NOTHING)) for part in node.parts]
    return UNKNOWN + taint(*found)


def element(m: Machine, node: nodes.Element) -> Value:
    owner, key = m.run(node.owner), m.run(node.key)
    m.at = node.at
    return element_of(m, owner, key)


def access(m: Machine, node: nodes.Access) -> Value:
    owner, names = m.run(node.owner), keys_of(m, m.run(node.name))
    arguments = tuple(or_null(m.run(each)) for each in node.arguments or ())
    if m.state.stopped:
        return None
    m.at = node.at
    if node.arguments is None:
        return join([property_of(m, owner, name) for name in names])
    is_text = isinstance(node.owner, nodes.Access | ir.Format)  # as `$file.FullName` is
    if "replace" in map(str.lower, names) and not is_text and may_be_file(m, owner):
        opaque(m, ".Replace", "may be called on a file, which it would move over another")
    given = [each for each in options(owner) if each not in (None, NULL)] or [UNKNOWN]
    texts = [each for each in given if isinstance(each, str)]
    receivers = [*(each for each in given if not isinstance(each, str)), *([join(texts)] if texts else [])]
    calls = [(receiver, name) for receiver in receivers for name in names]
    return m.each(calls, lambda each: _method(m, *each, arguments))


def _method(m: Machine, owner: Value, name: str, arguments: tuple[Value, ...]) -> Value:
    key, first = name.lower(), arguments[0] if arguments else None
    if name == REST or (key in ("foreach", "where") and not isinstance(first, Closure)):
        opaque(m, m.frame.source.at(m.at).partition("(")[0][:40], "calls a method that is not known until then")
        return UNKNOWN + taint(owner, *arguments)
    if key in ("foreach", "where") and isinstance(first, Closure):
        return (mapped if key == "foreach" else filtered)(m, owner, first)
    if isinstance(owner, Closure):
        if key in ("invoke", "invokereturnasis"):
            return call(m, owner, arguments)
        owner = UNKNOWN
    if isinstance(owner, Api) and not owner.path and not owner.called:
        if key == "new":
            return construct(m, owner, arguments)
        if (owner.module.lower(), key) == ("scriptblock", "create"):
            body = nodes.Body([], nodes.Computed(lambda: evaluate(m, "[scriptblock]::Create", first)))
            return Closure(ir.Function("", [], lambda: body, m.at), m.frame.scope, m.frame.source)
        if (owner.module, key) == ("Environment", "setenvironmentvariable") and len(arguments) > 1:
            _set_variable(m, *arguments)
            return None
    if isinstance(owner, Record) and owner.kind == "data":
        if key == "getenumerator":
            keys, values = UNKNOWN + taint(owner), or_null(field_of(m, owner, REST))
            return list_of(m, m.state.record({"key": keys, "name": keys, "value": values}))
        if key in ("remove", "clear"):
            for field in keys_of(m, key_of(first)) if first else [REST]:
                for gone in list(owner.cells) if field == REST else [field]:
                    put(m, owner, gone, None, surely=False)
            return None
        if key == "clone":
            return m.state.record(owner.fields())
        arguments = (key_of(first), *arguments[1:]) if arguments else ()
    if is_listed("reordering-methods", key):
        for array in (each for value in (owner, *arguments) for each in options(value) if isinstance(each, List)):
            replace_items(m, array, (many(join([any_item(m, array), UNKNOWN + taint(*arguments)])),))
    if isinstance(owner, Api):
        arguments = tuple(_climbing_with_slashes(m, each) for each in arguments)
    if is_listed("plain-methods", key) and not isinstance(owner, Api):
        return m.derived(key, UNKNOWN, owner, *arguments)
    result = m.invoke_method(owner, member_name(owner, name), Arguments(arguments))
    is_change = isinstance(owner, List | Record) and result is owner and key in ("add", "addrange", "insert", "remove")
    return None if is_change else result


def _climbing_with_slashes(m: Machine, value: Value) -> Value:
    """On Windows, `\\..` leads out of a scratch folder too."""
    if not any("\\.." in each for each in m.spell(value)):
        return value
    return join([each.replace("\\", "/") for each in m.spell(value)])


def _set_variable(m: Machine, name: Value, value: Value, *target: Value) -> None:
    scopes = [each.path if isinstance(each, Api) else each for scope in target for each in options(scope)]
    if any(str(each).lower() != "process" for each in scopes):
        m.effect(EffectKind.WRITE, "SetEnvironmentVariable", "`SetEnvironmentVariable` sets a variable for good")
    for each in keys_of(m, name):
        export(m, each, value)
