"""Whether a skill that already exists can do what a call asked for."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skilllint.catalogue.data import Catalogue
from skilllint.model.facts import ScriptFacts
from skilllint.model.holes import is_known
from skilllint.model.tiers import Tier
from skilllint.run.analysis import analyse, analyse_command
from skilllint.skill.metadata import schema_for
from skillpack.drafts.plan import PlainWord, Plan, Stage, as_line
from skillpack.drafts.shapes import stage_shape
from skillpack.sources.library import skills_under


@dataclass(frozen=True)
class ExistingScript:
    """What one script of a skill runs."""

    skill: str
    commands: tuple[tuple[Hashable, tuple[str, ...]], ...]  # each one's shape, and the values in its slots
    changes: frozenset[str]
    parameters: tuple[dict[str, Any], ...]  # their schemas
    text: str


def survey(folders: Iterable[Path], catalogue: Catalogue) -> tuple[set[str], list[ExistingScript]]:
    """The names of the skills under `folders`, and what their scripts can do."""
    names, abilities = set(), []
    for path, skill in skills_under(folders):
        names |= {skill.name, path.name}
        for script in analyse(skill, catalogue).scripts:
            schemas = (schema_for(skill, script.path) or {}).get("properties", {}).values()
            parameters = tuple(schema for schema in schemas if isinstance(schema, dict))
            text = skill.files[script.path].text if script.path in skill.files else ""
            abilities.append(
                ExistingScript(skill.name, tuple(_commands(script, catalogue)), _changes(script), parameters, text)
            )
    return names, abilities


def covering_skill(plan: Plan, abilities: Iterable[ExistingScript], catalogue: Catalogue) -> str | None:
    """A skill with a script that runs each of the plan's commands, takes its values, and changes nothing else."""
    if not all(stage.is_plain for stage in plan):
        return None
    wanted = [stage_shape(_literal(stage.texts), catalogue) for stage in plan if not stage.is_cd]
    for ability in abilities:
        runs_all = all(
            any(
                key == own_key
                and all(_takes(ability, own, slot.value) for own, slot in zip(values, slots, strict=True))
                for own_key, values in ability.commands
            )
            for key, slots in wanted
        )
        same_place = runs_all and all(stage.texts[1] in ability.text for stage in plan if stage.is_cd)
        if same_place and ability.changes <= _changes(analyse_command(as_line(plan), catalogue)):
            return ability.skill
    return None


def _commands(script: ScriptFacts, catalogue: Catalogue) -> Iterator[tuple[Hashable, tuple[str, ...]]]:
    for command in script.commands:
        if command.external and command.texts:
            key, slots = stage_shape(_literal(command.texts), catalogue)
            yield key, tuple(slot.value for slot in slots)


def _literal(texts: Iterable[str]) -> Stage:
    return Stage(tuple(PlainWord(text) for text in texts if text != "--"))


def _changes(script: ScriptFacts) -> frozenset[str]:
    return frozenset(effect.subject for effect in script.effects if effect.tier > Tier.READ)


def _takes(ability: ExistingScript, own: str, value: str) -> bool:
    if is_known(own):
        return own == value
    return not ability.parameters or any(_allows(schema, value) for schema in ability.parameters)


def _allows(schema: dict[str, Any], value: str) -> bool:
    if isinstance(schema.get("enum"), list):
        return value in map(str, schema["enum"])
    if schema.get("type") in ("integer", "number", "boolean"):
        return schema["type"] != "boolean" and value.isdigit()
    try:
        return bool(re.search(str(schema.get("pattern", "")), value))
    except re.error:
        return False
