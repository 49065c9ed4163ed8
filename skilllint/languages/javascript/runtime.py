"""The parts of JavaScript's runtimes that need more than an entry in the catalogue."""

from skilllint.engine.domain.values import Arguments, Native, Value, join
from skilllint.engine.interpreter.functions import closures_in, listen
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import SKILL_ROOT, UNKNOWN


def argv(m: Machine, arguments: Arguments) -> Value:
    script = () if m.frame.source.origin else (f"{SKILL_ROOT}/{m.process.path}",)  # `node -e` has no script's name
    return m.state.new_list((UNKNOWN, *script, *m.process.argv.items))


def promise(m: Machine, arguments: Arguments) -> Value:
    """A promise is held as whatever its function resolves it with."""
    settled: list[Value] = []

    def resolve(arguments: Arguments) -> Value:
        settled.append(m.state.settled(arguments.at(0), m.state.checks))
        return None

    for closure in closures_in(arguments.at(0), 0):
        listen(m, closure, Arguments((Native(resolve), Native(lambda _: None))))
        if [parameter.name[:1] for parameter in closure.function.parameters[:1]] == ["_"]:
            return None  # it can only fail, as a time limit does
    return join(settled or [UNKNOWN])
