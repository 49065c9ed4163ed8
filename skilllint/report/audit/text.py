"""An audit for a terminal: a row for each of many skills, or a card for one."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from skilllint.model.findings import Severity, Span
from skilllint.report.audit.model import Audit, headline, inner_span, place
from skilllint.report.audit.wording import NEEDS_STYLES, clipped, findings_of, name_of, tiers_of, totals
from skilllint.report.model import Located
from skilllint.report.terminal import paint, printable

_HEADINGS = ("SKILL", "DECLARED", "NEEDS", "HOSTS", "SECRETS", "PRIVILEGES", "UNKNOWN", "FINDINGS")
_LISTS = {3: "hosts", 4: "secrets", 5: "privileges"}  # by column
_WIDTH_IN_A_PIPE = 160
_LONGEST_NAME = 32
_NARROWEST_LIST = 12
_CARD_ROWS = 32  # shared by the fields, so that a card is about one screen
_LABEL = len("privileges")


def output_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_IN_A_PIPE


def render_table(audits: Sequence[Audit], width: int, *, colour: bool = False) -> str:
    for room in range(48, _NARROWEST_LIST - 1, -4):
        rows = [_HEADINGS, *(_row(audit, room) for audit in audits)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        if sum(widths) + 2 * (len(widths) - 1) <= width:
            break
    lines = [paint("  ".join(map(str.ljust, _HEADINGS, widths)).rstrip(), "bold", colour)]
    names = Counter(row[0] for row in rows[1:])
    for audit, row in zip(audits, rows[1:], strict=True):
        cells = list(map(str.ljust, row, widths))
        cells[2] = paint(cells[2], NEEDS_STYLES[audit.needs], colour)
        cells[-1] = paint(row[-1], "error", colour and audit.count(Severity.ERROR) > 0)
        lines.append("  ".join(cells))
        if names[row[0]] > 1:  # as when a skill is installed for two hosts
            lines.append(f"  in {printable(audit.path)}")
    advice = printable(f"For one skill in full: skilllint audit {audits[0].path}")
    return "".join(f"{line}\n" for line in (*lines, "", totals(audits), advice))


def _row(audit: Audit, room: int) -> tuple[str, ...]:
    texts = audit.abilities.texts()
    return (
        clipped(printable(name_of(audit)), _LONGEST_NAME),
        audit.declared or "-",
        audit.needs,
        *(_some(texts[name], room) for name in _LISTS.values()),
        str(len(texts["unknown"]) or "-"),
        findings_of(audit) or "-",
    )


def _some(texts: list[str], room: int) -> str:
    """As many as fit, and how many more there are."""
    for count in range(min(len(texts), room), 0, -1):
        more = f" +{len(texts) - count}" if count < len(texts) else ""
        shown = printable(", ".join(texts[:count]))
        if len(shown + more) <= room or count == 1:
            return clipped(shown, room - len(more)) + more
    return "-"


def render_card(audit: Audit, width: int, *, colour: bool = False) -> str:
    title = paint(printable(name_of(audit)), "bold", colour)
    tiers = paint(tiers_of(audit), NEEDS_STYLES[audit.needs], colour)
    lines = [f"{title}: {tiers}", f"  {'path':<{_LABEL}}  {printable(audit.path)}"]
    fields = {**audit.abilities.places(), "findings": _by_rule(audit.findings)}
    share = _share([len(places) for places in fields.values()])
    for name, places in fields.items():
        for index, row in enumerate(_card_rows(places, share, width - _LABEL - 4)):
            label = ("" if index else name).ljust(_LABEL)
            lines.append(f"  {paint(label, 'gutter', colour)}  {row}")
    if empty := [name for name, places in fields.items() if not places]:
        lines.append(f"  {'none seen' if audit.abilities.unknown else 'none':<{_LABEL}}  {', '.join(empty)}")
    if any(len(places) > share for places in fields.values()):
        lines.append("`skilllint audit --format html` shows them all, with their source lines.")
    return "".join(f"{line}\n" for line in lines)


def _by_rule(findings: Sequence[Located]) -> dict[str, list[Span]]:
    """The first finding of each rule speaks for the rest, unless there are so few that each has room."""
    counts = Counter(finding.rule for finding in findings)
    texts: dict[object, str] = {}
    places: dict[str, list[Span]] = {}
    for finding in findings:
        key = (finding.severity, finding.rule, finding.message if counts[finding.rule] <= 3 else "")
        text = texts.setdefault(key, headline(finding))
        places.setdefault(text, []).append(inner_span(finding))
    return places


def _share(sizes: list[int]) -> int:
    """The most rows that any one field may take."""
    fitting = (most for most in range(_CARD_ROWS, 3, -1) if sum(min(size, most + 1) for size in sizes) <= _CARD_ROWS)
    return next(fitting, 3)


def _card_rows(places: dict[str, list[Span]], share: int, room: int) -> Iterator[str]:
    for text, spans in islice(places.items(), share):
        where = printable(place(spans[0])) + (f" +{len(spans) - 1}" if spans[1:] else "")
        yield f"{clipped(printable(text), max(room - len(where) - 4, 72))}  ({where})"
    if len(places) > share:
        yield f"and {len(places) - share:,} more"
