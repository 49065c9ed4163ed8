"""A slice of what benchmarks/words.py runs: the words that we read, held against those that the real bash passes."""

import shutil
from collections import Counter

import pytest
from analysing import facts_of

from benchmarks import words
from skilllint.catalogue.data import Catalogue

BASH = shutil.which("bash")
CATALOGUE = Catalogue()
needs_bash = pytest.mark.skipif(not BASH or not words.really_run("c1", BASH), reason="needs bash 4 or newer")


@needs_bash
def test_each_command_gets_the_words_that_bash_gives_it():
    verdicts = {script: words.verdict(script, BASH, CATALOGUE) for script in words.scripts(400, seed=0)}

    assert [script for script, verdict in verdicts.items() if verdict in ("miss", "fault")] == []
    counts = Counter(verdicts.values())
    assert counts["read"] > 4 * counts["gap"] > 0


@needs_bash
def test_a_lost_word_is_noticed(monkeypatch):
    analyse = words.analyse_command
    monkeypatch.setattr(words, "analyse_command", lambda text, catalogue: analyse(text.replace(" -", ""), catalogue))

    assert words.verdict("c1 k - m\n", BASH, CATALOGUE) == "miss"
    assert words.verdict("c1 k m\n", BASH, CATALOGUE) == "read"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("ls " + "{a,b}" * 10, "too many words"),
        ("ls " + "{" * 200 + "a,b", "too many braces"),
        ("ls $a{1..2}", "names of variables"),
        ("ls $\\\n(pwd)", "not valid shell"),
    ],
)
def test_words_that_cant_be_worked_out_are_a_gap(script, reason):
    assert [reason in gap.reason for gap in facts_of("a.sh", script + "\n").gaps] == [True]


def test_many_words_within_the_limit_are_read():
    assert facts_of("a.sh", "ls " + "{a,b}" * 9 + " ${a}{1..99999} '$\\\n('\n").gaps == ()
