"""File paths: which are scratch, which are standard streams, and which name a file of the skill."""

import posixpath
from fnmatch import fnmatchcase

from skilllint.engine.domain.spelling import concatenated, reworded, texts
from skilllint.engine.domain.values import Value, join
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, ENVIRONMENT, HOLE, SCRATCH, SKILL_ROOT, UNKNOWN, is_known

_STREAMS = ("", "-", "/dev/null", "/dev/zero", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "NUL", "nul")
_DESCRIPTORS = ("/dev/fd/", "/proc/self/fd/")


def absolute(m: Machine, path: str) -> list[str]:
    """The path from each folder that the script may have changed to."""
    if path.startswith(("/", "~")) or HOLE.match(path) or path in _STREAMS:
        return [path]
    path = path.removeprefix("./") or "."
    return [f"{folder}/{path}" if folder else path for folder in texts(m.process.cwd.value)]


def is_lasting(m: Machine, path: str) -> bool:
    """Whether a change to this path outlives the script."""
    if path in _STREAMS or path.startswith(_DESCRIPTORS):
        return False
    if path.startswith(SCRATCH):
        return path == SCRATCH or _climbs_out(path.removeprefix(SCRATCH))  # alone, it is the folder of all such files
    in_tmp = m.world.provisions.tmp_is_scratch and not m.process.elsewhere and (path + "/").startswith("/tmp/")
    return not in_tmp or _climbs_out(path)


def _climbs_out(path: str) -> bool:
    """Whether `..` leads out of the path's first folder."""
    relative = path.lstrip("/")
    return ".." in path and posixpath.normpath(relative).partition("/")[0] != relative.partition("/")[0]


def change_folder(m: Machine, folder: Value) -> None:
    m.state.set(m.process.cwd, join([normal(path) for text in m.spell(folder) for path in absolute(m, text)]))


def normal(path: str) -> str:
    """Resolve `..` inside the skill, where no link can make that wrong."""
    if not path.startswith(SKILL_ROOT + "/"):
        return path
    inside = posixpath.normpath(path[2:].lstrip("/") or ".")
    return SKILL_ROOT if inside == "." else f"{SKILL_ROOT}/{inside}"


def path_of(parts: list[Value], *, rooted: bool = True) -> Value:
    """Join path parts. If `rooted`, as in `os.path.join`, an absolute part drops those before it."""
    roots = (SCRATCH, SKILL_ROOT, "/") if rooted else (SCRATCH, SKILL_ROOT)
    path: Value = parts[0] if parts else "."
    for part in parts[1:]:
        restarts = isinstance(part, str) and part.startswith(roots)
        path = part if restarts else concatenated((path, "/", part))
    return concatenated((path,))


def parent_of(m: Machine, path: Value) -> Value:
    def parent(text: str) -> Value:
        folder, slash, name = normal(text).rstrip("/").rpartition("/")
        if text.startswith(SKILL_ROOT) and (not slash or name == ".."):
            return normal(text) + "/.."
        if slash and not ARGUMENT.search(name):
            return folder or "/"
        return "." if is_known(text) else m.derived("dirname", text)

    return reworded(path, parent)


def name_of(m: Machine, path: Value) -> Value:
    def name(text: str) -> Value:
        last = text.rstrip("/").rpartition("/")[2]
        return last if is_known(last) else m.derived("basename", UNKNOWN + last)

    return reworded(path, name)


def skill_files(m: Machine, path: str) -> list[str]:
    """The skill's files that a path may name."""
    if m.process.elsewhere:
        return []
    for candidate in _candidates(m, path):
        if is_known(candidate) and "*" not in candidate:
            if candidate in m.world.files:
                return [candidate]
        elif found := [name for name in m.world.files if fnmatchcase(name, HOLE.sub("*", candidate))]:
            return sorted(name for name in found if m.world.files[name].language)
    return []


def expected_in_skill(path: str) -> str:
    """The file of the skill that a path surely should name, or nothing."""
    inside = normal(path).removeprefix(SKILL_ROOT + "/")
    sure = path.startswith(SKILL_ROOT) and is_known(inside) and not inside.startswith("..") and "*" not in inside
    return inside if sure else ""


def _candidates(m: Machine, path: str) -> list[str]:
    """Hosts differ in the working folder, so a relative path is tried from the skill's root and the script's folder."""
    found = [normal(full)[2:] for full in absolute(m, path) if full.startswith(SKILL_ROOT)]
    _, in_named_folder, tail = ("/" + path).rpartition(f"/{m.world.name}/")
    if m.world.name and in_named_folder and not path.startswith(SCRATCH):
        found.append(tail)
    relative = path[2:] if path.startswith((ENVIRONMENT + "/", UNKNOWN + "/")) and is_known(path[2:]) else path
    moved = any(folder.startswith(("/", SCRATCH)) for folder in texts(m.process.cwd.value))
    if not relative.startswith(("/", "~")) and not HOLE.match(relative) and not (moved and relative is path):
        found += [relative, posixpath.join(posixpath.dirname(m.frame.source.path), relative)]
    return [name for name in map(posixpath.normpath, found) if not name.startswith(("..", "/"))]
