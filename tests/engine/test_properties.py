"""What must not change a verdict: layout, names, and the language that runs a command."""

import json
import re
import shlex

from analysing import facts_of
from hypothesis import given, settings
from hypothesis import strategies as st

SEEDED = settings(derandomize=True, max_examples=60, deadline=None, database=None)

# VAR and OTHER stand for names. Any of the lines may follow any other.
PROGRAMS = {
    "a.sh": (
        "#",
        ["VAR=$1", "OTHER=$(mktemp)"],
        [
            "df $VAR",
            'eval "du $VAR"',
            '[[ "$VAR" =~ ^[a-z]+$ ]] || exit 2',
            'date > "$OTHER"',
            'if [ -n "$2" ]; then OTHER=/srv/report; fi',
            "VAR=$2",
            'curl -fsS "https://a.test/$VAR"',
            'for n in 1 2; do docker logs "$VAR"; done',
        ],
    ),
    "a.py": (
        "#",
        ["import os, re, subprocess, sys, tempfile", "VAR = sys.argv[1]", "OTHER = tempfile.mkdtemp()"],
        [
            'os.system("du " + VAR)',
            'if not re.fullmatch("[a-z]+", VAR): sys.exit(2)',
            'open(OTHER + "/a", "w")',
            'if len(sys.argv) > 2: OTHER = "/srv"',
            "VAR = sys.argv[2]",
            'subprocess.run(["docker", "logs", VAR])',
        ],
    ),
    "a.js": (
        "//",
        ['const cp = require("child_process"), fs = require("fs");', "let VAR = process.argv[2], OTHER = '/dev/null';"],
        [
            "cp.execSync(`du ${VAR}`);",
            "if (!/^[a-z]+$/.test(VAR)) process.exit(2);",
            'fs.writeFileSync(OTHER, "x");',
            'if (process.env.A) OTHER = "/srv/a";',
            'cp.execFileSync("docker", ["logs", VAR]);',
        ],
    ),
}
NAMES = st.from_regex(r"v_[a-z]{1,8}", fullmatch=True)
FILLERS = st.lists(st.sampled_from(["", "  ", "COMMENT rm -rf /srv; eval $1", 'COMMENT it\'s "naïve" `x`']), max_size=2)


def verdicts(path, lines):
    """What was found, by the index of the line. `lines` pairs each text with its index, or None for a filler."""
    facts = facts_of(path, "".join(text + "\n" for _, text in lines))
    assert facts.gaps == ()
    found = [(each.kind, each.span) for each in facts.effects] + [(each.sink, each.span) for each in facts.flows]
    return {(kind, lines[span.line - 1][0]) for kind, span in found}


@SEEDED
@given(st.sampled_from(sorted(PROGRAMS)), st.data())
def test_comments_blank_lines_and_names_change_no_finding(path, data):
    comment, start, pool = PROGRAMS[path]
    program = list(enumerate([*start, *data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=8))]))
    names = dict(zip(("VAR", "OTHER"), data.draw(st.lists(NAMES, min_size=2, max_size=2, unique=True)), strict=True))
    changed = []
    for index, text in program:
        changed += [(None, filler.replace("COMMENT", comment)) for filler in data.draw(FILLERS)]
        changed.append((index, re.sub("VAR|OTHER", lambda name: names[name[0]], text)))

    assert verdicts(path, changed) == verdicts(path, program)


COMMANDS = {
    "zpool status": set(),
    "zfs destroy": {"destroy"},
    "sed -n p": set(),
    "sed -i s/a/b/": {"write"},
    "docker logs": set(),
    "docker restart": {"destroy"},
    "git clone https://a.test/a.git": {"write", "network"},
    "curl -X DELETE https://a.test/ -H": {"destroy", "network"},
    "acme-storagectl": {"opaque"},
}
WRAPPERS = st.lists(st.sampled_from(["sudo -u app", "timeout 5", "env A=1", "nice"]), max_size=2)


@SEEDED
@given(WRAPPERS, st.sampled_from(sorted(COMMANDS)), st.from_regex(r"[a-z][a-z '$;>é]{0,8}", fullmatch=True))
def test_a_command_has_the_same_effect_from_shell_python_and_javascript(wrappers, command, operand):
    words = [*" ".join([*wrappers, command]).split(), operand]
    scripts = {
        "a.sh": shlex.join(words),
        "a.py": f"import subprocess\nsubprocess.run({words!r})",
        "a.js": f'require("child_process").execFileSync({json.dumps(words[0])}, {json.dumps(words[1:])})',
    }

    shell, python, javascript = (
        {(effect.kind, effect.what) for effect in facts_of(path, text).effects} for path, text in scripts.items()
    )

    assert shell == python == javascript
    assert {kind for kind, _ in shell} == COMMANDS[command]
