"""Random escapes in string literals, held against what the real interpreters make of them."""

import ast
import json
import random
import shutil
import subprocess
import warnings

import pytest
from analysing import facts_of

PIECES = [
    r"k",
    r"2",
    r"d",
    r"0",
    r"\\",
    r"\a",
    r"\b",
    r"\e",
    r"\f",
    r"\n",
    r"\t",
    r"\v",
    r"\k",
    r"\?",
    r"\-",
    r"\55",
    r"\055",
    r"\0055",
    r"\455",
    r"\7",
    r"\x2d",
    r"\x9",
    r"\u002d",
    r"\u2d",
    r"\u{2d}",
    r"\U0000002d",
    r"\cI",
    r"\N{HYPHEN-MINUS}",
]
LITERALS = ["".join(random.Random(seed).choices(PIECES, k=3)) for seed in range(150)]


def output_of(program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"no {program}")
    return subprocess.run([program, *arguments], capture_output=True, check=True).stdout.decode(errors="replace")


def words_read(path, script):
    return [command.texts[1] for command in facts_of(path, script).commands if command.texts[0] == "stub"]


def assert_alike(real, path, line):
    """Only ASCII matters to a command line, and the encoding of the rest depends on the locale."""
    real = {literal: text for literal, text in real.items() if text is not None and text.isascii()}
    assert len(real) > 40
    assert {literal: words_read(path, line.replace("@", literal)) for literal in real} == {
        literal: [text] for literal, text in real.items()
    }


def test_python():
    def decoded(literal):
        with warnings.catch_warnings(action="ignore"):
            try:
                return ast.literal_eval(f"'{literal}'")
            except SyntaxError:
                return None

    real = {literal: decoded(literal) for literal in LITERALS}

    assert_alike(real, "a.py", "import subprocess\nsubprocess.run(['stub', '@'])\n")


def test_javascript():
    code = (
        "console.log(JSON.stringify(JSON.parse(process.argv[1]).map(s => { try { return eval(`'${s}'`) } catch {} })))"
    )

    real = dict(zip(LITERALS, json.loads(output_of("node", "-e", code, json.dumps(LITERALS))), strict=True))

    assert_alike(real, "a.js", "require('child_process').execFileSync('stub', ['@'])\n")


@pytest.mark.parametrize("word", ["$'@'", "\"$(printf 'k@k')\"", "\"$(echo -e 'k@k')\""])
def test_bash(word):
    literals = [literal for literal in LITERALS if "'k" not in word or r"\c" not in literal]
    script = "".join(f"printf '%s\\0' {word.replace('@', literal)}\n" for literal in literals)

    real = dict(zip(literals, output_of("bash", "-c", script).split("\0"), strict=False))

    assert_alike(real, "a.sh", f"stub {word}\n")


@pytest.mark.parametrize(
    ("literal", "text"), [(r"\x2dk", "-k"), (r"\x02d", "-"), (r"\U0000002d", "-"), (r"\\x2d", r"\x2d")]
)
def test_csharp(literal, text):
    assert words_read("a.cs", f'System.Diagnostics.Process.Start("stub", new[] {{ "{literal}" }});\n') == [text]
