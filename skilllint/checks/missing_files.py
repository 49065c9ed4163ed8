"""Files that a script loads, or that SKILL.md sends the model to, and that the skill doesn't have."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from skilllint.checks.mentions import (
    MOST_MENTIONS,
    Mention,
    is_another_skills,
    is_disowned,
    is_entry,
    is_in_column_of_examples,
    is_made,
    is_made_by_name,
    is_ordered,
    is_pointed_at,
    is_recommended,
    is_reference,
    mention_at,
)
from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.languages import language_of
from skilllint.model.records import replace
from skilllint.model.regexes import regex
from skilllint.model.suggestions import closest
from skilllint.skill.body import is_skill_root, manifest_positions, path_before
from skilllint.skill.markdown import Fence, fence_at, fences
from skilllint.skill.model import Skill, Unread
from skilllint.skill.paths import is_env_file
from skilllint.skill.positions import line_around

_STANDARD_FOLDERS = ("scripts", "references", "assets")
_COMMAND_STARTS = ("`scripts", "./scripts", "}/scripts", "\nscripts")  # after these, a path needs no extension
_INSTALLED = frozenset({"node_modules", ".venv", "venv"})
_MOST_TO_REPORT = 100
_TEMPLATE_FOLDER = regex(r"(?i)(?:^|/)(?:assets|[\w-]*(?:template|scaffold|starter|example|boilerplate)s?)/")

_FILE_PATH = regex(r"/(?:[\w.-]{1,99}+/){0,12}+[\w.-]{0,99}\w(?![\w/*{<$\[]|[.-][\w*{<$\[])")
_QUALIFIED_ROOT = regex(r"(?i)[$<{]\{?([\w-]+)[_-]skill[_-][a-z]+[}>]?/\Z")
_FOLDER_OF_SKILLS = regex(r"(?i)[$<{][\w{-]*skills[\w-]*[}>]*/\Z")
# `docs/{skill}/` and `{skill-name}/` have a blank for any skill's name, and `~/.config/pdf/` only shares this one's.
_ANY_SKILL = regex(r"(?i)(?:(?<!skills)/[{<][\w-]+|name[\w-]*)[}>]/\Z")
_IN_HOME = regex(r"(?:~|\$HOME|\$\{HOME\})/(?!.*(?:skills|plugins)/)")
_VARIABLE = regex(r"\$\{?(\w+)\}?/")
_OUTPUT_FOLDERS = frozenset(
    {"output", "outputs", "out", "logs", "cache", ".cache", "tmp", "state", "results", "reports"}
)
_PATH_IN_CODE = regex(r"`([\w.-]+)/[\w./-]+\.\w+`")
_PROJECT_PATHS = 3  # so many paths in folders that aren't the skill's show that the text is about a project
_KEPT_DATA = (".jsonl", ".csv", ".log", ".db", ".sqlite")
_BLANK_FORM = regex(r"[._-](?:example|sample|template)(?=\.|$)")
_CHANGES_FOLDER = regex(r"(?m)(?:^[ \t$]*|[;&('\"] *)cd +([^\s;&]+)")
# A comment in a fence runs nothing, and these runners start from the root of the user's project.
_NOT_RUN_HERE = regex(r"(?:^|\s)#|\b(?:(?:poetry|pipenv|pdm|hatch|railway) run|(?:bundle|pnpm|docker) exec)\b")
_EXTENSION = regex(r"\.[A-Za-z][A-Za-z0-9]{0,8}\Z")
_LINK = regex(r"\]\(<?([^\s()<>#?]+)[^()\n]*\)")


@skill_md_only
def missing_load(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    loads = (load for script in subject.facts.scripts for load in script.loads if not load.found)
    for load in dict.fromkeys(loads):
        if not is_env_file(load.path):  # the user's to make
            found = _absent(skill, load.path, load.span, Severity.ERROR)
            yield from (each for each in found if each.rule != "missing-file" or not _is_installed(load.path))


def _is_installed(path: str) -> bool:
    """Whether a package manager puts the file there, on the machine where the skill runs."""
    return not _INSTALLED.isdisjoint(path.split("/")[:-1])


@skill_md_only
def missing_mention(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    positions = manifest_positions(skill)
    text, body = positions.text, positions.offset(skill.header.body_line)
    folders = {path[: slash.start()] for path in skill.files for slash in re.finditer("/", path)}
    # What a command that the host runs needs is a missing load.
    seen = {*skill.files, *folders, *(load.path for run in subject.facts.scripts if run.snippet for load in run.loads)}
    seen |= {posixpath.normpath(effect.file) for effect in subject.facts.effects if effect.file}  # outputs
    places = sorted({*_paths(skill, text, body, {*folders, *_STANDARD_FOLDERS}), *_links(text, body)})
    absent: dict[str, list[tuple[int, int]]] = {}
    for start, end, path in places:
        if path not in seen and not _is_installed(f"{path}/"):
            absent.setdefault(path, []).append((start, end))
    if not absent:
        return
    blocks = fences(text, body)
    bare_folders = folders - _always_rooted(skill, text, places)
    for path, spans in list(absent.items())[:_MOST_TO_REPORT]:
        mentions = [mention_at(text, *span, path, fence_at(blocks, span[0])) for span in spans[:MOST_MENTIONS]]
        meant = [each for each in mentions if is_reference(each) and not _is_copied_there(skill, text, each)]
        if not meant or any(is_made(text, each) for each in mentions):
            continue
        sure = [each for each in meant if _is_surely_own(skill, text, each, bare_folders)]
        is_anothers = any(is_disowned(each) or is_another_skills(text, each, skill.name) for each in mentions)
        if is_anothers or is_made_by_name(text, path):
            sure = [each for each in sure if not _is_bare(text, each.start) and not is_disowned(each)]
        shown = (sure or meant)[0]
        span, severity = positions.span(shown.start, shown.end), Severity.WARNING if sure else Severity.NOTE
        # A path with nothing before it may start from a folder above the skill, which only the run can see.
        about = path if _is_bare(text, shown.start) else ""
        yield from (replace(finding, about=about) for finding in _absent(skill, path, span, severity))


def _is_bare(text: str, start: int) -> bool:
    return path_before(text, start) in ("", "./", "@")


def _always_rooted(skill: Skill, text: str, places: list[tuple[int, int, str]]) -> set[str]:
    """The folders whose files the text names only from the skill's root. A bare path like theirs is the project's."""
    named = [(posixpath.dirname(path), _is_bare(text, start)) for start, _, path in places if path in skill.files]
    return {folder for folder, _ in named} - {folder for folder, is_bare in named if is_bare}


def _paths(skill: Skill, text: str, body: int, folders: set[str]) -> Iterator[tuple[int, int, str]]:
    """Paths that start in one of the skill's folders, or at a variable that stands for the skill's own."""
    for found in _FILE_PATH.finditer(text, body):
        if not _EXTENSION.search(found[0]) and not text.endswith(_COMMAND_STARTS, 0, found.start()):
            continue
        written = path_before(text, found.start()) + found[0]
        if written.startswith(("/", "http")):
            continue
        for cut in (0, *(slash.end() for slash in re.finditer("/", written))):
            prefix, path = written[:cut], written[cut:]
            is_ours = path.partition("/")[0] in folders or prefix.endswith(("}/", "DIR/"))
            if path.startswith(f"{skill.name}/") and skill.name not in folders:  # the root is yet to come
                continue
            if is_ours and is_skill_root(skill, prefix) and not _names_another(skill, prefix) and ".." not in path:
                yield found.end() - len(path), found.end(), posixpath.normpath(path)
                break


def _names_another(skill: Skill, prefix: str) -> bool:
    """Whether a root stands for some other folder, as `${PDF_SKILL_DIR}` does outside the skill `pdf`."""
    if _FOLDER_OF_SKILLS.search(prefix) or _ANY_SKILL.search(prefix) or _IN_HOME.match(prefix):
        return True
    qualifier = _QUALIFIED_ROOT.search(prefix)
    words = set(re.split("[_-]", qualifier[1].lower())) if qualifier else set()
    return bool(words) and words.isdisjoint(
        {"claude", "codex", "this", "current", "agent", "your", "the", "path", *skill.name.split("-")[-1:]}
    )


def _is_surely_own(skill: Skill, text: str, mention: Mention, bare_folders: set[str]) -> bool:
    """Projects have `scripts/` and `assets/` too, and a skill often speaks of those."""
    path = mention.path
    if is_in_column_of_examples(text, mention) or _has_blank_form(skill, path):
        return False
    if path.partition("/")[0] in _OUTPUT_FOLDERS:
        return False
    if not _is_bare(text, mention.start):
        return not _is_set_elsewhere(skill, text, mention)
    twins = (other.removesuffix(path) for other in skill.files if other.endswith(f"/{path}"))
    if not mention.is_link and any(map(_TEMPLATE_FOLDER.search, twins)):  # the project gets a copy of that one
        return False
    # Only `references/` is a name that few projects have, and that a skill keeps no data of its user's in.
    is_common = not path.startswith(("references/", "reference/"))
    if is_common and path.endswith(_KEPT_DATA) and not mention.is_link:
        return False
    if mention.fence is None:
        return _is_own_in_prose(skill, text, mention, is_common)
    if _NOT_RUN_HERE.search(mention.before):
        return False
    if folder := _working_folder(text, mention.fence, mention.start):
        return is_skill_root(skill, folder) and not _names_another(skill, folder)
    return not is_common or posixpath.dirname(path) in bare_folders


def _is_own_in_prose(skill: Skill, text: str, mention: Mention, is_common: bool) -> bool:
    top, tops = mention.path.partition("/")[0], {path.partition("/")[0] for path in skill.files}
    if mention.is_link:
        return True
    if not is_common or top in tops:
        is_sent = is_ordered(mention) or is_recommended(mention) or is_entry(mention)
        return is_sent or (not is_common and is_pointed_at(mention))
    # The skill has no such folder. It may have lost it, but more often it lists the files of a project.
    if top == "scripts":
        foreign = {found[0] for found in _PATH_IN_CODE.finditer(text) if found[1] not in (*tops, *_STANDARD_FOLDERS)}
        return is_ordered(mention) and len(foreign) < _PROJECT_PATHS
    return is_ordered(mention) or (is_entry(mention) and not tops.isdisjoint(_STANDARD_FOLDERS))


def _has_blank_form(skill: Skill, path: str) -> bool:
    """With `notes.example.md` in the skill, `notes.md` is for its user to fill in."""
    return any(_BLANK_FORM.sub("", other) == path for other in skill.files)


def _is_set_elsewhere(skill: Skill, text: str, mention: Mention) -> bool:
    """Whether the path's root is a variable that its fence sets to the folder of another skill."""
    variable = _VARIABLE.fullmatch(path_before(text, mention.start))
    code = text[mention.fence.start : mention.start] if mention.fence else ""
    values = re.findall(rf"\b{variable[1]}=(.*skills/.*)", code) if variable else []
    return bool(values) and skill.name not in values[-1]


def _working_folder(text: str, fence: Fence, start: int) -> str:
    places = _CHANGES_FOLDER.findall(text, fence.start, start)
    return places[-1].strip("\"'/") + "/" if places else ""


def _is_copied_there(skill: Skill, text: str, mention: Mention) -> bool:
    """Whether the line also names a file of the skill that is a template for this one."""
    line, path = text[slice(*line_around(text, mention.start))], mention.path
    others = (other for other in skill.files if other.endswith(f"/{path}"))
    return any(f"{other.removesuffix(path).split('/')[-2]}/{path}" in line for other in others)


def _links(text: str, body: int) -> Iterator[tuple[int, int, str]]:
    for link in _LINK.finditer(text, body):
        path = posixpath.normpath(unquote(link[1]))
        if ":" not in path and not path.startswith(("/", "../", "~")) and _EXTENSION.search(path):
            yield *link.span(1), path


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
