"""`skillpack push`, against a server on loopback that answers as Lucia's source says."""

import email
import hashlib
import io
import json
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import run, write_skill

KEY = "made-up-owner-key-0123456789abcdef"
READ = {"lucia.tier": "read"}


def content_hash(bundle):
    digest = hashlib.sha256()
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        for name in sorted(name for name in archive.namelist() if not name.endswith("/")):
            data = archive.read(name)
            digest.update(name.partition("/")[2].encode() + b"\0" + len(data).to_bytes(8, "little") + data)
    return digest.hexdigest()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        server, route = self.server, self.path.removeprefix("/api/assistant")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append(f"{self.command} {route}")
        if server.fixed:
            self.reply(*server.fixed)
        elif self.headers["Authorization"] != f"Bearer {KEY}":
            self.reply(401, {"error": {"code": "invalid_api_key", "message": "No."}})
        elif route == "/skills":
            self.reply(200, {"skills": [self.summary(name) for name in server.skills]})
        elif route == "/skills/import":
            form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\n\n".encode() + body)
            (part,) = form.get_payload()
            assert part.get_param("name", header="content-disposition") == "file"
            server.skills["demo"] = part.get_payload(decode=True)
            self.reply(201, self.summary("demo"))
        else:
            self.reply(200, server.skills[route.split("/")[2]])

    do_POST = do_GET

    def summary(self, name):
        return {"name": name, "enabled": False, "hash": self.server.hash(self.server.skills[name]), "problem": None}

    def reply(self, status, body, location=""):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", location)
        self.end_headers()
        self.wfile.write(data)


@pytest.fixture
def serve():
    servers = []

    def start():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.skills, server.requests, server.fixed, server.hash = {}, [], None, content_hash
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, files={"scripts/a.sh": "uptime\n"}, metadata=READ)


def push(skill, server, *words, **variables):
    env = {**os.environ, "LUCIA_API_KEY": KEY, **variables}
    done = run("skillpack", "push", skill, "--url", server.url, *words, env=env)
    assert KEY not in done.stdout + done.stderr
    return done


def test_an_upload_the_same_again_and_another_version(skill, serve):
    server = serve()
    first = push(skill, server)
    assert first.returncode == 0 and content_hash(server.skills["demo"])[:12] in first.stdout
    assert "It is disabled" in first.stdout
    assert json.loads(push(skill, server, "--format", "json").stdout)["skills"][0]["status"] == "unchanged"
    (skill / "scripts/a.sh").write_text("df\n")
    other = push(skill, server)
    assert other.returncode == 1 and "-uptime\n+df" in other.stdout
    assert [request for request in server.requests if not request.startswith("GET")] == ["POST /skills/import"]


def test_a_hash_that_is_not_our_fingerprint(skill, serve):
    server = serve()
    server.hash = lambda _: "0" * 64
    done = push(skill, server)
    assert done.returncode == 1 and "Don't enable it" in done.stderr


def test_a_faulty_skill_and_a_dry_run_upload_nothing(skill, serve):
    server = serve()
    assert "Would upload demo" in push(skill, server, "--dry-run").stdout
    (skill / "scripts/a.sh").write_text("rm /srv/a\n")
    assert "write-in-read-tier" in push(skill, server).stdout
    assert server.requests == ["GET /skills"]


def test_the_key_follows_no_redirect_and_no_proxy(skill, serve):
    server, other = serve(), serve()
    server.fixed = 307, b"", f"{other.url}/api/assistant/skills?key={KEY}"
    done = push(skill, server, http_proxy=other.url, no_proxy="", NO_PROXY="")
    assert (done.returncode, other.requests) == (2, []) and "redirect" in done.stderr


@pytest.mark.parametrize(
    ("fixed", "key", "said"),
    [
        (None, "", "set LUCIA_API_KEY"),
        (None, "wrong", "is not a key that it knows"),
        ((200, b"<html>"), KEY, "doesn't answer as a Lucia server"),
        ((500, {"error": {"code": "x", "message": f"Bearer {KEY}"}}), KEY, "Bearer [key]"),
    ],
)
def test_failures_say_why(skill, serve, fixed, key, said):
    server = serve()
    server.fixed = fixed
    done = push(skill, server, LUCIA_API_KEY=key)
    assert done.returncode == 2 and said in done.stderr
