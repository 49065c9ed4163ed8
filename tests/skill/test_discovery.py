import os
import zipfile
from pathlib import Path

import pytest
from support import header, run, write_files, write_skill

from skilllint.model.errors import SkillError
from skilllint.skill.discovery import find_skills

AETHERIS = "skills:\n  - name: load\n    command: uptime\n"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def found(*paths, **options):
    return [path.as_posix() for path in find_skills(map(Path, paths), **options)]


def test_skills_are_found_at_any_depth_but_not_among_packages(tmp_path):
    for parent in (
        ".claude/skills",
        "a/b",
        "a/b/demo/inner",
        "node_modules/x",
        "py/lib",
        ".venv/x",
        ".skilllint-0a.tmp",
    ):
        write_skill(tmp_path / parent)
    write_files(tmp_path, {"py/pyvenv.cfg": ""})
    assert found(".") == [".claude/skills/demo", "a/b/demo", "a/b/demo/inner/demo"]
    assert found(".", exclude=lambda path: path.name == "a") == [".claude/skills/demo"]


@pytest.mark.parametrize("in_repository", [True, False])
def test_an_ignored_skill_is_found_only_when_named(tmp_path, in_repository):
    for parent in ("kept", "build", "sub/old"):
        write_skill(tmp_path / parent)
    write_files(tmp_path, {".gitignore": "build/\n", "sub/.gitignore": "/old\n"})
    if in_repository:
        run("git", "init")
    assert found(".") == ["kept/demo"]
    assert found("build") == ["build/demo"]


def test_a_tracked_skill_is_not_ignored(tmp_path):
    write_files(tmp_path, {".gitignore": ".claude/\n", ".claude/demo/SKILL.md": header("demo")})
    run("git", "init")
    run("git", "add", "-f", ".claude")
    assert found(".") == [".claude/demo"]


def test_a_file_stands_for_the_nearest_skill_once(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "", "assets/x.zip": "", "in/SKILL.md": "", "in/b.md": ""})
    write_files(tmp_path, {"README.md": ""})
    assert found("demo/scripts/a.sh", "demo/scripts", "demo/assets/x.zip", tmp_path / "demo/SKILL.md")[1:] == []
    assert found("demo/in/b.md", "demo/scripts/a.sh", "README.md") == ["demo", "demo/in"]


def test_a_bundle_inside_a_skill_stands_for_itself(tmp_path):
    write_skill(tmp_path)
    with zipfile.ZipFile("demo/out.zip", "w") as bundle:
        bundle.writestr("demo/SKILL.md", header("demo"))
    assert found("demo/out.zip") == ["demo/out.zip"]


def test_links_to_skills_are_followed_once_and_loops_end(tmp_path):
    write_skill(tmp_path / "repo/skills")
    write_skill(tmp_path / "elsewhere", "other")
    os.makedirs("repo/.claude")
    os.symlink("../skills", "repo/.claude/skills")
    os.symlink("../../elsewhere/other", "repo/skills/other")
    os.symlink(".", "repo/skills/skills")
    os.symlink("loop", "repo/loop")
    assert [Path(path).name for path in found("repo")] == ["demo", "other"]
    assert "repo/skills/demo" in found("repo")


def test_only_aetheris_yaml_is_taken(tmp_path):
    others = {"cv.yaml": "skills:\n  - name: Go\n    level: 3\ncommand: x\n", "compose.yml": "a:\n  command: x\n"}
    write_files(tmp_path, {"a.yaml": AETHERIS, "b.yml": "\ufeff" + AETHERIS.replace("\n", "\r\n"), **others})
    os.mkfifo("pipe.yaml")
    assert found(".") == found(*os.listdir()) == ["a.yaml", "b.yml"]


def test_a_path_that_does_not_exist_is_an_error():
    with pytest.raises(SkillError, match="absent: no such file"):
        found("absent")


def test_a_manifest_in_the_wrong_case_is_reported_but_a_page_about_skills_is_not(tmp_path):
    write_skill(tmp_path)
    pages = {"docs/skill.md": "---\ntitle: Skills\n---\n", "guide/skill.md": "An example:\n" + header("example")}
    write_files(tmp_path, {"lower/skill.md": header("lower"), "upper/SKILL.MD": "\ufeff" + header("upper"), **pages})
    assert found(".") == ["demo", "lower", "upper"]
    assert found("lower/skill.md") == ["lower"]
    done = run("skilllint", "check", "--format", "concise")
    assert (done.returncode, done.stdout.count("error[")) == (1, 2)
    assert done.stdout.startswith("lower/skill.md:1:1: error[misnamed-manifest]")
    assert "lower holds no SKILL.md; rename `skill.md`" in run("skillpack", "build", "lower").stderr


def test_an_aetheris_file_with_no_command_is_found_where_one_is_expected(tmp_path):
    entries = {"a.yaml": "name: load\n    description: Show the load", "cv.yaml": "name: Python\n    level: 3"}
    write_files(tmp_path, {path: f"skills:\n  - {entry}\n" for path, entry in entries.items()})
    assert found(".") == []
    assert found("a.yaml", "cv.yaml") == found(".", aetheris=True) == ["a.yaml"]
    assert "has no `command`" in run("skilllint", "check", "--target", "aetheris").stdout


def test_a_repository_does_not_stand_for_a_skill_above_it(tmp_path):
    write_skill(tmp_path, files={"clone/.git": "", "clone/a.yaml": AETHERIS, "plain/a.yaml": AETHERIS})
    assert found("demo/clone") == ["demo/clone/a.yaml"]
    assert found("demo/plain") == ["demo"]


def test_a_nested_worktree_is_another_checkout_unless_nothing_may_be_hidden(tmp_path):
    write_skill(tmp_path / "skills")
    for words in ("init", "add .", "commit -m Start", "worktree add trees/feature"):
        assert run("git", *words.split()).returncode == 0
    write_skill(tmp_path / "posing", "other")
    write_files(tmp_path, {"posing/.git": (tmp_path / "trees/feature/.git").read_text()})
    assert found(".", worktrees=False) == ["posing/other", "skills/demo"]
    assert found("trees/feature", worktrees=False) == ["trees/feature/skills/demo"]
    assert "trees/feature/skills/demo" in found(".")
    assert run("skilllint", "check").stdout.startswith("Checked 2 skills")
    assert run("skilllint", "check", "--no-ignores").stdout.startswith("Checked 3 skills")
