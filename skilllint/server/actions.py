"""Code actions: a finding's fixes, its suppression, and declaring the skill's tier."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from skilllint.model.edits import Edit, Patch, Safety
from skilllint.model.findings import Span
from skilllint.report.model import Located
from skilllint.report.terminal import printable
from skilllint.run.locate import fixes_of
from skilllint.server.checking import Checked
from skilllint.server.diagnostics import diagnostic
from skilllint.server.suppressing import suppression
from skilllint.server.text import View
from skilllint.skill.metadata import declared_tier
from skilllint.skill.model import SkillFile

_MOST_FINDINGS = 20  # in one selection; each fix is tried on a fresh parse of its file


class _Offer(NamedTuple):
    title: str
    patch: Patch
    finding: Located | None = None
    is_safe: bool = False


def code_actions(view: View, selection: Span, *, by_user: bool, versioned: bool) -> list[types.CodeAction]:
    """Editors also ask by themselves, as the cursor moves. Then the tier is worked out only in the header."""
    checked = view.checked
    findings = [found for found in checked.findings if _is_selected(found, selection)][:_MOST_FINDINGS]
    offers = [*_fixes(checked, findings), *_suppressions(checked, findings)]
    in_header = selection.path == checked.skill.manifest and selection.line < checked.skill.header.body_line
    if by_user or in_header:
        offers += _declarations(checked)
    distinct = {(offer.title, offer.patch): offer for offer in offers}
    return [_action(view, offer, versioned) for offer in distinct.values()]


def _is_selected(finding: Located, selection: Span) -> bool:
    """By lines, so that the cursor need not be on the very word."""
    span = finding.span
    return finding.inner_path == selection.path and span.line <= selection.end_line and selection.line <= span.end_line


def _fixes(checked: Checked, findings: list[Located]) -> Iterator[_Offer]:
    for finding in findings:
        for fix in fixes_of(finding, checked.skill):
            if not fix.to_lf:  # an editor gives every edit the line ends that the buffer has
                is_safe = fix.safety is Safety.SAFE
                yield _Offer(fix.title + ("" if is_safe else " (unsafe)"), fix, finding, is_safe)


def _suppressions(checked: Checked, findings: list[Located]) -> Iterator[_Offer]:
    for finding in findings:
        if patch := suppression(finding, checked.skill):
            yield _Offer(f"Suppress `{finding.rule}` here", patch, finding)


def _declarations(checked: Checked) -> Iterator[_Offer]:
    if declared_tier(checked.skill) is not None:
        return
    declared, manifest = checked.declaration, checked.skill.files[checked.skill.manifest]
    if declared.change and declared.tier is not None:
        edit = _difference(manifest.text, SkillFile(manifest.path, declared.change.new).text)
        hosts = f", and list {', '.join(declared.hosts)}" if declared.hosts else ""
        yield _Offer(f"Declare the tier `{declared.tier.label}`{hosts}", Patch(manifest.path, (edit,)))


def _difference(old: str, new: str) -> Edit:
    start = _alike(old, new)
    tail = _alike(old[start:][::-1], new[start:][::-1])
    return Edit(start, len(old) - tail, new[start : len(new) - tail])


def _alike(one: str, other: str) -> int:
    """How many characters they start with in common."""
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _action(view: View, offer: _Offer, versioned: bool) -> types.CodeAction:
    inner = offer.patch.path
    edits = [view.text(inner).edit(edit, view.newline(inner)) for edit in sorted(offer.patch.edits)]
    if versioned:  # then the editor refuses an edit to text that has changed since
        buffer = view.buffer(inner)
        document = types.OptionalVersionedTextDocumentIdentifier(view.uri(inner), buffer.version if buffer else None)
        change = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
    else:
        change = types.WorkspaceEdit(changes={view.uri(inner): edits})
    return types.CodeAction(
        title=printable(offer.title),
        kind=types.CodeActionKind.QuickFix,
        diagnostics=[diagnostic(view, offer.finding)] if offer.finding else None,
        is_preferred=offer.is_safe,
        edit=change,
    )
