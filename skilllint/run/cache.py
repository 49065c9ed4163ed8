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
    folder = os.environ.get("SKILLLINT_CACHE_DIR")
    if not folder:
        from platformdirs import user_cache_dir

        folder = user_cache_dir("skilllint", appauthor=False)
    stamps = [(file, (status := os.stat(file)).st_mtime_ns, status.st_size) for file in sorted(_code_files())]
    return Cache(Path(folder, _FORMAT), sha256(ascii((__version__, sys.version, stamps)).encode()))


def _code_files() -> Iterator[str]:
    for package in (os.path.dirname(os.path.dirname(__file__)), RULES):
        for folder, subfolders, names in os.walk(package):
            subfolders[:] = set(subfolders) - {"__pycache__"}
            yield from (os.path.join(folder, name) for name in names if name.endswith((".py", ".toml")))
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
