"""Many findings that a reader wants as one: a skill's network calls, its unread scripts, and its identical copies."""

from collections.abc import Iterable, Sequence

from skilllint.model.findings import Severity
from skilllint.model.records import replace
from skilllint.report.model import Located

UNNAMED = "hosts that can't be named"  # as the `about` of a call


def gathered(findings: Sequence[Located]) -> tuple[Located, ...]:
    """One skill's findings, in which the first of a kind speaks for the others, and those become notes.

    This comes after suppressions and the baseline, which each answer for one call. So a host that they don't cover
    is never hidden behind one that they do.
    """
    shown = _network_calls(findings) | _unread_scripts(findings)
    return tuple(shown.get(found, found) for found in findings)


def _unread_scripts(findings: Sequence[Located]) -> dict[Located, Located]:
    """Scripts that were not analysed, all for one reason. Under the read tier each stays an error of its own."""
    by_reason: dict[str, list[Located]] = {}
    for found in findings:
        if found.rule == "unparsed-script" and found.severity is Severity.WARNING and found.span.line == 1:
            by_reason.setdefault(found.message, []).append(found)
    shown: dict[Located, Located] = {}
    for first, *others in by_reason.values():
        if others:
            shown |= {other: replace(other, severity=Severity.NOTE) for other in others}
            paths = ", ".join(other.inner_path for other in others)
            shown[first] = replace(first, message=f"{first.message}; the same holds for {paths}")
    return shown


def _network_calls(findings: Sequence[Located]) -> dict[Located, Located]:
    calls = [found for found in findings if found.rule == "network-call" and found.about]
    if len(calls) < 2:
        return {}
    first = next((call for call in calls if call.about != UNNAMED), calls[0])
    hosts = sorted({call.about for call in calls}, key=lambda host: (host == UNNAMED, host))
    listed = " and ".join(filter(None, (", ".join(hosts[:-1]), hosts[-1])))
    shown = {call: replace(call, severity=Severity.NOTE) for call in calls}
    shown[first] = replace(first, message=f"the skill contacts {listed}, and its header lists no host")
    return shown


def without_copies(findings: Iterable[Located]) -> list[Located]:
    """Each finding once for all the skills that have the same content, with the paths of the others."""
    alike: dict[object, list[Located]] = {}
    for number, found in enumerate(findings):
        key = (found.content or number, found.inner_path, found.span[1:], found.rule, found.severity, found.message)
        alike.setdefault(key, []).append(found)
    return [replace(first, copies=tuple(other.span.path for other in others)) for first, *others in alike.values()]
