"""The header of the Agent Skills standard, which most hosts start from."""

import re

from skilllint.model.findings import Finding, Severity
from skilllint.model.records import replace
from skilllint.skill.header import QUOTE_HELP

STANDARD_KEYS = frozenset({"name", "description", "license", "compatibility", "metadata", "allowed-tools"})
MAX_NAME = 64
MAX_COMPATIBILITY = 500


def name_fault(name: str) -> str | None:
    """Completes "the name `x` ..."."""
    if not re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name):
        return "must be lower-case letters and digits, with single hyphens between them"
    return length_fault(name)


def length_fault(name: str) -> str | None:
    return f"has {len(name)} characters; the limit is {MAX_NAME}" if len(name) > MAX_NAME else None


def forgive_colons(problem: Finding) -> Finding:
    """For a host that reads the header again, with quotes around each value that holds `: `."""
    forgiven = problem.help == QUOTE_HELP and "`: `" in problem.message
    return replace(problem, severity=Severity.WARNING) if forgiven else problem
