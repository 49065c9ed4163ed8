"""Patterns for requests, as rules/http.toml and the owner's `[requests]` write them: `METHOD URL`.

`*` is any text, and `$NAME` is that variable. An address is matched without its query. Each `name=value` after a
pattern's `?` must be among the request's parameters, in any order, and those may also be in its body.
"""

import re
from functools import cache, lru_cache

from skilllint.model.holes import HOLE, is_known
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

_PARAMETER = regex(r'(?:^|[?&\s])([\w.-]+)(?:=([^&\s#]*)|(?=&|$))|"([\w.-]+)": ?"([^"]*)"')
_FORM = regex(r"(?P<method>[A-Za-z]+|\*) +(?P<url>(?:\*|\$\{?\w|[\w+.-]+://)\S*)")


class Request(NamedTuple):
    """Its parts may hold holes, and have `$NAME` for each variable that is known."""

    method: str
    url: str
    body: str = ""

    @property
    def address(self) -> str:
        return _address_in(self.url)

    def values_of(self, name: str) -> list[str]:
        return _parameters_in(self.url, self.body).get(name, [])


class Endpoint(NamedTuple):
    method: str
    address: re.Pattern[str]
    parameters: tuple[tuple[str, re.Pattern[str]], ...]

    def covers(self, request: Request) -> bool:
        return self.reaches(request) and all(
            any(map(form.fullmatch, request.values_of(name))) for name, form in self.parameters
        )

    def may_cover(self, request: Request) -> bool:
        """It would, for some values of the parameters that aren't known."""
        return self.reaches(request) and all(
            any(form.fullmatch(value) or not is_known(value) or "$" in value for value in request.values_of(name))
            for name, form in self.parameters
        )

    def reaches(self, request: Request) -> bool:
        return self.fits(request.method, request.address)

    def fits(self, method: str, address: str) -> bool:
        return self.method in ("*", method) and bool(self.address.fullmatch(address))


def is_endpoint(pattern: str) -> bool:
    return bool(_FORM.fullmatch(pattern.strip()))


@cache
def endpoint(pattern: str) -> Endpoint:
    method, url = pattern.split()
    address, _, query = url.partition("?")
    pairs = (pair.partition("=") for pair in query.split("&") if pair.strip("*"))
    parameters = tuple((name, _glob(value if sign else "*")) for name, sign, value in pairs)
    return Endpoint(method.upper(), _glob(_plain(address)), parameters)


def fixed_part(pattern: str) -> str:
    """The longest text that every address which fits the pattern must hold, once it is `folded`."""
    address = pattern.split()[1].partition("?")[0]
    plain = _plain(address) if "@" in address or "{" in address else address.rstrip("/")
    return max(plain.lower().split("*"), key=len) if address.isascii() else ""


def pattern_for(request: Request) -> str:
    """The narrowest pattern that covers the request, or nothing if that would cover unknown requests to any host."""
    address = re.sub(r"\*+", "*", re.sub(rf"{HOLE.pattern}|\s", "*", request.address))
    if "://" not in address and address[:1] not in "*$":
        address = f"*{address}"
    pattern = f"{request.method if is_known(request.method) else '*'} {address}"
    return pattern if re.search(r"\w", re.sub(r"^\w+://", "", address)) and is_endpoint(pattern) else ""


@lru_cache(maxsize=16)  # it is held against every pattern in turn
def _address_in(url: str) -> str:
    return _plain(re.split("[?#]", url, maxsplit=1)[0])


@lru_cache(maxsize=16)  # likewise
def _parameters_in(url: str, body: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for text in (url.partition("?")[2], body):
        for key, value, label, field in _PARAMETER.findall(text):
            found.setdefault(key or label, []).append(value or field)
    return found


def folded(address: str) -> str:
    """In lower case, with the letters that `re.IGNORECASE` takes for `i` and `s` as those."""
    return address.translate(str.maketrans("\u0130\u0131\u017f", "iis")).lower()


def _plain(address: str) -> str:
    """Without a login, braces around a variable, or a slash at the end."""
    address = re.sub(r"(?<=://)[^/]*@", "", address.strip())
    return re.sub(r"\$\{(\w+)\}(?!\w)", r"$\1", address).rstrip("/")


def _glob(pattern: str) -> re.Pattern[str]:
    """Only `*` is special. Each part is taken at its first chance, so no text can make the match slow."""
    first, *rest = map(re.escape, pattern.split("*"))
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])
    return regex(first + middle + (f".*{rest[-1]}" if rest else ""), re.IGNORECASE | re.DOTALL)
