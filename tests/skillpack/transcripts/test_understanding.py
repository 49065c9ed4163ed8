"""Neither damage nor a tool that we don't know may pass for a chat in which nothing went wrong."""

import json

import pytest

from tests.helpers.logs import SAMPLES, read, write_rows


def claude(tool, arguments):
    blocks = {"type": "tool_use", "id": "a", "name": tool, "input": arguments}, {"tool_use_id": "a", "content": "ok"}
    return [{"type": "assistant", "message": {"content": [block]}} for block in blocks]


def codex(tool, arguments):
    call = {"type": "function_call", "call_id": "a", "name": tool, "arguments": json.dumps(arguments)}
    return [call, {"type": "function_call_output", "call_id": "a", "output": "Exit code: 0"}]


def copilot(tool, arguments):
    return [{"type": "tool.execution_start", "data": {"toolCallId": "a", "toolName": tool, "arguments": arguments}}]


def gemini(tool, arguments):
    return [{"sessionId": "s", "projectHash": "p"}, {"id": "a", "toolCalls": [{"name": tool, "args": arguments}]}]


def opencode(tool, arguments):
    return [{"info": {}, "messages": [{"parts": [{"type": "tool", "tool": tool, "state": {"input": arguments}}]}]}]


@pytest.mark.parametrize(
    ("rows", "shell", "other"),
    [
        (claude, "Bash", "Read"),
        (codex, "exec_command", "update_plan"),
        (copilot, "bash", "view"),
        (gemini, "run_shell_command", "read_file"),
        (opencode, "bash", "read"),
    ],
)
def test_calls_that_are_not_understood_are_counted(rows, shell, other, tmp_path):
    def tally(tool, **arguments):
        return read(write_rows(tmp_path / "log", *rows(tool, arguments))).chats[0].tally

    assert tally(other, path="a") == tally("mcp__notes__find", query="a") == "nothing went wrong"
    for tool, arguments in ((shell, {"line": "df"}), ("terminal", {}), ("mcp__ssh__run", {"command": "df"})):
        assert tally(tool, **arguments) == f"1 tool call not understood ({tool})"


def test_a_damaged_line_may_have_held_a_call(tmp_path):
    path = write_rows(tmp_path / "log", *claude("Bash", {"command": "df"}))
    assert read(path).chats[0].tally == "nothing went wrong"
    path.write_text(path.read_text() + '{"type": "assi')
    assert read(path).chats[0].tally == "a part could not be read"


def changed(tmp_path, name, old, new):
    data = (SAMPLES / name).read_bytes()
    assert old in data
    (tmp_path / name).write_bytes(data.replace(old, new))
    return read(tmp_path / name)


def test_spaces_after_lectics_lines(tmp_path):
    reading = changed(tmp_path, "lectic.lec", b"\n", b" \n")
    assert reading.chats[0].calls == read(SAMPLES / "lectic.lec").chats[0].calls
    assert "spaces at the end" in reading.warnings[0]


@pytest.mark.parametrize(("code", "failed"), [("0", 0), ("2", 1), (0.0, 0), (" 1 ", 1)])
def test_an_exit_code_as_text(code, failed, tmp_path):
    old = codex("shell", {"command": ["df"]})
    old[1]["output"] = json.dumps({"output": "", "metadata": {"exit_code": code}})
    export = opencode("bash", {"command": "df"})
    export[0]["messages"][0]["parts"][0]["state"] |= {"status": "completed", "output": "", "metadata": {"exit": code}}
    for rows in (old, export):
        (chat,) = read(write_rows(tmp_path / "log", *rows)).chats
        assert (chat.ran, chat.counts.get("failed", 0)) == (1 - failed, failed)


def test_lucias_time_out_as_text(tmp_path):
    state = {"state": "output-available", "output": {"exitCode": "124", "running": "false"}}
    part = {"type": "dynamic-tool", "toolName": "run_command", "input": {"command": "df"}, **state}
    parts = [part, {**part, "output": {"exitCode": "0", "running": "false"}}]
    (chat,) = read(write_rows(tmp_path / "log", {"messages": [{"role": "assistant", "parts": parts}]})).chats
    assert (chat.ran, chat.counts) == (1, {"timed-out": 1})


@pytest.mark.parametrize("word", [b'"status', b'"completed', b'"bash', b'"state', b'"command', b"rejected", b'"parts'])
def test_a_corrupt_field_of_opencode_is_told(word, tmp_path):
    reading = changed(tmp_path, "opencode.json", word, word + b"\xff")
    assert reading.warnings and "nothing went wrong" not in reading.chats[0].tally


def test_a_garbled_command_is_never_drafted(tmp_path):
    reading = changed(tmp_path, "opencode.json", b"restart sonarr", b"restart so\xffarr")
    assert [call.obstacle for call in reading.chats[0].calls if call.obstacle] == ["holds bytes that are not UTF-8"]
    assert "not UTF-8" in reading.warnings[0]
