"""Nothing is lost when runs meet, when one is killed, or when a write fails."""

import errno
import json
import os
import resource
import subprocess
from pathlib import Path

import filelock
import pytest
from support import run, write_skill

from skilllint.config import atomic
from skilllint.config.atomic import behind_link, exclusive, write_file
from skilllint.config.baseline import Baselines, read_baseline
from skilllint.config.settings import Config
from skilllint.model.errors import Refusal
from skilllint.skill.folder import folder_files
from skillpack.bundles import install

READ = {"lucia.tier": "read"}
BAD = {"scripts/a.sh": "zpool destroy tank\n"}
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


def instructions(skill):
    return [file for file in folder_files(skill) if file.path == "SKILL.md"]


def together(folder, *lines):
    runs = [subprocess.Popen(line.split(), cwd=folder, stdout=subprocess.DEVNULL) for line in lines]
    assert [each.wait() for each in runs] == [0] * len(lines)


def test_approvals_at_once_are_all_kept(tmp_path):
    for name in "abc":
        write_skill(tmp_path, name)
    together(tmp_path, *(f"skillpack lock {name}" for name in "abc"))
    assert (tmp_path / "skillpack.lock").read_text().count("[skills.") == 3
    assert sorted(os.listdir(tmp_path)) == ["a", "b", "c", "skillpack.lock"]


def test_logs_at_once_are_all_recorded(tmp_path):
    for name, command in (("a", "df -h"), ("b", "zpool status")):
        (tmp_path / name).write_text(json.dumps({"command": command, "outcome": "declined"}))
    together(tmp_path, "skilllint draft-from-log a", "skilllint draft-from-log b")
    assert len(json.loads((tmp_path / ".skill-drafts/drafts.json").read_text())["drafts"]) == 2


def test_a_baseline_keeps_what_another_run_wrote_meanwhile(tmp_path):
    file = tmp_path / "baseline.json"
    slow = Baselines(file, writing=True)
    run("skilllint", "check", write_skill(tmp_path, "a", BAD, READ), "--write-baseline", file)
    theirs = read_baseline(file).entries
    slow.accept([(write_skill(tmp_path, "b"), Config(), [])])
    assert theirs and read_baseline(file).entries == theirs


def test_the_lock_nests_and_lets_go(tmp_path):
    other = os.open(tmp_path, os.O_RDONLY)
    with exclusive(tmp_path / "a"):
        with exclusive(tmp_path / "a"):
            pass
        assert not filelock.lock_descriptor(other, blocking=False)
    assert filelock.lock_descriptor(other, blocking=False)
    os.close(other)


def test_where_a_folder_cannot_be_locked_a_file_in_the_cache_is(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EBADF, "Bad file descriptor")

    monkeypatch.setattr(atomic, "_lock_folder", refuse)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
    with exclusive(tmp_path / "work/a"), pytest.raises(filelock.Timeout):
        filelock.FileLock(next(tmp_path.glob("cache/locks/*"))).acquire(blocking=False)
    assert os.listdir(tmp_path / "work") == []


@pytest.mark.parametrize("command", ["skillpack lock", "skilllint check --write-baseline skilllint-baseline.json"])
def test_a_link_stays_one_and_may_not_lead_out(command, tmp_path):
    project = write_skill(tmp_path / "project", "a").parent
    (project / ".git").mkdir()
    link = project / ("skillpack.lock" if "lock" in command else "skilllint-baseline.json")
    link.symlink_to("a-file")
    assert run(*command.split(), cwd=project).returncode == 0
    assert link.is_symlink() and "version" in (project / "a-file").read_text()

    link.unlink()
    link.symlink_to("../elsewhere")
    done = run(*command.split(), cwd=project)
    assert done.returncode == 1 and f"{link.name} is a link to" in done.stderr
    assert link.is_symlink() and not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("target", [".git/hooks/pre-commit", "link", "out/file"])
def test_a_link_into_git_in_a_circle_or_through_another(target, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "out").symlink_to("..")
    (tmp_path / "link").symlink_to(target)
    with pytest.raises(Refusal, match="link is a link"):
        behind_link(tmp_path / "link")


@needs_root
def test_owners_and_modes_are_kept(tmp_path):
    skill = write_skill(tmp_path, "a", {".env": ""})
    for path in (skill, *skill.iterdir()):
        os.chown(path, 1234, 5678)
    (skill / ".env").chmod(0o640)
    write_file(skill / ".env", b"new")
    install.replace(skill, instructions(skill), folder_files(write_skill(tmp_path, "b", BAD)))
    assert {(path.stat().st_uid, path.stat().st_gid) for path in (skill, *skill.rglob("*"))} == {(1234, 5678)}
    assert (skill / "scripts/a.sh").exists() and (skill / ".env").stat().st_mode & 0o777 == 0o640


def test_a_full_disk_names_the_users_file(tmp_path):
    write_skill(tmp_path, "a")
    (tmp_path / "skillpack.lock").write_text("version = 1\n")

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    done = subprocess.run(["skillpack", "lock"], cwd=tmp_path, preexec_fn=no_room, capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (2, b"", b"error: skillpack.lock: File too large\n")
    assert (tmp_path / "skillpack.lock").read_text() == "version = 1\n" and len(os.listdir(tmp_path)) == 2


@pytest.mark.parametrize("step", ["os.mkdir", "os.fsync", "shutil.copyfile"])
def test_a_failed_update_names_the_skill_and_changes_nothing(step, tmp_path, monkeypatch):
    skill = write_skill(tmp_path, "a", {".env": "kept"})
    files = instructions(skill)

    def fail(*given, **_):
        raise OSError(errno.EROFS, "Read-only file system", *[path for path in given if isinstance(path, Path)][-1:])

    monkeypatch.setattr(step, fail)
    with pytest.raises(OSError, match="Read-only") as raised:
        install.replace(skill, files, files)
    assert (raised.value.filename, raised.value.strerror) == (str(skill), "Read-only file system")
    assert os.listdir(tmp_path) == ["a"] and sorted(os.listdir(skill)) == [".env", "SKILL.md"]


def test_what_a_killed_update_leaves_hides_nothing(tmp_path):
    write_skill(tmp_path / "skills", "a")
    left = write_skill(tmp_path / "skills/.skilllint-co84r_6l.tmp", "new", BAD, READ)
    assert run("skilllint", "check", cwd=tmp_path).returncode == 0
    for words in (("check", "--no-ignores"), ("audit", ".")):
        assert f"{left.parent.name}/new" in run("skilllint", *words, cwd=tmp_path).stdout
    event = {"tool_name": "Bash", "tool_input": {"command": f"bash {left}/scripts/a.sh"}, "cwd": str(tmp_path)}
    assert "write-in-read-tier" in run("skilllint", "gate", "--host", "claude-code", stdin=json.dumps(event)).stderr
