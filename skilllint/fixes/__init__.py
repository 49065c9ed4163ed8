"""Mend findings in memory. Writing the result, or showing it, is the caller's business."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from skilllint.engine.limits import LimitError
from skilllint.engine.syntax import parse
from skilllint.fixes import header, python, shell
from skilllint.fixes.edits import Edit, Fix, with_fix
from skilllint.model.findings import Finding
from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.settings import declared_tier

FixKind = Literal["safe", "unsafe"]
_MAX_ROUNDS = 20


class _Fixer(NamedTuple):
    kind: FixKind
    rules: tuple[str, ...]
    propose: Callable[[Skill, Finding], Fix | None]
    seems_to_fit: Callable[[Skill, Finding], bool] | None = None  # where `propose` is too slow for a plain check


_FIXERS = (
    _Fixer("safe", ("unquoted-argument",), shell.quote_expansion),
    _Fixer("safe", ("crlf-script",), shell.unix_line_ends),
    _Fixer("safe", ("invalid-header", "truncated-value"), header.quote_value),
    _Fixer("unsafe", ("shell-injection", "shell-passthrough"), python.drop_shell, python.seems_plain),
    _Fixer("unsafe", ("write-in-read-tier", "destructive-in-change-tier"), header.raise_tier),
    _Fixer("unsafe", ("network-call", "blocked-network"), header.list_host),
    _Fixer("unsafe", ("name-mismatch", "invalid-name"), header.correct_name),
)
_BY_RULE = {rule: fixer for fixer in _FIXERS for rule in fixer.rules}


def fix_kind(finding: Finding, skill: Skill) -> FixKind | None:
    """The kind of fix on offer for a finding, whose paths are those inside the skill."""
    fixer = _fixer_for(finding, skill)
    return fixer.kind if fixer and (fixer.seems_to_fit or fixer.propose)(skill, finding) else None


def fix_skill(skill: Skill, lint: Callable[[Skill], Sequence[Finding]], *, unsafe: bool) -> Mapping[str, bytes]:
    """The new content of each file that changes. One fix can uncover the next, so this goes on until none is left."""
    current = skill
    for _ in range(_MAX_ROUNDS):
        before, findings = current, lint(current)
        # Fixes at spans are made together, while the spans hold. Settings follow, each on the header as it then is.
        at_spans = [finding for finding in findings if not finding.wanted]
        for batch in (at_spans, *([finding] for finding in findings if finding.wanted)):
            for fixes in _proposals(current, batch, unsafe).values():
                current = _with_sound_fixes(current, fixes)
        if current.files == before.files:
            break
    return {path: file.data for path, file in current.files.items() if file != skill.files[path]}


def _fixer_for(finding: Finding, skill: Skill) -> _Fixer | None:
    return _BY_RULE.get(finding.rule) if finding.span.path in skill.files else None


def _proposals(skill: Skill, findings: Iterable[Finding], unsafe: bool) -> dict[str, list[Fix]]:
    by_path: dict[str, dict[Fix, None]] = {}
    for finding in findings:
        fixer = _fixer_for(finding, skill)
        fix = fixer.propose(skill, finding) if fixer and (unsafe or fixer.kind == "safe") else None
        # A link's content is mended in the file that it leads to. U+FFFD stands for bytes that we can't write back.
        if fix and not skill.files[fix.path].link and not any("\ufffd" in edit.text for edit in fix.edits):
            by_path.setdefault(fix.path, {})[fix] = None
    return {path: list(fixes) for path, fixes in by_path.items()}


def _with_sound_fixes(skill: Skill, fixes: Sequence[Fix]) -> Skill:
    """Make all the fixes of one file at once, or, if that does harm, each that does none."""
    together = with_fix(skill, _joined(fixes))
    if _is_sound(skill, together, fixes[0].path):
        return together
    kept: list[Fix] = []
    for fix in fixes:
        if _is_sound(skill, with_fix(skill, _joined([*kept, fix])), fix.path):
            kept.append(fix)
    return with_fix(skill, _joined(kept)) if kept else skill


def _joined(fixes: Sequence[Fix]) -> Fix:
    """One fix out of many. Any that overlaps an earlier one waits for the next round."""
    edits: list[Edit] = []
    replaced: set[int] = set()
    for fix in fixes:
        offsets = [offset for edit in fix.edits for offset in range(edit.start, edit.end)]
        if replaced.isdisjoint(offsets):
            replaced.update(offsets)
            edits += fix.edits
    return Fix(fixes[0].path, tuple(edits), any(fix.to_lf for fix in fixes))


def _is_sound(old: Skill, new: Skill, path: str) -> bool:
    if path != old.manifest:
        return _syntax_errors(new.files[path]) <= _syntax_errors(old.files[path])
    old_tier, new_tier = declared_tier(old), declared_tier(new)
    tier_kept = old_tier is None or (new_tier is not None and new_tier >= old_tier)
    return tier_kept and len(new.header.problems) <= len(old.header.problems)


def _syntax_errors(file: SkillFile) -> float:
    """Errors are counted, because the grammars also stumble over some valid code."""
    try:
        pending = [parse(file.text, "python").root_node if file.language == "python" else shell.shell_tree(file.text)]
    except LimitError:
        return math.inf
    count = 0
    while pending:
        node = pending.pop()
        count += node.is_error or node.is_missing
        pending += (child for child in node.children if child.has_error)
    return count
