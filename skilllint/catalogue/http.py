"""Judges an HTTP request by its method, address and body, and finds the host in an address."""

import re
from fnmatch import fnmatchcase
from functools import cache

from skilllint.catalogue.match import effect_named
from skilllint.model.data import Table, read_table
from skilllint.model.facts import EffectKind
from skilllint.model.holes import HOLE, is_known

_ADDRESS = re.compile(r"(?:[\w+.-]+://)?(?:[^/?#\\]*@)?(?P<host>\[[^\]]*\]|[^/:?#\\]*)[^/?#]*(?P<path>[^?#]*)")
_HOST = re.compile(r"[\w.-]+|[\da-f:.]+(?:%\w+)?")

# A GraphQL operation starts a document or follows another. The document may be inside JSON, with escaped line breaks.
_SPACE = r"(?:\s|\\[nrt])*+"
_START = rf"""(?:^|["'`=:}}\n]|\\n|query |{HOLE.pattern}){_SPACE}"""
_HEAD = rf"\b{_SPACE}(?:\w+|{HOLE.pattern})?{_SPACE}(?:[{{@]|\({_SPACE}\\?(?:\$|{HOLE.pattern}))"
_MUTATION = rf"{_START}mutation{_HEAD}"
_QUERY = rf"{_START}query{_HEAD}"
_NAMELESS_QUERY = rf"{_START}\{{{_SPACE}\w+{_SPACE}[\w({{}}]"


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
    if re.search(_MUTATION, body):
        return EffectKind.WRITE
    host, path = _split(url.lower())
    if re.search(_QUERY, body) or (("graphql" in path or "query" in body) and re.search(_NAMELESS_QUERY, body)):
        return None
    place = host + path.rstrip("/")
    mutates = any(fnmatchcase(place, glob) for glob in _rules()["post"]["mutates"])
    return EffectKind.WRITE if mutates else EffectKind.OPAQUE


@cache
def _rules() -> Table:
    return read_table("http.toml")
