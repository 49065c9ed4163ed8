"""Which changes to files outlive the script. Only a proven fact cancels one.

A scratch path starts with the hole SCRATCH, and only `new_temporary` makes one, in the system's own folder. It stays
scratch for as long as nothing in it can lead elsewhere: no `..`, no argument that may hold one, no text of unknown
origin, and no link that the script has made. A temporary name in any other folder has SCRATCH further in. Making that
file is a write, but removing it again destroys nothing.
"""

import posixpath
import re
from enum import Enum, auto
from functools import lru_cache

from skilllint.engine.domain.scratch import is_listed, scratch_data
from skilllint.engine.domain.spelling import Line
from skilllint.engine.domain.values import Value, join
from skilllint.engine.effects.paths import STREAMS, absolute
from skilllint.engine.effects.sinks import may_climb
from skilllint.engine.effects.working_folder import folders
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import from_environment
from skilllint.model.globs import fnmatchcase
from skilllint.model.holes import ANY_PATH, HOLE, SCRATCH, TEMP_FOLDER, UNTRUSTED

# A file that is open for writing. It was judged when it was opened, so what is written to it later counts as scratch.
OPENED = f"{SCRATCH}/opened:"

_TEMP_VARIABLE = "TMPDIR"
_DESCRIPTORS = ("/dev/fd/", "/proc/self/fd/")


class Extent(Enum):
    SCRATCH = auto()
    DOUBTFUL = auto()  # in a scratch folder, unless a part that we don't know leads out of it
    LASTING = auto()


def reach_of(m: Machine, path: str, *, follows_link: bool = True) -> Extent:
    """Deleting or moving a link doesn't follow it."""
    if path in STREAMS or path.startswith((OPENED, *_DESCRIPTORS)):
        return Extent.SCRATCH
    in_tmp = m.world.provisions.tmp_is_scratch and not m.process.elsewhere and (path + "/").startswith("/tmp/")
    if not in_tmp and (path == SCRATCH or not path.startswith(SCRATCH)):  # alone, it is the folder of all such files
        return Extent.LASTING
    if _climbs_out(path.removeprefix(SCRATCH)) or may_climb(m, path, "parent"):
        return Extent.LASTING
    if any(_is_below(path, link) or (follows_link and _is_below(path + "/", link)) for link in m.files.links):
        return Extent.LASTING
    return Extent.DOUBTFUL if ANY_PATH.search(path) else Extent.SCRATCH


def _climbs_out(path: str) -> bool:
    """Whether `..` leads out of the path's first folder."""
    relative = path.lstrip("/")
    return ".." in path and posixpath.normpath(relative).partition("/")[0] != relative.partition("/")[0]


def _is_below(path: str, link: str) -> bool:
    """Either may hold wildcards, and parts that we don't know."""
    own, theirs = _globs_of(path), _globs_of(link)
    pairs = zip(own, theirs, strict=False)
    return len(own) > len(theirs) and all(fnmatchcase(a, b) or fnmatchcase(b, a) for a, b in pairs)


@lru_cache(maxsize=1024)  # each path is held against every link
def _globs_of(path: str) -> list[str]:
    return HOLE.sub("*", re.sub(r"/(?:\.?/)+", "/", path)).split("/")


def leaves_scratch_folder(m: Machine, name: str, words: Line) -> bool:
    """Whether the script works in a scratch folder, and this command runs another somewhere else."""
    if not m.process.cwd.held or not any(folder.startswith(SCRATCH) for folder in folders(m)):
        return False
    return _has_word("leaving", name, words)


def drops_exports(name: str, words: Line) -> bool:
    return _has_word("dropping", name, words) and not _has_word("preserving", name, words)


def _has_word(group: str, name: str, words: Line) -> bool:
    return any(is_listed(f"{name.partition(' ')[0]} {word}", scratch_data()[group]) for word in words[1:])


@lru_cache(maxsize=1024)
def is_linking(name: str) -> bool:
    return is_listed(name, scratch_data()["linking"])


@lru_cache(maxsize=1024)
def is_making_folder(name: str) -> bool:
    return is_listed(name, scratch_data()["making-folders"])


@lru_cache(maxsize=1024)
def keeps_content(name: str) -> bool:
    return is_making_folder(name) or is_listed(name, scratch_data()["keeping"])


@lru_cache(maxsize=1024)
def is_replacing(name: str) -> bool:
    return is_listed(name, scratch_data()["replacing"])


def note_links(m: Machine, name: str, sources: list[str], outputs: list[str]) -> None:
    """Keep where a call makes a link, or moves one to. The output may be the folder that the link is put in."""
    leads_out = is_linking(name)
    if not (leads_out or m.files.links):
        return
    full = [each for source in sources for each in absolute(m, source)]
    if leads_out and full and all(source.startswith(SCRATCH) and ".." not in source for source in sources):
        leads_out = any(reach_of(m, source) is not Extent.SCRATCH for source in full)
    moved = full if is_listed(name, scratch_data()["moving"]) else []
    if leads_out or any(_is_below(source + "/", link) for source in moved for link in m.files.links):
        for path in (each for output in outputs for each in absolute(m, output)):
            is_folder = path.endswith(("/", "/.")) or path.count("/") == 1
            base = path.removesuffix("/.").rstrip("/")
            names = [source.rstrip("/").rpartition("/")[2] for source in sources] or ["*"]
            m.files.links.update([f"{base}/{each}" for each in names] if is_folder else [base])


def note_replaced(m: Machine, path: str) -> None:
    """From here on, this path holds only what the script has put there. Unknown text may not be the same twice."""
    full = absolute(m, path)
    if len(full) == 1 and not UNTRUSTED.search(full[0]) and "*" not in path:
        m.state.set(m.replaced_files.cell(full[0]), full[0])


def is_own_file(m: Machine, path: str) -> bool:
    """Whether the script has surely made this file itself, on every path that leads here."""
    if SCRATCH in path[1:] and ".." not in path and not may_climb(m, path[path.index(SCRATCH, 1) :], "parent"):
        return not ANY_PATH.search(path.rpartition(SCRATCH)[2])
    return m.replaced_files.get(path) == path and not m.process.hindsight  # a trap may spring earlier


def temp_folder(m: Machine) -> Value:
    """Where temporary files go. The script may have changed that for the commands that it runs."""
    is_set = _TEMP_VARIABLE in m.process.scope.cells and not m.process.env.find(_TEMP_VARIABLE)
    value = m.process.scope.get(_TEMP_VARIABLE) if is_set else from_environment(m, _TEMP_VARIABLE)
    return join([text or TEMP_FOLDER for text in m.spell(value)])


def new_temporary(m: Machine, start: str) -> str:
    """The path that is made by adding a new name, or the rest of one, to this text."""
    folder, _, prefix = start.rpartition("/")
    is_shared = folder.rstrip("/") in (TEMP_FOLDER, *scratch_data()["temp-folders"])
    if is_shared and not may_climb(m, "/" + prefix, "parent-folder"):
        return m.scratch()
    return f"{start}tmp{m.serial(m.at)}" if start.startswith(SCRATCH) else f"{start or 'tmp'}{SCRATCH}"
