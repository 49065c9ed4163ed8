"""Runs the shell's own statements."""

from functools import lru_cache, partial

from skilllint.engine import ir
from skilllint.engine.domain.spelling import Line, reworded, texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import (
    MAYBE,
    Arguments,
    Closure,
    Items,
    Stretch,
    Truth,
    Value,
    elements,
    join,
    options,
)
from skilllint.engine.effects.commands import as_items, note_command, run_line, spelt_lines
from skilllint.engine.effects.files import remember
from skilllint.engine.effects.programs import isolated, run_here
from skilllint.engine.effects.working_folder import folders, status_of_move
from skilllint.engine.interpreter.functions import call_closure, closures_in
from skilllint.engine.interpreter.listeners import catch_up
from skilllint.engine.machine.machine import Machine
from skilllint.engine.source import Source
from skilllint.languages.shell import nodes
from skilllint.languages.shell.arithmetic import evaluated
from skilllint.languages.shell.assignments import assigned
from skilllint.languages.shell.builtins import BUILTINS, LAST_PIPE, MOVING
from skilllint.languages.shell.flags import flag_test
from skilllint.languages.shell.functions import CALLED_BY_BASH, function_named, function_names, set_function
from skilllint.languages.shell.splitting import expand_words
from skilllint.languages.shell.variables import assign, read_variable
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, NUMBER, SCRATCH, UNKNOWN, VARIABLE, is_known
from skilllint.model.languages import interpreter_of

_PRINTING = ("echo", "printf")
_PREFIXES = ("time", "coproc")
_TESTED = frozenset({ir.And, ir.Not, ir.If, nodes.InFolder})  # whose failure doesn't stop a script


def script(m: Machine, node: nodes.Script) -> Value:
    m.budget.spend(len(node.statements))
    status: Value = True
    state, process = m.state, m.process
    for statement in node.statements:
        status = m.run(statement)
        if state.stopped:
            break
        if state.stirred:
            catch_up(m)
        if type(status) is not Truth:
            process.last_status = status if type(status) is bool else MAYBE
            continue
        process.last_status = status
        is_untested = status.true and not m.context.testing and type(statement) not in _TESTED
        if is_untested and truth_of(process.stops_on_error.value).false is None:
            state.assume(status.true)
    return status


def in_folder(m: Machine, node: nodes.InFolder) -> Value:
    """Where the output is taken, a `cd` that cancels no write counts as working, or `$(cd … && pwd)` might be empty."""
    status = m.run(node.left)

    def go_on(has_worked: bool) -> Value:
        if has_worked:
            m.state.assume(truth_of(status).true)
        return has_worked and m.run(node.right)

    return m.each([True] if status is True and m.process.out else [True, False], go_on)


def simple(m: Machine, node: nodes.Simple) -> Value:
    words = expand_words(m, node.words)
    status = _with_variables(m, node, words) if node.assignments else _run_words(m, node, words)
    if words and nodes.KEEPS_LAST_WORD in m.process.scope.slots and not m.state.stopped:
        assign(m, "_", join(elements(words)) if isinstance(words[-1], Stretch) else words[-1])
    return status


def _with_variables(m: Machine, node: nodes.Simple, words: Items) -> Value:
    variables = {each.name: assigned(m, each) for each in node.assignments}
    frame, outer = m.frame, m.frame.scope
    if any(function_named(m, name) for head in elements(words[:1]) for name in texts(head)):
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
    if isinstance(head, str) and (function := function_named(m, head)) is not None:
        return _call(m, function, head, words[1:])
    if head in _PRINTING and not m.process.out and "-v" not in words[1:2] and _is_unremarkable(m):
        if m.origins.has_secrets:
            m.show(elements(words))
        return True
    lines = spelt_lines(m, words)
    if len(lines) == 1 and lines[0][0] is head:
        status = _run_command(m, lines[0])
    elif head in MOVING:  # it has one status, whichever folder it is given
        left = folders(m)
        m.each(lines, partial(_run_line, m))
        status = status_of_move(m, left)
    else:
        status = m.each(lines, partial(_run_line, m))
    if len(node.words) == 1 and (variable := nodes.sole_variable(node.words[0])):  # `$ok || exit`
        flag = flag_test(m, variable.name, read_variable(m, variable), lambda text: text != "false")
        return flag if flag.true or flag.false else status
    return status


def _is_unremarkable(m: Machine) -> bool:
    """Whether printing here would tell us nothing new. A command line outside any file has all its commands listed."""
    return bool(m.context.branching) or (m.found.acted and not m.frame.source.origin)


def _call(m: Machine, function: Value, name: str, arguments: Items) -> Value:
    m.found.acted |= not (m.process.out or m.frame.closure)
    if type(function) is Closure:
        return call_closure(m, function, Arguments(arguments))
    callees: list[Closure | None] = list(closures_in(function, 0))
    if None in options(function) and m.world.catalogue.command(name):
        callees.append(None)  # it is defined only where the real command is missing

    def call(closure: Closure | None) -> Value:
        if closure:
            return call_closure(m, closure, Arguments(arguments))
        return m.each(spelt_lines(m, (name, *arguments)), lambda line: run_line(m, line, m.process.stdin))

    return m.each(callees, call)


def _run_line(m: Machine, line: Line) -> Value:
    if (function := function_named(m, line[0])) is not None:
        return _call(m, function, line[0], as_items(m, line[1:]))
    return _run_command(m, line)


def _run_command(m: Machine, line: Line) -> Value:
    """The line's first word is not the name of a function."""
    head = line[0]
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
        reachable = [name for name in function_names(m) if fnmatchcase(name, glob)]
        if reachable and glob.strip("*"):  # `cmd_$1`
            return m.each(reachable, lambda name: _call(m, function_named(m, name), name, as_items(m, line[1:])))
        for name in reachable:
            _may_call(m, function_named(m, name), as_items(m, line[1:]))
    return run_line(m, line, m.process.stdin)


def _may_call(m: Machine, function: Value, arguments: Items) -> None:
    for closure in closures_in(function, 0):

        def call(closure: Closure = closure) -> None:
            if closure.key not in m.functions.called:
                isolated(m, lambda: call_closure(m, closure, Arguments(arguments)))

        m.process.deferred.setdefault(closure.key, call)


def subshell(m: Machine, node: nodes.Subshell) -> Value:
    status = isolated(m, partial(m.run, node.body))[0]
    return status if node.is_waited_for else True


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
    return _is_for_other_shell(m.frame.source) or m.process.scope.find(LAST_PIPE) is not None


@lru_cache(maxsize=8)
def _is_for_other_shell(source: Source) -> bool:
    return (interpreter_of(source.first_line) or source.path.rpartition(".")[2]) in ("zsh", "ksh")


def capture(m: Machine, node: nodes.Capture) -> Value:
    testing, m.context.testing = (
        m.context.testing,
        m.context.testing + (not node.as_file),
    )  # `set -e` is off in a substitution
    m.process.substitution_status, output = isolated(m, partial(m.run, node.body), capture=True)
    m.context.testing = testing
    if not node.as_file:
        return output.rstrip("\n") if type(output) is str else reworded(output, lambda text: text.rstrip("\n"))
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
    set_function(m, node.name, m.run(node.function))
    if node.name == CALLED_BY_BASH:
        _may_call(m, function_named(m, node.name), (UNKNOWN,))
    return True


def evaluate(m: Machine, node: nodes.Evaluate) -> Value:
    m.at = node.at
    return run_here(m, node.code, "shell", "$(…)")
