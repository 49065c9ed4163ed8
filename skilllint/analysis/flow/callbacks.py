"""Functions that a script hands to a library. We assume that the library calls them."""

from skilllint.analysis.flow import ir
from skilllint.analysis.flow.collections import each_of, items_of
from skilllint.analysis.flow.functions import call_back, call_later, closures_in
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.values import Api, Arguments, Items, Value, either, elements, many, options


def run_callbacks(m: Machine, calls: str, arguments: Arguments, result: Value) -> Value:
    """Follow each function among the arguments.

    `calls` is the entry's word on what it passes them: "each" for elements of the arguments that follow, "rest" for
    those arguments themselves. Without it, their parameters get the call's own result, as a page or a response.
    """
    positional, keywords = arguments
    returned: list[Value] = []
    for place, item in (*enumerate(positional), *keywords.items()):
        if isinstance(item, str | int | None):
            continue
        value = either(elements((item,)))
        closures = list(closures_in(value))
        is_callee = calls and not returned and (place == "target" or isinstance(place, int))
        handed = [option for option in options(value) if isinstance(option, Api)] if is_callee else []
        if not closures and not handed:
            continue
        given = _given(m, calls, positional[place + 1 :] if isinstance(place, int) else (), arguments)
        for api in handed:
            returned.append(
                m.run(ir.Call(ir.Const(api), [ir.Spread(ir.Const(m.state.row(given.positional)))], [], m.at))
            )
        for closure in closures:
            returned.append(call_back(m, closure, given, None if given.positional else result))
            if closure.function.name and not given.positional:
                call_later(m, closure, again=True)  # a handler sees the variables as they are later on
    if not calls or not returned:
        return result
    return m.state.row((many(either(returned)),)) if calls == "each" else either([result, *returned])


def _given(m: Machine, calls: str, following: Items, arguments: Arguments) -> Arguments:
    if "args" in arguments.keywords:
        return Arguments(items_of(m, arguments.keywords["args"]))
    if calls == "each":
        return Arguments(tuple(each_of(m, value) for value in elements(following)))
    return Arguments(following, arguments.keywords) if calls == "rest" else Arguments()
