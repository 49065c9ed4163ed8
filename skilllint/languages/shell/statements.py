"""Runs the shell's own statements."""

from functools import partial

from skilllint.engine import ir
from skilllint.engine.domain.spelling import Line, reworded, texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import MAYBE, Arguments, Closure, Items, Truth, Value, elements, options
from skilllint.engine.effects.commands import as_items, note_command, run_line, spelt_lines
from skilllint.engine.effects.files import remember
from skilllint.engine.effects.programs import isolated, run_here
from skilllint.engine.interpreter.functions import call_closure, closures_in
from skilllint.engine.interpreter.listeners import catch_up
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import evaluated
from skilllint.languages.shell.assignments import assigned
from skilllint.languages.shell.builtins import BUILTINS, LAST_PIPE
from skilllint.languages.shell.flags import flag_test
from skilllint.languages.shell.splitting import expand_words
from skilllint.languages.shell.variables import assign, read_variable
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, NUMBER, SCRATCH, UNKNOWN, VARIABLE, is_known
from skilllint.model.languages import interpreter_of

_PRINTING = ("echo", "printf")
_PREFIXES = ("time", "coproc")
_CALLED_BY_BASH = "command_not_found_handle"


def script(m: Machine, node: nodes.Script) -> Value:
    m.budget.spend(len(node.statements))
    status: Value = True
    for statement in node.statements:
        status = m.run(statement)
        if m.state.stopped:
            break
        if m.state.stirred:
            catch_up(m)
        m.process.last_status = status if isinstance(status, bool | Truth) else MAYBE
        if m.process.stops_on_error and not m.context.testing and not isinstance(statement, ir.And | ir.Not | ir.If):
            m.state.assume(truth_of(m.process.last_status).true)
    return status


def simple(m: Machine, node: nodes.Simple) -> Value:
    words = expand_words(m, node.words)
    if not node.assignments:
        return _run_words(m, node, words)
    variables = {each.name: assigned(m, each) for each in node.assignments}
    frame, outer = m.frame, m.frame.scope
    if any(m.process.functions.get(name) for head in elements(words[:1]) for name in texts(head)):
        frame.scope = m.state.record(variables, "block")  # a function sees them in place of the shell's own
        frame.scope.parents = (outer,)
    with m.environment(variables):
        status = _run_words(m, node, words)
    frame.scope = outer
    return status


def _run_words(m: Machine, node: nodes.Simple, words: Items) -> Value:
    if m.state.stopped or not words:
        return True
    m.at = node.at
    head = words[0]
    if isinstance(head, str) and (function := m.process.functions.get(head)) is not None:
        return _call(m, function, head, words[1:])
    if head in _PRINTING and not m.process.out and "-v" not in words[1:2] and _is_unremarkable(m):
        m.show(elements(words))
        return True
    status = m.each(spelt_lines(m, words), lambda line: _run_line(m, line))
    if len(node.words) == 1 and (variable := nodes.sole_variable(node.words[0])):  # `$ok || exit`
        flag = flag_test(m, variable.name, read_variable(m, variable), lambda text: text != "false")
        return flag if flag.true or flag.false else status
    return status


def _is_unremarkable(m: Machine) -> bool:
    """Whether printing here would tell us nothing new. A command line outside any file has all its commands listed."""
    return bool(m.context.branching) or (m.found.acted and not m.frame.source.origin)


def _call(m: Machine, function: Value, name: str, arguments: Items) -> Value:
    m.found.acted |= not (m.process.out or m.frame.closure)
    callees: list[Closure | None] = list(closures_in(function, 0))
    if None in options(function) and m.world.catalogue.command(name):
        callees.append(None)  # it is defined only where the real command is missing

    def call(closure: Closure | None) -> Value:
        if closure:
            return call_closure(m, closure, Arguments(arguments))
        return m.each(spelt_lines(m, (name, *arguments)), lambda line: run_line(m, line, m.process.stdin))

    return m.each(callees, call)


def _run_line(m: Machine, line: Line) -> Value:
    head, functions = line[0], m.process.functions
    if (function := functions.get(head)) is not None:
        return _call(m, function, head, as_items(m, line[1:]))
    if head in _PREFIXES and line[1:]:
        return _run_line(m, line[1 + (line[1] == "-p") :] or ("true",))
    if builtin := BUILTINS.get(head):
        if head != "kill":
            note_command(m, line, external=False, known=True)
        return builtin(m, line[1:])
    if not head:
        return False
    if not is_known(head) and not VARIABLE.fullmatch(head) and "/" not in head:
        glob = HOLE.sub("*", head)
        reachable = [name for name in functions.cells if fnmatchcase(name, glob)]
        if reachable and glob.strip("*"):  # `cmd_$1`
            return m.each(reachable, lambda name: _call(m, functions.get(name), name, as_items(m, line[1:])))
        for name in reachable:
            _may_call(m, functions.get(name), as_items(m, line[1:]))
    return run_line(m, line, m.process.stdin)


def _may_call(m: Machine, function: Value, arguments: Items) -> None:
    for closure in closures_in(function, 0):

        def call(closure: Closure = closure) -> None:
            if closure.key not in m.functions.called:
                isolated(m, lambda: call_closure(m, closure, Arguments(arguments)))

        m.process.deferred.setdefault(closure.key, call)


def pipeline(m: Machine, node: nodes.Pipeline) -> Value:
    process, stdin = m.process, m.process.stdin
    *earlier, last = node.stages
    for stage in earlier:
        process.stdin = isolated(m, partial(m.run, stage), capture=True)[1]
    if earlier and _may_end_pipes_itself(m):
        status = m.each([False, True], lambda here: m.run(last) if here else isolated(m, partial(m.run, last))[0])
    else:
        status = isolated(m, partial(m.run, last))[0]
    process.stdin = stdin
    return status


def _may_end_pipes_itself(m: Machine) -> bool:
    """Whether the last command of a pipeline may run in this shell, so that what it assigns stays."""
    source = m.frame.source
    shell = interpreter_of(source.first_line) or source.path.rpartition(".")[2]
    return shell in ("zsh", "ksh") or LAST_PIPE in m.process.scope.cells


def capture(m: Machine, node: nodes.Capture) -> Value:
    testing, m.context.testing = (
        m.context.testing,
        m.context.testing + (not node.as_file),
    )  # `set -e` is off in a substitution
    m.process.substitution_status, output = isolated(m, lambda: m.run(node.body), capture=True)
    m.context.testing = testing
    if not node.as_file:
        return reworded(output, lambda text: text.rstrip("\n"))
    path = f"{SCRATCH}/fd{m.serial(node.at)}"
    remember(m, path, output)
    return path


def arithmetic(m: Machine, node: nodes.Arithmetic) -> Value:
    for operand in node.inner:
        value = m.run(operand)
        m.at = node.at
        evaluated(m, value)
    for name in node.assigned:
        assign(m, name, NUMBER)
    return NUMBER


def listed_words(m: Machine, node: nodes.Words) -> Value:
    return m.state.new_list(expand_words(m, node.words))


def definition(m: Machine, node: nodes.Definition) -> Value:
    m.state.set(m.process.functions.cell(node.name), m.run(node.function))
    if node.name == _CALLED_BY_BASH:
        _may_call(m, m.process.functions.get(node.name), (UNKNOWN,))
    return True


def evaluate(m: Machine, node: nodes.Evaluate) -> Value:
    m.at = node.at
    return run_here(m, node.code, "shell", "$(…)")
