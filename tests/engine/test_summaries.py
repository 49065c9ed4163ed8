"""A summary only saves time: with summaries off, the facts are the same."""

import pytest
from analysing import facts_of
from checking import findings, in_memory, lines
from support import ROOT

from skilllint.engine.interpreter import functions

FILLER = "".join(f"    v{n} = len(str({n}))\n" for n in range(12))
SCRIPTS = {
    "global": f"import os\nc = 'ls'\ndef f():\n{FILLER}    os.system(c)\nf()\nc = 'reboot'\nf()\n",
    "field": f"import os\ndef f(d):\n{FILLER}    os.system(d['c'])\nd = {{'c': 'ls'}}\nf(d)\nd['c'] = 'reboot'\nf(d)\n",
    "result": f"from subprocess import run\ndef f():\n{FILLER}    return ['git']\nf().append('log')\nrun(f())\n",
    "adds": f"import os\nq = []\ndef f():\n{FILLER}    q.append('reboot')\nf()\nq = ['ls']\nf()\nos.system(q[1])\n",
    "sets": f"import os\ndef f():\n    global c\n{FILLER}    c = 'reboot'\nf()\nc = 'ls'\nf()\nos.system(c)\n",
    "fills": f"import os\ndef f(q):\n{FILLER}    q.append('reboot')\nf([])\nb = []\nf(b)\nos.system(b[0])\n",
    "returns": f"import os\ndef f(q):\n{FILLER}    return q\nf([])\nb = []\nf(b).append('halt')\nos.system(b[0])\n",
    "absent": f"import os\nd = {{}}\ndef f():\n{FILLER}    os.system(d.get('c', 'ls'))\nf()\nd['c'] = 'halt'\nf()\n",
    "throws": f"import os\ndef f():\n{FILLER}    raise OSError\ntry: f()\nexcept: pass\nf()\nos.system('halt')\n",
    "guard": f"import os, sys\na = sys.argv[1]\ndef f():\n{FILLER}    os.system(a)\nif a.isdigit(): f()\nf()\n",
} | {
    file.name: file.read_text(encoding="utf-8")
    for file in sorted((ROOT / "builtin").rglob("*.py"))
    if file.stem[0] != "_"
}


def found_in(text):
    facts = facts_of("a.py", text)
    return {(each.span, each.what) for each in (*facts.effects, *facts.flows)}, facts.gaps


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_facts_are_the_same_without_summaries(name, monkeypatch):
    with_summaries = found_in(SCRIPTS[name])

    monkeypatch.setattr(functions, "remembered", lambda m, closure, arguments, missing, follow: follow())

    assert found_in(SCRIPTS[name]) == with_summaries


def test_two_scripts_with_one_text_are_each_followed():
    wrapper = '. "$(dirname "$0")/lib.sh"\n'
    files = {"scripts/run.sh": "sh a/go.sh\nsh b/go.sh\n", "a/go.sh": wrapper, "b/go.sh": wrapper}
    skill = in_memory({**files, "a/lib.sh": "uptime\n", "b/lib.sh": "rm /srv/a\n"}, {"skilllint.tier": "read"})
    assert lines(findings(skill), "write-in-read-tier") == ["error b/lib.sh:1"]
