"""How fuzz.py hands an input to each reader, and what must then hold. All work in the folder that `furnish` makes."""

import io
import json
import os
import sys
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec
from samples import HEADER, PLUGIN_FILES, PROBE

from skilllint.config.baseline import read_baseline
from skilllint.config.lockfile import accepted, read_lock, write_lock
from skilllint.config.settings import Config, load_config
from skilllint.fixes import fix_skill
from skilllint.gate.answer import answer
from skilllint.gate.places import Places
from skilllint.gate.quick import runs_no_skill
from skilllint.gate.scripts import find_runs
from skilllint.hooks import HOOKS
from skilllint.hooks.hook import ToolCall
from skilllint.hosts import TARGETS
from skilllint.model.faults import INTERNAL_ERROR
from skilllint.report.audit.text import render_card
from skilllint.report.text import render_findings
from skilllint.run.audit import audit_of
from skilllint.run.lint import judge, lint_skill
from skilllint.run.selection import Overrides
from skilllint.server.actions import code_actions
from skilllint.server.checking import Checker
from skilllint.server.completion import completions
from skilllint.server.diagnostics import diagnostics
from skilllint.server.hover import hover
from skilllint.server.text import Buffer, View, plain, text_of
from skilllint.skill.load import load_skill, skill_from_files
from skilllint.skill.model import MANIFEST, PLUGIN_MANIFEST, Skill, SkillFile
from skillpack.drafts.convert import convert_file
from skillpack.drafts.drafting import DraftRequest, draft_calls
from skillpack.drafts.redaction import Redactor
from skillpack.drafts.selection import select_chats
from skillpack.drafts.store import read_records
from skillpack.transcripts.chats import read_chats
from skillpack.transcripts.model import Outcome, ShellCall
from skillpack.versions.locking import changes

SKILL = Path("lib/demo")
CONFIG = Config()  # one for all inputs, so that the catalogue's entries are prepared once
CHECKER = Checker(SKILL, Overrides(isolated=True))


class Reader(NamedTuple):
    read: Callable[[str, bytes], object]
    names: tuple[str, ...]  # of the files, or hosts, that an input may be for
    code: tuple[str, ...]  # the paths whose coverage guides it
    share: int  # of the inputs; a slow reader gets fewer
    max_bytes: int = 1024


def furnish(scratch: Path) -> Path:
    """A project with one skill, which is also the home folder. No program is on the PATH."""
    project = scratch.resolve() / "project"
    files = {SKILL / MANIFEST: HEADER, SKILL / "scripts/a.sh": PROBE, "tools/own.sh": b"", "src/app.py": b""}
    for path, data in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(data)
    for link, target in {"tools/link.sh": SKILL / "scripts/a.sh", ".claude/skills/demo": SKILL}.items():
        (project / link).parent.mkdir(parents=True, exist_ok=True)
        if not (project / link).is_symlink():
            (project / link).symlink_to(project / target)
    os.environ.update(HOME=str(project), PATH=str(project / "bin"), CLAUDE_PID="", CLAUDE_PROJECT_DIR="")
    return project


def saved(name: str, data: bytes) -> Path:
    (file := Path("..", name)).write_bytes(data)
    return file


def check(skill: Skill, config: Config = CONFIG) -> None:
    report = lint_skill(skill, config)
    render_findings(report.findings)
    faults = [gap.reason for script in report.facts.scripts for gap in script.gaps if gap.internal]
    faults += (finding.message for finding in report.findings if finding.rule == INTERNAL_ERROR)
    assert not faults, faults[0]
    render_card(audit_of(skill, report, config), 100)
    # Fixing takes several checks, so only one input in eight has it.
    is_chosen = sum(zlib.crc32(file.data) for file in skill.files.values()) % 8 == 0
    if is_chosen and any(finding.fix for finding in report.findings):
        once = fixed(skill, config)
        assert fixed(once, config) == once, "a second run of the fixes changed the skill again"


def fixed(skill: Skill, config: Config) -> Skill:
    made = fix_skill(skill, lambda version: judge(version, config).findings, unsafe=True)
    return replace(skill, files={**skill.files, **{path: SkillFile(path, data) for path, data in made.items()}})


def with_script(name: str, data: bytes, manifest: bytes = HEADER) -> Skill:
    return skill_from_files([SkillFile(MANIFEST, manifest), SkillFile(f"scripts/{name}", data)], "demo", "demo")


def read_script(name: str, data: bytes) -> None:
    check(with_script(name, data))


def read_manifest(target: str, data: bytes) -> None:
    check(with_script("a.sh", PROBE, data), replace(CONFIG, targets=(target,)))


def read_grants(_: str, data: bytes) -> None:
    rules = json.dumps(data.decode(errors="replace"), ensure_ascii=False).encode()
    check(with_script("a.sh", b"touch /a\n", HEADER.replace(b"metadata:", b"allowed-tools: %s\nmetadata:" % rules)))


def read_plugin(name: str, data: bytes) -> None:
    files = {PLUGIN_MANIFEST: b'{"name": "p"}', name: data}
    check(Skill("p", "p", {path: SkillFile(path, files[path]) for path in sorted(files)}, manifest=PLUGIN_MANIFEST))


def read_aetheris(name: str, data: bytes) -> None:
    check(skill := load_skill(saved(name, data)))
    if zlib.crc32(data) % 8 == 0:
        convert_file(skill, Path("converted"), CONFIG.catalogue)


def read_zip(name: str, data: bytes) -> None:
    """Raw mutations seldom get past the checksums, so `entries` is a list of names and modes to make a sound zip of."""
    if name == "entries":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for line in dict.fromkeys(data.split(b"\n")):
                entry = zipfile.ZipInfo(line[2:].decode(errors="replace") or ".")
                entry.external_attr = int.from_bytes(line[:2]) << 16
                archive.writestr(entry, HEADER)
        data = packed.getvalue()
    load_skill(saved("skill.zip", data))


def read_config(name: str, data: bytes) -> None:
    check(with_script("a.sh", PROBE), load_config(Path(), saved(name, data)))


def read_locked(name: str, data: bytes) -> None:
    lock = read_lock(saved(name, data), merging=True)
    list(changes(lock, [], [Path()]))
    accepted(lock, SKILL)
    write_lock(lock)
    assert read_lock(lock.path).entries == lock.entries, "the lock changed by being written"


def read_log(name: str, data: bytes) -> None:
    select_chats(read_chats({saved(name, data): True}).chats, None, None, CONFIG.catalogue)


def read_code_mode(_: str, data: bytes) -> None:
    """Up to the first NUL is the model's script, which JSON's escapes would keep from most mutations."""
    code, _, later = data.partition(b"\0")
    call = {"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": code.decode(errors="replace")}
    rows = (json.dumps(call).encode(), *later.splitlines())
    read_log("log", b"".join(b'{"type": "response_item", "payload": %s}\n' % row for row in rows))


def read_declined(_: str, data: bytes) -> None:
    call = Redactor(CONFIG.catalogue).call(ShellCall(data.decode(errors="replace"), Outcome.DECLINED))
    draft_calls([("chat", call)], DraftRequest(Path("drafts"), CONFIG.catalogue, dry_run=True))


def read_event(host: str, data: bytes) -> None:
    sys.stdin = io.TextIOWrapper(io.BytesIO(data))
    os.environb[b"TOOL_ARGS"] = data.replace(b"\0", b"")
    try:
        answer(host)
    except OSError:  # the gate blocks, and gives the system's reason
        return


def read_line(_: str, data: bytes) -> None:
    """Where the quick path proves that a line runs no skill, the full analysis must agree."""
    call = ToolCall(Path.cwd(), (data.decode(errors="replace"),))
    if runs_no_skill(call):
        runs = find_runs(call, Places([call.cwd], [call.cwd / "lib"]), CONFIG.catalogue)
        paths = (Path(os.path.realpath(run.path)) for run in runs)
        assert not any(path.is_relative_to(call.cwd / SKILL) for path in paths), "the quick proof missed a skill"


def read_buffer(name: str, data: bytes) -> None:
    """As an editor would: the findings, and then each request with the cursor at the end and at one other place."""
    file, codec = SKILL / name, PositionCodec()
    buffer = Buffer(file.absolute().as_uri(), data.decode(errors="replace"), 1)
    checked = CHECKER.check({file: buffer.text})
    assert checked, CHECKER.problems
    diagnostics(view := View(checked, {file: buffer}, codec))
    lines, pick = data.split(b"\n"), zlib.crc32(data)
    for row, column in ((len(lines) - 1, len(lines[-1])), (pick % len(lines), pick // 1000 % 30)):
        at = types.Position(row, column)
        cursor = view.text(name).span(at, at)
        hover(view, cursor)
        code_actions(view, cursor, by_user=False, versioned=True)
        if name == MANIFEST:
            completions(plain(buffer.text), text_of(buffer, codec), at, checked.facts)


def _script_reader(language: str, share: int, *names: str) -> Reader:
    code = (f"skilllint/languages/{language}", "skilllint/engine", "skilllint/catalogue", "skilllint/fixes")
    return Reader(read_script, names, code, share)


_SKILLS = ("skilllint/skill", "skilllint/checks", "skilllint/hosts")
_LOGS = ("skillpack/transcripts", "skillpack/drafts/redaction", "skillpack/drafts/passwords")
_LOG_BYTES = 4096  # a call and its answer take more than a kilobyte in most formats

READERS = {
    "log": Reader(read_log, ("log", "log.lec"), _LOGS, 50, _LOG_BYTES),
    "compressed-log": Reader(read_log, ("log.jsonl.zst",), _LOGS, 10),
    "code-mode": Reader(read_code_mode, ("log",), _LOGS, 25),
    "declined": Reader(read_declined, ("line",), ("skillpack/drafts",), 4),
    "draft-records": Reader(
        lambda *file: read_records(saved(*file).parent), ("drafts.json",), ("skillpack/drafts/store",), 5
    ),
    "lock": Reader(read_locked, ("skillpack.lock",), ("skilllint/config/lockfile",), 20),
    "baseline": Reader(
        lambda *file: read_baseline(saved(*file)).updated({}), ("baseline.json",), ("skilllint/config/baseline",), 5
    ),
    "config": Reader(read_config, ("skilllint.toml",), ("skilllint/config", "skilllint/catalogue"), 20),
    "zip": Reader(read_zip, ("skill.zip", "entries"), ("skilllint/skill",), 20),
    "gate-event": Reader(read_event, tuple(HOOKS), ("skilllint/gate", "skilllint/hooks"), 20),
    "gate-line": Reader(read_line, ("line",), ("skilllint/gate",), 20),
    "header": Reader(read_manifest, tuple(name for name in TARGETS if name != "aetheris"), _SKILLS, 10),
    "grants": Reader(
        read_grants,
        ("rules",),
        (
            "skilllint/skill/grants",
            "skilllint/run/grants",
            "skilllint/checks/grants",
            "skilllint/model/grants",
            "skilllint/catalogue/prefixes",
        ),
        10,
    ),
    "plugin": Reader(read_plugin, PLUGIN_FILES, _SKILLS, 15),
    "aetheris": Reader(read_aetheris, ("skills.yaml",), (*_SKILLS, "skillpack/drafts/convert"), 8),
    "editor": Reader(
        read_buffer,
        (MANIFEST, "scripts/a.sh", "scripts/a.py", "scripts/a.js", "scripts/a.cs", "scripts/a.ps1"),
        ("skilllint/server", "skilllint/fixes"),
        8,
    ),
    "shell": _script_reader("shell", 11, "a.sh"),
    "python": _script_reader("python", 9, "a.py"),
    "javascript": _script_reader("javascript", 9, "a.js", "a.mjs", "a.ts"),
    "csharp": _script_reader("csharp", 7, "a.cs"),
    "powershell": _script_reader("powershell", 14, "a.ps1"),
}
