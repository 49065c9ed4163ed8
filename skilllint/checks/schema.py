"""`parameters_schema`: one JSON Schema or a map of them, as a YAML mapping or as JSON text."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from skilllint.checks.plain_schema import is_plainly_valid
from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.hosts import lucia
from skilllint.model.findings import Finding, Severity
from skilllint.model.regexes import regex
from skilllint.skill.header import Keys
from skilllint.skill.limits import KIB
from skilllint.skill.metadata import SCHEMA_KEY, declared_schema, is_one_schema, metadata, script_of, shape_fault
from skilllint.skill.model import Skill

_MAX_CHARACTERS = 16 * KIB
_MAX_DEPTH = 32
_NOT_IN_PYTHON = regex(r"\\[pPk][{<]|\(\?<[^=!]|\\u\{|\\c[A-Z]")  # sound in the dialect that schemas use
_DATA_KEYWORDS = frozenset({"default", "const", "enum", "examples"})


@skill_md_only
def parameters_schema(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    written = metadata(skill).get(SCHEMA_KEY)
    if written is None:
        return
    if isinstance(written, str) and len(written) > _MAX_CHARACTERS:
        yield _invalid(skill, (), f"has {len(written):,} characters; the limit is 16 KiB", "shorten it")
        return
    try:
        declared = declared_schema(skill)
        too_deep = any(len(keys) >= _MAX_DEPTH for keys, _ in _containers(declared))
    except RecursionError:
        too_deep = True
    except ValueError as error:
        yield _invalid(skill, (), f"is not valid JSON: {error}", "write JSON text, or a YAML mapping")
        return
    if too_deep:
        yield _invalid(skill, (), f"is nested more than {_MAX_DEPTH} levels deep", "flatten it")
    elif isinstance(declared, dict) and declared and not is_one_schema(declared):
        yield from _each_script(subject, declared)
    else:
        yield from _one_schema(subject, (), declared)


def _each_script(subject: Subject, schemas: dict[str, Any]) -> Iterator[Finding]:
    skill = subject.skill
    for key, schema in schemas.items():
        if (file := skill.files.get(script_of(key))) and file.language:
            yield from _one_schema(subject, (key,), schema)
        else:
            help = 'give a script\'s path, such as `scripts/check.py`, or one schema with `"type": "object"`'
            yield _invalid(skill, (key,), "is not a script of this skill", help)


def _one_schema(subject: Subject, keys: Keys, schema: Any) -> Iterator[Finding]:
    skill = subject.skill
    if fault := shape_fault(schema):
        yield _invalid(skill, keys, fault, "a script's arguments are always one JSON object")
        return
    for inner, fault in (*_keyword_faults(schema), *_reference_faults(schema)):
        yield _invalid(skill, (*keys, *inner), fault)
    if subject.target.name == lucia.TARGET.name and not isinstance(metadata(skill)[SCHEMA_KEY], str):
        for inner, part in _subschemas(schema):
            if isinstance(choices := part.get("enum"), list) and any(isinstance(one, int | float) for one in choices):
                fault = "is read by Lucia as a list of strings, because the schema is a YAML mapping"
                yield _invalid(skill, (*keys, *inner, "enum"), fault, "write the schema as JSON text", Severity.WARNING)


def _keyword_faults(schema: dict[str, Any]) -> Iterator[tuple[Keys, str]]:
    """Where the schema breaks the schema of schemas, which jsonschema ships. Nothing is fetched."""
    if is_plainly_valid(schema):
        return
    from jsonschema import Draft202012Validator, FormatChecker
    from jsonschema.exceptions import best_match
    from jsonschema.validators import validator_for

    try:
        dialect = validator_for({"$schema": str(schema.get("$schema"))}, default=Draft202012Validator)
    except ValueError:
        yield ("$schema",), "is not an address"
        return
    formats = FormatChecker(())
    formats.checks("regex", raises=(re.error, OverflowError, RecursionError))(_is_pattern)
    found = dialect(dialect.META_SCHEMA, format_checker=formats).iter_errors(schema)
    # Of several forms that a keyword may take, the first is the usual one, and says best what is wrong.
    errors = (match.context[0] if match.context else match for match in (best_match([error]) for error in found))
    yield from {tuple(error.absolute_path): f"is not valid: {error.message[:200]}" for error in errors}.items()


def _is_pattern(pattern: object) -> bool:
    return not isinstance(pattern, str) or bool(_NOT_IN_PYTHON.search(pattern) or re.compile(pattern))


def _reference_faults(schema: dict[str, Any]) -> Iterator[tuple[Keys, str]]:
    references = {keys: part["$ref"] for keys, part in _subschemas(schema) if isinstance(part.get("$ref"), str)}
    places = {_pointer(keys): keys for keys, _ in _containers(schema)}
    places |= {f"#{part['$anchor']}": keys for keys, part in _subschemas(schema) if "$anchor" in part}
    for keys, reference in references.items():
        if not reference.startswith("#"):
            yield (*keys, "$ref"), f"points outside the schema, to `{reference}`, which is never fetched"
        elif unquote(reference) not in places:
            yield (*keys, "$ref"), f"points to `{reference}`, which doesn't exist"
        else:
            at = places.get(unquote(reference))
            for _ in range(_MAX_DEPTH):
                at = places.get(unquote(references[at])) if at in references else None
            if at is not None:
                yield (*keys, "$ref"), "leads only to other references, round in a loop"


def _pointer(keys: Keys) -> str:
    return "#" + "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


def _containers(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    if isinstance(value, dict | list):
        yield keys, value
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _containers(child, (*keys, key))


def _subschemas(schema: dict[str, Any]) -> Iterator[tuple[Keys, dict[str, Any]]]:
    for keys, part in _containers(schema):
        keywords = (key for index, key in enumerate(keys) if keys[index - 1 : index] != ("properties",))
        if isinstance(part, dict) and _DATA_KEYWORDS.isdisjoint(keywords):
            yield keys, part


def _invalid(skill: Skill, keys: Keys, fault: str, help: str = "", severity: Severity = Severity.ERROR) -> Finding:
    place = f"`{'.'.join(map(str, keys))}` in " if keys else ""
    span = skill.key_span("metadata", SCHEMA_KEY, *keys)
    return Finding("invalid-parameters-schema", severity, span, f"{place}`{SCHEMA_KEY}` {fault}", help)


CHECKS: tuple[Check, ...] = (parameters_schema,)
