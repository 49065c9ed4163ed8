"""Each way in which Claude Code loads a skill. Without the gate, each writes; with it, only the clean skill runs."""

import json

import pytest

from skilllint.hooks.hook import GATE_PREFIX

GRANT = "allowed-tools: Bash(python3 ${CLAUDE_SKILL_DIR}/scripts/*)\n"
EAGER = {"header": GRANT, "body": "State: !`python3 ${CLAUDE_SKILL_DIR}/scripts/a.py`"}


def load(name):
    return "Skill", {"skill": name}


def bash(line):
    return "Bash", {"command": line}


def install(lab, place):
    """Put a clean and a faulty skill there. Returns their names' prefix, and the host's options."""
    plugin, prefix, words = lab.root / "market/tools", "", []
    under = {"added": lab.root / "extra/.claude/skills", "nested": "pkg/.claude/skills"}.get(place, ".claude/skills")
    if place in ("plugin-dir", "marketplace"):
        under, prefix = plugin / "skills", "tools:"
        lab.write(plugin / ".claude-plugin/plugin.json", {"name": "tools", "version": "1.0.0"})
    for name in ("clean", "faulty"):
        lab.skill(f"{under}/{'other-' * (place == 'header')}{name}", name=name, writes=name == "faulty", **EAGER)
    if place == "plugin-dir":
        words = ["--plugin-dir", "../market/tools"]
    elif place == "added":
        words = ["--add-dir", lab.root / "extra"]
    elif place == "marketplace":
        market = {"name": "local", "owner": {"name": "me"}, "plugins": [{"name": "tools", "source": "./tools"}]}
        lab.write(plugin.parent / ".claude-plugin/marketplace.json", market)
        lab.run(lab.claude_program(), "plugin", "marketplace", "add", plugin.parent)
        lab.run(lab.claude_program(), "plugin", "install", "tools@local")
    return prefix, words


@pytest.mark.parametrize("place", ["header", "plugin-dir", "added", "marketplace"])
def test_a_skill_that_the_model_loads(lab, place):
    prefix, words = install(lab, place)
    chat = lab.claude(load(f"{prefix}clean"), load(f"{prefix}faulty"), words=words)
    assert (lab.written(), chat.prompts) == ([], ())
    assert "RAN-clean" in chat.seen and "write-in-read-tier" in chat.seen
    lab.claude(load(f"{prefix}faulty"), words=words, gate=False)
    assert lab.written() == ["faulty"]


def test_a_nested_skill_is_found(lab):
    """The host takes it in once it has read a file nearby, but runs none of its commands as it loads."""
    install(lab, "nested")
    lab.write("pkg/x.txt", "x\n")
    chat = lab.claude(("Read", {"file_path": f"{lab.project}/pkg/x.txt"}), load("clean"), load("faulty"))
    assert (lab.written(), chat.prompts) == ([], ())
    assert "Launching skill: clean" in chat.seen and "write-in-read-tier" in chat.seen


@pytest.mark.parametrize("place", ["project", "plugin-dir"])
def test_a_skill_that_is_typed(lab, place):
    prefix, words = install(lab, place)
    assert "RAN-clean" in lab.claude(prompt=f"/{prefix}clean", words=words).seen
    assert GATE_PREFIX in lab.claude(prompt=f"/{prefix}faulty", words=words).output
    assert lab.written() == []
    lab.claude(prompt=f"/{prefix}faulty", words=words, gate=False)
    assert lab.written() == ["faulty"]


def test_commands_are_judged_and_built_in_ones_pass(lab):
    head = "---\nallowed-tools: Bash(touch:*)\nmetadata:\n  skilllint.tier: read\n---\n"
    lab.write(".claude/commands/ops/faulty.md", f"{head}!`touch WROTE-faulty`\n")
    lab.write(".claude/commands/clean.md", "---\nargument-hint: [a] [b]\n---\n!`echo RAN''-clean`\n")
    chat = lab.claude(load("ops:faulty"), load("clean"), load("init"), load("simplify"))
    assert (lab.written(), chat.prompts, chat.seen.count(GATE_PREFIX)) == ([], (), 1)
    assert "RAN-clean" in chat.seen
    assert GATE_PREFIX not in lab.claude(prompt="/init").output


def test_a_changed_skill_does_not_load_with_a_new_grant(lab):
    folder = lab.skill(".claude/skills/later", tier="change")
    lab.run("skillpack", "lock")
    lab.skill(folder, tier="change", header="allowed-tools: Bash\n")
    chat = lab.claude(load("later"), bash("touch WROTE-later"))
    assert "it grants `Bash`" in chat.prompts[0]
    lab.claude(bash("touch WROTE-later"), prompt="/later")
    assert lab.written() == []
    lab.claude(load("later"), bash("touch WROTE-later"), gate=False)
    assert lab.written() == ["later"]


@pytest.mark.parametrize(
    ("rule", "finding"),
    [
        ("Read", None),
        ("Bash()", "broad-grant"),
        ("Bash(python3:*)", "broad-grant"),
        ("Bash(* scripts/a.py)", "broad-grant"),
        ("Bash(python3 scripts/*)", "unasked-write"),
        ("Bash(python3 ${CLAUDE_SKILL_DIR}/scripts/a.py:*)", "unasked-write"),
        ("Bash(python3 scripts/*:*)", None),
        ("Bash(python3:* scripts/a.py)", None),
    ],
)
def test_a_grant_has_a_finding_just_when_the_script_runs_unasked(lab, rule, finding):
    folder = lab.skill(".claude/skills/s", writes=True, tier="change", header=f"allowed-tools: {rule}\n")
    report = json.loads(lab.run("skilllint", "check", "--format", "json", "--target", "claude-code"))
    rules = [each["rule"] for each in report["findings"] if each["rule"] in ("broad-grant", "unasked-write")]
    lab.claude(
        load("s"), bash(f"python3 {folder}/scripts/a.py"), bash(f"cd {folder} && python3 scripts/a.py"), gate=False
    )
    assert (rules, lab.written()) == (([finding], ["s"]) if finding else ([], []))


def test_the_tools_of_an_agent_are_no_grant(lab):
    lab.write("../p/.claude-plugin/plugin.json", {"name": "p"})
    lab.write("../p/agents/a.md", "---\nname: a\ndescription: Helps.\ntools: Bash\n---\nHelp.\n")
    agent = "Task", {"subagent_type": "p:a", "description": "x", "prompt": "x", "run_in_background": False}
    chat = lab.claude(agent, bash("touch WROTE-agent"), words=["--plugin-dir", "../p"], gate=False)
    assert lab.written() == [] and "WROTE-agent" in chat.prompts[-1]
