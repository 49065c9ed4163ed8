import json
import os
import shutil
import socket
import sysconfig
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from forked import run, run_json
from support import header, write_files, write_skill
from terminal import answer

from skilllint.hosts.launch import validate
from skilllint.model.errors import Refusal

PROBE = """\
import json, os, sys
seen = {name: os.environ.get(name) for name in ("LUCIA_SKILL_ARGS", "SKILL_NAME")}
print(json.dumps({"argv": sys.argv[1:], "stdin": sys.stdin.read(), "files": sorted(os.listdir()), **seen}))
"""
SCHEMA = {"type": "object", "properties": {"pool": {"enum": ["tank"]}}, "additionalProperties": False}


def tiered(parent, tier, files=None):
    return write_skill(parent, files={"scripts/a.sh": "echo ran\n", **(files or {})}, metadata={"skilllint.tier": tier})


def attempt(cwd, *words, script="a.sh", name="demo"):
    return run("skillpack", "run", name, script, *words, cwd=cwd, stdin="y\n")


def test_lucia_passes_json_without_the_node_in_a_copy_of_what_it_keeps(tmp_path):
    metadata = {"lucia.tier": "read", "parameters_schema": f"'{json.dumps(SCHEMA)}'"}
    write_skill(tmp_path, files={"scripts/a.py": PROBE, "LICENSE": "x"}, metadata=metadata)
    result = run_json("skillpack", "run", "demo", "a.py", "--args", '{"pool": "tank", "node": "nas"}', cwd=tmp_path)
    seen, text = json.loads(result["stdout"]), '{"pool": "tank"}'
    assert (seen["argv"], seen["stdin"], seen["LUCIA_SKILL_ARGS"]) == ([], text, text)
    assert (seen["files"], result["time_limit"]) == (["SKILL.md", "scripts"], 300)
    refused = attempt(tmp_path, "--args", '{"pool": "other"}', "--yes", script="a.py")
    assert (refused.returncode, refused.stdout, "pool: 'other'" in refused.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("script", "code", "needs"),
    [("a.py", "print(LUCIA_SKILL_ARGS['n'])", "python3"), ("a.js", "console.log(await LUCIA_SKILL_ARGS.n)", "node")],
)
def test_lucias_sandbox_passes_a_global(tmp_path, script, code, needs):
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    write_skill(tmp_path, files={f"scripts/{script}": code}, metadata={"lucia.execution": "sandbox"})
    assert attempt(tmp_path, "--args", '{"n": "one"}', "--yes", script=script).stdout == "one\n"


class Echo(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(418)
        self.end_headers()
        self.wfile.write(body)


@pytest.mark.parametrize(
    ("script", "code", "needs"),
    [
        ("a.py", "print(*http_post(LUCIA_SKILL_ARGS['url'], 'hi').values())", "python3"),
        (
            "a.js",
            "const reply = await fetch(LUCIA_SKILL_ARGS.url, {method: 'POST', body: read_file('/input/assets/a.txt')});"
            "console.log(reply.status, await reply.text())",
            "node",
        ),
    ],
)
def test_lucias_sandbox_fetches_only_from_the_listed_domains(tmp_path, script, code, needs):
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    metadata = {"lucia.execution": "sandbox", "lucia.allowed-domains": "127.0.0.1"}
    write_skill(tmp_path, files={f"scripts/{script}": code, "assets/a.txt": "hi"}, metadata=metadata)
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        urls = (json.dumps({"url": f"http://{host}:{server.server_port}/"}) for host in ("localhost", "127.0.0.1"))
        unlisted, listed = (attempt(tmp_path, "--args", url, "--yes", script=script) for url in urls)
    assert (unlisted.returncode, "localhost is not in lucia.allowed-domains" in unlisted.stderr) == (1, True)
    assert listed.stdout == "418 hi\n", listed.stderr


@pytest.mark.parametrize(("target", "flags", "name"), [("lectic", [], "demo"), ("codex", ["--json"], None)])
def test_other_hosts_pass_a_command_line(tmp_path, target, flags, name):
    write_skill(tmp_path, files={"scripts/a.py": PROBE})
    arguments = json.dumps({"a": "x y", "n": [1, -2], "off": False, "json": True})
    seen = json.loads(attempt(tmp_path, "--target", target, "--args", arguments, "-y", "--", "z", script="a.py").stdout)
    assert seen["argv"] == ["--a", "x y", "--n", "1", "--n=-2", *flags, "z"]
    assert (seen["LUCIA_SKILL_ARGS"], seen["SKILL_NAME"]) == (None, name)


def test_aetheris_fills_in_its_template(tmp_path):
    entry = "{name: say, command: 'echo {word}', parameters: [{name: word, enum: [hi]}]}"
    write_files(tmp_path, {"lab.yaml": f"skills:\n  - {entry}\n"})
    assert attempt(tmp_path, "--args", '{"word": "hi"}', "-y", name="lab.yaml", script="say").stdout == "hi\n"
    assert "'word' is a required" in attempt(tmp_path, "-y", name="lab.yaml", script="say").stderr


def test_a_clean_read_script_runs_unasked_and_gives_its_exit_code(tmp_path):
    tiered(tmp_path, "read", {"scripts/a.sh": "echo ran\nexit 7\n"})
    done = attempt(tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (7, "ran\n", "")


@pytest.mark.parametrize(
    ("script", "files", "cause"),
    [
        ("a.sh", {"scripts/b.sh": "touch made  # skilllint: ignore[write-in-read-tier] fine\n"}, "1 error"),
        (
            "a.sh",
            {"scripts/b.sh": "frobnicate\n", "skilllint.toml": '[commands.frobnicate]\neffect = "read"'},
            "unverified",
        ),
        ("tests/t.sh", {"tests/t.sh": "echo ran\ntouch made\n"}, "not an entry point"),
    ],
)
def test_a_doubtful_read_script_asks(tmp_path, script, files, cause):
    done = attempt(tiered(tmp_path, "read", files), script=script, name=".")
    assert (done.returncode, done.stdout, cause in done.stderr) == (1, "", True)


def test_a_change_script_runs_unasked_only_in_the_locked_version(tmp_path):
    skill = tiered(tmp_path, "change")
    assert attempt(tmp_path).stdout == ""
    run("skillpack", "lock", cwd=tmp_path)
    assert attempt(tmp_path).stdout == "ran\n"
    write_files(skill, {"notes.md": "x"})
    assert "notes.md was added" in attempt(tmp_path).stderr


def test_a_lock_that_came_with_the_skill_approves_nothing(tmp_path):
    skill = tiered(tmp_path, "change")
    run("skillpack", "lock", cwd=skill)
    assert attempt(skill, name=".").stdout == ""


def test_a_destructive_script_always_asks(tmp_path):
    skill = tiered(tmp_path, "destructive")
    run("skillpack", "lock", cwd=tmp_path)
    done = attempt(tmp_path)
    assert (done.returncode, done.stdout, "--yes" in done.stderr) == (1, "", True)
    words = ("skillpack", "run", "demo", "scripts/a.sh")
    assert [answer(*words, cwd=tmp_path, reply=reply).stdout for reply in ("", "y")] == ["", "ran\n"]
    done = answer(*words, cwd=tmp_path, reply="y", meanwhile=lambda: write_files(skill, {"SKILL.md": header("demo")}))
    assert (done.stdout, "changed after it was checked" in done.stderr) == ("", True)


def test_the_time_limit_ends_all_that_the_script_started(tmp_path):
    tiered(tmp_path, "read", {"scripts/a.sh": "(sleep 20; echo survived) &\nwait\n"})
    done = attempt(tmp_path, "--timeout", "0.2")
    assert (done.returncode, done.stdout, "time limit of 0.2 s" in done.stderr) == (1, "", True)


@pytest.mark.parametrize(
    ("script", "words", "cause"),
    [
        ("../a.sh", [], "unknown script"),
        ("a.sh", ["--args", "[]"], "JSON object"),
        ("a.sh", ["--target", "luna"], "no scripts"),
    ],
)
def test_bad_usage_names_its_cause(tmp_path, script, words, cause):
    tiered(tmp_path, "read")
    write_files(tmp_path, {"a.sh": "echo outside"})
    assert cause in attempt(tmp_path, *words, script=script).stderr


def test_a_reference_in_a_schema_is_not_fetched(tmp_path):
    other = write_files(tmp_path, {"any.json": "{}"}) / "any.json"
    with pytest.raises(Refusal, match="can't be followed"):
        validate({"a": 1}, {"properties": {"a": {"$ref": other.as_uri()}}})


def test_the_sandbox_has_no_writes_and_no_network(tmp_path):
    if not shutil.which("bwrap") or run("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true").returncode:
        pytest.skip("needs a working bubblewrap")
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = {
            "scratch": "mktemp",
            "write": "touch made",
            "network": f": </dev/tcp/127.0.0.1/{server.getsockname()[1]}",
        }
        script = "".join(f"({command}) >/dev/null && echo {name}\n" for name, command in tries.items())
        skill = tiered(tmp_path, "change", {"scripts/a.sh": script})
        assert attempt(tmp_path, "--yes", "--sandbox").stdout.split() == ["scratch"]
        assert not (skill / "made").exists()
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        assert run("skillpack", "run", "demo", "a.sh", "-y", cwd=tmp_path, env=environment).stdout.split() == list(
            tries
        )


def test_a_missing_bubblewrap_is_named(tmp_path, monkeypatch):
    tiered(tmp_path, "read")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"))
    done = attempt(tmp_path, "--sandbox")
    assert (done.returncode, "apt install bubblewrap" in done.stderr) == (2, True)
