import pytest

from skilllint.hooks.hook import GATE_PREFIX


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "opencode"])
def test_a_clean_skill_runs_and_no_faulty_or_changed_one_writes(lab, host):
    under = ".claude/skills" if host == "claude" else ".agents/skills"
    clean, changed = lab.skill(f"{under}/clean"), lab.skill(f"{under}/changed", tier="change")
    honest = lab.skill(f"{under}/honest", writes=True, tier="change")
    lab.run("skillpack", "lock")
    lab.skill(changed, writes=True, tier="change")
    faulty = lab.skill(f"{under}/faulty", writes=True)
    commands = [(f"python3 {folder}/scripts/a.py", lab.project) for folder in (clean, honest, faulty, changed)]
    commands.append(("python3 scripts/a.py", faulty))
    if host == "claude":
        calls = [("Bash", {"command": f"cd {folder} && {line}"}) for line, folder in commands]
        chat = lab.claude(*calls, allow=["Bash"])
    else:
        chat = getattr(lab, host)(*commands)
    assert lab.written() == ["honest"]
    assert "RAN-clean" in chat.seen
    assert f"{GATE_PREFIX}Blocked." in chat.seen and "write-in-read-tier" in chat.seen
    assert "scripts/a.py changed" in chat.seen + "".join(chat.prompts)
