"""Applies what the catalogue says of a command or call to the paths, addresses and statements that it was given."""

import re

from skilllint.catalogue.http import host_of, judge_request
from skilllint.catalogue.match import Match, Use
from skilllint.catalogue.sql import judge_sql
from skilllint.engine.domain.guards import HOST_PARTS
from skilllint.engine.domain.values import Value, either
from skilllint.engine.effects.paths import absolute, is_lasting, skill_files
from skilllint.engine.interpreter.machine import Machine
from skilllint.model.facts import EffectKind, Sink
from skilllint.model.holes import (
    ARGUMENT,
    DECODED,
    ENVIRONMENT,
    HOLE,
    REMOTE,
    SKILL_ROOT,
    UNKNOWN,
    UNKNOWN_WORDS,
    is_known,
    shown,
)

TEXT_OF = UNKNOWN + SKILL_ROOT  # before the path of one of the skill's scripts, stands for that script's text

_CHANGES = {
    "output": (EffectKind.WRITE, "writes"),
    "moved": (EffectKind.WRITE, "moves"),
    "deleted": (EffectKind.DESTROY, "deletes"),
}
_DOES = {
    EffectKind.WRITE: "changes lasting state",
    EffectKind.DESTROY: "deletes or interrupts something",
    EffectKind.OPAQUE: "does something that can't be judged",
}
_EDITORS = ("sed", "gsed")  # an argument in their programs is nearly always a pattern, and not code
_LOCAL_SCHEMES = ("file:", "data:", "about:", "blob:", "chrome:")
_AUTHORITY = re.compile(rf"{UNKNOWN_WORDS}?(?:[\w+.-]+://(?P<after_scheme>[^/?#]*)|(?P<bare>{HOLE.pattern}))")
_SET_BY_OPERATOR = re.compile(rf"(?:\w+://)?{ENVIRONMENT}")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]*)")


def apply_roles(m: Machine, match: Match) -> None:
    name = match.name
    m.sinks += 1
    if match.effect:
        m.effect(match.effect, name, f"`{name}` {match.does or _DOES[match.effect]}")
    for use in match.uses:
        if use.role in _CHANGES:
            change_file(m, name, use.value, use.role, "" if match.effect else match.does, elsewhere=match.elsewhere)
        elif use.role == "sql":
            _run_sql(m, name, use.value)
        elif use.role == "code":
            _run_unread(m, name, use.value)
        if use.role in ("code", "program"):
            sink = Sink.OPERAND if name.startswith(_EDITORS) else Sink.CODE
            for hole in ARGUMENT.findall(use.value):
                m.flow(sink, f"{{}} becomes part of the program that `{name}` runs", hole)
    _contact(m, match)


def _run_unread(m: Machine, name: str, code: str) -> None:
    if code.strip() in (REMOTE, DECODED):
        report_fetched(m, name, code)
    else:
        m.effect(EffectKind.OPAQUE, name, f"`{name}` runs code in a language that is not read")


def report_fetched(m: Machine, runner: str, code: str) -> None:
    what = f"`{runner}` runs {'downloaded' if REMOTE in code else 'decoded'} code"
    m.flow(Sink.REMOTE_CODE, what)
    m.effect(EffectKind.OPAQUE, runner, what, injected=True)


def change_file(m: Machine, name: str, path: str, role: str, does: str = "", *, elsewhere: bool = False) -> None:
    kind, verb = _CHANGES[role]
    if role == "deleted":
        for hole in ARGUMENT.findall(path):
            m.flow(Sink.OPERAND, f"{{}} chooses what `{name}` deletes", hole)
    for full in [path] if elsewhere else absolute(m, path):
        if is_lasting(m, full):
            file = shown(full)
            what = _described(verb, does, file if file.strip("…/.") else "")
            m.effect(kind, name, f"`{name}` {what}", file=None if elsewhere or m.process.elsewhere else file)


def _described(verb: str, does: str, file: str) -> str:
    if not does:
        return f"{verb} {file or 'a file'}"
    return f"{does} ({file})" if file else does


def open_socket(m: Machine, name: str, path: str) -> bool:
    """Bash opens a connection for a path under /dev/tcp."""
    if socket := _SOCKET.match(path):
        _contact(m, Match(name, network=True, host=host_of(socket[1]) or ""))
        _report_chosen_host(m, name, socket[1])
    return bool(socket)


def remember(m: Machine, path: str, content: Value, *, append: bool = False) -> None:
    """Keep what a file was given, in case the script goes on to run it or read it back."""
    for full in absolute(m, path):
        if len(full) > 1 and not full.startswith("/dev/"):
            m.contents[full] = either([m.contents[full], content]) if append and full in m.contents else content


def recall(m: Machine, path: str) -> Value:
    """What a file holds, if the script wrote it or it is another of the skill's scripts. Otherwise None."""
    written = [m.contents[full] for full in absolute(m, path) if full in m.contents]
    if written or not is_known(path.removeprefix(SKILL_ROOT)):
        return either(written)
    return either([TEXT_OF + name for name in skill_files(m, path) if m.world.files[name].language])


def values_of(match: Match, *roles: str) -> list[str]:
    return [use.value for use in match.uses if use.role in roles]


def _run_sql(m: Machine, name: str, statements: str) -> None:
    effect, start = judge_sql(statements)
    if effect:
        does = f"runs {start}" if start.strip("… ") else "runs SQL that is not known until then"
        m.effect(effect, name, f"`{name}` {does}")


def _contact(m: Machine, match: Match) -> None:
    given = [use for use in match.uses if use.role in ("url", "host")]
    addresses = [use for use in given if use.value and not use.value.lower().startswith(_LOCAL_SCHEMES)]
    if not addresses and (given or not (match.network or match.host)):
        return
    name = match.name
    for host in _hosts(m, addresses) if addresses else [match.host or None]:
        m.effect(EffectKind.NETWORK, name, f"`{name}` contacts {host or 'another host'}", host=host)
    for use in addresses:
        _report_chosen_host(m, name, use.value if use.role == "host" else _authority(use.value))
        if use.role == "url":
            _remember_download(m, match, use.value)
    for url in [use.value for use in addresses] or [match.host]:
        _judge_requests(m, match, url)


def _hosts(m: Machine, addresses: list[Use]) -> list[str | None]:
    """A setting from the environment beside a default address is the operator's choice, not another host."""
    if any(host_of(use.value) for use in addresses):
        m.hosts_named.add(m.at.id)
    has_default = m.at.id in m.hosts_named
    return [host_of(use.value) for use in addresses if not (has_default and _SET_BY_OPERATOR.match(use.value))]


def _authority(url: str) -> str:
    found = _AUTHORITY.match(url)
    return (found["after_scheme"] or found["bare"] or "") if found else ""


def _report_chosen_host(m: Machine, name: str, host: str) -> None:
    for hole in ARGUMENT.findall(host):
        if not m.arguments.has_checked_part(hole, HOST_PARTS, m.state.checks):
            m.flow(Sink.OPERAND, f"{{}} chooses the host that `{name}` contacts", hole)


def _remember_download(m: Machine, match: Match, url: str) -> None:
    """The output may be a folder, in which the file gets the name that it has in the address."""
    name = url.partition("?")[0].rpartition("/")[2]
    for path in values_of(match, "output"):
        remember(m, path, REMOTE)
        remember(m, f"{path.removesuffix('/.').rstrip('/')}/{name}", REMOTE)


def _judge_requests(m: Machine, match: Match, url: str) -> None:
    body = " ".join(values_of(match, "body"))
    for method in values_of(match, "method"):
        if effect := judge_request(method, url, body):
            verb = shown(method.upper()).replace("…", "a request whose method is not known")
            doubt = ", which may change something" if effect is EffectKind.OPAQUE else ""
            m.effect(effect, match.name, f"`{match.name}` sends {verb} to {host_of(url) or 'another host'}{doubt}")
