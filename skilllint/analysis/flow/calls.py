"""Calling whatever a value may be: the script's own function or class, a library, or a method of plain data."""

from skilllint.analysis.catalogue.data import Table
from skilllint.analysis.facts import EffectKind
from skilllint.analysis.flow import ir, methods
from skilllint.analysis.flow.callbacks import run_callbacks
from skilllint.analysis.flow.collections import each_of, put
from skilllint.analysis.flow.functions import bound, call_closure, call_later, closures_in
from skilllint.analysis.flow.library import (
    BUILTINS,
    METHODS,
    apply_entry,
    as_record,
    below,
    chosen,
    default_of,
    listed,
    name_of_call,
    report_unknown,
)
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.members import lineage, member, own_member
from skilllint.analysis.flow.models import MODELS
from skilllint.analysis.flow.roles import remember
from skilllint.analysis.flow.spelling import texts
from skilllint.analysis.flow.values import (
    REST,
    Api,
    Arguments,
    Closure,
    Native,
    Pattern,
    Record,
    Row,
    Test,
    Text,
    Value,
    either,
    elements,
    item_at,
    marks,
    options,
)
from skilllint.analysis.text import CHECKED, SCRATCH, UNKNOWN

CONSTRUCTOR = "__init__"
_ACTING = ("args", "when", "effect")


def call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    m.doubts += 1
    callees = [option for option in options(callee) if option is not None]
    # Beside a function that we know, plain data is only the other entries of a table, or a default.
    known = [option for option in callees if not isinstance(option, str | Text | int | Test) or option == UNKNOWN]
    return m.each(known or [UNKNOWN], lambda option: _call(m, option, arguments))


def _call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    if isinstance(callee, Closure):
        return call_closure(m, callee, arguments)
    if isinstance(callee, Api):
        return _call_library(m, callee, arguments)
    if isinstance(callee, Native):
        return callee.call(m, arguments)
    if isinstance(callee, Record) and callee.kind == "class":
        return _construct(m, callee, arguments)
    if isinstance(callee, Record) and callee.kind in ("instance", "super"):
        name = CONSTRUCTOR if callee.kind == "super" else "__call__"
        return call(m, member(m, callee, name), arguments)
    written = m.frame.source.of(m.at).partition("(")[0].strip()[:40]
    m.effect(EffectKind.OPAQUE, written, f"`{written}` calls a function that can't be traced")
    return _unknown_result(m, written, arguments)


def _unknown_result(m: Machine, step: str, arguments: Arguments, *more: Value) -> Value:
    return run_callbacks(m, "", arguments, m.derived(step, UNKNOWN, *more, *elements(arguments.positional)))


def _call_library(m: Machine, api: Api, arguments: Arguments) -> Value:
    entry = listed(m, api.module, api.path)
    if entry is None:
        owner, _, name = api.path.rpartition(".")
        entry = default_of(m, api.module)
        if entry is None or (entry.get("effect") == "opaque" and not entry.get("does")) or name == REST:
            if owner and name in methods.TEXT and name not in ("get", "pop", "replace", "on", "once") and entry:
                return _call_on_data(m, UNKNOWN + api.marks, name, arguments)  # `sys.version.split()`
            written = name_of_call(api).replace(REST, "…")
            report_unknown(m, written if entry else api.module, written)
            entry = {}
        elif owner and any(key in (listed(m, METHODS, name) or {}) for key in ("args",)) and name != "replace":
            return _call_on_data(m, UNKNOWN + api.marks, name, arguments)  # a path that went through a library
    return _follow_entry(m, api, entry, arguments, api.kept)


def _follow_entry(m: Machine, api: Api, entry: Table, arguments: Arguments, receiver: Value) -> Value:
    if "model" in entry and "when" not in entry and entry["model"] in MODELS:
        return MODELS[entry["model"]](m, arguments)
    given = as_record(m, arguments, receiver)

    def follow(variant: Table) -> Value:
        result = apply_entry(m, api, variant, arguments, given)
        return MODELS[variant["model"]](m, arguments) if variant.get("model") in MODELS else result

    return m.each(chosen(m, entry, arguments, given), follow) if "when" in entry else follow(entry)


def call_method(m: Machine, receiver: Value, name: str, arguments: Arguments) -> Value:
    m.doubts += 1
    receivers = [option for option in options(receiver) if option is not None]
    if len(receivers) > 1 and any(isinstance(option, Api | Record) for option in receivers):
        # An empty default beside an object is not what the method is called on.
        receivers = [option for option in receivers if not isinstance(option, int | Test) and option != ""]
    plain = [option for option in receivers if isinstance(option, str | Text)]
    if len(plain) > 1 and name not in ("get", "read", "strip"):
        receivers = [either(plain), *(option for option in receivers if not isinstance(option, str | Text))]
    alone = len(receivers) <= 1
    return m.each(receivers or [UNKNOWN], lambda option: _call_method(m, option, name, arguments, alone))


def _call_method(m: Machine, receiver: Value, name: str, arguments: Arguments, alone: bool) -> Value:
    if isinstance(receiver, Api):
        if name in methods.ANY_VALUE and not listed(m, receiver.module, below(receiver, name).path):
            return methods.ANY_VALUE[name](m, receiver, arguments)
        is_modelled = (listed(m, receiver.module, below(receiver, name).path) or {}).get("model")
        return call(m, below(receiver, name) if is_modelled else member(m, receiver, name), arguments)
    if isinstance(receiver, Record):
        if receiver.kind == "environment":
            return MODELS["getenv"](m, arguments) if name in ("get", "pop", "setdefault") else m.state.record({})
        is_field = receiver.kind != "data" or (m.front_end.apis != "python" and name in receiver.cells)
        if is_field or (name not in methods.RECORD and any(closures_in(receiver.get(name), 0))):
            found = member(m, receiver, name)
            if found not in (None, UNKNOWN):
                return call(m, found, arguments)
        if name in methods.RECORD:
            return methods.RECORD[name](m, receiver, arguments)
    if isinstance(receiver, Closure | Native) and name not in methods.ANY_VALUE:
        return call(m, member(m, receiver, name), arguments)
    table = methods.ROW if isinstance(receiver, Row) else methods.PATTERN if isinstance(receiver, Pattern) else {}
    if method := table.get(name) or methods.ANY_VALUE.get(name):
        return method(m, receiver, arguments)
    if isinstance(receiver, Test):
        return m.derived(name, receiver.text) if receiver.text != CHECKED else CHECKED
    return _call_on_data(m, receiver, name, arguments, alone)


def _call_on_data(m: Machine, data: Value, name: str, arguments: Arguments, alone: bool = True) -> Value:
    is_text = isinstance(next(iter(options(data))), str | Text)
    if is_text and name in methods.TEXT and (name != "replace" or len(arguments.positional) > 1):
        return methods.TEXT[name](m, data, arguments)
    if name in ("write", "write_text", "write_bytes") and is_text:
        _note_written(m, data, item_at(arguments.positional, 0))
    if (entry := listed(m, METHODS, name)) is not None:
        result = _follow_entry(m, Api(METHODS, name), entry, arguments, data)
        return data if name == "open" else result
    # We have lost track of the object, but only so many methods have this name.
    if own := m.methods.get(name):
        return (
            either([call_closure(m, bound(method, UNKNOWN), arguments) for method in list(own.values())])
            if alone
            else None
        )
    if alone or data == UNKNOWN:
        report_unknown(m, "." + name, "." + name.replace(REST, "…"))
    return _unknown_result(m, name, arguments, data)


def _note_written(m: Machine, file: Value, content: Value) -> None:
    for path in texts(file):
        if path == "/dev/stdout":
            m.print((content,))
        elif path.startswith(SCRATCH) or marks(content):
            remember(m, path, content, append=True)


def _construct(m: Machine, kind: Record, arguments: Arguments) -> Value:
    instance = Record("instance", m.state.clock, (kind,))
    ancestors = list(lineage(kind))
    own = [ancestor for ancestor in ancestors if isinstance(ancestor, Record)]
    if any(isinstance(base, Api) and base.module == "enum" for base in ancestors):
        instance.cell("value", CHECKED)  # any other value raises an error
        return instance
    if (constructor := own_member(m, kind, CONSTRUCTOR)) is not None:
        call(m, either([bound(closure, instance) for closure in closures_in(constructor, 0)]), arguments)
    else:
        names = [name for ancestor in reversed(own) if ancestor.definition for name in ancestor.definition.fields]
        given = {name: item_at(arguments.positional, index) for index, name in enumerate(names)}
        for name, value in {**given, **arguments.keywords}.items():
            if value is not None:
                put(m, instance, name, value)
        if (finish := own_member(m, kind, "__post_init__")) is not None:
            m.call(member(m, instance, "__post_init__")) if finish else None
    # The language calls special methods, and a library's base class may call any.
    is_framework = any(isinstance(base, Api) and base.module not in _PLAIN_BASES for base in ancestors)
    for ancestor in own:
        for name in ancestor.cells:
            if name != CONSTRUCTOR and (is_framework or name.startswith("__")):
                for closure in closures_in(ancestor.get(name), 0):
                    call_later(m, bound(closure, instance))
    return instance


_PLAIN_BASES = (BUILTINS, "abc", "typing", "enum", "dataclasses")


def entered(m: Machine, arguments: Arguments) -> Value:
    """What `with` binds."""

    def enter(manager: Value) -> Value:
        if isinstance(manager, Row):  # a generator made into a context manager
            return each_of(m, manager)
        if isinstance(manager, Record) and manager.kind == "instance":
            for name in ("__enter__", "__aenter__"):
                if own_member(m, manager, name) is not None:
                    return call_method(m, manager, name, Arguments())
        return manager

    return either([enter(option) for option in options(item_at(arguments.positional, 0))])


def decorate(m: Machine, node: ir.Decorated) -> Value:
    value = m.run(node.definition)
    for decorator in reversed(node.decorators):
        wrapper = m.run(decorator)
        m.at = node.at
        if any(isinstance(option, Closure | Native | Record) for option in options(wrapper)):
            value = call(m, wrapper, Arguments((value,))) or value
        elif isinstance(wrapper, Api) and (listed(m, wrapper.module, wrapper.path) or {}).get("model") == "cli-command":
            call(m, wrapper, Arguments((value,)))
        elif not (isinstance(wrapper, Api) and wrapper.module in (*_PLAIN_BASES, "functools", "contextlib")):
            for closure in closures_in(value, 0):  # a library now holds it, and may call it
                call_later(m, closure)
    return value
