"""Lectic: a .lec file. Its tool calls look like XML but are not, and they name a tool that the header defines."""

import re
import shlex
from collections.abc import Iterator

from skillpack.transcripts.log import Log, read_sibling
from skillpack.transcripts.model import Outcome, ShellCall, command_line, field, is_true, items, text_of

NAME = "Lectic"

_HEADER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SIGNS = re.compile(r'^(?:interlocutors?:|<tool-call with=")', re.MULTILINE)
_ATTRIBUTE = re.compile(r' ([\w-]+)="([^"]*)"')
_STRING = re.compile(r"<(\w+)(?: [^<>\n]*)?>\n((?:┆.*\n)*)</\1>")
_PASSES_ON = re.compile(r'(?:exec )?(?:(?:\S*/)?(?:ba|da|z)?sh -l?c|eval) "\$\{?(\w+|[@*])\}?"')
_TIMED_OUT = re.compile(r"<error>Killed Process: command timeout occurred after [^<]*</error>\s*$")


def recognise(log: Log) -> bool:
    return not log.opening.startswith(("{", "[")) and bool(_SIGNS.search(log.text()))


def updated(row: object, log: Log) -> object:
    return None


def read(log: Log) -> Iterator[ShellCall]:
    programs = _programs(log)
    for opening, body in _blocks(log):
        attributes = dict(_ATTRIBUTE.findall(opening))
        tool = attributes.get("with", "")
        if attributes.get("kind") == "exec" or tool in programs:
            arguments, _, results = body.partition("</arguments>")
            given = _strings(arguments)
            command, obstacle = _command(tool, programs.get(tool), [(name, _trimmed(text)) for name, text in given])
            outcome = _outcome([text.strip() for _, text in _strings(results)], is_true(attributes.get("is-error")))
            if outcome is not Outcome.RAN and any(text != _trimmed(text) for _, text in given):
                log.warn_once(
                    "an argument has spaces at the end of a line, which were taken for an editor's and left out"
                )
            yield ShellCall(command, outcome, obstacle=obstacle)
        elif "kind" not in attributes:
            log.other_tool(tool, None, ())


def _trimmed(text: str) -> str:
    """An argument that is nothing but spaces, as in `cut -d ' '`, is meant."""
    return text if text.isspace() else "\n".join(line.rstrip(" \t") for line in text.split("\n"))


def _blocks(log: Log) -> Iterator[tuple[str, str]]:
    """The opening tag and the body of each call in a reply. One in the user's prose or a code fence is only quoted."""
    in_reply = in_fence = False
    block: list[str] = []
    number = 0
    for number, line in enumerate(log.text().split("\n"), 1):  # noqa: B007
        if block and line.startswith("</tool-call>"):
            yield block[0], "\n".join(block[1:])
            block = []
        elif block or (in_reply and not in_fence and line.startswith("<tool-call ")):
            block.append(line if line.startswith("┆") else line.rstrip())
        elif line.startswith(":::"):
            in_reply, in_fence = bool(line.strip(": \t")), False
        elif line.startswith("```"):
            in_fence = not in_fence
    if block:
        log.cut_off(number)


def _strings(text: str) -> list[tuple[str, str]]:
    """Each element that holds a string, with its name."""
    return [
        (name, "\n".join(line[1:] for line in lines.split("\n")[:-1]).replace("<│", "<"))
        for name, lines in _STRING.findall(text)
    ]


def _outcome(results: list[str], is_error: bool) -> Outcome:
    if not is_error:
        failed = any(re.fullmatch(r"<exitCode>-?[1-9]\d*</exitCode>", text) for text in results)
        return Outcome.FAILED if failed else Outcome.RAN
    if results and results[0].removeprefix("<error>").startswith("Tool use permission denied"):
        return Outcome.DECLINED  # or a hook's no: the file doesn't say which
    return Outcome.TIMED_OUT if any(map(_TIMED_OUT.search, results)) else Outcome.FAILED


def _command(tool: str, program: str | None, arguments: list[tuple[str, str]]) -> tuple[str, str]:
    """The line that a call amounts to, and why it can't be drafted from, if so."""
    argv = [value for name, value in arguments if name == "item"]
    variables = {name: value for name, value in arguments if name != "item"}
    as_called = shlex.join([tool, *argv, *(f"{name}={value}" for name, value in variables.items())])
    if program is None:
        return as_called, f"calls the tool `{tool}`, which neither the header nor a lectic.yaml beside it defines"
    code = [line for line in map(str.strip, program.splitlines()) if line and not line.startswith(("#", "set -"))]
    if len(code) == 1 and (passed := _PASSES_ON.fullmatch(code[0])):
        known = {**variables, "1": "".join(argv[:1]), "@": " ".join(argv), "*": " ".join(argv)}
        if passed[1] in known:
            return known[passed[1]], ""
    if "\n" in program.strip() or variables or "$" in program:
        return as_called, "runs a tool's own inline program"
    try:
        return command_line([*shlex.split(program), *argv]), ""
    except ValueError:
        return as_called, "calls a tool whose `exec` has an unclosed quote"


def _programs(log: Log) -> dict[str, str]:
    """What each exec tool runs. The header's definitions win over those of a lectic.yaml."""
    documents = {}
    if log.path:
        for folder in reversed(log.path.absolute().parents):
            documents[str(folder / "lectic.yaml")] = read_sibling(folder / "lectic.yaml")
    documents[log.name] = "\n" + header[1] if (header := _HEADER.match(log.text())) else ""
    programs = {}
    for name, text in documents.items():
        settings = _settings(log, name, text)
        owners = (field(settings, "interlocutor"), *items(settings, "interlocutors"), *items(settings, "kits"))
        tools = [tool for owner in owners for tool in items(owner, "tools") if text_of(field(tool, "exec"))]
        for number, tool in enumerate(tools):
            programs[text_of(field(tool, "name")) or f"exec_tool_{number}"] = text_of(field(tool, "exec"))
    return programs


def _settings(log: Log, name: str, text: str) -> object:
    from skilllint.skill.yaml_reader import read_yaml

    document = read_yaml(text, name)
    log.warnings += [f"{name}:{problem.span.line}: {problem.message}" for problem in document.problems[:1]]
    return document.fields
