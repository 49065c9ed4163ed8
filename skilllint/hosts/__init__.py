"""The hosts that a skill can be checked and built for. To add one, write its module and list it here."""

from collections.abc import Mapping

from skilllint.hosts import (
    aetheris,
    agentskills,
    claude,
    claude_code,
    codex,
    copilot,
    gemini,
    lectic,
    lucia,
    luna,
    opencode,
    zeno,
)
from skilllint.hosts.target import LeftOut, Packing, Target
from skilllint.model.suggestions import one_of
from skilllint.skill.metadata import metadata
from skilllint.skill.model import Skill

__all__ = ["TARGETS", "LeftOut", "Packing", "Target", "default_target", "target_named"]

TARGETS: Mapping[str, Target] = {
    host.TARGET.name: host.TARGET
    for host in (
        agentskills,
        lucia,
        lectic,
        luna,
        zeno,
        aetheris,
        claude,
        claude_code,
        codex,
        copilot,
        gemini,
        opencode,
    )
}


def target_named(name: str) -> Target:
    return TARGETS[one_of("target", name, TARGETS)]


def default_target(skill: Skill) -> Target:
    if skill.is_aetheris:
        return aetheris.TARGET
    if skill.is_plugin or skill.is_command:
        return claude_code.TARGET
    names_lucia = any(key.startswith("lucia.") for key in (*metadata(skill), *skill.header.fields))
    return lucia.TARGET if names_lucia else agentskills.TARGET
