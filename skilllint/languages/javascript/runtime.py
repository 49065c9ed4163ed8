"""The parts of JavaScript's runtimes that need more than an entry in the catalogue."""

from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import NO_CHECKS, Arguments, Native, Pattern, Value, join, options
from skilllint.engine.effects.matching import pattern_test
from skilllint.engine.interpreter.functions import closures_in, listen
from skilllint.engine.interpreter.models.functions import MODELS
from skilllint.engine.machine.command_line import own_command_line
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import SKILL_ROOT, UNKNOWN


def argv(m: Machine, arguments: Arguments) -> Value:
    script = () if m.frame.source.origin else (f"{SKILL_ROOT}/{m.process.path}",)  # `node -e` has no script's name
    return own_command_line(m, UNKNOWN, *script)


def regex(m: Machine, arguments: Arguments) -> Value:
    """Without the flag `g`, a replacement takes only the first match."""
    everywhere = arguments.at(1) is not None and all("g" in flags for flags in texts(arguments.at(1)))
    made = options(MODELS["regex"](m, arguments))
    return join([Pattern(each.text, everywhere) for each in made if isinstance(each, Pattern)])


def asserted(m: Machine, arguments: Arguments) -> Value:
    m.state.assume(truth_of(arguments.at(0)).true or NO_CHECKS)
    return None


def asserted_match(m: Machine, arguments: Arguments) -> Value:
    return asserted(m, Arguments((pattern_test(m, arguments.at(1), arguments.at(0)),)))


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
