"""The built-in skills, run against stub programs."""

import json
import sys

import pytest
import yaml
from support import ROOT, run, run_json

STUB = """\
#!{python}
import json, os, sys
line = " ".join([os.path.basename(sys.argv[0]), *sys.argv[1:]])
with open({log!r}, "a") as log:
    print(line, file=log)
code, text = next((reply for start, reply in {replies!r}.items() if line.startswith(start)), (99, "not stubbed"))
print(text, file=sys.stderr if code in (1, 99) else sys.stdout)
sys.exit(code)
"""


@pytest.fixture
def play(tmp_path):
    """Run a built-in's script with nothing on PATH but stubs. `replies` maps the start of a command to its output."""

    def play(name, arguments, replies):
        log = tmp_path / "log"
        log.write_text("")
        replies = {start: reply if isinstance(reply, tuple) else (0, reply) for start, reply in replies.items()}
        for program in {start.split()[0] for start in replies}:
            (tmp_path / program).write_text(STUB.format(python=sys.executable, log=str(log), replies=replies))
            (tmp_path / program).chmod(0o755)
        [script] = (ROOT / "builtin" / name / "scripts").glob("*.py")
        environment = {"PATH": str(tmp_path)}
        if isinstance(arguments, dict):
            environment["LUCIA_SKILL_ARGS"], arguments = json.dumps(arguments), []
        return run(sys.executable, script, *arguments, env=environment), log.read_text().splitlines()

    return play


@pytest.mark.parametrize(("folder", "count"), [("builtin", 5), ("examples", 3)])
def test_shipped_skills_have_no_finding(folder, count):
    assert len(list((ROOT / folder).glob("*/SKILL.md"))) == count
    assert run_json("skilllint", "check", "--no-ignores", folder, cwd=ROOT)["findings"] == []


def test_overview_puts_trouble_first(play):
    rows = [
        {"Names": "dns", "State": "running", "Status": "Up 2 days", "Image": "dns:1"},
        {"Names": "job", "State": "exited", "Status": "Exited (0) 1 day ago", "Image": "job:1"},
        {"Names": "wiki", "State": "running", "Status": "Up 1 hour (unhealthy)", "Image": "wiki:2"},
    ]
    done, _ = play("app-troubleshooting", {}, {"docker ps": "\n".join(map(json.dumps, rows))})
    assert done.stdout.splitlines()[:2] == [
        "1 of 3 containers need attention",
        "!! wiki: Up 1 hour (unhealthy) (wiki:2)",
    ]


@pytest.mark.parametrize("arguments", [{"container": "wiki", "lines": 5}, ["--container", "wiki", "--lines", "5"]])
def test_diagnosis_shows_the_evidence_and_not_the_environment(play, arguments):
    details = {
        "Config": {"Image": "wiki:2", "Env": ["PASSWORD=hunter2"]},
        "State": {"Status": "exited", "StartedAt": "today", "ExitCode": 137, "Error": "", "OOMKilled": True},
        "RestartCount": 4,
        "NetworkSettings": {"Networks": {"proxy": {}}, "Ports": {"80/tcp": None}},
        "Mounts": [{"Source": "/no/such/disk", "Destination": "/data"}],
    }
    replies = {"docker container inspect": json.dumps([details]), "docker logs": "10:00 out of memory"}
    done, calls = play("app-troubleshooting", arguments, replies)
    assert calls == ["docker container inspect wiki", "docker logs --timestamps --tail 5 wiki"]
    for expected in ("exit code: 137", "lack of memory", "/data (No such file or directory)", "10:00 out of memory"):
        assert expected in done.stdout
    assert "hunter2" not in done.stdout


def test_image_check_gives_each_verdict(play):
    images = {"a": "old:1", "b": "same:1", "c": "pin@sha256:1", "d": "mine", "e": "private:1"}
    containers = [{"Name": f"/{key}", "Image": f"id-{key}", "Config": {"Image": tag}} for key, tag in images.items()]
    registry = "docker buildx imagetools inspect --format {{json .Manifest}}"
    replies = {
        "docker ps --quiet --filter label=com.docker.compose.project=media": "a b c d e",
        "docker container inspect -- a b c d e": json.dumps(containers),
        "docker image inspect id-d": '[{"RepoDigests": []}]',
        "docker image inspect": '[{"RepoDigests": ["x@sha256:1"]}]',
        f"{registry} old:1": '{"digest": "sha256:2"}',
        f"{registry} same:1": '{"digest": "sha256:1"}',
        f"{registry} private:1": (1, "denied"),
    }
    done, _ = play("container-image-updates", {"project": "media"}, replies)
    assert done.stdout.splitlines()[1:] == [
        "local: mine (d)",
        "update: old:1 (a) running x@sha256:1",
        "pinned: pin@sha256:1 (c)",
        "unknown: private:1 (e) denied",
        "current: same:1 (b)",
    ]


APP = {"name": "wiki", "image": "example/wiki:2", "port": 80, "data": "/config"}
HOST = {
    "docker compose ls": "media",
    "docker compose --file - config --quiet": "",
    "docker ps": "0.0.0.0:8081-8082->80-81/tcp",
    "ss": "LISTEN 0 4096 [::]:8080 [::]:*",
}


def test_app_plan_is_a_compose_file_on_a_free_port(play):
    done, calls = play("custom-app-authoring", APP, HOST)
    service = yaml.safe_load(done.stdout)["services"]["wiki"]
    assert (service["ports"], service["volumes"]) == (["127.0.0.1:8083:80"], ["data:/config"])
    assert calls[-1] == "docker compose --file - config --quiet"


def test_app_plan_refuses_a_taken_name(play):
    done, _ = play("custom-app-authoring", {**APP, "name": "media"}, HOST)
    assert (done.returncode, done.stdout) == (1, "")
    assert "already exists" in done.stderr


@pytest.mark.parametrize(("scope", "count"), [("security", 1), ("all", 2)])
def test_apt_updates_are_only_simulated(play, scope, count):
    plan = "Inst libc6 [2.36-8] (2.36-9 Debian-Security:12/stable-security [amd64]) []\nInst vim (9.0 Debian:12 [all])"
    done, calls = play("os-security-patching", {"scope": scope}, {"apt-get": f"{plan}\nRemv nano [7.2]"})
    assert calls == ["apt-get --simulate dist-upgrade"]
    for expected in (f"{count} updates waiting", "libc6 2.36-9 (needs a reboot)", "would remove nano"):
        assert expected in done.stdout


def test_dnf_updates_come_from_its_cache(play):
    listing = "openssl.x86_64  1:3.0.7-27.el9  baseos\na-long-name.noarch\n     2.1-1.el9  appstream"
    done, calls = play("os-security-patching", {}, {"dnf": (100, listing)})
    assert calls == ["dnf --cacheonly --quiet check-update --security"]
    assert "2 updates waiting" in done.stdout
    assert "a-long-name 2.1-1.el9" in done.stdout


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("app-troubleshooting", {"container": "--help"}),
        ("app-troubleshooting", {"container": "wiki\n"}),
        ("app-troubleshooting", {"container": "wiki", "lines": 501}),
        ("container-image-updates", {"project": "a b"}),
        ("custom-app-authoring", {**APP, "image": 'x:1"\n    privileged: true'}),
        ("custom-app-authoring", {**APP, "image": "registry:5000/wiki"}),
        ("custom-app-authoring", {**APP, "port": 70000}),
        ("os-security-patching", {"scope": "install"}),
    ],
)
def test_a_bad_value_runs_nothing(play, name, arguments):
    done, calls = play(name, arguments, {"docker": "", "ss": "", "apt-get": ""})
    assert (done.returncode, calls) == (1, [])
    assert " must " in done.stderr
