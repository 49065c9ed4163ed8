"""What a script asks its own process for: the environment, the command line and standard input."""

from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.values import (
    REST,
    Arguments,
    Record,
    Value,
    join,
)
from skilllint.engine.effects.secret_steps import whole_environment
from skilllint.engine.interpreter.models import collections
from skilllint.engine.interpreter.models.methods import RECORD
from skilllint.engine.machine.command_line import own_command_line
from skilllint.engine.machine.contents import is_whole_input, keys_of
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import doubt_chosen_variable, from_environment, set_environment
from skilllint.model.facts import Channel
from skilllint.model.holes import SKILL_ROOT, UNKNOWN


def getenv(m: Machine, arguments: Arguments) -> Value:
    found = [from_environment(m, name) for name in texts(arguments.at(0))]
    default = arguments.at(1) or arguments.keywords.get("default")
    return join([default, *found] if default else found)


def environment_table(m: Machine, arguments: Arguments) -> Value:
    """Its one field has a name that no lookup finds, so only a copy or a walk of the whole takes that along."""
    environment = Record("environment", m.state)
    environment.cell(UNKNOWN, whole_environment(m))
    return environment


def environment_method(m: Machine, environment: Record, name: str, arguments: Arguments) -> Value:
    operation = m.vocabulary.record.get(name)
    if operation == "set-default":
        collections.set_field(m, environment, arguments, surely=False)
    if operation in ("get", "set-default"):
        return getenv(m, arguments)
    if operation == "take":
        taken = getenv(m, arguments)
        putenv(m, Arguments((arguments.at(0),)))
        return taken
    if operation == "clear":
        putenv(m, Arguments((UNKNOWN,)))
    if operation in ("copy", "keys", "values", "entries", "update"):
        return RECORD[operation](m, environment, arguments)
    return m.state.record({})


def putenv(m: Machine, arguments: Arguments) -> Value:
    """Without a value, it takes the variable away. If we don't know which, that may be any that the script has set."""
    names, value = keys_of(m, arguments.at(0)), arguments.at(1)
    if value is not None:
        doubt_chosen_variable(m, arguments.at(0))
    for name in list(m.process.env.cells) if REST in names and value is None else names:
        set_environment(m, name, value, surely=names == [name])
    return None


def argv(m: Machine, arguments: Arguments) -> Value:
    return own_command_line(m, f"{SKILL_ROOT}/{m.process.path}")


def standard_input(m: Machine, arguments: Arguments) -> Value:
    if m.process.stdin in m.arguments:
        m.input(Channel.STDIN)
    return m.process.stdin


def next_line(m: Machine, arguments: Arguments) -> Value:
    """Each call reads another, and a guard on one says nothing of the next."""
    stdin = standard_input(m, arguments)
    if isinstance(stdin, str) and is_whole_input(m, stdin):
        return m.arguments.root(m.arguments[stdin].channel, m.arguments[stdin].label, m.serial(m.at))
    return stdin
