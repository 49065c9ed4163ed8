"""The rules themselves, for `rules`, `explain`, SARIF and docs/rules.md."""

import re
import textwrap
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from typing import Any

from skilllint.model.languages import language_of
from skilllint.model.rulebook import Rule
from skilllint.report.terminal import paint, printable_lines

_PREFACE = """\
<!-- Generated from rules/lint/. To update it: skilllint rules --format markdown > docs/rules.md -->

# Rules

An **error** is something that skilllint is sure of, and a **warning** is a prompt to look closer. A **note** is shown
only with `--verbose`. Each rule is listed with its usual severity; its text says when another applies.
[The configuration](configuration.md) can change it, and can select or ignore a rule or a whole family.

The examples are files of a skill named `demo`. Where no SKILL.md is shown, it declares `lucia.tier: read`.
"""
_FENCE_LANGUAGES = {"md": "markdown", "yaml": "yaml", "yml": "yaml", "json": "json"}
_LONGEST_EXAMPLE = 800


def rule_json(rule: Rule) -> dict[str, Any]:
    return {"name": rule.name, "family": rule.family, "severity": rule.severity, "summary": rule.summary}


def explanation_json(rule: Rule) -> dict[str, Any]:
    return {**rule_json(rule), "text": rule.text.strip(), "target": rule.target, "bad": rule.bad, "good": rule.good}


def render_rules(rules: Collection[Rule], *, colour: bool = False) -> str:
    width = max(len(rule.name) for rule in rules)
    lines = []
    for family, members in groupby(rules, key=lambda rule: rule.family):
        lines.append(paint(family, "bold", colour))
        for rule in members:
            lines.append(
                f"  {rule.name:<{width}}  {paint(f'{rule.severity:<7}', rule.severity, colour)}  {rule.summary}"
            )
        lines.append("")
    return "\n".join([*lines, "Run `skilllint explain RULE` for the reasons and examples.\n"])


def render_explanation(rule: Rule, *, colour: bool = False) -> str:
    parts = [f"{paint(f'{rule.severity}[{rule.name}]', rule.severity, colour)}: {rule.summary}", rule.text.strip()]
    for title, path, content in _examples(rule):
        parts += [paint(f"{title} {path}:", "bold", colour), textwrap.indent(content, "    ")]
    return "\n\n".join(parts) + "\n"


def rule_markdown(rule: Rule) -> str:
    parts = [rule.text.strip()]
    for title, path, content in _examples(rule):
        fence = "`" * max([2, *map(len, re.findall("`+", content))]) + "`"
        language = language_of(path, b"") or _FENCE_LANGUAGES.get(path.rpartition(".")[2], "text")
        parts += [f"{title} `{path}`:", f"{fence}{language}\n{content}\n{fence}"]
    return "\n\n".join(parts)


def rules_markdown(rules: Collection[Rule]) -> str:
    rows = (
        f"| [`{rule.name}`](#{rule.name}) | {rule.family} | {rule.severity} | {_cell(rule.summary)} |" for rule in rules
    )
    table = "\n".join(("| Rule | Family | Severity | Summary |", "|---|---|---|---|", *rows))
    sections = (f"## {rule.name}\n\n**{rule.severity}**: {rule.summary}\n\n{rule_markdown(rule)}" for rule in rules)
    return "\n\n".join((_PREFACE.strip(), table, *sections)) + "\n"


def _cell(text: str) -> str:
    return text.replace("|", r"\|")


def _examples(rule: Rule) -> Iterator[tuple[str, str, str]]:
    under = f" under `--target {rule.target}`" if rule.target else ""
    examples: Mapping[str, Mapping[str, str]] = {f"Bad{under}, in": rule.bad, "Good, in": rule.good}
    for title, files in examples.items():
        for path, content in files.items():
            cut = "…" if len(content) > _LONGEST_EXAMPLE else ""
            yield title, path, printable_lines(content[:_LONGEST_EXAMPLE].strip("\n")) + cut
