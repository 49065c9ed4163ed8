"""Files that a script loads, or that SKILL.md sends the model to, and that the skill doesn't have."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.languages import language_of
from skilllint.model.suggestions import closest
from skilllint.skill.body import is_skill_root, manifest_positions, path_before
from skilllint.skill.markdown import SHELL_FENCES, Fence, fence_at, fences
from skilllint.skill.model import Skill, Unread
from skilllint.skill.paths import is_env_file
from skilllint.skill.positions import line_around

_STANDARD_FOLDERS = ("scripts", "references", "assets")
_COMMAND_STARTS = ("`scripts", "./scripts", "}/scripts", "\nscripts")  # after these, a path needs no extension
_MOST_TO_REPORT = 100

_FILE_PATH = re.compile(r"/(?:[\w.-]{1,99}+/){0,12}+[\w.-]{0,99}\w(?![\w/*{<$\[]|[.-][\w*{<$\[])")
_QUALIFIED_ROOT = re.compile(r"(?i)[$<{]\{?([\w-]+)[_-]skill[_-][a-z]+[}>]?/\Z")
_CHANGES_FOLDER = re.compile(r"(?m)^[ \t$]*cd +(\S+)")
_DIRECTS = re.compile(r"(?i)\b(?:run|execute|use|call|invoke|see|read|load|with|via|\w*sh|python3?|node)\b")
_ROOT = re.compile(r"[$<{][\w${}<>-]*/\Z")
_AFTER_A_SCRIPT = re.compile(r"\.(?:sh|py|[cm]?[jt]s)\"?\s[^|;&]*\Z")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,8}\Z")
_LINK = re.compile(r"\]\(<?([^\s()<>#?]+)[^()\n]*\)")
_STAND_IN = re.compile(
    r"(?i)(?:^|[/_.-])(?:foo|bar|xxx+|your|my|path/to|file_?name|script[_-]name)(?:[/_.-]|$)|\.\.\.|[*{<$\[]"
    r"|/(?:example|placeholder)\.\w+$"
)
# Words before a path that make it an illustration, or a file that is yet to be made.
_NOT_A_REFERENCE = re.compile(
    r"(?i:\b(?:an?|any|some|each|no) [`*\"']*$)|"
    r"(?i:\b(?:e\.g\.|for example|for instance|such as|examples?\W*:|like |if (?:there|it|present)|(?:if|whether) \W*$|"
    r"(?:creat|generat|sav|writ|produc|cach|stor)(?:e|es|ed|ing)"
    r"(?:(?: \w+){0,3} (?:to|at|as|into)|(?: an?| the| new| file)*)\W*$))"
    r"|(?:>|\s-o|--out[\w-]*|\b(?:touch|tee))[ =\"']*$"
)
# And words after it. A line number makes it a place in a sample report.
_NOT_MEANT = re.compile(r"(?i):\d|[^.\n]{0,60}?\b(?:would|if (?:it )?(?:exists|present|available)|will be \w+ed)\b")
# In a fence with no language, which is as often output as commands, a path counts only in a command that runs it.
_RUNS_IT = re.compile(
    r"[\s>$]*(?:(?:\w*sh|python[\d.]*|node|bun|deno|npx|tsx|uv|ruby|perl|source|cat|Read)\s.*|\S*/|)", re.ASCII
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
    seen |= {posixpath.normpath(effect.file) for effect in subject.facts.effects if effect.file}  # outputs
    mentions = (*_paths(skill, text, body, {*folders, *_STANDARD_FOLDERS}), *_links(text, body))
    absent = sorted(mention for mention in mentions if mention[2] not in seen)
    blocks = fences(text, body) if absent else []
    for start, end, path in absent[:_MOST_TO_REPORT]:
        if path in seen or "node_modules" in path.split("/") or _is_copied_there(skill, text, start, path):
            continue
        if _is_reference(text, start, end, path, fence_at(blocks, start)):
            seen.add(path)
            # A path with nothing before it may start from a folder above the skill, which only the run can see.
            about = path if path_before(text, start) in ("", "./", "@") else ""
            fence = fence_at(blocks, start)
            is_sure = not about or _is_surely_own(skill, text, start, path.partition("/")[0] in folders, fence)
            for finding in _absent(
                skill, path, positions.span(start, end), Severity.WARNING if is_sure else Severity.NOTE
            ):
                yield replace(finding, about=about)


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
            if is_ours and is_skill_root(skill, prefix) and not _names_another(skill, prefix) and ".." not in path:
                yield found.end() - len(path), found.end(), posixpath.normpath(path)
                break


def _names_another(skill: Skill, prefix: str) -> bool:
    """Whether a variable stands for some other skill's folder, as `${PDF_SKILL_DIR}` does outside the skill `pdf`."""
    qualifier = _QUALIFIED_ROOT.search(prefix)
    words = set(re.split("[_-]", qualifier[1].lower())) if qualifier else set()
    return bool(words) and words.isdisjoint(
        {"claude", "codex", "this", "current", "agent", "your", "the", "to", *skill.name.split("-")[-1:]}
    )


def _is_surely_own(skill: Skill, text: str, start: int, has_folder: bool, fence: Fence | None) -> bool:
    """Projects have `scripts/` and `assets/` too, and a skill's prose often speaks of those."""
    if fence:
        places = _CHANGES_FOLDER.findall(text, fence.start, start)
        folder = places[-1].strip("\"'/") + "/" if places else ""
        return is_skill_root(skill, folder) and not _names_another(skill, folder)
    before = text[line_around(text, start)[0] : start]
    is_link = before.endswith(("](", "](<"))
    return has_folder or is_link or not text.startswith(("scripts/", "assets/"), start) or bool(_DIRECTS.search(before))


def _is_copied_there(skill: Skill, text: str, start: int, path: str) -> bool:
    """Whether the line also names a file of the skill that is a template for this one."""
    line = text[slice(*line_around(text, start))]
    others = (other for other in skill.files if other.endswith(f"/{path}"))
    return any(f"{other.removesuffix(path).split('/')[-2]}/{path}" in line for other in others)


def _links(text: str, body: int) -> Iterator[tuple[int, int, str]]:
    for link in _LINK.finditer(text, body):
        path = posixpath.normpath(unquote(link[1]))
        if ":" not in path and not path.startswith(("/", "../", "~")) and _EXTENSION.search(path):
            yield *link.span(1), path


def _is_reference(text: str, start: int, end: int, path: str, fence: Fence | None) -> bool:
    before = text[max(0, start - 500) : start].rpartition("\n")[2]
    if (
        _STAND_IN.search(path)
        or is_env_file(path)
        or _NOT_A_REFERENCE.search(_ROOT.sub("", before))
        or _NOT_MEANT.match(text, end)
    ):
        return False
    if fence and _AFTER_A_SCRIPT.search(before):  # its argument is the user's file, or one that it makes
        return False
    if before.endswith(("](", "](<")):  # in code, a link is only shown
        return fence is None and before.count("`") % 2 == 0
    return fence is None or fence.info in SHELL_FENCES or (not fence.info and bool(_RUNS_IT.fullmatch(before)))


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
        # A host that reads the folder as it lies finds its pages, and a build lists what it leaves out.
        if path.endswith(".md") and holder.reason == "is a skill of its own":
            severity = Severity.NOTE
        yield Finding("dropped-file", severity, span, message, "move the file into the skill itself")


CHECKS: tuple[Check, ...] = (missing_load, missing_mention)
