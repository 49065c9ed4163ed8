"""An imported file's functions are made only when they are looked up, and that changes no fact."""

from unittest.mock import patch

import pytest
from analysing import CATALOGUE
from checking import findings, in_memory, lines

from skilllint.engine import limits
from skilllint.engine.budget import Budget
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile


def library(mark, size=limits.SHELVED):
    return "import os\n" + "".join(f"def f{n}(name='{n}'): os.remove('/{mark}/' + name)\n" for n in range(size))


def follow(script, lib):
    files = {path: SkillFile(path, text.encode()) for path, text in (("run.py", script), ("lib.py", lib))}
    facts = analyse_script("run.py", files, CATALOGUE)
    assert not facts.gaps
    return {each.file or each.what for each in facts.effects}


@pytest.mark.parametrize(
    ("script", "lib", "deleted"),
    [
        ("import lib\nprint(1)", library("a"), set()),
        ("import lib\nlib.f3()", library("a"), {"/a/3"}),
        ("from lib import *\nf3('x')", library("a"), {"/a/x"}),
        ("import lib\nlib.f3()", library("a") + library("b"), {"/b/3"}),
        ("import lib\nlib.old()", library("a") + "old = f3\n" + library("b"), {"/a/3"}),
        ("import lib\nlib.f3()", library("a") + "old = f3\n" + library("b"), {"/b/3"}),
        ("import lib\nlib.f3()", library("a") + "f3 = print\n", set()),
        ("import lib\nif input(): lib.f3 = print\nlib.f3()", library("a"), {"/a/3"}),
        ("import lib\nlib.go()", "def go(): f3()\n" + library("a"), {"/a/3"}),
        ("import lib\ngetattr(lib, input())()", library("a"), {f"/a/{n}" for n in range(limits.SHELVED)}),
    ],
)
def test_the_function_that_a_name_has_by_then_is_called(script, lib, deleted):
    assert {each for each in follow(script, lib) if each.startswith("/")} == deleted


@pytest.mark.parametrize(
    "script",
    [
        "import lib, sys\nprint(sys.modules)",
        "import lib, timeit\ntimeit.Timer(globals=lib)",
        "import lib\nx = repr(lib)\nx.f3()",
        "import lib\nfor each in vars(lib).values(): each()",
    ],
)
def test_a_function_that_may_be_found_unseen_is_judged(script):
    found = follow(script, library("a"))

    with patch.object(limits, "SHELVED", 1000):
        assert follow(script, library("a")) == found != set()


def test_a_script_pays_only_for_the_functions_that_it_calls(monkeypatch):
    spent = []
    monkeypatch.setattr(Budget, "spend", lambda self, steps: spent.append(steps))

    def steps(size):
        spent.clear()
        assert follow("import lib\nlib.f3()", library("a", size)) == {"/a/3"}
        return sum(spent)

    assert steps(1000) == steps(10)


@pytest.mark.parametrize(
    ("body", "expected"), [("Use `tools.f3()`.", ["error scripts/tools.py:5"]), ("Use `run.py`.", [])]
)
def test_a_function_that_the_instructions_name_is_followed(body, expected):
    files = {"scripts/run.py": "import tools\nprint(1)\n", "scripts/tools.py": library("a")}

    assert lines(findings(in_memory(files, {"skilllint.tier": "read"}, body=body)), "write-in-read-tier") == expected
