"""What scripts do with text that the model, or a stranger, controls."""

import re
from collections.abc import Iterable, Iterator

from skilllint.checks.subject import Check, Subject
from skilllint.model.facts import Flow, Sink
from skilllint.model.findings import Finding, Severity
from skilllint.model.records import replace

_COMMAND_WORDS = frozenset({"bin", "binary", "cmd", "command", "exe", "executable", "interpreter", "python", "runner"})


def _flows(subject: Subject, sink: Sink) -> Iterator[tuple[str, Flow]]:
    """The minor ones come last, so that where only one is reported, it is the graver."""
    found = ((script.path, flow) for script in subject.facts.scripts for flow in script.flows if flow.sink is sink)
    return iter(sorted(found, key=lambda pair: pair[1].minor))


def _once_per_place(subject: Subject, sink: Sink) -> list[Flow]:
    found: dict[object, Flow] = {}
    for _, flow in _flows(subject, sink):
        found.setdefault(flow.span, flow)
    return list(found.values())


def _finding(subject: Subject, rule: str, severity: Severity, flow: Flow, advice: str) -> Finding:
    """Where a person approves each run, a finding is one step less grave."""
    if subject.target.tier(subject.skill) is None and not (subject.target.runs_unasked or subject.is_unasked(flow)):
        is_slight = flow.minor or (flow.sink is Sink.CODE and _names_a_command(flow.argument))
        severity = Severity.WARNING if severity is Severity.ERROR and not is_slight else Severity.NOTE
    return Finding(rule, severity, flow.span, flow.what, advice, flow.trace)


def _names_a_command(argument: str) -> bool:
    """`--command` and `$PYTHON_BIN` are there to be run, which is plain to whoever approves the call."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", argument)]
    return not _COMMAND_WORDS.isdisjoint(words[-2:] if words[-1:] == ["path"] else words[-1:])


def _first_warns(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A warning that one file repeats word for word has one cause, so the repeats are notes. Errors all stay."""
    said = set()
    for finding in findings:
        key = (finding.span.path, finding.message, finding.severity)
        is_repeat = key in said and finding.severity is Severity.WARNING
        yield replace(finding, severity=Severity.NOTE) if is_repeat else finding
        said.add(key)


def _or_guard(flow: Flow, otherwise: str = "") -> str:
    other = flow.advice or otherwise
    return f"{other}{', or ' * bool(other)}check it first: {flow.guard}"


def unquoted_argument(subject: Subject) -> Iterator[Finding]:
    return _first_warns(_unquoted(subject))


def _unquoted(subject: Subject) -> Iterator[Finding]:
    for flow in _once_per_place(subject, Sink.SPLIT):
        advice = "put double quotes around it"
        if flow.span.path == subject.skill.manifest:
            is_aetheris = subject.skill.is_aetheris
            advice = (
                "give the parameter an `enum`" if is_aetheris else "let the model pass it to a script that checks it"
            )
        yield _finding(subject, "unquoted-argument", Severity.ERROR, flow, advice)


def shell_injection(subject: Subject) -> Iterator[Finding]:
    return _first_warns(_injected(subject))


def _injected(subject: Subject) -> Iterator[Finding]:
    for flow in _once_per_place(subject, Sink.CODE):
        advice = _or_guard(flow, "" if flow.minor else "pass it as an argument of its own")
        yield _finding(subject, "shell-injection", Severity.ERROR, flow, advice)


def shell_passthrough(subject: Subject) -> Iterator[Finding]:
    graver = {flow.span for sink in (Sink.CODE, Sink.REMOTE_CODE) for _, flow in _flows(subject, sink)}
    advice = "run a fixed command with a list of arguments, or quote each computed part"
    for flow in _once_per_place(subject, Sink.COMPUTED_CODE):
        if flow.span not in graver:
            yield _finding(subject, "shell-passthrough", Severity.WARNING, flow, advice)


def unchecked_argument(subject: Subject) -> Iterator[Finding]:
    first: dict[tuple[str, str], Flow] = {}
    for script, flow in _flows(subject, Sink.OPERAND):
        first.setdefault((script, flow.argument), flow)
    for flow in {(flow.span, flow.argument): flow for flow in first.values()}.values():
        yield _finding(subject, "unchecked-argument", Severity.WARNING, flow, _or_guard(flow))


def remote_code(subject: Subject) -> Iterator[Finding]:
    advice = "ship the code in the skill, or install a pinned package"
    for flow in _once_per_place(subject, Sink.REMOTE_CODE):
        yield _finding(subject, "remote-code", Severity.ERROR, flow, advice)
    for flow in dict.fromkeys(subject.facts.advice):
        yield Finding("remote-code", Severity.WARNING, flow.span, f"the model is told to run this: {flow.what}", advice)


CHECKS: tuple[Check, ...] = (unquoted_argument, shell_injection, shell_passthrough, unchecked_argument, remote_code)
