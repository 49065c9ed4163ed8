"""How a host starts a script and gives it its arguments. A host with no way of its own leaves that to a shell."""

import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from skilllint.model.errors import Refusal
from skilllint.model.languages import interpreter_of
from skilllint.model.records import NamedTuple
from skilllint.skill.metadata import schema_for
from skilllint.skill.model import Skill, SkillFile

Arguments = Mapping[str, Any]

INTERPRETERS = {
    ".sh": ("bash",),
    ".py": ("python3",),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts"), ("node",)),
    ".cs": ("dotnet", "run"),
}


class Invocation(NamedTuple):
    skill: Skill
    script: str  # its path in the skill, or the name of an Aetheris entry
    arguments: Arguments
    words: Sequence[str] = ()  # more of them, for a host that passes a command line


class Launch(NamedTuple):
    command: Sequence[str]
    environment: Mapping[str, str] = MappingProxyType({})
    stdin: str = ""
    seconds: float | None = None
    private_copy: Sequence[SkillFile] = ()  # run in a copy of these, not in the skill's folder


def checked_arguments(call: Invocation, arguments: Arguments) -> Arguments:
    if schema := schema_for(call.skill, call.script):
        validate(arguments, schema)
    return arguments


def extension_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def shell_launch(call: Invocation) -> Launch:
    file, path = call.skill.files[call.script], f"./{call.script}"
    named = interpreter_of(file.data)
    if file.executable and (named or file.language == "compiled"):
        starter: tuple[str, ...] | None = ()
    else:
        starter = INTERPRETERS.get(extension_of(path)) or (_shebang(file) if named else None)
    if starter is None:
        raise Refusal(f"`{call.script}` has no shebang, and its extension names no interpreter that we know")
    # Words given by hand stand in for the arguments, so the schema can't be held against them.
    arguments = call.arguments if call.words and not call.arguments else checked_arguments(call, call.arguments)
    return Launch((*starter, path, *as_options(arguments), *call.words))


def _shebang(file: SkillFile) -> tuple[str, ...]:
    return tuple(file.text.partition("\n")[0].removeprefix("#!").strip().split(maxsplit=1))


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
