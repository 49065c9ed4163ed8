"""The bytes of a bundle, and the stamp in its comment."""

import io
import json
import stat
import zipfile
from collections.abc import Iterable
from typing import NamedTuple

from skilllint.model.errors import SkillError
from skilllint.skill.model import SkillFile

VERSION = 1
SHORT = 12  # digits in a fingerprint's short form
_UNIX = 3


class Stamp(NamedTuple):
    fingerprint: str
    target: str


def zip_bytes(files: Iterable[SkillFile], folder: str, stamp: Stamp) -> bytes:
    """A zip that owes nothing to the clock, the umask or the operating system."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = json.dumps({"skillpack": VERSION, **stamp._asdict()}).encode()
        for file in files:
            entry = zipfile.ZipInfo(f"{folder}/{file.path}" if folder else file.path)  # dated 1980
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if file.executable else 0o644)) << 16
            archive.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def read_stamp(comment: str, source: str) -> Stamp | None:
    """None for a zip that another tool made."""
    if not comment.startswith('{"skillpack":'):
        return None
    try:
        fields = json.loads(comment)
    except (ValueError, RecursionError):
        fields = None
    match fields:
        case {"skillpack": int(version)} if version > VERSION:
            raise SkillError(f"{source} is a version {version} bundle, which needs a newer skillpack")
        case {"fingerprint": str(fingerprint), "target": str(target)}:
            return Stamp(fingerprint, target)
    raise SkillError(f"{source} has a damaged comment, so its fingerprint can't be read")
