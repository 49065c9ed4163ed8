import json
import os
import signal
import subprocess
import sys

import pytest
from support import run, write_files, write_skill

READ = {"lucia.tier": "read"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, terminals and /dev")

# Each breaks one stage, for the skill named `one` alone.
BREAK_CHECK = """
def broken(subject):
    return [1 / 0] if subject.skill.name == "one" else []
real = lint.checks_for
lint.checks_for = lambda skill: (broken, *real(skill))
"""
BREAK_ANALYSIS = """
real = lint.analyse
lint.analyse = lambda skill, *rest: 1 / 0 if skill.name == "one" else real(skill, *rest)
"""
INTERNAL_GAP = """
from skilllint.model.facts import Facts, Gap, ScriptFacts, Span
real = lint.analyse
gap = ScriptFacts("scripts/a.sh", "shell", gaps=(Gap(Span("scripts/a.sh"), "KeyError", internal=True),))
lint.analyse = lambda skill, *rest: Facts((gap,)) if skill.name == "one" else real(skill, *rest)
"""
BREAK_LOADING = """
real = job.load_for_check
job.load_for_check = lambda path, ignores: 1 / 0 if path.name == "one" else real(path, ignores)
"""


def patched(patch, *words):
    return [
        sys.executable,
        "-c",
        f"from skilllint import cli\nfrom skilllint.run import job, lint\n{patch}\ncli.main()",
        *words,
    ]


@pytest.fixture
def repo(tmp_path):
    for name in ("one", "two"):
        write_skill(tmp_path, name, {"scripts/a.sh": "touch /etc/motd\n"}, READ)
    return tmp_path


def found(done):
    return {(finding["path"].split("/")[0], finding["rule"]) for finding in json.loads(done.stdout)["findings"]}


@pytest.mark.parametrize(
    ("patch", "rest"),
    [
        (BREAK_CHECK, {("one", "write-in-read-tier")}),
        (BREAK_ANALYSIS, set()),
        (INTERNAL_GAP, set()),
        (BREAK_LOADING, set()),
    ],
    ids=["check", "analysis", "gap", "loading"],
)
def test_an_internal_error_fails_hides_nothing_and_is_not_cached(repo, patch, rest):
    write_files(repo, {"skilllint.toml": 'ignore = ["internal-error"]'})
    words = ("check", "--format", "json", "--fail-on", "never")
    done = run(*patched(patch, *words), cwd=repo)
    assert done.returncode == 1
    assert found(done) == {("one", "internal-error"), ("two", "write-in-read-tier"), *rest}
    assert found(run("skilllint", *words, cwd=repo)) == {("one", "write-in-read-tier"), ("two", "write-in-read-tier")}


def test_a_baseline_does_not_accept_an_internal_error(repo):
    assert run(*patched(BREAK_CHECK, "check", "--write-baseline"), cwd=repo).returncode == 1


@posix_only
@pytest.mark.parametrize(
    ("line", "code"),
    [("check >&-", 1), ("check nowhere 2>&-", 2), ("check nowhere 2>/dev/full", 2), ("check --config pipe", 2)],
)
def test_odd_streams_keep_the_exit_code(repo, line, code):
    os.mkfifo(repo / "pipe")
    done = run("sh", "-c", f"skilllint {line}", cwd=repo)
    assert (done.returncode, done.stdout) == (code, "")


def test_an_interrupt_during_start_up_is_quiet(repo):
    patch = "class Stop:\n def find_spec(*_): raise KeyboardInterrupt\nimport sys\nsys.meta_path.insert(0, Stop())"
    done = run(*patched(patch, "check"), cwd=repo)
    assert (done.returncode, done.stderr) == (130, "")


@posix_only
def test_a_closed_pipe_is_quiet(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(["skilllint", "check"], cwd=repo, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_one_line(repo):
    with open("/dev/full", "wb") as full:
        done = subprocess.run(["skilllint", "check"], cwd=repo, stdout=full, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (2, b"error: can't write the output: No space left on device\n")


@posix_only
def test_a_fix_that_cannot_be_written_leaves_the_old_file(tmp_path):
    skill = write_skill(tmp_path, files={"scripts/a.sh": "df -h $1\n"}, metadata=READ)
    no_room = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (4, 4))"
    done = run(*patched(no_room, "check", "--fix"), cwd=skill, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"})
    assert done.returncode == 2
    assert "scripts/a.sh was not fixed" in done.stderr
    assert {file.name: file.read_text() for file in (skill / "scripts").iterdir()} == {"a.sh": "df -h $1\n"}


@posix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_stops_every_process_quietly(repo, jobs):
    stall = """
import multiprocessing, os, signal, time
multiprocessing.set_start_method("fork")
signal.signal(signal.SIGINT, signal.default_int_handler)
lint.analyse = lambda *_: os.write(1, b"started\\n") and time.sleep(60)
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(patched(stall, "check", "-j", jobs), cwd=repo, start_new_session=True, **pipes) as process:
        for _ in range(int(jobs)):
            assert process.stdout.readline() == b"started\n"
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=20) == (b"", b"")  # the pipes close only when the workers have gone
    assert process.returncode == 130


def on_a_terminal(folder, **variables):
    leader, follower = os.openpty()
    env = os.environ | {"TERM": "xterm"} | variables
    with subprocess.Popen(["skilllint", "check"], cwd=folder, env=env, stdout=follower, stderr=follower):
        os.close(follower)
        shown = b""
        while b"Checked" not in shown:
            shown += os.read(leader, 65536)
    os.close(leader)
    return shown


@posix_only
def test_a_terminal_gets_colour_unless_it_is_refused(repo):
    assert b"\x1b[1;31merror[" in on_a_terminal(repo)
    assert b"\x1b" not in on_a_terminal(repo, NO_COLOR="1")


@posix_only
def test_only_a_terminal_gets_a_progress_bar(tmp_path):
    for number in range(20):
        write_skill(tmp_path, f"s{number}")
    assert b"Checking" in on_a_terminal(tmp_path)
    assert run("skilllint", "check", cwd=tmp_path).stderr == ""
