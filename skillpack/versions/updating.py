"""Replace an installed skill with another version, but only the two versions that were compared."""

from dataclasses import dataclass
from pathlib import Path

from skilllint.config.atomic import exclusive
from skilllint.hosts.target import never_packed
from skilllint.model.errors import Refusal
from skilllint.skill.fingerprint import fingerprint, folder_fingerprint
from skilllint.skill.folder import folder_files
from skilllint.skill.model import Skill
from skillpack.bundles.install import replace
from skillpack.sources.received import ReceivedSkill, read_source


@dataclass(frozen=True)
class Installed:
    folder: Path
    skill: Skill  # less the files that are the owner's own, such as `.env`
    fingerprint: str  # of the whole folder


def read_installed(folder: Path, manifest: str) -> Installed:
    if not (folder / manifest).is_file():
        raise Refusal(f"{folder} holds no {manifest}, so there is nothing to update; import it without --update")
    files = list(folder_files(folder))
    shared = {file.path: file for file in files if not never_packed(file)}
    return Installed(folder, Skill(folder.as_posix(), folder.name, shared, manifest=manifest), fingerprint(files))


def update(installed: Installed, source: ReceivedSkill, reread: str | None) -> None:
    """`reread` is where the source lies, if it has had time to change."""
    if reread and read_source(reread).skill.files != source.skill.files:
        raise Refusal(f"{reread} changed after the diff was made; nothing was updated")
    with exclusive(installed.folder):
        if folder_fingerprint(installed.folder) != installed.fingerprint:
            raise Refusal(f"{installed.folder} changed after the diff was made; nothing was updated")
        replace(installed.folder, installed.skill.files.values(), source.skill.files.values())
