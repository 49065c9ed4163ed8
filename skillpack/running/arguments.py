"""The arguments of a run: read, held against the schema, and spelt as a command line."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from skilllint.model.errors import Refusal, SkillError

Arguments = Mapping[str, Any]


def read_arguments(text: str) -> Arguments:
    try:
        arguments = json.loads(text)
        json.dumps(arguments, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise SkillError(f"--args is not JSON: {error}") from error
    if not isinstance(arguments, dict):
        raise SkillError('--args must be a JSON object, such as \'{"pool": "tank"}\'')
    return arguments


def validate(arguments: Arguments, schema: Mapping[str, Any]) -> None:
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        validator = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
        validator.check_schema(dict(schema))
        # With a registry of its own, a `$ref` is never fetched.
        errors = list(validator(schema, registry=Registry()).iter_errors(arguments))
    except jsonschema.SchemaError as error:
        raise Refusal(f"the skill's parameters_schema is not valid: {error.message}") from error
    except (Unresolvable, RecursionError) as error:
        raise Refusal(f"the skill's parameters_schema has a `$ref` that can't be followed: {error}") from error
    if errors:
        faults = sorted(": ".join((*map(str, error.absolute_path), error.message)) for error in errors)
        raise Refusal(f"the arguments don't fit the schema: {'; '.join(faults)}")


def as_options(arguments: Arguments) -> Iterator[str]:
    """`--name value`. True is a bare flag, false and null are left out, and a list repeats the option."""
    for name, given in arguments.items():
        for value in given if isinstance(given, list) else [given]:
            text = value if isinstance(value, str) else json.dumps(value)
            if value is True:
                yield f"--{name}"
            elif text.startswith("-"):
                yield f"--{name}={text}"
            elif value is not False and value is not None:
                yield from (f"--{name}", text)
