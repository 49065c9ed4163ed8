import json
import sys

import pytest

from skilllint.model.errors import SkillError
from skillpack.transcripts import compressed
from skillpack.transcripts.codex_script import requests_of
from tests.helpers.logs import SAMPLES, read, write_rows

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

NO = 'exec_command failed: CreateProcess { message: "Rejected(\\"rejected by user\\")" }'
ABORTED = "Wall time: 2 seconds\naborted by user"


def run(command, more=""):
    return f"text((await tools.exec_command({{cmd: {json.dumps(command)}{more}}})).output);\n"


def script(code, id="c"):
    return {"type": "custom_tool_call", "name": "exec", "call_id": id, "input": code}


def output(state, *texts, id="c"):
    texts = (f"Script {state}\nWall time 1.0 seconds\nOutput:\n", *texts)
    return {"type": "custom_tool_call_output", "call_id": id, "output": [{"text": text} for text in texts]}


def error(text):
    return output("failed", f"Script error:\n{text}")


def item(command, status):
    details = {"id": "exec-1", "command": ["/bin/bash", "-lc", command], "cwd": "file:///my%20lab", "status": status}
    return {"type": "item_completed", "item": {"type": "CommandExecution", **details}}


def result(id="c", **fields):
    return output("completed", json.dumps({"wall_time_seconds": 1, "output": "", **fields}), id=id)


def chat_of(tmp_path, *payloads):
    return read(write_rows(tmp_path / "log", *({"type": "response_item", "payload": each} for each in payloads))).chats[
        0
    ]


@pytest.mark.parametrize(
    ("code", "commands"),
    [
        (r"""tools.exec_command({"cmd": 'grep "a\\|b" \u00e9\n\ud83d\ude00'})""", ['grep "a\\|b" é\n😀']),
        ("const a = 'srv', cmd = `ls ${a}` + ' -l'; tools.exec_command({cmd})", ["ls srv -l"]),
        ("for (const h of ['a', 'b']) await tools.exec_command({cmd: `ping ${h}`})", ["ping a", "ping b"]),
        ("const all = ['df', 'id']; await Promise.all(all.map((cmd) => tools.exec_command({cmd})))", ["df", "id"]),
        ("// tools.exec_command({cmd: 'a'})\ntext(\"tools.exec_command({cmd: 'b'})\")", []),
        ("let cmd = 'a'; cmd += ' b'; tools.exec_command({cmd})", [None]),
        ("const all = ['a']; all.push(x); for (const cmd of all) tools.exec_command({cmd})", [None]),
        ("const given = {cmd: 'a'}; given.cmd = x; tools.exec_command(given)", [None]),
        ("tools.exec_command({cmd: 'a', ...more})", [None]),
        ("tools.exec_command({cmd: `rm ${found.output}`})", [None]),
        ("const cmd = cmd + cmd; tools.exec_command({cmd})", [None]),
        ("const {exec_command} = tools; exec_command({cmd: 'a'})", [None]),
    ],
)  # fmt: skip
def test_a_command_is_read_only_where_the_script_fixes_it(code, commands):
    assert [(arguments or {}).get("cmd") for _, arguments in requests_of(code).calls] == commands


def test_a_script_that_nests_too_deeply_is_not_understood():
    assert requests_of("[" * 300 + "tools.exec_command({cmd: 'a'})" + "]" * 300).calls == [("?", None)]


TWO = run("df") + run("id")
ESCALATED = run("df") + run("id", ', sandbox_permissions: "require_escalated"')
WAIT = {"type": "function_call", "name": "wait", "call_id": "w", "arguments": '{"cell_id": "7"}'}
POLL = script("text(await tools.write_stdin({session_id: 4}))", "p")


@pytest.mark.parametrize(
    ("payloads", "wrong", "ran", "not_understood"),
    [
        ([script(run("df")), error(NO)], {"df": "declined"}, 0, 0),
        ([script(run("df")), output("completed", NO)], {}, 1, 0),
        ([script(f"try {{ {run('df')} }} catch (e) {{ text(e) }}"), output("completed", NO)], {"df": "declined"}, 0, 0),
        ([script(run("df"))], {"df": "expired"}, 0, 0),
        ([script(run("df")), error("Command blocked by PreToolUse hook: no")], {"df": "refused"}, 0, 0),
        ([script(run("df")), item("df", "failed"), error("approval request failed")], {"df": "refused"}, 0, 0),
        ([script(run("df")), item("df", "failed"), output("completed")], {"df": "failed"}, 0, 0),
        ([script(run("df")), {**output(""), "output": ABORTED}], {"df": "interrupted"}, 0, 0),
        ([script(TWO), item("df", "completed"), item("id", "declined"), error(NO)], {"id": "declined"}, 1, 0),
        ([script(TWO), item("df", "declined"), error(NO)], {"df": "declined"}, 0, 0),
        ([script(TWO), item("df", "completed"), error("policy forbids it")], {"id": "refused"}, 1, 0),
        ([script(run("df")), output("paused")], {}, 0, 1),
        ([script(TWO), error(NO)], {}, 0, 2),
        ([script(ESCALATED), error(NO)], {"id": "declined"}, 1, 0),
        ([script("tools.exec_command({cmd: f()})"), error(NO)], {}, 0, 1),
        ([script("tools.exec_command({cmd: f()})"), item("df", "declined"), error(NO)], {"df": "declined"}, 0, 0),
        ([script("await tools.apply_patch('x')"), output("completed")], {}, 0, 0),
        ([script("await tools.run_elsewhere('x')"), output("completed")], {}, 0, 1),
        ([script(run("df")), output("running with cell ID 7")], {"df": "timed-out"}, 0, 0),
        ([script(run("df")), output("running with cell ID 7"), WAIT, output("completed", id="w")], {}, 1, 0),
        ([script(run("df")), result(exit_code=2)], {"df": "failed"}, 0, 0),
        ([script(run("df")), result(session_id=4)], {"df": "timed-out"}, 0, 0),
        ([script(run("df")), result(session_id=4), POLL, result("p", exit_code=0)], {}, 1, 0),
        ([script(run("df")), result(session_id=4), POLL, item("df", "completed"), result("p")], {}, 1, 0),
    ],
)
def test_outcomes(payloads, wrong, ran, not_understood, tmp_path):
    chat = chat_of(tmp_path, *payloads)
    assert {call.command: call.outcome for call in chat.calls} == wrong
    assert (chat.ran, chat.not_understood) == (ran, not_understood)


def test_a_no_in_the_terminal_has_its_folder_and_the_next_prompt(tmp_path):
    typed = {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": "Not now."}]}}
    chat = chat_of(tmp_path, script(run("df")), {**output(""), "output": ABORTED}, item("df", "declined"), typed)
    assert [(call.outcome, call.reason, call.folder) for call in chat.calls] == [("declined", "Not now.", "/my lab")]


def test_a_compressed_log_gives_the_same_calls(tmp_path):
    data = (SAMPLES / "codex.jsonl").read_bytes()
    (tmp_path / "a.jsonl.zst").write_bytes(zstd.compress(data[:5000]) + zstd.compress(data[5000:]))
    reading = read(tmp_path)
    assert (reading.chats[0].calls, reading.warnings) == (read(SAMPLES / "codex.jsonl").chats[0].calls, [])


def test_a_compressed_log_that_is_cut_off(tmp_path):
    packed, file = zstd.compress((SAMPLES / "codex.jsonl").read_bytes()), tmp_path / "a.jsonl.zst"
    file.write_bytes(packed + packed[:40])
    reading = read(file)
    assert reading.chats[0].counts["declined"] == 3 and "cut off" in reading.warnings[0]
    file.write_bytes(packed[:40])
    with pytest.raises(SkillError, match=r"a\.jsonl\.zst.*cut off"):
        read(file)


def test_a_compressed_log_may_not_grow_without_end(tmp_path, monkeypatch):
    monkeypatch.setattr(compressed, "_ALWAYS_ALLOWED", 0)
    (tmp_path / "log").write_bytes(zstd.compress(b"\n" * 2**22))
    with pytest.raises(SkillError, match="1,000 times its size"):
        read(tmp_path / "log")
