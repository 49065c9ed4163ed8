import random
import struct
import warnings
import zipfile

import pytest
from support import header, run, run_json

from skilllint.model.errors import Refusal, SkillError
from skilllint.skill.archive import read_zip
from skilllint.skill.load import load_skill

MANIFEST = ("demo/SKILL.md", header("demo"))


@pytest.fixture
def write_zip(tmp_path):
    def write(*entries, method=zipfile.ZIP_DEFLATED):
        with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as archive, warnings.catch_warnings(action="ignore"):
            archive.comment = b"a comment"
            for name, content in entries:
                archive.writestr(name, content)
        return tmp_path / "a.zip"

    return write


def entry(name, mode):
    info = zipfile.ZipInfo(name)
    info.external_attr = mode << 16
    return info


def patch_listing(path, offset, form, value):
    data = bytearray(path.read_bytes())
    struct.pack_into(form, data, data.rindex(b"PK\x01\x02") + offset, value)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(
    ("prefix", "slash", "folder"), [("demo/", "/", "demo"), ("demo\\", "\\", "demo"), ("", "/", ""), ("./", "/", "")]
)
def test_zips_from_any_tool_read_alike(write_zip, prefix, slash, folder):
    litter = [("__MACOSX/demo/._SKILL.md", ""), (f"{prefix}.DS_Store", ""), (f"{prefix}scripts{slash}", "")]
    script = (entry(f"{prefix}scripts{slash}a.sh", 0o100755), "ls")
    archive = read_zip(write_zip((f"{prefix}SKILL.md", ""), script, *litter))
    assert [(file.path, file.executable) for file in archive.files] == [("SKILL.md", False), ("scripts/a.sh", True)]
    assert (archive.folder, archive.comment, archive.passed_over) == (folder, "a comment", ())


def test_a_utf8_name_without_its_flag_is_understood(write_zip):
    path = write_zip(MANIFEST, ("demo/cafXX.md", ""))
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert "café.md" in load_skill(path).files


def test_files_that_are_no_part_of_the_skill_are_listed(write_zip):
    archive = read_zip(write_zip(MANIFEST, ("README.md", ""), ("demo/.git/config", "")))
    assert archive.passed_over == ("README.md", "demo/.git/config")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../x", "climbs"),
        ("demo\\..\\..\\x", "climbs"),
        ("/etc/x", "absolute"),
        ("C:\\x", "absolute"),
        ("demo/a:b", "colon"),
        ("demo/a\x1b", "control"),
        ("demo//a", "no name"),
        ("demo/" + "a" * 400, "400 characters"),
        ("demo/SKILL.md", "collide"),
        ("demo/skill.MD", "collide"),
        ("Demo/a", "collide"),
        ("demo/SKILL.md/a", "collide"),
        ("demo/.GIT/config", "git's own"),
        (entry("demo/a", 0o120777), "is a link"),
        (entry("demo/a", 0o010644), "pipe"),
    ],
)
def test_an_unsafe_entry_refuses_the_zip(write_zip, name, cause):
    with pytest.raises(Refusal, match=cause):
        read_zip(write_zip(MANIFEST, (name, "x")))


def test_encryption_and_other_compression_are_refused(write_zip):
    with pytest.raises(Refusal, match="encrypted"):
        read_zip(patch_listing(write_zip(MANIFEST), 8, "<H", 1))
    with pytest.raises(Refusal, match="deflate"):
        read_zip(patch_listing(write_zip(MANIFEST), 10, "<H", zipfile.ZIP_BZIP2))


def test_a_bomb_is_refused_whether_or_not_it_tells_its_size(write_zip):
    bomb = write_zip(MANIFEST, ("demo/a", bytes(33 * 2**20)))
    with pytest.raises(Refusal, match="unpacks to 33 MiB"):
        read_zip(bomb)
    with pytest.raises(SkillError, match="damaged"):
        read_zip(patch_listing(bomb, 24, "<I", 10))


def test_too_many_entries_are_refused(write_zip):
    with pytest.raises(Refusal, match="10,001 entries"):
        read_zip(write_zip(MANIFEST, *((f"demo/{n}", "") for n in range(10_000)), method=zipfile.ZIP_STORED))


def test_several_skills_are_listed(write_zip):
    done = run("skilllint", "check", write_zip(("r/a/SKILL.md", ""), ("r/b/SKILL.md", ""), ("r/b/in/SKILL.md", "")))
    assert (done.returncode, "2 skills: r/a, r/b" in done.stdout + done.stderr) == (2, True)


def test_check_takes_a_zip(write_zip):
    path = write_zip(("other/SKILL.md", header("demo")))
    (finding,) = run_json("skilllint", "check", "a.zip", cwd=path.parent)["findings"]
    assert (finding["rule"], finding["path"], finding["line"]) == ("name-mismatch", "a.zip/other/SKILL.md", 2)


def test_a_damaged_zip_gives_a_message_or_the_right_content(write_zip):
    path = write_zip(MANIFEST)
    whole, chance = path.read_bytes(), random.Random(1)
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + chance.randbytes(1) + whole[at + 1 :])
        try:
            assert read_zip(path).files[0].text == MANIFEST[1]
        except SkillError as error:
            assert "a.zip" in str(error)


def test_finders_icon_is_passed_over_but_no_other_name_with_a_control_character(write_zip):
    archive = read_zip(write_zip(MANIFEST, ("demo/Icon\r", ""), ("__MACOSX/demo/._Icon\r", "x")))
    assert ([file.path for file in archive.files], archive.passed_over) == (["SKILL.md"], ())
    with pytest.raises(Refusal, match="control character"):
        read_zip(write_zip(MANIFEST, ("demo/Icon\r/a.sh", "")))
