"""What passes as plainly valid is valid for jsonschema too."""

import random

from jsonschema import Draft202012Validator

from skilllint.checks.plain_schema import _KEYWORDS, is_plainly_valid

VALUES = [True, None, 0, -1, 1.5, "", "string", "strin", "(", [], ["a"], ["a", "a"], ["null", "array"], [1], [[]], {}]
VALUES += [{"a": {}}, {"a": 1}, [{}], {"type": "string"}, {"type": 1}, [{"type": 1}], {"a": {"type": []}}]


def test_a_plainly_valid_schema_is_valid():
    pick = random.Random(0).choice
    singles = [{keyword: value} for keyword in _KEYWORDS for value in VALUES]
    nested = [{"properties": {"a": pick(singles)}, **pick(singles)} for _ in range(300)]
    plain = list(filter(is_plainly_valid, singles + nested))
    assert 100 < len(plain) < len(singles)
    for schema in plain:
        Draft202012Validator.check_schema(schema)


def test_another_dialect_or_keyword_is_left_to_jsonschema():
    assert is_plainly_valid({"type": "object", "required": ["a"], "properties": {"a": {"enum": ["x"]}}})
    assert not is_plainly_valid({"$schema": "http://json-schema.org/draft-04/schema#"})
    assert not is_plainly_valid({"properties": {"a": {"$ref": "#"}}})
