"""The quick path's proof, held against the full analysis and against the catalogue."""

import json
import os
import random
import sys

import pytest
from support import run, write_files, write_skill

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import RUNNING_ROLES
from skilllint.gate.places import Places
from skilllint.gate.quick import INERT, WORD_MAKERS, runs_no_skill
from skilllint.gate.verdict import objections
from skilllint.hooks.hook import ToolCall

EVERYDAY = [
    "echo hi",
    "ls -la",
    "git status",
    "git diff HEAD~1 -- src/app.py | head -50",
    "git add -A && git commit -m 'Mend the parser, at last'",
    "cd src && python3 app.py --port=80 2>&1 | tail -n 5",
    "npm run build > build.log",
    'grep -rn "def main(\\|class " src | wc -l',
    "find src -name app.py 2>/dev/null",
    "CI=1 pytest -q src/app.py::test_one; echo 'done!'",
    "bash tools/own.sh\nmake -j4",
]
# Each runs the faulty skill, though none spells a whole path to it.
INDIRECT = [
    "cd lib; cd bad; sh scripts/a.sh",
    "cd; sh project/lib/bad/scripts/a.sh",
    "cd src; sh ../lib/bad/scripts/a.sh",
    "env -Clib sh bad/scripts/a.sh",
    "python3 -m lib.bad.scripts.b",
    "python3 -m linked",
    "python3 -m package",
    "sh tools/link.sh",
    "sh tools/l*",
    "sh l?b/b?d/scripts/a.sh",
    "sh 'li'b/\"ba\"d/scripts/a.sh",
    "sh -c 'sh li\"\"b/bad/scripts/a.sh'",
    "echo 'sh li\"\"b/bad/scripts/a.sh' | sh",
    "sh li\\b/bad/scripts/a.sh",
    'sh "$ANY"/scripts/a.sh',
    "xargs -a list -I X sh X/scripts/a.sh",
    "onpath",
    "nice onpath",
    "lectic skills run bad a.sh",
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = write_files(tmp_path / "project", {"tools/own.sh": "", "src/app.py": "", "package/__init__.py": ""})
    files = {"scripts/a.sh": "#!/bin/sh\nzfs destroy tank/a\n", "scripts/b.py": "print(1)\n"}
    scripts = write_skill(folder / "lib", "bad", files, {"lucia.tier": "read"}) / "scripts"
    (scripts / "a.sh").chmod(0o755)
    (tmp_path / "bin").mkdir()
    links = {"tools/link.sh": "a.sh", "../bin/onpath": "a.sh", "linked.py": "b.py", "package/__main__.py": "b.py"}
    for link, script in links.items():
        (folder / link).symlink_to(scripts / script)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr("skilllint.gate.judging.objections_to", lambda unit, *_: [unit])
    return folder


def finds_skill(call):
    return any(objections(call, Places([call.cwd], [call.cwd / "lib"]), "claude-code", None))


@pytest.mark.parametrize("line", EVERYDAY)
def test_everyday_lines_are_proved(project, line):
    call = ToolCall(project, (line,))
    assert runs_no_skill(call)
    assert not finds_skill(call)


@pytest.mark.parametrize("line", INDIRECT)
def test_an_indirect_run_is_left_to_the_analysis(project, line):
    call = ToolCall(project, (line,))
    assert finds_skill(call)
    assert not runs_no_skill(call)


def test_the_other_parts_of_a_call_count(project):
    assert runs_no_skill(ToolCall(project, ("sh a.sh",), folder="src"))
    assert not runs_no_skill(ToolCall(project, ("sh a.sh",), folder="lib/bad/scripts"))
    assert not runs_no_skill(ToolCall(project / "lib/bad/scripts", ("sh a.sh",)))
    assert runs_no_skill(ToolCall(project / "src", ("ls *.py",)))
    assert not runs_no_skill(ToolCall(project, ("echo hi",), language="powershell"))
    assert not runs_no_skill(ToolCall(project, loads="bad"))
    assert runs_no_skill(ToolCall(project, tool="git", argv=("status",)))
    assert not runs_no_skill(ToolCall(project, tool="skills", argv=("run", "bad", "a.sh")))


def test_an_owners_entry_for_a_program_voids_the_lists(project):
    write_files(project, {"skilllint.toml": '[commands."he*"]\nstdin = "shell"\n'})
    assert not runs_no_skill(ToolCall(project, ("echo hi | head",)))
    assert runs_no_skill(ToolCall(project, ("echo hi | tail",)))


def random_lines(count, seed):
    pick = random.Random(seed).choice
    starts = "sh|sh -c|eval|.|cd|cd|python3|python3 -m|python3 -c|env -C|uv run|sudo|git -C|make -f|unknown|node|exec"
    starts = [*starts.split("|"), *sorted(INERT)[::3], "echo", "xargs -I X", "ssh host", "A=1", "find . -exec"]
    words = """
        lib bad lib/bad scripts scripts/a.sh bad/scripts/a.sh a.sh ./a.sh X/scripts/a.sh src .. ../lib . tools own.sh
        tools/own.sh link.sh linked package src.app scripts.b onpath sh -x --file=link.sh -flink.sh * *.sh l* */*/*/a.sh
        'sh\ta.sh' "lib"/bad ~/project $A 2>&1 >out - -- + hi hi src src tools
    """.replace("\n", " ").split(" ")
    words = [word for word in words if word]
    for _ in range(count):
        commands = (" ".join([pick(starts), *(pick(words) for _ in range(pick((0, 1, 1, 2, 3))))]) for _ in range(3))
        yield "".join(next(commands) + pick(("; ", " && ", " | ", "\n")) for _ in range(pick((0, 1, 2)))) + next(
            commands
        )


def test_no_proved_line_reaches_a_skill(project):
    count = int(os.environ.get("SKILLLINT_GATE_LINES", 300))
    calls = (ToolCall(project, (line,)) for line in random_lines(count, seed=0))
    proved = [call for call in calls if runs_no_skill(call)]
    assert len(proved) > count / 10
    assert [call.lines for call in proved if finds_skill(call)] == []


def settings(table):
    """Each key of an entry with its text, at any depth."""
    for key, value in table.items() if isinstance(table, dict) else ():
        yield from settings(value) if isinstance(value, dict) else [(key, value)]


def test_the_lists_agree_with_the_catalogue():
    catalogue = Catalogue()
    for name in sorted(catalogue.command_names()):
        entry = dict(settings(catalogue.command(name)))
        if entry.get("reader") in ("xargs", "fd") or "placeholder" in entry.values():
            assert name in WORD_MAKERS
        if name in INERT:
            roles = {word.strip(".") for key, value in entry.items() if key != "does" for word in str(value).split()}
            assert roles.isdisjoint(RUNNING_ROLES) or name == "find", name
            assert entry.get("reader") in (None, "find"), name
            assert "like" not in entry or entry["like"] in INERT, name


def test_the_quick_path_imports_nothing_heavy(project):
    event = json.dumps({"cwd": str(project), "tool_name": "Bash", "tool_input": {"command": "git status | head"}})
    done = run(sys.executable, "-X", "importtime", "-m", "skilllint", "gate", "--host", "claude-code", stdin=event)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, done.stdout) == (0, "")
    assert "skilllint.gate.quick" in imported
    assert imported.isdisjoint({"typer", "dataclasses", "yaml", "tree_sitter"})
    ours = {name.split(".")[1] for name in imported if name.startswith("skilllint.")}
    assert ours <= {"cli", "gate", "hooks", "model", "rules"}
