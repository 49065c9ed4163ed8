"""Holds the arguments that a script reads against those that its host will give it."""

from collections.abc import Iterator

from skilllint.checks.subject import Check, Subject
from skilllint.model.facts import Channel, Input, ScriptFacts
from skilllint.model.findings import Finding, Severity
from skilllint.skill.metadata import SCHEMA_KEY, declared_schema, is_one_schema, schema_for

_CHOSEN_BY_LUCIA = "node"  # names the server, and is taken out before the script runs


def _json_inputs(script: ScriptFacts) -> list[Input]:
    return [each for each in script.inputs if each.channel in (Channel.VARIABLE, Channel.STDIN)]


def unused_argv(subject: Subject) -> Iterator[Finding]:
    for script in subject.facts.scripts if subject.target.name == "lucia" else ():
        argv = next((each for each in script.inputs if each.channel is Channel.ARGV), None)
        if argv and not script.snippet and not _json_inputs(script):
            message = f"{script.path} reads its command line, but Lucia never passes one"
            advice = "read the arguments as one JSON object from `LUCIA_SKILL_ARGS` or standard input"
            yield Finding("unused-argv", Severity.WARNING, argv.span, message, advice)


def schema_mismatch(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    scripts = [script for script in subject.facts.scripts if not script.snippet]
    for script in scripts:
        schema = schema_for(skill, script.path)
        if schema is None:
            continue
        declared = schema.get("properties", {})
        for name, read in {each.name: each for each in reversed(_json_inputs(script))}.items():
            if name not in (None, "*", *declared) and not schema.get("additionalProperties"):
                message = (
                    f"the script reads `{name}`, which `{SCHEMA_KEY}` does not declare, so the model won't pass it"
                )
                yield Finding("schema-mismatch", Severity.WARNING, read.span, message, f"add `{name}` to `properties`")
        # One schema may serve several scripts, and then any of them may be the one that reads a property.
        sharing = scripts if is_one_schema(declared_schema(skill)) else [script]
        if script is sharing[0]:
            for name in _never_read(list(declared), sharing):
                message = f"`{SCHEMA_KEY}` declares `{name}`, which no script reads"
                span = skill.value_span("metadata", SCHEMA_KEY)
                yield Finding("schema-mismatch", Severity.WARNING, span, message, "remove it, or read it in the script")


def _never_read(declared: list[str], scripts: list[ScriptFacts]) -> list[str]:
    """Only where every use of the arguments was followed can we say that one is not read."""
    for script in scripts:
        names = {each.name for each in _json_inputs(script)}
        if script.gaps or "*" in names or names == {None} or (script.inputs and not names):
            return []
    read = {each.name for script in scripts for each in script.inputs}
    return [name for name in declared if name not in read and name != _CHOSEN_BY_LUCIA]


CHECKS: tuple[Check, ...] = (unused_argv, schema_mismatch)
