"""Calling the script's own functions. Each call is followed with the values that it passes."""

from collections.abc import Iterator

from skilllint.engine import ir
from skilllint.engine.domain.state import GONE
from skilllint.engine.domain.values import (
    MAYBE,
    REST,
    Arguments,
    Closure,
    Record,
    Row,
    Run,
    Value,
    either,
    elements,
    item_at,
    many,
    marks,
    options,
)
from skilllint.engine.interpreter.contents import dropping, element_at
from skilllint.engine.interpreter.machine import Frame, Machine
from skilllint.engine.interpreter.summaries import remembered
from skilllint.model.facts import Channel
from skilllint.model.holes import CHECKED, NUMBER, UNKNOWN

_SHORT = 120  # bytes
_NUMBERS = ("int", "float")
_TEXT_TYPES = ("str", "Path", "Any", "list", "List")


def key_of(closure: Closure) -> int:
    return closure.function.at.id


def call_closure(m: Machine, closure: Closure, arguments: Arguments, missing: Value = None) -> Value:
    """`missing` is given to parameters that the call leaves out, when the real caller is a library."""
    running = _times_running(m.frame, closure) if key_of(closure) in m.called else 0
    if running > 1 or (running and not _has_news(arguments)):
        return m.derived("recursion", UNKNOWN, *elements(arguments.positional))
    m.spend(1)
    m.called[key_of(closure)] = closure
    # A shell function depends on its caller's variables and streams. A short one costs less to follow than to look up.
    start, end = closure.function.at.byte_range
    if closure.source.language == "shell" or end - start < _SHORT or missing not in (None, UNKNOWN):
        return _follow(m, closure, arguments, missing)
    return remembered(m, closure, arguments, lambda given: _follow(m, closure, given, missing))


def _follow(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> Value:
    is_shell = closure.source.language == "shell"
    # A shell function sees its caller's variables; any other sees those where it was written.
    scope = Record("function", m.state.clock, (m.frame.scope if is_shell else closure.scope,))
    argv = m.state.row((*arguments.positional, *([many(missing)] if missing else []))) if is_shell else m.process.argv
    with m.entering(closure.source, scope, argv, closure) as frame:
        returns = frame.jumps["return"] = m.target()
        m.at = closure.function.at
        if not is_shell:
            _bind_parameters(m, closure, arguments, missing)
        value = m.run(closure.function.body())
        if not frame.captured:
            for cell in scope.cells.values():
                cell.born = GONE
        value = m.arrive(returns, value if is_shell else None)
    if frame.yielded:
        m.state.stopped = False
        return m.state.row((many(either(frame.yielded)),))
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
    return any(value is True or (isinstance(value, str) and (value.isascii() or marks(value))) for value in given)


def _bind_parameters(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> None:
    function, (positional, keywords) = closure.function, arguments
    if closure.receiver is not None and function.receiver in ("first", "class"):
        positional = (closure.receiver, *positional)
    elif closure.receiver is not None and function.receiver:
        m.frame.scope.cell(function.receiver, closure.receiver)
    for position, parameter in enumerate(function.parameters):
        value: Value
        if parameter.gathers == "*":
            value = m.state.row((*dropping(positional, position), *([many(missing)] if missing else [])))
            positional = ()
        elif parameter.gathers == "**":
            names = {other.name for other in function.parameters}
            value = m.state.record({name: given for name, given in keywords.items() if name not in names})
        else:
            value = _value_for(m, closure, position, Arguments(positional, keywords), missing)
        if parameter.name:
            m.frame.scope.cell(parameter.name, value).writes = 1
        else:
            m.run(ir.Assign(parameter.target, ir.Const(value)))


def _value_for(m: Machine, closure: Closure, position: int, arguments: Arguments, missing: Value) -> Value:
    parameter, (positional, keywords) = closure.function.parameters[position], arguments
    is_spread = Run in map(type, positional[: position + 1])
    if position < len(positional) and not is_spread:
        value = item_at(positional, position)
        if parameter.default and closure.source.language != "python" and None in options(value):
            return either([value, m.run(parameter.default)])  # `undefined` stands for "not given"
        return value
    named = keywords.get(parameter.name)
    if parameter.name in keywords and (named is None or None not in options(named)):
        return named
    # It may come from a spread list or dict, or be left out.
    maybe = [element_at(m, positional, position) if is_spread else None, named, keywords.get(REST)]
    return either([*(value for value in maybe if value is not None), _absent(m, closure, parameter, missing)])


def _absent(m: Machine, closure: Closure, parameter: ir.Parameter, missing: Value) -> Value:
    if (declared := m.cli_options.get(key_of(closure))) is not None:
        return declared.get(parameter.name) or _from_command_line(m, parameter)
    default = m.run(parameter.default) if parameter.default else None
    return either([value for value in (default, missing) if value is not None])


def _from_command_line(m: Machine, parameter: ir.Parameter) -> Value:
    """What typer makes of a parameter: its annotation says what it lets through."""
    kinds = "".join(char if char.isalnum() else " " for char in parameter.annotation.partition(",")[0]).split()
    if "bool" in kinds:
        return MAYBE
    if any(kind in _NUMBERS for kind in kinds):
        return NUMBER
    if kinds and not any(kind in _TEXT_TYPES for kind in kinds):
        return CHECKED
    return command_line_argument(m, parameter.name)


def command_line_argument(m: Machine, name: str, label: str = "") -> Value:
    """The value of an option that a library parses."""
    carried = marks(m.process.argv)
    if not carried:
        return UNKNOWN
    if carried[0] in m.arguments and m.arguments[carried[0]].whole:
        m.input(Channel.ARGV, name)
        return m.arguments.child(carried[0], "." + name, m.place, label or name)
    return m.derived("." + name, m.process.argv)


def call_back(m: Machine, closure: Closure, arguments: Arguments, missing: Value = UNKNOWN) -> Value:
    """Follow a function that someone else may or may not call."""

    def maybe(called: bool) -> Value:
        return call_closure(m, closure, arguments, missing) if called else None

    m.branching += 1
    value = m.each((True, False), maybe)
    m.branching -= 1
    return either([option for option in options(value) if option is not None])


def call_later(m: Machine, closure: Closure, *, again: bool = False) -> None:
    """Follow a function at the script's end, if nothing has called it by then."""

    def call() -> None:
        if again or key_of(closure) not in m.called:
            call_back(m, closure, Arguments())

    m.process.deferred.setdefault(key_of(closure), call)


def closures_in(value: Value, depth: int = 2) -> Iterator[Closure]:
    for option in options(value):
        if isinstance(option, Closure):
            yield option
        elif depth and isinstance(option, Row):
            for element in elements(option.items):
                yield from closures_in(element, depth - 1)
        elif depth == 2 and isinstance(option, Record) and option.kind == "class" and option.parents:
            # A library that is given a class, as a server is its handler, makes an object and calls its methods.
            instance = Record("instance", option.born, (option,))
            yield from (bound(method, instance) for field in option.values() for method in closures_in(field, 0))
        elif depth and isinstance(option, Record) and option.kind == "data":
            for field in option.values():
                yield from closures_in(field, depth - 1)


def bound(closure: Closure, receiver: Value) -> Closure:
    if not closure.function.receiver or closure.receiver is not None:
        return closure
    return Closure(closure.function, closure.scope, closure.source, receiver, closure.owner)
