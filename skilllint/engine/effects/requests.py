"""The hosts that a command or call contacts, and what its requests may change."""

import re

from skilllint.catalogue.endpoints import Request
from skilllint.catalogue.http import action_of, host_of, judge_request
from skilllint.catalogue.match import Match, Use, values_of
from skilllint.catalogue.remedies import for_request
from skilllint.engine.domain.guards import HOST_PARTS
from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.values import REST, Record, Text, Value, join, options
from skilllint.engine.effects.files import remember
from skilllint.engine.effects.sinks import as_host
from skilllint.engine.machine.machine import Machine
from skilllint.model.facts import EffectKind
from skilllint.model.holes import ARGUMENT, HOLE, REMOTE, UNKNOWN, UNKNOWN_WORDS, VARIABLE, shown
from skilllint.model.regexes import regex

_LOCAL_SCHEMES = ("file:", "data:", "about:", "blob:", "chrome:")
_AUTHORITY = regex(rf"{UNKNOWN_WORDS}?(?:[\w+.-]+://(?P<after_scheme>[^/?#]*)|(?P<bare>{HOLE.pattern}))")
_SET_BY_OPERATOR = regex(rf"(?:\w+://)?{VARIABLE.pattern}")
# The variable gives the whole host: only a port, a path or a query comes after it.
_FROM_VARIABLE = regex(
    rf"(?:(?:[\w+.-]+|{VARIABLE.pattern})://)?(?:[^/?#]*@)?({VARIABLE.pattern})(?:[/?#]|:[^/@]*(?:/|$)|$)"
)
_BARE_NAME = regex(r"[\w-]+(?:[.:]?(?:\s|$)|/|:https?://)")  # with no scheme, domain or port
_SOCKET = regex(r"/dev/(?:tcp|udp)/([^/]*)")


def contact(m: Machine, match: Match) -> None:
    if not (hosts := hosts_of(m, match)):
        return
    name, addresses = match.name, addresses_of(match)
    has_default = m.place in m.found.hosts_named and all(_SET_BY_OPERATOR.match(use.value) for use in addresses)
    outputs = values_of(match, "output")
    for host in () if has_default and addresses else hosts:
        m.effect(EffectKind.NETWORK, name, f"`{name}` contacts {host or 'another host'}", host=host)
    for use in addresses:
        if ARGUMENT.search(use.value):
            _report_chosen_host(m, name, use.value if use.role == "host" else _authority(use.value))
        if outputs and use.role == "url":
            _remember_download(m, outputs, use.value)
    for use in addresses or [Use("host", match.host)]:
        _judge_requests(m, match, use)


def addresses_of(match: Match) -> list[Use]:
    given = [use for use in match.uses if use.role in ("url", "host")]
    return given and [use for use in given if use.value and not use.value.lower().startswith(_LOCAL_SCHEMES)]


def hosts_of(m: Machine, match: Match) -> list[str | None]:
    """None for one that isn't known. Empty if no host is contacted."""
    if not (addresses := addresses_of(match)):
        is_local = not (match.network or match.host) or values_of(match, "url", "host")
        return [] if is_local else [match.host or None]
    hosts = [_host(m, use) for use in addresses]
    place, named = m.place, m.found.hosts_named
    for host in hosts:
        if host and not host.startswith("$"):
            named.add(place)
    if len(hosts) == 1 or place not in named:
        return hosts
    # A setting from the environment beside a default address is the operator's choice, not another host.
    return [host for use, host in zip(addresses, hosts, strict=True) if not _SET_BY_OPERATOR.match(use.value)] or hosts


def _host(m: Machine, use: Use) -> str | None:
    if use.may_be_value:
        return None
    if (variable := _FROM_VARIABLE.match(use.value)) and variable[1] in m.origins.variables:
        return f"${m.origins.variables[variable[1]]}"
    return None if use.role == "url" and _is_piece_of_text(m, use) else host_of(use.value)


def _is_piece_of_text(m: Machine, url: Use) -> bool:
    """`Bearer` or `Mozilla/5.0` is an address only where a command is plainly given it as one."""
    if not _BARE_NAME.match(url.value) or url.value.startswith("localhost"):
        return False
    written = rf"""\s(["']?){re.escape(url.value)}\1(?!\S)"""
    return url.index < 0 or " " in url.value or "://" in url.value or not re.search(written, m.frame.source.at(m.at))


def _authority(url: str) -> str:
    found = _AUTHORITY.match(url)
    return (found["after_scheme"] or found["bare"] or "") if found else ""


def _report_chosen_host(m: Machine, name: str, host: str) -> None:
    for hole in ARGUMENT.findall(host):
        if not m.arguments.has_checked_part(hole, HOST_PARTS, m.state.checks):
            as_host(m, f"{{}} chooses the host that `{name}` contacts", hole, host)


def _remember_download(m: Machine, outputs: list[str], url: str) -> None:
    """The output may be a folder, in which the file gets the name that it has in the address."""
    name = url.partition("?")[0].rpartition("/")[2]
    for path in outputs:
        remember(m, path, REMOTE)
        remember(m, f"{path.removesuffix('/.').rstrip('/')}/{name}", REMOTE)


def _judge_requests(m: Machine, match: Match, address: Use) -> None:
    url, body = m.origins.named(address.value), m.origins.named(" ".join(values_of(match, "body")))
    for method in values_of(match, "method") or (["GET"] if address.role == "url" else []):
        if effect := judge_request(method, url, body, m.world.catalogue.requests):
            request = Request(method.upper(), url, body)
            verb = shown(request.method).replace("…", "a request whose method is not known")
            what = f"`{match.name}` sends {verb} to {_host(m, address) or 'another host'}"
            if effect is EffectKind.OPAQUE:
                m.effect(effect, match.name, f"{what}, which may change something", remedy=for_request(request))
            else:
                m.effect(effect, match.name, what, thing=action_of(request))


def socket_host(m: Machine, path: str) -> str | None:
    return _host(m, Use("host", path.split("/")[3]))


def open_socket(m: Machine, name: str, path: str) -> bool:
    """Bash opens a connection for a path under /dev/tcp."""
    if socket := _SOCKET.match(path):
        contact(m, Match(name, network=True, host=socket_host(m, path) or ""))
        _report_chosen_host(m, name, socket[1])
    return bool(socket)


def under_base(base: Value, address: Value) -> Value:
    """An address that may be relative to a base URL."""
    return reworded(address, lambda text: text if "://" in text else concatenated((base, "/" + text.lstrip("/"))))


def resolved_against(base: Value, address: Value) -> Value:
    """As a browser resolves a link. One that starts with `//`, or with text that we don't know, may name any host."""

    def resolve(text: str) -> Value:
        if text.startswith("//"):
            return "https:" + text
        if ARGUMENT.match(text):
            return text
        return join([under_base(base, text), text]) if text.startswith((UNKNOWN, REMOTE)) else under_base(base, text)

    return reworded(address, resolve)


def through_proxy(m: Machine, name: str, *given: Value) -> None:
    """Requests go to a proxy from here on. One from the environment is the operator's choice."""
    parts = [part for value in given for each in options(value) for part in _parts(each)]
    for address in m.spell(join([each for each in options(join(parts)) if isinstance(each, str | Text)] or [""])):
        if address and not _SET_BY_OPERATOR.match(address):
            host = _host(m, Use("host", address))
            m.effect(EffectKind.NETWORK, name, f"`{name}` contacts {host or 'another host'}", host=host)
            _report_chosen_host(m, name, _authority(address))


def _parts(value: Value) -> list[Value]:
    """Of a table, the entries that hold an address and no login."""
    if not isinstance(value, Record):
        return [value]
    return [part for name, part in value.fields().items() if name.startswith(("http", "all", "server", REST))]
