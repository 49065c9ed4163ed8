"""The folder of drafts. Each draft is a skill whose SKILL.md has another name, so that no host can load it.

drafts.json records the calls behind each draft and what became of it. A record outlives its draft, which is how an
enabled or discarded one stays gone.
"""

import json
import os
import re
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from skilllint.config.atomic import write_file
from skilllint.model.errors import Refusal, SkillError
from skilllint.model.suggestions import unknown
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.folder import folder_files
from skilllint.skill.model import MANIFEST, SkillFile
from skillpack.bundles import install
from skillpack.bundles.zips import SHORT
from skillpack.sources.library import skills_under
from skillpack.transcripts.model import Outcome

VERSION = 1
STATE = "drafts.json"
DISABLED_MANIFEST = "DRAFT.md"
MAX_NAME = 64
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
_ABSENT = ""  # the fingerprint of a folder that isn't there


class Status(StrEnum):
    WAITING = "waiting"
    EDITED = "edited"  # never stored: it is seen from the files
    ENABLED = "enabled"
    DISCARDED = "discarded"


class Evidence(NamedTuple):
    """A call that a draft was made from."""

    command: str
    folder: str  # where it would have run, if that matters
    outcome: Outcome
    reason: str
    source: str


@dataclass(frozen=True)
class DraftRecord:
    status: Status = Status.WAITING
    written: tuple[str, ...] = (_ABSENT,)  # the fingerprint as we left it; two while it is being replaced
    calls: tuple[Evidence, ...] = ()
    cautions: tuple[str, ...] = ()  # warnings that no check would give
    note: str = ""
    asked: int = 0  # how often; `calls` holds a repeated call once
    one_off: bool = False

    @property
    def commands(self) -> list[str]:
        return list(dict.fromkeys(call.command for call in self.calls))


Records = Mapping[str, DraftRecord]  # by the draft's name


def read_records(drafts: Path) -> Records:
    path = drafts / STATE
    if drafts.exists() and not drafts.is_dir():
        raise SkillError(f"{drafts} is not a folder")
    if not path.exists():
        return {}
    try:
        state = json.loads(path.read_bytes() if path.is_file() else b"")
        if state["version"] > VERSION:
            raise SkillError(f"{path} has version {state['version']}, and this skillpack reads {VERSION}: upgrade it")
        return {install.folder_for(drafts, name).name: _record(fields) for name, fields in state["drafts"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise SkillError(f"{path} is damaged ({error!r}). Restore it, or delete it to forget past reviews") from None


def _record(fields: dict[str, Any]) -> DraftRecord:
    calls = (Evidence(**{key: str(value) for key, value in call.items()}) for call in fields["calls"])  # type: ignore[arg-type]
    return DraftRecord(
        Status(fields["status"]),
        tuple(fields["written"]),
        tuple(call._replace(outcome=Outcome(call.outcome)) for call in calls),
        tuple(map(str, fields["cautions"])),
        str(fields["note"]),
        int(fields.get("asked", len(fields["calls"]))),
        bool(fields.get("one_off")),
    )


def _write_records(drafts: Path, records: Records) -> None:
    fields = {
        name: {**vars(record), "calls": [call._asdict() for call in record.calls]} for name, record in records.items()
    }
    write_file(drafts / STATE, json.dumps({"version": VERSION, "drafts": fields}, indent=2).encode() + b"\n")


def status_of(drafts: Path, name: str, record: DraftRecord) -> Status:
    if record.status is not Status.WAITING:
        return record.status
    try:
        found = _fingerprint_of(drafts / name)
    except Refusal:  # it holds something that we never wrote, such as a link
        return Status.EDITED
    return Status.WAITING if found in record.written else Status.DISCARDED if found == _ABSENT else Status.EDITED


def _fingerprint_of(folder: Path) -> str:
    return fingerprint(draft_files(folder)) if folder.exists() else _ABSENT


def draft_files(folder: Path) -> list[SkillFile]:
    """The files as they would be installed."""
    files = list(folder_files(folder))
    if any(file.path == MANIFEST for file in files):
        raise Refusal(
            f"{folder / MANIFEST} could be loaded by a host. Until it is enabled, call it {DISABLED_MANIFEST}"
        )
    return _renamed(files, DISABLED_MANIFEST, MANIFEST)


def _renamed(files: Iterable[SkillFile], old: str, new: str) -> list[SkillFile]:
    return [replace(file, path=new) if file.path == old else file for file in files]


def save(drafts: Path, records: Records, new: Mapping[str, tuple[DraftRecord, Iterable[SkillFile]]]) -> None:
    """Write drafts and their records. Wherever this is stopped, no draft is left looking edited or discarded."""
    final = {**records, **{name: record for name, (record, _) in new.items()}}
    found = {name: _fingerprint_of(drafts / name) for name in new}
    stale = [name for name in new if found[name] not in final[name].written]
    if stale:
        either = {name: replace(final[name], written=(found[name], *final[name].written)) for name in stale}
        _write_records(drafts, {**final, **either})
    for name in stale:
        files = _renamed(new[name][1], MANIFEST, DISABLED_MANIFEST)
        if found[name] == _ABSENT:
            install.install(files, drafts, name)
        else:
            install.replace(drafts / name, folder_files(drafts / name), files)
    if stale or final != records:
        _write_records(drafts, final)


def waiting(drafts: Path) -> dict[str, DraftRecord]:
    """The drafts that await review."""
    records = read_records(drafts)
    names = sorted(path.parent.name for path in drafts.glob(f"*/{DISABLED_MANIFEST}"))
    found = {name: records.get(name, DraftRecord(written=())) for name in names if not name.startswith(".")}
    return {name: record for name, record in found.items() if record.status is Status.WAITING}


def find(drafts: Path, name: str) -> DraftRecord:
    found = waiting(drafts)
    if name in found:
        return found[name]
    if (record := read_records(drafts).get(name)) and record.status is not Status.WAITING:
        raise Refusal(f"the draft `{name}` was already {record.status}")
    raise SkillError(f"{drafts}: {unknown('draft', name, found)}" if found else f"{drafts} holds no draft `{name}`")


def enable(drafts: Path, name: str, reviewed: str, into: Path) -> tuple[Path, str]:
    """Install the very bytes that were hashed, and only then retire the draft. Gives the skill and its fingerprint."""
    record = find(drafts, name)
    files = draft_files(drafts / name)
    if len(reviewed) < SHORT or not fingerprint(files).startswith(reviewed.lower()):
        cause = f"has changed since it was reviewed, or `{reviewed}` is not its fingerprint"
        raise Refusal(f"the draft `{name}` {cause}. Run `skillpack review {name}` again")
    if others := [path for path, skill in skills_under([into] if into.is_dir() else []) if skill.name == name]:
        raise Refusal(f"the name `{name}` is taken: {others[0]} already exists")
    folder = install.install(files, into, name)
    _retire(drafts, name, replace(record, status=Status.ENABLED))
    return folder, fingerprint(files)


def rename(drafts: Path, old: str, new: str) -> None:
    """The record moves with the draft, which is how later runs know the name. An untouched draft stays untouched."""
    record, records = find(drafts, old), read_records(drafts)
    if not _NAME.fullmatch(new) or len(new) > MAX_NAME:
        raise SkillError(f"`{new}` is no skill's name: use up to {MAX_NAME} small letters, digits and single hyphens")
    if new in records or os.path.lexists(drafts / new):
        raise Refusal(f"the name `{new}` is taken, by another draft or by one that you enabled or discarded")
    files = [_with_name(file, old, new) if file.path == MANIFEST else file for file in draft_files(drafts / old)]
    if status_of(drafts, old, record) is Status.WAITING:
        record = replace(record, written=(fingerprint(files),))
    install.install(_renamed(files, MANIFEST, DISABLED_MANIFEST), drafts, new)
    _write_records(drafts, {**{name: each for name, each in records.items() if name != old}, new: record})
    _remove(drafts / old)


def _with_name(manifest: SkillFile, old: str, new: str) -> SkillFile:
    data, found = re.subn(rb"(?m)^name:[^\r\n]*", f"name: {name_in_header(new)}".encode(), manifest.data, count=1)
    if not found:
        raise Refusal(f"the draft `{old}` has no `name:` line in its {DISABLED_MANIFEST}")
    title = rb"(?m)^# " + re.escape(old.encode(errors="replace")) + rb"(?=\r?$)"
    return replace(manifest, data=re.sub(title, f"# {new}".encode(), data, count=1))


def name_in_header(name: str) -> str:
    """Quoted, if YAML would take it for a number or the like."""
    return json.dumps(name) if re.fullmatch(r"\d.*|true|false|yes|no|on|off|null|[yn]", name) else name


def discard(drafts: Path, name: str) -> None:
    _retire(drafts, name, replace(find(drafts, name), status=Status.DISCARDED))


def _retire(drafts: Path, name: str, record: DraftRecord) -> None:
    _write_records(drafts, {**read_records(drafts), name: record})
    _remove(drafts / name)


def _remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    else:
        shutil.rmtree(folder)
