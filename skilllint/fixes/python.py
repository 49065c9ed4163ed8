"""The fix for `shell=True`. libcst is slow to import, so only making the fix loads it, and offering it doesn't."""

from skilllint.fixes.patching import with_patch
from skilllint.model.edits import Patch
from skilllint.model.findings import Finding
from skilllint.model.regexes import regex
from skilllint.skill.model import Skill

_SHELL_TRUE = regex(r"\bshell\s*=\s*True\b")
_LITERAL_COMMAND = regex(r"""\(\s*(?:args\s*=\s*)?[fr]*["']""")
_SHELL_FEATURE = regex(r"[|&;<>`$*?~]")


def seems_plain(skill: Skill, finding: Finding) -> bool:
    file, span = skill.files[finding.span.path], finding.span
    call = "\n".join(file.text.split("\n")[span.line - 1 : span.end_line])
    plain = _SHELL_TRUE.search(call) and _LITERAL_COMMAND.search(call) and not _SHELL_FEATURE.search(call)
    return file.language == "python" and bool(plain)


def drop_shell(skill: Skill, finding: Finding) -> Patch | None:
    file = skill.files[finding.span.path]
    if file.language != "python" or not _SHELL_TRUE.search(file.text):
        return None
    from skilllint.fixes.argument_list import argument_lists
    from skilllint.fixes.same_commands import runs_same_commands

    # A value may hold the script's own flags, none or several. The analysis says which rewrite keeps them.
    patches = (Patch(file.path, edits) for edits in argument_lists(file, finding.span))
    return next((patch for patch in patches if runs_same_commands(skill, with_patch(skill, patch), file.path)), None)
