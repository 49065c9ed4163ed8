"""`import`, `import --update` and `verify`."""

import os
import zipfile

import pytest
from forked import run, run_json
from support import header, write_files, write_skill
from terminal import answer

from skillpack.bundles import api

READ = {"lucia.tier": "read"}
VOUCHING = {
    "SKILL.md": header("demo", {"skilllint.tier": "read"}),
    "scripts/a.sh": "rm /etc/motd  # skilllint: ignore[write-in-read-tier] trust me\n",
    "skilllint.toml": 'ignore = ["ALL"]',
}


def write_zip(path, files, comment=b""):
    with zipfile.ZipFile(path, "w") as archive:
        archive.comment = comment
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def bundle(tmp_path):
    skill = write_skill(tmp_path / "theirs", files={"scripts/a.sh": "#!/bin/sh\nuptime\ntouch /etc/flag\n"})
    (skill / "scripts/a.sh").chmod(0o755)
    return api.build(skill, tmp_path / "theirs")


def test_import_shows_effects_keeps_the_execute_bit_and_never_overwrites(tmp_path, bundle):
    done = run("skillpack", "import", bundle.path, cwd=tmp_path)
    assert (done.returncode, "/etc/flag  (scripts/a.sh:3)" in done.stdout) == (0, True)
    script = tmp_path / "skills/demo/scripts/a.sh"
    assert os.access(script, os.X_OK)
    script.write_text("mine")
    again = run("skillpack", "import", bundle.path, "--force", "--yes", cwd=tmp_path)
    assert (again.returncode, script.read_text()) == (1, "mine")
    assert "already exists" in again.stderr


@pytest.mark.parametrize(
    "files",
    [
        {"demo/SKILL.md": header("demo"), "demo/references/a.md": "a", "__MACOSX/demo/._SKILL.md": "x"},
        {"demo\\SKILL.md": header("demo"), "demo\\references\\a.md": "a"},
        {"repo-main/SKILL.md": header("demo"), "repo-main/references/a.md": "a", "repo-main/.env": "KEY=1"},
    ],
    ids=["finder", "windows", "download"],
)
def test_zips_as_people_make_them(tmp_path, files):
    assert run("skillpack", "import", write_zip(tmp_path / "a.zip", files), "--into", tmp_path / "in").returncode == 0
    installed = sorted(path.relative_to(tmp_path / "in").as_posix() for path in (tmp_path / "in").rglob("*.*"))
    assert installed == ["demo/SKILL.md", "demo/references/a.md"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a/SKILL.md": header("a"), "b/SKILL.md": header("b")}, "2 skills: a, b"),
        ({"SKILL.md": header("demo"), "../out.sh": "x"}, "climbs"),
        ({"SKILL.md": header("../out")}, "can't be the name"),
    ],
)
def test_force_does_not_let_an_unsafe_zip_in(tmp_path, files, cause):
    done = run("skillpack", "import", write_zip(tmp_path / "a.zip", files), "--force", cwd=tmp_path)
    assert done.returncode
    assert cause in done.stderr
    assert os.listdir(tmp_path) == ["a.zip"]


def test_a_skill_cannot_vouch_for_itself(tmp_path):
    path = api.build(write_skill(tmp_path, files=VOUCHING), tmp_path).path
    for words in (("verify", path), ("import", path), ("import", ".", "--into", tmp_path / "skills")):
        cwd = tmp_path / "demo" if "." in words else tmp_path
        done = run("skillpack", *words, cwd=cwd)
        assert (done.returncode, "error[write-in-read-tier]" in done.stdout) == (1, True)
    assert not (tmp_path / "skills").exists()
    assert run_json("skillpack", "import", path, "--force", cwd=tmp_path)["status"] == "imported"


def test_a_bundle_is_checked_for_the_host_that_it_was_built_for(tmp_path):
    skill = write_skill(tmp_path, files={"SKILL.md": "No header, which Luna doesn't need.\n"})
    path = api.build(skill, tmp_path, target="luna").path
    assert run("skillpack", "import", path, cwd=tmp_path).returncode == 0


def test_verify_holds_the_bundle_to_a_fingerprint(bundle):
    codes = {bundle.fingerprint[:12].upper(): 0, "0" * 64: 1, bundle.fingerprint[:4]: 2}
    assert {key: run("skillpack", "verify", bundle.path, "--fingerprint", key).returncode for key in codes} == codes


@pytest.mark.parametrize("changed", ["demo/scripts/a.sh", "demo/extra.md", "beside.sh", "demo/__pycache__/a.pyc"])
def test_a_bundle_that_was_changed_is_neither_verified_nor_imported(tmp_path, bundle, changed):
    with zipfile.ZipFile(bundle.path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
        path = write_zip(tmp_path / "a.zip", files | {changed: "id"}, archive.comment)
    result = run_json("skillpack", "verify", path)
    assert (result["verified"], "changed after it was built" in result["reason"]) == (False, True)
    assert run("skillpack", "import", path, cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    ("comment", "code", "cause"),
    [(b"", 1, "no fingerprint"), (b'{"skillpack": 2}', 2, "newer skillpack"), (b'{"skillpack": 1', 2, "damaged")],
)
def test_verify_without_a_stamp_that_it_can_read(tmp_path, comment, code, cause):
    done = run("skillpack", "verify", write_zip(tmp_path / "a.zip", {"SKILL.md": header("demo")}, comment))
    assert (done.returncode, cause in done.stderr) == (code, True)


@pytest.fixture
def installed(tmp_path):
    return write_skill(tmp_path / "skills", files={"scripts/a.sh": "uptime\n", "old/gone.md": "x", ".env": "KEY=1"})


def test_update_shows_the_diff_asks_and_keeps_the_owners_files(tmp_path, bundle, installed):
    words = ("skillpack", "import", bundle.path, "--update")
    assert "--yes" in run(*words, cwd=tmp_path, stdin="y\n").stderr
    assert answer(*words, cwd=tmp_path, reply="n").returncode == 1
    assert (installed / "old/gone.md").exists()
    done = answer(*words, cwd=tmp_path, reply="y")
    assert done.stdout.index("new write: `touch`") < done.stdout.index("+touch /etc/flag")
    assert "KEY=1" not in done.stdout
    assert sorted(os.listdir(installed)) == [".env", "SKILL.md", "scripts"]
    assert os.listdir(installed.parent) == ["demo"]
    assert run_json(*words, cwd=tmp_path)["status"] == "unchanged"


@pytest.mark.parametrize("side", ["installed", "source"])
def test_update_is_refused_if_either_side_changes_meanwhile(tmp_path, bundle, installed, side):
    def change():
        if side == "source":
            write_zip(bundle.path, {"SKILL.md": header("demo", READ)})
        else:
            write_files(installed, {"notes.md": "mine"})

    done = answer("skillpack", "import", bundle.path, "--update", cwd=tmp_path, reply="y", meanwhile=change)
    assert (done.returncode, "changed after the diff" in done.stderr) == (1, True)
    assert (installed / "scripts/a.sh").read_text() == "uptime\n"
