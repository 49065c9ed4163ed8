import json
import tomllib

from support import run, run_json, write_skill


def approved(project):
    skills = tomllib.loads((project / "skillpack.lock").read_text("utf-8"))["skills"]
    return {path: entry["fingerprint"] for path, entry in skills.items()}


def gate(project, script):
    event = {"cwd": str(project), "tool_name": "Bash", "tool_input": {"command": f"sh {script}"}}
    done = run("skilllint", "gate", "--host", "claude-code", cwd=project, stdin=json.dumps(event))
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_unchanged_skills_match_the_lock_and_keep_their_fingerprints(project):
    done = run("skillpack", "lock", "--check", cwd=project)
    assert done.returncode == 0, done.stdout + done.stderr
    today = run_json("skillpack", "fingerprint", "--whole-folder", cwd=project)["skills"]
    assert {skill["path"]: skill["fingerprint"] for skill in today} == approved(project)


def test_the_lock_still_tells_which_file_changed(project):
    with (project / "skills/mirror/scripts/note.py").open("a") as script:
        script.write("print('done')\n")
    (change,) = run_json("skillpack", "lock", "--check", cwd=project)["changes"]
    assert (change["path"], change["status"]) == ("skills/mirror", "changed")
    assert any("scripts/note.py" in detail for detail in change["details"])
    assert not any("SKILL.md" in detail for detail in change["details"])


def test_approving_another_skill_keeps_the_earlier_approvals(project):
    before = approved(project)
    write_skill(project / "skills", "added")
    changes = run_json("skillpack", "lock", "skills/added", cwd=project)["changes"]
    assert [change["path"] for change in changes] == ["skills/added"]
    assert before.items() < approved(project).items()


def test_the_gate_is_silent_until_an_approved_skill_changes(project):
    script = "skills/greeting/scripts/greet.sh"
    assert gate(project, script) == ""
    (project / script).write_text("#!/bin/sh\necho goodbye\n")
    answer = json.loads(gate(project, script))["hookSpecificOutput"]
    assert (answer["hookEventName"], answer["permissionDecision"]) == ("PreToolUse", "ask")
    assert "skillpack.lock" in answer["permissionDecisionReason"]
