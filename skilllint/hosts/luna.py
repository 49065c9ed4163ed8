"""L.U.N.A.: never parses the header, takes a skill's description from skill.json, and runs no scripts."""

import json
from collections.abc import Iterator
from typing import Any

from skilllint.hosts.launch import Invocation, Launch
from skilllint.hosts.target import Target, no_fault
from skilllint.model.errors import Refusal
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import replace
from skilllint.skill.body import manifest_positions
from skilllint.skill.model import Skill, SkillFile

_CARD = "skill.json"
_MAX_CHARACTERS = 4000


def _own_card(skill: Skill) -> dict[str, Any] | None:
    """What the skill's own skill.json holds: nothing if there is none, and None if Luna can't use it."""
    try:
        card = json.loads(skill.files[_CARD].data.decode()) if _CARD in skill.files else {}
    except (ValueError, RecursionError):
        return None
    return card if isinstance(card, dict) else None


def _card(skill: Skill) -> Iterator[SkillFile]:
    own = _own_card(skill)
    if own is None or own.get("description"):
        return
    description = skill.header.fields.get("description")
    card = {"id": skill.name, "name": skill.name, "description": "", "permissions": [], "tools": [], **own}
    card["description"] = description.strip() if isinstance(description, str) else ""
    yield SkillFile(_CARD, json.dumps(card, indent=2).encode() + b"\n")


def _weigh(problem: Finding) -> Finding:
    """A broken header can at worst spoil the skill.json that we write from it."""
    return replace(problem, severity=Severity.WARNING)


def _findings(skill: Skill) -> Iterator[Finding]:
    if _own_card(skill) is None:
        message = f"Luna ignores {_CARD}, because it is not a JSON object in UTF-8 without a BOM"
        yield Finding("invalid-header", Severity.ERROR, Span(_CARD), message, "mend it, or let the build write one")
    positions = manifest_positions(skill)
    if (length := len(positions.text)) > _MAX_CHARACTERS:
        span = positions.span(_MAX_CHARACTERS, _MAX_CHARACTERS)
        message = f"Luna cuts {skill.manifest} here, at {_MAX_CHARACTERS:,} of its {length:,} characters"
        yield Finding("truncated-body", Severity.WARNING, span, message, "shorten it, or put what matters first")


def _launch(_: Invocation) -> Launch:
    raise Refusal("Luna runs no scripts")


TARGET = Target(
    "luna",
    "Luna",
    added_files=_card,
    required=(),
    name_fault=no_fault,
    name_is_folder=False,
    max_description=None,
    weigh=_weigh,
    findings=_findings,
    launch=_launch,
)
