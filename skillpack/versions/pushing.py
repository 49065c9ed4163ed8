"""Put a bundle on a Lucia server, and confirm that the server holds exactly that. Nothing there is ever replaced."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from skilllint.config.settings import Config
from skilllint.hosts import lucia
from skilllint.model.errors import Refusal, SkillError
from skilllint.skill.load import load_skill
from skilllint.skill.model import Skill
from skillpack.bundles.bundle import make_bundle
from skillpack.bundles.zips import SHORT
from skillpack.sources.lucia_api import Lucia, NameTaken, RemoteSkill
from skillpack.versions.diff import Difference, compare


class PushStatus(StrEnum):
    UPLOADED = "uploaded"
    UNCHANGED = "unchanged"
    WOULD_UPLOAD = "would-upload"


class Pushed(NamedTuple):
    status: PushStatus
    remote: RemoteSkill


class OtherVersion(Refusal):
    def __init__(self, message: str, difference: Difference | None) -> None:
        super().__init__(message)
        self.difference = difference  # from the server's version to ours


def push_skill(skill: Skill, config: Config, server: Lucia, *, dry_run: bool = False) -> Pushed:
    bundle, content = make_bundle(skill, lucia.TARGET, config, Path())
    remote = server.skills().get(skill.name)
    if remote is None and dry_run:
        return Pushed(PushStatus.WOULD_UPLOAD, RemoteSkill(skill.name, bundle.fingerprint, False, ""))
    if remote is None:
        try:
            return Pushed(PushStatus.UPLOADED, _confirmed(server.upload(skill.name, content), bundle.fingerprint))
        except NameTaken:  # since we looked
            if (remote := server.skills().get(skill.name)) is None:
                raise
    if remote.fingerprint == bundle.fingerprint:
        return Pushed(PushStatus.UNCHANGED, remote)
    message = (
        f"the server has another version ({remote.fingerprint[:SHORT]}; ours is {bundle.fingerprint[:SHORT]}). "
        "Lucia replaces no skill, so delete that one there, or rename this one"
    )
    difference = None
    with suppress(SkillError):  # the refusal stands without it
        difference = compare(skill.name, _as_skill(server.export(skill.name)), _as_skill(content), config)
    raise OtherVersion(message + ("" if difference else ". Its files could not be compared"), difference)


def _confirmed(remote: RemoteSkill, fingerprint: str) -> RemoteSkill:
    if remote.fingerprint != fingerprint:
        raise Refusal(
            f"it was uploaded, but the server's hash is {remote.fingerprint}, and our fingerprint is {fingerprint}. "
            "Don't enable it there: delete it"
        )
    return remote


def _as_skill(bundle: bytes) -> Skill:
    """Without execute bits, which Lucia doesn't keep."""
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "skill.zip")
        file.write_bytes(bundle)
        skill = load_skill(file)
    return replace(skill, files={path: replace(file, executable=False) for path, file in skill.files.items()})
