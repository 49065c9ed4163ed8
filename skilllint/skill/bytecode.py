"""Caches that Python would run in place of a source file, and whether they hold that source's code.

Python never compares the two. It takes a cache whose header has the source's time and size, or its hash, or a flag that
says not to look. A cache is no part of a bundle or a fingerprint, so it is kept apart from the skill's files.
"""

import marshal
import os
import posixpath
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from skilllint.model.regexes import regex
from skilllint.skill.folder import entries_of, read_file
from skilllint.skill.limits import BYTECODE_SECONDS
from skilllint.skill.model import SkillFile

_CACHE = regex(r"(.*)__pycache__/([^/.]+)\.[a-z]+-?\d+(?:\.opt-(\d))?\.pyc")
_HEADER = 16  # bytes: the version, the flags, and either a time and a size or a hash

# marshal isn't safe against damaged data, so a process of its own reads the caches. It runs none of them. Python's
# patch releases may emit other instructions, so only a hashed cache, which no import writes, must match in those.
_COMPARISON = """
import marshal, sys
def outline(code, exact):
    inner = [outline(each, exact) if isinstance(each, type(code)) else each for each in code.co_consts]
    return code.co_name, code.co_names, inner, exact and code.co_code
for source, cache, level, exact in marshal.loads(sys.stdin.buffer.read()):
    try:
        own = compile(source, "", "exec", dont_inherit=True, optimize=level)
        print(int(outline(own, exact) == outline(marshal.loads(cache), exact)), flush=True)
    except Exception:
        print(0, flush=True)
"""


def source_of(cache: str) -> str:
    """The path of the file that a cache stands for, or nothing if this is no cache."""
    found = _CACHE.fullmatch(cache)
    return f"{found[1]}{found[2]}.py" if found else ""


def may_pass_for(cache: SkillFile, size: int) -> bool:
    """Whether Python would take it for a source of this size, whose time isn't known."""
    return _is_hashed(cache.data) or int.from_bytes(cache.data[12:_HEADER], "little") == size


def _is_hashed(data: bytes) -> bool:
    return bool(int.from_bytes(data[4:8], "little") & 1)


def trusted_caches(folder: Path, files: Iterable[SkillFile]) -> Iterator[SkillFile]:
    """The caches beside a folder's Python files, but for those that Python would see to be out of date."""
    sources = {file.path for file in files if file.path.endswith(".py")}
    for place in sorted({posixpath.join(posixpath.dirname(path), "__pycache__") for path in sources}):
        try:
            for name in entries_of(folder / place):
                if (source := source_of(path := f"{place}/{name}")) in sources:
                    real = Path(os.path.realpath(folder / path))  # Python follows links
                    cache, status = read_file(real.parent, real.name), os.stat(folder / source)
                    stamp = b"".join((int(n) % 2**32).to_bytes(4, "little") for n in (status.st_mtime, status.st_size))
                    if not isinstance(cache, SkillFile):
                        yield SkillFile(path, b"")
                    elif _is_hashed(cache.data) or cache.data[8:_HEADER] == stamp:
                        yield SkillFile(path, cache.data)
        except OSError:
            continue


def unfaithful(caches: Iterable[SkillFile], files: Mapping[str, SkillFile]) -> Iterator[SkillFile]:
    """The caches that we can't show to hold their source's code. Another version's timed cache is taken on trust."""
    import subprocess
    from importlib.util import MAGIC_NUMBER

    readable = []
    for cache in caches:
        if cache.data.startswith(MAGIC_NUMBER):
            readable.append(cache)
        elif _is_hashed(cache.data) or not cache.data:
            yield cache
    if not readable:
        return
    jobs = [
        (files[source_of(each.path)].data, each.data[_HEADER:], _level(each.path), _is_hashed(each.data))
        for each in readable
    ]
    command = [sys.executable, "-I", "-S", "-c", _COMPARISON]
    try:
        done = subprocess.run(command, input=marshal.dumps(jobs), capture_output=True, timeout=BYTECODE_SECONDS)
        answers = done.stdout.split()
    except (OSError, subprocess.SubprocessError):
        answers = []
    yield from (cache for index, cache in enumerate(readable) if answers[index : index + 1] != [b"1"])


def _level(cache: str) -> int:
    found = _CACHE.fullmatch(cache)
    return int(found[3] or 0) if found else 0
