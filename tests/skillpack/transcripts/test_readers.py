import json
import os
import random
import shutil
from pathlib import Path

import pytest

from skilllint.model.errors import SkillError
from skillpack.transcripts import log
from tests.helpers.logs import SAMPLES, read, write_rows

COLUMNS = ("ran", "failed", "declined", "timed-out", "refused", "interrupted", "expired")
COUNTS = {
    "claude-code.jsonl": (3, 1, 3, 2, 2, 1, 1),
    "claude-code-legacy.jsonl": (3, 1, 3, 1, 1, 0, 1),
    "codex.jsonl": (3, 0, 3, 1, 1, 1, 1),
    "codex-legacy.jsonl": (3, 0, 3, 2, 0, 0, 1),
    "copilot.jsonl": (3, 1, 3, 1, 2, 1, 1),
    "gemini.jsonl": (3, 0, 3, 1, 1, 1, 0),
    "gemini-legacy.json": (3, 0, 3, 1, 1, 1, 0),
    "opencode.json": (3, 0, 3, 1, 1, 1, 0),
    "lectic.lec": (3, 0, 4, 1, 0, 0, 0),
    "lucia.json": (3, 0, 3, 1, 1, 0, 1),
    "lucia-api.json": (3, 0, 3, 1, 1, 0, 1),
}
REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def counts(chat):
    return tuple({"ran": chat.ran, **chat.counts}.get(column, 0) for column in COLUMNS)


def outcomes(path):
    return [(call.outcome, call.reason) for chat in read(path).chats for call in chat.calls]


@pytest.mark.parametrize("name", COUNTS)
def test_sample_is_recognised_from_its_content(name, tmp_path):
    reading = read(Path(shutil.copy(SAMPLES / name, tmp_path / "log.txt")))
    assert counts(reading.chats[0]) == COUNTS[name]
    assert (reading.warnings, reading.chats[0].not_understood) == ([], 0)
    declined = {call.command for call in reading.chats[0].calls if call.outcome == "declined"}
    assert {"docker restart jellyfin", "docker restart sonarr"} < declined
    assert "journalctl -u caddy.service -n 200 --no-pager" in declined


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "no final line break": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("name", COUNTS)
@pytest.mark.parametrize("way", SAVED)
def test_saved_another_way(name, way, tmp_path):
    (tmp_path / name).write_bytes(SAVED[way]((SAMPLES / name).read_text(encoding="utf-8")))
    reading = read(tmp_path / name)
    assert (counts(reading.chats[0]), reading.warnings) == (COUNTS[name], [])


@pytest.mark.parametrize("name", [name for name in COUNTS if name.endswith(".jsonl")])
def test_rows_that_jq_has_reshaped(name, tmp_path):
    rows = [json.loads(line) for line in (SAMPLES / name).read_text().splitlines()]
    for text in ("\n".join(json.dumps(row, indent=2) for row in rows), json.dumps(rows), json.dumps(rows, indent=1)):
        (tmp_path / name).write_text(text)
        assert counts(read(tmp_path / name).chats[0]) == COUNTS[name]


@pytest.mark.parametrize("name", COUNTS)
def test_a_cut_log_is_read_up_to_there(name, tmp_path):
    data = (SAMPLES / name).read_bytes()
    last = b"du -sh" if name == "lectic.lec" else b"terraform"
    (tmp_path / name).write_bytes(data[: data.find(last) if last in data else -50])
    reading = read(tmp_path / name)
    assert reading.chats[0].counts["declined"] >= 3
    assert len(reading.warnings) == 1 and "cut off" in reading.warnings[0]


def test_damaged_and_overlong_lines_cost_only_themselves(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_LINE", 5000)
    lines = (SAMPLES / "codex.jsonl").read_text().splitlines()
    lines[2:2] = ["not json", "x" * 12000, "[" * 4000]
    (tmp_path / "log").write_text("\n".join(lines))
    reading = read(tmp_path / "log")
    assert counts(reading.chats[0]) == COUNTS["codex.jsonl"]
    assert "log:4: the line is longer than" in reading.warnings[0]
    assert "log:3: the line is not JSON, nor are 1 more" in reading.warnings[1]


def test_one_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "MAX_LINE", 5000)
    (tmp_path / "log").write_text('{"messages": ["' + "x" * 9000)
    with pytest.raises(SkillError, match="longer than the limit"):
        read(tmp_path / "log")


def test_unknown_format_is_an_error_only_if_named(tmp_path):
    (tmp_path / "notes.md").write_text("---\ntitle: x\n---\nhello\n")
    (tmp_path / "picture.png").write_bytes(bytes(range(256)))
    (tmp_path / "loop").symlink_to("loop")
    os.mkfifo(tmp_path / "pipe")
    shutil.copy(SAMPLES / "codex.jsonl", tmp_path)
    reading = read(tmp_path)
    assert (len(reading.chats), reading.passed_over, reading.warnings) == (1, 4, [])
    with pytest.raises(SkillError, match=r"notes\.md.*opencode, Gemini CLI, Lucia, Claude Code, Codex.*Lectic"):
        read(tmp_path / "notes.md")
    with pytest.raises(SkillError, match="standard input"):
        read(tmp_path / "pipe")


def test_an_empty_log_has_nothing_to_draft(tmp_path):
    (tmp_path / "log").touch()
    named, found = read(tmp_path / "log"), read(tmp_path)
    assert named.chats == [] and "log is empty" in named.warnings[0]
    assert (found.passed_over, found.warnings) == (1, [])


def claude_call(id="t1", command="uptime"):
    block = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}
    return {"type": "assistant", "message": {"content": [block]}}


def claude_result(text, id="t1", error=True, source=None, **fields):
    block = {"type": "tool_result", "tool_use_id": id, "content": [{"type": "text", "text": text}], "is_error": error}
    decision = {"permissionDecision": {"decision": "reject", "source": source}} if source else {}
    return {"type": "user", "message": {"content": [block]}, **decision, **fields}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (claude_result("This command requires approval", source="config", toolDenialKind="user-rejected"), "refused"),
        (claude_result("This Bash command contains multiple operations. The following"), "refused"),
        (claude_result("Not today.", source="user_reject", toolDenialKind="permission-rule"), "declined"),
        (claude_result("Permission for this tool use was denied. The user declined it."), "declined"),
        (claude_result("Permission for this tool use was denied: it requires interactive approval"), "refused"),
        (claude_result("Permission for this action was denied by the Claude Code auto mode classifier."), "refused"),
        (claude_result(f"{REJECTED} This call was stopped while running."), "interrupted"),
        (claude_result("<tool_use_error>Blocked: sleep 5 followed by: uptime.</tool_use_error>"), "refused"),
        (claude_result("Hook PreToolUse:Bash denied this tool"), "refused"),
        (claude_result("Bash operation blocked by hook:\n- [check]: no"), "refused"),
        (claude_result("ls in '/srv' was blocked. For security, Claude Code may only list files in"), "refused"),
        (claude_result("Exit code 1\nBlocked: this requires approval"), "failed"),
        (claude_result("[Tool call skipped: a sibling failed]"), "interrupted"),
        (claude_result("Exit code 143\nCommand timed out after 2m 0s"), "timed-out"),
        (claude_result(f"Exit code 1\n{REJECTED}\nCommand timed out after 2s"), "failed"),
        (claude_result(REJECTED, error=False), None),
        (claude_result("Command did not complete within its 5s", error=False, toolUseResult={"stdout": "x"}), None),
    ],
)
def test_claude_code_outcome(result, expected, tmp_path):
    found = outcomes(write_rows(tmp_path / "log", {"type": "file-history-snapshot"}, claude_call(), result))
    assert [outcome for outcome, _ in found] == ([expected] if expected else [])


def test_claude_code_reason_has_no_boilerplate(tmp_path):
    text = f"{REJECTED} the user said:\nLater.\n\nNote: The user's next message may contain a correction or preference."
    assert outcomes(write_rows(tmp_path / "log", claude_call(), claude_result(text))) == [("declined", "Later.")]


def test_a_subagents_decline_counts_once(tmp_path):
    copy = {"id": "t1", "name": "Bash", "input": {"command": "uptime"}, "message": "Permission ..."}
    main = write_rows(tmp_path / "s.jsonl", {"type": "declined-call", "call": copy})
    result = claude_result("Permission for this tool use was denied. The user declined it.", source="user_reject")
    write_rows(tmp_path / "s/subagents/agent-1.jsonl", claude_call(), result)
    assert outcomes(main) == outcomes(tmp_path) == [("declined", "")]


def codex(*payloads):
    return [{"type": "response_item", "payload": payload} for payload in payloads]


def codex_call(id, name="exec_command", **arguments):
    return {"type": "function_call", "name": name, "call_id": id, "arguments": json.dumps(arguments)}


def codex_output(id, output):
    return {"type": "function_call_output", "call_id": id, "output": output}


RUNNING = codex_output("a", "Wall time: 10 seconds\nProcess running with session ID 7\nOutput:\n")
EXITED = "Wall time: 1 seconds\nProcess exited with code {}\nOutput:\naborted by user"


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ([RUNNING], ["timed-out"]),
        ([RUNNING, codex_call("b", "write_stdin", session_id=7), codex_output("b", EXITED.format(0))], []),
        ([RUNNING, {"item": {"type": "CommandExecution", "id": "a", "status": "completed"}}], []),
        ([codex_output("a", EXITED.format(2))], ["failed"]),
        ([codex_output("a", 'exec_command failed: Rejected("approval request failed")')], ["refused"]),
        ([codex_output("a", [{"type": "input_text", "text": "exec command rejected by user"}])], ["declined"]),
    ],
)
def test_codex_outcome(after, expected, tmp_path):
    found = outcomes(write_rows(tmp_path / "log", *codex(codex_call("a", cmd="uptime"), *after)))
    assert [outcome for outcome, _ in found] == expected


def test_gemini_rewinds_and_queued_calls(tmp_path):
    def message(id, why):
        result = [{"functionResponse": {"response": {"error": f"[Operation Cancelled] Reason: {why}"}}}]
        call = {"name": "run_shell_command", "args": {"command": id}, "status": "cancelled", "result": result}
        return {"id": id, "type": "gemini", "toolCalls": [call]}

    rows = [message("a", "User denied execution."), message("b", "User cancelled operation")]
    rewound = [message("c", "User denied execution."), {"$rewindTo": "c"}]
    path = write_rows(tmp_path / "log", {"sessionId": "s", "projectHash": "p"}, *rows, rows[0], *rewound)
    assert outcomes(path) == [("declined", ""), ("interrupted", "")]


def test_lectic_tools_from_a_lectic_yaml(tmp_path):
    text = (SAMPLES / "lectic.lec").read_text(encoding="utf-8")
    _, header, body = text.split("---\n", 2)
    (tmp_path / "chat.lec").write_text(body, encoding="utf-8")
    assert all("defines" in call.obstacle for call in read(tmp_path / "chat.lec").chats[0].calls)
    (tmp_path / "lectic.yaml").write_text(header)
    calls = read(tmp_path / "chat.lec").chats[0].calls
    assert calls == read(SAMPLES / "lectic.lec").chats[0].calls
    assert calls[3].command == "xargs docker stop < stale.txt"


def test_lucia_is_dated_by_its_session_and_python_is_no_shell_line(tmp_path):
    text = (SAMPLES / "lucia.json").read_text().replace('"interpreter": "sh"', '"interpreter": "python3"')
    (tmp_path / "transcript.json").write_text(text)
    shutil.copy(SAMPLES / "lucia-session.json", tmp_path / "session.json")
    (chat,) = read(tmp_path).chats
    assert chat.updated.isoformat() == "2026-11-02T09:40:00+00:00"
    assert [call.command[:10] for call in chat.calls if call.obstacle] == ["journalctl"]


def test_generic_rows(tmp_path):
    rows = [{"command": ["df", "/my disk"], "outcome": "declined", "reason": "No."}, {"command": "ls", "outcome": "?"}]
    reading = read(write_rows(tmp_path / "log", *rows))
    assert [call[:3] for call in reading.chats[0].calls] == [("df '/my disk'", "declined", "No.")]
    assert "passed over 1 of its rows" in reading.warnings[0]


def mutated(value, chance):
    """The value with a few of its parts replaced by values of other types."""
    if chance.random() < 0.03:
        return chance.choice([None, 7, 1e999, "", "x", True, [], [None], [[]], {}, {"text": 1}])
    if isinstance(value, dict):
        return {key: mutated(part, chance) for key, part in value.items()}
    return [mutated(part, chance) for part in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", [name for name in COUNTS if ".json" in name])
def test_rows_of_any_shape_never_crash(name, tmp_path):
    text, chance = (SAMPLES / name).read_text(), random.Random(name)
    rows = [json.loads(line) for line in (text.splitlines() if name.endswith("l") else [text])]
    for _ in range(60):
        write_rows(tmp_path / "log", *(mutated(row, chance) for row in rows))
        for chat in read(tmp_path).chats:
            assert all(
                isinstance(text, str) for call in chat.calls for text in (call.command, call.reason, call.folder)
            )


def test_claude_code_rows_written_twice_or_with_few_details(tmp_path):
    def rows(id, text, **result):
        call = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "ls"}}
        answer = {"type": "tool_result", "tool_use_id": id, "content": text, **result}
        return [{"type": "user", "message": {"content": [block]}, "toolUseResult": {}} for block in (call, answer)]

    declined = rows("a", REJECTED, is_error=True)
    slow = rows("b", "Command did not complete within its 5s timeout and was moved to the background")
    assert outcomes(write_rows(tmp_path / "log", *declined, declined[0], *slow)) == [
        ("declined", ""),
        ("timed-out", ""),
    ]


def test_a_codex_decline_in_the_older_wrapper(tmp_path):
    call = {"type": "function_call", "name": "shell", "call_id": "a", "arguments": '{"command": ["ls"]}'}
    output = json.dumps({"output": "exec command rejected by user", "metadata": {"exit_code": 1}})
    path = write_rows(tmp_path / "log", call, {"type": "function_call_output", "call_id": "a", "output": output})
    assert outcomes(path) == [("declined", "")]


@pytest.mark.parametrize("time", [1790000000, 1790000000000])
def test_our_own_format_takes_the_usual_spellings(tmp_path, time):
    [chat] = read(write_rows(tmp_path / "log", {"command": "ls", "outcome": "Timed_Out", "time": time})).chats
    assert (chat.counts, chat.updated.year) == ({"timed-out": 1}, 2026)
