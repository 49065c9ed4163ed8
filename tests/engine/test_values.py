"""What the engine knows of a value: all that it may be, and no more.

Each program passes values to `show`, and the answer lists every line that it may get. `<arg>` is an argument, `#` a
number, `✓` a word that the script vouches for, and `…` other unknown text.
"""

import re
from pathlib import Path

import pytest
from analysing import facts_of
from tables import cases

from skilllint.engine import limits
from skilllint.model import holes

CASES = list(cases(Path(__file__).with_name("values")))
STARTS = {
    ".py": "import json, os, re, shlex, subprocess, sys\nfrom pathlib import Path\n"
    "def show(*words): subprocess.run(['show', *words])\nmaybe = os.path.exists('x')\n",
    ".js": "const show = (...words) => require('child_process').execFileSync('show', words);\n"
    "const path = require('path'), maybe = require('fs').existsSync('x');\n",
    ".sh": "#!/bin/bash\n",
}
MARKS = {
    holes.NUMBER: "#",
    holes.CHECKED: "✓",
    holes.SKILL_ROOT: "<skill>",
    holes.TEMP_FOLDER: "<temp>",
    holes.FILE_NAME: "<name>",
    holes.REMOTE: "<remote>",
    holes.UNKNOWN_WORDS: "",
}


def written(words):
    text = re.sub(holes.SCRATCH + r"/tmp\d+", "<scratch>", " ".join(words)).translate(str.maketrans(MARKS))
    text = re.sub(holes.ARGUMENT.pattern + "+", "<arg>", text)
    return re.sub(holes.HOLE.pattern + "+", "…", text).replace("\n", "\\n") or "''"


def answer_for(suffix, program):
    facts = facts_of("a" + suffix, STARTS[suffix] + program)
    assert facts.gaps == ()
    return {written(command.texts[1:]) for command in facts.commands if command.texts[0] == "show"} or {"never"}


@pytest.mark.parametrize(("suffix", "program", "answer"), CASES)
def test_a_value_may_be_just_these(suffix, program, answer, balanced):
    assert answer_for(suffix, program) == set(" | ".join(answer).split(" | "))


@pytest.mark.parametrize(("suffix", "program", "answer"), [case for case in CASES if "def " in case.values[1]])
def test_and_the_same_when_every_call_is_summarised(suffix, program, answer, balanced, monkeypatch):
    monkeypatch.setattr(limits, "SUMMARY_BYTES", 0)
    monkeypatch.setattr(limits, "SUMMARY_STEPS", 0)
    assert answer_for(suffix, program) == set(" | ".join(answer).split(" | "))
