"""A finding's fixes, worked out on demand and in memory. Writing the result, or showing it, is the caller's business.

A finding holds no edits: most are never fixed, and one fix needs a library that is slow to import. So there are three
questions, each dearer than the last. `offered_safety` is asked for every finding, and its answer is reported and
cached. `fixes_for` gives one finding's titled fixes, as an editor would list them. `fix_skill` makes the same fixes
for all findings at once, for `--fix` and `--diff`.

Findings here have paths inside the skill, and their spans must be those of the very skill that is passed with them.
No fix leaves this module unless the file parses as well after it as before, and the tier is no lower.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from skilllint.fixes import header, python, shell
from skilllint.fixes.patching import with_patch
from skilllint.model.edits import Edit, Fix, Patch, Safety
from skilllint.model.findings import Finding
from skilllint.model.records import NamedTuple
from skilllint.skill.metadata import declared_tier
from skilllint.skill.model import Skill

_MAX_ROUNDS = 20


class _Fixer(NamedTuple):
    title: str  # may hold the finding's `{wanted}`
    safety: Safety
    rules: tuple[str, ...]
    propose: Callable[[Skill, Finding], Patch | None]
    seems_to_fit: Callable[[Skill, Finding], bool] | None = None  # where `propose` is too slow for a plain check


_FIXERS = (
    _Fixer("Quote the expansion", Safety.SAFE, ("unquoted-argument",), shell.quote_proved),
    _Fixer("Quote the expansion, and stop splitting it", Safety.UNSAFE, ("unquoted-argument",), shell.quote_guessed),
    _Fixer("Change the line ends to LF", Safety.SAFE, ("crlf-script",), shell.unix_line_ends),
    _Fixer("Quote the value", Safety.SAFE, ("invalid-header", "truncated-value"), header.quote_value),
    _Fixer(
        "Pass a list of arguments, without a shell",
        Safety.UNSAFE,
        ("shell-injection", "shell-passthrough"),
        python.drop_shell,
        python.seems_plain,
    ),
    _Fixer(
        "Raise the tier to `{wanted}`",
        Safety.UNSAFE,
        ("write-in-read-tier", "destructive-in-change-tier"),
        header.raise_tier,
    ),
    _Fixer("List `{wanted}` as an allowed host", Safety.UNSAFE, ("network-call", "blocked-network"), header.list_host),
    _Fixer("Change the name to `{wanted}`", Safety.UNSAFE, ("name-mismatch", "invalid-name"), header.correct_name),
)


def offered_safety(finding: Finding, skill: Skill) -> Safety | None:
    """The safety of the fix that a finding seems to have. This is cheap, and so at times an estimate."""
    fitting = (fixer for fixer in _fixers_for(finding, skill) if (fixer.seems_to_fit or fixer.propose)(skill, finding))
    return next((fixer.safety for fixer in fitting), None)


def fixes_for(finding: Finding, skill: Skill) -> tuple[Fix, ...]:
    """The fixes that answer just this finding, safe or not."""
    fix = _proposal(finding, skill, unsafe=True)
    return (fix,) if fix and _is_sound(skill, with_patch(skill, fix), fix.path) else ()


def fix_skill(skill: Skill, lint: Callable[[Skill], Sequence[Finding]], *, unsafe: bool) -> Mapping[str, bytes]:
    """The new content of each file that changes. One fix can uncover the next, so this goes on until none is left."""
    current = skill
    for _ in range(_MAX_ROUNDS):
        before, findings = current, lint(current)
        # Fixes at spans are made together, while the spans hold. Settings follow, each on the header as it then is.
        at_spans = [finding for finding in findings if not finding.wanted]
        for batch in (at_spans, *([finding] for finding in findings if finding.wanted)):
            for patches in _patches_by_path(current, batch, unsafe).values():
                current = _with_sound_patches(current, patches)
        if current.files == before.files:
            break
    return {path: file.data for path, file in current.files.items() if file != skill.files[path]}


def _fixers_for(finding: Finding, skill: Skill) -> list[_Fixer]:
    return [fixer for fixer in _FIXERS if finding.rule in fixer.rules and finding.span.path in skill.files]


def _proposal(finding: Finding, skill: Skill, unsafe: bool) -> Fix | None:
    allowed = (fixer for fixer in _fixers_for(finding, skill) if unsafe or fixer.safety is Safety.SAFE)
    return next(filter(None, (_fix_by(fixer, finding, skill) for fixer in allowed)), None)


def _fix_by(fixer: _Fixer, finding: Finding, skill: Skill) -> Fix | None:
    patch = fixer.propose(skill, finding)
    # A link's content is mended in the file that it leads to. U+FFFD stands for bytes that we can't write back.
    if patch is None or skill.files[patch.path].link or any("\ufffd" in edit.text for edit in patch.edits):
        return None
    title = fixer.title.format(wanted=finding.wanted)
    return Fix(patch.path, patch.edits, patch.to_lf, title=title, safety=fixer.safety)


def _patches_by_path(skill: Skill, findings: Iterable[Finding], unsafe: bool) -> dict[str, list[Patch]]:
    """Findings that have the same fix get it once."""
    by_path: dict[str, dict[Patch, None]] = {}
    for finding in findings:
        if fix := _proposal(finding, skill, unsafe):
            by_path.setdefault(fix.path, {})[fix] = None
    return {path: list(patches) for path, patches in by_path.items()}


def _with_sound_patches(skill: Skill, patches: Sequence[Patch]) -> Skill:
    """Make all the patches of one file at once, or, if that does harm, each that does none."""
    together = with_patch(skill, _joined(patches))
    if _is_sound(skill, together, patches[0].path):
        return together
    kept: list[Patch] = []
    for patch in patches:
        if _is_sound(skill, with_patch(skill, _joined([*kept, patch])), patch.path):
            kept.append(patch)
    return with_patch(skill, _joined(kept)) if kept else skill


def _joined(patches: Sequence[Patch]) -> Patch:
    """One patch out of many. Any that overlaps an earlier one waits for the next round."""
    edits: list[Edit] = []
    replaced: set[int] = set()
    for patch in patches:
        offsets = [offset for edit in patch.edits for offset in range(edit.start, edit.end)]
        if replaced.isdisjoint(offsets):
            replaced.update(offsets)
            edits += patch.edits
    return Patch(patches[0].path, tuple(edits), any(patch.to_lf for patch in patches))


def _is_sound(old: Skill, new: Skill, path: str) -> bool:
    from skilllint.languages.outline import syntax_error_count

    if path != old.manifest:
        # Errors are counted, because the grammars also stumble over some valid code.
        return syntax_error_count(new.files[path].document) <= syntax_error_count(old.files[path].document)
    old_tier, new_tier = declared_tier(old), declared_tier(new)
    tier_kept = old_tier is None or (new_tier is not None and new_tier >= old_tier)
    return tier_kept and len(new.header.problems) <= len(old.header.problems)
