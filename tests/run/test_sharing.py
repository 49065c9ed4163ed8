"""A run analyses nothing twice, and that changes no finding."""

import pytest
from support import write_skill

from skilllint.catalogue.data import Catalogue
from skilllint.config.settings import Config
from skilllint.run import follower, sharing
from skilllint.run.analysis import analyse
from skilllint.run.cache import open_cache
from skilllint.run.job import Plan
from skilllint.run.runner import check_skills
from skilllint.run.sharing import SharingFollower
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill

MAIN = "scripts/main.py"
WIPES = "import os\nos.remove('out/x')\n"
OFFERS = "import os\ndef wipe(): os.remove('out/x')\nif __name__ == '__main__': print(1)\n"
LONG = "# long enough that its facts are taken over by the script that starts it\n" * 60


@pytest.fixture
def followed(monkeypatch):
    paths, real = [], follower.follow_file
    monkeypatch.setattr(
        follower, "follow_file", lambda world, path, **how: paths.append(path) or real(world, path, **how)
    )
    return paths


def starting(line):
    return f"import os\nos.system('{line}')\n"


def test_copies_are_followed_once_whatever_else_their_skills_hold(tmp_path, followed):
    files = {MAIN: "import helper, json\nhelper.go()\n", "scripts/helper.py": "def go(): open('out/x', 'w')\n"}
    one = write_skill(tmp_path, "one", files, body="Run `ls`.\n")
    two = write_skill(tmp_path, "two", files | {"scripts/own.sh": "ls\n", "notes.md": ""}, body="Run `pwd -P`.\n")
    check_skills([(one, Config()), (two, Config())], Plan(Ignores()), processes=1)
    assert followed == [MAIN, "scripts/own.sh"]


@pytest.mark.parametrize(
    ("main", "first", "second"),
    [
        ("import helper\n", {"files": {"scripts/helper.py": ""}}, {"files": {"scripts/helper.py": WIPES}}),
        ("import helper\n", {}, {"files": {"scripts/helper.py": WIPES}}),
        ("import helper\n", {"files": {"scripts/helper.py": WIPES}}, {}),
        ("import tools\ntools.wipe\n", {}, {"files": {"lib/tools/wipe.py": WIPES}}),
        ("from .data import x\n", {}, {"files": {"scripts/data/a.txt": ""}}),
        (starting("for f in steps/*.sh; do sh $f; done"), {}, {"files": {"steps/a.sh": "rm out/x\n"}}),
        (starting("sh /opt/one/a/b.sh"), {"files": {"a/b.sh": "rm out/x\n"}}, {"files": {"a/b.sh": "rm out/x\n"}}),
        (starting("a/b"), {"files": {"a/b": "#!/bin/sh\nrm out/x\n"}}, {"files": {"a/b": "#!/usr/bin/perl\n"}}),
        (starting("touch /tmp/x"), {}, {"metadata": {"lucia.execution": "spark"}}),
        (OFFERS, {}, {"body": "Use `main.wipe()`.\n"}),
        (
            starting("sh a/b.sh x"),
            {"files": {"a/b.sh": LONG + 'rm "out/$1"\n'}},
            {"files": {"a/b.sh": LONG + 'rm "out/$1"\n'}, "body": "Run `a/b.sh`.\n"},
        ),
    ],
)
def test_a_copy_in_other_surroundings_has_its_own_facts(tmp_path, main, first, second):
    shared, found = SharingFollower(), []
    for name, given in (("one", first), ("two", second)):
        skill = load_skill(write_skill(tmp_path, name, **given | {"files": {MAIN: main} | given.get("files", {})}))
        facts = analyse(skill, Catalogue(), shared)
        assert facts == analyse(skill, Catalogue())
        found.append(next(script for script in facts.scripts if script.path == MAIN))
    assert found[0] != found[1]


def test_a_copy_under_another_catalogue_has_its_own_facts(tmp_path):
    skill, shared = load_skill(write_skill(tmp_path, files={MAIN: starting("mine")})), SharingFollower()
    assert analyse(skill, Catalogue(), shared).tier is None
    assert analyse(skill, Catalogue({"mine": {"effect": "read"}}), shared).tier.label == "read"


def test_what_was_used_longest_ago_is_forgotten(tmp_path, monkeypatch, followed):
    monkeypatch.setattr(sharing, "_ROOM_FOR_FACTS", 2 * sharing._LEAST_WEIGHT)
    shared = SharingFollower()
    for name in "abacab":
        analyse(load_skill(write_skill(tmp_path, name, {f"{name}.sh": "ls\n"})), Catalogue(), shared)
    assert followed == ["a.sh", "b.sh", "c.sh", "b.sh"]


def test_a_library_that_comes_first_by_name_is_not_followed_alone(tmp_path, followed):
    files = {MAIN: "from _core import a\na.go()\n", "scripts/_core/a.py": "def go(): print('main')\n"}
    analyse(load_skill(write_skill(tmp_path, files=files)), Catalogue())
    assert followed == [MAIN]


@pytest.mark.parametrize(
    ("comment", "ignored", "rules", "suppressed"),
    [
        ("", (), [[], ["duplicate-name"]], 0),
        ("", ("duplicate-name",), [[], []], 0),
        ("# skilllint: ignore[duplicate-name] never installed together\n", (), [["unused-suppression"], []], 1),
    ],
)
def test_a_clash_obeys_the_users_choices_with_no_second_analysis(
    tmp_path, monkeypatch, followed, comment, ignored, rules, suppressed
):
    monkeypatch.setenv("SKILLLINT_CACHE_DIR", str(tmp_path / "cache"))
    config = Config(targets=("lectic",), ignore=ignored)
    folders = [write_skill(tmp_path / side, files={f"scripts/{side}.sh": "#!/bin/sh\nls\n"}) for side in "ab"]
    for manifest in (folder / "SKILL.md" for folder in folders):
        manifest.write_text(manifest.read_text().replace("name:", f"{comment}name:"))
    for _ in range(2):
        results = check_skills([(folder, config) for folder in folders], Plan(Ignores(), open_cache()), processes=1)
        assert [[found.rule for found in result.findings] for result in results] == rules
        assert sum(result.suppressed for result in results) == suppressed
    assert followed == ["scripts/a.sh", "scripts/b.sh"]
