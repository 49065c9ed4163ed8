"""Every example in rules/commands/ gets the verdict that it lists, and the file commands really do what it says."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
import tarfile
import tomllib
import zipfile
from collections import Counter

import pytest
from support import ROOT, write_files

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.entries import find_entry
from skilllint.catalogue.validation import catalogue_problems
from skilllint.catalogue.words import split_levels
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()
UNLISTED = "--zz-unlisted"
TABLES = [
    (names.split(), table)
    for file in sorted((ROOT / "rules" / "commands").glob("*.toml"))
    for names, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
]
EXAMPLES = [(line, listed) for _, table in TABLES for listed, lines in table["examples"].items() for line in lines]

# Their examples touch nothing outside the working folder.
SAFE_TO_RUN = set(
    """awk base64 bzip2 cat chmod cp csplit cut dd diff dos2unix fallocate file find flock gawk grep gunzip gzip head
    iconv install jq link ln ls mkdir mkfifo mknod mv patch rm rmdir rsync sdiff sed shred shuf sort split stat tail tar
    tee touch tree truncate uniq unlink unzip wc xxd xz zcat zip zipinfo""".split()  # noqa: SIM905
)
RUNNABLE = [
    (line, listed)
    for line, listed in EXAMPLES
    if line.split()[0] in SAFE_TO_RUN and set(listed.split()) <= {"read", "write", "destroy"}
]


def verdict(line, listed):
    """The effects as an example spells them. A host is compared only where the example names one."""
    facts = analyse_script("example.sh", {"example.sh": SkillFile("example.sh", line.encode())}, CATALOGUE)
    assert not facts.gaps, line
    named = "network:" in listed
    return {f"network:{e.host}" if named and e.kind == "network" else e.kind.value for e in facts.effects} or {"read"}


@pytest.mark.parametrize("table", [table for _, table in TABLES], ids=[names[0] for names, _ in TABLES])
def test_examples_get_the_listed_verdict(table):
    examples = [(line, listed) for listed, lines in table["examples"].items() for line in lines]
    assert examples
    assert [(line, found) for line, listed in examples if (found := verdict(line, listed)) != set(listed.split())] == []


def test_entries_are_well_formed():
    assert catalogue_problems(Catalogue(commands={" ".join(names): table for names, table in TABLES})) == []


def test_every_entry_records_its_source_and_version_or_that_it_has_none():
    def is_recorded(source):
        return source is False or (isinstance(source, str) and any(map(str.isdigit, source)))

    assert [names for names, table in TABLES if not is_recorded(table.get("checked"))] == []


def says_that_no_option_acts(table):
    inner = table.get("subcommands", {}).values()
    return "*" in table.get("flags", "").split() or any(says_that_no_option_acts(t) for t in inner if type(t) is dict)


def test_only_a_checked_entry_says_that_no_option_acts():
    assert [names for names, table in TABLES if says_that_no_option_acts(table) and not table["checked"]] == []


def lines_with_an_unlisted_option():
    """Each harmless example with the option first, and last, wherever a closed entry would read it as its own."""
    for line, listed in EXAMPLES:
        if listed.partition(":")[0] not in ("read", "network") or not re.fullmatch(r"[^|;&<>$`]*", line):
            continue
        name, *words = shlex.split(line)
        entry = find_entry(name, CATALOGUE)
        for trial in ([name, UNLISTED, *words], [name, *words, UNLISTED]) if entry else ():
            levels = split_levels(name, entry, trial, CATALOGUE)
            given = (level for level in levels if UNLISTED in (option.name for option in level.options))
            is_inner = any(UNLISTED in use.words for use in match_command(trial, CATALOGUE).uses)
            if any("*" not in level.entry.flags for level in given) and not is_inner:
                yield shlex.join(trial)


def test_no_harmless_example_stays_so_with_an_unlisted_option():
    lines = list(lines_with_an_unlisted_option())
    assert len(lines) > 1000
    assert [line for line in lines if verdict(line, "") <= {"read", "network"}] == []


def test_no_command_is_described_twice():
    assert [name for name, count in Counter(n for names, _ in TABLES for n in names).items() if count > 1] == []


def test_lazy_loading_finds_what_a_whole_parse_does():
    assert [name for names, table in TABLES for name in names if CATALOGUE.command(name) != table] == []


@pytest.fixture
def folder(tmp_path):
    files = {"a": "a b\nx 2\nx 2\n", "b": "b\n", "d/c": "c\n", "a.json": '{"name": 1}'}
    folder = write_files(tmp_path / "work", {**files, "a.diff": "--- x/a\n+++ x/a\n@@ -1,2 +1,2 @@\n-a b\n+b\n x 2\n"})
    (folder / "empty").mkdir()
    (folder / "a.gz").write_bytes(gzip.compress(b"packed\n"))
    with tarfile.open(folder / "a.tar", "w") as archive:
        archive.add(folder / "d" / "c", "packed")
    with zipfile.ZipFile(folder / "a.zip", "w") as archive:
        archive.writestr("packed", "packed\n")
    for path in folder.rglob("*"):
        os.utime(path, (0, 0))
    return folder


def snapshot(folder):
    states = {path: path.lstat() for path in folder.rglob("*")}
    return {path: (state.st_mode, state.st_size, state.st_mtime_ns) for path, state in states.items()}


def has_gnu_tools():
    return bool(shutil.which("sed")) and b"GNU" in subprocess.run(["sed", "--version"], capture_output=True).stdout


@pytest.mark.skipif(not has_gnu_tools(), reason="the examples are written for GNU's tools")
@pytest.mark.parametrize(("line", "listed"), RUNNABLE)
def test_file_commands_do_what_the_catalogue_says(line, listed, folder, tmp_path):
    if not shutil.which(line.split()[0]):
        pytest.skip("not installed")
    before = snapshot(folder)
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    subprocess.run(["bash", "-c", line], cwd=folder, env=environment, input=b"x\n", capture_output=True, timeout=20)
    after = snapshot(folder)
    assert (after != before) == (listed != "read")
    if "destroy" in listed:
        assert before.keys() - after.keys()
