"""What a header promises, and what a script needs."""

from enum import IntEnum


class Tier(IntEnum):
    READ = 0
    CHANGE = 1
    DESTRUCTIVE = 2

    @property
    def label(self) -> str:
        return self.name.lower()
