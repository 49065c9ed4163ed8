"""`draft-from-log`, `review`, `enable` and `discard`, through the real command lines."""

import itertools
import json
import os
import pty
import shutil
import subprocess
import termios

import pytest
from drafting import SAMPLES, draft, properties, snapshot, write_log
from forked import run, run_json
from support import ROOT, write_skill

from skillpack.drafts import store

CLAUDE = SAMPLES / "claude-code.jsonl"


def draft_from(*words, cwd):
    return run_json("skilllint", "draft-from-log", *words, cwd=cwd)


def test_from_a_log_to_an_enabled_skill(tmp_path):
    done = run("skilllint", "draft-from-log", CLAUDE, "--note", "Only at night.", cwd=tmp_path)
    assert "3 declined · 1 expired · 2 timed out · 2 refused · 1 interrupted · 1 failed" in done.stdout
    assert "Not while people are streaming." in done.stdout
    assert not list(tmp_path.rglob("SKILL.md"))

    before = snapshot(tmp_path)
    again = draft_from(CLAUDE, cwd=tmp_path)
    assert snapshot(tmp_path) == before
    assert len(again["calls"]) == 10 and again["skipped"] == []
    listed = run_json("skillpack", "review", cwd=tmp_path)["drafts"]
    assert [{**made, "state": "unchanged"} for made in listed] == again["drafts"]
    restart = next(made for made in again["drafts"] if made["name"] == "docker-restart")
    assert (restart["path"], restart["tier"], restart["warnings"]) == (
        ".skill-drafts/docker-restart",
        "destructive",
        [],
    )

    shown = run("skillpack", "review", "docker-restart", cwd=tmp_path).stdout
    assert all(
        part in shown for part in ("streaming", CLAUDE.name, "Only at night.", "def main", restart["fingerprint"])
    )
    for made in again["drafts"]:
        store.enable(tmp_path / ".skill-drafts", made["name"], made["fingerprint"], tmp_path / "skills")
    assert restart["fingerprint"] in run("skillpack", "fingerprint", "skills/docker-restart", cwd=tmp_path).stdout
    findings = run_json("skilllint", "check", "skills", cwd=tmp_path)["findings"]
    assert {finding["rule"] for finding in findings} <= {"network-call"}
    assert draft_from(CLAUDE, cwd=tmp_path)["drafts"] == []


def test_the_example_log(tmp_path):
    result = draft_from(ROOT / "examples/declined.jsonl", cwd=tmp_path)
    assert (len(result["drafts"]), len(result["skipped"])) == (4, 2)
    assert not any(made["warnings"] for made in result["drafts"])


def test_a_secret_that_one_call_gives_away_is_masked_in_the_others(tmp_path):
    commands = (
        "PGPASSWORD=hunter22 psql",
        "frob me hunter22",
        "DB_PASSWORD=postgres frob",
        "docker top postgres",
    )
    result = draft_from(write_log(tmp_path / "log", *commands, reason="Not hunter22."), cwd=tmp_path)
    assert "hunter22" not in json.dumps(result)
    assert [made["commands"] for made in result["drafts"]] == [["docker top postgres"]]


def test_choosing_chats_and_calls(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    write_log(logs / "a.jsonl", "uptime", time="2026-03-01T10:00:00Z")
    write_log(logs / "b.jsonl", "free", time="2026-01-01T10:00:00Z")
    write_log(logs / "c.jsonl", "df", time="2026-02-01T10:00:00+01:00", outcome="refused")
    (logs / "notes.txt").write_text("hello")

    def names(*options):
        return [made["name"] for made in draft_from("logs", "--dry-run", *options, cwd=tmp_path)["drafts"]]

    assert names() == ["free-memory", "uptime-load"]
    assert names("--last", "1") == ["uptime-load"]
    assert names("--since", "2026-01-15", "--include", "refused") == ["df-free-space", "uptime-load"]
    lines = run("skilllint", "draft-from-log", "logs", "--dry-run", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[2] for line in lines[:3]] == ["logs/a.jsonl", "logs/c.jsonl", "logs/b.jsonl"]
    assert "Passed over 1 file" in lines[3]
    assert os.listdir(tmp_path) == ["logs"]


def test_nothing_to_draft_from_standard_input(tmp_path):
    log = '{"command": "ls", "outcome": "ran"}\n{"command": "up'
    done = run("skilllint", "draft-from-log", "-", stdin=log, cwd=tmp_path)
    assert done.returncode == 0 and "Nothing to draft" in done.stdout and "cut off" in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [([__file__], "These formats are read"), (["gone"], "no such file"), ([CLAUDE, "--since", "soon"], "takes a date")],
)
def test_bad_input(words, cause, tmp_path):
    done = run("skilllint", "draft-from-log", *words, cwd=tmp_path)
    assert done.returncode == 2 and cause in done.stderr


def test_secrets_and_escapes_reach_neither_drafts_nor_output(tmp_path):
    token = "ghp_" + "k3Jx9" * 8
    commands = (f"curl -H 'Authorization: token {token}' https://a.test", "uptime", "ls \x1b[2J")
    log = write_log(tmp_path / "log", *commands, reason=f"\x1b[2JNever show {token}")
    seen = run("skilllint", "draft-from-log", log, cwd=tmp_path).stdout + json.dumps(draft_from(log, cwd=tmp_path))
    seen += "".join(data.decode() for data, _ in snapshot(tmp_path / ".skill-drafts").values())
    assert "Never show" in seen and token not in seen and "\x1b" not in seen


def test_enable_takes_only_the_version_reviewed_and_a_free_name(tmp_path):
    made = draft(tmp_path / "d", "uptime")[0]["uptime-load"]

    def enable(fingerprint):
        return run("skillpack", "enable", "uptime-load", "--fingerprint", fingerprint, "--drafts", "d", cwd=tmp_path)

    assert enable(made.fingerprint[:3]).returncode == 1
    (tmp_path / "d/uptime-load/scripts/extra.sh").write_text("reboot\n")
    done = enable(made.fingerprint)
    assert done.returncode == 1 and "has changed" in done.stderr and not (tmp_path / "skills").exists()
    (edited,) = run_json("skillpack", "review", "--drafts", "d", cwd=tmp_path)["drafts"]
    assert edited["state"] == "edited" and edited["warnings"][0].startswith("write-in-read-tier")
    taken = write_skill(tmp_path / "skills", "uptime-load")
    done = enable(edited["fingerprint"])
    assert done.returncode == 1 and "already exists" in done.stderr and os.listdir(taken) == ["SKILL.md"]
    taken.rename(renamed := taken.with_name("other"))
    assert "is taken" in enable(edited["fingerprint"]).stderr
    shutil.rmtree(renamed)
    assert enable(edited["fingerprint"][:12]).returncode == 0
    assert sorted(os.listdir(taken / "scripts")) == ["extra.sh", "run.py"] and os.listdir(tmp_path / "d") == [
        "drafts.json"
    ]


def test_new_calls_update_an_untouched_draft(tmp_path):
    first = draft(tmp_path, "docker restart b")[0]["docker-restart"]
    second = draft(tmp_path, "docker restart a")[0]["docker-restart"]
    assert (first.state, second.state) == ("new", "updated")
    assert properties(second)["container"]["enum"] == ["a", "b"]
    assert '("a", "b")' in (tmp_path / "docker-restart/scripts/run.py").read_text()


@pytest.mark.parametrize("fate", ["edited", "enabled", "discarded", "deleted"])
def test_an_owners_decision_stands(fate, tmp_path):
    out = tmp_path / "out"
    made = draft(out, "docker restart a")[0]["docker-restart"]
    if fate == "edited":
        (out / made.name / "DRAFT.md").write_text("mine")
    elif fate == "enabled":
        store.enable(out, made.name, made.fingerprint, tmp_path / "skills")
    elif fate == "discarded":
        assert run("skillpack", "discard", made.name, "--drafts", out).returncode == 0
    else:
        shutil.rmtree(out / made.name)
    before = snapshot(tmp_path)
    drafts, skipped = draft(out, "docker restart a", "sudo docker restart b")
    assert not drafts and snapshot(tmp_path) == before
    assert [fate.replace("deleted", "discarded") in reason for reason in skipped.values()] == [True, True]


def test_a_name_must_be_a_drafts(tmp_path):
    draft(tmp_path / ".skill-drafts", "uptime")
    for name, cause in (("uptime-lod", "did you mean `uptime-load`"), ("..", "unknown draft")):
        done = run("skillpack", "discard", name, cwd=tmp_path)
        assert done.returncode == 2 and cause in done.stderr


RECORD = '{"status": "waiting", "written": [], "calls": [], "cautions": [], "note": "", "asked": 1e999}'
ENDLESS = f'{{"version": 1, "drafts": {{"a": {RECORD}}}}}'


@pytest.mark.parametrize(
    ("state", "cause"),
    [('{"version": 2}', "has version 2"), ('{"version": 1, "dr', "is damaged"), (ENDLESS, "is damaged")],
)
def test_state_that_cant_be_read_is_left_as_it_is(state, cause, tmp_path):
    (tmp_path / "drafts.json").write_text(state)
    done = run("skilllint", "draft-from-log", CLAUDE, "--out", tmp_path)
    assert done.returncode == 2 and cause in done.stderr and os.listdir(tmp_path) == ["drafts.json"]


def test_review_on_a_terminal(tmp_path):
    draft(tmp_path / ".skill-drafts", "df", "free", "uptime")
    ours, theirs = pty.openpty()
    with subprocess.Popen(["skillpack", "review"], cwd=tmp_path, stdin=theirs, stdout=theirs) as process:
        os.close(theirs)
        for reply in (b"what\n", b"e\n", b"\n", b"d\n"):
            shown = b""
            while b"[q]uit?" not in shown:
                shown += os.read(ours, 65536)
            os.write(ours, reply)
        assert process.wait(30) == 0
    os.close(ours)
    assert os.listdir(tmp_path / "skills") == ["df-free-space"]
    assert list(store.waiting(tmp_path / ".skill-drafts")) == ["free-memory"]


def test_a_review_fits_100_by_30_and_renames_and_edits(tmp_path):
    draft(tmp_path / ".skill-drafts", *(f"docker logs --since 1h --tail 5 app{number}" for number in range(40)))
    (tmp_path / "editor").write_text('#!/bin/sh\necho "Only at night." >> "$1"\n')
    (tmp_path / "editor").chmod(0o755)
    env = {key: value for key, value in os.environ.items() if key not in ("COLUMNS", "LINES")}
    env |= {"VISUAL": str(tmp_path / "editor"), "NO_COLOR": "1"}
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (30, 100))
    screens = []
    with subprocess.Popen(["skillpack", "review"], cwd=tmp_path, stdin=theirs, stdout=theirs, env=env) as process:
        os.close(theirs)
        for reply in ("v", "r", "bad name", "r", "app-logs", "i", "h", "e"):
            shown = b""
            while not shown.endswith((b"? [s] ", b"? [h] ", b"New name: ")):
                shown += os.read(ours, 65536)
            screens.append(shown.decode())
            os.write(ours, f"{reply}\n".encode())
        assert process.wait(30) == 0
    os.close(ours)
    rows = screens[0].splitlines()
    assert len(rows) <= 30 and max(map(len, rows)) <= 100
    assert all(part in screens[0] for part in ("docker logs --since", "read", "container: any"))
    assert ["def main" in screen for screen in screens[:2]] == [False, True]
    manifest = (tmp_path / "skills/app-logs/SKILL.md").read_text()
    assert "name: app-logs\n" in manifest and manifest.endswith("Only at night.\n")


def test_a_new_name_is_remembered(tmp_path):
    out = tmp_path / ".skill-drafts"
    draft(out, "docker restart a", "uptime")
    codes = [
        run("skillpack", "rename", "docker-restart", new, cwd=tmp_path).returncode for new in ("../a", "uptime-load")
    ]
    assert codes == [2, 1]
    assert run_json("skillpack", "rename", "docker-restart", "bounce", cwd=tmp_path)["renamed"]["name"] == "bounce"
    assert draft(out, "docker restart a")[0]["bounce"].state == "unchanged"
    assert properties(draft(out, "docker restart b")[0]["bounce"])["container"]["enum"] == ["a", "b"]
    (out / "bounce/scripts/run.py").write_text("print('mine')\n")
    store.rename(out, "bounce", "mine")
    assert "`mine`, which you edited" in draft(out, "docker restart c")[1]["docker restart c"]
    assert sorted(os.listdir(out)) == ["drafts.json", "mine", "uptime-load"]


def test_a_progress_bar_only_on_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    words = ["skilllint", "draft-from-log", write_log(tmp_path / "log", "ls", outcome="ran")]
    subprocess.run(words, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=theirs, env={**os.environ, "TERM": "xterm"})
    os.close(theirs)
    assert b"Reading logs" in os.read(ours, 65536)
    os.close(ours)
    assert run(*words, cwd=tmp_path).stderr == ""


def interrupted(action, step, monkeypatch):
    """Run `action` with a failure at its `step`th write to the disk. False if it made fewer."""
    steps = itertools.count()

    def fsync(_):
        if next(steps) == step:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        try:
            action()
        except KeyboardInterrupt:
            return True
    return False


def test_an_interrupted_run_is_finished_by_the_next(tmp_path, monkeypatch):
    for step in itertools.count():
        out = tmp_path / str(step)
        draft(out, "docker restart a")
        if not interrupted(lambda out=out: draft(out, "docker restart b", "uptime"), step, monkeypatch):
            break
        drafts, skipped = draft(out, "docker restart b", "uptime")
        assert not skipped and list(store.waiting(out)) == ["docker-restart", "uptime-load"]
        assert properties(drafts["docker-restart"])["container"]["enum"] == ["a", "b"]
    assert step > 4


def test_an_interrupted_enable_loses_nothing(tmp_path, monkeypatch):
    for step in itertools.count():
        out, into = tmp_path / f"drafts{step}", tmp_path / f"skills{step}"
        made = draft(out, "uptime")[0]["uptime-load"]
        words = (out, made.name, made.fingerprint, into)
        if not interrupted(lambda words=words: store.enable(*words), step, monkeypatch):
            break
        assert {path.name for path in snapshot(into)} in (set(), {"SKILL.md", "run.py"})
        assert list(store.waiting(out)) == ["uptime-load"]
    assert step > 2
