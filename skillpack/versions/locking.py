"""Approve skills in skillpack.lock, and find those that have changed since."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from skilllint.config.lockfile import LOCK_NAME, Accepted, Lock, LockEntry, drift, file_digests
from skilllint.config.settings import Config
from skilllint.model.errors import Refusal
from skilllint.model.findings import Finding
from skilllint.run.approval import suppressed_findings
from skilllint.skill.fingerprint import fingerprint
from skilllint.skill.load import load_skill
from skilllint.skill.model import MANIFEST
from skilllint.skill.plugin_files import is_plugin_manifest
from skillpack.versions.profiles import profile

RENEWED = "renewed"
_NOT_IN_EFFECTS = ("secrets", "privileges", "grants", "automatic", "suggests")


class LockChange(NamedTuple):
    path: str  # the skill's key in the lock
    status: str  # added, changed, removed or renewed
    details: tuple[str, ...] = ()
    entry: LockEntry | None = None  # the skill as it is now; None if it is gone or has no fingerprint


def default_lock() -> Path:
    """The nearest lock in this repository, or else the place for a new one."""
    here = Path.cwd()
    roots = (
        folder
        for folder in (here, *here.parents)
        if any(os.path.lexists(folder / name) for name in (LOCK_NAME, ".git"))
    )
    return Path(os.path.relpath(next(roots, here) / LOCK_NAME))


def changes(
    lock: Lock, skills: Sequence[tuple[Path, Config]], scope: Sequence[Path], *, renewing: bool = False
) -> Iterator[LockChange]:
    """How the skills differ from the lock. An entry counts as removed only if it lay within `scope`.

    When `renewing`, an unchanged skill counts too if its entry has no abilities yet, or accepts other findings.
    """
    configs = {lock.key_for(folder): (folder, config) for folder, config in skills}
    for key in lock.entries.keys() - configs.keys():
        folder = lock.path.parent / key
        if not any(folder.resolve().is_relative_to(path.resolve()) for path in scope):
            continue
        if os.path.lexists(folder if is_plugin_manifest(folder) else folder / MANIFEST):
            configs[key] = folder, Config()  # an approval is checked even where the search no longer looks
        else:
            yield LockChange(key, "removed")
    for key, (folder, config) in configs.items():
        approved = lock.entries.get(key)
        status = "changed" if approved else "added"
        try:
            if differences := drift(lock, folder):
                entry, suppressed = _entry(lock, folder, config)
                details = (*_news(approved, entry), *_acceptances(suppressed), *(differences if approved else ()))
                yield LockChange(key, status, details, entry)
            elif renewing and approved and _is_outdated(approved, folder, config):
                entry, suppressed = _entry(lock, folder, config)
                yield LockChange(key, RENEWED, (*_new_abilities(approved, entry), *_acceptances(suppressed)), entry)
        except Refusal as error:
            yield LockChange(key, status, (str(error),))


def approve(lock: Lock, found: Sequence[LockChange]) -> Lock:
    removed = {change.path for change in found if change.status == "removed"}
    kept = {key: entry for key, entry in lock.entries.items() if key not in removed}
    return replace(lock, entries=kept | {change.path: change.entry for change in found if change.entry})


def _is_outdated(entry: LockEntry, folder: Path, config: Config) -> bool:
    return entry.abilities is None or set(entry.accepted) != suppressed_findings(load_skill(folder), config).keys()


def _entry(lock: Lock, folder: Path, config: Config) -> tuple[LockEntry, dict[Accepted, Finding]]:
    files, skill = lock.files_of(folder), load_skill(folder)
    if any(file.data != skill.files[file.path].data for file in files if file.path in skill.files):
        raise Refusal(f"{folder} changed while it was being read")
    found, suppressed = profile(skill, config), suppressed_findings(skill, config)
    entry = LockEntry(
        skill.name,
        fingerprint(files),
        found.tier,
        tuple(sorted({f"{effect.kind} {effect.span.path}: {effect.what}" for effect in found.effects})),
        file_digests(files),
        {name: tuple(sorted(texts)) for name, texts in found.abilities.texts().items() if texts},
        tuple(sorted(suppressed)),
    )
    return entry, suppressed


def _news(old: LockEntry | None, new: LockEntry) -> Iterator[str]:
    if not old:
        yield f"tier: {new.tier}"
    elif old.tier != new.tier:
        yield f"tier: {old.tier} -> {new.tier}"
    yield from _new_abilities(old, new)
    yield from (f"new {effect}" for effect in new.effects if not old or effect not in old.effects)


def _new_abilities(old: LockEntry | None, new: LockEntry) -> Iterator[str]:
    before, after = (old and old.abilities) or {}, new.abilities or {}
    for name in _NOT_IN_EFFECTS:
        yield from (f"new in {name}: {text}" for text in after.get(name, ()) if text not in before.get(name, ()))


def _acceptances(suppressed: dict[Accepted, Finding]) -> Iterator[str]:
    """All of them, each time: the code around one that was accepted before may have changed."""
    return (
        f"accepts {each.rule} at {each.path}:{each.line}: {suppressed[each].message}" for each in sorted(suppressed)
    )
