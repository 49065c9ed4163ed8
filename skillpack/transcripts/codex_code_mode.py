"""Codex's code mode, in which the model sends JavaScript that calls the shell tool, perhaps several times.

There are three witnesses. The script says what was asked for. Newer logs hold an item for each command that ended,
which is the best evidence, but its id matches no call, so it is paired by its command. The script's output says only
how the script as a whole ended. So that ending is given to a command only when it can be no other's. Otherwise the
commands are counted as not understood: a guess would tell people that they declined something that ran.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from dataclasses import field as default
from urllib.parse import unquote

from skillpack.transcripts.codex_output import OTHER_TOOLS, SHELL_TOOLS, STATUSES, outcome_of_notice, shell_call
from skillpack.transcripts.log import Log, parse_row
from skillpack.transcripts.model import RAN, Outcome, ShellCall, command_line, exit_code, field, items, text_of

_CELL = re.compile(r"Script running with cell ID (\S+)")
_CAUGHT = re.compile(
    r"(?:exec_command|shell_command) failed.*|Command blocked by PreToolUse hook.*|approval policy is .*"
)


@dataclass
class CodeCell:
    time: object
    asked: list[ShellCall] = default(default_factory=list)  # those that no item has answered
    ended: list[ShellCall] = default(default_factory=list)  # from items
    computed: int = 0  # calls whose command only running the script would give
    escalated: list[str] = default(default_factory=list)  # commands that asked to leave the sandbox
    polled: list[str] = default(default_factory=list)  # the processes that it waits for
    in_order: bool = True
    outcome: Outcome = Outcome.EXPIRED
    notice: str = ""  # Codex's words about that outcome
    reason: str = ""  # what the person typed next


class CodeMode:
    def __init__(self, log: Log) -> None:
        self.scripts: list[CodeCell] = []
        self._log = log
        self._open: dict[str, CodeCell] = {}  # by the id of the call that will answer for it
        self._cells: dict[str, CodeCell] = {}  # those that outlived their wait
        self._processes: dict[str, CodeCell] = {}  # those whose command did
        self._asking: dict[str, CodeCell] = {}  # the latest to ask for each command

    def begin(self, id: str, code: str, time: object, folder: str) -> None:
        from skillpack.transcripts.codex_script import requests_of

        if id in self._open:  # a row that is written again is no new call
            return
        requests = requests_of(code)
        script = self._open[id] = CodeCell(time, computed=not code, in_order=requests.in_order)
        self.scripts.append(script)
        for tool, arguments in requests.calls:
            if tool in SHELL_TOOLS and (call := shell_call(arguments, time, folder)):
                script.asked.append(call)
                self._asking[call.command] = script
                if field(arguments, "sandbox_permissions") == "require_escalated":
                    script.escalated.append(call.command)
            elif tool in (*SHELL_TOOLS, "?"):
                script.computed += 1
            elif tool == "write_stdin":
                script.polled.append(str(field(arguments, "session_id")))
            else:
                self._log.other_tool(tool, arguments, OTHER_TOOLS)

    def wait(self, id: str, cell: str) -> None:
        if script := self._cells.pop(cell, None):
            self._open[id] = script

    def answer(self, id: str, output: object) -> CodeCell | None:
        """Note how a script ended, if `id` is one's."""
        if not (script := self._open.pop(id, None)):
            return None
        text = text_of(output) or text_of(field(output, "content"))
        if cell := _CELL.match(text):
            self._cells[cell[1]], script.outcome = script, Outcome.TIMED_OUT
        elif text.startswith("Script terminated"):
            script.outcome = Outcome.TIMED_OUT if script.outcome is Outcome.TIMED_OUT else Outcome.INTERRUPTED
        elif not text.startswith("Script completed"):
            failed = text.startswith("Script failed")
            script.notice = text.rpartition("Script error:\n")[2] if failed else text.partition("\nOutput:\n")[0]
            script.outcome = outcome_of_notice(script.notice)
            if script.outcome is Outcome.FAILED and not failed:  # an ending that we don't know
                script.computed, script.asked = script.computed + len(script.asked), []
        elif not script.in_order and (caught := _CAUGHT.search(text)):
            script.outcome, script.notice = outcome_of_notice(caught[0]), caught[0]
        else:
            script.outcome = Outcome.RAN
            last = text_of(items(output)[-1:]) or text.partition("\nOutput:\n")[2]
            self._note_result(script, parse_row(last))
        return script

    def _note_result(self, script: CodeCell, result: object) -> None:
        """A script that prints a tool's whole result shows its exit code, or that the command still runs."""
        if field(result, "wall_time_seconds") is None or len(script.asked) + len(script.polled) != 1:
            return
        owner = self._processes.get(script.polled[0], script) if script.polled else script
        if (code := exit_code(field(result, "exit_code"))) is not None:
            owner.outcome = Outcome.FAILED if code else Outcome.RAN
        elif process := field(result, "session_id"):
            self._processes[str(process)], owner.outcome = owner, Outcome.TIMED_OUT

    def item(self, item: Mapping[str, object], time: object) -> None:
        """Note a command that ended, if it is a script's."""
        line, outcome = command_line(item.get("command")), STATUSES.get(text_of(item.get("status")))
        id = str(item.get("id") or item.get("call_id"))
        if not (id.startswith("exec-") or self._open) or item.get("source") == "user_shell":
            return
        if not line or not outcome:
            return  # the script's own ending then speaks for the command
        if not self.scripts:
            self.scripts.append(CodeCell(time, outcome=Outcome.RAN))
        script = self._asking.get(line, self.scripts[-1])
        if call := next((call for call in script.asked if call.command == line), None):
            script.asked.remove(call)
        else:
            script = self.scripts[-1]
            script.computed = max(0, script.computed - 1)
        folder = unquote(cwd[7:]) if (cwd := text_of(item.get("cwd"))).startswith("file://") else cwd
        outcome = Outcome.TIMED_OUT if exit_code(item.get("exit_code")) == 124 else outcome
        script.ended.append(RAN if outcome is Outcome.RAN else ShellCall(line, outcome, "", script.time, folder))

    def calls(self) -> Iterator[ShellCall]:
        for script in self.scripts:
            for call in self._settled(script):
                yield call.ended(call.outcome, script.reason) if call.outcome is Outcome.DECLINED else call

    def _settled(self, script: CodeCell) -> Iterator[ShellCall]:
        ended, asked, outcome = script.ended, script.asked, script.outcome
        reason = script.notice if outcome is Outcome.REFUSED else ""
        explained = any(call.outcome is Outcome.DECLINED for call in ended)
        if "approval request failed" in reason and ended and ended[-1].outcome is Outcome.FAILED:
            ended[-1], explained = ended[-1].ended(outcome, reason), True
        yield from ended
        unsure = 0
        if explained:
            unsure = 0 if script.in_order else len(asked) + script.computed  # in order, the rest never started
        elif outcome is Outcome.RAN:
            yield from (RAN for _ in asked)
            unsure = script.computed
        elif (position := _culprit(script)) is None:
            unsure = len(asked) + script.computed
        else:
            yield from (RAN for _ in asked[:position] if script.in_order)
            yield asked[position].ended(outcome, reason)
            unsure = script.computed + (0 if script.in_order else len(asked) - 1)
        self._log.not_understood["exec"] += unsure


def _culprit(script: CodeCell) -> int | None:
    """Which of the unanswered commands ended the script, if that is certain."""
    commands = [call.command for call in script.asked]
    if not commands or script.computed:
        return None
    if len(commands) == 1 or (script.ended and script.in_order):  # any that ran before it would have an item
        return 0
    suspects = [command for command in commands if command in script.notice and len(command.split()) > 1]
    if not suspects and script.outcome in (Outcome.DECLINED, Outcome.EXPIRED):
        suspects = [command for command in commands if command in script.escalated]
    return commands.index(suspects[0]) if len(suspects) == 1 else None
