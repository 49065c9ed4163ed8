"""Claude Code: every key is optional, and commands in SKILL.md run before the model sees it."""

from collections.abc import Iterator
from pathlib import Path

from skilllint.hosts.standard import STANDARD_KEYS
from skilllint.hosts.target import Target, no_fault
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import replace
from skilllint.model.regexes import regex
from skilllint.skill.body import manifest_positions, snippets
from skilllint.skill.header import QUOTE_HELP
from skilllint.skill.markdown import fences
from skilllint.skill.model import MANIFEST, Skill
from skilllint.skill.positions import line_around

_SWITCHES = ("disable-model-invocation", "user-invocable", "background")
_OTHER_KEYS = "when_to_use argument-hint arguments disallowed-tools model effort context agent hooks paths shell"
_MAX_LISTING = 1536
_RESERVED_FOLDER = "synced"
_MISPLACED_WILDCARD = regex(r"Bash\([^()]*:\*[^()]+\)")
_POSITIONAL = regex(r"(?<!\\)\$\d+")


def _findings(skill: Skill) -> Iterator[Finding]:
    fields = skill.header.fields
    if skill.is_command and Path(skill.root).absolute().parts[-2:] == (".claude", "skills"):
        message, help = (
            "Claude Code never loads a skill that is a flat file",
            f"move it to {skill.folder_name}/{MANIFEST}",
        )
        yield Finding("invalid-name", Severity.ERROR, Span(skill.manifest), message, help)
    if _RESERVED_FOLDER in (skill.name, (skill.folder_name or "").lower()):
        message = f"Claude Code reserves the folder name `{_RESERVED_FOLDER}`"
        yield Finding("invalid-name", Severity.ERROR, skill.value_span("name"), message, "rename the skill")
    listing = sum(len(text) for key in ("description", "when_to_use") if isinstance(text := fields.get(key), str))
    if listing > _MAX_LISTING:
        message = (
            f"`description` and `when_to_use` have {listing:,} characters; Claude Code cuts them at {_MAX_LISTING:,}"
        )
        yield Finding("invalid-description", Severity.WARNING, skill.value_span("description"), message, "shorten them")
    for key in _SWITCHES:
        if key in fields and str(fields[key]).lower() not in ("true", "false", "1", "0"):
            message = f"`{key}` is neither true nor false"
            yield Finding("invalid-header", Severity.WARNING, skill.value_span(key), message, "write `true` or `false`")
    if rule := _MISPLACED_WILDCARD.search(str(fields.get("allowed-tools", ""))):
        message = f"`:*` is a wildcard only at the end of a rule, so `{rule[0]}` doesn't grant what it seems to"
        yield Finding("invalid-header", Severity.WARNING, skill.value_span("allowed-tools"), message, "write ` *`")
    if not skill.is_command:  # in a command, `$1` is meant
        yield from _substituted_code(skill)
    yield from _accidental_commands(skill)


def _substituted_code(skill: Skill) -> Iterator[Finding]:
    """`awk '{print $1}'` in an example reaches the model with the skill's second argument in it."""
    if {"arguments", "argument-hint"} & skill.header.fields.keys() or any(s.placeholders for s in snippets(skill)):
        return
    positions = manifest_positions(skill)
    for fence in fences(positions.text, positions.offset(skill.header.body_line)):
        if found := _POSITIONAL.search(positions.text, fence.start, fence.end):
            message = f"Claude Code replaces `{found[0]}` with an argument, but the skill declares none"
            help = f"write `\\{found[0]}`, or declare the arguments with `argument-hint`"
            yield Finding("substituted-text", Severity.WARNING, positions.span(*found.span()), message, help)


def _accidental_commands(skill: Skill) -> Iterator[Finding]:
    """In "use `while !` or `until`", the host sees a command that starts at the first span's closing backtick."""
    positions = manifest_positions(skill)
    body = positions.offset(skill.header.body_line)
    for span in (
        snippet.span for snippet in snippets(skill) if snippet.runs and snippet.span.line >= skill.header.body_line
    ):
        start = positions.offset(span.line, span.column)
        before = positions.text[max(body, line_around(positions.text, start)[0]) : start]
        if before.endswith("!`") and before.count("`") % 2 == 0:
            message = "this code span ends in ` !`, so Claude Code runs the text after it as a command"
            place = positions.span(start - 2, start)
            yield Finding(
                "substituted-text", Severity.WARNING, place, message, "reword the span, so that `!` is not last"
            )


def _weigh(problem: Finding) -> Finding:
    """Claude Code reads the header again with quotes around a value such as `[file] [line]`."""
    return replace(problem, severity=Severity.WARNING) if problem.help == QUOTE_HELP else problem


TARGET = Target(
    "claude-code",
    "Claude Code",
    honours_grants=True,
    required=(),
    keys=STANDARD_KEYS | {*_SWITCHES, *_OTHER_KEYS.split()},
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    weigh=_weigh,
    findings=_findings,
)
