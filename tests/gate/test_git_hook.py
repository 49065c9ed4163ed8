"""hooks/pre-commit, under real git."""

import shutil

import pytest
from support import ROOT, run, write_files, write_skill

SCRIPT = "my skills/demo/scripts/a.sh"


@pytest.fixture
def repository(tmp_path):
    run("git", "init", "-q", cwd=tmp_path)
    (tmp_path / ".git/hooks").mkdir(exist_ok=True)
    shutil.copy(ROOT / "hooks/pre-commit", tmp_path / ".git/hooks")
    files = {"scripts/a.sh": 'source "$(dirname "$0")/lib.sh"\n', "scripts/lib.sh": "uptime\n"}
    write_skill(tmp_path / "my skills", files=files, metadata={"lucia.tier": "read"})
    assert commit(tmp_path).returncode == 0
    return tmp_path


def commit(repository, stage=True):
    if stage:
        run("git", "add", "-A", cwd=repository)
    return run("git", "commit", "-qm", "change", cwd=repository)


def test_it_judges_what_is_staged(repository):
    run("git", "add", "-A", cwd=write_files(repository, {SCRIPT: "rm /a\n"}))
    refused = commit(write_files(repository, {SCRIPT: "df\n"}), stage=False)
    assert refused.returncode == 1 and f"{SCRIPT}:1:1" in refused.stderr
    run("git", "add", "-A", cwd=repository)
    assert commit(write_files(repository, {SCRIPT: "rm /a\n"}), stage=False).returncode == 0
    assert commit(write_files(repository, {SCRIPT: "df\n", "README.md": "No skill.\n"})).returncode == 0


def test_a_deleted_helper_is_caught(repository):
    (repository / "my skills/demo/scripts/lib.sh").unlink()
    refused = commit(repository)
    assert refused.returncode == 1 and "missing-file" in refused.stderr


def test_drift_from_the_lock_is_caught(repository):
    run("skillpack", "lock", cwd=repository)
    assert commit(repository).returncode == 0
    refused = commit(write_files(repository, {SCRIPT: "df\n"}))
    assert refused.returncode == 1 and "scripts/a.sh changed" in refused.stderr
