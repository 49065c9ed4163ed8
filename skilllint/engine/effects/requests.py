"""The hosts that a command or call contacts, and what its requests may change."""

import re

from skilllint.catalogue.http import host_of, judge_request
from skilllint.catalogue.match import Match, Use, values_of
from skilllint.engine.domain.guards import HOST_PARTS
from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.values import Value
from skilllint.engine.effects.files import remember
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import EffectKind, Sink
from skilllint.model.holes import ARGUMENT, ENVIRONMENT, HOLE, REMOTE, UNKNOWN_WORDS, shown

_LOCAL_SCHEMES = ("file:", "data:", "about:", "blob:", "chrome:")
_AUTHORITY = re.compile(rf"{UNKNOWN_WORDS}?(?:[\w+.-]+://(?P<after_scheme>[^/?#]*)|(?P<bare>{HOLE.pattern}))")
_SET_BY_OPERATOR = re.compile(rf"(?:\w+://)?{ENVIRONMENT}")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]*)")


def contact(m: Machine, match: Match) -> None:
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
        m.found.hosts_named.add(m.place)
    has_default = m.place in m.found.hosts_named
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


def open_socket(m: Machine, name: str, path: str) -> bool:
    """Bash opens a connection for a path under /dev/tcp."""
    if socket := _SOCKET.match(path):
        contact(m, Match(name, network=True, host=host_of(socket[1]) or ""))
        _report_chosen_host(m, name, socket[1])
    return bool(socket)


def under_base(base: Value, address: Value) -> Value:
    """An address that may be relative to a base URL."""
    return reworded(address, lambda text: text if "://" in text else concatenated((base, "/" + text.lstrip("/"))))
