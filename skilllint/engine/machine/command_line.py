"""The script's own command line, as a library shows it."""

from skilllint.engine.domain.values import (
    List,
    Stretch,
    Value,
    taint,
)
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import Channel
from skilllint.model.holes import UNKNOWN


def own_command_line(m: Machine, *start: str) -> List:
    """The list through which a script sees its arguments, after these words. What it takes off stays off."""
    process = m.process
    if start not in process.command_lines:
        process.command_lines[start] = List(Stretch(((*start, *process.argv.items),)), m.state, process.argv.born)
    return process.command_lines[start]


def command_line_argument(m: Machine, name: str, label: str = "") -> Value:
    """The value of an option that a library parses."""
    carried = taint(m.process.argv)
    if not carried:
        return UNKNOWN
    if carried[0] in m.arguments and m.arguments[carried[0]].whole:
        m.input(Channel.ARGV, name)
        return m.arguments.child(carried[0], "." + name, m.place, label or name)
    return m.derived("." + name, m.process.argv)
