"""Libraries that parse a command line and that we don't take apart, or that call a function with what they parsed."""

from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.values import MAYBE, Arguments, Closure, Native, Record, Value, elements, taint
from skilllint.engine.interpreter.functions import call_later, closures_in
from skilllint.engine.machine.command_line import command_line_argument
from skilllint.engine.machine.history import Binder
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Channel, EffectKind
from skilllint.model.holes import CHECKED, NUMBER, UNKNOWN

_NUMBERS = ("int", "float")
_TEXT_TYPES = ("str", "Path", "Any", "list", "List")


def parsed_argv(m: Machine, arguments: Arguments) -> Value:
    """A parser whose result we don't take apart: any part of it is an argument."""
    m.input(Channel.ARGV, "*")
    return taint(m.process.argv)[:1] or UNKNOWN


def cli_command(m: Machine, arguments: Arguments) -> Value:
    """Makes a function's parameters the command line's, as a decorator or a call."""
    found = [closure for value in elements(arguments.positional) for closure in closures_in(value)]
    for value in elements(arguments.positional):
        if isinstance(value, Record) and value.kind != "data":
            found += [closure for field in value.values() for closure in closures_in(field, 0)]
    for closure in found:
        binder_of(m, closure)
        m.found.acted = True
        call_later(m, closure)
    return found[0] if found else Native(partial(cli_command, m))


def binder_of(m: Machine, closure: Closure) -> Binder:
    return m.functions.binders.setdefault(closure.key, Binder({}, partial(_from_command_line, m)))


def _from_command_line(m: Machine, parameter: ir.Parameter) -> Value:
    """A parameter's annotation says what it lets through."""
    kinds = "".join(char if char.isalnum() else " " for char in parameter.annotation.partition(",")[0]).split()
    if any(m.vocabulary.says("written-files", kind) for kind in kinds):
        m.effect(EffectKind.WRITE, parameter.name, f"`{parameter.name}` is a file that is opened for writing")
    if "bool" in kinds:
        return MAYBE
    if any(kind in _NUMBERS for kind in kinds):
        return NUMBER
    if kinds and not any(kind in _TEXT_TYPES for kind in kinds):
        return CHECKED
    return command_line_argument(m, parameter.name)
