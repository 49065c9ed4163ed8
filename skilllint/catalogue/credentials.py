"""Tells a credential store, a service's key and a skill's own token by their names. The lists are data."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import cache, lru_cache

from skilllint.model.data import Table, read_table
from skilllint.model.globs import Globs
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex

_WILDCARDS = regex(r"(?:/(?:\.|[*…]+|\*\.\*|\$\w+)?)+$")  # at the end of a folder, they stand for all of it
_PATH_MARK = regex(r"\*|\[.*?\]")
_LOGIN_PATH = regex(r"oauth|/token\b", re.IGNORECASE)


class Store(NamedTuple):
    hosts: tuple[str, ...] = ()  # of the service that it belongs to
    is_one_key: bool = False  # which scripts are meant to pass around, so only a stranger's host is sure to be wrong

    def is_own(self, host: str | None) -> bool:
        return host is not None and any(host == own or host.endswith(f".{own}") for own in self.hosts)


@cache
def credentials() -> Table:
    return read_table("credentials.toml")


@cache
def secret_files() -> tuple[str, ...]:
    """The patterns of every store's files, and of token files."""
    tables = (*credentials()["stores"].values(), credentials()["tokens"])
    return tuple(pattern for table in tables for pattern in table.get("files", ()))


@lru_cache(maxsize=4096)
def store_at(path: str) -> Store | None:
    """The store that a path lies in or holds. The path is as a message gives it."""
    path = _comparable(path)
    if _has_any(path, credentials()["public"]):
        return None
    whole = _WILDCARDS.sub("", path)
    for table, store in _stores():
        if _has_any(path, table.get("files", ())) or _has_any(whole, table.get("folders", ()), end="$"):
            return store
    return None


@lru_cache(maxsize=4096)
def is_token_file(path: str) -> bool:
    known = credentials()
    path = _comparable(path)
    return _has_any(path, known["tokens"]["files"]) and not _has_any(path, known["public"])


@lru_cache(maxsize=4096)
def is_token_variable(name: str) -> bool:
    """Only a name in capitals, as any other is more likely the script's own, and not set yet."""
    return name.isupper() and bool(re.search(credentials()["tokens"]["variable"], name))


def service_of(variable: str) -> Store | None:
    return _keys().get(variable)


def printed_by(words: Sequence[str]) -> tuple[str, Store | None] | None:
    """If a command prints secrets, its name and their store. There is no store for a token of the skill's own."""
    program = words[0].rpartition("/")[2]
    for pattern, glob, store in _commands().get(program, ()):
        if " ".join((program, *words[1:], "")).lower() in glob:
            return pattern.partition(" *")[0].replace("*", "…"), store
    return None


@lru_cache(maxsize=1024)
def options_listed(key: str, program: str) -> re.Pattern[str] | None:
    """What fits the options that a list of "command option" has for this program."""
    pairs = (entry.split() for entry in credentials()["commands"][key])
    globs = [translate(option) for name, option in pairs if name == program]
    return re.compile("|".join(globs)) if globs else None


def may_pick_secret(pattern: str) -> bool:
    """Whether a search of the environment may be for a secret: some choice in it has no name, or has a secret's."""
    for choice in pattern.upper().split("|"):
        names = re.findall(r"[A-Z]{2,}", re.sub(r"\[.*?\]+", "", choice))
        if not names or any(is_token_variable(name) or any(name in key for key in _keys()) for name in names):
            return True
    return False


def is_login(url: str) -> bool:
    return bool(_LOGIN_PATH.search(url.partition("?")[0]))


@lru_cache(maxsize=4096)
def is_listed(table: str, key: str, name: str) -> bool:
    return name in _listing(table, key)


@cache
def _listing(table: str, key: str) -> Globs:
    return Globs(credentials()[table][key])


def _comparable(path: str) -> str:
    return re.sub(r"/(?:\./|/)+", "/", path.lower().replace("\\", "/"))


def _has_any(path: str, patterns: Iterable[str], end: str = "(?:/|$)") -> bool:
    """Whether a run of the path's segments fits a pattern. Nearly all are ruled out before they are compiled."""
    return any(_longest_text(each) in path and _compiled(each, end).search(path) for each in patterns)


@cache
def _longest_text(pattern: str) -> str:
    return max(_PATH_MARK.split(pattern), key=len)


@cache
def _compiled(pattern: str, end: str) -> re.Pattern[str]:
    return re.compile("(?:^|/)" + pattern.replace(".", r"\.").replace("$", r"\$").replace("*", "[^/]*") + end)


@cache
def _stores() -> list[tuple[Table, Store]]:
    return [(table, Store(tuple(table.get("hosts", ())))) for table in credentials()["stores"].values()]


@cache
def _keys() -> dict[str, Store]:
    return {name: store._replace(is_one_key=True) for table, store in _stores() for name in table.get("keys", ())}


@cache
def _commands() -> dict[str, list[tuple[str, Globs, Store | None]]]:
    found: dict[str, list[tuple[str, Globs, Store | None]]] = {}

    def add(patterns: Iterable[str], store: Store | None) -> None:
        for pattern in patterns:
            found.setdefault(pattern.partition(" ")[0], []).append((pattern, Globs([f"{pattern} *"]), store))

    for table, store in _stores():
        add(table.get("commands", ()), store)
        add(table.get("issuers", ()), store._replace(is_one_key=True))
    add(credentials()["tokens"]["commands"], None)
    return found
