import json
import os
import sys
import zipfile

import pytest
from support import header, run, run_json, write_files, write_skill

import skilllint

READ = {"lucia.tier": "read"}
WRITES = {"scripts/a.sh": "uptime\ntouch /etc/motd\n"}
UNKNOWN = {"scripts/a.sh": "frobnicate\n"}


def places(result):
    return [(finding["rule"], finding["path"], finding["line"]) for finding in result["findings"]]


def test_version_and_module():
    expected = f"skilllint {skilllint.__version__}\n"
    assert run("skilllint", "--version").stdout == expected
    assert run(sys.executable, "-m", "skilllint", "--version").stdout == expected


def test_text_shows_the_span_the_trace_the_help_and_a_summary(tmp_path):
    files = {
        "scripts/a.sh": 'source "$(dirname "$0")/lib.sh"\nmend\n',
        "scripts/lib.sh": "mend() {\n  zpool clear tank\n}\n",
    }
    write_skill(tmp_path, files=files, metadata=READ)
    done = run("skilllint", "check", cwd=tmp_path)
    lines = done.stdout.splitlines()
    assert done.returncode == 1
    assert lines[0].startswith("error[write-in-read-tier]: `zpool clear`")
    assert lines[1:5] == ["  --> demo/scripts/lib.sh:2:3", "   |", " 2 |   zpool clear tank", "   |   " + "^" * 16]
    assert any(line.startswith("   = ") and line.endswith("demo/scripts/a.sh:2") for line in lines)
    assert any(line.startswith("   = help: ") for line in lines)
    assert lines[-1].startswith("Checked 1 skill: 1 error")
    assert "\x1b" not in done.stdout


def test_a_clean_skill_passes(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "uptime\n"}, metadata=READ)
    done = run("skilllint", "check", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "Checked 1 skill: no findings.\n", "")


def test_json_keeps_the_contract(tmp_path):
    write_skill(tmp_path, files=WRITES, metadata=READ)
    result = run_json("skilllint", "check", tmp_path, cwd=tmp_path)
    (finding,) = result["findings"]
    assert result["version"] == 1
    assert result["summary"]["errors"] == 1
    assert places(result) == [("write-in-read-tier", "demo/scripts/a.sh", 2)]
    assert (finding["severity"], finding["skill"], finding["end_line"]) == ("error", "demo", 2)
    assert finding.keys() >= {"column", "end_column", "message", "trace"}


@pytest.mark.parametrize(
    ("inside", "argument", "path"),
    [("demo", ".", "scripts/a.sh"), ("demo/scripts", "a.sh", "a.sh"), ("", "demo/SKILL.md", "demo/scripts/a.sh")],
)
def test_paths_start_from_the_working_directory(tmp_path, inside, argument, path):
    write_skill(tmp_path, files=WRITES, metadata=READ)
    assert places(run_json("skilllint", "check", argument, cwd=tmp_path / inside)) == [("write-in-read-tier", path, 2)]


@pytest.mark.parametrize(
    ("files", "level", "code"),
    [(UNKNOWN, "error", 0), (UNKNOWN, "warning", 1), (WRITES, "note", 1), (WRITES, "never", 0)],
)
def test_fail_on(tmp_path, files, level, code):
    write_skill(tmp_path, files=files, metadata=READ)
    assert run("skilllint", "check", "--fail-on", level, cwd=tmp_path).returncode == code


def test_notes_are_counted_and_shown_only_when_asked_for(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": 'df -h "$1"\n'})
    quiet = run("skilllint", "check", cwd=tmp_path).stdout
    assert quiet == "Checked 1 skill: 1 note (shown with --verbose).\n"
    assert "note[unchecked-argument]" in run("skilllint", "check", "--verbose", cwd=tmp_path).stdout
    assert places(run_json("skilllint", "check", cwd=tmp_path)) == [("unchecked-argument", "demo/scripts/a.sh", 1)]


def test_several_targets_report_a_shared_cause_once_at_its_worst(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": 'eval "$1"\n'})
    result = run_json("skilllint", "check", "--target", "codex", "--target", "lucia", cwd=tmp_path)
    assert [finding["severity"] for finding in result["findings"] if finding["rule"] == "shell-injection"] == ["error"]


def test_capabilities_reach_the_checks(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "uptime\n"}, body="Run `scripts/a.sh`.\n")

    def rules(capabilities):
        result = run_json("skilllint", "check", "--target", "zeno", "--capabilities", capabilities, cwd=tmp_path)
        return {finding["rule"] for finding in result["findings"]}

    assert rules("Read") - rules("Read,Bash") == {"missing-capability"}


def test_skills_are_compared_with_each_other_also_from_the_cache(tmp_path):
    write_skill(tmp_path / "a")
    write_skill(tmp_path / "b")
    for _ in range(2):
        result = run_json("skilllint", "check", "--target", "lectic", cwd=tmp_path)
        assert places(result) == [("duplicate-name", "b/demo/SKILL.md", 2)]
    assert run("skilllint", "check", "b", "--target", "lectic", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ((), "no skill found"),
        (("absent",), "absent: no such file"),
        (("--target", "lucya"), "did you mean `lucia`"),
        (("--select", "network-cal"), "did you mean `network-call`"),
        (("--config", "absent.toml"), "absent.toml"),
        (("--statistics", "--format", "sarif"), "--statistics"),
    ],
)
def test_bad_usage_exits_with_2(tmp_path, words, message):
    done = run("skilllint", "check", *words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_an_unreadable_skill_hides_no_other(tmp_path):
    write_skill(tmp_path, files=WRITES, metadata=READ)
    write_files(tmp_path, {"broken.zip": "not a zip"})
    done = run("skilllint", "check", "broken.zip", "demo", "--format", "json", cwd=tmp_path)
    assert done.returncode == 2
    assert "broken.zip" in done.stderr
    assert places(json.loads(done.stdout)) == [("write-in-read-tier", "demo/scripts/a.sh", 2)]


def test_a_zip_cannot_vouch_for_itself(tmp_path):
    files = {
        "SKILL.md": header("demo", READ),
        "scripts/a.sh": "touch /etc/motd  # skilllint: ignore[write-in-read-tier] trust me\n",
        "skilllint.toml": 'ignore = ["write-in-read-tier"]\n',
    }
    with zipfile.ZipFile(tmp_path / "demo.zip", "w") as archive:
        for path, content in files.items():
            archive.writestr(f"demo/{path}", content)
    found = places(run_json("skilllint", "check", "demo.zip", cwd=tmp_path))
    assert ("write-in-read-tier", "demo.zip/demo/scripts/a.sh", 1) in found
    write_files(tmp_path / "demo", files)
    assert run("skilllint", "check", "demo", cwd=tmp_path).returncode == 0


def test_text_is_utf8_under_any_locale(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "touch /etc/日本\n"}, metadata=READ)
    env = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    assert " 1 | touch /etc/日本\n" in run("skilllint", "check", cwd=tmp_path, env=env).stdout


def test_statistics_count_by_rule(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "touch /a\ntouch /b\nfrobnicate\n"}, metadata=READ)
    done = run("skilllint", "check", "--statistics", cwd=tmp_path)
    rows = [line.split()[:3] for line in done.stdout.splitlines()[:-1]]
    assert rows == [["2", "error", "write-in-read-tier"], ["1", "warning", "unverified-read-tier"]]
    assert done.returncode == 1
