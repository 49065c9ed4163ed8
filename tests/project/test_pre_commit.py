"""The hooks, run by the real pre-commit on real commits. They use the installed commands, so nothing is downloaded."""

import json

import pytest
import yaml
from support import ROOT, run, write_files, write_skill

READ = {"skilllint.tier": "read"}
MANIFEST = ROOT / ".pre-commit-hooks.yaml"
USES_HELPER = {"scripts/a.sh": 'source "$(dirname "$0")/lib.sh"\n', "scripts/lib.sh": "uptime\n"}


@pytest.fixture
def repo(tmp_path, tmp_path_factory, monkeypatch):
    """One sound skill, and one with an error from before the hook was adopted."""
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path_factory.mktemp("pre-commit")))
    run("git", "init", cwd=tmp_path)
    write_skill(tmp_path / "skills", "sound", USES_HELPER, READ)
    write_skill(tmp_path / "skills", "faulty", {"scripts/a.sh": "touch /etc/motd\n"}, READ)
    assert commit(tmp_path)[0] == 0
    return tmp_path


def adopt(repo, *ids):
    hooks = [hook | {"language": "system"} for hook in yaml.safe_load(MANIFEST.read_text()) if hook["id"] in ids]
    assert len(hooks) == len(ids)
    write_files(repo, {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})})
    assert run("pre-commit", "install", cwd=repo).returncode == 0


def commit(repo, files=None, *options):
    write_files(repo, files or {})
    run("git", "add", "-A", cwd=repo)
    done = run("git", "commit", "-m", "Change", *options, cwd=repo)
    return done.returncode, done.stdout + done.stderr


def test_the_manifest_is_valid():
    assert run("pre-commit", "validate-manifest", MANIFEST).returncode == 0


def test_a_commit_that_touches_no_skill_passes(repo):
    adopt(repo, "skilllint", "skillpack-check")
    code, shown = commit(repo, {"README.md": "Skills.\n", "photos.zip": "not a zip"})
    assert code == 0, shown


def test_warnings_show_on_a_pass_and_once_however_many_files_changed(repo):
    adopt(repo, "skilllint")
    notes = {f"skills/sound/references/{number}.md": "A note.\n" for number in range(12)}
    code, shown = commit(repo, {"skills/sound/scripts/lib.sh": "frobnicate\n", **notes})
    assert code == 0, shown
    assert shown.count("warning[unverified-read-tier]") == 1


@pytest.mark.parametrize("hook", ["skilllint", "skillpack-check"])
def test_any_file_stands_for_its_skill_unless_that_is_excluded(repo, hook):
    adopt(repo, hook)
    code, shown = commit(repo, {"skills/faulty/references/a.md": "A note.\n"})
    assert code == 1
    assert "write-in-read-tier" in shown
    assert commit(repo, {"skilllint.toml": 'exclude = ["faulty"]\n'})[0] == 0


@pytest.mark.parametrize("hook", ["skilllint", "skillpack-check"])
def test_deleting_a_helper_is_caught_and_deleting_a_skill_is_not(repo, hook):
    adopt(repo, hook)
    run("git", "rm", "skills/sound/scripts/lib.sh", cwd=repo)
    code, shown = commit(repo)
    assert code == 1
    assert "missing-file" in shown
    run("git", "rm", "-r", "skills/sound", cwd=repo)
    assert commit(repo)[0] == 0


def test_a_deletion_is_caught_in_a_range_of_commits(repo):
    adopt(repo, "skilllint")
    run("git", "rm", "skills/sound/scripts/lib.sh", cwd=repo)
    commit(repo, None, "--no-verify")
    done = run("pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD", cwd=repo)
    assert done.returncode == 1
    assert "missing-file" in done.stdout


def test_the_fix_hook_mends_and_the_next_commit_passes(repo):
    adopt(repo, "skilllint-fix")
    assert commit(repo, {"skills/sound/scripts/lib.sh": "df -h $1\n"})[0] == 1
    assert (repo / "skills/sound/scripts/lib.sh").read_text() == 'df -h "$1"\n'
    assert commit(repo)[0] == 0


def test_the_lock_hook_fails_on_drift(repo):
    run("git", "rm", "-r", "skills/faulty", cwd=repo)
    assert run("skillpack", "lock", cwd=repo).returncode == 0
    adopt(repo, "skillpack-lock")
    assert commit(repo)[0] == 0
    code, shown = commit(repo, {"skills/sound/scripts/lib.sh": "df -h\n"})
    assert code == 1
    assert "scripts/lib.sh" in shown
