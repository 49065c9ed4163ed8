import pytest
from support import run, write_files, write_skill

from skillpack.versions.sides import pairs


def git(folder, line):
    done = run("git", "-c", "protocol.file.allow=always", *line.split(), cwd=folder)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("place", [".", "vendor", "vendor/lib", "vendor/lib/demo"])
def test_a_skill_in_a_submodule_is_read_at_the_commit_that_the_revision_records(tmp_path, monkeypatch, place):
    write_skill(tmp_path / "lib", files={"scripts/a.sh": "uptime\n"})
    (outer := tmp_path / "outer").mkdir()
    for line in ("init", "add .", "commit -m Start"):
        git(tmp_path / "lib", line)
    for line in ("init", "submodule add ../lib vendor/lib", "commit -m Start"):
        git(outer, line)
    write_files(outer, {"vendor/lib/demo/scripts/a.sh": "df\n"})
    git(outer / "vendor/lib", "commit -am Change")
    monkeypatch.chdir(outer)
    ((_, old, new),) = pairs("HEAD", place)
    assert (old.files["scripts/a.sh"].text, new.files["scripts/a.sh"].text) == ("uptime\n", "df\n")
