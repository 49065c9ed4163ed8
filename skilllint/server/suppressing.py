"""Writes the comment that suppresses a finding. Each spelling is read back, and kept only if it does that."""

from collections.abc import Iterator
from dataclasses import replace

from skilllint.config.suppressions import find_suppressions, unsuppressed
from skilllint.fixes.patching import with_patch
from skilllint.languages.outline import syntax_error_count
from skilllint.model.edits import Edit, Patch, insert
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.report.model import Located
from skilllint.skill.comments import comments_of
from skilllint.skill.discovery import YAML_SUFFIXES
from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.positions import Positions

_ALWAYS_SHOWN = (INTERNAL_ERROR, "unused-suppression", "suppression-without-reason")
# The reason is left for the author to write, and `suppression-without-reason` asks for it.
_COMMENTS = ("# skilllint: ignore[{}]", "// skilllint: ignore[{}]", "<!-- skilllint: ignore[{}] -->")


def suppression(finding: Located, skill: Skill) -> Patch | None:
    file = skill.files.get(finding.inner_path)
    if file is None or file.link or finding.rule in _ALWAYS_SHOWN:
        return None
    if not (file.document or file.path.lower().endswith((".md", *YAML_SUFFIXES))):
        return None  # we can't tell what a comment is there, or whether there are any
    patches = (Patch(file.path, (edit,)) for edit in _placements(finding, file))
    return next((patch for patch in patches if _suppresses(patch, finding, skill)), None)


def _placements(finding: Located, file: SkillFile) -> Iterator[Edit]:
    """On a line of its own above the finding, or else after its last line."""
    lines, positions = file.text.split("\n"), Positions(file.path, file.text)
    row, last = (min(line, len(lines)) - 1 for line in (finding.span.line, finding.span.end_line))
    blocks = comments_of(file).blocks
    row = min((first for first, end in blocks.items() if first <= row <= end), default=row)
    if row == 0 and lines[0].startswith(("#!", "---")) and len(lines) > 1:
        row = 1  # these must stay first
    indent = lines[row][: len(lines[row]) - len(lines[row].lstrip())]
    comments = [comment.format(finding.rule) for comment in _COMMENTS]
    if not (row and lines[row - 1].endswith("\\")):
        yield from (insert(positions.offset(row + 1), f"{indent}{comment}\n") for comment in comments)
    if not lines[last].endswith("\\"):
        yield from (insert(positions.offset(last + 1) + len(lines[last]), f"  {comment}") for comment in comments)


def _suppresses(patch: Patch, finding: Located, skill: Skill) -> bool:
    after, (edit,) = with_patch(skill, patch), patch.edits
    old, new = skill.files[patch.path], after.files[patch.path]
    if syntax_error_count(new.document) > syntax_error_count(old.document):
        return False
    if patch.path == skill.manifest and after.header.fields != skill.header.fields:
        return False
    span = finding.span._replace(path=patch.path)
    if edit.text.endswith("\n") and old.text.count("\n", 0, edit.start) < span.line:
        span = span._replace(line=span.line + 1, end_line=span.end_line + 1)
    alone = replace(after, files={patch.path: new})
    return not unsuppressed([replace(finding, span=span)], find_suppressions(alone))
