"""What a header's `metadata` declares, read as the hosts read it. Faults in it are the checks' business."""

import json
import re
from typing import Any

from skilllint.model.findings import Span
from skilllint.model.regexes import regex
from skilllint.model.tiers import Tier
from skilllint.skill.model import Skill

UNDECLARED = "undeclared"  # in place of a tier's label
TIERS = {tier.label: tier for tier in Tier}
TIER_KEYS = ("lucia.tier", "skilllint.tier")
DOMAIN_KEYS = ("lucia.allowed-domains", "skilllint.allowed-domains")
EXECUTIONS = ("node", "spark", "sandbox")
SCHEMA_KEY = "parameters_schema"
HOST = regex(r"(?:\*\.)?[\w.-]+|\[?[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*\]?")  # a name or an address
HOST_OR_VARIABLE = regex(rf"{HOST.pattern}|\$[A-Za-z_]\w*")  # `$NAME`, for a host that the environment gives

_SETTING = regex(r"(?:lucia|skill+int)(?:[._ -].*)?|parameters?[_-]?schema", re.IGNORECASE)


def is_setting(key: str) -> bool:
    """Whether a key is meant as one of these settings, however it is spelt."""
    return bool(_SETTING.fullmatch(key))


def metadata(skill: Skill) -> dict[str, Any]:
    entries = skill.header.fields.get("metadata")
    return entries if isinstance(entries, dict) else {}


def declared_tier(skill: Skill) -> Tier | None:
    key = _tier_key(skill)
    return TIERS[metadata(skill)[key]] if key else None


def tier_span(skill: Skill) -> Span | None:
    key = _tier_key(skill)
    return skill.value_span("metadata", key) if key else None


def _tier_key(skill: Skill) -> str | None:
    return next((key for key in TIER_KEYS if skill.header.setting(key) in TIERS), None)


def execution(skill: Skill) -> str:
    """Where Lucia runs the scripts."""
    place = skill.header.setting("lucia.execution")
    return place if place in EXECUTIONS else "node"


def listed_domains(skill: Skill, key: str) -> tuple[str, ...]:
    names = (_domain(name.strip()) for name in (skill.header.setting(key) or "").split(","))
    return tuple(dict.fromkeys(name for name in names if name))


def _domain(written: str) -> str:
    """A host's name has no case, but a variable's has."""
    return re.sub(r"\$\{(\w+)\}", r"$\1", written) if written.startswith("$") else written.lower()


def allowed_domains(skill: Skill) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for key in DOMAIN_KEYS for name in listed_domains(skill, key)))


def any_network(skill: Skill) -> bool:
    return skill.header.setting("skilllint.network") == "any"


def declared_schema(skill: Skill) -> Any:
    """`parameters_schema` as data. Raises ValueError or RecursionError if it is text that isn't JSON."""
    declared = metadata(skill).get(SCHEMA_KEY)
    return json.loads(declared, parse_constant=_refuse_constant) if isinstance(declared, str) else declared


def _refuse_constant(word: str) -> None:
    raise ValueError(f"{word} is not a JSON value")


def is_one_schema(declared: dict[str, Any]) -> bool:
    """Whether this is a schema for every script, as opposed to a map from a script's path to its own."""
    return not {"type", "properties", "required"}.isdisjoint(declared)


def script_of(key: str) -> str:
    """The path that a key of such a map stands for."""
    return key.replace("\\", "/").lstrip("./")


def schema_for(skill: Skill, script_path: str) -> dict[str, Any] | None:
    """The schema declared for a script, if it is of a shape that Lucia would use."""
    try:
        schema = declared_schema(skill)
    except (ValueError, RecursionError):
        return None
    if isinstance(schema, dict) and not is_one_schema(schema):
        schema = {script_of(key): value for key, value in schema.items()}.get(script_path)
    return None if shape_fault(schema) else schema


def shape_fault(schema: Any) -> str | None:
    if not isinstance(schema, dict) or schema.get("type") != "object":
        return 'must be a JSON Schema with `"type": "object"`'
    if not isinstance(schema.get("properties", {}), dict):
        return "must have an object as its `properties`"
    required = schema.get("required", [])
    if not isinstance(required, list) or not all(isinstance(name, str) for name in required):
        return "must have a list of names as its `required`"
    return None


def tier_label(skill: Skill) -> str:
    tier = declared_tier(skill)
    return UNDECLARED if tier is None else tier.label
