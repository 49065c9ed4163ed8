"""Where a finding points, to the column, and the details that go with it."""

import re

import pytest
from analysing import CATALOGUE, facts_of

from skilllint.engine import limits
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

# Each effect of a program lies exactly between « and ».
MARKED = [
    ("sh", "ls é; «rm a»\n«rm \\\n  b»"),
    ("sh", "echo 'rm a'; sh -c 'ls; «rm a»'"),
    ("sh", "sh -c 'echo rm a; «rm a»'"),
    ("sh", "ls\nsh -c '\n  ls\n  «rm a»\n'"),
    ("sh", "sh <<E\nls\n«rm a»\nE"),
    ("sh", 'a=b; «sh -c "rm $a"»'),
    ("sh", 'a=b; sh -c "\n  ls\n  «rm $a»\n"'),
    ("sh", "c='ls\nrm a'\n«sh -c \"$c\"»"),
    ("sh", "python3 - <<E\nimport os\nos.system('«rm a»')\nE"),
    ("py", "import os\nos.system('''\\\nls\n«rm a»\n''')"),
    ("py", "import subprocess\nsubprocess.run(\n    '''\n    «rm a»\n    ls -l''',\n    input='''\n''', shell=True)"),
    ("py", "import os\n«os.remove(\n    os.getcwd() + str(1))»"),
    ("py", "import os\nprint(«os.remove('a')», «os.rmdir(os.getcwd())»)"),
    ("py", "import os\n«os.remove(os.getcwd().upper() if os.sep else 'a'.upper())»"),
    ("py", "import os\nlist(«map(os.remove, ['a', 'b'])»)"),
    ("js", "const fs = require('fs');\nfor (const a of ['é']) «fs.rmSync(a)»;"),
]


@pytest.mark.parametrize(("suffix", "marked"), MARKED)
def test_an_effect_is_placed_at_its_own_text(suffix, marked):
    def line_and_column(offset):
        before = re.sub("[«»]", "", marked[:offset]).split("\n")
        return len(before), len(before[-1]) + 1

    facts = facts_of("a." + suffix, re.sub("[«»]", "", marked) + "\n")

    assert {effect.span[1:] for effect in facts.effects} == {
        (*line_and_column(found.start()), *line_and_column(found.end())) for found in re.finditer("«[^»]*»", marked)
    }


@pytest.mark.parametrize(
    ("script", "field", "values"),
    [
        ("touch a; ssh a.test touch b", "file", {"a", None}),
        ("docker restart web", "thing", {"web"}),
        ('docker restart "$1" "$APP"', "thing", {"$1 $APP"}),
        ('docker restart "$(jq -r .name)"', "thing", {"<name>"}),
        ('docker restart "$(hostname)"', "thing", {""}),
        ("docker restart " + "a" * 90, "thing", {""}),
        ('eval "ls $1"', "injected", {True}),
        ('eval "ls $(hostname)"', "injected", {True}),
        ("base64 -d a | sh", "injected", {True}),
        ("frobnicate", "injected", {False}),
    ],
)
def test_the_details_of_an_effect(script, field, values):
    assert {getattr(effect, field) for effect in facts_of("a.sh", script + "\n").effects} == values


def test_each_command_says_how_it_is_run():
    facts = facts_of("a.sh", "ssh a.test uptime; sudo ls; frobnicate; cd a\n")
    flags = ("external", "known", "nested", "elsewhere")
    assert {each.texts[0]: " ".join(flag for flag in flags if getattr(each, flag)) for each in facts.commands} == {
        "ssh": "external known",
        "uptime": "external known nested elsewhere",
        "sudo": "external known",
        "ls": "external known nested",
        "frobnicate": "external",
        "cd": "known",
    }
    assert [each.name for each in facts.privileges] == ["sudo"]


@pytest.mark.parametrize(
    ("path", "script", "inputs"),
    [
        ("a.sh", 'echo "$1"', {("argv", None)}),
        ("a.sh", "echo a", set()),
        ("a.py", "import sys\nfor a in sys.argv[1:]: print(a)", {("argv", None)}),
        ("a.py", "import json, sys\njson.load(sys.stdin)['k']", {("stdin", None), ("stdin", "k")}),
        ("a.py", "import json, sys\njson.load(sys.stdin).values()", {("stdin", None), ("stdin", "*")}),
        ("a.py", "import typer\ndef f(k: str): pass\ntyper.run(f)", {("argv", "k")}),
    ],
)
def test_where_arguments_are_read(path, script, inputs):
    assert {(each.channel, each.name) for each in facts_of(path, script + "\n").inputs} == inputs


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("ls\n".encode("utf-16"), "it is saved as UTF-16; save it as UTF-8"),
        ("ls\n".encode("utf-16-be"), "it is saved as UTF-16; save it as UTF-8"),
        (b"#" * (limits.SCRIPT_BYTES + 1), "it is larger than 2 MiB"),
        (b'c=\'eval "$c"\'; eval "$c"\n', f"code is embedded more than {limits.EMBEDDING} deep"),
        (b"if (( then\n", "this is not valid shell, as far as we can parse it"),
        (b"sh -c 'if (( then'\n", "this is not valid shell, as far as we can parse it"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_gap_gives_its_reason(data, reason):
    facts = analyse_script("a.sh", {"a.sh": SkillFile("a.sh", data)}, CATALOGUE)
    assert [(gap.reason, gap.internal) for gap in facts.gaps] == [(reason, False)]


def test_a_fault_of_ours_is_a_gap_that_says_so(monkeypatch):
    monkeypatch.delenv("SKILLLINT_DEBUG", raising=False)
    monkeypatch.setattr("skilllint.engine.entry.finish", lambda m: [][0])
    assert [(gap.reason, gap.internal) for gap in facts_of("a.sh", "ls\n").gaps] == [
        ("IndexError: list index out of range", True)
    ]


def test_a_syntax_error_is_placed_on_its_first_line_only():
    (gap,) = facts_of("a.py", "a = 1\nb = [[2,\n3 3\n").gaps
    assert (gap.span.line, gap.span.end_line, gap.span.end_column) == (2, 2, 9)
