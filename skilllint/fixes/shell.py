"""Fixes to shell scripts: line ends, and quotes round an expansion that the script doesn't mean to have split."""

from skilllint.engine.document import Document
from skilllint.model.edits import Patch
from skilllint.model.facts import Quoting
from skilllint.model.findings import Finding
from skilllint.skill.model import Skill


def unix_line_ends(skill: Skill, finding: Finding) -> Patch | None:
    file = skill.files[finding.span.path]
    carries_payload = b"\0" in file.data  # as a self-extracting archive does
    return None if carries_payload else Patch(file.path, to_lf=True)


def quote_proved(skill: Skill, finding: Finding) -> Patch | None:
    if not (document := _script(skill, finding)):
        return None
    from skilllint.languages.shell.quoting import proved_edits  # a skill with no shell script needs no shell front end

    edits = proved_edits(document, finding.span, Quoting[finding.quoting or Quoting.UNPROVED.name])
    return Patch(finding.span.path, edits) if edits else None


def quote_guessed(skill: Skill, finding: Finding) -> Patch | None:
    if not (document := _script(skill, finding)) or quote_proved(skill, finding):
        return None
    from skilllint.languages.shell.quoting import guessed_edits

    edits = guessed_edits(document, finding.span)
    return Patch(finding.span.path, edits) if edits else None


def _script(skill: Skill, finding: Finding) -> Document | None:
    """Only a shell script: a host pastes an argument into a template as text, and no quotes would hold it."""
    file = skill.files[finding.span.path]
    return file.document if file.language == "shell" else None
