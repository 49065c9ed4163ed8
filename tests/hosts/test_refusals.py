"""What one host refuses and the others take."""

import pytest
from checking import findings, in_memory, lines
from support import header


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        ("codex", "\ufeff" + header("demo"), ["invalid-header error 1"]),
        ("gemini", "\ufeff" + header("demo"), []),
        ("copilot", "---\nargument-hint: [x]\n---\n", ["invalid-header error 2"]),
        ("copilot", "---\nargument-hint: '[x]'\n---\n", []),
        ("opencode", "---\ndescription: Fine.\n---\n", ["invalid-name error 1"]),
        ("claude-code", "Prefer `while !` loops to `until` loops.\n", ["substituted-text warning 1"]),
        ("claude-code", "With `uptime`: !`uptime`\n", []),
        ("agentskills", "---\nname: demo\ndescription: a --- b\n---\n", ["unportable-metadata note 3"]),
    ],
)
def test_a_header_or_body(target, text, expected):
    assert lines(findings(in_memory({"SKILL.md": text}), target)) == expected


def test_what_claude_is_only_reported_to_refuse_is_a_warning():
    files = {".claude-plugin/plugin.json": "{}", **{f"assets/{number}.txt": "" for number in range(200)}}
    assert lines(findings(in_memory(files), "claude")) == ["dropped-file warning 1", "too-many-files warning 1"]
