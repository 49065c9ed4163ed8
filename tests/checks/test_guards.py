"""What a finding about a weak guard says: a value that gets through, and a guard that works."""

import re
import subprocess

import pytest
from support import run_json, write_skill

GUARDED = "[[ $1 =~ ^[A-Za-z0-9._-]+$ ]] || exit 2\n"
STARTS = {
    "sh": "#!/bin/bash\nvalue=$1\n",
    "py": "import os, re, sqlite3, subprocess, sys\nvalue = sys.argv[1]\n",
    "mjs": 'import { execSync, execFileSync } from "node:child_process";\nconst value = process.argv[2];\n',
    "cs": "using System.Diagnostics;\nusing System.Text.RegularExpressions;\nvar value = args[0];\n",
}
SINKS = [
    ("sh", 'sort "$value"'),
    ("sh", 'sh -c "echo $value"'),
    ("sh", "echo $(( value + 1 ))"),
    ("sh", 'sed -n "1$value" in.txt'),
    ("sh", 'cat "/srv/$value/notes"'),
    ("py", 'os.system(f"echo {value} done")'),
    ("py", 'sqlite3.connect("a.db").execute(f"select * from t where x = {value}")'),
    ("mjs", "execSync(`echo ${value}`);"),
    ("cs", 'Process.Start("sort", value);'),
]
RULES = ("unchecked-argument", "shell-injection")


def findings(folder, scripts, metadata=None):
    for name, (suffix, text) in scripts.items():
        path = f"scripts/a.{suffix}"
        settings = {"lucia.tier": "read"} if metadata is None else metadata
        write_skill(folder, name, {path: text + "\n"}, settings, body=f"\nRun `{path}`.\n")
    found = run_json("skilllint", "check", ".", cwd=folder)["findings"]
    return {each["path"].split("/")[0]: each for each in found if each["rule"] in RULES}


def test_the_value_that_is_named_really_gets_through(tmp_path):
    message = findings(tmp_path, {"a": ("sh", GUARDED + 'sort "$1"')})["a"]["message"]

    assert message == "`$1` reaches the command line of `sort`, and it can still be `-oout.txt`"
    assert subprocess.run(["bash", "-c", GUARDED, "bash", "-oout.txt"], check=False).returncode == 0


def test_the_guard_in_the_help_ends_the_finding(tmp_path):
    bare = findings(tmp_path / "bare", {f"s{n}": (kind, STARTS[kind] + sink) for n, (kind, sink) in enumerate(SINKS)})
    guards = {name: re.search(r"check it first: `(.*)`", each["help"])[1] for name, each in bare.items()}
    mended = {f"s{n}": (kind, f"{STARTS[kind]}{guards[f's{n}']}\n{sink}") for n, (kind, sink) in enumerate(SINKS)}

    assert findings(tmp_path / "mended", mended) == {}


def test_in_a_skill_with_no_tier_the_less_common_sinks_are_notes(tmp_path):
    scripts = {
        "code": ("sh", 'sh -c "echo $1"'),
        "arithmetic": ("sh", "echo $(( $1 ))"),
        "grep": ("sh", """echo "$1" | grep -Eq '^[a-z]+$' && sh -c "echo $1" """),
    }

    found = findings(tmp_path, scripts, {})

    assert {name: each["severity"] for name, each in found.items()} == {
        "code": "warning",
        "arithmetic": "note",
        "grep": "note",
    }


@pytest.mark.parametrize(
    ("text", "tier"),
    [
        ("date | sort > out.tmp; rm out.tmp", "change"),
        ("t=$(mktemp -p data); trap 'rm -f \"$t\"' EXIT", "change"),
        ("date >> out.log; rm out.log", "destructive"),
        ("[ -d /srv ] && date > out.tmp; rm out.tmp", "destructive"),
        ('date > "$(cat a)"; rm "$(cat b)"', "destructive"),
    ],
)
def test_removing_a_file_that_the_script_made_destroys_nothing(tmp_path, text, tier):
    (tmp_path / "a.sh").write_text(text + "\n")

    assert run_json("skilllint", "effects", "a.sh", cwd=tmp_path)["scripts"][0]["tier"] == tier
