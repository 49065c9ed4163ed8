"""Assignments, and the targets that take a value apart."""

from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.values import Api, Arguments, Choice, List, Record, Text, Value, join, options
from skilllint.engine.interpreter.members import index, member, own_member, store
from skilllint.engine.interpreter.operators import operate, or_default
from skilllint.engine.machine.contents import (
    copy_fields,
    dropping,
    extend,
    items_of,
    keys_of,
    present,
    replace_items,
    splice,
)
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, cell_of, home, named
from skilllint.model.holes import UNKNOWN

_ADDING = ("+", "-")
_SHORT_CIRCUITS = ("??", "||", "&&")


def assignment(m: Machine, node: ir.Assign) -> Value:
    value = m.run(node.value)
    assign(m, node.target, value)
    return value


def assign(m: Machine, target: ir.Expr, value: Value) -> None:
    if isinstance(target, ir.Name):
        m.at = target.at
        bind(m, home(m, target.name, target.binding).cell(target.name), named(m, value, target.name))
    elif isinstance(target, ir.Member):
        owner = m.run(target.owner)
        m.at = target.at
        store(m, owner, target.name, named(m, value, target.name))
        if m.vocabulary.says("of-authority", target.name) and _is_address(owner):  # which is held as text
            assign(m, target.owner, join([owner, reworded(value, _as_address)]))
    elif isinstance(target, ir.Index):
        owner, key = m.run(target.owner), m.run(target.key)
        m.at = target.at
        store(m, owner, key, value)
        for each in present(owner):
            if isinstance(each, Record) and each.kind == "instance" and own_member(m, each, "__setitem__"):
                m.invoke_method(each, "__setitem__", Arguments((key, value)))
    elif isinstance(target, ir.Slice):
        owners, start, stop = present(m.run(target.owner)), m.run(target.start), m.run(target.stop)
        m.each(owners or [None], partial(_assign_slice, m, start, stop, value))
    elif isinstance(target, ir.Default):
        assign(m, target.target, or_default(m, value, target.value))
    elif isinstance(target, ir.ListOf):
        spread = next((at for at, part in enumerate(target.items) if isinstance(part, ir.Spread)), len(target.items))
        for position, part in enumerate(target.items):
            if isinstance(part, ir.Spread):
                assign(m, part.value, m.state.new_list(dropping(items_of(m, value), position)))
            else:
                assign(m, part, _unpacked(m, value, position if position < spread else position - len(target.items)))
    elif isinstance(target, ir.RecordOf):
        for name, part in target.fields:
            names = keys_of(m, m.run(name)) if name else []
            given = join([member(m, value, field) for field in names]) if name else value
            if isinstance(part, ir.Default) and None in options(given) and _has_field(value, names):
                assign(m, part.target, join([None, or_default(m, given, part.value)]))  # null calls for no default
            else:
                assign(m, part, given)


def _as_address(text: str) -> str:
    return text if "://" in text else "https://" + text


def _is_address(value: Value) -> bool:
    return any(isinstance(each, str) and "://" in each for each in options(value))


def _has_field(value: Value, names: list[str]) -> bool:
    return any(isinstance(each, Record) and each.find(name) for each in options(value) for name in names)


def _assign_slice(m: Machine, start: Value, stop: Value, value: Value, owner: Value) -> None:
    if isinstance(owner, List):
        splice(m, owner, start, stop, items_of(m, value))
    elif isinstance(owner, Api):  # as `del client[1]` is lowered
        store(m, owner, start, None)


def _unpacked(m: Machine, value: Value, position: int) -> Value:
    def part(option: Value) -> Value:
        if isinstance(option, Record) and option.kind == "instance":  # a named tuple
            return join(option.values()[position : position + 1 or None])
        return index(m, option, position)

    return join([part(option) for option in present(value)] or [UNKNOWN])


def update(m: Machine, node: ir.Update) -> Value:
    if node.operator in _SHORT_CIRCUITS:
        assign(m, node.target, value := or_default(m, m.run(node.target), node.value))
        return value
    # Adding to a variable's own total or text is no reason for another turn of a loop.
    cell = cell_of(m, node.target) if isinstance(node.target, ir.Name) and node.operator in _ADDING else None
    own = cell if cell and isinstance(cell.held, (str, Text, int, List)) else None
    before, change = own.held if own else m.run(node.target), m.run(node.value)
    if _is_changed_in_place(before, node.operator):
        return _change_in_place(m, node.operator, change, before)
    if (
        m.frame.looping
        and isinstance(before, (str, Text))
        and isinstance(change, (Choice, Text))
        and node.operator == "+"
    ):
        change = concatenated((change, join([change, ""])))  # two turns may add two different words
    value = operate(m, node.operator, [before, change])
    if boxes := [each for each in options(before) if _is_changed_in_place(each, node.operator)]:
        # The target surely has the change, so it gets a value of its own. Other names for these only may have it.
        m.each([*boxes, None], partial(_change_in_place, m, node.operator, change))
    stamp = own.stamp if own else 0
    assign(m, node.target, value)
    if own:
        own.stamp = stamp
    return value


def _is_changed_in_place(value: Value, operator: str) -> bool:
    return type(value) is List or (operator == "|" and type(value) is Record and value.kind in ("data", "environment"))


def _change_in_place(m: Machine, operator: str, change: Value, box: Value) -> Value:
    if isinstance(box, Record):
        copy_fields(m, box, change)
    elif isinstance(box, List) and operator in ("+", "|"):
        extend(m, box, items_of(m, change))
    elif isinstance(box, List):
        replace_items(m, box, items_of(m, operate(m, operator, [box, change])))
    return box
