import os
import random
import sys
import zipfile

import pytest
from forked import run, run_json
from support import header, write_files, write_skill

from skilllint.hosts import TARGETS
from skilllint.model.errors import Refusal
from skillpack.bundles import api
from skillpack.bundles.install import install
from skillpack.sources.received import read_source

MIB = 2**20
READ = {"lucia.tier": "read"}
VECTOR = "76105a37ea73c6551d92ee7dd484131e822f597b1d009d519cedbf11dff262ca"
AETHERIS = "skills:\n  - name: up\n    description: Show the uptime.\n    command: uptime\n"


def names(path):
    with zipfile.ZipFile(path) as archive:
        return archive.namelist()


@pytest.mark.parametrize("command", [["env", "skillpack"], [sys.executable, "-m", "skillpack"]])
def test_version(command):
    assert run(*command, "--version").stdout.startswith("skillpack 0.")


def test_the_bundle_has_the_known_fingerprint_and_no_extra_file(tmp_path):
    write_files(tmp_path / "a", {"SKILL.md": "---\nname: a\ndescription: b\n---\n", "scripts/x.sh": "uptime\n"})
    [bundle] = run_json("skillpack", "build", cwd=tmp_path)["bundles"]
    path = tmp_path / f"dist/a-{VECTOR[:12]}.zip"
    expected = {"name": "a", "path": f"dist/{path.name}", "target": "agentskills", "fingerprint": VECTOR, "files": 2}
    assert bundle == {**bundle, **expected, "bytes": path.stat().st_size}
    assert names(path) == ["a/SKILL.md", "a/scripts/x.sh"]
    assert path.read_bytes().count(VECTOR.encode()) == 1
    assert run("skillpack", "fingerprint", "a", path, cwd=tmp_path).stdout.split()[::3] == [VECTOR, VECTOR]


def test_clutter_is_never_packed_and_an_env_file_is_mentioned(tmp_path):
    clutter = [".git/HEAD", "node_modules/a/index.js", "__pycache__/a.pyc", ".DS_Store", ".env"]
    skill = write_skill(tmp_path, files=dict.fromkeys(clutter, "x"))
    done = run("skillpack", "build", skill, "--out", tmp_path / "out")
    assert "left out .env" in done.stdout
    assert names(next((tmp_path / "out").iterdir())) == ["demo/SKILL.md"]


def test_a_refused_skill_does_not_stop_the_others(tmp_path):
    write_skill(tmp_path, "bad", {"scripts/a.sh": "uptime\nrm /etc/motd\n"}, READ)
    write_skill(tmp_path, "good")
    done = run("skillpack", "build", cwd=tmp_path)
    assert done.returncode == 1
    assert "error[write-in-read-tier]" in done.stdout
    assert "bad/scripts/a.sh:2" in done.stdout
    assert [path.name[:5] for path in (tmp_path / "dist").iterdir()] == ["good-"]


def test_no_check_skips_script_findings_alone(tmp_path):
    write_skill(tmp_path, "writes", {"scripts/a.sh": "rm /etc/motd\n"}, READ)
    write_skill(tmp_path, "misspelt", metadata={"lucia.tier": "raed"})
    write_skill(tmp_path, "many", {f"references/{number}.md": "x" for number in range(201)})
    result = run_json("skillpack", "build", "--no-check", "--dry-run", cwd=tmp_path)
    assert [bundle["name"] for bundle in result["bundles"]] == ["writes"]
    assert [[found["rule"] for found in refused["findings"]] for refused in result["refused"]] == [
        ["too-many-files"],
        ["invalid-setting"],
    ]
    assert "201 files" in result["refused"][0]["reason"]
    assert not (tmp_path / "dist").exists()


def test_configuration_is_honoured_but_lifts_no_limit_and_packs_no_link(tmp_path):
    write_files(tmp_path, {"skilllint.toml": 'ignore = ["ALL"]\nexclude = ["old"]\ntargets = ["lucia"]', "key": "x"})
    write_skill(tmp_path, "writes", {"scripts/a.sh": "rm /etc/motd\n"}, READ)
    write_skill(tmp_path, "large", {"assets/a.txt": b"x" * (MIB + 1)})
    (write_skill(tmp_path, "linked", {"assets/a.txt": "x"}) / "assets/key.txt").symlink_to(tmp_path / "key")
    write_skill(tmp_path, "old")
    result = run_json("skillpack", "build", cwd=tmp_path)
    assert [(bundle["name"], bundle["target"]) for bundle in result["bundles"]] == [("writes", "lucia")]
    assert [refused["name"] for refused in result["refused"]] == ["large", "linked"]


@pytest.mark.parametrize(
    "files",
    [
        lambda over: {f"assets/{number}.txt": "x" for number in range(200 + over)},
        lambda over: {"assets/a.txt": b"x" * (MIB + over)},
        lambda over: (
            {f"assets/{number}.txt": b"x" * MIB for number in range(4)}
            | {"assets/rest.txt": b"x" * (MIB - len(header("demo")) + over)}
        ),
    ],
    ids=["count", "file", "total"],
)
def test_limits_are_exact(tmp_path, files):
    assert api.build(write_skill(tmp_path / "at", files=files(0)), tmp_path).path.exists()
    with pytest.raises(Refusal, match="at most"):
        api.build(write_skill(tmp_path / "over", files=files(1)), tmp_path)


def test_lucia_limits_the_zip_itself(tmp_path):
    files = {f"assets/{number}.txt": random.Random(number).randbytes(MIB - 20) for number in range(5)}
    with pytest.raises(Refusal, match="the zip is"):
        api.build(write_skill(tmp_path, files=files), tmp_path, target="lucia")


def test_each_target_gets_its_own_layout(tmp_path):
    write_skill(tmp_path, files={"LICENSE": "x"})
    result = run_json("skillpack", "build", "--target", "zeno", "--target", "luna,lucia", cwd=tmp_path)
    assert {bundle["path"].split("/")[1]: names(tmp_path / bundle["path"]) for bundle in result["bundles"]} == {
        "zeno": ["LICENSE", "SKILL.md"],
        "luna": ["demo/LICENSE", "demo/SKILL.md", "demo/skill.json"],
        "lucia": ["demo/SKILL.md"],
    }


def test_single_file_is_refused_if_the_skill_needs_more(tmp_path):
    write_skill(tmp_path, "lone")
    write_skill(tmp_path, "scripted", {"scripts/a.sh": "uptime\n"})
    for _ in range(2):
        result = run_json("skillpack", "build", "--single-file", cwd=tmp_path)
        [bundle], [refused] = result["bundles"], result["refused"]
    assert (tmp_path / bundle["path"]).read_text() == header("lone")
    assert "scripts/a.sh" in refused["reason"]
    assert run_json("skillpack", "import", bundle["path"], cwd=tmp_path)["fingerprint"] == bundle["fingerprint"]
    assert (tmp_path / "skills/lone/SKILL.md").read_text() == header("lone")


@pytest.mark.parametrize(("capabilities", "flagged"), [("Read", True), ("Read,Bash", False)])
def test_capabilities(tmp_path, capabilities, flagged):
    write_skill(tmp_path, files={"scripts/a.sh": "uptime\n"})
    done = run("skillpack", "build", "--target", "zeno", "--capabilities", capabilities, cwd=tmp_path)
    assert ("Bash" in done.stdout) == flagged


def test_aetheris_gets_no_bundle_that_it_cannot_read(tmp_path):
    with pytest.raises(Refusal, match="Aetheris doesn't read SKILL"):
        api.build(write_skill(tmp_path), tmp_path, target="aetheris")


def test_lectic_gets_no_second_skill_of_one_name(tmp_path):
    write_skill(tmp_path / "one")
    write_skill(tmp_path / "two", body="Other.")
    [refused] = run_json("skillpack", "build", "--target", "lectic", cwd=tmp_path)["refused"]
    assert refused["findings"][0]["rule"] == "duplicate-name"


def test_a_build_inside_the_skill_does_not_pack_the_last_one(tmp_path):
    skill = write_skill(tmp_path)
    assert api.build(skill, skill / "dist") == api.build(skill, skill / "dist")


def test_times_and_umasks_do_not_reach_the_zip(tmp_path):
    zips = []
    for mask, moment in ((0o022, 1e9), (0o077, 1.7e9)):
        skill = write_skill(tmp_path / str(mask), files={"scripts/a.sh": "#!/bin/sh\nuptime\n"})
        for path, mode in (("SKILL.md", 0o666), ("scripts/a.sh", 0o777)):
            (skill / path).chmod(mode & ~mask)
            os.utime(skill / path, (moment, moment))
        script = f"umask {mask:o}; TZ=UTC+{mask % 12} skillpack build"
        assert run("sh", "-c", script, cwd=skill.parent).returncode == 0
        zips.append(next((skill.parent / "dist").iterdir()).read_bytes())
    assert zips[0] == zips[1]


def random_files(chance):
    folders = ("references", "assets", "assets/deep", "notes", "évals")
    paths = {f"{chance.choice(folders)}/{chance.randrange(99)}.{chance.choice(('md', 'png'))}" for _ in range(6)}
    return {"scripts/a.sh": "#!/bin/sh\nuptime\n"} | {
        path: chance.randbytes(9).hex() + "\r\n" for path in sorted(paths)
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("target", TARGETS)
def test_build_import_and_build_again_gives_the_same_bundle(tmp_path, target, seed):
    if target == "aetheris":
        skill = write_files(tmp_path, {"lab.yaml": AETHERIS}) / "lab.yaml"
    else:
        skill = write_skill(tmp_path, files=random_files(random.Random(seed)))
        (skill / "scripts/a.sh").chmod(0o755)
    first = api.build(skill, tmp_path / "first", target=target)
    imported = read_source(str(first.path)).skill
    folder = install(imported.files.values(), tmp_path / "skills", imported.name)
    second = api.build(folder / "lab.yaml" if imported.is_aetheris else folder, tmp_path / "second", target=target)
    assert second.fingerprint == first.fingerprint == api.fingerprint(first.path)
    assert second.path.read_bytes() == first.path.read_bytes()


def test_any_change_to_a_packed_byte_changes_the_fingerprint(tmp_path):
    chance = random.Random(0)
    skill = write_skill(tmp_path, files=random_files(chance))
    seen = {api.fingerprint(skill)}
    files = sorted(path for path in skill.rglob("*") if path.is_file())
    for _ in range(100):
        file = chance.choice(files)
        data = bytearray(file.read_bytes())
        data[chance.randrange(len(data))] ^= chance.randrange(1, 256)
        file.write_bytes(data)
        seen.add(api.fingerprint(skill))
    assert len(seen) == 101
