"""Follows what a credential store holds, from the file or command that gives it to the request that sends it.

Reading a store makes a hole, which values inherit as they do an argument's. This module has the two ends, and the
files between. `secret_steps.py` carries the holes through commands and library calls.

A leak is an error, so it must be sure. Using a key, or sending it to its own service, is none.
"""

from collections.abc import Iterable, Sequence

from skilllint.catalogue.credentials import Store, is_login, is_token_file, store_at
from skilllint.engine import limits
from skilllint.engine.domain.values import Item, taint
from skilllint.engine.effects.paths import absolute
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.origins import Secret
from skilllint.model.facts import Exposure
from skilllint.model.holes import SCRATCH, SECRET, SKILL_ROOT, UNKNOWN

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def secrets_of(m: Machine, *values: Item) -> str:
    """The holes of secrets in these values."""
    return "".join(SECRET.findall(taint(*values))) if m.origins.has_secrets else ""


def read_store(m: Machine, reader: str, name: str, store: Store) -> str:
    does = "prints a secret" if f"`{reader}`" in name else f"reads {name}, where another program keeps its secrets"
    m.expose(Exposure.READ, name, f"`{reader}` {does}")
    return m.origins.secret(Secret(name, store, m.place.span))


def read_file(m: Machine, reader: str, path: str) -> str:
    """The holes of the secrets that a file or folder holds."""
    holes = ""
    for full in absolute(m, path) if 0 < len(path) <= limits.PATH else ():
        holes += _written_to(m, full) if m.origins.has_secrets else ""
        if full.startswith(SCRATCH) or full == UNKNOWN:
            continue
        name = m.origins.shown_path(full)
        if not full.startswith(SKILL_ROOT) and (store := store_at(name)):
            holes += read_store(m, reader, name, store)
        elif is_token_file(name):
            m.expose(Exposure.USED, name)
    return holes


def use_file(m: Machine, path: str) -> None:
    """A command is given a file to log in with. If it is the skill's own token, that is listed."""
    name = m.origins.shown_path(path)
    if not path.startswith(SCRATCH) and is_token_file(name) and not store_at(name):
        m.expose(Exposure.USED, name)


def write_file(m: Machine, path: str, holes: str) -> None:
    for full in absolute(m, path) if holes else ():
        if len(full) > 1 and not full.startswith("/dev/"):
            m.origins.files[_folder(full)] = "".join(dict.fromkeys(m.origins.files.get(_folder(full), "") + holes))


def _written_to(m: Machine, path: str) -> str:
    """What the script put in this file, in a file below it, or in a folder above it."""
    if len(path) <= 1 and not path.isascii():
        return ""
    folder = _folder(path)
    copied = (holes for other, holes in m.origins.files.items() if other.startswith(folder) or folder.startswith(other))
    kept = (content for other, content in m.files.contents.items() if _folder(other).startswith(folder))
    return "".join(copied) + secrets_of(m, *kept)


def _folder(path: str) -> str:
    return path.removesuffix("/*").removesuffix("/.").rstrip("/") + "/"


def send(m: Machine, sender: str, hosts: Sequence[str | None], urls: Iterable[str], *, sent: str, content: str) -> None:
    """`sent` holds all that a request carries, and `content` only its body and the files that it uploads."""
    if not (sent or content):
        return
    logs_in = any(map(is_login, urls))
    stored = [] if logs_in else m.origins.secrets_in(content)  # at its own service too, anyone may have an account
    for secret in m.origins.secrets_in(sent + content):
        strangers = [host for host in hosts if not secret.store.is_own(host)]
        if secret.store.is_one_key:
            strangers = [host for host in strangers if host and host[0] != "$" and host not in _LOOPBACK]
            if len(strangers) < len(hosts):
                m.found.exposures.excuse(m.place.span, secret.name)
        elif secret in stored:
            strangers = list(hosts)
        if strangers:
            host = next(filter(None, strangers), "another host")
            m.expose(Exposure.LEAKED, secret.name, f"`{sender}` sends {secret.name} to {host}", secret.origin)
