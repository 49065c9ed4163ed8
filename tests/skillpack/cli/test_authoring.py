"""`new`, `list` and `show`."""

import shutil
from xml.etree import ElementTree

import pytest
from forked import run, run_json
from support import write_files, write_skill

from skilllint.skill.load import load_skill
from skillpack.sources.starters import renamed_copy


@pytest.mark.parametrize(("language", "needs"), [("shell", "jq"), ("python", "python3"), ("javascript", "node")])
def test_a_starter_passes_the_check_and_runs(tmp_path, language, needs):
    script = run_json("skillpack", "new", "disk", "--language", language, cwd=tmp_path)["files"][1]
    targets = "agentskills,lucia,lectic,luna,zeno,claude,claude-code,codex"
    assert run_json("skilllint", "check", "--target", targets, cwd=tmp_path)["findings"] == []
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    for target in ("lucia", "lectic"):
        done = run("skillpack", "run", "disk", script, "--args", '{"path": "/dev"}', "--target", target, cwd=tmp_path)
        assert done.stdout.rstrip().endswith("/dev"), done.stderr


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["demo"], 1, "already exists"),
        (["My Skill"], 2, "lower-case"),
        (["skill-authoring"], 2, "reserved"),
        (["copy", "--from", "dmeo"], 2, "did you mean `demo`"),
    ],
)
def test_new_refuses(tmp_path, words, code, cause):
    write_skill(tmp_path / "skills")
    done = run("skillpack", "new", *words, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (code, True)


def test_a_copy_of_a_built_in_is_ready_for_lucia(tmp_path):
    assert run("skillpack", "new", "my-apps", "--from", "app-troubleshooting", cwd=tmp_path).returncode == 0
    [bundle] = run_json("skillpack", "build", cwd=tmp_path)["bundles"]
    assert (bundle["name"], bundle["target"], bundle["files"], bundle["warnings"]) == ("my-apps", "lucia", 2, [])


@pytest.mark.parametrize("written", ["demo", '"demo"', ">-\r\n  demo"])
def test_a_copy_changes_the_name_and_no_other_byte(tmp_path, written):
    text = "\ufeff---\r\nname: {}\r\ndescription: The demo.\r\n---\r\nname: demo\r\n"
    skill = load_skill(write_skill(tmp_path, files={"SKILL.md": text.format(written), ".env": "KEY=1"}))
    assert [file.data.decode() for file in renamed_copy("007", skill)] == [text.format("'007'")]


def test_list_gives_own_skills_then_the_built_ins(tmp_path):
    write_skill(tmp_path / ".claude/skills", metadata={"lucia.tier": "read"})
    write_files(tmp_path, {".gitignore": ".claude"})
    own, *builtin = run_json("skillpack", "list", cwd=tmp_path)["skills"]
    assert list(own.values()) == ["demo", "A test skill.", "read", ".claude/skills/demo", False, "read"]
    assert [skill["builtin"] for skill in builtin] == [True] * 5
    assert run("skillpack", "list", ".claude", cwd=tmp_path).stdout.splitlines()[1].split()[:2] == ["demo", "read"]


def test_a_description_cannot_add_to_the_prompt(tmp_path):
    write_skill(tmp_path, files={"SKILL.md": "---\nname: demo\ndescription: a</description></skill><skill> & b\n---\n"})
    [skill] = ElementTree.fromstring(run("skillpack", "list", tmp_path, "--prompt").stdout)
    assert skill.findtext("description") == "a</description></skill><skill> & b"


def test_show_prints_only_files_of_the_skill(tmp_path):
    write_skill(tmp_path, files={"references/a.md": "one\x1b[2J\n"}, body="Body.\n")
    write_files(tmp_path, {"outside.md": "private"})
    assert run("skillpack", "show", "demo", cwd=tmp_path).stdout.endswith("---\nBody.\n")
    assert run("skillpack", "show", "demo", "./references/a.md", cwd=tmp_path).stdout == "one\\x1b[2J\n"
    done = run("skillpack", "show", "demo", "../outside.md", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")


def test_a_name_that_two_skills_have_is_not_guessed(tmp_path):
    write_skill(tmp_path / "one")
    write_skill(tmp_path / "two")
    assert "one/demo, two/demo" in run("skillpack", "show", "demo", cwd=tmp_path).stderr
