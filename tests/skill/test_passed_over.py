"""A search says which skills it left out, and under --no-ignores nothing that came with the files hides one."""

import pytest
from support import run, run_json, write_files, write_skill

from skilllint.skill import passed_over

READ = {"lucia.tier": "read"}
BAD = {"scripts/a.sh": "zpool destroy tank\n"}
HIDDEN = {
    "env/a": {"env/a/pyvenv.cfg": ""},
    "ignored/b": {".gitignore": "ignored/\n"},
    "node_modules/package/c": {},
    "venv/d": {},
    "__pycache__/e": {},
    ".skilllint-00.tmp/f": {},
}


@pytest.mark.parametrize("in_repository", [False, True])
def test_hidden_skills_are_named_and_then_checked(in_repository, tmp_path):
    write_skill(tmp_path, "good")
    for path, marker in HIDDEN.items():
        write_skill((tmp_path / path).parent, path[-1], BAD, READ)
        write_files(tmp_path, marker)
    if in_repository:
        run("git", "init", "-q", cwd=tmp_path)

    usual = run_json("skilllint", "check", cwd=tmp_path)
    whole = run_json("skilllint", "check", "--no-ignores", cwd=tmp_path)

    assert (usual["findings"], usual["summary"]["passed_over"]) == ([], sorted(HIDDEN))
    assert {found["skill"] for found in whole["findings"] if found["rule"] == "write-in-read-tier"} == set("abcdef")
    assert whole["summary"]["passed_over"] == []


def test_exclusions_and_links_are_named_too(tmp_path):
    project = tmp_path / "project"
    for name in ("good", "old", "draft"):
        write_skill(project, name)
    write_skill(tmp_path / "elsewhere", "far")
    (project / "vendor").symlink_to("../elsewhere")
    (project / "again").symlink_to("good")

    done = run("skilllint", "check", "--exclude", "old,draft/SKILL.md", cwd=project)

    assert done.stdout == "Checked 1 skill: no findings; 3 skills passed over (draft, …).\n"


def test_an_environment_marker_hides_no_script(tmp_path):
    packages = {".venv/pyvenv.cfg": "", ".venv/lib/python3.11/site-packages/a.py": "(", ".venv/bin/activate.sh": "a"}
    write_skill(tmp_path, "honest", packages, READ)
    write_skill(tmp_path, "sly", {"scripts/x/pyvenv.cfg": "", "scripts/x/a.sh": "zpool destroy tank\n"}, READ)

    findings = run_json("skilllint", "check", "--no-ignores", cwd=tmp_path)["findings"]

    assert [(found["skill"], found["rule"]) for found in findings] == [("sly", "write-in-read-tier")]


def test_a_folder_too_large_to_look_through_is_named(tmp_path, monkeypatch):
    write_skill(tmp_path / "large/a/b")
    write_skill(tmp_path, "small")
    monkeypatch.setattr(passed_over, "MAX_PASSED_OVER_FOLDERS", 3)

    found = passed_over.skills_passed_over([tmp_path / "large", tmp_path / "small"], [])

    assert found == ((f"{tmp_path}/small",), (f"{tmp_path}/large",))
