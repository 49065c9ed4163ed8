"""`diff` and `lock`."""

import shutil
import tomllib

import pytest
from forked import run, run_json
from support import header, write_files, write_skill

from skilllint.config.lockfile import Lock, LockEntry, read_lock, write_lock
from skilllint.model.errors import SkillError
from skillpack.bundles import api

OLD = "uptime\ncurl -s https://old.test/\nrm /srv/cache\n"
NEW = "# moved down\n" + OLD + "curl -s https://old.test/more\ncurl -s https://new.test/\nrm /srv/data\nfrobnicate\n"


def git(folder, *words):
    done = run("git", *words, cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr


def commit(folder):
    git(folder, "add", ".")
    git(folder, "commit", "-m", "change")


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "repository"
    for name in ("alpha", "demo"):
        write_skill(root / "skills", name, {"scripts/a.sh": OLD}, {"skilllint.tier": "change"})
    git(root, "init", "-b", "main")
    commit(root)
    return root


def widen(repository):
    files = {"SKILL.md": header("demo", {"skilllint.tier": "destructive"}), "scripts/a.sh": NEW}
    write_files(repository / "skills/demo", files)


@pytest.mark.parametrize(
    "sides",
    [("../copy", "skills/demo"), ("ZIP", "skills"), ("HEAD~1", "skills/demo"), ("HEAD~1", "HEAD"), ("main~:skills",)],
)
def test_diff_finds_only_what_is_new(repository, sides):
    old = shutil.copytree(repository / "skills/demo", repository.parent / "copy")
    bundle = api.build(repository / "skills/demo", old.parent)
    widen(repository)
    commit(repository)
    [skill] = run_json("skillpack", "diff", *(bundle.path if s == "ZIP" else s for s in sides), cwd=repository)[
        "skills"
    ]
    assert skill["tier"] == {"old": "change", "new": "destructive"}
    assert [(found["kind"], found["line"]) for found in skill["new_effects"]] == [
        ("network", 6),
        ("destroy", 7),
        ("opaque", 8),
    ]
    assert [file["path"] for file in skill["files"]] == ["SKILL.md", "scripts/a.sh"]
    assert run("git", "status", "--short", cwd=repository).stdout == ""


def test_diff_text_puts_abilities_first_and_keeps_text_as_text(repository):
    assert run("skillpack", "diff", "HEAD", "--exit-code", cwd=repository).returncode == 0
    widen(repository)
    write_files(repository / "skills/demo", {"a.md": "\x1b[2J", "logo.png": b"\0", ".env": "KEY=1"})
    write_files(repository / "skills/alpha", {"scripts/a.sh": OLD.replace("\n", "\r\n")})
    done = run("skillpack", "diff", "HEAD", "--exit-code", cwd=repository)
    order = [
        "crlf-script",
        "tier: change -> destructive",
        "new.test",
        "only line ends",
        "binary",
        "+rm /srv/data",
    ]
    assert sorted(order, key=done.stdout.index) == order
    assert (done.returncode, "\x1b" in done.stdout, "KEY" in done.stdout) == (1, False, False)


def test_diff_shows_a_script_that_no_bundle_would_hold(repository):
    write_files(repository / "skills/demo", {".gitignore": "b.sh", "scripts/b.sh": "id\n", "scripts/c:d.sh": "id\n"})
    [skill] = run_json("skillpack", "diff", "HEAD", cwd=repository)["skills"]
    assert [file["path"] for file in skill["files"]] == [".gitignore", "scripts/b.sh", "scripts/c:d.sh"]


@pytest.mark.parametrize("inner", ["SKILL.md", "scripts", "scripts/a.sh"])
def test_diff_takes_a_path_inside_a_skill_for_that_skill(repository, inner):
    widen(repository)
    shutil.rmtree(repository / "skills/alpha")

    def shown(place):
        return run_json("skillpack", "diff", "HEAD", place, cwd=repository)["skills"]

    assert shown(f"skills/demo/{inner}") == shown("skills/demo")
    assert [skill["name"] for skill in shown("skills/demo")] == ["demo"]
    assert [skill["name"] for skill in shown("skills")] == ["alpha", "demo"]


@pytest.mark.parametrize(
    ("path", "text"), [(".claude/commands/hi.md", "Say hi.\n"), ("p/.claude-plugin/plugin.json", '{"name": "hi"}')]
)
def test_diff_of_a_lone_file_leaves_the_other_skills_out(repository, path, text):
    write_files(repository, {path: text})
    assert len(run_json("skillpack", "diff", "HEAD", path, cwd=repository)["skills"]) == 1
    commit(repository)
    assert run_json("skillpack", "diff", "HEAD", path, cwd=repository)["skills"] == []


def test_diff_names_a_side_that_does_not_exist(repository):
    done = run("skillpack", "diff", "nowhere", "skills", cwd=repository)
    assert (done.returncode, "nowhere is not a folder, a zip or a git revision" in done.stderr) == (2, True)


def check(repository):
    return {
        c["path"]: c["details"] or c["status"]
        for c in run_json("skillpack", "lock", "--check", cwd=repository)["changes"]
    }


def test_lock_records_tier_and_effects_and_says_what_changed(repository):
    assert run("skillpack", "lock", "--check", cwd=repository).returncode == 1
    assert run("skillpack", "lock", "..", cwd=repository / "skills/demo").returncode == 0
    before = (repository / "skillpack.lock").read_text()
    entry = tomllib.loads(before)["skills"]["skills/demo"]
    assert (entry["tier"], [effect.split()[0] for effect in entry["effects"]]) == ("change", ["destroy", "network"])
    assert check(repository) == {}

    widen(repository)
    write_files(repository, {".gitignore": "*.log", "skills/demo/ignored.log": "x"})
    shutil.move(repository / "skills/alpha", repository / "skills/beta")
    found = check(repository)
    assert (found["skills/alpha"], found["skills/beta"][0]) == ("removed", "tier: change")
    for expected in ("tier: change -> destructive", "new.test", "scripts/a.sh changed", "ignored.log was added"):
        assert expected in "\n".join(found["skills/demo"])
    assert (repository / "skillpack.lock").read_text() == before

    run("skillpack", "lock", "skills/demo", cwd=repository)
    assert sorted(check(repository)) == ["skills/alpha", "skills/beta"]


def test_a_checkout_with_converted_line_ends_says_so(repository, tmp_path):
    run("skillpack", "lock", cwd=repository)
    commit(repository)
    git(tmp_path, "clone", "-c", "core.autocrlf=true", repository, "clone")
    done = run("skillpack", "lock", "--check", cwd=tmp_path / "clone")
    assert (done.returncode, "only line ends differ in scripts/a.sh" in done.stdout) == (1, True)
    assert "a.sh changed" not in done.stdout


def test_branches_that_approve_neighbouring_skills_merge(repository):
    run("skillpack", "lock", cwd=repository)
    commit(repository)
    for name in ("alpha", "demo"):
        git(repository, "switch", "-c", name, "main")
        write_files(repository / "skills" / name, {"scripts/a.sh": NEW})
        run("skillpack", "lock", cwd=repository)
        commit(repository)
    git(repository, "merge", "--no-edit", "alpha")
    assert check(repository) == {}


def merge_new_skills(repository, *names):
    run("skillpack", "lock", cwd=repository)
    commit(repository)
    for name in names:
        git(repository, "switch", "-c", name, "main")
        write_skill(repository / "skills", name)
        run("skillpack", "lock", cwd=repository)
        commit(repository)
    return run("git", "merge", "--no-edit", names[0], cwd=repository).returncode


@pytest.mark.parametrize("names", [("backup", "certs"), ("dns", "email"), ("x", "y")])
def test_branches_that_add_neighbouring_skills_merge(repository, names):
    assert merge_new_skills(repository, *names) == 0
    assert check(repository) == {}


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_lock_resolves_a_conflict_and_approves_only_what_a_side_did(repository, style):
    git(repository, "config", "merge.conflictStyle", style)
    assert merge_new_skills(repository, "zfs-list", "zfs-scrub") == 1
    assert "merge conflict" in run("skillpack", "lock", "--check", cwd=repository).stderr
    widen(repository)
    assert run("skillpack", "lock", "skills/alpha", cwd=repository).returncode == 0
    assert list(check(repository)) == ["skills/demo"]


def test_a_skill_at_the_root_does_not_hash_its_own_lock(tmp_path):
    skill = write_skill(tmp_path)
    run("skillpack", "lock", cwd=skill)
    assert check(skill) == {}


def test_any_text_survives_the_lock(tmp_path):
    text = 'a"\\\n\x7f]\U0001f600\n<<<<<<< x'
    lock = Lock(tmp_path / "skillpack.lock", {text: LockEntry(text, "0", "read", (text,), {text: "0"})})
    write_lock(lock)
    assert read_lock(lock.path) == lock


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 3", "upgrade"),
        ("version = 1\n<<<<<<< HEAD\n", "merge conflict"),
        ("version = 1\n[skills.a]\nname = 1", "entry for a"),
        ("", "not a lock"),
        ("{}", "can't be read"),
        ("version = 2".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_lock_that_cannot_be_used_names_the_cause(tmp_path, text, cause):
    with pytest.raises(SkillError, match=cause):
        read_lock(write_files(tmp_path, {"skillpack.lock": text}) / "skillpack.lock")
