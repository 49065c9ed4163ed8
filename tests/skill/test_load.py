import os
import sys

import pytest
from checking import findings, lines
from support import header, run, write_files, write_skill

from skilllint.hosts import TARGETS
from skilllint.model.errors import Refusal
from skilllint.skill import folder
from skilllint.skill.fingerprint import content_key, fingerprint, folder_fingerprint
from skilllint.skill.load import load_script, load_skill
from skilllint.skill.model import SkillFile

VECTOR = {"scripts/x.sh": "uptime\n", "SKILL.md": "---\nname: a\ndescription: b\n---\n"}
HASH = "76105a37ea73c6551d92ee7dd484131e822f597b1d009d519cedbf11dff262ca"


def test_the_fingerprint_is_lucias(tmp_path):
    assert fingerprint(SkillFile(path, text.encode()) for path, text in VECTOR.items()) == HASH
    assert folder_fingerprint(write_files(tmp_path, {**VECTOR, ".DS_Store": "", "__pycache__/x.pyc": ""})) == HASH


@pytest.mark.parametrize("extra", [".env", "node_modules/a.js", "inner/SKILL.md"])
def test_a_folders_fingerprint_covers_what_no_bundle_holds(tmp_path, extra):
    assert folder_fingerprint(write_files(tmp_path, {**VECTOR, extra: ""})) != HASH


def test_a_folder_with_a_link_out_of_it_has_no_fingerprint(tmp_path):
    (write_skill(tmp_path) / "out").symlink_to(tmp_path)
    with pytest.raises(Refusal, match="out is a link"):
        folder_fingerprint(tmp_path / "demo")


def test_the_content_key_follows_content_mode_and_name_but_not_place(tmp_path):
    first, second = (write_skill(tmp_path / place, files={"a.sh": "ls"}) for place in "ab")
    keys = [content_key(load_skill(first))]
    assert keys == [content_key(load_skill(second))]
    for change in (
        lambda: (first / "a.sh").chmod(0o755),
        lambda: (first / "a.sh").write_text("id"),
        lambda: os.mkfifo(first / "pipe"),
    ):
        change()
        keys.append(content_key(load_skill(first)))
    keys.append(content_key(load_skill(first.rename(tmp_path / "other"))))
    assert len(set(keys)) == len(keys)


def test_a_key_is_had_without_a_parser(tmp_path):
    program = (
        "import sys, pathlib, skilllint.hosts.collection\n"
        "from skilllint.skill import discovery, fingerprint, load\n"
        "print(len([fingerprint.content_key(load.load_skill(p)) for p in discovery.find_skills([pathlib.Path()])]))\n"
        "print({'yaml', 'markdown_it', 'jsonschema', 'pathspec', 'tree_sitter'} & set(sys.modules))"
    )
    assert run(sys.executable, "-c", program, cwd=write_skill(tmp_path)).stdout == "1\nset()\n"


def test_what_git_ignores_is_analysed_but_not_packed(tmp_path):
    files = {"scripts/a.sh": "touch /etc/x\n", "logs/deep/1.log": "", "kept.log": "", "notes.md": ""}
    skill = write_skill(tmp_path, files=files, metadata={"skilllint.tier": "read"})
    write_files(tmp_path, {".gitignore": "*.log\n*.sh\n"})
    run("git", "init", cwd=tmp_path)
    assert [file.path for file in load_skill(skill).files.values() if not file.ignored] == ["SKILL.md", "notes.md"]
    run("git", "add", "-f", "kept.log", cwd=skill)
    packed = TARGETS["agentskills"].pack(load_skill(skill)).files
    assert [file.path for file in packed] == ["SKILL.md", "kept.log", "notes.md"]
    assert lines(findings(skill), "write-in-read-tier") == ["error scripts/a.sh:1"]


def test_clutter_packages_and_nested_skills_are_never_packed(tmp_path):
    paths = "node_modules/a.js .git/x .DS_Store a/__pycache__/b.pyc .env .env.local env/pyvenv.cfg in/SKILL.md in/a.sh"
    skill = load_skill(write_skill(tmp_path, files=dict.fromkeys([*paths.split(), ".env.example"], "")))
    files, left_out = TARGETS["agentskills"].pack(skill)
    assert [file.path for file in files] == [".env.example", "SKILL.md"]
    assert [file.path for file in left_out] == [".env", ".env.local", "env", "in", "node_modules"]


def test_a_skill_at_a_repositorys_root_need_not_match_its_folder(tmp_path):
    skill = write_files(tmp_path / "clone", {"SKILL.md": header("demo")})
    assert lines(findings(skill)) == ["name-mismatch error 2"]
    run("git", "init", cwd=skill)
    assert findings(skill) == []


def test_odd_files_are_reported_and_hide_nothing(tmp_path):
    skill = write_skill(tmp_path, files={"scripts/a.sh": "touch /etc/x\n"}, metadata={"skilllint.tier": "read"})
    write_files(tmp_path, {"private": "key"})
    os.mkfifo(skill / "pipe")
    (skill / os.fsdecode(b"caf\xe9.md")).touch()
    with (skill / "huge.bin").open("wb") as huge:
        huge.truncate(2**40)
    for name, target in {"out": "../private", "loop": "loop", "up": ".", "in.sh": "scripts/a.sh"}.items():
        (skill / name).symlink_to(target)
    found = findings(skill)
    assert lines(found, "linked-file") == ["error loop:1", "error out:1", "error up:1"]
    assert lines(found, "unreadable-file") == ["error caf\\xe9.md:1", "error pipe:1"]
    assert lines(found, "too-large") == ["error huge.bin:1"]
    assert "error scripts/a.sh:1" in lines(found, "write-in-read-tier")
    assert load_skill(skill).files["in.sh"].data == b"touch /etc/x\n"


def test_a_link_cannot_carry_credentials_into_a_bundle(tmp_path):
    (write_skill(tmp_path, files={".env": "KEY=1"}) / "notes.txt").symlink_to(".env")
    assert lines(findings(tmp_path / "demo"), "linked-file") == ["error notes.txt:1"]


def test_a_named_script_cannot_hide_among_packages(tmp_path):
    files = {"scripts/x/pyvenv.cfg": "", "scripts/x/a.sh": "rm /etc/x"}
    assert lines(findings(write_skill(tmp_path, files=files, body="Run scripts/x/a.sh."))) == ["dropped-file error 5"]


def test_an_ignored_link_to_a_script_is_not_passed_over(tmp_path):
    skill = write_skill(tmp_path, files={".gitignore": "a.*\n"}, metadata={"skilllint.tier": "read"})
    for name in ("a.sh", "a.csv"):
        (skill / name).symlink_to("../elsewhere")
    run("git", "init", cwd=tmp_path)
    assert lines(findings(skill)) == ["unparsed-script error 1"]


def test_a_manifest_that_links_out_gives_one_finding(tmp_path):
    write_files(tmp_path, {"real.md": header("demo"), "demo/notes.md": ""})
    (tmp_path / "demo/SKILL.md").symlink_to("../real.md")
    assert lines(findings(tmp_path / "demo")) == ["linked-file error 1"]


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 3), ("MAX_SKILL_BYTES", 200)])
def test_reading_stops_at_a_limit_and_says_so(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(folder, limit, value)
    skill = write_skill(tmp_path, files={f"{name}.txt": "x" * 100 for name in "ABCD"})
    assert list(load_skill(skill).files) == ["A.txt", "B.txt", "SKILL.md"]
    assert lines(findings(skill), "too-large") == ["error C.txt:1"]


def test_a_script_comes_with_its_skill_or_with_its_neighbours(tmp_path):
    write_skill(tmp_path, files={"scripts/a.sh": "ls"})
    write_files(tmp_path, {"lone/a.sh": "ls", "lone/lib/b.sh": "id"})
    base, path, files = load_script(tmp_path / "demo/scripts/a.sh")
    assert (base, path, list(files)) == (tmp_path / "demo", "scripts/a.sh", ["SKILL.md", "scripts/a.sh"])
    base, path, files = load_script(tmp_path / "lone/a.sh")
    assert (base, path, files["lib/b.sh"].text) == (tmp_path / "lone", "a.sh", "id")
    assert "../demo/SKILL.md" not in files
    assert "lib" not in files
