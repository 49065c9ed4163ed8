"""The entries of an Aetheris file, as its loader sees them. Faults in them are the checks' business."""

from typing import Any

from skilllint.model.records import NamedTuple
from skilllint.model.regexes import regex
from skilllint.skill.header import Keys
from skilllint.skill.model import Skill

PLACEHOLDER = regex(r"\{(\w+)\}")


class AetherisParameter(NamedTuple):
    keys: Keys  # where it lies in the file
    name: str
    type: str
    description: str
    required: bool
    default: Any
    enum: tuple[Any, ...]


class AetherisEntry(NamedTuple):
    keys: Keys
    name: str
    description: str
    command: str
    requires_confirmation: bool
    parameters: tuple[AetherisParameter, ...]


def entries(skill: Skill) -> tuple[AetherisEntry, ...]:
    return tuple(
        AetherisEntry(
            keys,
            _text(fields, "name"),
            _text(fields, "description"),
            _text(fields, "command"),
            bool(fields.get("requires_confirmation")),
            tuple(_parameter(*item) for item in _mappings(fields.get("parameters"), (*keys, "parameters"))),
        )
        for keys, fields in _mappings(skill.header.fields.get("skills"), ("skills",))
    )


def _parameter(keys: Keys, fields: dict[str, Any]) -> AetherisParameter:
    enum = fields.get("enum")
    return AetherisParameter(
        keys,
        _text(fields, "name"),
        _text(fields, "type") or "string",
        _text(fields, "description"),
        bool(fields.get("required")),
        fields.get("default"),
        tuple(enum) if isinstance(enum, list) else (),
    )


def _mappings(items: Any, keys: Keys) -> list[tuple[Keys, dict[str, Any]]]:
    listed = items if isinstance(items, list) else []
    return [((*keys, index), item) for index, item in enumerate(listed) if isinstance(item, dict)]


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""
