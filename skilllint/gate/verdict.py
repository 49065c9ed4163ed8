"""What stands against the skills that a call would run.

Each file that the call would run is traced to the skill that holds it. The gate objects if part of that skill couldn't
be read, if it has errors, or if it no longer matches a lock. The first two block a certain run. The rest is for a
person to decide.

The skill is a stranger's, so nothing inside it may speak in its favour: its suppression comments, a configuration and
a lock that came with it are all disregarded. The gate only ever objects, and never grants a permission.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.config.lockfile import LOCK_NAME, drift, read_lock
from skilllint.config.settings import Config, load_config
from skilllint.gate.places import Places, skills_around
from skilllint.gate.scripts import ScriptRun, find_runs
from skilllint.hosts import TARGETS
from skilllint.hosts.hook import ToolCall
from skilllint.model.errors import SkillError
from skilllint.model.findings import Severity
from skilllint.report.paths import user_path
from skilllint.report.terminal import counted, printable
from skilllint.report.text import render_concise
from skilllint.skill.body import snippets
from skilllint.skill.load import load_skill
from skilllint.skill.model import MANIFEST, Skill, Unread
from skilllint.skill.paths import CLUTTER

_SHOWN = 5


class Objection(NamedTuple):
    reason: str
    blocks: bool  # otherwise it is for a person to decide


def objections(call: ToolCall, places: Places, host: str, config_file: Path | None) -> Iterator[Objection]:
    runs = [*find_runs(call, places, _catalogue(call.cwd, config_file)), *_loaded(call, places)]
    for folder, its_runs in _by_skill(runs).items():
        skill, certain = load_skill(folder), any(run.certain for run in its_runs)
        name = printable(user_path(skill.root, ""))
        opening = f"This call {'runs' if certain else 'may run'} code of the skill {name}, which"
        if unread := [*_unread(skill, folder, its_runs)]:
            yield Objection(f"{opening} can't be checked:\n{_listed(unread)}", certain)
        elif errors := _errors(skill, host, _config(folder, config_file)):
            advice = f"`skilllint check --no-ignores --target {host}` on that folder says how to mend it."
            yield Objection(f"{opening} has {counted(len(errors), 'error')}:\n{_listed(errors)}\n{advice}", certain)
        if changes := _changes(folder, call.cwd):
            advice = "Its owner can review it, and approve it with `skillpack lock`."
            yield Objection(f"{opening} doesn't match {LOCK_NAME}:\n{_listed(changes)}\n{advice}", False)


def _loaded(call: ToolCall, places: Places) -> Iterator[ScriptRun]:
    """Claude Code runs the commands and hooks in SKILL.md as it loads a skill, and calls no hook for them."""
    for folder in places.named(call.loads) if call.loads else ():
        if any(snippet.runs for snippet in snippets(load_skill(folder))):
            yield ScriptRun(folder / MANIFEST)


def _by_skill(runs: Iterable[ScriptRun]) -> dict[Path, list[ScriptRun]]:
    """A file counts for the skill that its path goes through, and for the one that a link leads into."""
    grouped: dict[Path, list[ScriptRun]] = {}
    folders: dict[str, Path] = {}
    for run in runs:
        for path in map(Path, (os.path.abspath(run.path), os.path.realpath(run.path))):
            if around := skills_around(path):
                folder = folders.setdefault(os.path.realpath(around[0]), around[0])
                grouped.setdefault(folder, []).append(ScriptRun(folder / path.relative_to(around[0]), run.certain))
    return grouped


def _catalogue(cwd: Path, explicit: Path | None) -> Catalogue:
    try:
        return _config(cwd, explicit).catalogue
    except SkillError:  # it blocks a skill's script later, and must not block the call that would mend it
        return Catalogue()


def _config(folder: Path, explicit: Path | None) -> Config:
    """The nearest configuration that came with no skill."""
    around = skills_around(folder)
    return load_config(around[-1].parent if around else folder, explicit)


def _unread(skill: Skill, folder: Path, runs: list[ScriptRun]) -> Iterator[str]:
    started = [run.path.relative_to(folder) for run in runs]
    for path in started:
        if not CLUTTER.isdisjoint(path.parts):
            yield f"{path.as_posix()} is in a folder that is neither analysed nor fingerprinted"
    for file in skill.unread:
        is_run = any(path.is_relative_to(file.path) for path in started)
        if file.kind is not Unread.SKIPPED and (is_run or file.path.split("/")[0] in (MANIFEST, "scripts")):
            yield f"{file.path} {file.reason}"


def _errors(skill: Skill, host: str, config: Config) -> list[str]:
    from skilllint.run.lint import lint_skill  # most calls run no skill, and need none of the checks

    targets = [TARGETS[name] for name in dict.fromkeys((host, *config.targets)) if name != "aetheris"]
    findings = lint_skill(skill, config, targets=targets, trusted=False).findings
    # Claude Code gets by without a header, but the tier that we hold the scripts to is in it.
    errors = [found for found in findings if found.severity is Severity.ERROR or _hides_header(skill, found.rule)]
    return render_concise(errors).splitlines()


def _hides_header(skill: Skill, rule: str) -> bool:
    return rule == "invalid-header" and bool(skill.header.problems) and not skill.header.fields


def _changes(folder: Path, cwd: Path) -> list[str]:
    """Any lock above the skill can object to it. One inside another skill can't vouch for it."""
    real = Path(os.path.realpath(folder))
    above = (*folder.parents, *real.parents)
    nearby = dict.fromkeys((*above, cwd, *cwd.parents))  # a project's lock may list a skill that lies outside it
    homes = (home for home in nearby if not home.resolve().is_relative_to(real))
    locks = [read_lock(home / LOCK_NAME) for home in homes if os.path.lexists(home / LOCK_NAME)]
    listing = [lock for lock in locks if lock.entry_for(folder)]
    if all(skills_around(lock.path) for lock in listing):
        listing += (lock for lock in locks if lock.path.parent in above)
    return list(dict.fromkeys(change for lock in listing for change in drift(lock, folder)))


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _SHOWN} more"] if len(lines) > _SHOWN else []
    return "\n".join(f"  {printable(line)}" for line in lines[:_SHOWN] + more)
