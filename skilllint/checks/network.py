"""Holds the hosts that scripts contact against those that the header lists, and those that can be reached."""

from collections.abc import Iterable, Iterator

from skilllint.catalogue.commands import match_command
from skilllint.catalogue.data import Catalogue
from skilllint.checks.samples import is_for_copying
from skilllint.checks.settings import LUCIA_DOMAIN
from skilllint.checks.subject import Check, Subject
from skilllint.model.facts import Effect, EffectKind
from skilllint.model.findings import Finding, Severity
from skilllint.model.records import replace
from skilllint.model.regexes import regex
from skilllint.report.gathering import UNNAMED
from skilllint.skill.metadata import allowed_domains, any_network, declared_tier, execution, listed_domains
from skilllint.skill.model import MANIFEST

_LOOPBACK = regex(r"(?:[\w.-]+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[?::1\]?")
_BUILT_IN = Catalogue()  # one for all, as it keeps the entries that it has prepared


def _is_listed(host: str | None, names: Iterable[str]) -> bool:
    return host is not None and any(
        host.endswith(name[1:]) if name.startswith("*.") else host == name for name in names
    )


def _is_loopback(effect: Effect) -> bool:
    return bool(_LOOPBACK.fullmatch(effect.host or ""))


def _name_of(effect: Effect) -> str:
    """The host, unless it is one that only the environment knows."""
    return "" if effect.host is None or effect.host.startswith("$") else effect.host


def _obstacle(subject: Subject, effect: Effect) -> tuple[str, str] | None:
    """Why the call can't work where Lucia runs it, and what would mend that."""
    skill = subject.skill
    place = execution(skill) if subject.target.name == "lucia" and effect.span.path != skill.manifest else ""
    if place == "spark" and skill.header.setting("lucia.network") != "bridge" and not _is_loopback(effect):
        return "the Spark gives this skill no network", "set `lucia.network: bridge`"
    listed = listed_domains(skill, "lucia.allowed-domains")
    if place == "sandbox" and not (listed and (not _name_of(effect) or _is_listed(effect.host, listed))):
        listable = not _name_of(effect) or LUCIA_DOMAIN.fullmatch(_name_of(effect))
        advice = "add the host" if listable else "call it by a name with a dot in it, and add that"
        return "the sandbox lets through only the hosts that are listed", f"{advice} to `lucia.allowed-domains`"
    return None


def _how_to_allow(subject: Subject, host: str) -> str:
    if subject.skill.is_aetheris or subject.skill.is_plugin:
        return "add the host to `allowed-hosts` in skilllint.toml"
    for_lucia = subject.target.name == "lucia" and LUCIA_DOMAIN.fullmatch(host)
    key = "lucia.allowed-domains" if for_lucia else "skilllint.allowed-domains"
    return f"add it to `{key}` under `metadata`" if host else "set `skilllint.network: any` under `metadata`"


def _calls(subject: Subject) -> Iterable[Effect]:
    """The first call of each script to each host."""
    first: dict[tuple[str, str | None], Effect] = {}
    # Where a plugin's folder is a skill too, the skill answers for its scripts.
    only_hooks = subject.skill.is_plugin and MANIFEST in subject.skill.files
    for script in (script for script in subject.facts.scripts if script.snippet or not only_hooks):
        for effect in script.effects:
            if effect.kind is EffectKind.NETWORK:
                first.setdefault((script.snippet.label if script.snippet else script.path, effect.host), effect)
    return {(effect.span, effect.host): effect for effect in first.values()}.values()


def _is_allowed(subject: Subject, effect: Effect) -> bool:
    return any_network(subject.skill) or _is_listed(
        effect.host, (*allowed_domains(subject.skill), *subject.allowed_hosts)
    )


def unlisted_hosts(subject: Subject) -> tuple[str, ...]:
    return tuple(sorted({call.host for call in _calls(subject) if call.host and not _is_allowed(subject, call)}))


def network(subject: Subject) -> Iterator[Finding]:
    for effect in _calls(subject):
        if obstacle := _obstacle(subject, effect):
            wanted = _name_of(effect) if execution(subject.skill) == "sandbox" else ""
            message = f"{effect.what}, but {obstacle[0]}"
            yield Finding(
                "blocked-network", Severity.ERROR, effect.span, message, obstacle[1], effect.trace, wanted=wanted
            )
        elif not _is_allowed(subject, effect):
            yield _unlisted(subject, effect)


def _unlisted(subject: Subject, effect: Effect) -> Finding:
    skill, host = subject.skill, effect.host or ""
    lister = "the configuration" if skill.is_aetheris or skill.is_plugin else "the header"
    message = f"{effect.what}, which {lister} does not {'list' if host else 'allow for'}"
    advice = f"if that is meant, {_how_to_allow(subject, host)}"
    finding = Finding("network-call", Severity.WARNING, effect.span, message, advice, effect.trace, wanted=host)
    if skill.is_plugin:  # it has no header, and most of its scripts run only once a person agrees
        is_automatic = any(script.snippet and effect in script.effects for script in subject.facts.scripts)
        return finding if is_automatic and not _is_loopback(effect) else replace(finding, severity=Severity.NOTE)
    if skill.is_aetheris or declared_tier(skill) is not None or allowed_domains(skill):
        return finding
    # The skill promises nothing. Its calls are gathered into one warning when they are shown.
    if _is_loopback(effect) or is_for_copying(skill, effect.span.path) or _asks_own_service(subject, effect):
        return replace(finding, severity=Severity.NOTE)
    return replace(finding, about=host or UNNAMED)


def _asks_own_service(subject: Subject, effect: Effect) -> bool:
    """`kubectl get` and `npm view` are given no address. Their user has set one, so the header has none to list."""
    if effect.host:
        return False
    commands = (command for script in subject.facts.scripts for command in script.commands)
    matches = [match_command(each.texts, _BUILT_IN) for each in commands if each.span == effect.span]
    calling = [match for match in matches if match and match.name == effect.subject]
    return bool(calling) and not any(use.role in ("url", "host") for match in calling for use in match.uses)


CHECKS: tuple[Check, ...] = (network,)
