"""Results kept between runs, in the user's cache folder. Any trouble with it costs time and nothing else.

An entry's key is a hash of everything that its result depends on: the caller's inputs, and a stamp of our own code,
rules and parsers. So nothing is ever invalidated; an entry that no longer applies is never asked for, and ages out.
Whatever comes to influence a result must go into its key. Each entry is sealed with a hash of its key and body, which
lets processes share the folder without locks.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from skilllint.model.data import RULES
from skilllint.model.hashing import sha256
from skilllint.model.languages import ANALYSED, REGISTRY
from skilllint.model.records import NamedTuple
from skilllint.model.version import __version__

# Each of 256 shards keeps to its own bounds, so a write never has to list the whole cache.
SHARD_ENTRIES = 64
SHARD_BYTES = 1024 * 1024
_FORMAT = "v1"
_PARSERS = ("yaml", "markdown_it", "jsonschema", "tree_sitter", *(REGISTRY[name].grammar for name in sorted(ANALYSED)))


class Cache(NamedTuple):
    folder: Path
    code: str  # stands for our code and rules, and the parsers

    def key(self, *inputs: object) -> str:
        return sha256(ascii((self.code, inputs)).encode())

    def get(self, key: str) -> Any:
        """None unless the entry is there and whole."""
        file = self._file(key)
        try:
            seal, _, body = file.read_bytes().partition(b"\n")
        except OSError:
            return None
        if seal != _seal(key, body):
            return None
        with suppress(OSError):
            os.utime(file)
        return json.loads(body)

    def put(self, key: str, value: object) -> None:
        """The seal shows up a torn write, so this needs no lock, rename or sync."""
        body = json.dumps(value, separators=(",", ":")).encode()
        file = self._file(key)
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(_seal(key, body) + b"\n" + body)
            _trim(file.parent)

    def _file(self, key: str) -> Path:
        return self.folder / key[:2] / key[2:]


def open_cache() -> Cache:
    folder = os.environ.get("SKILLLINT_CACHE_DIR") or _usual_folder()
    stamps = [(file, (status := os.stat(file)).st_mtime_ns, status.st_size) for file in sorted(_code_files())]
    return Cache(Path(folder, _FORMAT), sha256(ascii((__version__, sys.version, stamps)).encode()))


def _usual_folder() -> str:
    """Linux's answer is short, and importing platformdirs takes longer than a small skill's checks."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.environ.get("HOME", ""), ".cache")
    if sys.platform == "linux" and os.path.isabs(base):
        return os.path.join(base, "skilllint")
    from platformdirs import user_cache_dir

    return user_cache_dir("skilllint", appauthor=False)


def _code_files() -> Iterator[str]:
    waiting = [os.path.dirname(os.path.dirname(__file__)), str(RULES)]  # once installed, the second lies in the first
    for folder in waiting:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.endswith((".py", ".toml")):
                    yield entry.path
                elif entry.is_dir(follow_symlinks=False) and entry.name != "__pycache__" and entry.path not in waiting:
                    waiting.append(entry.path)
    yield from (spec.origin for spec in map(find_spec, _PARSERS) if spec and spec.origin)


def _seal(key: str, body: bytes) -> bytes:
    return sha256(key.encode() + body).encode()


def _trim(shard: Path) -> None:
    """Drop the entries that were used longest ago."""
    with os.scandir(shard) as listing:
        entries = sorted(listing, key=lambda entry: entry.stat().st_mtime_ns, reverse=True)
    size = 0
    for count, entry in enumerate(entries, 1):
        size += entry.stat().st_size
        if count > SHARD_ENTRIES or size > SHARD_BYTES:
            os.unlink(entry)
