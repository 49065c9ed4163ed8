"""Scripts do the same before and after a fix. They are run, but every program that they start is a stub."""

import itertools
import random
import shutil
import sys

import pytest
from checking import findings, in_memory
from support import run

from skilllint.fixes import fix_skill

READ = {"skilllint.tier": "read"}

# Each sets `v`, from the arguments in some way that working scripts do.
VALUES = [
    "v=$1",
    'v="${2:-}"',
    "v=${2:-fallback}",
    "v=${2:-~/Downloads}",
    'v="${2:--l -a}"',
    'v="--tail $1"',
    'v="--color=$1"',
    'v="$1/*.txt"',
    'v="$HOME/$1"',
    'v="$*"',
    'v=""; [ -n "${2:-}" ] && v="--only=$2"',
    'v=""; for a in "$@"; do v+=" $a"; done',
    'v=""; for a in "$@"; do v=$a; done',
    'v=""; while [ $# -gt 0 ]; do v=$1; shift; done',
    'v="${1//,/ }"',
    'v="${1#tank}"',
    'v=$(echo "$1" | tr , " ")',
    "v=${OPTIONS:-$1}",
    "IFS=,; v=$1",
    'IFS=, read -r _ v <<< "$1"',
    'printf -v v "%s %s" -n "$1"',
]
USES = [
    "ls $v",
    "ls -d $v last",
    "ls --at=$v",
    "ls ${v:-}",
    "ls ${v:-~/x}",
    "ls ${v:-'a b'}",
    "ls ${v:+-u $v}",
    "ls ${v//,/ -u }",
    'f() { ls $1 web; }; f "$v"',
    'f() { ls $1 web; }; f "$v"; f',
    'f() { ls $1 web; }; f "-a -b"; f "$v"',
    'f() { ls $*; }; f "$v" ""',
    'f() { ls $@; }; f "$v"',
    'w=("$v" -l); ls ${w[*]}',
    'w=(); [ -z "$v" ] || w=("$v"); ls ${w[@]:-}',
    'echo "$(ls $v)"',
]
ARGUMENTS = ("tank", "a,b", "tank disk", "a,b,c 5")


def fixed(files, *, unsafe=False):
    changes = fix_skill(in_memory(files, READ), findings, unsafe=unsafe)
    return {path: changes[path].decode() if path in changes else text for path, text in files.items()}


@pytest.fixture
def stubs(tmp_path):
    (tmp_path / "ls").write_text('#!/bin/sh\nprintf "[%s]" "$#" "$@"; echo\n')
    (tmp_path / "ls").chmod(0o755)
    (tmp_path / "tr").symlink_to(shutil.which("tr"))
    (tmp_path / "tank").mkdir()
    (tmp_path / "tank/a.txt").touch()
    return {"cwd": tmp_path, "env": {"PATH": str(tmp_path), "HOME": str(tmp_path), "OPTIONS": "-x -y"}}


def test_generated_scripts_give_the_stub_the_same_words_after_the_safe_fixes(stubs):
    pairs = random.Random(1).sample([*itertools.product(VALUES, USES)], 150)
    before = {f"scripts/s{number}.sh": f"{value}\n{use}\n" for number, (value, use) in enumerate(pairs)}
    changed = {before[path]: text for path, text in fixed(before).items() if text != before[path]}
    assert len(changed) >= 30

    def words(script):
        calls = "".join(f"(set -- {arguments}\n{script})\n" for arguments in ARGUMENTS)
        return run(shutil.which("bash"), "-c", calls, **stubs).stdout

    assert [after for script, after in changed.items() if not words(script) or words(script) != words(after)] == []


def test_the_form_follows_what_is_proved():
    safe = {
        "ls $1": 'ls "$1"',
        "ls ${1:-}": 'ls ${1:+"$1"}',
        "ls ${12-}": 'ls ${12:+"${12}"}',
        "d=${1:-}; ls $d": 'd=${1:-}; ls ${d:+"$d"}',
        "ls ${1:-~/Downloads}": 'ls "${1:-$HOME/Downloads}"',
        'f() { ls $1; }; f "$2"': 'f() { ls "$1"; }; f "$2"',
    }
    guessed = {'f() { ls $1; }; f "-n $2"': 'f() { ls "$1"; }; f "-n $2"', "ls ${1%.txt}": 'ls "${1%.txt}"'}
    files = {f"scripts/s{number}.sh": code for number, code in enumerate(safe | guessed)}
    assert [*fixed(files).values()] == [*safe.values(), *guessed]
    assert [*fixed(files, unsafe=True).values()] == [*safe.values(), *guessed.values()]


def test_a_helper_that_one_script_passes_several_words_is_left():
    load = 'source "$(dirname "$0")/lib.sh"\n'
    files = {"scripts/a.sh": f'{load}f "$1"', "scripts/b.sh": f'{load}f "-a -l"', "scripts/lib.sh": "f() { ls $1; }"}
    assert fixed(files) == files


@pytest.mark.parametrize(
    "code",
    [
        'flag = "-l" if sys.argv[2:] else ""\nsubprocess.run(f"ls {flag} {sys.argv[1]}", shell=True)',
        'def show(flags):\n    subprocess.run(f"ls {flags} {sys.argv[1]}", shell=True)\nshow("-l -a")',
        'FLAGS = {"a": "-l -a"}\nsubprocess.run(f"ls {FLAGS[\'a\']} {sys.argv[1]}", shell=True)',
        'def show(flags=""):\n    subprocess.run("ls " + flags + " " + sys.argv[1], shell=True)\nshow()',
    ],
)
def test_dropping_the_shell_keeps_the_scripts_own_flags(code, stubs):
    before = f"import subprocess, sys\n{code}\n"
    (after,) = fixed({"scripts/a.py": before}, unsafe=True).values()
    assert "shell=True" not in after
    for arguments in (["tank"], ["tank", "long"]):
        old, new = (run(sys.executable, "-c", script, *arguments, **stubs).stdout for script in (before, after))
        assert old == new != ""
