"""All that is reported of a program: each effect, flow and secret, with its line, its message and its trace."""

from pathlib import Path

import pytest
from analysing import CATALOGUE
from tables import cases

from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

STARTS = {
    ".py": "import json, os, re, shlex, shutil, subprocess, sys, tempfile, requests; ",
    ".js": "const fs = require('fs'), cp = require('child_process'); ",
    ".sh": "",
}


def told(kind, found, what):
    """`LINE KIND: MESSAGE`, and then each step of the trace. A line of another file has its path before it."""

    def place(step):
        return f"{step.path}:{step.line}" if not step.path.startswith("main.") else str(step.line)

    return "; ".join([f"{place(found.span)} {kind}: {what}", *(f"{step[2]} {place(step)}" for step in found.trace)])


def answer_for(suffix, program):
    """`--- PATH` starts another file of the skill."""
    sections = f"main{suffix}\n{STARTS[suffix]}{program}".split("\n--- ")
    files = {path: SkillFile(path, text.encode()) for path, text in (each.split("\n", 1) for each in sections)}
    facts = analyse_script("main" + suffix, files, CATALOGUE)
    assert facts.gaps == ()
    return {
        *(told(each.kind, each, each.what) for each in facts.effects),
        *(told(each.sink + " (minor)" * each.minor, each, each.what) for each in facts.flows),
        *(told(each.exposure, each, each.what or each.name) for each in facts.secrets),
        *(f"missing: {each.path}" for each in facts.loads if not each.found),
    } or {"nothing"}


@pytest.mark.parametrize(("suffix", "program", "answer"), list(cases(Path(__file__).with_name("reports"))))
def test_just_this_is_reported(suffix, program, answer, balanced):
    assert answer_for(suffix, program) == set(answer)
