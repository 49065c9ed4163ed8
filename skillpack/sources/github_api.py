"""Requests to GitHub, with time-outs, retries and errors that say what to do."""

import json
import os
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import requests

from skilllint.model.errors import SkillError
from skilllint.model.version import __version__

PUBLIC_API = "https://api.github.com"
TIMEOUT = (10, 30)  # seconds to connect, and between bytes
PAUSES = (0.5, 1.0, 2.0)  # before each retry
LONGEST_WAIT = 60  # for a rate limit to lift; a longer one is reported instead
MAX_REPLY = 64 * 2**20


class NotFound(SkillError):
    """GitHub has no such repository, revision or object, or won't say that it has."""


class _Session(requests.Session):
    """Left to itself, requests puts a login from ~/.netrc in a token's place, at first and after each redirect."""

    def prepare_request(self, request: requests.Request) -> requests.PreparedRequest:
        prepared = super().prepare_request(request)
        if token := request.headers.get("Authorization"):
            prepared.headers["Authorization"] = token
        return prepared

    def rebuild_auth(self, prepared_request: requests.PreparedRequest, response: requests.Response) -> None:
        token = prepared_request.headers.get("Authorization")
        super().rebuild_auth(prepared_request, response)  # type: ignore[no-untyped-call]
        if token and not self.should_strip_auth(response.request.url, prepared_request.url):  # type: ignore[no-untyped-call]
            prepared_request.headers["Authorization"] = token


@dataclass(frozen=True)
class Client:
    api: str = field(default_factory=lambda: (os.environ.get("GITHUB_API_URL") or PUBLIC_API).rstrip("/"))
    token: str = field(default_factory=lambda: os.environ.get("GITHUB_TOKEN", "").strip(), repr=False)
    session: requests.Session = field(default_factory=_Session)

    def get_json(self, path: str) -> Any:
        return json.loads(self.get(path, "application/vnd.github+json"))

    def get(self, path: str, media_type: str) -> bytes:
        """Ask the API. Only this sends the token, and requests drops it from a redirect to another host."""
        headers = {"Accept": media_type, "X-GitHub-Api-Version": "2022-11-28"}
        if self.token:
            if not (self.token.isascii() and self.token.isprintable()):
                raise SkillError("GITHUB_TOKEN holds characters that no token has")
            headers["Authorization"] = f"Bearer {self.token}"
        return self.download(self.api + path, headers)

    def download(self, url: str, headers: dict[str, str]) -> bytes:
        host = urlsplit(url).hostname
        headers = {"User-Agent": f"skillpack/{__version__}", **headers}
        for pause in (*PAUSES, None):
            wait = 0.0
            try:
                with self.session.get(url, headers=headers, timeout=TIMEOUT, stream=True) as reply:
                    body = _read(reply)
            except requests.RequestException as error:
                problem = f"can't reach {host}: {root_cause(error)}"
            else:
                if reply.ok:
                    return body
                if _is_rate_limit(reply, body):
                    wait = _seconds_to_wait(reply)
                    problem = self._rate_limit_message(wait)
                elif reply.status_code >= 500:
                    problem = f"{host} answered {reply.status_code} {reply.reason}; try again later"
                else:
                    raise _refusal(reply)
            if pause is None or wait >= LONGEST_WAIT:
                break
            time.sleep(max(pause, wait))
        raise SkillError(problem)

    def _rate_limit_message(self, wait: float) -> str:
        advice = "" if self.token else ", or set GITHUB_TOKEN for a higher limit"
        when = datetime.fromtimestamp(time.time() + min(wait, 86400), UTC)
        return f"GitHub's rate limit is used up: try again after {when:%H:%M} UTC{advice}"


def _read(reply: requests.Response) -> bytes:
    body = bytearray()
    for chunk in reply.iter_content(2**16):
        body += chunk
        if len(body) > MAX_REPLY:
            raise SkillError(f"GitHub's reply is larger than {MAX_REPLY >> 20} MiB")
    return bytes(body)


def _is_rate_limit(reply: requests.Response, body: bytes) -> bool:
    signs = "retry-after" in reply.headers or reply.headers.get("x-ratelimit-remaining") == "0" or b"rate limit" in body
    return reply.status_code == 429 or (reply.status_code == 403 and signs)


def _seconds_to_wait(reply: requests.Response) -> float:
    after, reset = reply.headers.get("retry-after", ""), reply.headers.get("x-ratelimit-reset", "")
    if after.isdecimal():
        return float(after)
    if reply.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 0)
    return LONGEST_WAIT


def _refusal(reply: requests.Response) -> SkillError:
    message = f"GitHub answered {reply.status_code} {reply.reason} for {urlsplit(reply.url).path}"
    if reply.status_code == 401:
        return SkillError(f"{message}: GITHUB_TOKEN is wrong or has expired")
    return NotFound(message) if reply.status_code in (404, 409, 422) else SkillError(message)


def root_cause(error: BaseException) -> str:
    """The words of the failure itself, which requests and urllib3 wrap three times over."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return getattr(error, "strerror", None) or str(error)
