"""Aetheris: no SKILL.md, but a YAML file of command templates, which it fills in unquoted and runs through a shell."""

from collections.abc import Iterator, Mapping
from typing import Any

from skilllint.hosts.launch import Invocation, Launch, validate
from skilllint.hosts.target import Target
from skilllint.model.findings import Finding, Severity, Span, Step
from skilllint.model.suggestions import unknown
from skilllint.skill.aetheris import PLACEHOLDER, AetherisEntry, AetherisParameter, entries
from skilllint.skill.body import manifest_positions
from skilllint.skill.header import Keys
from skilllint.skill.model import Skill

_BUILT_IN = ("read_file", "write_file", "search_files", "execute_command")

_ENTRY = {"name": str, "description": str, "command": str, "requires_confirmation": bool, "parameters": list}
_PARAMETER = {"name": str, "type": str, "description": str, "required": bool, "default": object, "enum": list}
_KINDS = {str: "text", bool: "`true` or `false`", list: "a list"}
_TYPES = {"string": (str,), "integer": (int,), "number": (int, float), "boolean": (bool,)}


def _findings(skill: Skill) -> Iterator[Finding]:
    if not skill.is_aetheris:
        return
    listed = skill.header.fields.get("skills")
    if not isinstance(listed, list):
        if not skill.header.problems:
            yield _error("invalid-header", skill.key_span("skills"), "`skills` must be a list", "start each with `- `")
        return
    for index, fields in enumerate(listed):
        yield from _shape(skill, ("skills", index), fields, _ENTRY, required=("name", "command"))
        parameters = fields.get("parameters") if isinstance(fields, dict) else None
        for number, parameter in enumerate(parameters if isinstance(parameters, list) else ()):
            yield from _shape(skill, ("skills", index, "parameters", number), parameter, _PARAMETER, required=("name",))
    yield from _duplicates(skill, entries(skill), "Aetheris keeps only the last")
    for entry in entries(skill):
        if entry.name in _BUILT_IN:
            message = f"`{entry.name}` replaces the built-in skill of that name"
            yield _error("duplicate-name", skill.value_span(*entry.keys, "name"), message, "choose another name")
        yield from _duplicates(skill, entry.parameters, "one placeholder can't stand for both")
        yield from _placeholders(skill, entry)
        for parameter in entry.parameters:
            yield from _values(skill, parameter)


def _shape(
    skill: Skill, keys: Keys, fields: Any, kinds: Mapping[str, type], required: tuple[str, ...]
) -> Iterator[Finding]:
    if not isinstance(fields, dict):
        yield _error("invalid-header", skill.value_span(*keys), "this item is not a mapping", "write `- name: ...`")
        return
    for key in required:
        if fields.get(key) in (None, ""):
            rule = "invalid-name" if key == "name" else "invalid-header"
            yield _error(rule, skill.key_span(*keys, key), f"this item has no `{key}`", f"add `{key}`")
    for key, value in fields.items():
        if key not in kinds:
            yield Finding("unknown-key", Severity.WARNING, skill.key_span(*keys, key), unknown("key", key, kinds))
        elif not isinstance(value, kinds[key]) and (value is not None or key == "parameters"):
            message = f"`{key}` must be {_KINDS[kinds[key]]}"
            yield _error("invalid-header", skill.value_span(*keys, key), message, "quote it" * (kinds[key] is str))


def _duplicates(
    skill: Skill, items: tuple[AetherisEntry, ...] | tuple[AetherisParameter, ...], harm: str
) -> Iterator[Finding]:
    first: dict[str, Span] = {}
    for item in items:
        span = skill.value_span(*item.keys, "name")
        if item.name in first:
            trace = (Step(span.path, first[item.name].line, "first used here"),)
            message = f"the name `{item.name}` is used twice; {harm}"
            yield Finding("duplicate-name", Severity.ERROR, span, message, "rename one of them", trace)
        elif item.name:
            first[item.name] = span


def _placeholders(skill: Skill, entry: AetherisEntry) -> Iterator[Finding]:
    used = dict.fromkeys(PLACEHOLDER.findall(entry.command))
    declared = {parameter.name for parameter in entry.parameters}
    for name in (name for name in used if name not in declared):
        message = f"`{{{name}}}` is not a parameter, so Aetheris stops with `Missing arguments`"
        help = f"write `${name}`" if f"${{{name}}}" in entry.command else "declare it under `parameters`"
        yield _error("undeclared-parameter", _place(skill, entry, f"{{{name}}}"), message, help)
    for parameter in entry.parameters:
        span = skill.value_span(*parameter.keys, "name")
        if parameter.name and entry.command and f"{{{parameter.name}}}" not in entry.command:
            message = f"the command has no `{{{parameter.name}}}`"
            yield Finding("unused-parameter", Severity.WARNING, span, message, "use the parameter, or remove it")


def _place(skill: Skill, entry: AetherisEntry, text: str) -> Span:
    positions, command = manifest_positions(skill), skill.value_span(*entry.keys, "command")
    at = positions.written(command).find(text)
    start = positions.offset(command.line, command.column) + at
    return positions.span(start, start + len(text)) if at >= 0 else command


def _values(skill: Skill, parameter: AetherisParameter) -> Iterator[Finding]:
    if parameter.type not in _TYPES:
        message = unknown("type", parameter.type, _TYPES)
        yield _error("invalid-header", skill.value_span(*parameter.keys, "type"), message, "")
        return
    default, span = parameter.default, skill.value_span(*parameter.keys, "default")
    is_typed = (*parameter.keys, "type") in skill.header.key_spans
    if default is not None and is_typed and type(default) not in _TYPES[parameter.type]:
        message = f"the default of `{parameter.name}` is not of its type, {parameter.type}"
        yield _error("invalid-default", span, message, "change the default or the type")
    elif default is not None and parameter.enum and default not in parameter.enum:
        message = f"the default of `{parameter.name}` is not in its `enum`"
        yield _error("invalid-default", span, message, f"use one of {', '.join(map(str, parameter.enum))}")
    if parameter.type != "boolean" and any(isinstance(choice, bool) for choice in parameter.enum):
        message = "YAML reads a choice such as `on` or `no` as a boolean, so the command gets `True` or `False`"
        span = skill.value_span(*parameter.keys, "enum")
        yield Finding("invalid-header", Severity.WARNING, span, message, "quote the choices")


def _error(rule: str, span: Span, message: str, help: str) -> Finding:
    return Finding(rule, Severity.ERROR, span, message, help)


def _launch(call: Invocation) -> Launch:
    entry = {entry.name: entry for entry in entries(call.skill)}[call.script]
    schema = {
        "properties": {each.name: {"enum": list(each.enum)} if each.enum else {} for each in entry.parameters},
        "required": sorted(
            {*PLACEHOLDER.findall(entry.command), *(each.name for each in entry.parameters if each.required)}
        ),
    }
    validate(call.arguments, schema)
    # As Aetheris does: no defaults, no quoting, and through a shell.
    return Launch(("sh", "-c", PLACEHOLDER.sub(lambda found: str(call.arguments[found[1]]), entry.command)), seconds=60)


TARGET = Target(
    "aetheris",
    "Aetheris",
    runs_unasked=True,
    findings=_findings,
    launch=_launch,
)
