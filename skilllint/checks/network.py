"""Holds the hosts that scripts contact against those that the header lists, and those that can be reached."""

from collections.abc import Iterable, Iterator

from skilllint.checks.subject import Check, Subject
from skilllint.model.facts import Effect, EffectKind
from skilllint.model.findings import Finding, Severity
from skilllint.skill.metadata import allowed_domains, any_network, execution, listed_domains

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _is_listed(host: str | None, names: Iterable[str]) -> bool:
    return host is not None and any(
        host.endswith(name[1:]) if name.startswith("*.") else host == name for name in names
    )


def _obstacle(subject: Subject, effect: Effect) -> tuple[str, str] | None:
    """Why the call can't work where Lucia runs it, and what would mend that."""
    skill = subject.skill
    place = execution(skill) if subject.target.name == "lucia" and effect.span.path != skill.manifest else ""
    if place == "spark" and skill.header.setting("lucia.network") != "bridge" and effect.host not in _LOOPBACK:
        return "the Spark gives this skill no network", "set `lucia.network: bridge`"
    listed = listed_domains(skill, "lucia.allowed-domains")
    if place == "sandbox" and not (listed and (effect.host is None or _is_listed(effect.host, listed))):
        return "the sandbox lets through only the hosts that are listed", "add the host to `lucia.allowed-domains`"
    return None


def _how_to_allow(subject: Subject, host: str) -> str:
    if subject.skill.is_aetheris:
        return "add the host to `allowed-hosts` in skilllint.toml"
    key = "lucia.allowed-domains" if subject.target.name == "lucia" else "skilllint.allowed-domains"
    return f"add it to `{key}` under `metadata`" if host else "set `skilllint.network: any` under `metadata`"


def network(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    first: dict[tuple[str, str | None], Effect] = {}
    for script in subject.facts.scripts:
        for effect in script.effects:
            if effect.kind is EffectKind.NETWORK:
                first.setdefault((script.snippet.label if script.snippet else script.path, effect.host), effect)
    for effect in {(effect.span, effect.host): effect for effect in first.values()}.values():
        host = effect.host or ""
        if obstacle := _obstacle(subject, effect):
            wanted = host if execution(skill) == "sandbox" else ""
            message = f"{effect.what}, but {obstacle[0]}"
            yield Finding(
                "blocked-network", Severity.ERROR, effect.span, message, obstacle[1], effect.trace, wanted=wanted
            )
        elif not any_network(skill) and not _is_listed(effect.host, (*allowed_domains(skill), *subject.allowed_hosts)):
            lister = "the configuration" if skill.is_aetheris else "the header"
            message = f"{effect.what}, which {lister} does not {'list' if host else 'allow for'}"
            advice = f"if that is meant, {_how_to_allow(subject, host)}"
            yield Finding("network-call", Severity.WARNING, effect.span, message, advice, effect.trace, wanted=host)


CHECKS: tuple[Check, ...] = (network,)
