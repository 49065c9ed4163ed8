"""Lucia: runs a read-tier script on a server without asking, and silently drops the files that it doesn't know."""

import json
import posixpath
from collections.abc import Iterator
from itertools import pairwise

from skilllint.hosts import standard
from skilllint.hosts.launch import INTERPRETERS, Invocation, Launch, checked_arguments, extension_of
from skilllint.hosts.target import Limits, Target
from skilllint.model.errors import Refusal
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.regexes import regex
from skilllint.model.tiers import Tier
from skilllint.skill.body import manifest_positions
from skilllint.skill.limits import KIB, MIB, size_text
from skilllint.skill.metadata import TIERS, allowed_domains, execution, schema_for
from skilllint.skill.model import MANIFEST, Skill
from skilllint.skill.positions import line_around

SCRIPT_EXTENSIONS = (".sh", ".py", ".js", ".mjs", ".ts", ".mts", ".cs")
_TEXT_EXTENSIONS = (".md", ".json", ".yaml", ".yml", ".txt", ".csv", ".tmpl", ".template", ".conf", ".ini", ".toml")
_FOLDERS = ("scripts", "references", "assets")
_SEGMENT = regex(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
_MAX_SEGMENTS = 5
_MAX_SPARK_ARGUMENTS = 16 * KIB

_BUILT_IN = (
    "app-troubleshooting",
    "container-image-updates",
    "custom-app-authoring",
    "os-security-patching",
    "skill-authoring",
)
_BUILT_IN_SOMETIMES = ("crowdsec-response", "platform-image-updates")
_PATTERN_KEYS = standard.STANDARD_KEYS - {"metadata"}


def _tier(skill: Skill) -> Tier:
    return TIERS.get(skill.header.setting("lucia.tier") or "", Tier.CHANGE)


def _name_fault(name: str) -> str | None:
    return "is reserved for one of Lucia's built-in skills" if name in _BUILT_IN else standard.name_fault(name)


def drop_reason(path: str) -> str | None:
    segments = path.split("/")
    extension = posixpath.splitext(path)[1].lower()
    if path == MANIFEST:
        return None
    if len(segments) == 1 or segments[0] not in _FOLDERS:
        return "is outside scripts/, references/ and assets/"
    if len(segments) > _MAX_SEGMENTS:
        return f"has more than {_MAX_SEGMENTS} parts in its path"
    if not all(map(_SEGMENT.fullmatch, segments)):
        return "has a name that isn't a letter or digit followed by up to 63 letters, digits, `.`, `_` or `-`"
    if extension in SCRIPT_EXTENSIONS:
        return None if segments[0] == "scripts" else "is a script outside scripts/"
    if extension not in _TEXT_EXTENSIONS:
        return f"is of a type ({extension}) that Lucia doesn't keep" if extension else "has no extension"
    return None


def _findings(skill: Skill) -> Iterator[Finding]:
    if skill.name in _BUILT_IN_SOMETIMES:
        message = f"the name `{skill.name}` is reserved in some builds of Lucia"
        yield Finding("invalid-name", Severity.WARNING, skill.value_span("name"), message, "choose another name")
    for file in skill.files.values():
        if file.link and not file.ignored and not drop_reason(file.path):
            message = f"`{file.path}` is a link: a bundle gets a copy, but Lucia refuses the folder as it is"
            yield Finding("linked-file", Severity.WARNING, Span(file.path), message, "replace the link with the file")
    if not skill.header.problems:
        yield from _misread_values(skill)
        yield from _swallowed_keys(skill)


def _misread_values(skill: Skill) -> Iterator[Finding]:
    """Lucia's loader takes these keys with a regular expression, a line at a time."""
    positions = manifest_positions(skill)
    for key, value in skill.header.fields.items():
        if key not in _PATTERN_KEYS or value is None:
            continue
        span, key_span = skill.value_span(key), skill.key_span(key)
        written = positions.written(span)
        end = positions.offset(span.end_line, span.end_column)
        comment = positions.text[end : line_around(positions.text, end)[1]].strip()
        if written.startswith(("|", ">")):
            continue
        if key_span.column > 1 or positions.written(key_span) != key:
            yield _misread(key, key_span, f"doesn't find `{key}`", "start the line with the key, without quotes")
        elif isinstance(value, list) and written.startswith("-"):
            yield _misread(key, key_span, f"reads the list under `{key}` as the text `- {value[0]}`", "write one line")
        elif span.end_line > span.line:
            yield _misread(key, span, f"keeps only the first line of `{key}`", "write one line, or a `>-` block")
        elif written.startswith(("*", "&", "!")):
            yield _misread(key, span, f"keeps the anchor, alias or tag in `{key}`", "write the plain value")
        elif written.startswith(("'", '"')) and written[1:-1] != value:
            yield _misread(key, span, f"doesn't decode the escapes in `{key}`", "write a `>-` block", slight=True)
        elif comment and (key != "description" or written != value):  # a plain description is a truncated-value
            help = "move the comment to a line of its own"
            yield _misread(key, span, f"keeps the comment as part of `{key}`", help, slight=key != "name")


def _swallowed_keys(skill: Skill) -> Iterator[Finding]:
    for key, following in pairwise(skill.header.fields):
        span, line = skill.value_span(key), skill.key_span(following).line
        is_empty = (span.line, span.column) == (span.end_line, span.end_column)
        if is_empty and following in _PATTERN_KEYS:
            positions = manifest_positions(skill)
            if not positions.written(span._replace(end_line=line, end_column=1)).strip():
                fault = f"takes the next line as the value of the empty `{key}`, and so loses `{following}`"
                yield _misread(following, skill.key_span(key), fault, f"remove `{key}`, or give it a value")


def _misread(key: str, span: Span, fault: str, help: str, slight: bool = False) -> Finding:
    severity = Severity.ERROR if key in ("name", "description") and not slight else Severity.WARNING
    return Finding("invalid-header", severity, span, f"Lucia's loader {fault}", help)


def _launch(call: Invocation) -> Launch:
    from skilllint.hosts.lucia_sandbox import GUESTS  # only `skillpack run` needs them

    kept, left_out = TARGET.pack(call.skill)
    if reason := dict(left_out).get(call.script):
        raise Refusal(f"Lucia would not have `{call.script}`: it {reason}")
    # `node` names the server. Lucia takes it out, and a schema need not mention it.
    passed = {name: value for name, value in call.arguments.items() if name != "node"}
    declared = (schema_for(call.skill, call.script) or {}).get("properties", {})
    checked_arguments(call, call.arguments if "node" in declared else passed)
    text, place = json.dumps(passed), execution(call.skill)
    starter = (GUESTS if place == "sandbox" else INTERPRETERS).get(extension_of(call.script))
    if not starter:
        raise Refusal(f"Lucia can't run `{call.script}` with `lucia.execution: {place}`")
    if place == "sandbox":
        given = json.dumps([passed, allowed_domains(call.skill)])
        return Launch((*starter, call.script), stdin=given, seconds=200, private_copy=kept)
    if place == "spark" and len(text) > _MAX_SPARK_ARGUMENTS:
        raise Refusal(f"the Spark takes at most {size_text(_MAX_SPARK_ARGUMENTS)} of arguments")
    return Launch((*starter, call.script), {"LUCIA_SKILL_ARGS": text}, text, seconds=300, private_copy=kept)


TARGET: Target = Target(
    "lucia",
    "Lucia",
    tier=_tier,
    runs_unasked=True,
    limits=Limits(files=200, file_bytes=MIB, total_bytes=5 * MIB, zip_bytes=5 * MIB),
    max_skills=200,
    drop_reason=drop_reason,
    name_fault=_name_fault,
    max_compatibility=standard.MAX_COMPATIBILITY,
    duplicate_harm="Lucia refuses the second",
    findings=_findings,
    launch=_launch,
)
