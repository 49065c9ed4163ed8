"""The quick path's proof, held against the full analysis and against the catalogue."""

import json
import os
import random
import sys

import pytest
from support import run, write_files, write_skill

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.roles import CHANGING_ROLES, RUNNING_ROLES
from skilllint.gate.conduct import BUILTINS, INERT, WORD_MAKERS
from skilllint.gate.places import Places
from skilllint.gate.quick import runs_no_skill
from skilllint.gate.verdict import objections
from skilllint.hooks.hook import ToolCall
from skilllint.languages.shell import builtins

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
    'ls "$HOME" ~/project ${HOME}/x "$UNSET/scripts/a.sh"',
    "echo \"today: $(date +%F), $?\"; wc -l $(git ls-files '*.py')",
    "cat lib/bad/SKILL.md lib/*/scripts/a.sh | sort | uniq -c",
    "sed -n 's/.*=//p' src/app.py | awk '{print $1}'",
    'd=src; cd $d && python3 app.py "a (b)" > out 2>&1; tail out',
    'for f in src/app.py tools/own.sh; do python3 "$f" --check; done',
    'find . -name "*.py" | while IFS= read -r f; do wc -l "$f"; done',
    'if [ -d src ]; then (cd src; make); else echo "no $PWD" >&2; exit 1; fi',
    "find . -path '*/x/*' | xargs grep -l main  # why not",
    "cat > notes.md <<'EOF'\nsh lib/bad/scripts/a.sh $(x)\nEOF\ngit add notes.md",
    "git commit -m \"$(cat <<'EOF'\nDon't run `lib/bad/scripts/a.sh` \N{ROBOT FACE}\nEOF\n)\"",
    "source .venv/bin/activate && \\\n  timeout 60 pytest -k 'a and (b or c)'",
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
    "cd t*; sh link.sh",
    "env -C t* sh link.sh",
    "env -Ct* sh link.sh",
    "sh -c 'cd t*; sh link.sh'",
    "eval cd t*; unknown l*",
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
    "sh ~/project/lib/bad/scripts/a.sh",
    "sh $HOME/project/lib/bad/scripts/a.sh",
    "d=li; sh ${d}b/bad/scripts/a.sh",
    "d=src; unknown && d=li; sh ${d}b/bad/scripts/a.sh",
    "d=src; eval d=li; sh ${d}b/bad/scripts/a.sh",
    "d=src; while unknown; do sh ${d}b/bad/scripts/a.sh; d=li; done",
    "for d in src li; do sh ${d}b/bad/scripts/a.sh; done",
    "sh $(echo li)b/bad/scripts/a.sh",
    "sh l{i,a}b/bad/scripts/a.sh",
    'echo "$(sh lib/bad/scripts/a.sh)"',
    "cat <<EOF\n$(sh lib/bad/scripts/a.sh)\nEOF",
    "cat <<'EOF'\ntext\nEOF\nsh lib/bad/scripts/a.sh",
    "sh <<'EOF'\nsh li\"\"b/bad/scripts/a.sh\nEOF",
    "echo 'sh li\"\"b/bad/scripts/a.sh' | (cd .; sh)",
    "echo 'sh li\"\"b/bad/scripts/a.sh' > out; sh out",
    "echo 'sh li\"\"b/bad/scripts/a.sh' | tee out; ./out",
    "echo lib/bad/scripts/a.sh | xargs sh",
    "awk 'BEGIN { system(\"sh lib/bad/scripts/a.sh\") }'",
    "PAGER='sh li\"\"b/bad/scripts/a.sh' git log",
    "env PAGER='sh li\"\"b/bad/scripts/a.sh' git log",
    "nice sh -c 'sh li\"\"b/bad/scripts/a.sh'",
    "unknown --file='lib/bad/scripts/a.sh' '(x)'",
    "cat lib/bad/scripts/a.sh; unknown | sh",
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
    assert runs_no_skill(ToolCall(project, ("podman ps --format '{{.ID}}'",)))
    write_files(project, {"skilllint.toml": '[commands.docker]\nstdin = "shell"\n'})
    assert not runs_no_skill(ToolCall(project, ("podman ps --format '{{.ID}}'",)))


def test_in_a_skills_folder_only_what_names_no_file_is_proved(project):
    assert runs_no_skill(ToolCall(project / "lib/bad", ("git status; cat scripts/a.sh",)))
    assert not runs_no_skill(ToolCall(project / "lib/bad", ("unknown",)))


def test_a_variable_has_the_hooks_value(project, monkeypatch):
    for value, is_proved in (("tools/own.sh", True), ("lib/bad/scripts/a.sh", False), ("-x own.sh", False)):
        monkeypatch.setenv("SCRIPT", value)
        assert runs_no_skill(ToolCall(project, ("sh $SCRIPT",))) == is_proved


@pytest.mark.parametrize(
    "line",
    [
        "x='a[$(onpath)]'; echo ${HOME:x}",
        "x='a[$(onpath)]'; echo $((x))",
        "printf -v 'a[$(onpath)]' x",
        "test -v 'a[$(onpath)]'",
        "RANDOM='a[$(onpath)]'",
        "PS4='$(onpath)'; set -x; ls",
        "echo `onpath`",
        "cat <(onpath)",
        "ls() { onpath; }; ls",
        "echo 'a",
        "echo a; fi",
    ],
)
def test_what_the_shell_works_out_by_itself_has_no_proof(project, line):
    assert not runs_no_skill(ToolCall(project, (line,)))


STARTS = """
    sh|sh -c|eval|.|cd|cd|python3|python3 -m|python3 -c|env -C|env|uv run|sudo|git -C|git log|git commit -m|make -f|node
    unknown|./out|sh out|exec|xargs -I X|xargs|xargs cat|ssh host|find . -exec|tee out|uniq -|sort|sed|awk|nice
    cp|rm|read -r A|A=li|A=src|A=lib/bad|export A=b|A=$(echo li)|PAGER=sh|unset A
    echo|echo|echo|cat|cat|printf|ls|grep|test|wc|set -x
"""
WORDS = r"""
    lib|bad|lib/bad|scripts|scripts/a.sh|bad/scripts/a.sh|lib/bad/scripts/a.sh|a.sh|./a.sh|X/scripts/a.sh|src|..|../lib|.
    tools|tools/own.sh|link.sh|linked|package|src.app|scripts.b|onpath|sh|out|-x|--file=link.sh|-flink.sh|*|*.sh|l*|t*
    -|--|+|*/*/*/a.sh|'sh a.sh'|"lib"/bad|~/project|~|$A|"$A"|"$A/scripts/a.sh"|${A}b/bad/scripts/a.sh
    li$A/bad/scripts/a.sh|$?|'sh li""b/bad/scripts/a.sh'|"$HOME/project/lib/bad/scripts/a.sh"
    ${A:-lib}|l{i,a}b|"a $B"|'(x)'|\;|{}|hi|hi|src|src|2>&1|>out|>> out|>/dev/null|< out
    <<< 'sh li""b/bad/scripts/a.sh'|# lib/bad
"""
FORMS = [
    *("@; @", "@ && @", "@ || @", "@ | @", "@ | @", "@\n@", "@ & @", "(@)", "{ @; } >out", "if @; then @; else @; fi"),
    *("for A in src li; do @; done", "for A in b $(@); do @; done", "while @; do @; done", '@ "$(@)"', "@ $(@)"),
    *("@ <<'E'\n@\nE\n@", "@ <<E\n@\nE", "@ \"$(cat <<'E'\n@\nE\n)\""),
]


def random_lines(count, seed):
    pick = random.Random(seed).choice
    starts, words = (
        [each for row in text.split("\n") for each in row.strip().split("|") if each] for text in (STARTS, WORDS)
    )

    def line(depth):
        if not pick(range(depth + 1)):
            return " ".join([pick(starts), *(pick(words) for _ in range(pick((0, 1, 1, 1, 2, 3))))])
        first, *rest = pick(FORMS).split("@")
        return first + "".join(line(depth - 1) + part for part in rest)

    return (line(pick((1, 2, 2, 3))) for _ in range(count))


def test_no_proved_line_reaches_a_skill(project):
    count = int(os.environ.get("SKILLLINT_GATE_LINES", 1000))
    calls = (ToolCall(project, (line,)) for line in random_lines(count, seed=count))
    proved = [call for call in calls if runs_no_skill(call)]
    assert len(proved) > count / 10
    assert [call.lines for call in proved if finds_skill(call)] == []


def test_no_example_of_the_catalogue_is_proved_once_it_reaches_a_skill(project):
    """Each example, with one of its words made the skill's script, or code that runs it."""
    pick, catalogue = random.Random(0).choice, Catalogue()
    tables = (catalogue.command(name) for name in sorted(catalogue.command_names()))
    examples = sorted({line for table in tables for lines in table.get("examples", {}).values() for line in lines})
    proved = []
    for _ in range(int(os.environ.get("SKILLLINT_GATE_LINES", 1000))):
        words = pick(examples).split(" ")
        name, sign, _ = words[at := pick(range(len(words)))].rpartition("=")
        words[at] = name + sign + pick(("lib/bad/scripts/a.sh", """'sh li""b/bad/scripts/a.sh'""", "onpath", "$A/a.sh"))
        if runs_no_skill(call := ToolCall(project, (" ".join(words),))):
            proved.append(call)
    assert len(proved) > 100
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
            assert roles.isdisjoint({*RUNNING_ROLES, *CHANGING_ROLES, "opaque"}), name
            assert entry["flags"] == "*", name
            assert catalogue.command(name).keys().isdisjoint({"reader", "like", "environment", "subcommands"}), name
    assert INERT - catalogue.command_names() <= builtins.BUILTINS.keys()
    closers = {"then", "elif", "else", "fi", "do", "done", "esac", "}"}
    assert builtins.BUILTINS.keys() - INERT - BUILTINS == {"cd", "pushd", *closers}


@pytest.mark.parametrize(("line", "more"), [('git status | head; ls "$HOME"', ()), ("ls | sort", ("catalogue",))])
def test_the_quick_path_imports_nothing_heavy(project, line, more):
    event = json.dumps({"cwd": str(project), "tool_name": "Bash", "tool_input": {"command": line}})
    done = run(sys.executable, "-X", "importtime", "-m", "skilllint", "gate", "--host", "claude-code", stdin=event)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, done.stdout) == (0, "")
    assert "skilllint.gate.quick" in imported
    assert imported.isdisjoint({"typer", "dataclasses", "yaml", "tree_sitter"})
    ours = {name.split(".")[1] for name in imported if name.startswith("skilllint.")}
    assert ours <= {"cli", "gate", "hooks", "model", "rules", *more}
