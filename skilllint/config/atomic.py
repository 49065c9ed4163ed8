"""Writes that leave the old state or the new one, never half, and a lock for runs that meet.

Work is done under a temporary name beside the user's file, and renamed into place. An error never shows that name.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from skilllint.model.errors import Refusal

_held: set[str] = set()  # the folders that this process has locked


def beside(path: Path) -> Path:
    """A temporary name. If a kill leaves it behind, `is_staging` knows it."""
    return path.with_name(f".skilllint-{os.urandom(6).hex()}.tmp")


@contextmanager
def errors_name(path: Path, temporary: Path) -> Iterator[None]:
    """Blame `path` for what goes wrong in `temporary`, and for an error that names no file, such as a full disk."""
    try:
        yield
    except OSError as error:
        names = [name for name in (error.filename, error.filename2) if isinstance(name, str | Path)]
        if names and not any(temporary.name in Path(name).parts for name in names):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def keep_owner(old: os.stat_result, new: Path) -> None:
    """Only root may give a file away, but anyone may keep a group that they are in."""
    for user in (old.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(new, user, old.st_gid, follow_symlinks=False)
            return


def write_file(path: Path, data: bytes) -> None:
    """Replace `path` in one step, keeping the mode and the owner of a file that is already there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary, old = beside(path), path.stat() if path.is_file() else None
    with errors_name(path, temporary):
        try:
            with open(temporary, "xb", opener=partial(os.open, mode=0o600 if old else 0o666)) as out:
                out.write(data)
                out.flush()
                os.fsync(out.fileno())
            if old:
                keep_owner(old, temporary)
                temporary.chmod(stat.S_IMODE(old.st_mode))
            temporary.replace(path)
        finally:
            with suppress(OSError):
                temporary.unlink()


def behind_link(path: Path) -> Path:
    """The file to write, so that a link stays one. A link can come with a stranger's files, so it may not lead out."""
    if not path.is_symlink():
        return path
    folder, target = path.parent.resolve(), Path(os.path.realpath(path))
    top = next((each for each in (folder, *folder.parents) if os.path.lexists(each / ".git")), None)
    inside = top or folder
    if target.is_symlink():
        raise Refusal(f"{path} is a link that leads in a circle, so it can't be written")
    if not target.is_relative_to(inside) or ".git" in (part.lower() for part in target.relative_to(inside).parts):
        where = "the repository's files" if top else "its folder"
        raise Refusal(f"{path} is a link to {target}, outside {where}, so it is not written")
    return Path(os.path.relpath(target))


@contextmanager
def staged_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder to fill; it becomes `path` in one step if the block ends well."""
    import shutil  # it brings three compression libraries with it

    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = beside(path)
    with errors_name(path, temporary):
        temporary.mkdir()
        try:
            yield temporary
            temporary.rename(path)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Keep other runs from changing `path`, a file or a folder, until the block ends. Read it inside the block.

    What is locked is the folder around it. That survives the rename of a write, is the same for every user, and leaves
    no file behind. The system lets go when a process dies. Blocks may nest.
    """
    folder = os.path.dirname(os.path.realpath(path))
    if folder in _held:
        yield
        return
    with ExitStack() as stack:
        if not os.path.isdir(folder):
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            _lock_folder(folder, stack)
        except OSError:  # Windows can't open a folder, and NFS can't lock one
            _lock_stand_in(folder, stack)
        _held.add(folder)
        stack.callback(_held.remove, folder)
        yield


def _lock_folder(folder: str, stack: ExitStack) -> None:
    from filelock import lock_descriptor, unlock_descriptor

    descriptor = os.open(folder, os.O_RDONLY)
    stack.callback(os.close, descriptor)
    lock_descriptor(descriptor)
    stack.callback(unlock_descriptor, descriptor)  # closing isn't enough while a forked worker has a copy


def _lock_stand_in(folder: str, stack: ExitStack) -> None:
    from hashlib import sha256

    from filelock import FileLock
    from platformdirs import user_cache_path

    name = sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:32]
    stack.enter_context(FileLock(user_cache_path("skilllint", appauthor=False) / "locks" / name))
