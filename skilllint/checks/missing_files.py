"""Files that a script loads, or that SKILL.md sends the model to, and that the skill doesn't have."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.languages import language_of
from skilllint.model.suggestions import closest
from skilllint.skill.body import is_skill_root, manifest_positions, path_before
from skilllint.skill.markdown import SHELL_FENCES, Fence, fence_at, fences
from skilllint.skill.model import Skill, Unread
from skilllint.skill.paths import is_env_file

_STANDARD_FOLDERS = ("scripts", "references", "assets")
_COMMAND_STARTS = ("`scripts", "./scripts", "}/scripts", "\nscripts")  # after these, a path needs no extension
_MOST_TO_REPORT = 100

_FILE_PATH = re.compile(r"/(?:[\w.-]{1,99}+/){0,12}+[\w.-]{0,99}\w(?![\w/*{<$\[]|[.-][\w*{<$\[])")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,8}\Z")
_LINK = re.compile(r"\]\(<?([^\s()<>#?]+)[^()\n]*\)")
_STAND_IN = re.compile(
    r"(?i)(?:^|[/_.-])(?:foo|bar|xxx+|your|my|path/to|file_?name|script[_-]name)(?:[/_.-]|$)|\.\.\.|[*{<$\[]"
)
# Words before a path that make it an illustration, or a file that is yet to be made.
_NOT_A_REFERENCE = re.compile(
    r"(?i)\b(?:e\.g\.|for example|for instance|such as|examples?\W*:|like |if (?:there|it|present)|"
    r"(?:creat|generat|sav|writ|produc)(?:e|es|ed|ing)"
    r"(?:(?: \w+){0,3} (?:to|at|as|into)|(?: an?| the| new| file)*)\W*$)"
    r"|(?:>|\s-o|--out[\w-]*|\b(?:touch|tee))[ =\"']*$"
)


@skill_md_only
def missing_load(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    loads = (load for script in subject.facts.scripts for load in script.loads if not load.found)
    for load in dict.fromkeys(loads):
        if not is_env_file(load.path):  # the user's to make
            yield from _absent(skill, load.path, load.span, Severity.ERROR)


@skill_md_only
def missing_mention(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    positions = manifest_positions(skill)
    text, body = positions.text, positions.offset(skill.header.body_line)
    folders = {path[: slash.start()] for path in skill.files for slash in re.finditer("/", path)}
    # What a command that the host runs needs is a missing load.
    seen = {*skill.files, *folders, *(load.path for run in subject.facts.scripts if run.snippet for load in run.loads)}
    mentions = (*_paths(skill, text, body, {*folders, *_STANDARD_FOLDERS}), *_links(text, body))
    absent = sorted(mention for mention in mentions if mention[2] not in seen)
    blocks = fences(text, body) if absent else []
    for start, end, path in absent[:_MOST_TO_REPORT]:
        if path not in seen and _is_reference(text, start, path, fence_at(blocks, start)):
            seen.add(path)
            yield from _absent(skill, path, positions.span(start, end), Severity.WARNING)


def _paths(skill: Skill, text: str, body: int, folders: set[str]) -> Iterator[tuple[int, int, str]]:
    """Paths that start in one of the skill's folders, or at a variable that stands for the skill's own."""
    for found in _FILE_PATH.finditer(text, body):
        if not _EXTENSION.search(found[0]) and not text.endswith(_COMMAND_STARTS, 0, found.start()):
            continue
        written = path_before(text, found.start()) + found[0]
        if written in skill.files or written.startswith(("/", "http")):
            continue
        for cut in (0, *(slash.end() for slash in re.finditer("/", written))):
            prefix, path = written[:cut], written[cut:]
            is_ours = path.partition("/")[0] in folders or prefix.endswith(("}/", "DIR/"))
            if is_ours and is_skill_root(skill, prefix) and ".." not in path:
                yield found.end() - len(path), found.end(), posixpath.normpath(path)
                break


def _links(text: str, body: int) -> Iterator[tuple[int, int, str]]:
    for link in _LINK.finditer(text, body):
        path = posixpath.normpath(unquote(link[1]))
        if ":" not in path and not path.startswith(("/", "../", "~")) and _EXTENSION.search(path):
            yield *link.span(1), path


def _is_reference(text: str, start: int, path: str, fence: Fence | None) -> bool:
    before = text[max(0, start - 500) : start].rpartition("\n")[2]
    if _STAND_IN.search(path) or is_env_file(path) or _NOT_A_REFERENCE.search(before):
        return False
    if before.endswith(("](", "](<")):  # in code, a link is only shown
        return fence is None and before.count("`") % 2 == 0
    return fence is None or fence.info in (*SHELL_FENCES, "")


def _absent(skill: Skill, path: str, span: Span, severity: Severity) -> Iterator[Finding]:
    holder = next((file for file in skill.unread if f"{path}/".startswith(f"{file.path}/")), None)
    if holder is None:
        name = posixpath.basename(path).lower()
        moved = (other for other in skill.files if posixpath.basename(other).lower() == name)
        meant = next(moved, None) or closest(path, skill.files, cutoff=0.9)
        help = f"did you mean `{meant}`?" if meant else "add the file, or correct the path"
        yield Finding("missing-file", severity, span, f"the skill has no file `{path}`", help)
    elif holder.kind is Unread.SKIPPED:  # any other kind has its own finding
        message = f"`{path}` is not packed, because `{holder.path}` {holder.reason}"
        severity = Severity.ERROR if language_of(path, b"") else severity
        yield Finding("dropped-file", severity, span, message, "move the file into the skill itself")


CHECKS: tuple[Check, ...] = (missing_load, missing_mention)
