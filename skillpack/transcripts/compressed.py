"""A log that Zstandard has compressed, as Codex does with its older ones."""

import io
import sys
from typing import Any

from skilllint.model.errors import SkillError

MAGIC = b"\x28\xb5\x2f\xfd"
MAX_GROWTH = 1000  # times the compressed size
_ALWAYS_ALLOWED = 32 * 2**20


class Decompressed(io.RawIOBase):
    """The bytes of the log. They end where the file is cut off or damaged, and `is_whole` then says so."""

    def __init__(self, name: str, file: Any, size: int) -> None:
        if sys.version_info >= (3, 14):
            from compression import zstd
        else:
            from backports import zstd

        self.is_whole = True
        self._name, self._file, self._damage = name, zstd.ZstdFile(file), (EOFError, zstd.ZstdError)
        self._allowed = max(_ALWAYS_ALLOWED, MAX_GROWTH * size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._file.read1(len(buffer)) if self.is_whole else b""
        except self._damage:
            data, self.is_whole = b"", False
        self._allowed -= len(data)
        if self._allowed < 0:
            raise SkillError(
                f"{self._name}: it unpacks to over {MAX_GROWTH:,} times its size; unpack it with `zstd -d`"
            )
        buffer[: len(data)] = data
        return len(data)
