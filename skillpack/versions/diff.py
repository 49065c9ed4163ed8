"""How two versions of a skill differ: first in what they can do, then file by file."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from skilllint.config.settings import Config
from skilllint.report.terminal import paint, printable
from skilllint.run.analysis import analyse
from skilllint.skill.limits import MIB
from skilllint.skill.model import Skill, SkillFile, Unread
from skilllint.skill.paths import is_env_file
from skillpack.versions.abilities import Ability, Profile, gained, profile

MAX_DIFF_BYTES = MIB
MAX_DIFF_LINES = 20_000  # difflib can take quadratic time
_LINE_STYLES = {"+": "good", "-": "error", "@": "note"}


class FileChange(NamedTuple):
    path: str
    status: str  # added, removed or changed
    notes: tuple[str, ...]
    lines: tuple[str, ...]  # of a unified diff


@dataclass(frozen=True)
class Difference:
    name: str
    status: str
    old: Profile
    new: Profile
    files: tuple[FileChange, ...]

    @property
    def gained(self) -> list[Ability]:
        return list(gained(self.old, self.new))

    @property
    def listed_hosts(self) -> list[str]:
        return [host for host in self.new.listed_hosts if host not in self.old.listed_hosts]


def compare(name: str, old: Skill | None, new: Skill | None, config: Config) -> Difference | None:
    """None if no file differs."""
    before, after = _shown_files(old), _shown_files(new)
    paths = (path for path in sorted(before.keys() | after.keys()) if before.get(path) != after.get(path))
    files = tuple(_file_change(path, before.get(path), after.get(path)) for path in paths)
    if not files:
        return None
    first, second = (profile(skill, analyse(skill, config.catalogue)) if skill else Profile() for skill in (old, new))
    return Difference(name, _status(old, new), first, second, files)


def _status(old: object, new: object) -> str:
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
        notes.append("only line ends differ")
    else:
        names = f"a/{path}" if old else "/dev/null", f"b/{path}" if new else "/dev/null"
        lines = list(difflib.unified_diff(_lines(before), _lines(after), *names, lineterm=""))
    return FileChange(path, _status(old, new), tuple(notes), tuple(lines))


def _can_show(data: bytes) -> bool:
    return b"\0" not in data and len(data) <= MAX_DIFF_BYTES and data.count(b"\n") <= MAX_DIFF_LINES


def _lines(data: bytes) -> list[str]:
    *lines, last = data.decode(errors="backslashreplace").replace("\r\n", "\n").split("\n")
    return [*lines, f"{last} (no newline at the end)"] if last else lines


def difference_json(difference: Difference) -> dict[str, Any]:
    return {
        "name": difference.name,
        "status": difference.status,
        "tier": {"old": difference.old.tier, "new": difference.new.tier},
        "needs": {"old": difference.old.needs, "new": difference.new.needs},
        "new_listed_hosts": difference.listed_hosts,
        "new_effects": [
            {"kind": found.kind, "path": found.path, "line": found.line, "what": found.what, "host": found.host}
            for found in difference.gained
        ],
        "files": [
            {"path": file.path, "status": file.status, "notes": file.notes, "diff": "\n".join(file.lines)}
            for file in difference.files
        ],
    }


def render_differences(differences: list[Difference], *, colour: bool = False) -> str:
    lines = []
    for difference in differences:
        lines.append(paint(printable(f"{difference.name} ({difference.status})"), "bold", colour))
        news = [paint(printable(f"  {line}"), "warning", colour) for line in _news(difference)]
        lines += news or ["  can do nothing new"]
    for difference in differences:
        for file in difference.files:
            title = f"{difference.name}/{file.path}: {', '.join((file.status, *file.notes))}"
            lines += ["", paint(printable(title), "bold", colour), *map(printable, file.lines[:2])]
            for line in map(printable, file.lines[2:]):
                lines.append(paint(line, _LINE_STYLES[line[0]], colour) if line[0] in _LINE_STYLES else line)
    return "".join(f"{line}\n" for line in lines)


def _news(difference: Difference) -> Iterator[str]:
    old, new = difference.old, difference.new
    if difference.status == "removed":
        return
    if old.tier != new.tier:
        yield f"tier: {old.tier} -> {new.tier}"
    if old.needs != new.needs:
        yield f"its scripts need: {old.needs} -> {new.needs}"
    for host in difference.listed_hosts:
        yield f"new in the header: {host}"
    for ability in difference.gained:
        yield f"new {ability.kind}: {ability.what} ({ability.path}:{ability.line})"
