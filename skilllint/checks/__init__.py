"""Every check. To add one, write it in its family's module, and its text and examples under rules/lint/."""

from skilllint.checks import (
    arguments,
    credentials,
    files,
    grants,
    header,
    hidden_text,
    hosts,
    inputs,
    lucia_runners,
    missing_files,
    network,
    schema,
    secrets,
    settings,
    tiers,
)
from skilllint.checks.subject import Check
from skilllint.skill.model import Skill

_FAMILIES = (
    *(header, settings, schema, files, missing_files, secrets, hidden_text, hosts, lucia_runners),
    *(arguments, credentials, tiers, network, inputs, grants),
)
CHECKS: tuple[Check, ...] = tuple(check for family in _FAMILIES for check in family.CHECKS)


def checks_for(skill: Skill) -> tuple[Check, ...]:
    if not (skill.is_plugin or skill.is_command):
        return CHECKS
    from skilllint.checks import plugins  # few runs meet one

    # The files that a lone command names are the project's.
    for_command = (each for each in _FAMILIES if each is not missing_files)
    families = (plugins, arguments, credentials, tiers, network, grants) if skill.is_plugin else for_command
    return tuple(check for family in families for check in family.CHECKS)
