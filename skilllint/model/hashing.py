"""SHA-256. `hashlib` takes as long to load OpenSSL as Python's own small module takes to hash a megabyte."""

import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

_OWN_MODULE = "_sha2" if sys.version_info >= (3, 12) else "_sha256"
_SMALL = 100_000  # bytes


def sha256(*parts: bytes) -> str:
    """Of the parts one after the other, in hex."""
    is_small = "hashlib" not in sys.modules and sum(map(len, parts)) < _SMALL
    digest = _module(_OWN_MODULE if is_small else "hashlib").sha256()
    for part in parts:
        digest.update(part)
    return str(digest.hexdigest())


@cache
def _module(name: str) -> Any:
    with suppress(ImportError):  # Python can be built without its own
        return import_module(name)
    return import_module("hashlib")
