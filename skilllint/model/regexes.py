"""Regular expressions that are compiled when they are first used. A short run needs few of them, and each is slow."""

import re
import sys
from importlib import import_module
from re import compile as _compile
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(_compile(self.pattern, self._flags), name)  # so this is asked only once
        return found


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constant. Use its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))


def import_with_deferred_patterns(*libraries: str) -> None:
    """For a library that compiles patterns as it is imported, and uses only their methods. PyYAML has one for the
    reader that its C parser replaces, and that alone would be a twentieth of a short run.

    The library stays that way, so this is for our own commands and never for the Python API.
    """
    threading = sys.modules.get("threading")
    if threading and threading.active_count() > 1:
        return  # another thread might compile a pattern meanwhile
    vars(re)["compile"] = regex
    try:
        for library in libraries:
            import_module(library)
    finally:
        vars(re)["compile"] = _compile
