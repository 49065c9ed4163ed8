"""The header's standard keys, held against what the target accepts."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache

from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.hosts import TARGETS, Target
from skilllint.hosts.standard import MAX_NAME
from skilllint.model.data import RULES
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.suggestions import closest
from skilllint.skill.body import manifest_positions
from skilllint.skill.header import QUOTE_HELP
from skilllint.skill.metadata import is_setting
from skilllint.skill.model import MANIFEST, Skill
from skilllint.skill.paths import path_fault
from skilllint.skill.positions import line_around

_KNOWN_KEYS = frozenset().union(*(target.keys for target in TARGETS.values()))
_TEXT_KEYS = ("license", "compatibility")
_CATALOGUE_KEYS = 2  # so many keys that describe make a header an entry of a catalogue


@skill_md_only
def misnamed_manifest(subject: Subject) -> Iterator[Finding]:
    if (written := subject.skill.manifest) != MANIFEST and not subject.skill.is_command:
        message = f"hosts look for `{MANIFEST}` exactly, so they pass over `{written}`"
        yield Finding("misnamed-manifest", Severity.ERROR, Span(written), message, f"rename it to `{MANIFEST}`")


def readable_header(subject: Subject) -> Iterator[Finding]:
    skill, target = subject.skill, subject.target
    yield from map(target.weigh, skill.header.problems)
    if target.required and not skill.is_aetheris and not _has_header(skill) and not _is_broken(skill):
        help = "start it with `name` and `description` between two `---` lines"
        yield Finding("invalid-header", Severity.ERROR, Span(skill.manifest), f"{skill.manifest} has no header", help)


@skill_md_only
def name(subject: Subject) -> Iterator[Finding]:
    skill, target = subject.skill, subject.target
    written, span, wanted = skill.header.fields.get("name"), skill.value_span("name"), _right_name(skill, target)
    help = f"write `name: {wanted}`" if wanted else "choose another name"
    if fault := _text_fault(skill, target, "name"):
        yield Finding("invalid-name", Severity.ERROR, span, fault, help, wanted=wanted)
    elif not isinstance(written, str) or not written:
        return
    elif fault := target.name_fault(written) or _unfit_for_folder(written):
        yield Finding("invalid-name", Severity.ERROR, span, f"the name `{written}` {fault}", help, wanted=wanted)
    elif target.name_is_folder and skill.folder_name not in (None, written):
        message = f"the name is `{written}`, but the folder is `{skill.folder_name}`"
        wanted = wanted if wanted == skill.folder_name else ""
        help = f"rename the folder to `{written}`" + (wanted and f", or write `name: {wanted}`")
        yield Finding("name-mismatch", Severity.ERROR, span, message, help, wanted=wanted)


def _unfit_for_folder(name: str) -> str | None:
    return "can't be a folder's name" if "/" in name or path_fault(name) else None


def _right_name(skill: Skill, target: Target) -> str:
    """A name that would pass, if one suggests itself."""
    candidates = [skill.folder_name or ""]
    if not (target.name_is_folder and skill.folder_name):
        candidates.insert(0, re.sub(r"[^a-z0-9]+", "-", skill.name.lower())[:MAX_NAME].strip("-"))
    return next((name for name in candidates if name and not target.name_fault(name)), "")


@skill_md_only
def description(subject: Subject) -> Iterator[Finding]:
    skill, target = subject.skill, subject.target
    written, span = skill.header.fields.get("description"), skill.value_span("description")
    if fault := _text_fault(skill, target, "description"):
        help = "say in a sentence what the skill does and when to use it"
        yield Finding("invalid-description", Severity.ERROR, span, fault, help)
    elif isinstance(written, str) and target.max_description and len(written.strip()) > target.max_description:
        message = f"the description has {len(written.strip()):,} characters; the limit is {target.max_description:,}"
        yield Finding("invalid-description", Severity.ERROR, span, message, "move the details into the body")


def _text_fault(skill: Skill, target: Target, key: str) -> str | None:
    """Why a key that must hold text doesn't."""
    fields = skill.header.fields
    value = fields.get(key)
    if value is not None and not isinstance(value, str):
        kind = {list: "a list", dict: "a mapping", bool: "true or false"}.get(type(value), "a number")
        return f"YAML reads the {key} as {kind}, not as text; it needs quotes"
    if key not in target.required or (value or "").strip():
        return None
    if key in fields:
        return f"the {key} is empty"
    return f"the header has no `{key}`" if _has_header(skill) and not _is_broken(skill) else None


@skill_md_only
def optional_keys(subject: Subject) -> Iterator[Finding]:
    skill, limit = subject.skill, subject.target.max_compatibility
    fields = skill.header.fields
    for key in _TEXT_KEYS:
        if isinstance(fields.get(key), dict | list):
            yield Finding("invalid-header", Severity.WARNING, skill.value_span(key), f"`{key}` should be one string")
    if limit and isinstance(text := fields.get("compatibility"), str) and len(text.strip()) > limit:
        message = f"`compatibility` has {len(text.strip()):,} characters; the limit is {limit}"
        yield Finding("invalid-header", Severity.ERROR, skill.value_span("compatibility"), message, "shorten it")
    unreadable = any(problem.span == skill.value_span("metadata") for problem in skill.header.problems)
    if not isinstance(fields.get("metadata"), dict | None) and not unreadable:
        message, help = "`metadata` is not a mapping, so no setting in it counts", "write indented `key: value` lines"
        yield Finding("invalid-header", Severity.ERROR, skill.value_span("metadata"), message, help)


@skill_md_only
def other_keys(subject: Subject) -> Iterator[Finding]:
    skill, target = subject.skill, subject.target
    allowed = target.keys if target.refuses_other_keys else _KNOWN_KEYS
    # A setting out of place is an invalid-setting.
    others = [key for key in skill.header.fields if key not in allowed and not is_setting(key)]
    is_catalogued = sum(_only_describes(key, False) for key in others) >= _CATALOGUE_KEYS
    for key in others:
        meant, span = closest(key, allowed, cutoff=0.8), skill.key_span(key)
        help = f"did you mean `{meant}`?" if meant else "move it under `metadata`, or remove it"
        if target.refuses_other_keys:
            yield Finding("invalid-header", Severity.ERROR, span, f"{target.title} refuses the key `{key}`", help)
        else:
            asks_nothing = skill.header.fields[key] in (None, "", "none", [], {})
            is_harmless = asks_nothing or _only_describes(key, is_catalogued)
            severity = Severity.NOTE if is_harmless and not meant else Severity.WARNING
            yield Finding("unknown-key", severity, span, f"no host that we know reads the key `{key}`", help)


def _only_describes(key: str, is_catalogued: bool) -> bool:
    """In a header that is an entry of its author's catalogue, a key of neither kind is one more of its fields."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", key)]
    if words[:1] == ["related"]:  # whatever follows is only pointed at
        return True
    describes = is_catalogued or not _key_words()["describing"].isdisjoint(words)
    return describes and _key_words()["behaving"].isdisjoint(words)


@cache
def _key_words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads((RULES / "keys.toml").read_text(encoding="utf-8"))
    return {kind: frozenset(words.split()) for kind, words in lists.items()}


@skill_md_only
def truncated_value(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    positions = manifest_positions(skill)
    for key, value in skill.header.fields.items():
        span = skill.value_span(key)
        start, end = positions.offset(span.line, span.column), positions.offset(span.end_line, span.end_column)
        rest = positions.text[end : line_around(positions.text, end)[1]].rstrip()
        comment = rest.lstrip()
        if not isinstance(value, str) or not comment.startswith("#") or positions.text[start] in "'\"|>*&":
            continue
        # `# ` starts an honest comment, but a description is prose, and few people annotate prose.
        if "skilllint:" not in comment and (key == "description" or comment[1:2].strip()):
            message = f"YAML takes ` #` for a comment, and drops `{comment[:60]}` from `{key}`"
            whole = positions.span(start, end + len(rest))
            yield Finding("truncated-value", Severity.WARNING, whole, message, QUOTE_HELP)


def _has_header(skill: Skill) -> bool:
    return skill.header.body_line > 1


def _is_broken(skill: Skill) -> bool:
    """Whether a key may be missing only because of a fault that is already reported."""
    return bool(skill.header.problems) or any(file.path == skill.manifest for file in skill.unread)


CHECKS: tuple[Check, ...] = (
    misnamed_manifest,
    readable_header,
    name,
    description,
    optional_keys,
    other_keys,
    truncated_value,
)
