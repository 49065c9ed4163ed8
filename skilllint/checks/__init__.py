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

_FAMILIES = (
    *(header, settings, schema, files, missing_files, secrets, hidden_text, hosts, lucia_runners),
    *(arguments, credentials, tiers, network, inputs, grants),
)
CHECKS: tuple[Check, ...] = tuple(check for family in _FAMILIES for check in family.CHECKS)
