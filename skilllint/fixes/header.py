"""Fixes to the header. Each changes one value, and is read back to see that it changed no other."""

from collections.abc import Iterator, Sequence
from typing import Any

from skilllint.checks.settings import domains
from skilllint.checks.subject import Subject
from skilllint.fixes.patching import with_patch
from skilllint.hosts import default_target
from skilllint.model.edits import Edit, Patch, insert
from skilllint.model.facts import Facts
from skilllint.model.findings import Finding
from skilllint.model.regexes import regex
from skilllint.model.tiers import Tier
from skilllint.skill.body import manifest_positions
from skilllint.skill.header import QUOTE_HELP, Keys
from skilllint.skill.metadata import DOMAIN_KEYS, HOST_OR_VARIABLE, TIER_KEYS, TIERS, listed_domains, metadata
from skilllint.skill.model import Skill
from skilllint.skill.positions import line_around

_HOST = regex(r"\$?[\w.:-]+")


def quote_value(skill: Skill, finding: Finding) -> Patch | None:
    if finding.help != QUOTE_HELP or finding.span.path != skill.manifest:  # a plugin's command has its own header
        return None
    positions = manifest_positions(skill)
    value = positions.written(finding.span)
    start = positions.offset(finding.span.line, finding.span.column)
    if value.startswith(("'", '"', "[", "{")) and "\n" in value:
        return None  # more likely a slip inside a structure than text
    if '"' not in value and "\\" not in value:
        edits = [insert(start, '"'), insert(start + len(value), '"')]
    elif "'" in value and "\n" not in value:
        # Lucia's loader decodes no escapes, and a block needs none.
        line = positions.text[line_around(positions.text, start)[0] : start]
        edits = [insert(start, ">-\n  " + " " * (len(line) - len(line.lstrip(" -"))))]
    else:
        inner = (start + offset for offset, char in enumerate(value) if char == "'")
        edits = [insert(offset, "'") for offset in (start, *inner, start + len(value))]
    patch = Patch(skill.manifest, tuple(edits))
    # In YAML that is broken in other ways the blame can fall on a sound value, and quotes then cure nothing.
    before, after = skill.header, with_patch(skill, patch).header
    cured = finding.rule == "truncated-value" or len(after.problems) < len(before.problems)
    return patch if cured and after.key_spans.keys() == before.key_spans.keys() else None


def raise_tier(skill: Skill, finding: Finding) -> Patch | None:
    needed = TIERS.get(finding.wanted)
    if needed is None:
        return None
    declared = {key: TIERS.get(str(metadata(skill)[key]).lower()) for key in TIER_KEYS if key in metadata(skill)}
    too_low = [key for key, tier in declared.items() if tier is not None and tier < needed]
    if not too_low:
        # Then the tier is high enough by now, or is the `change` that Lucia assumes for want of its own key.
        for_lucia = default_target(skill).name == "lucia" or not declared
        if not for_lucia or needed is not Tier.DESTRUCTIVE or declared.get("lucia.tier") is not None:
            return None
    patches = [_setting(skill, ("metadata", key), needed.label) for key in too_low or ["lucia.tier"]]
    edits = tuple(edit for patch in patches if patch for edit in patch.edits)
    return Patch(skill.manifest, edits) if all(patches) else None


def list_host(skill: Skill, finding: Finding) -> Patch | None:
    """Add the host to the first list that takes it. Lucia's has no room for an address or a name without a dot."""
    for key in _host_lists(skill, finding) if _HOST.fullmatch(finding.wanted) else ():
        listed = metadata(skill).get(key) or ""
        if not isinstance(listed, str) or finding.wanted in listed_domains(skill, key):
            return None
        patch = _setting(skill, ("metadata", key), ", ".join(filter(None, (listed.strip(", \n"), finding.wanted))))
        if patch and _list_faults(with_patch(skill, patch)) <= _list_faults(skill):
            return patch
    return None


def with_setting(skill: Skill, key: str, value: str) -> Skill | None:
    patch = _setting(skill, ("metadata", key), value)
    return with_patch(skill, patch) if patch else None


def with_hosts(skill: Skill, hosts: Sequence[str]) -> tuple[Skill, tuple[str, ...]]:
    """The skill with those of the hosts that can be listed, and which they are. Lucia's list would grant access."""
    key = DOMAIN_KEYS[1]
    listed, hosts = metadata(skill).get(key) or "", tuple(filter(HOST_OR_VARIABLE.fullmatch, hosts))
    if not hosts or not isinstance(listed, str):
        return skill, ()
    changed = with_setting(skill, key, ", ".join(filter(None, (listed.strip(", \n"), *hosts))))
    return (changed, hosts) if changed else (skill, ())


def _host_lists(skill: Skill, finding: Finding) -> tuple[str, ...]:
    lucia, neutral = DOMAIN_KEYS
    if finding.rule == "blocked-network":
        return (lucia,)
    prefers_lucia = lucia in metadata(skill) or neutral not in metadata(skill)
    return (lucia, neutral) if prefers_lucia and default_target(skill).name == "lucia" else (neutral,)


def _list_faults(skill: Skill) -> int:
    return sum(1 for _ in domains(Subject(skill, default_target(skill), Facts())))


def correct_name(skill: Skill, finding: Finding) -> Patch | None:
    return _setting(skill, ("name",), finding.wanted) if finding.wanted else None


def _setting(skill: Skill, keys: tuple[str, ...], value: str) -> Patch | None:
    """The first way to write `value` at `keys` that reads back right."""
    if skill.is_aetheris or skill.header.body_line == 1:
        return None
    expected = _with_value(dict(skill.header.fields), keys, value)
    for spelling in (value, f'"{value}"'):
        for edit in _placements(skill, keys, spelling):
            patch = Patch(skill.manifest, (edit,))
            if with_patch(skill, patch).header.fields == expected != skill.header.fields:
                return patch
    return None


def _with_value(fields: Any, keys: tuple[str, ...], value: str) -> Any:
    if not keys:
        return value
    fields = {} if fields is None else fields
    return {**fields, keys[0]: _with_value(fields.get(keys[0]), keys[1:], value)} if isinstance(fields, dict) else None


def _placements(skill: Skill, keys: tuple[str, ...], spelling: str) -> Iterator[Edit]:
    """Edits that may put the value in place."""
    text, spans = manifest_positions(skill).text, skill.header.value_spans
    if keys in spans:
        start, end = _extent(skill, keys)
        if text[start : start + 1] in ('"', "'"):
            yield Edit(start + 1, end - 1, spelling)
        yield Edit(start, end, spelling if start < end else f" {spelling}")
        return
    parent, entry = keys[:-1], f"{keys[-1]}: {spelling}"
    if parent and parent not in spans:
        parent, entry = (), f"{keys[0]}:\n  {entry}"
    if parent not in spans:
        return
    siblings = [span for path, span in skill.header.key_spans.items() if path[:-1] == parent]
    start, end = _extent(skill, parent)
    if start < end and text[start] == "{":
        yield insert(end - 1, f", {entry}" if siblings else entry)
    else:
        indent = " " * (siblings[0].column - 1 if siblings else 2)
        yield insert(line_around(text, end)[1], f"\n{indent}{entry}")


def _extent(skill: Skill, keys: Keys) -> tuple[int, int]:
    span, positions = skill.header.value_spans[keys], manifest_positions(skill)
    return positions.offset(span.line, span.column), positions.offset(span.end_line, span.end_column)
