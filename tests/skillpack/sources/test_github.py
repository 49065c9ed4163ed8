"""Imports from GitHub, against a server on loopback."""

import base64
import hashlib
import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from support import header, run, run_json

from skilllint.model.errors import Refusal, SkillError
from skillpack.sources import github, github_api

COMMIT = "c0" * 20
ADDRESS = "https://github.com/lab/skills/tree/main/skills/demo"
FILES = {
    "README.md": ("100644", b"elsewhere"),
    "other/link": ("120000", b"../README.md"),
    "skills/demo/SKILL.md": ("100644", header("demo").encode()),
    "skills/demo/scripts/up.sh": ("100755", b"#!/bin/sh\nuptime\n"),
    "skills/demo-two/SKILL.md": ("100644", header("demo-two").encode()),
}


class Hub(ThreadingHTTPServer):
    """One repository, lab/skills. `faults` are replies to give before the true ones."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.refs = dict(FILES), ["heads/main"]
        self.faults, self.seen, self.most_listed = [], [], 1000

    def answer(self, path):
        path, _, query = unquote(path).partition("?")
        if path.startswith(raw := f"/raw/lab/skills/{COMMIT}/"):
            return self.files[path.removeprefix(raw)][1]
        match path.removeprefix("/repos/lab/skills/").removeprefix("git/").split("/", 1):
            case ["matching-refs", start]:
                return [{"ref": f"refs/{ref}"} for ref in self.refs if ref.startswith(start)]
            case ["commits", ref] if ref in ("HEAD", COMMIT, *(name.partition("/")[2] for name in self.refs)):
                return COMMIT.encode()
            case ["trees", sha]:
                listed = self.tree("" if sha == COMMIT else bytes.fromhex(sha).decode(), bool(query))
                return {"tree": listed[: self.most_listed], "truncated": len(listed) > self.most_listed}
            case ["blobs", sha]:
                [data] = {data for _, data in self.files.values() if hashlib.sha1(data).hexdigest() == sha}
                return {"content": base64.encodebytes(data).decode(), "encoding": "base64"}
        return None

    def tree(self, prefix, recursive):
        listed = {}
        for path, (mode, data) in self.files.items():
            if path.startswith(prefix):
                parts = path.removeprefix(prefix).split("/")
                for folder in ("/".join(parts[:length]) for length in range(1, len(parts))):
                    listed[folder] = {"mode": "040000", "type": "tree", "sha": f"{prefix}{folder}/".encode().hex()}
                sha, kind = hashlib.sha1(data).hexdigest(), "commit" if mode == "160000" else "blob"
                listed["/".join(parts)] = {"mode": mode, "type": kind, "sha": sha, "size": len(data)}
        return [{"path": path, **item} for path, item in listed.items() if recursive or "/" not in path]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"]))
        if self.server.faults:
            status, headers, body = *self.server.faults.pop(0), b"<html>"
        else:
            body = self.server.answer(self.path)
            status, headers = 404 if body is None else 200, {}
        if status is None:
            self.rfile.read()  # stall until the client gives up
            return
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def start_hub():
    hubs = []

    def start():
        hubs.append(Hub())
        threading.Thread(target=hubs[-1].serve_forever, args=(0.01,), daemon=True).start()
        return hubs[-1]

    yield start
    for hub in hubs:
        hub.shutdown()
        hub.server_close()


@pytest.fixture(autouse=True)
def hub(start_hub, monkeypatch):
    hub = start_hub()
    monkeypatch.setenv("GITHUB_API_URL", hub.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(github_api, "PAUSES", (0, 0, 0))
    return hub


def paths(address=ADDRESS):
    return sorted(file.path for file in github.download(address).files)


def test_import_installs_the_folder_at_a_pinned_commit(hub, tmp_path):
    result = run_json("skillpack", "import", ADDRESS, cwd=tmp_path)
    assert (result["status"], result["commit"], result["path"]) == ("imported", COMMIT, "skills/demo")
    assert os.access(tmp_path / "skills/demo/scripts/up.sh", os.X_OK)
    assert not os.access(tmp_path / "skills/demo/SKILL.md", os.X_OK)
    assert [path for path, _ in hub.seen if "/trees/" in path] == [f"/repos/lab/skills/git/trees/{COMMIT}?recursive=1"]


@pytest.mark.parametrize(
    "address",
    [
        "github.com/lab/skills/tree/main/skills/demo/",
        "https://www.github.com/lab/skills/blob/main/skills/demo/SKILL.md?plain=1#L1",
        f"https://github.com/lab/skills/tree/{COMMIT}/skills/demo",
        "https://github.com/lab/skills/tree/feature/a/skills/demo",
        "https://github.com/lab/skills/tree/feature%2Fab/skills/demo",
        "https://github.com/lab/skills/tree/release/v1/skills/demo",
    ],
)
def test_forms_of_address(hub, address):
    hub.refs += ["heads/feature/a", "heads/feature/ab", "heads/mainline", "tags/release/v1"]
    assert paths(address) == ["SKILL.md", "scripts/up.sh"]


def test_a_repository_that_is_one_skill(hub):
    hub.files = {"SKILL.md": FILES["skills/demo/SKILL.md"]}
    assert paths("https://github.com/lab/skills.git") == ["SKILL.md"]


def test_a_truncated_tree_is_walked_only_towards_the_skill(hub):
    hub.most_listed = 3
    assert paths() == ["SKILL.md", "scripts/up.sh"]
    assert not any(b"other/".hex() in path for path, _ in hub.seen)


@pytest.mark.parametrize(
    ("path", "mode", "data", "cause"),
    [
        ("scripts/key", "120000", b"../../key", "scripts/key is a link"),
        ("vendor", "160000", b"", "vendor is a submodule"),
        ("assets/big.bin", "100644", b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "LFS"),
        ("skill.md", "100644", b"", "collide"),
        ("../../escape.sh", "100644", b"", "climbs"),
    ],
)
def test_what_cannot_be_imported_is_named(hub, path, mode, data, cause):
    hub.files[f"skills/demo/{path}"] = mode, data
    with pytest.raises(Refusal, match=cause):
        paths()


def test_too_much_is_refused_before_any_download(hub, monkeypatch):
    monkeypatch.setattr(github, "MAX_SKILL_BYTES", 20)
    with pytest.raises(Refusal, match="too large"):
        paths()
    assert not any("/blobs/" in path for path, _ in hub.seen)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("https://github.com/lab/skills/tree/main/skills", "one of:\n  skills/demo\n  skills/demo-two"),
        ("https://github.com/lab/skills/tree/main/nothing", "folder nothing/ was not found"),
        ("https://github.com/lab/skills/tree/main/other/link/demo", "other/link is a link"),
        ("https://github.com/lab/skills/tree/gone/skills/demo", "revision not found"),
        ("https://github.com/lab/private", "needs GITHUB_TOKEN"),
        ("https://github.com/lab/skills/issues/1", "not a GitHub folder's address"),
        ("https://example.test/lab/skills", "not a GitHub folder's address"),
    ],
)
def test_a_wrong_address_says_what_is_wrong(address, cause):
    with pytest.raises(SkillError, match=cause):
        paths(address)


@pytest.mark.parametrize("fault", [(502, {}), (429, {"Retry-After": 0}), (200, {"Content-Length": 99}), (None, {})])
def test_passing_faults_are_retried(hub, fault, monkeypatch):
    monkeypatch.setattr(github_api, "TIMEOUT", 0.5)
    hub.faults = [fault]
    assert paths() == ["SKILL.md", "scripts/up.sh"]


@pytest.mark.parametrize(
    ("fault", "cause", "requests"),
    [
        ((503, {}), "503", 4),
        ((403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 3000}), "rate limit.*TOKEN", 1),
        ((401, {}), "GITHUB_TOKEN is wrong", 1),
        ((200, {}), "doesn't answer as GitHub's API does", 1),
    ],
)
def test_lasting_faults_name_their_cause(hub, fault, cause, requests):
    hub.faults = [fault] * 9
    with pytest.raises(SkillError, match=cause):
        paths()
    assert len(hub.seen) == requests


def test_a_failed_import_writes_nothing(hub, tmp_path):
    hub.files["skills/demo/scripts/key"] = "120000", b"../key"
    assert run("skillpack", "import", ADDRESS, cwd=tmp_path).returncode == 1
    assert list(tmp_path.iterdir()) == []


def test_the_token_goes_to_the_api_alone(hub, start_hub, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "test-token\n")
    other = start_hub()
    hub.faults = [(301, {"Location": f"{other.url}/repos/lab/skills/git/matching-refs/heads/main"})]
    assert paths() == ["SKILL.md", "scripts/up.sh"]
    assert {token for _, token in hub.seen} == {"Bearer test-token"}
    assert [token for _, token in other.seen] == [None]


def test_without_a_token_files_come_from_outside_the_api(hub, monkeypatch):
    monkeypatch.setitem(github.RAW_SERVERS, hub.url, f"{hub.url}/raw")
    assert paths() == ["SKILL.md", "scripts/up.sh"]
    assert not any("/blobs/" in path for path, _ in hub.seen)


def test_a_netrc_login_does_not_take_the_place_of_the_token(hub, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password other\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("GITHUB_TOKEN", "token")
    hub.faults.append((301, {"Location": f"{hub.url}/repos/lab/skills/commits/main"}))
    assert github_api.Client().get("/repos/lab/renamed/commits/main", "text/plain") == COMMIT.encode()
    assert [sent for _, sent in hub.seen] == ["Bearer token", "Bearer token"]
