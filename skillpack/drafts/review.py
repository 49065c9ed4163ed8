"""Drafts as their owner sees them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skilllint.catalogue.data import Catalogue
from skilllint.config.settings import Config
from skilllint.model.tiers import Tier
from skilllint.report.paths import user_path
from skilllint.report.terminal import paint, printable
from skilllint.run.lint import lint_skill
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.load import skill_from_files
from skilllint.skill.metadata import declared_tier
from skilllint.skill.model import MANIFEST, Skill
from skillpack.bundles.zips import SHORT
from skillpack.drafts.generate import as_warning
from skillpack.drafts.other_skills import skill_file
from skillpack.drafts.plan import Unfit
from skillpack.drafts.reading import read_plan
from skillpack.drafts.redaction import redact
from skillpack.drafts.store import DISABLED_MANIFEST, DraftRecord, Status, draft_files, status_of

_MAX_LISTED = 8


@dataclass(frozen=True)
class Draft:
    name: str
    skill: Skill
    record: DraftRecord
    findings: tuple[str, ...]
    state: str = ""  # "new", "updated", "unchanged" or "edited"

    @property
    def tier(self) -> Tier:
        tier = declared_tier(self.skill)
        return Tier.CHANGE if tier is None else tier

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.skill.files.values())

    @property
    def rank(self) -> tuple[bool, int, str]:
        """What was asked for most often comes first, and likely one-offs last."""
        return self.record.one_off, -self.record.asked, self.name

    @property
    def description(self) -> str:
        return str(self.skill.header.fields.get("description", ""))

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys((*self.findings, *self.record.cautions)))

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(call.reason for call in self.record.calls if call.reason))

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(call.source for call in self.record.calls))


def load_draft(drafts: Path, name: str, record: DraftRecord, catalogue: Catalogue) -> Draft:
    """The draft as it lies, checked afresh, since its owner may have edited it."""
    skill = skill_from_files(draft_files(drafts / name), name, name)
    report = lint_skill(skill, Config(catalogue=catalogue), trusted=False)
    state = Status.EDITED if status_of(drafts, name, record) is Status.EDITED else ""
    return Draft(name, skill, record, (*map(as_warning, report.findings), *_outdated(record, catalogue)), state)


def _outdated(record: DraftRecord, catalogue: Catalogue) -> Iterator[str]:
    """An earlier release drafted some calls that are now skipped. Its drafts stay, with a warning."""
    for command, folder in dict.fromkeys((call.command, call.folder) for call in record.calls):
        if redact(command, catalogue) != command:
            yield "it holds a token or password, and so does drafts.json"
        with suppress(Unfit):
            if file := skill_file(read_plan(command, catalogue), folder, catalogue):
                yield f"it runs another skill's script, in `{file}`, where the gate can't judge it"


def draft_json(draft: Draft, drafts: Path, *, whole: bool = False) -> dict[str, Any]:
    files = {"files": {path: file.text for path, file in draft.skill.files.items()}} if whole else {}
    return {
        "name": draft.name,
        "path": user_path(str(drafts), draft.name),
        "tier": draft.tier.label,
        "fingerprint": draft.fingerprint,
        "commands": draft.record.commands,
        "warnings": draft.warnings,
        "description": draft.description,
        "asked": draft.record.asked,
        "one_off": draft.record.one_off,
        "reasons": draft.reasons,
        "sources": draft.sources,
        "note": draft.record.note,
        "state": draft.state or Status.WAITING,
        **files,
    }


def heading_of(draft: Draft, colour: bool) -> str:
    asked = (
        "likely a one-off" if draft.record.one_off else f"asked {draft.record.asked} times" * (draft.record.asked > 1)
    )
    facts = " · ".join(filter(None, (draft.tier.label, draft.fingerprint[:SHORT], asked, draft.state)))
    return f"{paint(printable(draft.name), 'bold', colour)}  {facts}"


def render_draft(draft: Draft, *, colour: bool, whole: bool = False) -> str:
    """A few lines about the draft, and with `whole`, every file of it."""
    lines = [heading_of(draft, colour), f"  {printable(draft.description)}"]
    calls = dict.fromkeys(f"{call.command}  ({call.outcome.label})" for call in draft.record.calls)
    sections = {"from": list(calls), "reason": draft.reasons, "chat": draft.sources, "note": [draft.record.note]}
    for label, values in {**sections, "warning": draft.warnings}.items():
        shown = values if whole or label == "warning" else values[:_MAX_LISTED]
        shown += [f"and {len(values) - len(shown):,} more"] if len(shown) < len(values) else []
        heading = paint(f"{label}:".ljust(8), "warning" if label == "warning" else "gutter", colour)
        lines += [f"  {heading} {printable(value)}" for value in shown if value]
    return "\n".join((*lines, *(file_lines(draft, colour) if whole else ()), ""))


def file_lines(draft: Draft, colour: bool) -> Iterator[str]:
    for file in draft.skill.files.values():
        title = f"{MANIFEST} ({DISABLED_MANIFEST} until it is enabled)" if file.path == MANIFEST else file.path
        yield from ("", paint(printable(f"── {title}"), "bold", colour))
        yield from map(printable, file.text.removesuffix("\n").split("\n"))
    yield from ("", f"fingerprint: {draft.fingerprint}")
