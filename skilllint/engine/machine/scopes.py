"""Looking names up, and binding them."""

from skilllint.catalogue.credentials import is_token_variable
from skilllint.engine import ir
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.scratch import scratch_data
from skilllint.engine.domain.values import Choice, Record, Value, join, options
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Channel, EffectKind, Exposure
from skilllint.model.holes import ARGUMENT, ENVIRONMENT, TEMP_FOLDER

_MODULE = ir.Binding.MODULE  # an enumeration's member is slow to look up
# The steps that take a word of the command line, or the value from `--name=value`.
_TAKING = (*"0123456789?*#[", "split", "replace", "trim")


def enclosing(scope: Record) -> Record | None:
    outer = None if scope.kind == "module" else scope.parents[0]
    return outer if isinstance(outer, Record) else None


def find(m: Machine, name: str) -> Cell[Value] | None:
    scope: Value = m.frame.scope
    while type(scope) is Record:
        if name in scope.slots:
            return scope.slots[name]
        if (scope.unmade or scope.born < m.state.since) and (cell := scope.find(name)):  # that logs a missing name
            return cell
        scope = None if scope.kind == "module" else scope.parents[0]
    return None


def cell_of(m: Machine, node: ir.Name) -> Cell[Value] | None:
    return module_of(m.frame.scope).find(node.name) if node.binding is _MODULE else find(m, node.name)


def is_stable_name(m: Machine, name: str) -> bool:
    """Whether the variable is the running function's own and was set just once, so that we have missed no change."""
    if name == ir.MODULE_NAME:
        return True
    scope: Record | None = m.frame.scope
    while scope and name not in scope.slots:
        scope = enclosing(scope) if scope.kind == "block" else None
    return scope is not None and m.frame.closure is not None and scope.slots[name].writes <= 1


def from_environment(m: Machine, name: str) -> Value:
    cell = m.process.env.find(name)
    value = cell.value if cell else _inherited(name)
    if value == ENVIRONMENT and name.isidentifier():
        value = m.origins.variable(name)
        if is_token_variable(name):
            m.expose(Exposure.USED, f"${name}")
    if name == m.world.provisions.argument_variable and value in m.arguments:
        m.input(Channel.VARIABLE)
    return value


def _inherited(name: str) -> str:
    return TEMP_FOLDER if name in scratch_data()["temp-variables"] else ENVIRONMENT


def set_environment(m: Machine, name: str, value: Value, *, surely: bool = True) -> None:
    """None takes the variable away, which leaves the commands to do as the operator has set them up."""
    cell = m.process.env.cell(name, _inherited(name))
    given = [_inherited(name) if each is None else each for each in options(value)]
    m.state.set(cell, join(given if surely else [cell.value, *given]))


def doubt_chosen_variable(m: Machine, name: Value) -> None:
    """Whoever chooses the name of a variable of the environment can make any later command load code."""
    if any(map(ARGUMENT.match, m.spell(name))):
        m.effect(EffectKind.OPAQUE, "the environment", "an argument names a variable that is set for later commands")


def module_of(scope: Record) -> Record:
    while outer := enclosing(scope):
        scope = outer
    return scope


def home(m: Machine, name: str, binding: ir.Binding) -> Record:
    scope = m.frame.scope
    if binding is ir.Binding.FUNCTION:
        while scope.kind == "block" and (outer := enclosing(scope)):
            scope = outer
    elif binding is ir.Binding.MODULE:
        scope = module_of(scope)
    elif binding is ir.Binding.NEAREST:
        while name not in scope.slots and (outer := enclosing(scope)):
            scope = outer
    return scope


def bind(m: Machine, cell: Cell[Value], value: Value) -> None:
    cell.writes += 1
    m.state.set(cell, value)


def named(m: Machine, value: Value, label: str) -> Value:
    """A loop that parses options takes each value from the same place, so the variable it goes to tells them apart."""
    if not m.frame.looping or "\0" in label:  # the second is a name of our own
        return value
    if type(value) is not Choice and value not in m.arguments:
        return value

    def rename(option: Value) -> Value:
        if not (isinstance(option, str) and option in m.arguments):
            return option
        argument = m.arguments[option]
        steps = m.arguments.steps(option)
        if argument.channel is not Channel.ARGV or not steps or not all(step.startswith(_TAKING) for step in steps):
            return option
        allowed = m.allowed(option)
        renamed = m.arguments.renamed(m.arguments.base(option), label, m.place)
        return renamed if allowed is None else m.arguments.narrowed(renamed, allowed)

    return join([rename(option) for option in options(value)])
