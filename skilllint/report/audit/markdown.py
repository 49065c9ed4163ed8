"""An audit for a pull request: a table, then each skill's abilities, folded away."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import islice

from skilllint.model.findings import Span
from skilllint.report.audit.model import Audit, place
from skilllint.report.audit.wording import clipped, findings_of, name_of, tiers_of, totals
from skilllint.report.markdown import clause, code, document, row
from skilllint.report.terminal import printable

_HEADINGS = ("Skill", "Declared", "Needs", "Hosts", "Secrets", "Privileges", "Unknown", "Findings")
_IN_A_CELL = 3
_IN_A_LIST = 20


def render_markdown(audits: Sequence[Audit]) -> str:
    table = [row(_HEADINGS), row("---" for _ in _HEADINGS), *map(_row, audits)]
    details = filter(None, (_details(audit, unfolded=len(audits) == 1) for audit in audits))
    return document(("## What these skills can do", "", totals(audits), "", *table, "", *details))


def _row(audit: Audit) -> str:
    texts = audit.abilities.texts()
    needs = audit.needs if audit.needs == "read" else f"**{audit.needs}**"
    lists = (_some(texts[name]) for name in ("hosts", "secrets", "privileges"))
    unknown = str(len(texts["unknown"]) or "")
    return row((code(clipped(name_of(audit), 80)), audit.declared or "", needs, *lists, unknown, findings_of(audit)))


def _some(texts: list[str]) -> str:
    more = f" and {len(texts) - _IN_A_CELL} more" if len(texts) > _IN_A_CELL else ""
    return ", ".join(code(clipped(text, 80)) for text in texts[:_IN_A_CELL]) + more


def _details(audit: Audit, *, unfolded: bool) -> str:
    fields = audit.fields()
    if not (lines := [line for name, places in fields.items() if places for line in _field(name, places)]):
        return ""
    title = f"<summary><code>{escape(printable(audit.path))}</code>: {tiers_of(audit)}</summary>"
    return "\n".join((f"<details{' open' * unfolded}>{title}", "", *lines, "", "</details>", ""))


def _field(name: str, places: dict[str, list[Span]]) -> Iterator[str]:
    yield f"- **{name}**"
    for text, spans in islice(places.items(), _IN_A_LIST):
        others = f" and {len(spans) - 1} more" if spans[1:] else ""
        yield f"  - {clause(clipped(text, 300))} at {code(place(spans[0]))}{others}"
    if len(places) > _IN_A_LIST:
        yield f"  - and {len(places) - _IN_A_LIST:,} more"
