"""Recognises a JSON Schema that is plainly valid, which spares most runs the import of jsonschema.

Each test below is at least as strict as the 2020-12 dialect's own for that keyword. Any other keyword, and any doubt,
leaves the schema to jsonschema, which alone says what is wrong.
"""

import re
from collections.abc import Callable

_TYPES = ("array", "boolean", "integer", "null", "number", "object", "string")
_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def is_plainly_valid(schema: object) -> bool:
    if not isinstance(schema, dict):
        return isinstance(schema, bool)
    return all(keyword in _KEYWORDS and _KEYWORDS[keyword](value) for keyword, value in schema.items())


def _are_names(value: object) -> bool:
    return isinstance(value, list) and all(type(name) is str for name in value) and len(set(value)) == len(value)


def _is_type(value: object) -> bool:
    names = value if isinstance(value, list) else [value]
    return bool(names) and _are_names(names) and all(name in _TYPES for name in names)


def _is_pattern(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(re.compile(value))
    except (re.error, OverflowError, RecursionError):
        return False


_TESTS: dict[str, Callable[[object], bool]] = {
    "$schema": lambda value: value == _DIALECT,
    "type": _is_type,
    "required": _are_names,
    "pattern": _is_pattern,
    "default const": lambda _: True,
    "enum examples": lambda value: isinstance(value, list),
    "title description format $comment": lambda value: isinstance(value, str),
    "uniqueItems deprecated": lambda value: isinstance(value, bool),
    "minimum maximum exclusiveMinimum exclusiveMaximum": lambda value: type(value) in (int, float),
    "minLength maxLength minItems maxItems": lambda value: type(value) is int and value >= 0,
    "items additionalProperties not": is_plainly_valid,
    "properties": lambda value: isinstance(value, dict) and all(map(is_plainly_valid, value.values())),
    "anyOf oneOf allOf": lambda value: isinstance(value, list) and bool(value) and all(map(is_plainly_valid, value)),
}
_KEYWORDS = {keyword: test for keywords, test in _TESTS.items() for keyword in keywords.split()}
