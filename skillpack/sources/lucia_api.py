"""Requests to a Lucia server. The owner's key goes to that one address: through no redirect, and through no proxy."""

import json
import os
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests

from skilllint.model.errors import Refusal, SkillError
from skilllint.model.version import __version__
from skillpack.sources.github_api import TIMEOUT, root_cause

KEY_VARIABLE = "LUCIA_API_KEY"
_API = "/api/assistant"
_MAX_REPLY = 16 * 2**20
_ADVICE = {401: f"{KEY_VARIABLE} is not a key that it knows", 403: f"{KEY_VARIABLE} must be the owner's key"}


class NameTaken(Refusal):
    """The server already has a skill of that name."""


class RemoteSkill(NamedTuple):
    name: str
    fingerprint: str
    enabled: bool
    problem: str  # why the server can't load it


@dataclass(frozen=True)
class Lucia:
    url: str
    key: str = field(repr=False)

    def skills(self) -> dict[str, RemoteSkill]:
        listed = self._json(self._request("GET", "/skills")).get("skills")
        if not isinstance(listed, list):
            raise self._not_lucia()
        return {skill.name: skill for skill in map(self._skill, listed)}

    def upload(self, name: str, bundle: bytes) -> RemoteSkill:
        files = {"file": (f"{name}.zip", bundle, "application/zip")}
        return self._skill(self._json(self._request("POST", "/skills/import", files)))

    def export(self, name: str) -> bytes:
        return self._request("GET", f"/skills/{name}/export")

    def without_key(self, text: str) -> str:
        """A server may echo what it was sent."""
        return text.replace(self.key, "[key]")

    def _request(self, method: str, path: str, files: Any = None) -> bytes:
        headers = {"Authorization": f"Bearer {self.key}", "User-Agent": f"skillpack/{__version__}"}
        body = bytearray()
        try:
            with requests.Session() as session:
                session.trust_env = False  # a proxy would get the key, and ~/.netrc would replace it
                session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or True
                options: dict[str, Any] = {"timeout": TIMEOUT, "stream": True, "allow_redirects": False}
                reply = session.request(method, self.url + _API + path, headers=headers, files=files, **options)
                for chunk in reply.iter_content(2**16):
                    body += chunk
                    if len(body) > _MAX_REPLY:
                        raise SkillError(f"the reply from {self.url} is larger than {_MAX_REPLY >> 20} MiB")
        except requests.RequestException as error:
            raise SkillError(self.without_key(f"can't reach {self.url}: {root_cause(error)}")) from None
        if reply.status_code >= 300:
            raise self._failure(reply, bytes(body))
        return bytes(body)

    def _failure(self, reply: requests.Response, body: bytes) -> SkillError:
        status = reply.status_code
        answered = f"{self.url} answered {status}"
        if status < 400:
            place = self.without_key(reply.headers.get("location", "another address"))
            return SkillError(
                f"{answered}, a redirect to {place}. The key follows none; if you trust it, give it as --url"
            )
        if status in _ADVICE:
            return SkillError(f"{answered}: {_ADVICE[status]}")
        try:
            error = self._json(body)["error"]
            code, message = error["code"], self.without_key(f"{answered}: {error['message']}")
        except (SkillError, LookupError, TypeError):
            return SkillError(f"{answered}, without saying why")
        return (
            NameTaken(message) if code == "skill_exists" else SkillError(message) if status >= 500 else Refusal(message)
        )

    def _json(self, body: bytes) -> dict[str, Any]:
        try:
            value = json.loads(body)
        except (ValueError, RecursionError):
            raise self._not_lucia() from None
        if not isinstance(value, dict):
            raise self._not_lucia()
        return value

    def _skill(self, row: object) -> RemoteSkill:
        match row:
            case {"hash": str(digest), **rest}:
                problem = self.without_key(str(rest.get("problem") or ""))
                return RemoteSkill(str(rest.get("name")), digest.lower(), rest.get("enabled") is True, problem)
        raise self._not_lucia()

    def _not_lucia(self) -> SkillError:
        return SkillError(f"{self.url} doesn't answer as a Lucia server does; check --url")


def connect(url: str) -> Lucia:
    try:
        parts = urlsplit(url)
        is_plain = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_plain = False
    if not is_plain or any(mark in url for mark in "@?#\\"):  # it isn't repeated, as it may hold a password
        raise SkillError("--url takes a server's address with no user or query, such as https://lucia.home.arpa")
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not key:
        raise SkillError(f"set {KEY_VARIABLE} to the owner's API key of that server")
    if not (key.isascii() and key.isprintable()):
        raise SkillError(f"{KEY_VARIABLE} holds characters that no key has")
    return Lucia(url.rstrip("/").removesuffix(_API), key)
