"""Giving a function's parameters the values that a call passes."""

from skilllint.engine import ir
from skilllint.engine.domain.values import REST, Arguments, Closure, Stretch, Value, item_at, join, many, options
from skilllint.engine.machine.contents import dropping, element_at, is_exact
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import UNKNOWN


def bind_parameters(m: Machine, closure: Closure, arguments: Arguments, missing: Value) -> None:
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
        elif position < len(positional) and is_exact(positional) and not parameter.default:
            value = item_at(positional, position)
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
    given = [value for value in maybe if value is not None]
    return join(
        given
        if given and not parameter.default and m.language.semantics.nothing_is_a_value
        else [*given, _absent(m, closure, parameter, missing)]
    )


def _absent(m: Machine, closure: Closure, parameter: ir.Parameter, missing: Value) -> Value:
    if binder := m.functions.binders.get(closure.key):
        return binder.declared.get(parameter.name) or binder.otherwise(parameter)
    default = closure.defaults.get(parameter.name)
    if parameter.default and parameter.name not in closure.defaults:
        default = m.run(parameter.default)
    if parameter.default is None and m.language.semantics.nothing_is_a_value:
        return missing or UNKNOWN  # the real call can't leave it out, so we have missed what it passes
    return (
        join([default, missing])
        if missing is not None and parameter.default
        else default
        if parameter.default
        else missing
    )
