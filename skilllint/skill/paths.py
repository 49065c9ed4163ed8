"""Which paths can travel: into a bundle, out of a zip, onto any file system."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from skilllint.model.errors import Refusal, SkillError
from skilllint.model.regexes import regex
from skilllint.skill.model import MANIFEST

MAX_PATH = 400
CLUTTER = frozenset({".git", "__pycache__", ".DS_Store"})

_STAGING = regex(r"\.skilllint-(?:[0-9a-f]+|[0-9a-z_]{8})\.tmp")  # older releases made the second kind

_UNSAFE = (
    (r"^/|^[A-Za-z]:", "is an absolute path"),
    (r"(?:^|/)\.\.(?:/|$)", "climbs out of its folder"),
    (r"(?:^|/)[. ]*(?:/|$)", "has a part with no name"),
    (r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "has a control character in its name"),
    (r"[\\:]", "has a backslash or a colon in its name"),
)
_PLAIN = regex(r"\w[\w .-]*(?:/\w[\w .-]*)*")
_ENV_FILE = regex(r"\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..+)?")


@lru_cache(maxsize=1024)  # each check of a bundle asks again
def path_fault(path: str) -> str | None:
    """Why a path can't be unpacked safely. Completes "`path` ..."."""
    if len(path) > MAX_PATH:
        return f"has a path of over {MAX_PATH} characters"
    if _PLAIN.fullmatch(path):
        return None
    return next((fault for pattern, fault in _UNSAFE if re.search(pattern, path)), None)


def is_misnamed(path: str) -> bool:
    """Whether this is SKILL.md in another case, which hosts pass over."""
    name = path.rpartition("/")[2]
    return name != MANIFEST and name.lower() == MANIFEST.lower()


def no_manifest(source: str, paths: Iterable[str]) -> SkillError:
    misnamed = next(filter(is_misnamed, paths), None)
    advice = f"; rename `{misnamed}`, because hosts look for that name exactly" if misnamed else ""
    return SkillError(f"{source} holds no {MANIFEST}{advice}")


def is_staging(name: str) -> bool:
    """Whether this is what an atomic write of ours leaves behind when it is killed."""
    return name.endswith(".tmp") and bool(_STAGING.fullmatch(name))


def is_env_file(path: str) -> bool:
    """Whether this is where people keep their credentials: `.env` or `.env.local`, but not `.env.example`."""
    return bool(_ENV_FILE.fullmatch(path.rpartition("/")[2]))


def collisions(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each path that macOS or Windows would put on top of an earlier file or folder, with that one."""
    seen: dict[str, tuple[str, bool]] = {}
    for path in paths:
        written, is_file = path, True
        while written:
            key = unicodedata.normalize("NFC", written).casefold()
            if key in seen:
                if is_file or seen[key] != (written, False):
                    yield path, seen[key][0]
                break
            seen[key] = written, is_file
            written, is_file = written.rpartition("/")[0], False


def check_paths(paths: Iterable[str], source: str) -> None:
    """Refuse a stranger's list of files unless each can be written below one folder, and none over another."""
    paths = list(paths)
    for path in paths:
        if fault := path_fault(path):
            raise Refusal(f"{source}: {path[:MAX_PATH]!r} {fault}")
        if ".git" in path.lower().split("/"):
            raise Refusal(f"{source}: {path!r} is git's own data, which can make git run a program")
    for path, other in collisions(paths):
        raise Refusal(f"{source}: the names {path!r} and {other!r} collide")
