"""Each rule's text and examples, read from rules/lint/."""

import tomllib
from collections.abc import Mapping
from functools import cache

from skilllint.model.data import RULES
from skilllint.model.findings import Severity
from skilllint.model.records import NamedTuple

FAMILIES = ("scripts", "header", "files", "hosts", "linter")


class Rule(NamedTuple):
    name: str
    family: str
    severity: Severity  # the usual one
    summary: str
    text: str
    bad: Mapping[str, str]  # files by path, in a skill named `demo`
    good: Mapping[str, str]
    target: str | None = None  # under which the examples are checked


@cache
def rules() -> Mapping[str, Rule]:
    """Every rule by name, family by family."""
    found = [
        Rule(name, **{"bad": {}, "good": {}, **table, "severity": Severity(table["severity"])})
        for file in (RULES / "lint").glob("*.toml")
        for name, table in tomllib.loads(file.read_text(encoding="utf-8")).items()
    ]
    return {rule.name: rule for rule in sorted(found, key=lambda rule: (FAMILIES.index(rule.family), rule.name))}
