"""Put a skill's files in place, whole or not at all."""

import ctypes
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from skilllint.config.atomic import beside, errors_name, keep_owner, staged_folder
from skilllint.model.errors import Refusal
from skilllint.skill.model import SkillFile

_AT_FDCWD = -100
_EXCHANGE = 2  # Linux's RENAME_EXCHANGE, and macOS's RENAME_SWAP


def install(files: Iterable[SkillFile], into: Path, name: str) -> Path:
    """Make the skill `into/name`, never over something that is already there."""
    folder = folder_for(into, name)
    if os.path.lexists(folder):
        raise Refusal(f"{folder} already exists")
    with staged_folder(folder) as staged:
        write_files(files, staged)
    return folder


def folder_for(into: Path, name: str) -> Path:
    if not name or name.startswith(".") or not name.isprintable() or set(name) & set("/\\:"):
        raise Refusal(f"`{name}` can't be the name of a skill's folder")
    return into / name


def write_files(files: Iterable[SkillFile], folder: Path) -> None:
    # SKILL.md goes last, so that what a kill leaves behind is not taken for a skill.
    for file in sorted(files, key=lambda file: file.path.endswith("SKILL.md")):
        path = folder / file.path
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb", opener=partial(os.open, mode=0o777 if file.executable else 0o666)) as out:
            out.write(file.data)
            out.flush()
            os.fsync(out.fileno())


def replace(folder: Path, old: Iterable[SkillFile], new: Iterable[SkillFile]) -> None:
    """Put `new` in the place of `old`. Whatever else the folder holds, such as `.git` or `.env`, stays."""
    shown, folder = folder, folder.resolve()
    gone = {folder / file.path for file in old}

    def is_gone(path: Path) -> bool:
        is_folder = path.is_dir() and not path.is_symlink()
        return path in gone or (is_folder and any(path.iterdir()) and all(map(is_gone, path.iterdir())))

    scratch = beside(folder)
    staged, former = scratch / "new", scratch / "old"
    with errors_name(shown, scratch):
        scratch.mkdir(0o700)
        try:
            _copy(folder, staged, is_gone)
            write_files(new, staged)
            _keep_owners(folder, staged, folder.stat())
            if not _exchange(staged, folder):
                try:
                    folder.rename(former)
                    staged.rename(folder)
                finally:
                    if not folder.exists():
                        former.rename(folder)
        finally:
            if folder.exists():  # or else the scratch folder holds the only copy
                _remove(scratch)


def _copy(source: Path, target: Path, is_gone: Callable[[Path], bool]) -> None:
    """Unlike `copytree`, this stops at the first error, and keeps that error's cause."""
    target.mkdir()
    for path in (path for path in source.iterdir() if not is_gone(path)):
        if path.is_dir() and not path.is_symlink():
            _copy(path, target / path.name, is_gone)
        else:
            shutil.copy2(path, target / path.name, follow_symlinks=False)
    shutil.copystat(source, target)


def _keep_owners(old: Path, new: Path, owner: os.stat_result) -> None:
    """What is new in this version goes to the owner of the folder around it."""
    with suppress(OSError):
        owner = old.lstat()
    keep_owner(owner, new)
    for path in new.iterdir() if new.is_dir() and not new.is_symlink() else ():
        _keep_owners(old / path.name, path, owner)


def _remove(scratch: Path) -> None:
    """A read-only folder can't be emptied as it is."""
    for parent, names, _ in os.walk(scratch):
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                if not path.is_symlink():
                    path.chmod(0o700)
    shutil.rmtree(scratch, ignore_errors=True)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can. Two renames leave a moment with neither."""
    one, other = os.fsencode(first), os.fsencode(second)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "renameat2"):
        return not libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE)
    if sys.platform == "darwin":
        return not ctypes.CDLL(None).renamex_np(one, other, _EXCHANGE)
    return False
