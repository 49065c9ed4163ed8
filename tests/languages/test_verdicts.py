"""Syntax and library calls that are easy to pass over, each with its model-labelled answer.

A script `acts` unless it is proved to `read`. An argument is `reported` at a sink, or `passes` its guard.
"""

import re
from pathlib import Path

import pytest
from analysing import facts_of
from tables import cases

from skilllint import Tier
from skilllint.model.facts import Sink

PYTHON_MODULES = """argparse collections contextlib copy dataclasses enum functools itertools json operator os re
requests string subprocess sys tempfile typing"""
NODE = "const fs = require('fs'), cp = require('child_process'), path = require('path'), os = require('os');\n"
# Each prints, since in a file whose top level does nothing, all functions count whether or not they are called.
STARTS = {
    ".py": f"import {', '.join(PYTHON_MODULES.split())}\nfrom pathlib import Path\nprint(1)\n",
    ".js": NODE + "console.log(1);\n",
    ".ts": NODE + "console.log(1);\n",
    ".sh": "echo 1\n",
    ".ps1": "Write-Output 1\n",
    ".cs": "Console.WriteLine(1);\n",
}


@pytest.mark.parametrize(("suffix", "program", "answer"), list(cases(Path(__file__).with_name("verdicts"))))
def test_the_verdict_is_right(suffix, program, answer):
    start = "" if re.search(r"\bMain\(", program) else STARTS[suffix]

    facts = facts_of("a" + suffix, start + program)

    holding = {
        "read" if facts.tier is Tier.READ else "acts",
        "reported" if any(flow.sink in (Sink.CODE, Sink.OPERAND) for flow in facts.flows) else "passes",
        *("network" for effect in facts.effects if effect.kind in ("network", "opaque")),
    }
    assert facts.gaps == ()
    assert holding >= set(answer)
