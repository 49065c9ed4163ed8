import json

import pytest
from support import run, run_json, write_files, write_skill

READ = {"lucia.tier": "read"}
USE = ("--baseline", "accepted.json")


@pytest.fixture
def repo(tmp_path):
    for name in ("one", "two"):
        write_skill(tmp_path, name, {"scripts/a.sh": "touch /etc/motd\n"}, READ)
    assert run("skilllint", "check", *USE, "--write-baseline", cwd=tmp_path).returncode == 0
    return tmp_path


def new_lines(repo, script):
    write_files(repo, {"one/scripts/a.sh": script})
    return [finding["line"] for finding in run_json("skilllint", "check", *USE, cwd=repo)["findings"]]


def test_only_new_findings_are_reported(repo):
    assert new_lines(repo, "# moved and indented\nif true; then\n  touch /etc/motd\nfi\n") == []
    assert new_lines(repo, "touch /etc/issue\ntouch /etc/motd\n") == [1]
    assert new_lines(repo, "touch /etc/motd\ntouch /etc/motd\n") == [2]


def test_it_works_from_another_folder(repo):
    done = run("skilllint", "check", "--baseline", "../accepted.json", cwd=repo / "one")
    assert (done.returncode, done.stdout) == (0, "Checked 1 skill: no findings; 1 in the baseline.\n")


def test_rewriting_it_for_one_skill_keeps_the_others(repo):
    write_files(repo, {"one/scripts/a.sh": "uptime\n"})
    run("skilllint", "check", "one", *USE, "--write-baseline", cwd=repo)
    document = json.loads((repo / "accepted.json").read_text())
    assert document["version"] == 1
    assert [entry["path"] for entry in document["findings"]] == ["two/scripts/a.sh"]


def test_as_windows_saves_it(repo):
    file = repo / "accepted.json"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert run("skilllint", "check", *USE, cwd=repo).returncode == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 2}', "upgrade skilllint"),
        ("<<<<<<< HEAD", "not valid JSON"),
        ("[1]", "not a skilllint baseline"),
        ('{"version": "1"}', "not a skilllint baseline"),
    ],
)
def test_a_file_that_we_cannot_read_is_not_overwritten(tmp_path, content, message):
    write_skill(tmp_path)
    write_files(tmp_path, {"accepted.json": content})
    done = run("skilllint", "check", *USE, "--write-baseline", cwd=tmp_path)
    assert done.returncode == 2
    assert "accepted.json" in done.stderr
    assert message in done.stderr
    assert (tmp_path / "accepted.json").read_text() == content


def test_a_missing_baseline_is_an_error(tmp_path):
    done = run("skilllint", "check", *USE, cwd=write_skill(tmp_path))
    assert done.returncode == 2
    assert "--write-baseline" in done.stderr


@pytest.mark.parametrize(
    ("words", "written"),
    [
        (("--write-baseline", "new.json", "demo"), "new.json"),
        (("demo", "--write-baseline", ".baseline"), ".baseline"),
        (("--write-baseline=known",), "known"),
        (("--write-baseline", "demo"), "skilllint-baseline.json"),
        (("--write-baseline", "--baseline", "known"), "known"),
    ],
)
def test_the_file_to_write_may_follow_the_flag(tmp_path, words, written):
    write_skill(tmp_path, files={"scripts/a.sh": "touch /etc/motd\n"}, metadata=READ)
    assert run("skilllint", "check", *words, cwd=tmp_path).returncode == 0
    assert {path.name for path in tmp_path.iterdir()} == {"demo", written}
    entries = json.loads((tmp_path / written).read_text())["findings"]
    assert [entry["rule"] for entry in entries] == ["write-in-read-tier"]
