"""An audit as one page that loads nothing.

Everything is in the markup, and the script only sorts, filters and unfolds it. All text from a skill goes through
`_text`. Should that ever fail, the page's policy still lets only our own script and style run, and nothing be fetched.
"""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files

from skilllint.model.abilities import Abilities
from skilllint.model.findings import Severity, Span
from skilllint.report.audit.model import Audit, place
from skilllint.report.audit.wording import NEEDS_STYLES, clipped, findings_of, name_of, totals
from skilllint.report.terminal import printable

_HEADINGS = ("Risk", "Skill", "Declared", "Needs", "Writes", "Hosts", "Secrets", "Privileges", "Unknown", "Findings")
_TIER_ORDER = (None, "read", "change", "unknown", "destructive")
_IN_A_CELL = 3
_PLACES_SHOWN = 20  # for one ability


def render_html(audits: Sequence[Audit]) -> str:
    style, script = ((files(__package__) / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; base-uri 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    headings = "".join(f'<th scope="col"><button type="button">{heading}</button></th>' for heading in _HEADINGS)
    tiers = "".join(f"<option>{tier}</option>" for tier in NEEDS_STYLES)
    fields = "".join(f"<option>{name}</option>" for name in (*Abilities().by_field(), "findings"))
    skills = "\n".join(_skill(rank, audit) for rank, audit in enumerate(audits, 1))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>What these skills can do</title>
<style>{style}</style>
<h1>What these skills can do</h1>
<p>{totals(audits) if audits else "No skills were found."} Choose a skill or an ability to see its source lines.</p>
<search>
<label>Search <input id="search" type="search" placeholder="a name, host, secret or command"></label>
<label>Needs <select id="needs"><option value="">any tier</option>{tiers}</select></label>
<label>Has <select id="has"><option value="">anything</option>{fields}</select></label>
<output id="shown"></output>
</search>
<table>
<thead><tr>{headings}</tr></thead>
{skills}
</table>
<script>{script}</script>
</html>
"""


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _text(text: str) -> str:
    return escape(printable(text))


def _clause(text: str) -> str:
    """A message, with what it has in backticks set as code."""
    parts = _text(text).split("`")
    if len(parts) % 2 == 0:
        return _text(text)
    return "".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts))


def _skill(rank: int, audit: Audit) -> str:
    fields = audit.fields()
    title = _text(clipped(name_of(audit), 48))
    errors = audit.count(Severity.ERROR)
    cells = (
        _cell(str(rank), -rank),
        f'<th scope="row"><button type="button" aria-expanded="false">{title}</button></th>',
        _cell(audit.declared or "", _TIER_ORDER.index(audit.declared)),
        _cell(f'<span class="tier {audit.needs}">{audit.needs}</span>', _TIER_ORDER.index(audit.needs)),
        _counted("writes", len(fields["writes"])),
        *(_listed(name, list(fields[name])) for name in ("hosts", "secrets", "privileges")),
        _counted("unknown", len(fields["unknown"])),
        _cell(_opener("findings", 0, findings_of(audit), "error" * bool(errors)), errors * 10**6 + len(audit.findings)),
    )
    card = "".join(_field(audit, name, places) for name, places in fields.items() if places)
    has = " ".join(name for name, places in fields.items() if places)
    return (
        f'<tbody data-needs="{audit.needs}" data-has="{has}"><tr>{"".join(cells)}</tr>\n'
        f'<tr class="card" hidden><td colspan="{len(cells)}"><dl><dt>path</dt><dd class="path">{_text(audit.path)}</dd>'
        f"{card}</dl></td></tr></tbody>"
    )


def _cell(content: str, order: int) -> str:
    return f'<td data-order="{order}">{content}</td>'


def _opener(field: str, index: int, label: str, style: str = "") -> str:
    return label and f'<button type="button" class="chip {style}" data-opens="{field} {index}">{_text(label)}</button>'


def _counted(field: str, count: int) -> str:
    return _cell(_opener(field, 0, str(count or "")), count)


def _listed(field: str, texts: list[str]) -> str:
    labels = [clipped(text, 36) for text in texts[:_IN_A_CELL]]
    labels += [f"+{len(texts) - _IN_A_CELL}"] if len(texts) > _IN_A_CELL else []
    return _cell(" ".join(_opener(field, index, label) for index, label in enumerate(labels)), len(texts))


def _field(audit: Audit, name: str, places: dict[str, list[Span]]) -> str:
    def ability(text: str, spans: list[Span]) -> str:
        where = _text(place(spans[0])) + (f" and {len(spans) - 1} more" if spans[1:] else "")
        source = "".join(_source(audit, span) for span in spans[:_PLACES_SHOWN])
        return f"<details><summary>{_clause(clipped(text, 400))} <small>{where}</small></summary>{source}</details>"

    return f'\n<dt>{name}</dt><dd data-field="{name}">{"".join(ability(*each) for each in places.items())}</dd>'


def _source(audit: Audit, span: Span) -> str:
    lines = "".join(_lines(audit, span))
    return f"<figure><figcaption>{_text(place(span))}</figcaption>{lines and f'<pre>{lines}</pre>'}</figure>"


def _lines(audit: Audit, span: Span) -> Iterator[str]:
    last = max(span.line, span.end_line)
    for number, line in audit.lines_around(span):
        tag = "mark" if span.line <= number <= last else "span"
        yield f'<{tag} data-line="{number}">{_text(line)}\n</{tag}>'
