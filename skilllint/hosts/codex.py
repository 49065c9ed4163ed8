"""Codex: needs only a description, and forgives a missing pair of quotes."""

from dataclasses import replace

from skilllint.hosts.standard import length_fault
from skilllint.hosts.target import Target
from skilllint.model.findings import Finding, Severity
from skilllint.skill.header import QUOTE_HELP


def _weigh(problem: Finding) -> Finding:
    """Codex reads the header again, with quotes around each value that holds `: `."""
    forgiven = problem.help == QUOTE_HELP and "`: `" in problem.message
    return replace(problem, severity=Severity.WARNING) if forgiven else problem


TARGET = Target(
    "codex",
    "Codex",
    required=("description",),
    name_fault=length_fault,
    name_is_folder=False,
    weigh=_weigh,
)
