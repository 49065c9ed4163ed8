"""Applies what the catalogue says of a command or call to the paths, addresses and statements that it was given."""

import re

from skilllint.analysis.catalogue.http import host_of, judge_request
from skilllint.analysis.catalogue.match import Match
from skilllint.analysis.catalogue.sql import judge_sql
from skilllint.analysis.facts import EffectKind, Sink
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.paths import absolute, is_lasting
from skilllint.analysis.flow.values import Value, either
from skilllint.analysis.text import ARGUMENT, ENVIRONMENT, HOLE, REMOTE, UNKNOWN_WORDS, shown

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
            m.effect(EffectKind.OPAQUE, name, f"`{name}` runs code in a language that is not read")
        if use.role in ("code", "program"):
            for hole in ARGUMENT.findall(use.value):
                m.flow(Sink.CODE, f"{{}} becomes code in `{name}`", hole)
    _contact(m, match)


def change_file(m: Machine, name: str, path: str, role: str, does: str = "", *, elsewhere: bool = False) -> None:
    kind, verb = _CHANGES[role]
    if role == "deleted":
        for hole in ARGUMENT.findall(path):
            m.flow(Sink.OPERAND, f"{{}} chooses what `{name}` deletes", hole)
    for full in [path] if elsewhere else absolute(m, path):
        if is_lasting(m, full):
            file = shown(full)
            what = does or (f"{verb} {file}" if file.strip("…/.") else f"{verb} a file")
            m.effect(kind, name, f"`{name}` {what}", file=None if elsewhere or m.process.elsewhere else file)


def open_socket(m: Machine, name: str, path: str) -> bool:
    """Bash opens a connection for a path under /dev/tcp."""
    if socket := _SOCKET.match(path):
        _contact(m, Match(name, network=True, host=host_of(socket[1]) or ""))
        for hole in ARGUMENT.findall(socket[1]):
            m.flow(Sink.OPERAND, f"{{}} chooses the host that `{name}` contacts", hole)
    return bool(socket)


def remember(m: Machine, path: str, content: Value, *, append: bool = False) -> None:
    """Keep what a file was given, in case the script goes on to run it or read it back."""
    for full in absolute(m, path):
        if len(full) > 1 and not full.startswith("/dev/"):
            m.contents[full] = either([m.contents[full], content]) if append and full in m.contents else content


def recall(m: Machine, path: str) -> Value:
    return either([m.contents[full] for full in absolute(m, path) if full in m.contents])


def values_of(match: Match, *roles: str) -> list[str]:
    return [use.value for use in match.uses if use.role in roles]


def _run_sql(m: Machine, name: str, statements: str) -> None:
    effect, start = judge_sql(statements)
    if effect:
        does = f"runs {start}" if start.strip("… ") else "runs SQL that is not known until then"
        m.effect(effect, name, f"`{name}` {does}")


def _contact(m: Machine, match: Match) -> None:
    name = match.name
    given = [use for use in match.uses if use.role in ("url", "host")]
    addresses = [use for use in given if use.value and not use.value.lower().startswith(_LOCAL_SCHEMES)]
    if not addresses and not ((match.network or match.host) and not given):
        return
    # A setting from the environment beside a default address is the operator's choice, not another host.
    named = m.at.id in m.hosts_named or any(host_of(use.value) for use in addresses)
    own = [use for use in addresses if not (named and _SET_BY_OPERATOR.match(use.value))]
    if named:
        m.hosts_named.add(m.at.id)
    for host in dict.fromkeys([host_of(use.value) for use in own] if addresses else [match.host or None]):
        m.effect(EffectKind.NETWORK, name, f"`{name}` contacts {host or 'another host'}", host=host)
    for use in addresses:
        authority = _AUTHORITY.match(use.value)
        chosen = (
            use.value if use.role == "host" else authority["after_scheme"] or authority["bare"] if authority else ""
        )
        for hole in ARGUMENT.findall(chosen or ""):
            m.flow(Sink.OPERAND, f"{{}} chooses the host that `{name}` contacts", hole)
        if use.role == "url":
            for path in values_of(match, "output"):
                remember(m, path, REMOTE)
                remember(m, use.value.partition("?")[0].rpartition("/")[2], REMOTE) if path == "." else None
    body = " ".join(values_of(match, "body"))
    for method in values_of(match, "method"):
        for url in [use.value for use in addresses] or [match.host]:
            if effect := judge_request(method, url, body):
                verb = shown(method.upper()).replace("…", "a request whose method is not known")
                doubt = ", which may change something" if effect is EffectKind.OPAQUE else ""
                m.effect(effect, name, f"`{name}` sends {verb} to {host_of(url) or 'another host'}{doubt}")
