"""An entry point keeps its facts through an edit to code that it doesn't run, and they are those of a cold check."""

import random

import pytest
import typing_in
from support import write_files, write_skill

from skilllint.config.settings import Config
from skilllint.engine import limits
from skilllint.run.lint import lint_skill
from skilllint.run.selection import Overrides
from skilllint.server.checking import Checker
from skilllint.skill.load import load_skill

PYTHON = """\
import os, subprocess, sys, tempfile
FOLDER = "out"

class Quiet:
    def __enter__(self): pass
    def __exit__(self, *fault):
        os.getpid()

def wipe(name):
    with Quiet():
        os.remove(f"{FOLDER}/{name}")
    match name:
        case "a": subprocess.run(["cat", tempfile.mkdtemp()])

def shell(word):
    subprocess.run('''
        touch out/y
        sh -c "rm out/z"
    ''' + word, shell=True)

def unused():
    return 1
"""
SHELL = """\
#!/bin/bash
tidy() {
  scratch=$(mktemp)
  diff <(ls) "$scratch" | head
  rm $1
}
nested() {
  python3 - <<'END'
import os
os.remove("out/h")
END
}
unused() {
  ls
}
"""
JAVASCRIPT = """\
const fs = require("fs");
exports.wipe = function (name) {
  switch (name) {
    case "a": fs.rmSync(name);
    default: fs.writeFileSync("out/j", "");
  }
};
exports.show = function (name) {
  eval(name);
};
"""
FILES = {
    "scripts/shared.py": PYTHON,
    "scripts/do_wipe.py": "import shared, sys\nshared.wipe(sys.argv[1])\n",
    "scripts/do_shell.py": "import shared, sys\nshared.shell(sys.argv[1])\n",
    "scripts/lib.sh": SHELL,
    "scripts/do_tidy.sh": '. "$(dirname "$0")/lib.sh"\ntidy "$1"\n',
    "scripts/do_nested.sh": '. "$(dirname "$0")/lib.sh"\nnested\n',
    "scripts/common.js": JAVASCRIPT,
    "scripts/do_wipe.js": 'require("./common.js").wipe(process.argv[2]);\n',
    "scripts/do_show.js": 'require("./common.js").show(process.argv[2]);\n',
    "scripts/a.ps1": "param($Name)\nfunction Wipe($Path) {\n  Remove-Item $Path\n}\n\nWipe $Name\n",
    "scripts/a.cs": "using System.IO;\n\nWipe(args[0]);\nvoid Wipe(string path) {\n  File.Delete(path);\n}\n",
}


def checked_skill(tmp_path, files):
    folder = write_skill(tmp_path, files=files, metadata={"skilllint.tier": "read"})
    checker = Checker(folder, Overrides(isolated=True))
    return folder, checker, checker.check({})


def edit(checker, folder, path, text):
    checked = checker.check({folder / path: text})
    cold = lint_skill(load_skill(write_files(folder, {path: text})), Config())
    assert (checked.facts, checked.findings) == (cold.facts, cold.findings)
    return checked


@pytest.mark.parametrize(
    ("path", "old", "new", "followed"),
    [
        ("shared.py", "import os", "# why\n\nimport os", ""),
        ("shared.py", '{name}")', '{name}")  # why', ""),
        ("shared.py", "    return 1", "    os.system('rm x')\n    return 2", ""),
        ("shared.py", "os.remove", "os.stat", "do_wipe.py"),
        ("shared.py", "touch out/y", "ls out/y", "do_shell.py"),
        ("shared.py", "os.getpid()", "os.getpid()  # return", "do_wipe.py"),  # the engine reads this method's text
        ("shared.py", '"out"', '"/tmp"', "do_shell.py do_wipe.py"),
        ("shared.py", "    return 1", "    return (", "do_shell.py do_wipe.py"),
        ("shared.py", "import os", "# coding: utf-7\n# +AAo-\nimport os", "do_shell.py do_wipe.py"),
        ("lib.sh", "tidy() {", "# why\ntidy() {", ""),
        ("lib.sh", "  ls\n", "  rm -r out\n", ""),
        ("lib.sh", "rm $1", 'rm "$1"', "do_tidy.sh"),
        ("lib.sh", "out/h", "out/i", "do_nested.sh"),
        ("lib.sh", "/bin/bash", "/bin/ksh", "do_tidy.sh"),
        ("common.js", "const fs", "// why\nconst fs", ""),
        ("common.js", "eval(name)", "console.log(name)", "do_show.js"),
        ("a.ps1", "function", "# why\nfunction", ""),
        ("a.cs", "Wipe(args", "// why\nWipe(args", ""),
    ],
)
def test_only_those_that_ran_the_edited_code_are_followed(tmp_path, path, old, new, followed):
    folder, checker, _ = checked_skill(tmp_path, FILES)
    path = f"scripts/{path}"
    assert old in FILES[path]
    edit(checker, folder, path, FILES[path].replace(old, new, 1))
    assert sorted(checker.follower.followed) == [f"scripts/{name}" for name in followed.split()]


def test_a_line_that_is_split_gains_a_step_in_the_trace(tmp_path):
    script = "wipe() { rm out/x; }; wipe\n"
    folder, checker, before = checked_skill(tmp_path, {"scripts/a.sh": script})
    after = edit(checker, folder, "scripts/a.sh", script.replace("}; ", "}\n"))
    assert [len(each.facts.effects[0].trace) for each in (before, after)] == [0, 1]


def test_a_comment_that_earns_the_budget_for_a_turn_is_followed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PROVING_STEPS", -limits.AGAIN_STEPS - 5)
    script = "a = b = ''\nwhile input():\n    print(a)\n    a, b = b, 'x'\n"
    folder, checker, before = checked_skill(tmp_path, {"scripts/a.py": script})
    after = edit(checker, folder, "scripts/a.py", "# why\n" * 2000 + script)
    assert before.facts.tier is None
    assert after.facts.tier.label == "read"


def test_a_function_whose_size_earned_the_steps_is_missed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS_PER_NODE", 100)
    calls = "".join(f"f{level}() {{ {f'f{level + 1}; ' * 8}}}\n" for level in range(5)) + "f5() { :; }\nf0\n"
    script = "unused() {\n  ls\n%s}\n" + calls
    folder, checker, before = checked_skill(tmp_path, {"scripts/a.sh": script % ("  ls a b c\n" * 1000)})
    after = edit(checker, folder, "scripts/a.sh", script % "")
    assert [len(each.facts.scripts[0].gaps) for each in (before, after)] == [0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_seeded_edits_give_what_a_cold_check_gives(tmp_path, seed):
    chance, spared = random.Random(seed), 0
    folder, checker, checked = checked_skill(tmp_path, FILES)
    for _ in range(40):
        (path,) = chance.choices(list(FILES), [len(text) for text in FILES.values()])
        file = checked.skill.files[path]
        careful = [typing_in.comment, typing_in.finding_in_function] if typing_in.can_edit(file) else []
        text = chance.choice([typing_in.anything, *careful])(file, chance) or file.text
        checked = edit(checker, folder, path, text)
        spared += text != file.text and not checker.follower.followed
        if any(script.gaps for script in checked.facts.scripts):  # nothing is reused of a file that doesn't parse
            checked = edit(checker, folder, path, file.text)
    assert spared >= 5
