"""Scripts that can't work where Lucia runs them: in its sandbox, or on the Spark."""

import posixpath
from collections.abc import Iterator

from skilllint.checks.subject import Check, Subject, only_on
from skilllint.hosts import lucia
from skilllint.model.facts import Command, ScriptFacts
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.skill.body import named_paths
from skilllint.skill.limits import KIB, size_text
from skilllint.skill.metadata import execution
from skilllint.skill.model import SkillFile

_SANDBOX_EXTENSIONS = (".py", ".js", ".mjs")
_MAX_SANDBOX_BYTES = 512 * KIB
_NOT_ON_SPARK = frozenset({"jq", "pip", "pip3", "docker", "docker-compose"})
_LOOKUPS = (("command",), ("which",), ("type",), ("hash",))
_LISTED_DEPTH = 2

_USE_THE_GLOBAL = "use the global `LUCIA_SKILL_ARGS`, which is already parsed"
_NOT_NODE = "use the sandbox's globals, such as `fetch` and `read_file`"


class _SandboxFault(NamedTuple):
    construct: str  # as named under rules/outlines/
    severity: Severity  # what is only inferred is a warning
    what: str
    help: str
    text: str = ""  # that the construct must have


_SANDBOX_FAULTS = (
    _SandboxFault("shebang-token", Severity.ERROR, "a shebang is a syntax error", "remove the line"),
    _SandboxFault("module-statement", Severity.ERROR, "modules are a syntax error", _NOT_NODE),
    _SandboxFault("require-call", Severity.ERROR, "there is no `require`", _NOT_NODE),
    _SandboxFault("process-object", Severity.WARNING, "there is no `process`", _USE_THE_GLOBAL),
    _SandboxFault("future-import", Severity.WARNING, "`from __future__` is a syntax error", "remove it"),
    _SandboxFault(
        "main-guard",
        Severity.WARNING,
        "`__name__` is not set, so the guarded code never runs",
        "call the function without a guard",
    ),
    _SandboxFault(
        "environment-variable",
        Severity.WARNING,
        "`LUCIA_SKILL_ARGS` is not in the environment",
        _USE_THE_GLOBAL,
        text="LUCIA_SKILL_ARGS",
    ),
)
_COMPOUND_FIRST_LINE = regex(r"(?:@|(?:def|class|if|for|while|try|with|async)\b).*")


@only_on(lucia.TARGET)
def sandbox(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    if execution(skill) != "sandbox":
        return
    for file in subject.target.pack(skill).files:
        path = file.path.lower()
        if path.endswith(lucia.SCRIPT_EXTENSIONS) and not path.endswith(_SANDBOX_EXTENSIONS):
            message = f"the sandbox runs only .py, .js and .mjs, so Lucia refuses the skill for `{file.path}`"
            help = "rewrite the script, or set `lucia.execution` to `spark` or `node`"
            yield Finding(
                "invalid-setting", Severity.ERROR, skill.value_span("metadata", "lucia.execution"), message, help
            )
    for script in _entry_points(subject):
        if script.path.lower().endswith(_SANDBOX_EXTENSIONS):
            yield from _sandbox_source(skill.files[script.path])
            for span in dict.fromkeys(command.span for command in script.commands if not command.nested):
                help = "do the work in the script itself, or set `lucia.execution` to `spark` or `node`"
                yield _unrunnable(Severity.WARNING, span, "a script in the sandbox can't start a subprocess", help)


def _sandbox_source(file: SkillFile) -> Iterator[Finding]:
    if len(file.data) > _MAX_SANDBOX_BYTES:
        message = (
            f"the script is {size_text(len(file.data))}; the sandbox takes at most {size_text(_MAX_SANDBOX_BYTES)}"
        )
        yield Finding("too-large", Severity.ERROR, Span(file.path), message, "move its data into a file")
        return
    from skilllint.languages.outline import occurrences

    for fault in _SANDBOX_FAULTS:
        spans = (span for span, text in occurrences(file.document, fault.construct) if fault.text in ("", text))
        if span := next(spans, None):
            yield _unrunnable(fault.severity, span, f"in the sandbox, {fault.what}", fault.help)
    if file.path.lower().endswith(".py") and (first := _COMPOUND_FIRST_LINE.match(file.text)):
        message = "the sandbox puts an assignment at the start of this line, which makes it a syntax error"
        span = Span(file.path, end_column=first.end() + 1)
        yield _unrunnable(Severity.WARNING, span, message, "start the script with a comment or an import")


@only_on(lucia.TARGET)
def spark(subject: Subject) -> Iterator[Finding]:
    if execution(subject.skill) != "spark":
        return
    for script in _entry_points(subject):
        yield from _absent_programs(script.commands)
        for effect in script.effects:
            if effect.file and not f"{posixpath.normpath(effect.file)}/".startswith("/tmp/"):
                severity = Severity.WARNING if effect.file.startswith("…") else Severity.ERROR
                message = f"{effect.what}, but only /tmp is writable on the Spark"
                yield Finding("unrunnable-script", severity, effect.span, message, "write under /tmp", effect.trace)


def _absent_programs(commands: tuple[Command, ...]) -> Iterator[Finding]:
    """Once for each program. A script that looks for it first may have another way."""
    looked_for = {word for command in commands if command.words[:1] in _LOOKUPS for word in command.words}
    reported = set()
    for command in commands:
        program = posixpath.basename(command.words[0] or "") if command.words else ""
        if program in _NOT_ON_SPARK and not command.elsewhere and program not in reported:
            reported.add(program)
            severity = Severity.WARNING if program in looked_for else Severity.ERROR
            help = "use bash, python3 or node, or set `lucia.execution: node`"
            yield _unrunnable(severity, command.span, f"the Spark's image has no `{program}`", help)


@only_on(lucia.TARGET)
def unlisted_file(subject: Subject) -> Iterator[Finding]:
    deep = [file.path for file in subject.target.pack(subject.skill).files if file.path.count("/") >= _LISTED_DEPTH]
    named = named_paths(subject.skill) if deep else {}
    loaded = {load.path for script in subject.facts.scripts for load in script.loads}
    for path in deep:
        if path in named and path not in loaded:
            message = f"Lucia keeps `{path}`, but lists only files one folder deep to the model"
            yield Finding("unlisted-file", Severity.WARNING, named[path], message, f"move it to {path.split('/')[0]}/")


def _entry_points(subject: Subject) -> Iterator[ScriptFacts]:
    return (script for script in subject.facts.scripts if not script.snippet and not lucia.drop_reason(script.path))


def _unrunnable(severity: Severity, span: Span, message: str, help: str) -> Finding:
    return Finding("unrunnable-script", severity, span, message, help)


CHECKS: tuple[Check, ...] = (sandbox, spark, unlisted_file)
