"""Judges an HTTP request by its method, address and body, and finds the host in an address."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

from skilllint.catalogue.endpoints import Request, endpoint, fixed_part, folded
from skilllint.catalogue.match import effect_named
from skilllint.model.data import Table, read_table
from skilllint.model.facts import EffectKind
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import HOLE, is_known, shown
from skilllint.model.regexes import regex

_ADDRESS = regex(r"(?:[\w+.-]+://)?(?:[^/?#\\]*@)?(?P<host>\[[^\]]*\]|[^/:?#\\]*)[^/?#]*(?P<path>[^?#]*)")
_HOST = regex(r"[\w.-]+|[\da-f:.]+(?:%\w+)?")
_PIECES = ("www", "http", "https")  # what is left of an address that was cut up
_SECRET_PATH = r"(?i)hook|hc-ping|/bot\d"  # whoever knows such a path may use it

# A GraphQL operation starts a document or follows another. The document may be inside JSON, with escaped line breaks.
_SPACE = r"(?:\s|\\[nrt])*+"
_START = rf"""(?:^|["'`=:}}\n]|\\n|query |{HOLE.pattern}){_SPACE}"""
_HEAD = rf"\b{_SPACE}(?:\w+|{HOLE.pattern})?{_SPACE}(?:[{{@]|\({_SPACE}\\?(?:\$|{HOLE.pattern}))"
_MUTATION = rf"{_START}mutation{_HEAD}"
_QUERY = rf"{_START}query{_HEAD}"
_NAMELESS_QUERY = rf"{_START}\{{{_SPACE}\w+{_SPACE}[\w({{}}]"


def judge_request(
    method: str | None, url: str | None, body: str | None = "", declared: Mapping[str, Sequence[str]] | None = None
) -> EffectKind | None:
    """What the request does to the server: None if it only reads. Any part may hold holes.

    The owner's `declared` patterns come before ours, and ours before the method's usual meaning.
    """
    request = Request((method or "GET").upper(), url or "", body or "")
    if name := (declared and _listed_as(request, declared)) or _known_as(request):
        return effect_named(name) or (EffectKind.WRITE if _is_mutation(request.body) else None)
    if request.method == "POST":
        return _judge_post(request.url, request.body)
    return _usual_effect(request.method)


@lru_cache(maxsize=64)
def _usual_effect(method: str) -> EffectKind | None:
    return effect_named(next((name for name, methods in _rules()["methods"].items() if method in methods), "opaque"))


@lru_cache(maxsize=256)  # a helper's requests are met again at each call
def _known_as(request: Request) -> str | None:
    return _listed_as(request, _known_for(request.method, request.address))


@lru_cache(maxsize=256)
def _known_for(method: str, address: str) -> Mapping[str, Sequence[str]]:
    """Our patterns that reach the address. Each is slow to compile, and nearly all are ruled out by their text."""
    text = folded(address)
    found: dict[str, list[str]] = {}
    for part, name, pattern in _telling_parts():
        if part in text and endpoint(pattern).fits(method, address):
            found.setdefault(name, []).append(pattern)
    return found


@cache
def _telling_parts() -> list[tuple[str, str, str]]:
    return [(fixed_part(each), name, each) for name, patterns in _rules()["requests"].items() for each in patterns]


def _listed_as(request: Request, patterns: Mapping[str, Sequence[str]]) -> str | None:
    """The gravest list that covers it. It is opaque if a parameter that we don't know could make it act."""
    if not patterns:
        return None
    acting = [(name, endpoint(pattern)) for name in ("destroy", "write") for pattern in patterns.get(name, ())]
    possible = [(name, each) for name, each in acting if each.may_cover(request)]
    if possible:
        name = next((name for name, each in possible if each.covers(request)), "opaque")
        return "destroy" if name == "write" and request.method in _rules()["methods"]["destroy"] else name
    if any(each.reaches(request) and not each.covers(request) for each in map(endpoint, patterns.get("chosen_by", ()))):
        return "opaque"
    is_read = any(endpoint(pattern).covers(request) for pattern in patterns.get("read", ()))
    return "read" if is_read and "/../" not in request.address else None


def action_of(request: Request) -> str:
    """What a request changes: its path, and any parameter that we know to choose the action."""
    patterns = _known_for(request.method, request.address)
    listed = (endpoint(pattern) for name in ("destroy", "write") for pattern in patterns.get(name, ()))
    names = next((each.parameters for each in listed if each.covers(request)), ())
    query = "&".join(f"{name}={request.values_of(name)[0]}" for name, _ in names)
    path = shown(_split(request.address)[1] + (query and f"?{query}"))
    return path if path.strip("/…") and not re.search(_SECRET_PATH, request.address) else ""


@lru_cache(maxsize=256)
def host_of(address: str) -> str | None:
    """The host in a URL, `user@host:port` or `host:path`, or None if it isn't wholly known.

    A bare number or a file's name is nothing that an owner could list as a host.
    """
    address = address.strip()
    host = address if re.fullmatch(r"[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*", address) else _split(address)[0]
    host = host.strip("[]").rstrip(".").lower()
    is_file = "://" not in address and "." in host and host.rpartition(".")[2] in _file_endings()
    is_name = is_known(host) and _HOST.fullmatch(host) and not (host in _PIECES or host.isdigit() or is_file)
    return host if is_name else None


def _split(address: str) -> tuple[str, str]:
    parts = _ADDRESS.match(address)
    return (parts["host"], parts["path"]) if parts else ("", "")


@lru_cache(maxsize=256)
def _judge_post(url: str, body: str) -> EffectKind | None:
    if _is_mutation(body):
        return EffectKind.WRITE
    host, path = _split(url.lower())
    if ("graphql" in path or "query" in body) and (re.search(_QUERY, body) or re.search(_NAMELESS_QUERY, body)):
        return None
    place = host + path.rstrip("/")
    mutates = any(fnmatchcase(place, glob) for glob in _rules()["post"]["mutates"])
    return EffectKind.WRITE if mutates else EffectKind.OPAQUE


def _is_mutation(body: str) -> bool:
    return "mutation" in body and bool(re.search(_MUTATION, body))


@cache
def _rules() -> Table:
    return read_table("http.toml")


@cache
def _file_endings() -> frozenset[str]:
    return frozenset(_rules()["addresses"]["file_endings"].split())
