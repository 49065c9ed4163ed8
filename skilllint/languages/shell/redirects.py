"""Runs a command with its input and output redirected."""

from skilllint.engine import ir
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.values import Value, join, taint
from skilllint.engine.effects.files import recall, remember
from skilllint.engine.effects.requests import open_socket, socket_host
from skilllint.engine.effects.roles import change_file
from skilllint.engine.effects.secrets import read_file, secrets_of, send
from skilllint.engine.effects.sinks import under_folder
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes
from skilllint.model.holes import HOLE, NUMBER, REMOTE, UNKNOWN
from skilllint.model.records import dataclass, field

_INPUT, _SOCKET = "<& ", ">& "  # before a descriptor, the names under which a process keeps what it has opened
_NOWHERE = ir.Const("/dev/null")
_BARE_EXEC = [ir.Const("exec")]


@dataclass(slots=True)
class _Streams:
    stdin: Value
    out: Cell[Value] | None
    files: list[tuple[str, bool]] = field(default_factory=list)  # where the output goes, and whether it is appended
    sockets: list[str] = field(default_factory=list)
    errors: Cell[Value] | None = None  # what keeps the messages, after `2>&1`
    readers: list[nodes.Capture] = field(default_factory=list)  # `> >(command)`


def input_from(m: Machine, descriptor: str) -> Value:
    """What can be read from a descriptor: anything that the script has opened under that number."""
    return m.process.stdin if descriptor == "0" else m.process.scope.get(_INPUT + descriptor) or UNKNOWN


def _open(m: Machine, name: str, value: Value) -> None:
    cell = m.process.scope.cell(name)
    m.state.set(cell, join([cell.value, value]) if cell.value else value)


def redirected(m: Machine, node: nodes.Redirected) -> Value:
    process = m.process
    before = process.stdin, process.out
    streams = _Streams(*before)
    for redirect in node.redirects:
        _redirect(m, redirect, streams)
    process.stdin, process.out = streams.stdin, streams.out
    printed = streams.errors and streams.errors.held
    status = m.run(node.body)
    if streams.errors and streams.errors.held is printed and not m.state.stopped:  # `$(check 2>&1 >/dev/null)`
        process.out = streams.errors
        m.print((UNKNOWN,))
    process.stdin, process.out = before
    if streams.stdin is not before[0] and isinstance(node.body, nodes.Simple) and node.body.words == _BARE_EXEC:
        process.stdin = join([before[0], streams.stdin])  # both, as this may be one path of several
    if streams.out:
        for reader in streams.readers if taint(streams.out.value) else ():
            _feed(m, reader, streams.out.value)
        for path, appends in streams.files:
            remember(m, path, streams.out.value, append=appends)
        if streams.sockets and streams.out is not before[1]:
            m.at = node.redirects[0].at
            hosts = [socket_host(m, path) for path in streams.sockets]
            send(m, ">", hosts, (), sent="", content=secrets_of(m, streams.out.value))
    return status


def _feed(m: Machine, reader: nodes.Capture, text: Value) -> None:
    stdin, m.process.stdin = m.process.stdin, text
    m.run(reader)
    m.process.stdin = stdin


def _redirect(m: Machine, redirect: nodes.Redirect, streams: _Streams) -> None:
    operator, descriptor = redirect.operator, redirect.descriptor
    if descriptor == "2" and operator == ">" and redirect.target == _NOWHERE:  # by far the commonest
        streams.errors = None
        return
    target = m.run(redirect.target)
    m.at = redirect.at
    is_input = descriptor == "0" or (not descriptor and operator.startswith("<"))
    is_output = descriptor == "1" or not (descriptor or is_input)
    if operator in ("<<", "<<<"):
        if is_input:
            streams.stdin = target
        else:
            _open(m, _INPUT + descriptor, target)
        return
    paths = []
    for path in m.spell(target):
        if open_socket(m, operator, path):
            streams.sockets.append(path)
            _open(m, _SOCKET + descriptor, path)
        elif not _is_descriptor(redirect, path):
            paths.append(path)
        elif path not in ("1", "2") and (socket := m.process.scope.get(_SOCKET + path)):
            streams.sockets += texts(socket)
    if ">" in operator:
        for path in paths:
            change_file(m, operator, path, "output")
    else:
        for path in paths:
            under_folder(m, operator, path)
    if descriptor == "2":
        streams.errors = streams.out if target == "1" else None
    elif is_input and operator == "<&" and not streams.sockets:
        streams.stdin = join([input_from(m, number) for number in texts(target)])
    elif not is_input and operator == "<&":
        _open(m, _INPUT + descriptor, join([input_from(m, number) for number in texts(target)]))
    elif not is_input and operator == "<":
        _open(m, _INPUT + descriptor, join([_content(m, operator, path, UNKNOWN) for path in paths] or [REMOTE]))
    elif is_input and target != "/dev/stdin":
        unread = REMOTE if streams.sockets else "" if target == "/dev/null" else UNKNOWN
        streams.stdin = join([_content(m, operator, path, unread) for path in paths] or [unread])
    elif is_output and target not in ("1", "/dev/stdout"):
        streams.files = [(path, ">>" in operator) for path in paths if not path.startswith("/dev/")]
        if isinstance(redirect.target, nodes.Capture) and redirect.target.as_file:
            streams.readers.append(redirect.target)
        # What goes to standard error is shown, and so is not kept.
        is_kept = streams.files or streams.sockets or (target == "/dev/null" and m.origins.has_secrets)
        streams.out = Cell("", m.state) if is_kept else None


def _content(m: Machine, operator: str, path: str, unread: str) -> Value:
    content, secrets = recall(m, path) or unread, read_file(m, operator, path)
    return concatenated((content, secrets)) if secrets else content


def _is_descriptor(redirect: nodes.Redirect, word: str) -> bool:
    """After a bare `>&`, anything but a number or a dash names a file. After `2>&` or `<&`, that is an error."""
    if redirect.operator == ">&" and redirect.descriptor in ("", "1"):
        return not word.replace(NUMBER, "").strip("0123456789-")
    return redirect.operator.endswith("&")


def heredoc(m: Machine, node: nodes.Heredoc) -> Value:
    value = m.run(node.value)
    m.at = node.at
    for text in texts(value):
        m.files.heredocs[HOLE.sub("", text).strip()] = m.place
    return value
