"""Code that we didn't follow is not harmless.

Functions and objects are values, and the interpreter follows them wherever it can. So the only way for one to be used
unseen is to *escape*: to be handed to a library, stored in something that we have lost, thrown, or put through an
operation whose result is only text. Each of those is noted. What never escaped and was never called is unreachable,
unless the script uses reflection.

When the script has been followed, what escaped is judged. A function is followed as if it were called, and what it
would change is opaque, since we don't know that it runs. A method that was called on an unknown value is held against
each object that escaped, because the value may be that object.
"""

from collections.abc import Callable, Iterator
from functools import partial

from skilllint.catalogue.apis import acts, library, listed_member
from skilllint.catalogue.roles import NETWORK_ROLES
from skilllint.engine.domain.values import Api, Arguments, Closure, Record, join, objects_in
from skilllint.engine.effects.programs import finish
from skilllint.engine.interpreter.fixpoints import may_go_again
from skilllint.engine.interpreter.functions import bound, call_later, closures_in, listen
from skilllint.engine.interpreter.library import below, name_of_call
from skilllint.engine.interpreter.lineage import lineage
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.vocabulary import vocabulary_of
from skilllint.model.facts import EffectKind


def hand_over(m: Machine, library: str, arguments: Arguments, *, is_modelled: bool) -> None:
    """Note what a call gives to a library. A model follows objects, but may pass over a function or an option."""
    objects = objects_in(*arguments.positional, *arguments.keywords.values())
    if not objects:
        return
    escapes, calls_methods = m.escapes, not m.vocabulary.says("plain-libraries", library)
    if not is_modelled:
        escapes.holders.add(library)
        escapes.lose(*(each for each in objects if not isinstance(each, Closure)))
    by_name = objects_in(*arguments.keywords.values()) if is_modelled else []
    for held in objects:
        if isinstance(held, Closure):
            _suspect_if_uncalled(m, held, "is handed to a library")
        elif not isinstance(held, Record):
            continue
        elif held.kind == "module":
            for closure in closures_in(join(held.values())):
                _suspect_if_uncalled(m, closure, "is in a module that is handed to a library")
        elif (calls_methods and (held.kind == "class" or not is_modelled)) or (is_modelled and held in by_name):
            _hand_over_methods(m, held)


def _suspect_if_uncalled(m: Machine, closure: Closure, reason: str) -> None:
    m.escapes.suspects.setdefault((closure.key, None), (closure, reason))


def _hand_over_methods(m: Machine, held: Record) -> None:
    instance = Record("instance", m.state, (held,)) if held.kind == "class" else held
    ancestors = lineage(instance)
    # A class that extends the library's own is made to be called by it, as a server's handler is.
    is_framework = any(
        isinstance(each, Api) and not m.vocabulary.says("plain-bases", each.module) for each in ancestors
    )
    for method in _methods(instance):
        if is_framework:
            call_later(m, method)
        else:
            m.escapes.suspects.setdefault(method.key, (method, "belongs to an object that is handed to a library"))


def _methods(instance: Record, name: str = "") -> list[Closure]:
    owners = [each for each in lineage(instance) if isinstance(each, Record)]
    held = [cell.held for owner in owners for key, cell in owner.make_all().items() if key == name or not name]
    return [bound(closure, instance) for value in held for closure in closures_in(value, 0)]


def note_lost_call(m: Machine, name: str) -> None:
    """A method that was taken for a plain value's, though the receiver may be an object that escaped."""
    m.escapes.calls.setdefault(name, {})[m.place] = None


def judge_escapes(m: Machine) -> None:
    """Following one suspect may let more escape, so this goes on until there is nothing new."""
    done: set[object] = set()
    while waiting := [(key, judge) for key, judge in _doubts(m) if key not in done]:
        for key, judge in waiting:
            done.add(key)
            m.state.stopped = False
            judge()


def _doubts(m: Machine) -> Iterator[tuple[object, Callable[[], None]]]:
    escapes, functions, opened = m.escapes, m.functions, set()
    while held_now := [each for each in escapes.objects.values() if isinstance(each, Record) and each not in opened]:
        opened.update(held_now)  # an object takes its fields with it
        escapes.lose(*(field for each in held_now if each.kind == "instance" for field in each.values()))
    for key, (closure, reason) in escapes.suspects.items():
        if key == closure.key or closure.key not in functions.called:
            yield key, partial(_follow_in_doubt, m, closure, reason)
    for module in functions.captured if escapes.reflection else ():
        module.make_all()
    for key, closure in functions.defined.items() if escapes.reflection else ():
        if key not in functions.called:
            yield (
                key,
                partial(_follow_in_doubt, m, closure, f"can be found through `{escapes.reflection}`"),
            )
    for kind, held in escapes.objects.items():
        if isinstance(held, Record):
            own = {name for owner in lineage(held) if isinstance(owner, Record) for name in owner.make_all()}
            for name in filter(own.__contains__, escapes.calls):
                for method in _methods(held, name):
                    reason = "may be called on an object that can't be traced"
                    yield (method.key, name), partial(_follow_in_doubt, m, method, reason)
        elif isinstance(held, Api) and (held.called or not held.path or _is_class(held)):
            for name, sites in escapes.calls.items():
                yield (kind, name, len(sites)), partial(_judge_library_calls, m, held, name)


def _follow_in_doubt(m: Machine, closure: Closure, reason: str) -> None:
    if not may_go_again(m):
        return
    name = closure.function.name
    m.context.doubt = f"`{name}` {reason}" if name else f"its function {reason}"
    m.budget.again += 1
    listen(m, closure, Arguments())
    finish(m)
    m.budget.again -= 1
    m.context.doubt = ""


def _judge_library_calls(m: Machine, api: Api, name: str) -> None:
    method = below(api, name)
    places = list(m.escapes.calls[name])
    acting = {each for each in {place.source.language for place in places} if _may_act(m, each, method)}
    for place in (place for place in places if place.source.language in acting):
        with m.entering(place.source, m.frame.scope, m.frame.argv):
            m.at = place.at
            what = f"`.{name}` may be `{name_of_call(method)}`, on an object that can't be traced"
            m.effect(EffectKind.OPAQUE, "." + name, what)


def _is_class(api: Api) -> bool:
    """By its name. A constant such as `PIPE` has no methods, and a library that gets a class may make objects of it."""
    name = api.path.rpartition(".")[2]
    return name[:1].isupper() and not name.isupper()


def _may_act(m: Machine, language: str, method: Api) -> bool:
    known = library(m.world.catalogue, vocabulary_of(language).apis, method.module)
    if not (entry := listed_member(known, method.path) if known else None):
        return False
    roles = set(entry.get("args", {}).values())
    return acts(entry) or entry.get("effect") == "opaque" or "network" in entry or not NETWORK_ROLES.isdisjoint(roles)
