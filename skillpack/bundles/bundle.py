"""Turn a skill into what a host takes. It is read once, so the bytes that are checked are those hashed and packed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skilllint.config.settings import Config
from skilllint.hosts import LeftOut, Packing, Target
from skilllint.hosts.target import no_fault
from skilllint.hosts.zeno import needed_files
from skilllint.model.errors import Refusal
from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.rulebook import rules
from skilllint.report.model import Located
from skilllint.run.lint import lint_skill
from skilllint.run.locate import locate
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.limits import size_text
from skilllint.skill.model import Skill, Unread
from skilllint.skill.paths import check_paths
from skillpack.bundles.install import folder_for
from skillpack.bundles.zips import SHORT, Stamp, zip_bytes


@dataclass(frozen=True)
class Bundle:
    name: str
    path: Path
    target: str
    fingerprint: str
    files: int
    bytes: int  # the size of the file at `path`
    left_out: tuple[LeftOut, ...]
    warnings: tuple[Located, ...]


class Rejected(Refusal):
    """A refusal with the findings that caused it."""

    def __init__(self, errors: Sequence[Located]) -> None:
        more = f" (and {len(errors) - 1} more)" if errors[1:] else ""
        super().__init__(errors[0].message + more)
        self.errors = tuple(errors)


def make_bundle(
    skill: Skill, target: Target, config: Config, out: Path, *, check_scripts: bool = True, single_file: bool = False
) -> tuple[Bundle, bytes]:
    """A bundle and its content, not yet written."""
    require_reader(skill, target)
    skill = _without_bundles(skill)
    findings = lint_skill(skill, config, targets=[target]).findings
    if not check_scripts:
        findings = tuple(finding for finding in findings if rules()[finding.rule].family != "scripts")
    if errors := errors_in(with_limits(findings, skill, [target])):
        raise Rejected(errors)

    files, left_out = _lone_manifest(skill) if single_file else pack(skill, target)
    digest = fingerprint(files)
    stem = f"{folder_for(out, skill.name)}-{digest[:SHORT]}"
    if single_file or skill.is_aetheris:
        path, content = Path(stem, skill.manifest), files[0].data
    else:
        path = Path(f"{stem}.zip")
        content = zip_bytes(files, skill.name if target.top_folder else "", Stamp(digest, target.name))
        if (limit := target.limits.zip_bytes) and len(content) > limit:
            message = f"the zip is {size_text(len(content))}; {target.title} takes at most {size_text(limit)}"
            raise Rejected(locate([Finding("too-large", Severity.ERROR, Span(skill.manifest), message)], skill))
    warnings = tuple(finding for finding in findings if finding.severity is Severity.WARNING)
    return Bundle(skill.name, path, target.name, digest, len(files), len(content), left_out, warnings), content


def with_limits(findings: Sequence[Located], skill: Skill, targets: Sequence[Target]) -> tuple[Located, ...]:
    """The findings, with every broken limit as an error, which no setting or suppression lifts."""
    broken = (replace(found, severity=Severity.ERROR) for target in targets for found in target.limit_findings(skill))
    return tuple({(found.span, found.message): found for found in (*findings, *locate(broken, skill))}.values())


def errors_in(findings: Iterable[Located]) -> list[Located]:
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def pack(skill: Skill, target: Target) -> Packing:
    """What goes into the bundle. Refuses where that would not be the whole skill, or could not be unpacked."""
    require_whole(skill, target.drop_reason)
    packing = target.pack(_without_bundles(skill))
    check_paths((file.path for file in packing.files), skill.root)
    return packing


def require_reader(skill: Skill, target: Target) -> None:
    if (target.name == "aetheris") != skill.is_aetheris:
        raise Refusal(f"{target.title} doesn't read {skill.manifest}")


def require_whole(skill: Skill, drop_reason: Callable[[str], str | None] = no_fault) -> None:
    """Refuse a skill with a file that we could not read, unless that file would be left out anyway."""
    for file in skill.unread:
        if file.kind is not Unread.SKIPPED and not file.ignored and not drop_reason(file.path):
            raise Refusal(f"{skill.root}/{file.path} {file.reason}")


def _without_bundles(skill: Skill) -> Skill:
    """A build run from a skill's own folder leaves its zip there, and the next must not pack it."""
    earlier = re.compile(rf"(?:.*/)?{re.escape(skill.name)}-[0-9a-f]{{{SHORT}}}\.zip")
    if not any(map(earlier.fullmatch, skill.files)):
        return skill
    return replace(skill, files={path: file for path, file in skill.files.items() if not earlier.fullmatch(path)})


def _lone_manifest(skill: Skill) -> Packing:
    if needed := needed_files(skill):
        raise Refusal(f"a single file can't hold what the skill needs: {', '.join(needed)}")
    others = (path for path in skill.files if path != skill.manifest)
    return Packing((skill.files[skill.manifest],), tuple(LeftOut(path, "is not SKILL.md") for path in others))
