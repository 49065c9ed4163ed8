import os
import shutil

import pytest
from support import run, run_json, write_skill

from skilllint.config.settings import Config
from skilllint.run.follower import AFRESH
from skilllint.run.rewrite import Fixing, rewrite
from skilllint.skill.load import load_skill

READ = {"skilllint.tier": "read"}
BEFORE, AFTER = "df -h $1\ntouch /etc/motd", 'df -h "$1"\ntouch /etc/motd'


@pytest.fixture
def skill(tmp_path):
    return write_skill(tmp_path, files={"scripts/a.sh": BEFORE}, metadata=READ)


def test_a_check_says_what_is_fixable_and_changes_nothing(skill):
    summary = run("skilllint", "check", skill).stdout.splitlines()[-1]
    assert "1 fixable with --fix; 1 fixable with --fix --unsafe-fixes" in summary
    assert (skill / "scripts/a.sh").read_text() == BEFORE


def test_fix_applies_the_safe_ones_and_reports_the_rest(skill):
    script = skill / "scripts/a.sh"
    script.chmod(0o750)
    mode = script.stat().st_mode
    result = run_json("skilllint", "check", "--fix", skill)
    assert (script.read_text(), script.stat().st_mode) == (AFTER, mode)
    assert result["summary"]["fixed"] == 1
    assert [finding["rule"] for finding in result["findings"] if finding["severity"] == "error"] == [
        "write-in-read-tier"
    ]
    assert os.listdir(script.parent) == ["a.sh"]


def test_unsafe_fixes_need_their_flag_and_fix(skill):
    assert run("skilllint", "check", "--unsafe-fixes", skill).returncode == 1
    assert run("skilllint", "check", "--fix", "--unsafe-fixes", skill).returncode == 0
    assert "skilllint.tier: change" in (skill / "SKILL.md").read_text()


def test_what_is_ignored_is_not_fixed(skill):
    run("skilllint", "check", "--fix", "--ignore", "unquoted-argument", skill)
    assert (skill / "scripts/a.sh").read_text() == BEFORE


def test_diff_changes_nothing_and_git_can_apply_it(skill):
    done = run("skilllint", "check", "--diff", cwd=skill)
    assert done.returncode == 1
    assert (skill / "scripts/a.sh").read_text() == BEFORE
    assert run("git", "apply", cwd=skill, stdin=done.stdout).returncode == 0
    assert (skill / "scripts/a.sh").read_text() == AFTER
    again = run("skilllint", "check", "--diff", cwd=skill)
    assert (again.returncode, again.stdout) == (0, "")


def test_an_edit_made_meanwhile_is_not_lost(skill):
    loaded = load_skill(skill)
    (skill / "scripts/a.sh").write_text("uptime\n")
    _, (failure,) = rewrite(loaded, Config(), Fixing(unsafe=False, write=True), AFRESH)
    assert "changed while it was being checked" in failure
    assert (skill / "scripts/a.sh").read_text() == "uptime\n"


def test_no_fix_is_offered_inside_a_zip(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "df $1\n"})
    shutil.make_archive(tmp_path / "demo", "zip", tmp_path, "demo")
    for path, fixes in (("demo", {"safe"}), ("demo.zip", set())):
        findings = run_json("skilllint", "check", path, cwd=tmp_path)["findings"]
        assert {found["fix"] for found in findings} - {None} == fixes


def test_a_name_with_a_space_is_ended_as_git_ends_it(tmp_path):
    write_skill(tmp_path / "my skills", files={"scripts/a.sh": "df $1\n"})
    patch = run("skilllint", "check", "--diff", cwd=tmp_path).stdout
    assert patch.startswith("--- a/my skills/demo/scripts/a.sh\t\n")
    assert run("git", "apply", cwd=tmp_path, stdin=patch).returncode == 0
