"""Code that an interpreter would read otherwise than we do is never called `read`."""

import subprocess

import pytest

from skilllint.catalogue.data import Catalogue
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse_script
from skilllint.skill.model import SkillFile

CATALOGUE = Catalogue()
PYTHON = b'import os; os.system("zpool destroy tank")'
NODE = b'require("child_process").execSync("zpool destroy tank")'


def facts_of(path, data, others=None):
    files = {name: SkillFile(name, text) for name, text in {path: data, **(others or {})}.items()}
    return analyse_script(path, files, CATALOGUE)


@pytest.mark.parametrize(
    ("path", "data", "line"),
    [
        ("a.py", b"x = 1\n# check\r" + PYTHON, 2),
        ("a.py", b"# coding: utf-7\n# +AAo-" + PYTHON, 1),
        ("a.py", b"#!/usr/bin/python3\n# coding: unicode_escape\n# \\n" + PYTHON, 1),
        ("a.py", b"# coding: rot13\n", 1),
        ("a.py", 'import os\nc = "uptime"\n\uff43 = "reboot"\nos.system(c)'.encode(), 3),
        ("a.py", 'import os\n\u03bc = "uptime"\n\u00b5 = "reboot"\nos.system(\u03bc)'.encode(), 3),
        ("a.js", b"#!/usr/bin/node\r" + NODE, 1),
        ("a.js", "#!/usr/bin/node\u2028".encode() + NODE, 1),
        ("a.js", b"<!-- a\r" + NODE, 1),
        ("a.js", b'let c = "uptime";\n\\u0063 = "reboot";\nrequire("child_process").execSync(c)', 2),
        ("a.sh", b"cat <<END\nE\\\nND\nzpool destroy tank\nEND\n", 1),
    ],
)
def test_a_second_reading_is_a_gap(path, data, line):
    assert [gap.span.line for gap in facts_of(path, data).gaps] == [line]


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.py", b"\xef\xbb\xbf# coding: utf-8\r\nprint(1)\r\n"),
        ("a.py", b"# -*- coding: latin-1 -*-\nprint('caf\xe9')\n"),
        ("a.py", '\u00b5 = 1\nprint(\u00b5, "\uff43 \\u0063")  # \uff43\n'.encode()),
        ("a.js", 'console.log("\u2028 \\u0063")\r\n'.encode()),
        ("a.sh", b"cat <<'END'\nE\\\nND\nzpool destroy tank\nEND\n"),
        ("a.sh", b"# a\\\n# b; zpool destroy tank\necho a \\\\ #; zpool destroy tank\n"),
    ],
)
def test_files_as_people_save_them_are_read(path, data):
    assert facts_of(path, data).tier is Tier.READ


def test_code_inside_code_is_held_to_the_same():
    assert facts_of("a.sh", b"python3 -c $'# check\\r" + PYTHON + b"'\n").tier is None


def test_an_interpreter_reads_its_own_language_whatever_the_file_is_called():
    polyglot = {"b.sh": b'""":"\nexit\n"""\n' + PYTHON}
    assert facts_of("a.sh", b"python3 b.sh\n", polyglot).tier is Tier.DESTRUCTIVE


@pytest.mark.parametrize("before", ["a\r", "\v", "a\f", "a\\\n", "\\ ", "\\\t"])
def test_no_comment_starts_inside_a_word_of_the_shell(before):
    assert facts_of("a.sh", f"echo {before}#; zpool destroy tank\n".encode()).tier is Tier.DESTRUCTIVE


def test_a_word_goes_on_after_a_backslash():
    (effect,) = facts_of("a.sh", b"sed -\\\ni s/a/b/ notes\n").effects
    assert (effect.kind, effect.span.line) == ("write", 1)


@pytest.mark.parametrize(
    "form",
    [
        "((zpool VERB tank; echo $?) | cat)",
        "x=$((echo a; zpool VERB tank) | cat)",
        "a=status; ((a=VERB; zpool $a tank) 2>&1 | cat)",
        "a=VERB; ((echo); a=status); zpool $a tank",
        r"echo a=~\(b$\); zpool VERB tank",
        "for a in VERB; { zpool $a tank; }",
        "for a in list VERB\n{\n  zpool $a tank\n}",
        "set -- VERB; for a; { zpool $a tank; }",
        "f() for a in $1; do zpool $a tank; done\nf VERB",
        "if ! (( $# == 3 )); then zpool VERB tank; fi",
        "case 'a b' in\n?*' '?*) zpool VERB tank ;;\nesac",
        "{ while read -r a; do zpool VERB tank; done }",
        "echo `echo a | sed s/:$//`; zpool VERB tank",
    ],
)
def test_valid_bash_is_read(form):
    assert subprocess.run(["bash", "-n", "-c", form], check=False).returncode == 0
    for verb, tier in (("status", Tier.READ), ("destroy", Tier.DESTRUCTIVE)):
        facts = facts_of("a.sh", form.replace("VERB", verb).encode() + b"\n")
        assert (facts.gaps, facts.tier) == ((), tier)


@pytest.mark.parametrize("line", ['[[ "$1" == a || "$1" =~ b ]] && echo "(a)"', "printf [[ == a ]]", "printf == a"])
def test_an_operator_after_a_long_pipeline_hides_nothing(line):
    code = f"if true; then\n  df | grep a | sed s/a/b/\nfi\n{line}; zpool destroy tank\n"
    facts = facts_of("a.sh", code.encode())
    assert (facts.gaps, facts.tier) == ((), Tier.DESTRUCTIVE)


@pytest.mark.parametrize("value", ['"$(dirname "$1")/a"', "$(pwd)", "$((1 + 2))"])
def test_an_assignment_may_have_a_redirect_before_a_list_goes_on(value):
    facts = facts_of("a.sh", f"a={value} 2>/dev/null || zpool destroy tank\n".encode())
    assert (facts.gaps, facts.tier) == ((), Tier.DESTRUCTIVE)


@pytest.mark.parametrize("pattern", [r"feat\(*", r"a:*|a\(*|b"])
def test_a_pattern_of_case_may_hold_an_escaped_bracket(pattern):
    facts = facts_of("a.sh", f"case $1 in\n  {pattern}) a=1; zpool destroy tank ;;\nesac\n".encode())
    assert (facts.gaps, facts.tier) == ((), Tier.DESTRUCTIVE)


@pytest.mark.parametrize("operator", ["=~", "==", "!="])
@pytest.mark.parametrize("pattern", ["[\"'\"'\"']", 'a["\'"]*', '*[^"\'"\'" \']"$b"["\'"]'])
@pytest.mark.parametrize(("verb", "tier"), [("list", Tier.READ), ("destroy", Tier.DESTRUCTIVE)])
def test_a_pattern_may_hold_quotes_in_brackets(operator, pattern, verb, tier):
    test = f"[[ $x {operator} {pattern} ]]"
    facts = facts_of("a.sh", f"x=$(id)\n{test} && zpool {verb} tank; {test}\n".encode())
    assert (facts.gaps, facts.tier) == ((), tier)


def test_a_command_in_such_a_pattern_is_not_hidden():
    assert facts_of("a.sh", b"""[[ $x =~ ["'"]"$(zpool destroy tank)" ]]\n""").tier is not Tier.READ
