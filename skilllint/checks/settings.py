"""The `lucia.*` and `skilllint.*` settings. Lucia falls back on a default, silently, for any that it can't read."""

from collections.abc import Iterator
from typing import Any

from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.regexes import regex
from skilllint.model.suggestions import closest
from skilllint.skill.metadata import (
    DOMAIN_KEYS,
    EXECUTIONS,
    HOST_OR_VARIABLE,
    SCHEMA_KEY,
    TIER_KEYS,
    TIERS,
    execution,
    is_setting,
    listed_domains,
    metadata,
)
from skilllint.skill.model import Skill

# The values that a setting takes, and what any other leads to.
_CHOICES = {
    "lucia.tier": (tuple(TIERS), "Lucia silently takes it as `change`"),
    "lucia.execution": (EXECUTIONS, "Lucia silently runs the scripts on a server"),
    "lucia.network": (("none", "bridge"), "Lucia silently gives no network"),
    "skilllint.tier": (tuple(TIERS), "the scripts are held to no tier"),
    "skilllint.network": (("any",), "it has no effect"),
}
_KEYS = (*_CHOICES, *DOMAIN_KEYS, SCHEMA_KEY)
_MAX_DOMAINS = 50
LUCIA_DOMAIN = regex(r"(?:\*\.)?(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]{2,63}")


@skill_md_only
def setting_keys(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    for key, value in skill.header.fields.items():
        if is_setting(key):
            help = f"indent it under `metadata`, as `{_meant_key(key, value) or key}`"
            yield _invalid(skill.key_span(key), f"`{key}` is outside `metadata`, where it has no effect", help)
    for key, value in metadata(skill).items():
        if key in _KEYS or not is_setting(key):
            continue
        span = skill.key_span("metadata", key)
        if meant := _meant_key(key, value):
            yield _invalid(span, f"`{key}` is not a setting, so it has no effect; did you mean `{meant}`?")
        else:
            yield _invalid(
                span, f"`{key}` is not a setting that we know", f"choose from {', '.join(_KEYS)}", Severity.WARNING
            )


def _meant_key(key: str, value: Any) -> str | None:
    """`lucia.tier`, for `lucia.teir` or for a `tier` nested in `lucia`."""
    nested = key.isalpha() and isinstance(value, dict) and value
    return closest(f"{key}.{next(iter(value))}" if nested else key, _KEYS, cutoff=0.8)


@skill_md_only
def setting_values(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    for key, (choices, harm) in _CHOICES.items():
        if key in metadata(skill) and (value := metadata(skill)[key]) not in choices:
            meant = closest(value, choices) if isinstance(value, str) else None
            given = f"`{value}`" if isinstance(value, str) else "empty" if value is None else "not a word"
            message = f"`{key}` is {given}, so {harm}" + (f"; did you mean `{meant}`?" if meant else "")
            yield _invalid(skill.value_span("metadata", key), message, f"choose from {', '.join(choices)}")
    tiers = [tier for key in TIER_KEYS if (tier := skill.header.setting(key)) in TIERS]
    if len(set(tiers)) > 1:
        message = f"`skilllint.tier` is `{tiers[1]}`, but `lucia.tier` is `{tiers[0]}`, and that one counts"
        yield _invalid(skill.value_span("metadata", "skilllint.tier"), message, "remove one", Severity.WARNING)
    if skill.header.setting("lucia.network") == "bridge" and execution(skill) != "spark":
        message, help = "`lucia.network` has an effect only on the Spark", "remove it, or set `lucia.execution: spark`"
        yield _invalid(skill.value_span("metadata", "lucia.network"), message, help, Severity.WARNING)


@skill_md_only
def domains(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    for key, pattern in zip(DOMAIN_KEYS, (LUCIA_DOMAIN, HOST_OR_VARIABLE), strict=True):
        span = skill.value_span("metadata", key)
        if not isinstance(metadata(skill).get(key), str | None):
            yield _invalid(
                span, f"`{key}` is not text, so it lists no host", "write the names with commas between them"
            )
        for name in listed_domains(skill, key):
            if not pattern.fullmatch(name):
                local = HOST_OR_VARIABLE.fullmatch(name)
                help = "list it in `skilllint.allowed-domains`" if local else "leave out the scheme, port and path"
                yield _invalid(span, f"`{name}` in `{key}` is not a host name such as `api.example.com`", help)
    yield from _lucia_domains(skill)


def _lucia_domains(skill: Skill) -> Iterator[Finding]:
    names, span = listed_domains(skill, "lucia.allowed-domains"), skill.value_span("metadata", "lucia.allowed-domains")
    if len(names) > _MAX_DOMAINS:
        yield _invalid(span, f"`lucia.allowed-domains` has {len(names)} names; Lucia takes at most {_MAX_DOMAINS}")
    if execution(skill) == "sandbox" and (wild := next((name for name in names if name.startswith("*.")), None)):
        message = f"Lucia takes `{wild}`, but by its source the sandbox matches only exact hosts"
        yield Finding("wildcard-domain", Severity.NOTE, span, message, "list each host")


def _invalid(span: Span, message: str, help: str = "", severity: Severity = Severity.ERROR) -> Finding:
    return Finding("invalid-setting", severity, span, message, help)


CHECKS: tuple[Check, ...] = (setting_keys, setting_values, domains)
