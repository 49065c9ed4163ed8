"""A skill that someone else made: where it came from, and whether it is the one that was expected."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from skilllint.config.settings import Config
from skilllint.hosts import TARGETS, LeftOut
from skilllint.hosts.target import never_packed
from skilllint.model.errors import Refusal, SkillError
from skilllint.run.lint import Report, lint_skill, targets_for
from skilllint.skill.discovery import YAML_SUFFIXES
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.load import load_skill, skill_from_files
from skilllint.skill.model import MANIFEST, Skill
from skillpack.bundles.bundle import require_whole, with_limits
from skillpack.bundles.unpacking import unpack
from skillpack.bundles.zips import SHORT, Stamp

_ADDRESS = re.compile(r"https?://|(?:www\.)?github\.com/", re.IGNORECASE)


@dataclass(frozen=True)
class ReceivedSkill:
    skill: Skill
    stamp: Stamp | None = None  # of one of our bundles
    commit: str | None = None  # on GitHub
    left_out: tuple[LeftOut, ...] = ()

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.skill.files.values())


def is_address(place: str) -> bool:
    return bool(_ADDRESS.match(place)) and not os.path.exists(place)


def read_source(place: str) -> ReceivedSkill:
    """Read a GitHub address, a zip, a skill's folder or SKILL.md, or an Aetheris file."""
    path = Path(place)
    if is_address(place):
        from skillpack.sources.github import download

        files, folder, commit = download(place)
        source = ReceivedSkill(skill_from_files(files, folder, folder.rpartition("/")[2]), commit=commit)
    elif path.name == MANIFEST:
        source = ReceivedSkill(load_skill(path.parent))
    elif path.is_dir() or path.suffix.lower() in YAML_SUFFIXES:
        source = ReceivedSkill(load_skill(path))
    else:
        source = read_bundle(path)
    return _as_installed(source)


def read_bundle(path: Path) -> ReceivedSkill:
    skill, stamp, strays = unpack(path)
    return ReceivedSkill(skill, stamp, left_out=strays)


def _as_installed(source: ReceivedSkill) -> ReceivedSkill:
    """Less the files that never travel, and in a folder named after the skill."""
    confirm_stamp(source)
    skill = source.skill
    require_whole(skill)
    reasons = {path: reason for path, file in skill.files.items() if (reason := never_packed(file))}
    kept = {path: file for path, file in skill.files.items() if path not in reasons}
    left_out = (
        *source.left_out,
        *map(LeftOut._make, reasons.items()),
        *(LeftOut(f.path, f.reason) for f in skill.unread),
    )
    return replace(source, skill=replace(skill, files=kept, folder_name=skill.name), left_out=left_out)


def confirm_stamp(source: ReceivedSkill) -> None:
    if not source.stamp:
        return
    changed = f"{source.skill.root} was changed after it was built"
    if source.stamp.fingerprint != source.fingerprint:
        raise Refusal(f"{changed}: its fingerprint is {source.fingerprint}, not {source.stamp.fingerprint}")
    if source.left_out:
        raise Refusal(f"{changed}: {source.left_out[0].path} was added, and its fingerprint doesn't cover that")


def confirm_fingerprint(source: ReceivedSkill, expected: str) -> None:
    digits = expected.strip().lower().removeprefix("sha256:")
    if not re.fullmatch(rf"[0-9a-f]{{{SHORT},64}}", digits):
        raise SkillError(f"`{expected}` is not a fingerprint: give {SHORT} to 64 hex digits")
    if not source.fingerprint.startswith(digits):
        raise Refusal(
            f"the fingerprint of {source.skill.root} does not match: it is {source.fingerprint}, not {digits}"
        )


def judge(source: ReceivedSkill, config: Config) -> Report:
    """What the check finds, with the skill's suppressions disregarded and a broken limit as an error."""
    skill, targets = source.skill, targets_for(source.skill, config)
    # The stamp came with the skill, so it may fill in for a header that names no host, but not overrule one.
    if source.stamp and source.stamp.target in TARGETS and not config.targets and targets[0].name == "agentskills":
        targets = targets_for(skill, replace(config, targets=(source.stamp.target,)))
    report = lint_skill(skill, config, targets=targets, trusted=False)
    return replace(report, findings=with_limits(report.findings, skill, targets))


def outside(skill_folder: Path) -> Path:
    """Where to look for the user's own configuration and lock: the working directory, but never within the skill."""
    here, folder = Path.cwd().resolve(), skill_folder.resolve()
    return folder.parent if here.is_relative_to(folder) else here
