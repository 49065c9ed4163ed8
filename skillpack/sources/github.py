"""Read a skill from a folder on GitHub, at one commit."""

import base64
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from skilllint.model.errors import Refusal, SkillError
from skilllint.report.console import progress
from skilllint.skill.limits import MAX_FILE_BYTES, MAX_SKILL_BYTES, size_text
from skilllint.skill.model import MANIFEST, SkillFile
from skilllint.skill.paths import CLUTTER, check_paths
from skillpack.sources.github_api import PUBLIC_API, Client, NotFound

# Downloads from here don't count towards the API's 60 requests an hour, which one large skill would use up.
RAW_SERVERS = {PUBLIC_API: "https://raw.githubusercontent.com"}
MAX_FILES = 1000
MAX_LISTINGS = 200

_PATH = re.compile(r"/(?P<repository>[\w-]+/(?!\.\.?(?:/|$))[\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/(?P<rest>.+))?", re.A)
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_LFS_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v\d+\r?\n.*oid sha256:", re.DOTALL)
_UNFIT_MODES = {"120000": "a link", "160000": "a submodule"}


class Download(NamedTuple):
    files: tuple[SkillFile, ...]
    folder: str  # starts with the repository: "owner/name/skills/a"
    commit: str


class _Entry(NamedTuple):
    path: str
    mode: str
    sha: str
    size: int


def download(address: str) -> Download:
    client = Client()
    name, rest = _parse(address, client.api)
    repository = _Repository(client, name)
    try:
        with client.session:
            ref, folder = repository.split_ref(rest)
            commit = repository.commit_of(ref)
            prefix = f"{folder}/" if folder else ""
            entries = _skill_entries(repository.entries(commit, prefix), prefix, address)
            files = []
            with progress(f"Downloading {name}", len(entries)) as advance:
                for entry in entries:
                    data = repository.content(commit, entry)
                    if _LFS_POINTER.match(data[:1024]):
                        raise Refusal(f"{address}: {entry.path} is a Git LFS pointer; import a clone that has the file")
                    files.append(SkillFile(entry.path.removeprefix(prefix), data, executable=entry.mode == "100755"))
                    advance(1)
    except NotFound as error:
        private = "" if client.token else " A private repository needs GITHUB_TOKEN."
        raise SkillError(f"{address}: repository or revision not found ({error}).{private}") from error
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise SkillError(f"{client.api} doesn't answer as GitHub's API does: {error!r}") from error
    return Download(tuple(files), f"{name}/{folder}".rstrip("/"), commit)


def _parse(address: str, api: str) -> tuple[str, str]:
    """The repository, and what follows `/tree/`: a revision and a folder, with nothing to say where one ends."""
    hosts = {"github.com", urlsplit(api).hostname, urlsplit(os.environ.get("GITHUB_SERVER_URL", "")).hostname}
    with suppress(ValueError):
        url = urlsplit(address if "://" in address else f"https://{address}")
        found = _PATH.fullmatch(unquote(url.path).rstrip("/"))
        if found and url.hostname and url.hostname.removeprefix("www.") in hosts:
            rest = (found["rest"] or "HEAD").removesuffix(f"/{MANIFEST}")
            if {"", ".", ".."}.isdisjoint(rest.split("/")):
                return found["repository"], rest
    raise SkillError(
        f"{address} is not a GitHub folder's address, such as https://github.com/OWNER/REPO/tree/main/PATH"
    )


@dataclass(frozen=True)
class _Repository:
    client: Client
    name: str

    def split_ref(self, rest: str) -> tuple[str, str]:
        first, _, folder = rest.partition("/")
        if folder and first != "HEAD" and not _COMMIT.fullmatch(first):
            for kind in ("heads", "tags"):
                for listed in self._git(f"matching-refs/{kind}/{quote(first)}"):
                    ref = str(listed["ref"]).removeprefix(f"refs/{kind}/")
                    if f"{rest}/".startswith(f"{ref}/"):
                        return ref, rest.removeprefix(ref).lstrip("/")
        return first, folder

    def commit_of(self, ref: str) -> str:
        reply = self.client.get(f"/repos/{self.name}/commits/{quote(ref)}", "application/vnd.github.sha")
        if not _COMMIT.fullmatch(commit := reply.decode().strip()):
            raise ValueError("no commit id")
        return commit

    def entries(self, commit: str, folder: str) -> Iterator[_Entry]:
        """What lies below `folder` or on the way to it. A tree too large for one reply is listed a level at a time."""
        pending = [("", commit)]
        for _ in range(MAX_LISTINGS):
            prefix, sha = pending.pop()
            tree = self._git(f"trees/{quote(sha)}?recursive=1")
            if by_level := "truncated" in tree and tree["truncated"]:
                tree = self._git(f"trees/{quote(sha)}")
                if tree["truncated"]:
                    break
            for item in tree["tree"]:
                path = prefix + item["path"]
                if not (path.startswith(folder) or folder.startswith(f"{path}/")):
                    continue
                if item["type"] != "tree":
                    yield _Entry(path, item["mode"], item["sha"], int(item.get("size", 0)))
                elif by_level:
                    pending.append((f"{path}/", item["sha"]))
            if not pending:
                return
        raise Refusal(f"{self.name} is too large for GitHub to list; clone it, and import the skill's folder")

    def content(self, commit: str, entry: _Entry) -> bytes:
        if (server := RAW_SERVERS.get(self.client.api)) and not self.client.token:
            data = self.client.download(f"{server}/{self.name}/{commit}/{quote(entry.path)}", {})
        else:
            data = base64.b64decode(self._git(f"blobs/{quote(entry.sha)}")["content"])
        if len(data) != entry.size:
            raise SkillError(f"{entry.path} came with {len(data):,} bytes, but GitHub lists it with {entry.size:,}")
        return data

    def _git(self, path: str) -> Any:
        return self.client.get_json(f"/repos/{self.name}/git/{path}")


def _skill_entries(listed: Iterator[_Entry], prefix: str, address: str) -> list[_Entry]:
    """The files to fetch. Everything that a listing can show to be wrong is refused before the first download."""
    entries = [entry for entry in listed if CLUTTER.isdisjoint(entry.path.split("/"))]
    if not entries:
        raise SkillError(f"{address}: the folder {prefix} was not found at that revision")
    is_skill = any(entry.path == prefix + MANIFEST for entry in entries)
    for entry in entries:
        if entry.mode in _UNFIT_MODES and (is_skill or not entry.path.startswith(prefix)):
            raise Refusal(f"{address}: {entry.path} is {_UNFIT_MODES[entry.mode]}, which an import doesn't follow")
    if not is_skill:
        below = sorted(entry.path.rpartition("/")[0] for entry in entries if entry.path.endswith(f"/{MANIFEST}"))
        choice = "".join(f"\n  {folder}" for folder in below)
        raise SkillError(f"{address} holds no {MANIFEST}" + (choice and f". Give the address of one of:{choice}"))
    check_paths((entry.path.removeprefix(prefix) for entry in entries), address)
    if len(entries) > MAX_FILES:
        raise Refusal(f"{address} has {len(entries):,} files, more than the {MAX_FILES:,} that we download")
    sizes = [(entry.path, entry.size, MAX_FILE_BYTES) for entry in entries]
    for what, size, limit in (*sizes, ("the skill", sum(entry.size for entry in entries), MAX_SKILL_BYTES)):
        if size > limit:
            raise Refusal(f"{address}: {what} is too large: {size_text(size)}, and the limit is {size_text(limit)}")
    return entries
