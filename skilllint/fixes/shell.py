"""Fixes to shell scripts: line ends, and quotes round an expansion that the script doesn't mean to have split."""

from skilllint.model.edits import Patch
from skilllint.model.findings import Finding
from skilllint.skill.model import Skill


def unix_line_ends(skill: Skill, finding: Finding) -> Patch | None:
    file = skill.files[finding.span.path]
    carries_payload = b"\0" in file.data  # as a self-extracting archive does
    return None if carries_payload else Patch(file.path, to_lf=True)


def quote_expansion(skill: Skill, finding: Finding) -> Patch | None:
    """Only in shell scripts: a host pastes an argument into a template as text, and no quotes would hold it."""
    file = skill.files[finding.span.path]
    if file.language != "shell" or file.document is None:
        return None
    from skilllint.languages.shell.quoting import quoting_edits  # a skill with no shell script needs no shell front end

    edits = quoting_edits(file.document, finding.span)
    return Patch(file.path, edits) if edits else None
