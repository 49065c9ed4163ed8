"""Put a skill's files in place, whole or not at all."""

import ctypes
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from skilllint.config.atomic import staged_folder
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
    folder = folder.resolve()
    gone = {folder / file.path for file in old}

    def is_gone(path: Path) -> bool:
        is_folder = path.is_dir() and not path.is_symlink()
        return path in gone or (is_folder and any(path.iterdir()) and all(map(is_gone, path.iterdir())))

    def skipped(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if is_gone(Path(parent, name))]

    with tempfile.TemporaryDirectory(prefix=".skilllint-", suffix=".tmp", dir=folder.parent) as scratch:
        staged = Path(scratch, "new")
        shutil.copytree(folder, staged, symlinks=True, ignore=skipped)
        write_files(new, staged)
        if not _exchange(staged, folder):
            try:
                folder.rename(Path(scratch, "old"))
                staged.rename(folder)
            finally:
                if not folder.exists():
                    Path(scratch, "old").rename(folder)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system can. Two renames leave a moment with neither."""
    one, other = os.fsencode(first), os.fsencode(second)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "renameat2"):
        return not libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _EXCHANGE)
    if sys.platform == "darwin":
        return not ctypes.CDLL(None).renamex_np(one, other, _EXCHANGE)
    return False
