"""How much work an entry point may take. It is counted in steps, so that no result depends on the machine.

A statement or a call is a step. Going through a large value costs more than that, so the functions that do it `charge`
for its parts. They are given only values, and find the budget of the entry point in hand by themselves.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from skilllint.engine import limits
from skilllint.model.records import dataclass


@dataclass(slots=True)
class Budget:
    spent: int = 0
    allowed: int = limits.STEPS
    left_again: int = limits.AGAIN_STEPS
    earned: int = 0  # by the size of its code
    again: int = 0  # how many loops and recursions around the code in hand are past their first turn

    def spend(self, steps: int) -> None:
        self.spent += steps
        if self.again:
            self.left_again -= steps
        if self.spent > self.allowed:
            raise limits.LimitError("its calls fan out too far to follow")

    def has_turns_left(self, overdraft: int) -> bool:
        return self.left_again + overdraft > 0

    def allow_for(self, size: int, nodes: int) -> None:
        """A file of so many bytes and nodes has been loaded."""
        self.earned += int(nodes * limits.STEPS_PER_NODE)
        self.allowed = max(self.allowed, self.earned)
        self.left_again += size // limits.BYTES_PER_AGAIN_STEP


_IN_HAND: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def charging(budget: Budget) -> Iterator[None]:
    token = _IN_HAND.set(budget)
    try:
        yield
    finally:
        _IN_HAND.reset(token)


def charge(parts: int) -> None:
    if parts >= limits.PARTS_PER_STEP and (budget := _IN_HAND.get()):
        budget.spend(parts // limits.PARTS_PER_STEP)
