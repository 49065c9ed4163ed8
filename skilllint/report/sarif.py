"""SARIF 2.1.0, as GitHub code scanning and editors read it."""

import hashlib
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import quote

from skilllint.model.faults import INTERNAL_ERROR
from skilllint.model.findings import Severity, Span, Step
from skilllint.model.rulebook import Rule, rules
from skilllint.model.version import __version__
from skilllint.report.model import Located, Results
from skilllint.report.rules import rule_markdown

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
MAX_RESULTS = 25_000  # GitHub rejects a run that has more


def sarif_log(results: Results) -> dict[str, Any]:
    names = list(rules())
    seen: Counter[tuple[str, str]] = Counter()
    entries = []
    for finding in results.findings:
        key = (finding.span.path, finding.anchor)
        seen[key] += 1
        fingerprint = hashlib.sha256(ascii((*key, seen[key])).encode()).hexdigest()[:32]
        entries.append(_result(finding, names.index(finding.rule), fingerprint))
    complete = not results.failures and all(finding.rule != INTERNAL_ERROR for finding in results.findings)
    notifications = [{"level": "error", "message": {"text": failure}} for failure in results.failures]
    if len(entries) > MAX_RESULTS:
        text = f"Only the gravest {MAX_RESULTS:,} of {len(entries):,} results are listed, as GitHub takes no more."
        notifications.append({"level": "warning", "message": {"text": text}})
        entries = sorted(entries, key=lambda entry: -list(Severity).index(entry["level"]))[:MAX_RESULTS]
    run = {
        "tool": {"driver": {"name": "skilllint", "version": __version__, "rules": [*map(_rule, rules().values())]}},
        "invocations": [{"executionSuccessful": complete, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": entries,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(rule.text.strip().partition("\n\n")[0].split())},
        "help": {"text": rule.text.strip(), "markdown": rule_markdown(rule)},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.family]},
    }


def _result(finding: Located, rule_index: int, fingerprint: str) -> dict[str, Any]:
    location = _location(finding.span)
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(f"{finding.message}\nhelp: {finding.help}" if finding.help else finding.message),
        "locations": [location],
        "partialFingerprints": {"skilllint/v1": fingerprint},
        "properties": {"skill": finding.skill},
    }
    if finding.trace:
        stops = [*map(_stop, finding.trace), {**location, "message": _message(finding.message)}]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": stop} for stop in stops]}]}]
    return result


def _message(text: str) -> dict[str, str]:
    """Even plain messages read `[text](address)` as a link, which a skill must not be able to plant."""
    return {"text": text.replace("](", "] (")}


def _location(span: Span) -> dict[str, Any]:
    region = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    return _physical(span.path, region)


def _stop(step: Step) -> dict[str, Any]:
    return {**_physical(step.path, {"startLine": step.line}), "message": _message(step.message)}


def _physical(path: str, region: dict[str, int]) -> dict[str, Any]:
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
