"""File paths: joining and cutting them, and which name a file of the skill."""

import posixpath
import re

from skilllint.engine.domain.hazards import hazard, holding
from skilllint.engine.domain.spelling import concatenated, reworded
from skilllint.engine.domain.strings import overlaps
from skilllint.engine.domain.values import Value, join, options, taint
from skilllint.engine.effects.matching import RESOLVED
from skilllint.engine.effects.sinks import ROOTED
from skilllint.engine.effects.working_folder import folders
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import (
    ARGUMENT,
    FILE_NAME,
    HOLE,
    SCRATCH,
    SKILL_ROOT,
    TEMP_FOLDER,
    UNKNOWN,
    VARIABLE,
    is_known,
)

STREAMS = ("", "-", "/dev/null", "/dev/zero", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "NUL", "nul")


def absolute(m: Machine, path: str) -> list[str]:
    """The path from each folder that the script may have changed to."""
    if "/./" in path:
        path = re.sub(r"(?:/\.)+/", "/", path)
    if path.startswith(("/", "~")) or path in STREAMS or (HOLE.match(path) and not _is_relative(m, path[0])):
        return [path]
    path = path.removeprefix("./") or "."
    return [f"{folder}/{path}" if folder else path for folder in folders(m)]


def _is_relative(m: Machine, hole: str) -> bool:
    allowed = m.allowed(hole) if hole in m.arguments else None
    return hole == FILE_NAME or (allowed is not None and not overlaps(allowed, hazard("absolute").strings))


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
    roots = (SCRATCH, SKILL_ROOT, TEMP_FOLDER, "/", "~/") if rooted else ()
    path: Value = parts[0] if parts else "."
    for part in parts[1:]:
        restarts = [each for each in options(part) if isinstance(each, str) and each.startswith(roots)]
        below = [each for each in options(part) if each not in restarts]
        start = [] if path == "" else [path, "/"]
        path = join([*restarts, concatenated((*start, join(below)))] if below else restarts)
    return concatenated((path,))


def joined(m: Machine, parts: list[Value]) -> Value:
    """A rooted join, which an argument that is an absolute path takes over."""
    return path_of([*parts[:1], *(marked(m, part, ROOTED) for part in parts[1:])])


def resolved(m: Machine, path: Value) -> Value:
    """The same path, of which it now means something to ask whether it lies in a folder."""
    return marked(m, path, RESOLVED)


def marked(m: Machine, value: Value, step: str) -> Value:
    def mark(hole: re.Match[str]) -> str:
        return hole[0] if step in m.arguments.steps(hole[0]) else m.arguments.child(hole[0], step, m.place)

    return reworded(value, lambda text: ARGUMENT.sub(mark, text)) if ARGUMENT.search(taint(value)) else value


def parent_of(m: Machine, path: Value) -> Value:
    def parent(text: str) -> Value:
        folder, slash, name = normal(text).rstrip("/").rpartition("/")
        if text.startswith(SKILL_ROOT) and (not slash or name == ".."):
            return normal(text) + "/.."
        if slash and not may_hold_slash(m, name):
            return TEMP_FOLDER if folder == SCRATCH else folder or "/"
        return "." if is_known(text) else m.derived("dirname", text)

    return reworded(path, parent)


def may_hold_slash(m: Machine, text: str) -> bool:
    sets = map(m.allowed, ARGUMENT.findall(text))
    return any(allowed is None or overlaps(allowed, holding("/").strings) for allowed in sets)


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
        elif found := m.world.files_like(HOLE.sub("*", candidate)):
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
    if (tail := m.world.below_name(path)) is not None and not path.startswith(SCRATCH):
        found.append(tail)
    in_unknown_folder = path[1:2] == "/" and (path[0] == UNKNOWN or VARIABLE.match(path))
    relative = path[2:] if in_unknown_folder and is_known(path[2:]) else path
    moved = any(folder.startswith(("/", SCRATCH)) for folder in folders(m))
    if not relative.startswith(("/", "~")) and not HOLE.match(relative) and not (moved and relative is path):
        found += [relative, posixpath.join(posixpath.dirname(m.frame.source.path), relative)]
    return [name for name in map(posixpath.normpath, found) if not name.startswith(("..", "/"))]
