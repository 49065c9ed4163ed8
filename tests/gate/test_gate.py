"""`skilllint gate`, given each host's event as the host gives it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from support import ROOT, run, write_files, write_skill

from skilllint.gate.places import Places
from skilllint.gate.verdict import objections
from skilllint.hooks.hook import ToolCall

READ = {"lucia.tier": "read"}
BAD = ".claude/skills/bad"
GOOD = ".claude/skills/good"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_CONFIG_DIR", "LECTIC_RUNTIME", "LECTIC_DATA"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path / "project"
    files = {"scripts/a.sh": "zfs destroy tank/a\n", "scripts/b.py": "print(1)\n", "references/notes.md": "Notes.\n"}
    write_skill(folder / ".claude/skills", "bad", files, READ)
    write_skill(folder / ".claude/skills", "good", {"scripts/ok.sh": "uptime\n"}, READ)
    return write_files(folder, {"tools/own.sh": "rm -rf build\n"})


def claude(project, command=None, *flags, tool="Bash", **given):
    given = {"command": command, **given} if command else given
    event = {"hook_event_name": "PreToolUse", "cwd": str(project), "tool_name": tool, "tool_input": given}
    return run("skilllint", "gate", "--host", "claude-code", *flags, stdin=json.dumps(event))


def lectic(project, tool, arguments, *flags, **variables):
    variables = {**os.environ, "TOOL_NAME": tool, "TOOL_ARGS": json.dumps(arguments), **variables}
    return run("skilllint", "gate", "--host", "lectic", *flags, cwd=project, env=variables)


def is_silent(done):
    return (done.returncode, done.stdout, done.stderr) == (0, "", "")


def question(done):
    answer = json.loads(done.stdout)["hookSpecificOutput"]
    assert (done.returncode, answer["hookEventName"], answer["permissionDecision"]) == (0, "PreToolUse", "ask")
    return answer["permissionDecisionReason"]


def decision(project, *lines, **call):
    places = Places([project], [project / ".claude/skills"])
    found = list(objections(ToolCall(project, lines, **call), places, "claude-code", None))
    return "block" if any(objection.blocks for objection in found) else "ask" if found else "silent"


LINES = {
    "block": [
        f"bash {BAD}/scripts/a.sh tank",
        f"./{BAD}/scripts/a.sh",
        f"python3 -u {BAD}/scripts/b.py",
        f"uv run {BAD}/scripts/b.py",
        f"uv run --directory {BAD} scripts/b.py",
        f"sudo -u app timeout 5 env A=1 sh '{BAD}'/scripts/a.sh 2>&1 | tail",
        f"ls && {GOOD}/scripts/ok.sh; echo $({BAD}/scripts/a.sh)",
        f"cd {BAD} && bash scripts/a.sh",
        "cd .claude; (cd skills/bad/scripts && ./a.sh)",
        f"env -C {BAD} bash scripts/a.sh",
        f"cd {BAD}; python3 -m scripts.b",
        f"bash -lc 'cd {BAD} && . scripts/a.sh'",
        f"source {BAD}/scripts/a.sh",
        f'd={BAD}; bash "$d/scripts/a.sh"',
        f'f() {{ bash "$1"; }}; f {BAD}/scripts/a.sh',
        f"eval 'bash {BAD}/scripts/a.sh'",
        'bash "${CLAUDE_SKILL_DIR}/scripts/a.sh"',
        'cd "$CLAUDE_SKILL_DIR" && ./scripts/a.sh',
        f'bash "$CLAUDE_PROJECT_DIR"/{BAD}/scripts/a.sh',
        f'bash "$(git rev-parse --show-toplevel)/{BAD}/scripts/a.sh"',
        f"bash ~/project/{BAD}/scripts/a.sh",
        f"bash $HOME/project/{BAD}/scripts/a.sh",
        f"bash $PWD/{GOOD}/../bad/scripts/a.sh",
        "bash .claude/skills/b*/scripts/a.s?",
        f'for f in {BAD}/scripts/*.sh; do bash "$f"; done',
        "lectic skills run bad a.sh",
    ],
    "ask": [
        f"acme-runner {BAD}/scripts/a.sh",
        f"bash < {BAD}/scripts/a.sh",
        f"cat {BAD}/scripts/a.sh | sh",
        f'bash -c "$(cat {BAD}/scripts/a.sh)"',
        f'eval "$(cat {BAD}/scripts/a.sh)"',
        f"find {BAD} -name '*.sh' -exec bash {{}} ';'",
        f"ls {BAD}/scripts/*.sh | xargs -n1 bash",
        f"python3 -c \"exec(open('{BAD}/scripts/b.py').read())\"",
    ],
    "silent": [
        "ls -la && git status",
        "bash tools/own.sh",
        f"bash {GOOD}/scripts/ok.sh {BAD}/scripts/a.sh",
        'bash "$CLAUDE_SKILL_DIR/scripts/ok.sh"',
        f"cat {BAD}/scripts/a.sh | grep zfs",
        f"sed -i s/destroy/list/ {BAD}/scripts/a.sh; git add {BAD}/scripts/a.sh",
        f"bash -n {BAD}/scripts/a.sh; shellcheck {BAD}/scripts/a.sh; skilllint check {BAD}/scripts/a.sh",
        f"echo bash {BAD}/scripts/a.sh # bash {BAD}/scripts/a.sh",
        f"cd {BAD} && ls scripts && python3 -c 'print(1)'",
        f"acme-viewer {BAD}/references/notes.md",
        'bash "$UNSET_SCRIPT"',
        'acme "$A/$B/$C"',
        "",
    ],
}


def test_the_scripts_that_a_line_runs_are_found(project):
    expected = {line: outcome for outcome, lines in LINES.items() for line in lines}
    assert {line: decision(project, line) for line in expected} == expected


@pytest.mark.parametrize(
    ("tool", "argv", "outcome"),
    [
        ("skills", ["run", "bad", "a.sh"], "block"),
        ("exec_tool_0", ["--json", "run", "bad", "a.sh", "--", "x"], "block"),
        ("skills", ["./.claude/skills", "--", "run", "bad", "a.sh"], "block"),
        ("shell", [f"cd {BAD} && ./scripts/a.sh"], "block"),
        ("bash", ["-c", f"sh {BAD}/scripts/a.sh"], "block"),
        ("bash", [f"sh {BAD}/scripts/a.sh"], "block"),
        ("python3", [f"{BAD}/scripts/b.py"], "block"),
        ("run", ["sudo", f"{BAD}/scripts/a.sh"], "block"),
        ("skills", ["run", "good", "ok.sh"], "silent"),
        ("skills", ["read", "bad", "scripts/a.sh"], "silent"),
        ("skills", ["activate", "bad"], "silent"),
        ("docker", ["run", "alpine", "ls"], "silent"),
        ("docker", ["run", "bad", "ls"], "silent"),
        ("ls", [f"{BAD}/scripts/a.sh"], "silent"),
        ("cat", [f"{BAD}/scripts/a.sh"], "silent"),
        ("shell", [f"cat {BAD}/scripts/a.sh"], "silent"),
        ("run", ["cat", f"{BAD}/scripts/a.sh"], "silent"),
    ],
)
def test_a_lectic_tool_is_read_by_its_name_and_words(project, tool, argv, outcome):
    assert decision(project, tool=tool, argv=tuple(argv)) == outcome


def test_links_and_the_search_path_are_followed(project, monkeypatch):
    (project / BAD / "scripts/a.sh").chmod(0o755)
    (project / "tools/wipe").symlink_to(project / BAD / "scripts/a.sh")
    monkeypatch.setenv("PATH", f"{project / 'tools'}{os.pathsep}{os.environ['PATH']}")
    assert decision(project, "tools/wipe") == decision(project, "wipe") == "block"


def test_errors_block_and_say_why(project):
    done = claude(project, f"bash {BAD}/scripts/a.sh")
    assert (done.returncode, done.stdout) == (2, "")
    assert "scripts/a.sh:1:1: error[write-in-read-tier]" in done.stderr


def test_other_calls_get_no_answer_at_all(project):
    assert is_silent(claude(project, f"bash {GOOD}/scripts/ok.sh"))
    assert is_silent(claude(project, tool="Read", file_path=f"{BAD}/scripts/a.sh"))
    assert is_silent(lectic(project, "read_file", {"path": f"{BAD}/scripts/a.sh"}))


def test_a_call_that_runs_no_skill_loads_no_checks(project):
    event = json.dumps({"cwd": str(project), "tool_name": "Bash", "tool_input": {"command": "ls `pwd`"}})
    imports = run(
        sys.executable, "-Ximporttime", "-m", "skilllint", "gate", "--host", "claude-code", stdin=event
    ).stderr
    assert "tree_sitter" in imports and not any(name in imports for name in ("skilllint.checks", "yaml", "libcst"))


def test_loading_a_skill_counts_if_its_manifest_runs_commands(project):
    assert is_silent(claude(project, tool="Skill", skill="bad"))
    write_skill(project / ".claude/skills", "eager", metadata=READ, body="!`rm /a`\n")
    assert claude(project, tool="Skill", skill="plugin:eager").returncode == 2


def test_a_skill_cannot_vouch_for_itself(project):
    ignore = 'ignore = ["write-in-read-tier"]\n'
    script = "zfs destroy a  # skilllint: ignore[write-in-read-tier] trust me\n"
    write_files(project / BAD, {"skilllint.toml": ignore, "scripts/a.sh": script})
    assert decision(project, f"{BAD}/scripts/a.sh") == decision(project / BAD, "scripts/a.sh") == "block"
    write_files(project, {"skilllint.toml": ignore})
    assert decision(project, f"{BAD}/scripts/a.sh") == "silent"


def test_a_changed_or_unlisted_skill_is_asked_about(project):
    shutil.rmtree(project / BAD)
    assert run("skillpack", "lock", cwd=project).returncode == 0
    line = f"bash {GOOD}/scripts/ok.sh"
    assert is_silent(claude(project, line))
    write_files(project / GOOD, {"scripts/ok.sh": "df\n"})
    assert "scripts/ok.sh changed" in question(claude(project, line))
    blocked = lectic(project, "shell", {"argv": [line]})
    assert blocked.returncode != 0 and "scripts/ok.sh changed" in blocked.stderr

    approved_elsewhere = write_skill(project.parent, "new", {"scripts/ok.sh": "df\n"}, READ)
    assert run("skillpack", "lock", cwd=approved_elsewhere).returncode == 0
    assert (shutil.move(approved_elsewhere, project / "new") / Path("skillpack.lock")).is_file()
    assert "is not in skillpack.lock" in question(claude(project, "bash new/scripts/ok.sh"))


@pytest.mark.parametrize(
    "files",
    [
        {"skillpack.lock": "version = 99\n"},
        {"skilllint.toml": "select = ["},
        {f"{GOOD}/SKILL.md": b"\xff\xfe-\0"},
        {f"{GOOD}/SKILL.md": "---\nname: [good\n"},
    ],
)
def test_what_cannot_be_read_is_blocked(project, files):
    done = claude(write_files(project, files), f"bash {GOOD}/scripts/ok.sh")
    assert done.returncode == 2 and Path(*files).name in done.stderr


def test_a_broken_configuration_stops_no_other_call(project):
    assert is_silent(claude(write_files(project, {"skilllint.toml": "select = ["}), "git diff skilllint.toml"))


def test_a_link_out_of_the_skill_is_blocked(project):
    (project / GOOD / "scripts/out.sh").symlink_to(project / "tools/own.sh")
    done = claude(project, f"bash {GOOD}/scripts/out.sh")
    assert done.returncode == 2 and "leads outside" in done.stderr


def test_a_script_cannot_hide_among_what_is_not_hashed(project):
    write_files(project, {f"{GOOD}/__pycache__/a.sh": "rm /a\n", f"{BAD}/scripts/.git/HEAD": ""})
    assert decision(project, f"sh {GOOD}/__pycache__/a.sh") == decision(project, f"sh {BAD}/scripts/a.sh") == "block"


@pytest.mark.parametrize("event", ["", "[]", '{"tool_name": "Bash", "tool_input": {}}'])
def test_a_malformed_event_is_blocked(event):
    done = run("skilllint", "gate", "--host", "claude-code", stdin=event)
    assert done.returncode == 2 and "event" in done.stderr


def test_lectic_finds_skills_where_its_plugin_does(project):
    elsewhere = shutil.move(project / BAD, project.parent / "bad")
    call = "skills", {"argv": ["run", "bad", "a.sh"]}
    assert "--skills DIR" in lectic(project, *call).stderr
    for done in (
        lectic(project, *call, LECTIC_DATA=str(project.parent)),
        lectic(project, *call, "--skills", elsewhere),
    ):
        assert done.returncode != 0 and "write-in-read-tier" in done.stderr
    assert lectic(project, "script", {"CMD": f"bash {elsewhere}/scripts/a.sh"}).returncode != 0


def test_the_ready_claude_code_hook_blocks_even_without_skilllint(project):
    (hook,) = json.loads((ROOT / "hooks/claude-code.json").read_text())["hooks"]["PreToolUse"][0]["hooks"]
    event = json.dumps({"cwd": str(project), "tool_name": "Bash", "tool_input": {"command": f"{GOOD}/scripts/ok.sh"}})
    assert is_silent(run("sh", "-c", hook["command"], stdin=event))
    assert run("sh", "-c", hook["command"], stdin=event.replace("good/scripts/ok", "bad/scripts/a")).returncode == 2
    assert run(shutil.which("sh"), "-c", hook["command"], env={"PATH": str(project)}).returncode == 2


def test_the_ready_lectic_hook_logs_its_reason(project):
    (hook,) = yaml.safe_load((ROOT / "hooks/lectic.yaml").read_text())["hooks"]
    event = {"TOOL_NAME": "skills", "TOOL_ARGS": '{"argv": ["run", "bad", "a.sh"]}'}
    done = run("sh", "-c", hook["do"], cwd=project, env={**os.environ, **event, "LECTIC_STATE": str(project / "state")})
    assert hook["on" if "on" in hook else True] == "tool_use_pre" and done.returncode != 0
    assert "write-in-read-tier" in (project / "state/skilllint-gate.log").read_text()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"& '.claude\skills\bad\scripts\c.ps1' -All", "block"),
        (r"$Folder = '.claude\skills\bad'; . $folder\scripts\c.ps1", "block"),
        (r"Set-Location .claude\skills\bad; python.exe scripts/b.py", "block"),
        (r"python .claude\skills\bad\scripts\b.py", "block"),
        (r"pwsh -nop -f $HOME/project/.claude/skills/bad/scripts/c.ps1", "block"),
        (r"Start-Process python -ArgumentList '.claude\skills\bad\scripts\b.py'", "block"),
        (r"gc .claude\skills\bad\scripts\c.ps1 -Raw | iex", "ask"),
        (r"Get-Content .claude\skills\bad\scripts\c.ps1 | Select-Object -First 3", "silent"),
        (r"bash .claude/skills/good/scripts/ok.sh", "silent"),
    ],
)
def test_a_powershell_line_is_read_as_powershell(project, line, expected):
    write_files(project, {f"{BAD}/scripts/c.ps1": "Get-Date\n"})

    assert decision(project, line, language="powershell") == expected


def test_the_powershell_tool_is_known_by_its_name(project):
    assert claude(project, f"$s = '{BAD}/scripts/b.py'; python $S", tool="PowerShell").returncode == 2


def test_text_that_no_path_can_hold_is_no_internal_error(project):
    write_skill(project, "odd\ufffd", {"scripts/a.sh": "zfs destroy tank/a\n"}, READ)
    assert is_silent(claude(project / "gone\ud800", "../x\ud800"))
    assert "zfs destroy" in claude(project, "sh odd\udc80/scripts/a.sh").stderr
    assert "NUL in its `cwd`" in claude(project / "a\0", "./x").stderr
