"""Calling whatever a value may be: the script's own function or class, a library, or a method of plain data."""

from skilllint.engine import ir
from skilllint.engine.domain.values import (
    PLAIN,
    REST,
    Api,
    Arguments,
    Choice,
    Closure,
    List,
    Native,
    Pattern,
    Record,
    Text,
    Truth,
    Value,
    elements,
    join,
    options,
)
from skilllint.engine.effects.requests import through_proxy
from skilllint.engine.interpreter.callbacks import run_acting_options, run_callbacks
from skilllint.engine.interpreter.escapes import hand_over, note_lost_call
from skilllint.engine.interpreter.functions import bound, call_closure, call_later, closures_in, listen
from skilllint.engine.interpreter.library import (
    BUILTINS,
    METHODS,
    apply_entry,
    below,
    default_of,
    is_library,
    listed,
    model_of,
    name_of_call,
    report_unknown,
)
from skilllint.engine.interpreter.lineage import lineage
from skilllint.engine.interpreter.members import member, own_member
from skilllint.engine.interpreter.models import methods
from skilllint.engine.interpreter.models.functions import model_named
from skilllint.engine.interpreter.models.matches import method_of_match
from skilllint.engine.interpreter.models.process import environment_method
from skilllint.engine.interpreter.signatures import variants
from skilllint.engine.machine.contents import disorder, keys_of, part_of, present, put
from skilllint.engine.machine.machine import Machine
from skilllint.model.data import Table
from skilllint.model.facts import EffectKind
from skilllint.model.holes import CHECKED, HOLE, NUMBER, REMOTE, UNKNOWN

_CALLED_IN_PLACE = frozenset(
    {"__call__", "__getitem__", "__setitem__", "__post_init__", "__enter__", "__exit__", "__aenter__", "__aexit__"}
)


def call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    if isinstance(callee, (Api, Closure)):
        return _call(m, callee, arguments)
    # Beside a function that we know, plain data is only the other entries of a table, or a default.
    callees = [each for each in present(callee) if each == UNKNOWN or not isinstance(each, (str, Text, int, Truth))]
    return m.each(callees or [UNKNOWN], lambda option: _call(m, option, arguments))


def _call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    if isinstance(callee, Closure):
        return call_closure(m, callee, arguments)
    if isinstance(callee, Api):
        return _call_library(m, callee, arguments)
    if isinstance(callee, Native):
        hand_over(m, "", arguments, is_modelled=True)
        return callee.call(arguments)
    if isinstance(callee, Record) and callee.kind == "class":
        return _construct(m, callee, arguments)
    if isinstance(callee, Record) and callee.kind == "instance":
        return call(m, member(m, callee, "__call__"), arguments)
    if isinstance(callee, Record) and callee.kind == "super":
        constructor = member(m, callee, ir.CONSTRUCTOR)
        return None if constructor in (None, UNKNOWN) else call(m, constructor, arguments)
    written = m.frame.source.at(m.at).partition("(")[0].strip()[:40]
    m.effect(EffectKind.OPAQUE, written, f"`{written}` calls a function that can't be traced")
    hand_over(m, "", arguments, is_modelled=True)
    return _unknown_result(m, written, arguments)


def _unknown_result(m: Machine, step: str, arguments: Arguments, *more: Value) -> Value:
    result = m.derived(step, UNKNOWN, *more, *elements(arguments.positional))
    return run_callbacks(m, "", arguments, result, result)


def _call_library(m: Machine, api: Api, arguments: Arguments) -> Value:
    entry = listed(m, api.module, api.path)
    if entry is not None:
        return _follow_entry(m, api, entry, arguments, api.kept)
    default = default_of(m, api.module)
    owner, _, name = api.path.rpartition(".")
    is_unknown = default is None or name == REST or (default.get("effect") == "opaque" and not default.get("does"))
    if default and owner and not m.vocabulary.says("also-of-objects", name):
        is_text = is_unknown and name in m.vocabulary.text  # `sys.version.split()`
        is_path = not is_unknown and "args" in (listed(m, METHODS, name) or ())  # a path that went through a library
        if is_text or is_path:
            return _call_on_data(m, UNKNOWN + api.taint, name, arguments)
    if is_unknown:
        report_unknown(m, _unknown_subject(m, api), api)
    return _follow_entry(m, api, default if default and not is_unknown else {}, arguments, api.kept)


def _unknown_subject(m: Machine, api: Api) -> str:
    """One finding is enough for all the members of a library, or of a global, that we don't know at all."""
    if api.module == BUILTINS:
        return api.path.partition(".")[0]
    return name_of_call(api).replace(REST, "…") if is_library(m, api.module) else api.module


def _follow_entry(m: Machine, api: Api, entry: Table, arguments: Arguments, receiver: Value) -> Value:
    if entry.get("inspects"):
        return NUMBER if entry.get("returns") == "number" else UNKNOWN
    if not entry.get("calls") and entry.get("returns") != "same":  # otherwise all that it is given is followed
        hand_over(m, api.module, arguments, is_modelled="model" in entry)
    if m.vocabulary.says("mutating", api.path.rpartition(".")[2]):
        _change_unseen(
            m, [receiver, *elements(arguments.positional)] if api.module == METHODS else elements(arguments.positional)
        )
    if proxies := m.vocabulary.groups.get("proxies"):
        _note_proxies(m, proxies, api, arguments)
    if "when" not in entry:
        model = model_named(m, entry.get("model", ""))
        if model and arguments.keywords:
            run_acting_options(m, arguments)
        return model(m, arguments) if model else apply_entry(m, api, entry, arguments, receiver)

    def follow(variant: Table) -> Value:
        result = apply_entry(m, api, variant, arguments, receiver)
        model = model_named(m, variant.get("model", ""))
        return model(m, Arguments((receiver,)) if api.module == METHODS else arguments) if model else result

    return m.each(variants(m, entry, arguments, receiver), follow)


def _note_proxies(m: Machine, names: frozenset[str], api: Api, arguments: Arguments) -> None:
    if not names.isdisjoint(api.path.split(".")[-2:]):
        through_proxy(m, name_of_call(api), arguments.at(0), m.state.record(dict(arguments.keywords)))
    elif not names.isdisjoint(arguments.keywords):
        through_proxy(m, name_of_call(api), *(arguments.keywords[name] for name in arguments.keywords if name in names))


def _change_unseen(m: Machine, values: list[Value]) -> None:
    """A library function that we don't model has put some of the others in the first."""
    added = join([part for value in values[1:] for part in (value, *_parts(m, value))])
    for changed in options(values[0]) if values else ():
        if isinstance(changed, List):
            disorder(m, changed, *([added] if values[1:] else []))
        elif isinstance(changed, Record) and values[1:]:
            is_named = len(values) == 3 and isinstance(values[1], str)
            for name in keys_of(m, values[1]) if is_named else [REST]:
                put(m, changed, name, join([values[2], *_parts(m, values[2])]) if is_named else added, surely=False)


def _parts(m: Machine, value: Value) -> list[Value]:
    return (
        value.values()
        if isinstance(value, Record) and value.kind == "data"
        else elements(value.items)
        if isinstance(value, List)
        else []
    )


def call_method(m: Machine, receiver: Value, name: str, arguments: Arguments) -> Value:
    if not isinstance(receiver, Choice):
        return _call_method(m, UNKNOWN if receiver is None else receiver, name, arguments, True)
    receivers = present(receiver)
    if len(receivers) > 1:
        receivers = _likely_receivers(m, receivers, name)
    alone = len(receivers) <= 1
    return m.each(receivers or [UNKNOWN], lambda option: _call_method(m, option, name, arguments, alone))


def _likely_receivers(m: Machine, receivers: list[Value], name: str) -> list[Value]:
    """An empty default beside an object is not what the method is called on, and one call can serve all texts."""
    if any(isinstance(option, (Api, Record)) for option in receivers):
        receivers = [option for option in receivers if not isinstance(option, (int, Truth)) and option != ""]
    plain = [option for option in receivers if isinstance(option, (str, Text))]
    if plain and m.vocabulary.list.get(name) in ("all", "any"):
        receivers = [option for option in receivers if not isinstance(option, List) or option.items]
    if len(plain) <= 1 or m.vocabulary.says("of-whole-input", name):  # these must see which of them is the whole input
        return receivers
    return [join(plain), *(option for option in receivers if not isinstance(option, (str, Text)))]


def _call_method(m: Machine, receiver: Value, name: str, arguments: Arguments, alone: bool) -> Value:
    if isinstance(receiver, str) and name not in m.vocabulary.any:
        return _call_on_data(m, receiver, name, arguments, alone)
    if isinstance(receiver, Api):
        return _call_of_library(m, receiver, name, arguments)
    if isinstance(receiver, Record):
        if receiver.kind == "environment":
            return environment_method(m, receiver, name, arguments)
        if _may_hold_method(m, receiver, name) and (found := member(m, receiver, name)) not in (None, UNKNOWN):
            return call(m, found, arguments)
        if name in m.vocabulary.record:
            return methods.RECORD[m.vocabulary.record[name]](m, receiver, arguments)
    if name in m.vocabulary.any:
        return methods.ANY_VALUE[m.vocabulary.any[name]](m, receiver, arguments)
    if isinstance(receiver, (Closure, Native)):
        return call(m, member(m, receiver, name), arguments)
    if isinstance(receiver, List) and name in m.vocabulary.list:
        return methods.LIST[m.vocabulary.list[name]](m, receiver, arguments)
    if isinstance(receiver, Pattern) and name in m.vocabulary.pattern:
        return methods.PATTERN[m.vocabulary.pattern[name]](m, receiver, arguments)
    if isinstance(receiver, Truth):  # a match, asked for its groups
        return method_of_match(m, receiver, name, arguments)
    return _call_on_data(m, receiver, name, arguments, alone)


def _call_of_library(m: Machine, api: Api, name: str, arguments: Arguments) -> Value:
    method = below(api, name)
    if api.module in m.escapes.holders or (
        api.called and m.context.branching and m.frame.closure and m.vocabulary.says("relays", api.module)
    ):
        note_lost_call(m, name)
    entry = listed(m, method.module, method.path)
    if entry is not None and not m.vocabulary.says("of-functions", name) and not (api.made and api.made.find(name)):
        return _follow_entry(m, method, entry, arguments, method.kept)
    if name in m.vocabulary.any:
        return methods.ANY_VALUE[m.vocabulary.any[name]](m, api, arguments)
    return call(m, member(m, api, name), arguments)


def _may_hold_method(m: Machine, record: Record, name: str) -> bool:
    """A dictionary's keys don't hide its methods, as an object's fields do."""
    if record.kind != "data" or (not m.language.semantics.missing_key_throws and record.find(name)):
        return True
    return name not in m.vocabulary.record and bool(closures_in(record.get(name), 0))


def _may_be_object(data: Value) -> bool:
    """Text that the script put together is text, and so is a download."""
    return isinstance(data, str) and data != "" and not HOLE.sub("", data) and not data.startswith(REMOTE)


def _call_on_data(m: Machine, data: Value, name: str, arguments: Arguments, alone: bool = True) -> Value:
    """`alone` is false if the receiver may also be something else, which then accounts for the method."""
    if isinstance(options(data)[0], (str, Text)):
        if any(map(_may_be_object, options(data))):
            note_lost_call(m, name)
        is_rename = m.vocabulary.text.get(name) == "replace" and len(arguments.positional) == 1  # of a path
        if name in m.vocabulary.text and not is_rename:
            return methods.TEXT[m.vocabulary.text[name]](m, data, arguments)
        if m.vocabulary.says("writing", name):
            methods.note_written(m, data, arguments.at(0))
    if (entry := listed(m, METHODS, name)) is not None:
        return _follow_entry(m, Api(METHODS, name), entry, arguments, data)
    if name in m.functions.methods:  # we have lost track of the object, but only so many methods have this name
        own = m.functions.methods[name].values() if alone else ()
        candidates = [bound(each, each.owner if each.function.receiver == "class" else data) for each in own]
        return m.each(candidates, lambda method: call_closure(m, method, arguments))
    if alone or data == UNKNOWN:
        report_unknown(m, "." + name, Api(METHODS, name))
    return _unknown_result(m, name, arguments, data)


def _construct(m: Machine, kind: Record, arguments: Arguments) -> Value:
    instance = Record("instance", m.state, (kind,))
    ancestors = lineage(kind)
    own = [ancestor for ancestor in ancestors if isinstance(ancestor, Record)]
    libraries = {ancestor.module for ancestor in ancestors if isinstance(ancestor, Api)}
    if any(m.vocabulary.says("enumerations", module) for module in libraries):
        instance.cell("value", CHECKED)  # any other value raises an error
        return instance
    instead = _initialise(m, instance, own, arguments)
    # The language calls special methods, and a library's base class may call any.
    is_framework = not all(m.vocabulary.says("plain-bases", module) for module in libraries)
    for ancestor in own:
        for name in ancestor.cells:
            is_implicit = name.startswith(("__", "[")) or m.vocabulary.says("implicit", name)
            if name != ir.CONSTRUCTOR and (is_framework or is_implicit):
                for closure in closures_in(ancestor.get(name), 0):
                    _expect_call(m, bound(closure, instance), is_implicit=is_implicit, name=name)
    return join([instance, *(each for each in options(instead) if type(each) not in PLAIN)])


def _expect_call(m: Machine, method: Closure, *, is_implicit: bool, name: str) -> None:
    """An operator may call a special method at any moment. The others are followed where they are called, or last."""
    is_followed = name in _CALLED_IN_PLACE or name.startswith(ir.SETTER)
    if is_implicit and not is_followed:
        m.escapes.lose(listen(m, method, Arguments()))
    else:
        call_later(m, method)


def _initialise(m: Machine, instance: Record, classes: list[Record], arguments: Arguments) -> Value:
    """Run the class's constructor, which may return another object, or fill its fields as a generated one does."""
    shares_fields = m.language.semantics.bare_members
    if shares_fields:
        instance.slots = classes[0].slots
    for closure in (closure for each in reversed(classes) for closure in closures_in(each.get(ir.FIELDS), 0)):
        call_closure(m, bound(closure, instance), Arguments())
    constructors = [bound(closure, instance) for closure in closures_in(own_member(m, instance, ir.CONSTRUCTOR), 0)]
    returned = call(m, join(constructors), arguments) if constructors else None
    if constructors and not shares_fields:
        return returned
    names = [name for each in reversed(classes) if each.definition for name in each.definition.fields]
    given = {name: arguments.at(index) for index, name in enumerate(names)}
    keywords = dict(arguments.keywords)
    if names and REST in keywords:  # `Row(**data)` can only fill the fields that the class has
        unnamed = keywords.pop(REST)
        given |= {
            name: join(
                [own_member(m, instance, name) or UNKNOWN, *(part_of(m, each, name) for each in options(unnamed))]
            )
            for name in names
            if given[name] is None
        }
    for name, value in {**given, **keywords}.items():
        if value is not None:
            put(m, instance, name, value, surely=not shares_fields)
    if own_member(m, instance, "__post_init__") is not None:
        call_method(m, instance, "__post_init__", Arguments())
    return None


def decorate(m: Machine, node: ir.Decorated) -> Value:
    value = m.run(node.definition)
    for decorator in reversed(node.decorators):
        wrapper = m.run(decorator)
        m.at = node.at
        if any(isinstance(option, (Closure, Native, Record)) for option in options(wrapper)):
            value = call(m, wrapper, Arguments((value,))) or value
        elif model_of(m, wrapper) == "cli-command":
            call(m, wrapper, Arguments((value,)))
        elif not (isinstance(wrapper, Api) and m.vocabulary.says("plain-decorators", wrapper.module)):
            if isinstance(wrapper, Api) and not is_library(m, wrapper.module):
                report_unknown(m, wrapper.module, wrapper)
            for closure in closures_in(value, 0):  # a library now holds it, and may call it
                call_later(m, closure)
    return value
