import pytest
from checking import findings, in_memory, lines
from support import header, run_json, write_skill


def check(text, target):
    return lines(findings(in_memory({"SKILL.md": f"---\nname: demo\n{text}\n---\n"}), target))


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        ("lucia", "description: one\n  two", "invalid-header error 3"),
        ("lucia", "description: 'one\n  two'", "invalid-header error 3"),
        ("lucia", "license:\ndescription: one", "invalid-header error 3"),
        ("lucia", 'description: "a \\"b\\""', "invalid-header warning 3"),
        ("lucia", "description: one\nlicense: MIT # why", "invalid-header warning 4"),
        ("lucia", "description: one\nallowed-tools:\n  - Read", "invalid-header warning 4"),
        ("claude", "description: one\nmodel: opus", "invalid-header error 4"),
        ("claude", "description: Use <b>it</b>", "invalid-description error 3"),
        ("claude-code", f"description: {'a' * 1000}\nwhen_to_use: {'b' * 537}", "invalid-description warning 3"),
        ("claude-code", "description: one\nallowed-tools: Bash(git:* push)", "invalid-header warning 4"),
    ],
    ids=lambda value: value[:30],
)
def test_a_header_that_only_one_host_gets_wrong(target, text, expected):
    assert check(text, target) == [expected]
    assert check(text, "agentskills") in ([], ["unportable-metadata note 4"])  # what only `skills-ref` refuses


@pytest.mark.parametrize("text", ["description: >-\n  one\n  two", "description:\n  one", "description: one\nlicense:"])
def test_headers_that_lucia_reads_rightly(text):
    assert check(text, "lucia") == []


def test_codex_forgives_a_colon():
    assert check("description: Use when: bad", "codex") == ["invalid-header warning 3"]


@pytest.mark.parametrize("text", ["\ufeff" + header("demo"), header("demo").replace("\n", "\r\n")])
def test_only_zeno_refuses_a_windows_file(text):
    skill = in_memory({"SKILL.md": text})
    assert lines(findings(skill, "zeno")) == ["invalid-header error 1"]
    assert findings(skill, "lucia") == findings(skill, "lectic") == []


def test_luna_cuts_at_4000_characters():
    body = "é" * (4000 - len(header("demo")))
    assert findings(in_memory(body=body), "luna") == []
    assert lines(findings(in_memory(body=body + "x"), "luna")) == ["truncated-body warning 5"]


@pytest.mark.parametrize(
    ("execution", "path", "script", "expected"),
    [
        ("sandbox", "a.js", "#!/usr/bin/env node\nconsole.log(1)", "error 1"),
        ("sandbox", "a.mjs", "// é\nimport fs from 'fs'", "error 2"),
        ("sandbox", "a.js", "const fs = require('fs')", "error 1"),
        ("sandbox", "a.js", "// require('fs')\nconsole.log('import x', LUCIA_SKILL_ARGS)", None),
        ("sandbox", "a.py", "import subprocess\nsubprocess.run(['uptime'])", "warning 2"),
        ("sandbox", "a.py", "def main():\n    pass\nmain()", "warning 1"),
        ("sandbox", "a.py", "import os\nprint(os.environ['LUCIA_SKILL_ARGS'])", "warning 2"),
        ("sandbox", "a.py", "import json\nif __name__ == '__main__':\n    print(1)", "warning 2"),
        ("sandbox", "a.py", "#!/usr/bin/env python3\nprint(globals().get('LUCIA_SKILL_ARGS'))", None),
        ("spark", "a.sh", "uptime\ncat | jq .a\njq . x", "error 2"),
        ("spark", "a.sh", "if command -v jq; then jq .a; fi", "warning 1"),
        ("spark", "a.py", "import subprocess\nsubprocess.run(['docker', 'ps'])", "error 2"),
        ("spark", "a.sh", "date > report.txt", "error 1"),
        ("spark", "a.sh", "date > /tmp/../var/x", "error 1"),
        ("spark", "a.sh", 'date > /tmp/x\ndate > "$(mktemp)"\necho jq\nssh nas "docker ps > /var/x"', None),
        ("node", "a.sh", "docker ps | jq . > report.txt", None),
    ],
)
def test_a_script_that_cannot_work_where_lucia_runs_it(execution, path, script, expected):
    found = findings(in_memory({f"scripts/{path}": script + "\n"}, {"lucia.execution": execution}))
    assert [f"{one.severity} {one.span.line}" for one in found if one.rule == "unrunnable-script"] == [expected][
        : bool(expected)
    ]


def test_the_sandbox_refuses_other_languages():
    (finding,) = findings(in_memory({"scripts/a.sh": "", "scripts/b.py": ""}, {"lucia.execution": "sandbox"}))
    assert (finding.rule, finding.span.line, "scripts/a.sh" in finding.message) == ("invalid-setting", 5, True)


def test_scripts_that_lectic_cannot_start():
    shebang = "#!/bin/sh\nuptime\n"
    files = {"scripts/a.sh": "ls\n", "scripts/b.sh": "ls\n", "scripts/c": shebang, "scripts/d": shebang, "e.sh": "ls\n"}
    found = findings(in_memory(files, body="Run e.sh.", executable=["scripts/b.sh", "scripts/d"]), "lectic")
    assert lines(found, "unrunnable-script") == ["error e.sh:1", "error scripts/b.sh:1", "error scripts/c:1"]


@pytest.mark.parametrize(
    ("path", "own", "passed_on"),
    [
        ("a.sh", 'case "$1" in -j|--json) echo;; esac', "gh pr list --json title; df -h"),
        ("a.sh", '[ "$1" = "--prompt" ] && echo', "[ -h /etc ] && echo --prompt"),
        ("a.sh", "[[ $1 == --json ]] && echo", "# --json"),
        ("a.py", "parser.add_argument('-h', '--host')", "subprocess.run(['df', '-h'])"),
        ("a.py", "print(sys.argv[1] in ('-j', '--json'))", "print('--json')"),
        ("a.js", "process.argv.includes('--json')", "execFileSync('gh', ['--json'])"),
        ("a.ts", "if (flag === '--json') {}", "console.log('--json')"),
    ],
)
def test_flags_that_lectic_swallows(path, own, passed_on):
    found = findings(in_memory({f"scripts/{path}": f"{passed_on}\n{own}\n"}), "lectic")
    assert lines(found, "swallowed-flag") == [f"warning scripts/{path}:2"]


def test_a_swallowed_flag_in_the_instructions():
    body = "Run `scripts/a.sh`, not `gh --json`.\nOr `scripts/a.sh tank --json`."
    found = findings(in_memory({"scripts/a.sh": "uptime\n"}, body=body), "lectic")
    assert lines(found) == ["swallowed-flag warning 6"]


def test_capabilities_that_are_switched_off_in_zeno():
    manifest = "---\nname: demo\ndescription: b\nallowed-tools: Grep(Edit) Write\n---\nRun scripts/a.sh.\nSee a.md.\n"
    skill = in_memory({"SKILL.md": manifest, "scripts/a.sh": "ls\n", "a.md": ""})
    assert lines(findings(skill, "zeno", capabilities=("Edit",))) == [
        f"missing-capability error {n}" for n in (4, 6, 7)
    ]
    assert findings(skill, "zeno", capabilities=("Read", "Write", "Bash")) == findings(skill, "zeno") == []


def reported(folder, target):
    document = run_json("skilllint", "check", ".", "--target", target, cwd=folder)
    return [(finding["rule"], finding["path"], finding["line"]) for finding in document["findings"]]


def test_duplicate_names_also_from_the_cache(tmp_path):
    write_skill(tmp_path / "a")
    write_skill(tmp_path / "b")
    assert reported(tmp_path, "lectic") == reported(tmp_path, "lectic") == [("duplicate-name", "b/demo/SKILL.md", 2)]
    assert reported(tmp_path, "agentskills") == []


def test_lucia_keeps_200_skills(tmp_path):
    for number in range(200):
        write_skill(tmp_path, f"s{number:03}")
    assert reported(tmp_path, "lucia") == []
    write_skill(tmp_path, "s200")
    assert reported(tmp_path, "lucia") == [("too-many-skills", "s200/SKILL.md", 2)]
