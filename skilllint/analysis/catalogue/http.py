"""Judges an HTTP request by its method, address and body, and finds the host in an address."""

import re
from fnmatch import fnmatchcase
from functools import cache

from skilllint.analysis.catalogue.data import Table, read_table
from skilllint.analysis.catalogue.match import effect_named
from skilllint.analysis.facts import EffectKind
from skilllint.analysis.text import HOLE, is_known

_ADDRESS = re.compile(r"(?:[\w+.-]+://)?(?:[^/?#\\]*@)?(?P<host>\[[^\]]*\]|[^/:?#\\]*)[^/?#]*(?P<path>[^?#]*)")
_HOST = re.compile(r"[\w.-]+|[\da-f:.]+(?:%\w+)?")

# A GraphQL document may be inside JSON, where its line breaks are escaped.
_SPACE = r"(?:\s|\\[nrt])*+"
_OPERATION = rf"{_SPACE}(?:\w+|{HOLE.pattern})?{_SPACE}[({{@]"
_MUTATION = re.compile(rf"(?:(?<![\w$])|(?<=\\[nrt]))mutation\b{_OPERATION}")
_QUERY = re.compile(rf"(?:(?<![\w$])|(?<=\\[nrt]))query\b{_OPERATION}")
_BARE_QUERY = re.compile(rf"""(?:^|query=|query["']?\s*:\s*["']|\s){_SPACE}\{{{_SPACE}\w+{_SPACE}[\w({{}}]""")


def judge_request(method: str | None, url: str | None, body: str | None = "") -> EffectKind | None:
    """What the request does to the server: None if it only reads. Any part may hold holes."""
    method = (method or "GET").upper()
    if method == "POST":
        return _judge_post(url or "", body or "")
    effect = next((effect for effect, methods in _rules()["methods"].items() if method in methods), "opaque")
    return effect_named(effect)


def host_of(address: str) -> str | None:
    """The host in a URL, `user@host:port` or `host:path`, or None if it isn't wholly known."""
    address = address.strip()
    host = address if re.fullmatch(r"[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*", address) else _split(address)[0]
    host = host.strip("[]").rstrip(".").lower()
    return host if is_known(host) and _HOST.fullmatch(host) else None


def _split(address: str) -> tuple[str, str]:
    parts = _ADDRESS.match(address)
    return (parts["host"], parts["path"]) if parts else ("", "")


def _judge_post(url: str, body: str) -> EffectKind | None:
    if _MUTATION.search(body):
        return EffectKind.WRITE
    host, path = _split(url.lower())
    if _QUERY.search(body) or (_BARE_QUERY.search(body) and ("graphql" in url.lower() or "query" in body)):
        return None
    place = host + path.rstrip("/")
    mutates = any(fnmatchcase(place, glob) for glob in _rules()["post"]["mutates"])
    return EffectKind.WRITE if mutates else EffectKind.OPAQUE


@cache
def _rules() -> Table:
    return read_table("http.toml")
