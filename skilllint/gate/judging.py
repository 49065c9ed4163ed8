"""What stands against one skill, plugin or command.

The gate objects if part of it couldn't be read, if it has errors, or if it no longer matches a lock. The first two
block a certain run. The rest is for a person to decide.

The skill is a stranger's, so nothing inside it may speak in its favour: its suppression comments, a configuration and
a lock that came with it are all disregarded. Only the owner's lock can accept a finding. The gate only ever objects,
and never grants a permission.
"""

import os
from collections.abc import Iterator, Set
from pathlib import Path

from skilllint.config.lockfile import LOCK_NAME, Accepted, Lock, accepted, drift, read_lock
from skilllint.config.settings import Config
from skilllint.gate.objection import Objection, Unit, own_config, strangers_around
from skilllint.model.findings import Severity
from skilllint.model.records import replace
from skilllint.report.model import Located
from skilllint.report.paths import user_path
from skilllint.report.terminal import counted, printable
from skilllint.report.text import render_concise
from skilllint.run.lint import lint_skill
from skilllint.skill.grants import grants
from skilllint.skill.ignores import Ignores
from skilllint.skill.load import load_skill
from skilllint.skill.model import MANIFEST, Skill, Unread
from skilllint.skill.paths import CLUTTER

_SHOWN = 5


def objections_to(unit: Unit, cwd: Path, host: str, config_file: Path | None) -> Iterator[Objection]:
    skill = load_skill(unit.path, Ignores(hiding=False))
    is_command = skill.is_command
    locks = [] if is_command else _locks(unit.path, Path(skill.root), cwd)
    name = printable(user_path(skill.root, skill.manifest if is_command else ""))
    verb = ("runs" if unit.certain else "may run") + " code of" if unit.started else "loads"
    opening = f"This call {verb} the {'command' if is_command else skill.kind} {name}, which"
    if unread := [*_unread(skill, unit.started)]:
        yield Objection(f"{opening} can't be checked:\n{_listed(unread)}", unit.certain)
    elif unit.runs_code:
        owners = (lock for lock in locks if not strangers_around(lock.path))
        allowed = {finding for lock in owners for finding in accepted(lock, unit.path)}
        if errors := _errors(skill, host, own_config(Path(skill.root), config_file), allowed):
            advice = f"`skilllint check --no-ignores --target {host}` on it says how to mend it."
            yield Objection(
                f"{opening} has {counted(len(errors), 'error')}:\n{_listed(errors)}\n{advice}", unit.certain
            )
    if changes := list(dict.fromkeys(change for lock in locks for change in _changes(lock, unit.path, skill))):
        advice = "Its owner can review it, and approve it with `skillpack lock`."
        yield Objection(f"{opening} doesn't match {LOCK_NAME}:\n{_listed(changes)}\n{advice}", False)


def _unread(skill: Skill, started: list[Path]) -> Iterator[str]:
    for path in dict.fromkeys(started):
        if not CLUTTER.isdisjoint(path.parts):
            yield f"{path.as_posix()} is in a folder that is neither analysed nor fingerprinted"
    for file in skill.unread:
        is_run = any(path.is_relative_to(file.path) for path in started)
        if file.kind is not Unread.SKIPPED and (is_run or file.path.split("/")[0] in (MANIFEST, "scripts")):
            yield f"{file.path} {file.reason}"


def _errors(skill: Skill, host: str, config: Config, allowed: Set[Accepted]) -> list[str]:
    config = replace(config, targets=tuple(dict.fromkeys((host, *config.targets))))
    findings = lint_skill(skill, config, trusted=False).findings
    errors = (found for found in findings if found.severity is Severity.ERROR or _hides_header(skill, found))
    left = [found for found in errors if Accepted(found.rule, found.inner_path, found.span.line) not in allowed]
    return render_concise(left).splitlines()


def _hides_header(skill: Skill, found: Located) -> bool:
    """Claude Code gets by without a header, but the tier that we hold the scripts to is in it."""
    return found.rule == "invalid-header" and bool(skill.header.problems) and not skill.header.fields


def _locks(path: Path, folder: Path, cwd: Path) -> list[Lock]:
    """Any lock above the skill can object to it. One inside another skill can't vouch for it."""
    real = Path(os.path.realpath(folder))
    above = (*path.parents, *Path(os.path.realpath(path)).parents)
    nearby = dict.fromkeys((*above, cwd, *cwd.parents))  # a project's lock may list a skill that lies outside it
    homes = (
        home for home in nearby if not (home.resolve().is_relative_to(real) and strangers_around(real)[:1] == [real])
    )
    locks = [read_lock(home / LOCK_NAME) for home in homes if os.path.lexists(home / LOCK_NAME)]
    listing = [lock for lock in locks if lock.entry_for(path)]
    if all(strangers_around(lock.path) for lock in listing):
        listing += (lock for lock in locks if lock.path.parent in above and lock.covers(path))
    return listing


def _changes(lock: Lock, path: Path, skill: Skill) -> Iterator[str]:
    """New grants come first: they are what a person must not approve unawares."""
    if changes := drift(lock, path):
        entry = lock.entry_for(path)
        approved = entry.abilities.get("grants", ()) if entry and entry.abilities else ()
        yield from (f"it grants `{grant.text}`" for grant in grants(skill) if grant.text not in approved)
        yield from changes


def _listed(lines: list[str]) -> str:
    more = [f"and {len(lines) - _SHOWN} more"] if len(lines) > _SHOWN else []
    return "\n".join(f"  {printable(line)}" for line in lines[:_SHOWN] + more)
