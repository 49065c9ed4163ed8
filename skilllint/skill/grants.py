"""The rules in `allowed-tools`, split as Claude Code splits them."""

import re
from collections.abc import Iterator

from skilllint.model.findings import Span
from skilllint.model.grants import Grant
from skilllint.model.regexes import regex
from skilllint.skill.model import Skill

GRANTS_KEY = "allowed-tools"

# Commas and white space part the rules, except inside brackets. A bracket that is never closed takes the rest.
_RULE = regex(r"(?:[^\s,(]|\([^)]*\)?)+")


def grants(skill: Skill) -> tuple[Grant, ...]:
    if skill.is_aetheris or GRANTS_KEY not in skill.header.fields:
        return ()
    return tuple(grants_in(skill.header.fields.get(GRANTS_KEY), skill, skill.value_span(GRANTS_KEY)))


def grants_in(value: object, skill: Skill, where: Span) -> Iterator[Grant]:
    """Each rule once, from a string or a list of them that is written at `where`."""
    items = value if isinstance(value, list) else [value]
    rules = dict.fromkeys(rule for item in items if isinstance(item, str) for rule in _RULE.findall(item))
    positions = skill.files[where.path].positions
    start, written = positions.offset(where.line, where.column), positions.written(where)
    for rule in rules:
        if rule.count("(") <= rule.count(")") or rule.endswith(")"):
            found = re.search(rf"(?<![\w(]){re.escape(rule)}(?![\w(])", written)
            yield Grant(rule, positions.span(start + found.start(), start + found.end()) if found else where)
