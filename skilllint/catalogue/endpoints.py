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
        found = (_PARAMETER.findall(text) for text in (self.url.partition("?")[2], self.body))
        return [value or field for each in found for key, value, label, field in each if (key or label) == name]


class Endpoint(NamedTuple):
    method: str
    address: re.Pattern[str]
    parameters: tuple[tuple[str, re.Pattern[str]], ...]
    text: str  # in lower case, what every address that fits holds; it saves compiling the pattern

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
        address = request.address
        may_fit = self.method in ("*", request.method) and self.text in _folded(address)
        return may_fit and bool(self.address.fullmatch(address))


def is_endpoint(pattern: str) -> bool:
    return bool(_FORM.fullmatch(pattern.strip()))


@cache
def endpoint(pattern: str) -> Endpoint:
    method, url = pattern.split()
    address, _, query = url.partition("?")
    pairs = (pair.partition("=") for pair in query.split("&") if pair.strip("*"))
    parameters = tuple((name, _glob(value if sign else "*")) for name, sign, value in pairs)
    text = max(_plain(address).split("*"), key=len).lower() if address.isascii() else ""
    return Endpoint(method.upper(), _glob(_plain(address)), parameters, text)


def fixed_part(pattern: str) -> str:
    """The longest text that every address which fits the pattern must hold, in small letters."""
    address = pattern.split()[1].partition("?")[0]
    plain = _plain(address) if "@" in address or "{" in address else address.rstrip("/")
    return max(plain.lower().split("*"), key=len)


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


@lru_cache(maxsize=16)
def _folded(address: str) -> str:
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
