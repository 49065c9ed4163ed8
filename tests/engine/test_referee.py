"""A slice of what benchmarks/referee.py runs: generated programs, held against what the real interpreters do."""

from dataclasses import replace

import pytest

from benchmarks.refereeing import judging
from benchmarks.refereeing.generator import SUFFIXES, Block, Program, generate
from benchmarks.refereeing.running import interpreter

COUNT = 300


@pytest.mark.parametrize("language", SUFFIXES)
def test_nothing_that_a_program_really_does_is_missed(language):
    if not interpreter(language):
        pytest.skip(f"no interpreter for {language}")
    programs = [program for index in range(COUNT) if (program := generate(0, index)).language == language]

    verdicts = judging.judge_all(programs)

    assert {verdict.program.name: verdict.faults for verdict in verdicts if verdict.faults} == {}
    harmless = [verdict for verdict in verdicts if verdict.is_harmless]
    assert sum(not verdict.doubts for verdict in harmless) >= 0.8 * len(harmless)
    assert sum(bool(verdict.deeds) for verdict in verdicts) >= len(verdicts) / 5


def test_a_miss_is_noticed_and_shrunk(monkeypatch):
    analyse = judging.analyse_script
    monkeypatch.setattr(judging, "analyse_script", lambda *given: replace(analyse(*given), effects=()))
    loop = ("for a in 1 2; do", Block("  ", (("echo a",), ("zpool destroy L«line»",))), "done")
    program = Program("blind", "shell", False, "", (Block("", (("a=1",), loop)),))

    (verdict,) = judging.judge_all([program])

    assert verdict.faults == ("missed the destroy on line 4",)
    assert judging.shrink(verdict).program.text == "zpool destroy L1\n"
