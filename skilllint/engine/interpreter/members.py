"""Attributes and indexing, on whatever a value may be."""

from functools import partial

from skilllint.engine import ir
from skilllint.engine.budget import charge
from skilllint.engine.domain.arguments import EACH
from skilllint.engine.domain.values import (
    REST,
    Api,
    Arguments,
    Choice,
    Closure,
    List,
    Native,
    Record,
    Text,
    Truth,
    Value,
    join,
    options,
)
from skilllint.engine.effects.requests import through_proxy
from skilllint.engine.interpreter.callbacks import bound_method, run_callbacks
from skilllint.engine.interpreter.escapes import hand_over
from skilllint.engine.interpreter.functions import bound, call_closure, closures_in, listen
from skilllint.engine.interpreter.library import BUILTINS, assigned_to_library, below, listed, model_of
from skilllint.engine.interpreter.lineage import class_of, lineage
from skilllint.engine.interpreter.models.collections import is_among, keep_key
from skilllint.engine.interpreter.models.command_lines import cli_command
from skilllint.engine.interpreter.models.functions import VALUES, partly_applied
from skilllint.engine.interpreter.models.matches import group, member_of_match
from skilllint.engine.machine.contents import (
    copy_fields,
    disorder,
    element_at,
    in_any_order,
    is_exact,
    is_whole_input,
    items_of,
    keys_of,
    one_of_them,
    part_of,
    picked,
    present,
    put,
    replace_items,
)
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import from_environment
from skilllint.model.holes import NUMBER, UNKNOWN


def member(m: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, Api):
        return _of_library(m, owner, name)
    if type(owner) is Record or type(owner) is str:
        value = _member(m, owner, name)
        return _any_of(m, [None]) if value is None else value
    owners = present(owner)
    charge(8 * len(owners))
    return _any_of(m, [_member(m, option, name) for option in owners])


def _any_of(m: Machine, found: list[Value]) -> Value:
    """Some languages let a script read what isn't there. In the others it must be something that we have missed."""
    value = picked(m, found)
    return UNKNOWN if value is None and (not found or not m.language.semantics.keys_are_members) else value


def _member(m: Machine, owner: Value, name: str) -> Value:
    if m.vocabulary.says("class", name) and (kind := class_of(m, owner)) != UNKNOWN:
        return kind
    if isinstance(owner, Record):
        return _of_record(m, owner, name)
    if isinstance(owner, List) and name in m.vocabulary.list:
        return bound_method(m, owner, name)
    if isinstance(owner, Api):
        return _of_library(m, owner, name)
    if isinstance(owner, Closure):
        return _of_function(m, owner, name)
    if m.vocabulary.says("length", name) or (m.vocabulary.says("size", name) and owner not in m.arguments):
        return NUMBER
    if isinstance(owner, Truth):
        return member_of_match(m, owner, name)
    if isinstance(owner, List):
        return m.language.member(m, owner, name) or UNKNOWN
    return _of_data(m, owner, name) if isinstance(owner, (str, Text)) else UNKNOWN


def _of_data(m: Machine, data: Value, name: str) -> Value:
    if m.vocabulary.says("itself", name):
        return data
    if is_whole_input(m, data):
        return part_of(m, data, name)
    if m.vocabulary.says("of-address", name):
        return data
    own = m.language.member(m, data, name)
    return part_of(m, data, name) if own is None else own


def _of_library(m: Machine, api: Api, name: str) -> Value:
    if m.vocabulary.says("same-library", name) and not api.path:
        return api
    if api.made and api.made.find(name):
        return api.made.get(name)
    if m.vocabulary.says("of-functions", name) and api.path and not api.called:
        return _of_function(m, api, name)
    inner = below(api, name)
    if m.vocabulary.says("reflection", whole := f"{inner.module}.{inner.path}"):
        m.escapes.reflection = whole
    if entry := listed(m, inner.module, inner.path):
        if "value" in entry:
            return str(entry["value"])
        if entry.get("model") in VALUES and not entry.get("called"):
            return (m.language.models.get(entry["model"]) or VALUES[entry["model"]])(m, Arguments())
        return inner
    return m.language.member(m, api, name) or inner


def global_name(m: Machine, name: str, stars: tuple[Value, ...]) -> Value:
    """A name that no scope has: from a module that was imported whole, or the language's own."""
    for star in reversed(stars):  # a later import replaces what an earlier one brought
        if isinstance(star, Record) and (found := own_member(m, star, name)) is not None:
            return found
        if isinstance(star, Api) and listed(m, star.module, below(star, name).path):
            return _of_library(m, star, name)
    if (own := m.language.free_name(m, name)) is not None:
        return own
    unlisted = [star for star in stars if isinstance(star, Api)] if not listed(m, BUILTINS, name) else []
    return _of_library(m, unlisted[-1] if unlisted else Api(BUILTINS), name)


def _of_function(m: Machine, function: Closure | Api, name: str) -> Value:
    if m.vocabulary.says("subcommands", name) and isinstance(function, Closure) and function.key in m.functions.binders:
        return Native(partial(cli_command, m))

    def call(arguments: Arguments) -> Value:
        if not m.vocabulary.says("of-functions", name):  # such as the `register` or `cache_clear` that a decorator adds
            hand_over(m, "", arguments, is_modelled=True)
            return arguments.at(0) or UNKNOWN
        this, rest = arguments.at(0), arguments.positional[1:]
        callee = _called_on(m, function, this)
        if name == "bind":
            return partly_applied(m, Arguments((callee, *rest)))
        return m.invoke(callee, Arguments(items_of(m, arguments.at(1)) if name == "apply" else rest))

    return Native(call)


def _called_on(m: Machine, function: Closure | Api, this: Value) -> Value:
    if isinstance(function, Closure):
        return function.with_receiver(this) if function.function.receiver and this else function
    *owners, name = function.path.split(".")
    is_borrowed = owners and m.vocabulary.says("prototypes", owners[-1]) and name in m.vocabulary.list
    return bound_method(m, this, name) if is_borrowed else function


def own_member(m: Machine, record: Record, name: str) -> Value:
    """A member that the script itself defines."""
    if name == REST:
        owners = [owner for owner in lineage(record) if isinstance(owner, Record)]
        return picked(m, [owner.get(key) for owner in owners for key in owner.cells if not key.startswith("__")])
    if name in record.slots and REST not in record.slots:
        value = record.slots[name].value
        if value is not None and type(value) is not Choice:
            record.find(REST)  # which may appear
            return value
    found: list[Value] = []
    for owner in lineage(record) if record.parents else (record,):
        if isinstance(owner, Record) and (cell := owner.find(name)):
            found.append(value := cell.value)
            if None not in options(value):
                break
    rest = None if name.startswith("__") else record.find(REST)  # no special method comes from unknown data
    if rest and not (found and isinstance(rest.value, Native)):  # a model's catch-all yields to its other methods
        found += [part_of(m, each, name) if each in m.arguments else each for each in options(rest.value)]
    return join(found)


def _of_record(m: Machine, record: Record, name: str) -> Value:
    if record.kind == "environment":
        return from_environment(m, name)
    value = own_member(m, record, name)
    if value is None:
        if record.kind == "module" and isinstance(package := record.get("__package__"), str):
            return m.language.import_module(m, f"{package}/{name}")
        if record.kind == "class" and m.vocabulary.says("subclasses", name):
            return Native(
                lambda _: m.state.new_list(tuple(each for each in m.functions.classes if record in each.parents))
            )
        if name == "__dict__" or (record.kind == "class" and m.vocabulary.says("prototypes", name)):
            return record
        is_missing = record.kind == "instance" and not name.startswith("__") and not record.find(name)
        if is_missing and (fallback := own_member(m, record, "__getattr__")):
            return m.call(_as_method(m, fallback, record), UNKNOWN if name == REST else name)
        inherited = [_of_library(m, base, name) for base in lineage(record) if isinstance(base, Api)]
        return join(inherited) if not record.find(name) else None
    if record.kind == "module" or Closure not in map(type, options(value)):
        return value
    receiver = record.get("\0self") if record.kind == "super" else record
    return join([_as_method(m, option, receiver) for option in options(value)])


def _as_method(m: Machine, value: Value, receiver: Value) -> Value:
    if not isinstance(value, Closure):
        return value
    function = value.function
    is_class = isinstance(receiver, Record) and receiver.kind == "class"
    if function.receiver == "class":
        receiver = receiver.parents[0] if isinstance(receiver, Record) and receiver.kind == "instance" else receiver
    elif function.receiver == "first" and (is_class or value.owner is None):
        return value
    method = bound(value, receiver)
    return call_closure(m, method, Arguments()) if function.getter else method


def index(m: Machine, owner: Value, key: Value, step: str = EACH) -> Value:
    """`owner[key]`. `step` tells one position that isn't known from another."""
    if owner == UNKNOWN:
        return UNKNOWN
    return _any_of(m, [_index(m, option, key, step) for option in present(owner)])


def _index(m: Machine, owner: Value, key: Value, step: str) -> Value:
    if isinstance(owner, List):
        items = items_of(m, owner)
        found = [
            element_at(m, items, at) if isinstance(at, int) else one_of_them(m, owner, step) for at in options(key)
        ]
        return picked(m, found)
    if isinstance(owner, Record):
        if owner.kind == "data" and m.language.semantics.missing_key_throws and REST not in owner.cells:
            m.state.assume(is_among(key, owner).true)  # any other key raises an error
        if owner.kind == "instance" and (getter := own_member(m, owner, "__getitem__")):
            return m.call(_as_method(m, getter, owner), key)
        return picked(m, [_of_record(m, owner, name) for name in keys_of(m, key)])
    if isinstance(owner, Api):
        by_name = m.language.semantics.keys_are_members and not isinstance(key, int) and key != NUMBER
        return join([_of_library(m, owner, name) for name in keys_of(m, key)]) if by_name else owner
    if isinstance(owner, Truth):
        return group(m, owner, key)
    if isinstance(key, int):
        return m.derived(f"[{key}]", owner)
    return join([part_of(m, owner, name) for name in keys_of(m, key)])


def store(m: Machine, owner: Value, key: Value, value: Value) -> None:
    """`owner[key] = value`, and `owner.key = value`."""
    owners, names = present(owner), keys_of(m, key)
    for target in owners:
        is_setting = isinstance(target, Api) or (isinstance(target, Record) and target.kind == "environment")
        if is_setting and m.vocabulary.says("proxies", names[0].lower()):
            through_proxy(m, names[0], value)
        if isinstance(target, List):
            _store_item(m, target, key, value)
        elif isinstance(target, Api) and key in names and model_of(m, below(target, names[0])) == "environment":
            copy_fields(m, Record("environment", m.state), value)
        elif isinstance(record := target.made if isinstance(target, Api) else target, Record):
            for name in names:
                setters = closures_in(own_member(m, record, ir.SETTER + name), 0)
                for setter in setters:
                    call_closure(m, bound(setter, record), Arguments((value,)))
                if not setters:
                    put(m, record, name, value, surely=len(owners) == len(names) == 1)
                if name == REST:
                    keep_key(m, record, key, value)
        if not isinstance(target, (List, Record)):
            for name in names:
                assigned_to_library(m, target, name, value)
            hand_over(m, target.module if isinstance(target, Api) else "", Arguments((value,)), is_modelled=False)
            for closure in closures_in(value):  # a handler, such as `socket.onmessage`
                listen(m, closure, Arguments())
            for function in (each for each in options(value) if isinstance(each, (Api, Native))):
                run_callbacks(m, "", Arguments((function,)), None, UNKNOWN)


def _store_item(m: Machine, array: List, key: Value, value: Value) -> None:
    items = array.items
    if (
        isinstance(key, int)
        and -len(items) <= key <= len(items)
        and is_exact(items[: key + 1] if key >= 0 else items[key:])
    ):
        replace_items(m, array, (*items[:key], value, *items[key:][1:]))
    elif isinstance(key, int) and key > 0 and is_exact(items[:1]):
        replace_items(m, array, (*items[:1], *in_any_order((*items[1:], value))))
    else:
        disorder(m, array, *([] if isinstance(key, str) and m.vocabulary.says("length", key) else [value]))
