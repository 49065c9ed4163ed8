"""The fingerprints that a skill's bundles have, or would have."""

from collections.abc import Iterator
from pathlib import Path

from skilllint.config.settings import Config
from skilllint.run.lint import targets_for
from skilllint.skill.discovery import ZIP_SUFFIXES
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.load import load_skill
from skilllint.skill.model import Skill
from skillpack.bundles.bundle import pack
from skillpack.bundles.unpacking import unpack


def fingerprints(path: Path, config: Config) -> Iterator[tuple[Skill, str, str]]:
    """The skill, with each target and the fingerprint of its bundle for that. A bundle knows its own target."""
    if path.suffix.lower() in ZIP_SUFFIXES and path.is_file():
        skill, stamp, _ = unpack(path)
        if stamp:
            yield skill, stamp.target, fingerprint(skill.files.values())
            return
    else:
        skill = load_skill(path)
    for target in targets_for(skill, config):
        yield skill, target.name, fingerprint(pack(skill, target).files)
