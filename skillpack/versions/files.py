"""How the files of two versions differ."""

import difflib
from collections.abc import Mapping
from typing import NamedTuple

from skilllint.skill.limits import MIB
from skilllint.skill.model import Skill, SkillFile, Unread
from skilllint.skill.paths import is_env_file

MAX_DIFF_BYTES = MIB
MAX_DIFF_LINES = 20_000  # difflib can take quadratic time
LINE_ENDS = "only line ends differ"


class FileChange(NamedTuple):
    path: str
    status: str  # added, removed or changed
    notes: tuple[str, ...]
    lines: tuple[str, ...]  # of a unified diff


def file_changes(old: Skill | None, new: Skill | None) -> tuple[FileChange, ...]:
    before, after = _shown_files(old), _shown_files(new)
    paths = (path for path in sorted(before.keys() | after.keys()) if before.get(path) != after.get(path))
    return tuple(_file_change(path, before.get(path), after.get(path)) for path in paths)


def status_of(old: object, new: object) -> str:
    return "added" if old is None else "removed" if new is None else "changed"


def _shown_files(skill: Skill | None) -> Mapping[str, SkillFile]:
    if skill is None:
        return {}
    # A script that git ignores can still be run, but a `.env` must not be printed.
    files = [
        SkillFile(file.path, file.data, file.executable)
        for file in skill.files.values()
        if file.language or not file.ignored
    ]
    files += [
        SkillFile(file.path, f"(not read: it {file.reason})\n".encode())
        for file in skill.unread
        if file.kind is not Unread.SKIPPED and not file.ignored
    ]
    return {file.path: file for file in files if not is_env_file(file.path)}


def _file_change(path: str, old: SkillFile | None, new: SkillFile | None) -> FileChange:
    before, after = (file.data if file else b"" for file in (old, new))
    notes, lines = [], []
    if old and new and old.executable != new.executable:
        notes.append("now executable" if new.executable else "no longer executable")
    if before == after:
        pass
    elif not (_can_show(before) and _can_show(after)):
        notes.append(f"binary or too large to show, {len(before):,} -> {len(after):,} bytes")
    elif before.replace(b"\r\n", b"\n") == after.replace(b"\r\n", b"\n"):
        notes.append(LINE_ENDS)
    else:
        names = f"a/{path}" if old else "/dev/null", f"b/{path}" if new else "/dev/null"
        lines = list(difflib.unified_diff(_lines(before), _lines(after), *names, lineterm=""))
    return FileChange(path, status_of(old, new), tuple(notes), tuple(lines))


def _can_show(data: bytes) -> bool:
    return b"\0" not in data and len(data) <= MAX_DIFF_BYTES and data.count(b"\n") <= MAX_DIFF_LINES


def _lines(data: bytes) -> list[str]:
    *lines, last = data.decode(errors="backslashreplace").replace("\r\n", "\n").split("\n")
    return [*lines, f"{last} (no newline at the end)"] if last else lines
