"""Functions, script blocks and scripts: their parameters, and the guards that those carry.

A call is bound where it is made. The engine then hands the body one value for each parameter, None where it was left
out, and after those `$args` and `$input`.
"""

from skilllint.engine import ir
from skilllint.engine.domain.guards import one_of
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import (
    Arguments,
    Closure,
    Item,
    List,
    Truth,
    Value,
    elements,
    item_at,
    join,
    options,
    taint,
)
from skilllint.engine.machine.command_line import command_line_argument
from skilllint.engine.machine.contents import is_exact, list_of
from skilllint.engine.machine.machine import Machine
from skilllint.engine.source import Source
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.binding import Bound, Flag, Given, Signature, Word, bind_words
from skilllint.languages.powershell.catalogue import common_parameters, is_listed
from skilllint.languages.powershell.dotnet import cast
from skilllint.languages.powershell.patterns import matches
from skilllint.languages.powershell.streams import NULL, any_item, collected, emit, or_null
from skilllint.languages.powershell.variables import SCRIPT, opaque, write
from skilllint.model.holes import NUMBER, UNKNOWN


def _is_switch(parameter: nodes.Parameter) -> bool:
    return "switch" in parameter.types or "switchparameter" in parameter.types


def _signature(parameters: list[nodes.Parameter]) -> Signature:
    names = {alias: each.variable.name for each in parameters for alias in (*each.aliases, each.variable.name)}
    placed = [each for each in parameters if "position" in each.settings]
    ordered = sorted(placed, key=lambda each: each.settings["position"].zfill(4)) or parameters
    positions = [each.variable.name for each in ordered if not _is_switch(each) and not _takes_rest(each)]
    switches = frozenset(each.variable.name for each in parameters if _is_switch(each))
    if not any(each.settings for each in parameters):
        return Signature(names, switches, positions)
    common = common_parameters()
    return Signature({**common.names, **names}, switches | common.switches, positions, common.common)


def _takes_rest(parameter: nodes.Parameter) -> bool:
    return "valuefromremainingarguments" in parameter.settings


def _arguments(m: Machine, body: ir.Expr, words: Given, piped: Value) -> tuple[Value, ...]:
    parameters = body.parameters if isinstance(body, nodes.Body) else []
    bound = bind_words(_signature(parameters), words)
    rest = m.state.new_list(tuple(bound.rest))
    return (*(_passed(m, each, bound, rest, piped) for each in parameters), rest, or_null(piped))


def _passed(m: Machine, parameter: nodes.Parameter, bound: Bound, rest: Value, piped: Value) -> Value:
    value = bound.named.get(parameter.variable.name)
    if value is None and _takes_rest(parameter):
        return rest
    if value is None and piped is not None and "valuefrompipelinebypropertyname" in parameter.settings:
        value = join([any_item(m, piped), UNKNOWN + taint(piped)])
    elif value is None and piped is not None and "valuefrompipeline" in parameter.settings:
        value = any_item(m, piped)
    return value if bound.unseen is None else join([value, bound.unseen])


def call(m: Machine, closure: Closure, words: Given = (), piped: Value = None, *, dotted: bool = False) -> Value:
    """Returns what it outputs. A dotted call shares its caller's variables."""
    at, arguments = m.at, _arguments(m, closure.function.body(), words, piped)
    if not dotted:
        return m.invoke(closure, Arguments(arguments))
    m.budget.spend(1)
    m.functions.called[closure.key] = closure
    with m.entering(closure.source, m.frame.scope, m.state.new_list(arguments)):
        value = m.run(closure.function.body())
    m.at = at
    return value


def as_closure(m: Machine, source: Source, program: ir.Expr, *, dotted: bool) -> Closure:
    """A script that another one calls. Unless it is dotted, it has a scope of its own, and `exit` only leaves it."""
    body = program.body if isinstance(program, nodes.Script) else nodes.Body([], program)

    def run() -> Value:
        if not dotted:
            m.frame.scope.cell(SCRIPT, True)
        outer, m.process.exits = m.process.exits, m.frame.jumps["return"]
        m.run(body.statements)
        m.process.exits = outer
        return None

    whole = nodes.Body(body.parameters, nodes.Computed(run))
    return Closure(ir.Function(source.path, [], lambda: whole, (0, len(source.data))), m.frame.scope, source)


def stage(m: Machine, statements: ir.Expr) -> None:
    """Statements that `return` leaves."""
    frame, outer, returns = m.frame, m.frame.jumps, m.landing()
    frame.jumps = {**outer, "return": returns}
    m.run(statements)
    frame.jumps = outer
    m.arrive(returns, None)


def run_body(m: Machine, node: nodes.Body) -> Value:
    items, count = m.frame.argv.items, len(node.parameters)
    is_ours = len(items) == count + 2 and is_exact(items)  # and not a library's call of a script block
    passed = [item_at(items, index) for index in range(count + 2)]
    if not is_ours:
        passed[count:] = [m.frame.argv, UNKNOWN]
        m.state.set(m.frame.scope.cell("_"), UNKNOWN + taint(*items))
    _enter(m, node.parameters, passed)
    return collected(m, lambda: stage(m, node.statements))


def run_script(m: Machine, node: nodes.Script) -> Value:
    """A file or a command line that the `pwsh` program is started with, or text that is run."""
    frame, parameters = m.frame, node.body.parameters
    if frame.scope.get("args") is None:
        items = m.process.argv.items
        if is_exact(items):
            passed = list(_arguments(m, node.body, [_as_word(each) for each in items], m.process.stdin))
        else:
            passed = [*(_from_command_line(m, each) for each in parameters), m.process.argv, m.process.stdin]
        _enter(m, parameters, passed)
    else:
        _enter(m, parameters, [None] * len(parameters))
    stage(m, node.body.statements)
    return True


def _as_word(item: Item) -> Word:
    if not (isinstance(item, str) and item.lstrip("-")[:1].isalpha() and item.startswith("-")):
        return item
    name, colon, value = item.partition(":")
    return Flag("-" + name.lstrip("-"), (False if value.lower() == "$false" else value) if colon else None)


def _from_command_line(m: Machine, parameter: nodes.Parameter) -> Value:
    m.at = parameter.variable.at
    if _is_switch(parameter):
        return join([True, False])
    written = [each for each in elements(m.process.argv.items) if not taint(each)]
    value = join([command_line_argument(m, parameter.label, f"-{parameter.label}"), *written])
    is_list = _takes_rest(parameter) or any(each.endswith("[]") or each == "array" for each in parameter.types)
    value = list_of(m, value) if is_list else value
    return join([value, None]) if parameter.default else value


def _enter(m: Machine, parameters: list[nodes.Parameter], passed: list[Value]) -> None:
    scope = m.frame.scope
    for name, value in zip(("args", "input"), passed[len(parameters) :], strict=False):
        m.state.set(scope.cell(name), or_null(value))
    for parameter, value in zip(parameters, passed, strict=False):
        m.at = parameter.variable.at
        found = [_validated(m, parameter, each) for each in options(value) if each is not None]
        if None in options(value):  # a default is not validated
            found.append(m.run(parameter.default) if parameter.default else False if _is_switch(parameter) else NULL)
        value = or_null(join(found))
        for kind in parameter.types if value != NULL else ():
            value = cast(m, kind, value)
        write(m, parameter.variable, value)
    if parameters:
        named = {each.variable.name: join([scope.get(each.variable.name), None]) for each in parameters}
        m.state.set(scope.cell("psboundparameters"), m.state.record(named))


def _validated(m: Machine, parameter: nodes.Parameter, value: Value) -> Value:
    """A call that fails validation is skipped and its caller goes on, so only the parameter's own value is narrowed."""
    item = before = any_item(m, value)
    for kind, operands in parameter.validators:
        given = [m.run(each) for each in operands]
        if kind == "validateset" and all(isinstance(each, str | int) for each in given):
            item = _where(m, item, one_of(item, given)) if taint(item) else join([str(each) for each in given])
        elif kind == "validatepattern" and given:
            item = _where(m, item, matches(m, item, given[0]))
        elif kind == "validaterange":
            item = NUMBER
        elif kind == "validatescript" and given and isinstance(given[0], Closure):
            item = _passing(m, item, given[0])
        elif not is_listed("plain-attributes", kind):
            opaque(m, f"[{kind}]", "is an attribute that we don't know")
    return value if item is before else list_of(m, item) if isinstance(value, List) else item


def _where(m: Machine, value: Value, test: Truth) -> Value:
    return m.state.settled(value, {**m.state.checks, **test.true}) if test.true else value


def _passing(m: Machine, item: Value, block: Closure) -> Value:
    def tested() -> Value:
        m.state.set(m.frame.scope.cell("_"), item)
        m.state.assume(truth_of(call(m, block)).true)
        emit(m, m.state.settled(item, m.state.checks))
        return None

    return collected(m, lambda: m.run(ir.If([(ir.UNDECIDED, nodes.Computed(tested))], ir.NOTHING))) or item
