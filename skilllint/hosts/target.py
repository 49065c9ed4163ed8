"""What we know about a host: the files that it keeps, what it makes of a header, and how it runs a script."""

from collections.abc import Callable, Iterable, Iterator

from skilllint.hosts.launch import Invocation, Launch, shell_launch
from skilllint.hosts.standard import STANDARD_KEYS, name_fault
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.records import NamedTuple
from skilllint.model.tiers import Tier
from skilllint.skill.limits import size_text
from skilllint.skill.metadata import declared_tier
from skilllint.skill.model import Skill, SkillFile
from skilllint.skill.paths import CLUTTER, is_env_file, is_staging, path_fault


class Limits(NamedTuple):
    """The most that is allowed. None is no limit."""

    files: int | None = None
    file_bytes: int | None = None
    total_bytes: int | None = None
    zip_bytes: int | None = None
    counts_manifest: bool = False  # among `files`
    enforced: bool = True  # by the host; otherwise only by our build


class LeftOut(NamedTuple):
    path: str
    reason: str  # completes "`path` ..."


class Packing(NamedTuple):
    files: tuple[SkillFile, ...]
    left_out: tuple[LeftOut, ...]


def _nothing(_: object) -> tuple[()]:
    return ()


def no_fault(_: str) -> None:
    return None


def _unchanged(problem: Finding) -> Finding:
    return problem


class Target(NamedTuple):
    """The defaults are the open standard's. A host's module gives what differs."""

    name: str
    title: str  # as a message names it

    tier: Callable[[Skill], Tier | None] = declared_tier
    runs_unasked: bool = False
    honours_grants: bool = False  # what `allowed-tools` lists runs with no prompt

    limits: Limits = Limits()
    max_skills: int | None = None
    top_folder: bool = True  # the zip holds one folder named after the skill
    drop_reason: Callable[[str], str | None] = no_fault
    added_files: Callable[[Skill], Iterable[SkillFile]] = _nothing

    required: tuple[str, ...] = ("name", "description")
    keys: frozenset[str] = STANDARD_KEYS
    refuses_other_keys: bool = False
    name_fault: Callable[[str], str | None] = name_fault
    name_is_folder: bool = True
    max_description: int | None = 1024
    max_compatibility: int | None = None
    duplicate_harm: str = ""  # what two skills of one name lead to, where we know that the host can't have them

    weigh: Callable[[Finding], Finding] = _unchanged  # a YAML problem, as it matters on this host
    findings: Callable[[Skill], Iterable[Finding]] = _nothing  # whatever else is particular to the host

    launch: Callable[[Invocation], Launch] = shell_launch  # raises Refusal if the host would not run the script

    def pack(self, skill: Skill) -> Packing:
        """The files of the bundle, and what was left out of it."""
        kept = {file.path: file for file in self.added_files(skill)}
        left_out = [LeftOut(file.path, file.reason) for file in skill.unread]
        for file in skill.files.values():
            if reason := never_packed(file) or self.drop_reason(file.path):
                left_out.append(LeftOut(file.path, reason))
            else:
                kept.setdefault(file.path, file)
        return Packing(tuple(kept[path] for path in sorted(kept)), tuple(sorted(left_out)))

    def limit_findings(self, skill: Skill) -> Iterator[Finding]:
        """How the bundle breaks the limits. A build refuses on any of these, even where the host would not."""
        limits, files = self.limits, self.pack(skill).files
        severity = Severity.ERROR if limits.enforced else Severity.WARNING
        allows = f"{self.title} takes at most" if limits.enforced else "a bundle holds at most"
        for file in files:
            if limits.file_bytes and len(file.data) > limits.file_bytes:
                message = (
                    f"`{file.path}` is {size_text(len(file.data))}; {allows} {size_text(limits.file_bytes)} a file"
                )
                yield Finding("too-large", severity, Span(file.path), message, "split it, or keep it outside the skill")
        total = sum(len(file.data) for file in files)
        if limits.total_bytes and total > limits.total_bytes:
            largest = max(files, key=lambda file: len(file.data))
            message = f"the skill is {size_text(total)}; {allows} {size_text(limits.total_bytes)}"
            help = f"remove files; the largest is `{largest.path}`, with {size_text(len(largest.data))}"
            yield Finding("too-large", severity, Span(skill.manifest), message, help)
        count = len(files) - (not limits.counts_manifest)
        if limits.files and count > limits.files:
            besides = "" if limits.counts_manifest else f" besides {skill.manifest}"
            message = f"the skill has {count} files{besides}; {allows} {limits.files}"
            yield Finding("too-many-files", severity, Span(skill.manifest), message, "merge files, or split the skill")


def never_packed(file: SkillFile) -> str | None:
    """Why a file goes into no bundle, for any host."""
    if is_env_file(file.path):
        return "may hold credentials"
    if file.ignored:
        return "is ignored by git"
    if "node_modules" in (parts := file.path.split("/")) or not CLUTTER.isdisjoint(parts) or is_staging(parts[-1]):
        return "is installed or generated, not written"
    return path_fault(file.path)
