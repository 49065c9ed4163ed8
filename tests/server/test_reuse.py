"""Reuse must spare the entry points that an edit doesn't touch, and must never change a finding."""

import random

import pytest
from support import ROOT, header, write_files, write_skill

from skilllint.config.settings import Config
from skilllint.run.lint import lint_skill
from skilllint.run.selection import Overrides
from skilllint.server.checking import Checker
from skilllint.server.reuse import Stale
from skilllint.skill.load import load_skill

READ = {"lucia.tier": "read"}
PADDING = "# long enough that its facts are taken over by the script that starts it\n" * 60
FILES = {
    "scripts/one.sh": '. "$(dirname "$0")/lib.sh"\nshow "$1"\n',
    "scripts/lib.sh": 'show() { ls -- "$1"; }\n',
    "scripts/two.py": "import helper\nhelper.go()\n",
    "scripts/three.sh": "bash scripts/long.sh\n",
    "scripts/long.sh": PADDING + '. "$(dirname "$0")/deep.sh"\n',
    "scripts/deep.sh": "ls\n",
    "scripts/piped.sh": "cat scripts/deep.sh | sh\n",
}
BODY = "Run `scripts/long.sh`.\n\n!`bash scripts/deep.sh`\n"
VERSIONS = {
    "scripts/lib.sh": ['show() { eval "$1"; }\n', "show() {", None],
    "scripts/helper.py": ["import os\ndef go(): os.remove('out/x')\n", "def go(): pass\n", None],
    "scripts/deep.sh": ["rm out/x\n", "\nls $1\n", "bash scripts/three.sh\n", None],
    "scripts/long.sh": [PADDING + "touch out/y\n", PADDING + "bash scripts/one.sh x\n", FILES["scripts/long.sh"]],
    "scripts/tool": ["#!/bin/sh\nrm out/z\n", "#!/usr/bin/env python3\nprint(1)\n", "touch /tmp/z\n", None],
    "SKILL.md": [
        header("demo", READ, BODY),
        header("demo", READ, "\n" + BODY + "Run `bash scripts/tool`.\n"),
        header("demo", READ | {"lucia.execution": "spark"}, "Run `scripts/lib.sh` or `bash scripts/tool`.\n"),
        header("other", body=BODY),
    ],
}


@pytest.fixture
def folder(tmp_path):
    return write_skill(tmp_path, files=FILES, metadata=READ, body=BODY)


def checker_of(folder):
    checker = Checker(folder, Overrides(isolated=True))
    checker.check({})
    return checker


def assert_as_cold(checked, folder):
    cold = lint_skill(load_skill(folder), Config())
    assert (checked.findings, checked.facts) == (cold.findings, cold.facts)


@pytest.mark.parametrize(
    ("edited", "followed"),
    [
        ("scripts/two.py", {"scripts/two.py"}),
        ("scripts/lib.sh", {"scripts/one.sh"}),
        ("SKILL.md", {"SKILL.md"}),
        ("scripts/deep.sh", {"scripts/deep.sh", "scripts/long.sh", "scripts/three.sh", "scripts/piped.sh", "SKILL.md"}),
    ],
)
def test_only_the_entry_points_that_an_edit_touches_are_followed(folder, edited, followed):
    checker = checker_of(folder)
    checker.check({folder / edited: (folder / edited).read_text() + "pwd\n"})
    assert set(checker.follower.followed) == followed


def test_facts_that_were_taken_over_are_renewed(folder):
    checker = checker_of(folder)
    checked = checker.check({folder / "scripts/deep.sh": "rm out/x\n"})
    assert {script.path: script.tier for script in checked.facts.scripts}["scripts/three.sh"].label == "destructive"


def test_an_unchanged_file_keeps_its_parse(folder):
    checker = checker_of(folder)
    before, after = (checker.check({folder / "scripts/one.sh": text}).skill.files for text in ("ls\n", "pwd\n"))
    assert before["scripts/lib.sh"].document is after["scripts/lib.sh"].document
    assert before["scripts/one.sh"].document is not after["scripts/one.sh"].document


def test_a_stale_check_stops_and_its_finished_work_is_kept(folder):
    checker = Checker(folder, Overrides(isolated=True))
    with pytest.raises(Stale):
        checker.check({}, lambda: bool(checker.follower.followed))
    (first,) = checker.follower.followed
    assert_as_cold(checker.check({}), folder)
    assert first not in checker.follower.followed


@pytest.mark.parametrize("seed", range(3))
def test_any_series_of_edits_gives_what_a_cold_check_gives(folder, seed):
    chance, checker = random.Random(seed), checker_of(folder)
    for _ in range(25):
        path = chance.choice(sorted(VERSIONS))
        text = chance.choice(VERSIONS[path])
        if text is None:
            (folder / path).unlink(missing_ok=True)
        checked = checker.check({} if text is None else {folder / path: text})
        write_files(folder, {} if text is None else {path: text})
        assert_as_cold(checked, folder)


def test_cutting_each_built_in_script_short_gives_what_a_cold_check_gives(tmp_path):
    for manifest in sorted(ROOT.glob("builtin/*/SKILL.md"))[:4]:
        files = {path: file.data for path, file in load_skill(manifest.parent).files.items()}
        folder = write_files(tmp_path / manifest.parent.name, files)
        checker = checker_of(folder)
        for path, data in files.items():
            text = data.decode()[: len(data) * 3 // 4]
            checked = checker.check({folder / path: text})
            assert_as_cold(checked, write_files(folder, {path: text}))
