"""Runs the shell's own statements."""

from fnmatch import fnmatchcase

from skilllint.analysis.flow import ir
from skilllint.analysis.flow.collections import extend
from skilllint.analysis.flow.commands import as_items, note_command, run_line, spelt_lines
from skilllint.analysis.flow.functions import call_closure, closures_in, key_of
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.programs import isolated, run_here
from skilllint.analysis.flow.roles import change_file, open_socket, recall, remember
from skilllint.analysis.flow.scopes import find
from skilllint.analysis.flow.spelling import Line, joined, reworded, texts
from skilllint.analysis.flow.state import truth_of
from skilllint.analysis.flow.values import (
    MAYBE,
    REST,
    Arguments,
    Cell,
    Closure,
    Items,
    Row,
    Test,
    Value,
    either,
    elements,
    options,
)
from skilllint.analysis.shell import nodes
from skilllint.analysis.shell.builtins import BUILTINS
from skilllint.analysis.shell.splitting import expand_words
from skilllint.analysis.shell.variables import assign, elements_of, read_variable, store_element
from skilllint.analysis.text import ENVIRONMENT, HOLE, NUMBER, REMOTE, SCRATCH, UNKNOWN, is_known

_PRINTING = ("echo", "printf")


def script(m: Machine, node: nodes.Script) -> Value:
    m.spend(len(node.statements))
    status: Value = True
    for statement in node.statements:
        status = m.run(statement)
        if m.state.stopped:
            break
        m.last_status = status if isinstance(status, bool | Test) else MAYBE
        if m.process.stops_on_error and not m.testing and not isinstance(statement, ir.And | ir.Not | ir.If):
            m.state.assume(truth_of(m.last_status).true)
    return status


def simple(m: Machine, node: nodes.Simple) -> Value:
    words = expand_words(m, node.words)
    settings = {each.name: _assigned(m, each) for each in node.assignments}
    if m.state.stopped:
        return None
    m.at = node.at
    m.doubts += 1
    head = words[0] if words else None
    with m.environment(settings):
        if isinstance(head, str) and (function := m.process.functions.get(head)) is not None:
            return _call(m, function, head, words[1:])
        if head in _PRINTING and not m.process.out and "-v" not in words[1:2] and m.branching:
            return True
        return m.each(spelt_lines(m, words), lambda line: _run_line(m, line)) if words else True


def _call(m: Machine, function: Value, name: str, arguments: Items) -> Value:
    m.acted |= not (m.process.out or m.frame.closure)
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
    if head == "time" and line[1:]:
        return _run_line(m, line[1 + (line[1] == "-p") :] or ("true",))
    if builtin := BUILTINS.get(head):
        if head != "kill":
            note_command(m, line, external=False, known=True)
        return builtin(m, line[1:])
    if not head:
        return False
    if not is_known(head) and head != ENVIRONMENT and "/" not in head:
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
            if key_of(closure) not in m.called:
                isolated(m, lambda: call_closure(m, closure, Arguments(arguments)))

        m.process.deferred.setdefault(key_of(closure), call)


def _assigned(m: Machine, node: nodes.Assignment) -> Value:
    return (
        m.state.row(expand_words(m, node.value)) if isinstance(node.value, list) else m.run(node.value or ir.Const(""))
    )


def assignment(m: Machine, node: nodes.Assignment, *, local: bool = False) -> Value:
    m.status = True
    value = _assigned(m, node)
    m.at = node.at
    if node.subscript:
        store_element(m, node.name, m.run(node.subscript), value)
    elif not node.appends:
        assign(m, node.name, value, local=local)
    elif not isinstance(value, Row):
        assign(
            m,
            node.name,
            joined((read_variable(m, nodes.Variable(node.name, node.at)) if find(m, node.name) else "", value)),
        )
    elif (held := find(m, node.name)) and isinstance(held.value, Row):
        extend(m, held.value, value.items)
    else:
        assign(m, node.name, m.state.row((*elements_of(m, held.value if held else None), *value.items)))
    return m.status


def declaration(m: Machine, node: nodes.Declaration) -> Value:
    local = (
        node.keyword in ("local", "declare", "typeset") and "g" not in node.flags and m.frame.scope.kind == "function"
    )
    for each in node.assignments:
        if node.keyword == "export" or "x" in node.flags:
            m.process.exported.add(each.name)
        if "f" in node.flags.lower() or "p" in node.flags:
            continue
        if "A" in node.flags:
            assign(m, each.name, _table(m, _assigned(m, each)), local=local)
        elif "n" in node.flags and node.keyword != "export":  # another name for a variable
            names = [name for name in texts(_assigned(m, each)) if name.isidentifier()]
            assign(
                m,
                each.name,
                either([(find(m, name) or Cell(UNKNOWN, 0)).value for name in names] or [UNKNOWN]),
                local=local,
            )
        elif each.value is not None:
            assignment(m, each, local=local)
            if "i" in node.flags:
                assign(m, each.name, NUMBER, local=local)
        elif local or node.keyword == "unset":
            assign(m, each.name, "", local=local)
            m.frame.scope.cell(each.name).writes = 0 if local else 2
    for other in node.others:
        for text in texts(m.run(other)):
            name, equals, value = text.partition("=")
            if equals and name.isidentifier():
                assign(m, name, value, local=local)
                m.process.exported.update([name] if node.keyword == "export" else [])
    return True


def _table(m: Machine, listed: Value) -> Value:
    entries = [text for value in (elements(listed.items) if isinstance(listed, Row) else ()) for text in texts(value)]
    pairs = [entry[1:].partition("]=") for entry in entries]
    return m.state.record({key if is_known(key) else REST: value for key, _, value in pairs})


def redirected(m: Machine, node: nodes.Redirected) -> Value:
    process = m.process
    stdin, out = process.stdin, process.out
    files: list[tuple[str, bool]] = []
    new_stdin, new_out = stdin, out
    for redirect in node.redirects:
        target = m.run(redirect.target)
        m.at = redirect.at
        operator = redirect.operator
        m.sinks += target != "/dev/null" and operator != ">&"
        is_main = redirect.descriptor in ("", "0", "1")
        if operator in ("<<", "<<<"):
            new_stdin = target if is_main else new_stdin
            continue
        for path in m.spell(target):
            if open_socket(m, operator, path):
                new_stdin = REMOTE if operator == "<" else new_stdin
            elif operator == "<" and is_main and path != "/dev/stdin":
                new_stdin = recall(m, path) or ("" if path == "/dev/null" else UNKNOWN)
            elif ">" in operator and not (operator == ">&" and (path.isdecimal() or path == "-" or not is_known(path))):
                change_file(m, operator, path, "output")
                files += [(path, ">>" in operator)] if is_main else []
        if ">" in operator and is_main and target not in ("1", "/dev/stdout"):
            new_out = Cell("", m.state.clock) if any(not path.startswith("/dev/") for path, _ in files) else None
    process.stdin, process.out = new_stdin, new_out
    status = m.run(node.body)
    process.stdin, process.out = stdin, out
    for path, appends in files if new_out and new_out is not out else ():
        remember(m, path, new_out.value if new_out else None, append=appends)
    return status


def pipeline(m: Machine, node: nodes.Pipeline) -> Value:
    process, stdin = m.process, m.process.stdin
    status: Value = True
    for stage in node.stages:
        status, process.stdin = isolated(m, lambda stage=stage: m.run(stage), capture=stage is not node.stages[-1])
    process.stdin = stdin
    return status


def capture(m: Machine, node: nodes.Capture) -> Value:
    testing, m.testing = m.testing, m.testing + (not node.as_file)  # `set -e` is off in a substitution
    m.status, output = isolated(m, lambda: m.run(node.body), capture=True)
    m.testing = testing
    if not node.as_file:
        return reworded(output, lambda text: text.rstrip("\n"))
    path = f"{SCRATCH}/fd{node.at.start_byte}"
    remember(m, path, output)
    return path


def heredoc(m: Machine, node: nodes.Heredoc) -> Value:
    value = m.run(node.value)
    m.at = node.at
    for text in texts(value):
        m.heredocs[HOLE.sub("", text).strip()] = m.place
    return value


def arithmetic(m: Machine, node: nodes.Arithmetic) -> Value:
    for command in node.inner:
        m.run(command)
    for name in node.assigned:
        assign(m, name, NUMBER)
    return NUMBER


def listed_words(m: Machine, node: nodes.Words) -> Value:
    return m.state.row(expand_words(m, node.words))


def definition(m: Machine, node: nodes.Definition) -> Value:
    m.state.set(m.process.functions.cell(node.name), m.run(node.function))
    return True


def evaluate(m: Machine, node: nodes.Evaluate) -> Value:
    m.at = node.at
    return run_here(m, node.code, "shell", "`")
