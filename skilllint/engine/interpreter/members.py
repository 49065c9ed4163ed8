"""Attributes and indexing, on whatever a value may be."""

from collections.abc import Iterator

from skilllint.engine import ir
from skilllint.engine.domain.arguments import EACH
from skilllint.engine.domain.spelling import reworded
from skilllint.engine.domain.values import (
    REST,
    Api,
    Arguments,
    Closure,
    Native,
    Record,
    Row,
    Test,
    Text,
    Value,
    bounded,
    either,
    many,
    options,
)
from skilllint.engine.effects.library import BUILTINS, METHODS, below, is_library, listed
from skilllint.engine.effects.paths import name_of, parent_of
from skilllint.engine.interpreter.callbacks import bound_method, invoke
from skilllint.engine.interpreter.contents import (
    each_of,
    element_at,
    is_exact,
    is_whole_input,
    items_of,
    keys_of,
    part_of,
    present,
    put,
    read,
    replace_items,
)
from skilllint.engine.interpreter.functions import bound, call_closure, call_later, closures_in, key_of
from skilllint.engine.interpreter.machine import Machine
from skilllint.engine.models.collections import is_among
from skilllint.engine.models.functions import MODELS, VALUES, partial, variable
from skilllint.engine.models.methods import OPENED, ROW
from skilllint.model.holes import NUMBER, SCRATCH, UNKNOWN

_TRANSPARENT = ("default", "globalThis", "global")  # in JavaScript, these lead back to the same library
_LENGTHS = ("length", "size", "Length", "Count")
_ITSELF = ("buffer", "FullName", "RootElement", "Result")
_OF_ADDRESS = ("pathname", "href")
OF_FUNCTIONS = ("call", "apply", "bind")


def member(m: Machine, owner: Value, name: str) -> Value:
    m.doubts += 1
    if isinstance(owner, Api):
        return _of_library(m, owner, name)
    return _any_of(m, [_member(m, option, name) for option in present(owner)])


def _any_of(m: Machine, found: list[Value]) -> Value:
    """Only JavaScript lets a script read what isn't there. Elsewhere it must be something that we have missed."""
    value = either(found)
    return UNKNOWN if value is None and (not found or m.front_end.apis != "javascript") else value


def _member(m: Machine, owner: Value, name: str) -> Value:
    if isinstance(owner, Record):
        return _of_record(m, owner, name)
    if isinstance(owner, Row) and name in ROW:
        return bound_method(owner, name)
    if isinstance(owner, Api):
        return _of_library(m, owner, name)
    if isinstance(owner, Closure):
        return _of_function(m, owner, name)
    if name in _LENGTHS and m.front_end.apis != "python" and (name == "length" or owner not in m.arguments):
        return NUMBER
    if isinstance(owner, Test):
        return owner if name == "Success" else owner.text
    return _of_data(m, owner, name) if isinstance(owner, str | Text) else UNKNOWN


def _of_data(m: Machine, data: Value, name: str) -> Value:
    if name in _ITSELF:
        return data
    if is_whole_input(m, data):
        return part_of(m, data, name)
    if name in _OF_ADDRESS:
        return data
    return _of_path(m, data, name) if m.front_end.apis == "python" else part_of(m, data, name)


def _of_path(m: Machine, path: Value, name: str) -> Value:
    """Python's paths and open files are held as text."""
    if name == "parent":
        return parent_of(m, path)
    if name == "parents":
        parents = [parent_of(m, path)]
        for _ in range(3):
            parents.append(parent_of(m, parents[-1]))
        return m.state.row((*parents, many(UNKNOWN)))
    if name == "name":
        return reworded(path, lambda text: _name_of_file(m, text))
    method = listed(m, METHODS, name)
    if method and ("self" in method.get("args", ()) or path in ("/dev/stdout", "/dev/stderr")):
        return bound_method(path, name)
    return part_of(m, path, name)


def _name_of_file(m: Machine, text: str) -> Value:
    """An open file's name is its whole path."""
    if text.startswith(OPENED):
        return text.removeprefix(OPENED)
    return text if text.startswith(SCRATCH) and text.count("/") == 1 else name_of(m, text)


def _of_library(m: Machine, api: Api, name: str) -> Value:
    if name in _TRANSPARENT and m.front_end.apis == "javascript" and not api.path:
        return api
    if api.made and name in api.made.cells:
        return api.made.get(name)
    if name in OF_FUNCTIONS and m.front_end.apis == "javascript" and api.path and not api.called:
        return _of_function(m, api, name)
    inner = below(api, name)
    if entry := listed(m, inner.module, inner.path):
        if "value" in entry:
            return str(entry["value"])
        if entry.get("model") in VALUES and not entry.get("called"):
            return VALUES[entry["model"]](m, Arguments())
    elif m.front_end.apis == "python" and name != REST and not is_library(m, api.module):
        own = m.run(ir.Import(f"{inner.module}.{inner.path}", m.at))  # a folder with no __init__.py
        return own if isinstance(own, Record) else inner
    return inner


def global_name(m: Machine, name: str, stars: tuple[Value, ...]) -> Value:
    """A name that no scope has: from a module that was imported whole, or the language's own."""
    for star in stars:
        if isinstance(star, Record) and (found := own_member(m, star, name)) is not None:
            return found
        if isinstance(star, Api) and listed(m, star.module, below(star, name).path):
            return _of_library(m, star, name)
    if m.front_end.apis == "csharp" and (is_library(m, name) or not listed(m, BUILTINS, name)):
        inherited = m.methods.get(name)  # a method can name those of its base classes bare
        return either(inherited.values()) if inherited and not is_library(m, name) else Api(name)
    unlisted = [star for star in stars if isinstance(star, Api)] if not listed(m, BUILTINS, name) else []
    return _of_library(m, unlisted[-1] if unlisted else Api(BUILTINS), name)


def _of_function(m: Machine, function: Closure | Api, name: str) -> Value:
    if name in ("command", "group", "callback") and isinstance(function, Closure) and key_of(function) in m.cli_options:
        return Native(MODELS["cli-command"])

    def call(m: Machine, arguments: Arguments) -> Value:
        if name not in OF_FUNCTIONS:  # such as the `register` or `cache_clear` that a decorator adds
            return arguments.at(0) or UNKNOWN
        this, rest = arguments.at(0), arguments.positional[1:]
        callee = bound(function, this) if isinstance(function, Closure) else function
        if name == "bind":
            return partial(m, Arguments((callee, *rest)))
        return invoke(m, ir.Const(callee), Arguments(items_of(m, arguments.at(1)) if name == "apply" else rest))

    return Native(call)


def lineage(record: Record) -> Iterator[Value]:
    """The record, then its class and that class's bases."""
    waiting: list[Value] = [record]
    seen: set[Value] = set()
    while waiting:
        found = waiting.pop(0)
        if found not in seen:
            seen.add(found)
            yield found
            if isinstance(found, Record):
                waiting[:0] = [option for parent in found.parents for option in options(parent)]


def own_member(m: Machine, record: Record, name: str) -> Value:
    """A member that the script itself defines."""
    if name == REST:
        owners = [owner for owner in lineage(record) if isinstance(owner, Record)]
        return either([owner.get(key) for owner in owners for key in owner.cells if not key.startswith("__")])
    found: list[Value] = []
    for owner in lineage(record) if record.parents else (record,):
        if isinstance(owner, Record) and (cell := owner.cells.get(name)):
            found.append(value := read(m, cell))
            if None not in options(value):
                break
    rest = record.cells.get(REST)
    if rest and not (found and isinstance(rest.value, Native)):  # a model's catch-all yields to its other methods
        found += [part_of(m, each, name) if each in m.arguments else each for each in options(read(m, rest))]
    return either(found)


def _of_record(m: Machine, record: Record, name: str) -> Value:
    if record.kind == "environment":
        return variable(m, name)
    value = own_member(m, record, name)
    if value is None:
        if record.kind == "module" and isinstance(package := record.get("__package__"), str):
            return m.run(ir.Import(f"{package}/{name}", m.at))
        if name == "__dict__":
            return record
        inherited = [_of_library(m, base, name) for base in lineage(record) if isinstance(base, Api)]
        return either(inherited) if name not in record.cells else None
    if record.kind == "module" or not any(isinstance(option, Closure) for option in options(value)):
        return value
    receiver = record.get("\0self") if record.kind == "super" else record
    return either([_as_method(m, option, receiver) for option in options(value)])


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
    m.doubts += 1
    if owner == UNKNOWN:
        return UNKNOWN
    return _any_of(m, [_index(m, option, key, step) for option in present(owner)])


def _index(m: Machine, owner: Value, key: Value, step: str) -> Value:
    if isinstance(owner, Row):
        items = items_of(m, owner)
        found = [element_at(m, items, at) if isinstance(at, int) else each_of(m, owner, step) for at in options(key)]
        return either(found)
    if isinstance(owner, Record):
        if owner.kind == "data" and m.front_end.apis == "python" and REST not in owner.cells:
            m.state.assume(is_among(key, owner).true)  # any other key raises an error
        if owner.kind == "instance" and (getter := own_member(m, owner, "__getitem__")):
            return m.call(_as_method(m, getter, owner), key)
        return either([_of_record(m, owner, name) for name in keys_of(m, key)])
    if isinstance(owner, Api):
        by_name = m.front_end.apis == "javascript" and not isinstance(key, int) and key != NUMBER
        return either([_of_library(m, owner, name) for name in keys_of(m, key)]) if by_name else owner
    if isinstance(owner, Test):
        return owner.text
    if isinstance(key, int):
        return m.derived(f"[{key}]", owner)
    return either([part_of(m, owner, name) for name in keys_of(m, key)])


def store(m: Machine, owner: Value, key: Value, value: Value) -> None:
    """`owner[key] = value`, and `owner.key = value`."""
    owners, names = present(owner), keys_of(m, key)
    for target in owners:
        if isinstance(target, Row):
            _store_item(m, target, key, value)
        elif isinstance(target, Record) and target.kind == "environment":
            m.process.env.update(dict.fromkeys(names, value))
        elif isinstance(record := target.made if isinstance(target, Api) else target, Record):
            for name in names:
                put(m, record, name, value, surely=len(owners) == len(names) == 1)
        if not isinstance(target, Row | Record):
            for closure in closures_in(value):  # a handler, such as `socket.onmessage`
                call_later(m, closure)


def _store_item(m: Machine, row: Row, key: Value, value: Value) -> None:
    items = row.items
    if isinstance(key, int) and 0 <= key < len(items) and is_exact(items[: key + 1]):
        replace_items(m, row, (*items[:key], value, *items[key + 1 :]))
    else:
        replace_items(m, row, bounded((*items, many(value))))
