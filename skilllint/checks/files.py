"""The files that a skill has: those that we can't read, those that won't reach the host, and those that won't run."""

from collections.abc import Iterator
from itertools import groupby

from skilllint.checks.subject import Check, Subject, skill_md_only
from skilllint.hosts.target import LeftOut, never_packed
from skilllint.model.findings import Finding, Severity, Span, Step
from skilllint.model.languages import language_of
from skilllint.model.records import replace
from skilllint.model.tiers import Tier
from skilllint.skill.body import named_paths
from skilllint.skill.model import SkillFile, Unread
from skilllint.skill.paths import collisions, is_env_file

_UNREAD = {
    Unread.LINK: ("linked-file", "put a copy in its place, or remove it"),
    Unread.LARGE: ("too-large", "keep it outside the skill"),
    Unread.UNREADABLE: ("unreadable-file", "remove it, or make it a plain file that you can read"),
}
# Files for the repository's tools, which nobody expects on a host.
_HOUSEKEEPING = (
    *(".gitignore", ".gitattributes", ".gitkeep", ".pre-commit-config.yaml"),
    *("skilllint.toml", ".skilllint.toml", "skilllint-baseline.json", "skillpack.lock"),
)
_MOST_TO_LIST = 10


def limits(subject: Subject) -> Iterator[Finding]:
    """Where the host takes large files and only a build would refuse them, one warning speaks for them all."""
    has_warned = False
    for finding in subject.target.limit_findings(subject.skill):
        is_for_a_file = finding.severity is Severity.WARNING and finding.span.path != subject.skill.manifest
        is_large_file = finding.rule == "too-large" and is_for_a_file
        yield replace(finding, severity=Severity.NOTE) if is_large_file and has_warned else finding
        has_warned |= is_large_file


def unread_file(subject: Subject) -> Iterator[Finding]:
    for file in subject.skill.unread:
        if file.kind in _UNREAD and not file.ignored and not is_env_file(file.path):
            rule, help = _UNREAD[file.kind]
            # A file that the host would drop anyway does no harm by being large.
            harmless = file.kind is Unread.LARGE and subject.target.drop_reason(file.path)
            severity = Severity.WARNING if harmless else Severity.ERROR
            yield Finding(rule, severity, Span(file.path), f"`{file.path}` {file.reason}", help)


def unread_script(subject: Subject) -> Iterator[Finding]:
    """The analysis never saw these. For a link or a pipe that git doesn't ignore, the error above says enough."""
    severity = Severity.ERROR if subject.target.tier(subject.skill) is Tier.READ else Severity.WARNING
    for file in subject.skill.unread:
        unreported = file.kind is Unread.LARGE or (file.ignored and file.kind in _UNREAD)
        if unreported and language_of(file.path, b""):
            message = f"`{file.path}` {file.reason}, so it was not analysed"
            yield Finding("unparsed-script", severity, Span(file.path), message, _UNREAD[file.kind][1])


def colliding_paths(subject: Subject) -> Iterator[Finding]:
    for path, other in collisions(file.path for file in subject.target.pack(subject.skill).files):
        message = f"`{path}` and `{other}` collide on macOS and Windows, where case doesn't count"
        yield Finding("colliding-paths", Severity.ERROR, Span(path), message, "rename one of them")


@skill_md_only
def dropped_file(subject: Subject) -> Iterator[Finding]:
    skill = subject.skill
    unread = {file.path for file in skill.unread}
    dropped = [file for file in subject.target.pack(skill).left_out if file.path not in unread]
    needed = _needed(subject) if dropped else {}
    unneeded = []
    for file in dropped:
        content = skill.files[file.path]
        if is_env_file(file.path):
            if not content.ignored:
                message = f"`{file.path}` may hold credentials, so it is left out of the bundle"
                yield Finding("dropped-file", Severity.WARNING, Span(file.path), message, "have git ignore it")
        elif (use := needed.get(file.path)) and not _is_package_marker(content):
            # What git ignores and no script loads is most often the user's own data, made at run time.
            severity = Severity.WARNING if content.ignored and not content.language else Severity.ERROR
            message = f"{_fate(subject, file)}, but {use.path} needs it"
            yield Finding("dropped-file", severity, Span(file.path), message, "rename or move it", (use,))
        elif not content.ignored and file.path.rpartition("/")[2] not in _HOUSEKEEPING:
            unneeded.append(file)
    for (folder, _), group in groupby(sorted(unneeded, key=_kind), key=_kind):
        files = list(group)
        if len(files) > _MOST_TO_LIST:
            yield _dropped(files[0], f"{_fate(subject, files[0])}; so are {len(files) - 1} more in {folder or '.'}/")
        else:
            yield from (_dropped(file, _fate(subject, file)) for file in files)


def _needed(subject: Subject) -> dict[str, Step]:
    needed = {path: Step(span.path, span.line, "named here") for path, span in named_paths(subject.skill).items()}
    for script in subject.facts.scripts:
        # A script that is itself dropped, and that nothing names, needs nothing.
        if script.snippet or script.path in needed or not subject.target.drop_reason(script.path):
            needed |= {load.path: Step(load.span.path, load.span.line, "loaded here") for load in script.loads}
    return needed


def _is_package_marker(file: SkillFile) -> bool:
    """Python imports from a folder just as well without an empty __init__.py."""
    return file.path.endswith("/__init__.py") and not file.data.strip()


def _kind(file: LeftOut) -> tuple[str, str]:
    return file.path.partition("/")[0] if "/" in file.path else "", file.reason


def _fate(subject: Subject, file: LeftOut) -> str:
    by_us = never_packed(subject.skill.files[file.path])
    return f"`{file.path}` {file.reason}, so it is " + (
        "not packed" if by_us else f"dropped for {subject.target.title}"
    )


def _dropped(file: LeftOut, message: str) -> Finding:
    return Finding(
        "dropped-file", Severity.WARNING, Span(file.path), message, "if the skill needs it, rename or move it"
    )


def crlf_script(subject: Subject) -> Iterator[Finding]:
    for file in subject.skill.files.values():
        if file.language == "shell" and not file.ignored and (at := file.data.find(b"\r\n")) >= 0:
            line = file.data.count(b"\n", 0, at) + 1
            column = len(file.text.split("\n", line)[line - 1]) + 1
            message = "the script has CRLF line ends, and the shell takes each CR as part of a word"
            help = "save it with LF line ends, and put `*.sh text eol=lf` in .gitattributes"
            yield Finding("crlf-script", Severity.ERROR, Span(file.path, line, 1, line, column), message, help)


CHECKS: tuple[Check, ...] = (limits, unread_file, unread_script, colliding_paths, dropped_file, crlf_script)
