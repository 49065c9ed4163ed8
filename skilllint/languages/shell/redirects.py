"""Runs a command with its input and output redirected."""

from dataclasses import dataclass, field

from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.values import Cell, Value, join
from skilllint.engine.effects.files import recall, remember
from skilllint.engine.effects.requests import open_socket, socket_host
from skilllint.engine.effects.roles import change_file
from skilllint.engine.effects.secrets import read_file, secrets_of, send
from skilllint.engine.machine.machine import Machine
from skilllint.languages.shell import nodes
from skilllint.model.holes import HOLE, NUMBER, REMOTE, UNKNOWN


@dataclass
class _Streams:
    stdin: Value
    out: Cell[Value] | None
    files: list[tuple[str, bool]] = field(default_factory=list)  # where the output goes, and whether it is appended
    sockets: list[str] = field(default_factory=list)


def redirected(m: Machine, node: nodes.Redirected) -> Value:
    process = m.process
    before = process.stdin, process.out
    streams = _Streams(*before)
    for redirect in node.redirects:
        _redirect(m, redirect, streams)
    process.stdin, process.out = streams.stdin, streams.out
    status = m.run(node.body)
    process.stdin, process.out = before
    if streams.out:
        for path, appends in streams.files:
            remember(m, path, streams.out.value, append=appends)
        if streams.sockets and streams.out is not before[1]:
            m.at = node.redirects[0].at
            hosts = [socket_host(m, path) for path in streams.sockets]
            send(m, ">", hosts, (), sent="", content=secrets_of(m, streams.out.value))
    return status


def _redirect(m: Machine, redirect: nodes.Redirect, streams: _Streams) -> None:
    target = m.run(redirect.target)
    m.at = redirect.at
    operator, descriptor = redirect.operator, redirect.descriptor
    is_input = descriptor == "0" or (not descriptor and operator.startswith("<"))
    is_output = descriptor == "1" or not (descriptor or is_input)
    if operator in ("<<", "<<<"):
        streams.stdin = target if is_input else streams.stdin
        return
    paths = []
    for path in m.spell(target):
        if open_socket(m, operator, path):
            streams.sockets.append(path)
        elif not _is_descriptor(redirect, path):
            paths.append(path)
    if ">" in operator:
        for path in paths:
            change_file(m, operator, path, "output")
    if is_input and target != "/dev/stdin":
        unread = REMOTE if streams.sockets else "" if target == "/dev/null" else UNKNOWN
        streams.stdin = join([_content(m, operator, path, unread) for path in paths] or [unread])
    elif is_output and target not in ("1", "/dev/stdout"):
        streams.files = [(path, ">>" in operator) for path in paths if not path.startswith("/dev/")]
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
