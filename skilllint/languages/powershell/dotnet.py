"""Types, casts, properties and indexing. .NET's classes are judged by C#'s entries."""

from skilllint.engine.domain.spelling import reworded
from skilllint.engine.domain.values import (
    MAYBE,
    REST,
    Api,
    Arguments,
    Closure,
    List,
    Record,
    Text,
    Truth,
    Value,
    elements,
    join,
    options,
    taint,
)
from skilllint.engine.effects.paths import name_of, parent_of
from skilllint.engine.interpreter.library import is_library
from skilllint.engine.interpreter.members import index
from skilllint.engine.machine.contents import field_of, items_of, list_of
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell.catalogue import dotnet_spelling, is_listed
from skilllint.languages.powershell.streams import NULL, any_item, sequence, text
from skilllint.languages.powershell.variables import lookup
from skilllint.model.holes import CHECKED, NUMBER, SCRATCH, SKILL_ROOT, UNKNOWN, is_known


def type_named(m: Machine, name: str) -> Api:
    if name.endswith("[]") or name == "arraylist":
        return Api("List")
    if is_listed("table-types", name):
        return Api("Dictionary")
    if lookup(m, f"enum {name}") is True or is_listed("computing-types", name):
        return Api("object")
    return Api(name if is_library(m, name) else dotnet_spelling(name))


def construct(m: Machine, kind: Api, arguments: tuple[Value, ...]) -> Value:
    if kind.module == "Dictionary":
        return m.state.record({REST: UNKNOWN + taint(*arguments)} if Record in map(type, arguments) else {})
    return m.invoke(kind, Arguments(arguments))


def cast(m: Machine, name: str, value: Value) -> Value:
    """A cast to a class calls its constructor, so `[IO.StreamWriter]$path` makes a file."""
    if name.endswith("[]") or is_listed("list-types", name):
        is_number = is_listed("number-types", name.removesuffix("[]"))
        if name.endswith("[]") and not is_listed("plain-types", name[:-2]) and not is_number:
            cast(m, name[:-2], join(elements(sequence(m, value))))
        is_kept = isinstance(value, List) or (taint(value) and name == "byte[]")
        return value if is_kept and not is_number else list_of(m, NUMBER) if is_number else _as_list(m, value)
    if is_listed("number-types", name):
        return value if type(value) is int else NUMBER
    if name in ("bool", "boolean", "switch"):
        return value if all(isinstance(each, bool | Truth) for each in options(value)) else MAYBE
    if name == "string":
        return text(m, value)
    if name == "void":
        return None
    if lookup(m, f"enum {name}") is True:
        return CHECKED
    if name == "char":
        return m.derived("char", UNKNOWN, value)
    if is_listed("plain-types", name) or is_listed("table-types", name) or is_listed("computing-types", name):
        return value
    return construct(m, type_named(m, name), (value,))


def _as_list(m: Machine, value: Value) -> Value:
    return value if all(isinstance(each, List) for each in options(value)) else m.state.new_list(sequence(m, value))


def key_of(value: Value) -> Value:
    return join([reworded(each, str.lower) if isinstance(each, str | Text) else each for each in options(value)])


def property_of(m: Machine, owner: Value, name: str, depth: int = 0) -> Value:
    found = [each for each in options(owner) if each not in (None, NULL)]
    return join([_property(m, each, name, depth) for each in found] or [UNKNOWN])


def _property(m: Machine, owner: Value, name: str, depth: int) -> Value:
    key = name.lower()
    if isinstance(owner, Record) and owner.kind == "data":
        if (held := field_of(m, owner, key)) is not None:
            return join([NULL if each is None else each for each in options(held)])
        if key in ("keys", "values"):
            return list_of(m, UNKNOWN + taint(owner) if key == "keys" else field_of(m, owner, REST))
        return NUMBER if key == "count" else UNKNOWN + taint(owner)
    if key in ("count", "length"):
        return NUMBER
    if isinstance(owner, List):  # a list hands the question on to its items
        items = join(elements(items_of(m, owner)))
        return list_of(m, any_item(m, property_of(m, items, name, depth + 1)) if depth < 2 else UNKNOWN + taint(items))
    if isinstance(owner, Closure):
        return UNKNOWN
    if isinstance(owner, str | Text) and all(_is_path(each) for each in m.spell(owner)):
        if key in ("path", "providerpath"):
            return owner
        if key in ("parent", "directory", "directoryname", "name"):
            return name_of(m, owner) if key == "name" else parent_of(m, owner)
    return m.member(owner, member_name(owner, name))


def _is_path(spelling: str) -> bool:
    return is_known(spelling) or spelling.startswith((SCRATCH, SKILL_ROOT))


def element_of(m: Machine, owner: Value, key: Value) -> Value:
    def element(each: Value) -> Value:
        if isinstance(key, List):  # a slice
            return list_of(m, join(elements(items_of(m, each))) if isinstance(each, List) else UNKNOWN + taint(each))
        if isinstance(each, Record):
            return index(m, each, key_of(key))
        found = index(m, each, key)
        return join([each, found]) if isinstance(each, str) and is_known(each) else found

    return join([element(each) for each in options(owner) if each not in (None, NULL)] or [UNKNOWN])


def as_files(m: Machine, paths: list[str]) -> Value:
    """A file's object is held as its path. The paths are noted, since `Replace` means another thing on a file."""
    for path in paths:
        m.process.functions.cell(f"\0file {path}", True)
    return join(paths)


def may_be_file(m: Machine, value: Value) -> bool:
    return any(m.process.functions.get(f"\0file {path}") for path in m.spell(any_item(m, value)))


def member_name(owner: Value, name: str) -> str:
    """As the object itself spells it, if it is one that a model has built, and otherwise as the entries do."""
    own = (key for key in owner.cells if key.lower() == name.lower()) if isinstance(owner, Record) else iter(())
    return next(own, dotnet_spelling(name))
