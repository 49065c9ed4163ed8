"""What the holes of named variables and of secrets stand for.

A variable's hole behaves as ENVIRONMENT does, and adds only a name, for messages and hosts. A secret's hole is taint:
every value that is computed from it inherits it. A service's key is both.

A library's object can't change, so one that is filled later, such as an archive or a form, is given a *container's*
hole when it is made. What is put into it is kept here, and looked up when the hole reaches a request.
"""

import re

from skilllint.catalogue.credentials import Store, service_of
from skilllint.engine.limits import LimitError
from skilllint.model.findings import Span
from skilllint.model.holes import (
    FIRST_ARGUMENT,
    FIRST_KEY,
    FIRST_STORE,
    FIRST_VARIABLE,
    HOLE,
    SECRET,
    UNKNOWN,
    VARIABLE,
    shown,
)
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

WHOLE_ENVIRONMENT = FIRST_STORE

_ENDS = {FIRST_VARIABLE: FIRST_KEY, FIRST_KEY: FIRST_STORE, FIRST_STORE: FIRST_ARGUMENT}
_KEY = regex(f"[{FIRST_KEY}-{chr(ord(FIRST_STORE) - 1)}]")
_RUN = regex(f"{HOLE.pattern}{{2,}}")
# Scripts print a few characters of a key to show that it is set.
_GLIMPSE = regex(r"\[(?:None|0):(?:\d|1[0-2])\]|\[-\d:None\]|:(?:0?:(?:\d|1[0-2])| ?\(?-\d\)?)")


class Secret(NamedTuple):
    name: str
    store: Store
    origin: Span | None = None  # where it was read. None if it is at hand, and counts as read only when it is printed


class Origins:
    def __init__(self) -> None:
        self.variables: dict[str, str] = {}  # names, by hole
        self.secrets = {WHOLE_ENVIRONMENT: Secret("the whole environment", Store())}
        self.containers: dict[str, str] = {}  # the holes that were put into each
        self.connections: dict[str, list[str | None]] = {}  # the hosts of containers that send what they are given
        self.files: dict[str, str] = {}  # the holes that were written to each path
        self.has_secrets = False  # until then, no value need be searched for one
        self._holes: dict[object, str] = {}
        self._used = {FIRST_VARIABLE: 0, FIRST_KEY: 0, FIRST_STORE: 1}

    def _hole(self, key: object, first: str) -> str:
        if key not in self._holes:
            hole = chr(ord(first) + self._used[first])
            if hole == _ENDS[first]:
                raise LimitError("it names too many variables or secrets")
            self._used[first] += 1
            self._holes[key] = hole
            self.has_secrets |= first != FIRST_VARIABLE
        return self._holes[key]

    def variable(self, name: str) -> str:
        service = service_of(name)
        hole = self._hole(name, FIRST_KEY if service else FIRST_VARIABLE)
        self.variables[hole] = name
        if service:
            self.secrets[hole] = Secret(f"${name}", service)
        return hole

    def secret(self, secret: Secret) -> str:
        hole = self._hole(secret, FIRST_STORE)
        self.secrets[hole] = secret
        return hole

    def container(self, span: Span) -> str:
        hole = self._hole(span, FIRST_STORE)
        self.containers.setdefault(hole, "")
        return hole

    def secrets_in(self, text: str) -> list[Secret]:
        """Those that the text holds, also by way of containers."""
        holes = dict.fromkeys(SECRET.findall(text))
        waiting = list(holes)
        for hole in waiting:  # which grows as we go
            waiting += (inner for inner in self.containers.get(hole, "") if inner not in holes)
            holes |= dict.fromkeys(waiting)
        return [self.secrets[hole] for hole in holes if hole in self.secrets]

    def named(self, text: str) -> str:
        """The text with each variable that we know written as `$NAME`. Other holes stay."""

        def name(hole: re.Match[str]) -> str:
            if hole[0] not in self.variables:
                return hole[0]
            goes_on = re.match(r"\w", text[hole.end() : hole.end() + 1])
            return f"${{{self.variables[hole[0]]}}}" if goes_on else f"${self.variables[hole[0]]}"

        return text if text.isascii() else VARIABLE.sub(name, text)

    def shown_path(self, path: str) -> str:
        return re.sub(r"^\$(?:HOME|USERPROFILE)(?=/|$)", "~", shown(self.named(path)))


def after_step(step: str, derived: str) -> str:
    """A key is one flat word. A field of something that has held it is not the key, and nor is a glimpse of it."""
    if _KEY.search(derived) and (step.startswith(".") or _GLIMPSE.fullmatch(step)):
        return _KEY.sub("", derived) or UNKNOWN
    return derived


def surely_held(text: str) -> str:
    """Without the keys in a run of holes, which says only that a value was computed from them, somehow."""
    return _RUN.sub(lambda run: _KEY.sub("", run[0]), text)
