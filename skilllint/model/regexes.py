"""Regular expressions that are compiled when they are first used. A short run needs few of them, and each is slow."""

import re
from typing import Any, AnyStr, cast


class _Deferred:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)  # so this is asked only once
        return found


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constant. Use its methods: the functions of `re` don't take it."""
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))
