"""Calling the script's own functions. Each call is followed with the values that it passes."""

from collections.abc import Iterator

from skilllint.engine import ir
from skilllint.engine.domain.state import GONE
from skilllint.engine.domain.values import (
    REST,
    Arguments,
    Closure,
    List,
    Record,
    Stretch,
    Value,
    elements,
    item_at,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.interpreter.summaries import remembered
from skilllint.engine.language import Semantics
from skilllint.engine.machine.contents import dropping, element_at
from skilllint.engine.machine.frames import Frame
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN

_SHORT = 120  # bytes


def call_closure(m: Machine, closure: Closure, arguments: Arguments, missing: Value = None) -> Value:
    """`missing` is given to parameters that the call leaves out, when the real caller is a library."""
    running = _times_running(m.frame, closure) if closure.key in m.functions.called else 0
    if running > 1 or (running and not _has_news(arguments)):
        return m.derived("recursion", UNKNOWN, *elements(arguments.positional))
    m.budget.spend(1)
    m.functions.called[closure.key] = closure
    # A command depends on its caller's variables and streams. A short one costs less to follow than to look up.
    start, end = closure.function.at
    if _semantics(m, closure).functions_are_commands or end - start < _SHORT or missing not in (None, UNKNOWN):
        return _follow(m, closure, arguments, missing)
    return remembered(m, closure, arguments, lambda given: _follow(m, closure, given, missing))


def _semantics(m: Machine, closure: Closure) -> Semantics:
    return m.world.language(closure.source.language).semantics


def _follow(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> Value:
    semantics = _semantics(m, closure)
    is_command = semantics.functions_are_commands
    scope = Record("function", m.state, (m.frame.scope if semantics.dynamic_scope else closure.scope,))
    argv = (
        m.state.new_list((*arguments.positional, *([many(missing)] if missing else [])))
        if is_command
        else m.process.argv
    )
    with m.entering(closure.source, scope, argv, closure) as frame:
        returns = frame.jumps["return"] = m.landing()
        m.at = closure.function.at
        if not is_command:
            _bind_parameters(m, closure, arguments, missing)
        value = m.run(closure.function.body())
        if not frame.captured:
            for cell in scope.cells.values():
                cell.born = GONE
        value = m.arrive(returns, value if is_command else None)
    if frame.yielded:
        m.state.stopped = False
        return m.state.new_list((many(join(frame.yielded)),))
    return value


def _times_running(frame: Frame | None, closure: Closure) -> int:
    times = 0
    while frame:
        running = frame.closure
        if running and running.function is closure.function and running.scope is closure.scope:
            times += 1
        frame = frame.caller
    return times


def _has_news(arguments: Arguments) -> bool:
    """A function that calls itself is followed once more, if it passes something that could change what it does."""
    given = [*elements(arguments.positional), *arguments.keywords.values()]
    return any(value is True or (isinstance(value, str) and (value.isascii() or taint(value))) for value in given)


def _bind_parameters(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> None:
    function, (positional, keywords) = closure.function, arguments
    if closure.receiver is not None and function.receiver in ("first", "class"):
        positional = (closure.receiver, *positional)
    elif closure.receiver is not None and function.receiver:
        m.frame.scope.cell(function.receiver, closure.receiver)
    for position, parameter in enumerate(function.parameters):
        value: Value
        if parameter.gathers == "*":
            value = m.state.new_list((*dropping(positional, position), *([many(missing)] if missing else [])))
            positional = ()
        elif parameter.gathers == "**":
            names = {other.name for other in function.parameters}
            value = m.state.record({name: given for name, given in keywords.items() if name not in names})
        else:
            value = _value_for(m, closure, position, Arguments(positional, keywords), missing)
        if parameter.name:
            m.frame.scope.cell(parameter.name, value).writes = 1
        else:
            m.assign(parameter.target, value)


def _value_for(m: Machine, closure: Closure, position: int, arguments: Arguments, missing: Value) -> Value:
    parameter, (positional, keywords) = closure.function.parameters[position], arguments
    is_spread = Stretch in map(type, positional[: position + 1])
    if position < len(positional) and not is_spread:
        value = item_at(positional, position)
        if parameter.default and not m.language.semantics.nothing_is_a_value and None in options(value):
            return join([value, m.run(parameter.default)])  # `undefined` stands for "not given"
        return value
    named = keywords.get(parameter.name)
    if parameter.name in keywords and (named is None or None not in options(named)):
        return named
    # It may come from a spread list or dict, or be left out.
    maybe = [element_at(m, positional, position) if is_spread else None, named, keywords.get(REST)]
    return join([*(value for value in maybe if value is not None), _absent(m, closure, parameter, missing)])


def _absent(m: Machine, closure: Closure, parameter: ir.Parameter, missing: Value) -> Value:
    if binder := m.functions.binders.get(closure.key):
        return binder.declared.get(parameter.name) or binder.otherwise(parameter)
    default = m.run(parameter.default) if parameter.default else None
    return join([value for value in (default, missing) if value is not None])


def call_back(m: Machine, closure: Closure, arguments: Arguments, missing: Value = UNKNOWN) -> Value:
    """Follow a function that someone else may or may not call."""

    def maybe(called: bool) -> Value:
        return call_closure(m, closure, arguments, missing) if called else None

    m.context.branching += 1
    value = m.each((True, False), maybe)
    m.context.branching -= 1
    return join([option for option in options(value) if option is not None])


def call_later(m: Machine, closure: Closure, *, again: bool = False) -> None:
    """Follow a function at the script's end, if nothing has called it by then."""

    def call() -> None:
        if again or closure.key not in m.functions.called:
            call_back(m, closure, Arguments())

    m.process.deferred.setdefault(closure.key, call)


def closures_in(value: Value, depth: int = 2) -> Iterator[Closure]:
    for option in options(value):
        if isinstance(option, Closure):
            yield option
        elif depth and isinstance(option, List):
            for element in elements(option.items):
                yield from closures_in(element, depth - 1)
        elif depth == 2 and isinstance(option, Record) and option.kind == "class" and option.parents:
            # A library that is given a class, as a server is its handler, makes an object and calls its methods.
            instance = Record("instance", option.journal, (option,))
            yield from (bound(method, instance) for field in option.values() for method in closures_in(field, 0))
        elif depth and isinstance(option, Record) and option.kind == "data":
            for field in option.values():
                yield from closures_in(field, depth - 1)


def bound(closure: Closure, receiver: Value) -> Closure:
    if not closure.function.receiver or closure.receiver is not None:
        return closure
    return Closure(closure.function, closure.scope, closure.source, receiver, closure.owner)
