"""Functions that a script hands to a library. We assume that the library calls them."""

from collections.abc import Callable
from functools import partial

from skilllint.catalogue.apis import acts, library, listed_member
from skilllint.engine import limits
from skilllint.engine.domain.checks import beyond
from skilllint.engine.domain.values import (
    REST,
    Api,
    Arguments,
    Closure,
    Item,
    Items,
    List,
    Native,
    Record,
    Stretch,
    Value,
    elements,
    join,
    many,
    options,
)
from skilllint.engine.interpreter.fixpoints import repeat
from skilllint.engine.interpreter.functions import call_closure, closures_in, listen
from skilllint.engine.machine.contents import copy_fields, dropping, each_of, items_of, present
from skilllint.engine.machine.frames import Landing
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import NUMBER, UNKNOWN, is_known

_PACKED_LIST = frozenset({"args", "argument"})
_PACKED_RECORD = frozenset({"kwargs", "kwds"})


def bound_method(m: Machine, receiver: Value, name: str) -> Native:
    return Native(partial(m.invoke_method, receiver, name))


def is_function(value: Item) -> bool:
    return isinstance(value, (Closure, Native)) or (isinstance(value, Api) and not value.called)


def apply(m: Machine, function: Value, *given: Value) -> Value:
    """Call a function for the elements of a list, which `given` stands for."""
    return for_one(m, lambda: apply_once(m, function, *given))


def apply_once(m: Machine, function: Value, *given: Value) -> Value:
    def call(option: Value) -> Value:
        if isinstance(option, Closure):
            m.context.awaited = True  # as `Promise.all` will
            return call_closure(m, option, Arguments(given), UNKNOWN)
        return m.call(option, *given)

    return m.each(present(function), call)


def for_one(m: Machine, action: Callable[[], Value]) -> Value:
    """Follow what is done for each element. The list may be empty, so the path goes on whatever that does."""
    state, values, at = m.state, [], m.at

    def turn(end: Landing) -> None:
        value, m.at = action(), at
        if not state.stopped:
            gained = beyond(state.checks, end.checkpoint.checks)
            values.append(state.settled(value, gained) if gained else value)

    if not state.stopped:
        repeat(m, turn)
    return join(values)


def mapped(m: Machine, source: Value, change: Callable[[Value], Value]) -> List:
    """The list of what `change` makes of each element, where None stands for leaving it out."""
    if isinstance(source, List) and _may_be_command(items_of(m, source)):
        return m.state.new_list(_word_by_word(m, source.items, change))
    return m.state.new_list((many(join(present(change(each_of(m, source))))),))


def _word_by_word(m: Machine, items: Items, change: Callable[[Value], Value]) -> Items:
    changed: list[Item] = []
    for item in items:
        if isinstance(item, Stretch) and not item.repeats:
            changed.append(Stretch(tuple(_word_by_word(m, option, change) for option in item.options)))
        elif isinstance(item, Stretch):
            changed.append(many(join(present(change(each_of(m, m.state.new_list((item,))))))))
        else:
            value = change(item)
            changed.append(Stretch(((join(present(value)),), ())) if None in options(value) else value)
    return tuple(changed)


def _may_be_command(items: Items) -> bool:
    """Order matters only in a command line, so no other list is worth a call for each element."""
    first = items[0] if items else None
    return (
        isinstance(first, str) and is_known(first) and " " not in first and len(elements(items)) <= limits.MAPPED_WORDS
    )


def run_callbacks(m: Machine, calls: str, arguments: Arguments, result: Value, passed: Value) -> Value:
    """Follow each function among a library call's arguments, and return the call's result.

    `calls` is the entry's word on what it passes to the first: "each" for elements of the arguments that follow, "star"
    for elements that are lists of arguments, "rest" for those arguments themselves, "delayed" for all but the first of
    them, and "packed" for a list and a record of them. Any other function's parameters get `passed`, such as a page.
    """
    positional, keywords = arguments
    for place, item in (*enumerate(positional), *keywords.items()):
        if isinstance(item, str | int | None):
            continue
        value = join(elements((item,)))
        if calls and (place == "target" or isinstance(place, int)) and any(map(is_function, options(value))):
            following = positional[place + 1 :] if isinstance(place, int) else ()
            result, calls = _call_as_told(m, calls, value, Arguments(following, keywords), result), ""
        else:
            _call_unseen(m, value, passed)
    return result


def _call_as_told(m: Machine, calls: str, function: Value, rest: Arguments, result: Value) -> Value:
    if calls == "each":
        others = [each_of(m, value) for value in elements(rest.positional[1:])]
        return mapped(m, rest.at(0), lambda element: apply(m, function, element, *others))
    if calls == "star":
        return mapped(m, rest.at(0), partial(_call_spread, m, function))
    if calls == "delayed":
        rest = Arguments(dropping(rest.positional, 1))
    if calls == "packed":
        rest = _unpacked(m, rest)
    return join([result, _call_with(m, function, rest)])


def _call_spread(m: Machine, function: Value, row: Value) -> Value:
    """Each row gets a call of its own, so that its words keep their positions."""
    return for_one(m, lambda: m.each(options(row), lambda each: m.invoke(function, Arguments(items_of(m, each)))))


def _unpacked(m: Machine, rest: Arguments) -> Arguments:
    """A list of arguments and a record of keywords, each given by name or by position."""
    listed = next((rest.keywords[name] for name in _PACKED_LIST if name in rest.keywords), rest.at(0))
    named = m.state.record({})
    copy_fields(m, named, next((rest.keywords[name] for name in _PACKED_RECORD if name in rest.keywords), rest.at(1)))
    return Arguments(items_of(m, listed), named.fields())


def _call_with(m: Machine, function: Value, arguments: Arguments) -> Value:
    returned = []
    for option in present(function):
        if isinstance(option, Closure):
            returned.append(
                listen(m, option, arguments, None if arguments.positional or arguments.keywords else UNKNOWN)
            )
        elif is_function(option) or isinstance(option, Record):
            returned.append(_maybe_invoke(m, option, arguments))
    return join(returned)


def _call_unseen(m: Machine, value: Value, passed: Value) -> None:
    """Nothing says whether these are called, so a library's function is followed only if it would do something."""
    passed = UNKNOWN if passed == NUMBER else passed
    for closure in closures_in(value):
        m.escapes.lose(listen(m, closure, Arguments(), passed))
    for option in options(value):
        if isinstance(option, Native) or (isinstance(option, Api) and _is_acting_function(m, option)):
            _maybe_invoke(m, option, Arguments((many(passed if isinstance(passed, str) else UNKNOWN),)))


def run_acting_options(m: Machine, arguments: Arguments) -> None:
    """A model may pass over an option. If that is a library's function, it is followed here."""
    for option in (each for value in arguments.keywords.values() for each in options(value)):
        if isinstance(option, Api) and _is_acting_function(m, option):
            _maybe_invoke(m, option, Arguments((many(UNKNOWN),)))


def _maybe_invoke(m: Machine, function: Value, arguments: Arguments) -> Value:
    return m.each((True, False), lambda called: m.invoke(function, arguments) if called else None)


def _is_acting_function(m: Machine, api: Api) -> bool:
    is_class = api.path.rpartition(".")[2][:1].isupper() and m.language.semantics.capitals_name_classes
    if api.called or is_class or not api.path or REST in api.path:
        return False
    known = library(m.world.catalogue, m.vocabulary.apis, api.module)
    return known is not None and acts(listed_member(known, api.path) or {})
