"""The table of arguments: what each argument's hole stands for, and when it counts as checked.

A value that is cut from an argument gets a hole of its own, which descends from the argument's. Checking an argument
checks all that descends from it; checking a part says nothing of the whole.
"""

from typing import NamedTuple

from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.values import Checks, Value, join, taint
from skilllint.engine.limits import LimitError
from skilllint.engine.source import Place
from skilllint.model.facts import Channel
from skilllint.model.holes import ARGUMENT, CHECKED, FIRST_ARGUMENT, HOLE, SCRATCH, UNKNOWN, UNTRUSTED

ANY_CHECKED = frozenset({CHECKED})
EACH = "*"  # the step from a collection to any one of its elements

_LONGEST_LINEAGE = 12


class Argument(NamedTuple):
    label: str  # as a message names it; findings are given once for each label
    channel: Channel
    origin: Place | None
    lineage: str  # its ancestors' holes, then its own
    step: str = ""  # how it was got from its parent
    quoted: bool = False  # safe in one level of shell code
    whole: bool = False  # all that its channel carries, so that a key of it is a named input


class ArgumentTable:
    def __init__(self) -> None:
        self._arguments: dict[str, Argument] = {}
        self._holes: dict[tuple[str, str], str] = {}
        self._renamed: dict[str, set[str]] = {}

    def __getitem__(self, hole: str) -> Argument:
        return self._arguments[hole]

    def __contains__(self, value: Value) -> bool:
        return isinstance(value, str) and value in self._arguments

    def _new_hole(self, key: tuple[str, str]) -> str:
        code = ord(FIRST_ARGUMENT) + len(self._holes)
        if code > 0x10FFFF:
            raise LimitError("it makes too many values from its arguments")
        self._holes[key] = chr(code)
        return chr(code)

    def root(self, channel: Channel, label: str) -> str:
        if (hole := self._holes.get(("", label))) is None:
            hole = self._new_hole(("", label))
            self._arguments[hole] = Argument(label, channel, None, hole, whole=True)
        return hole

    def child(self, parent: str, step: str, origin: Place, label: str = "", *, quoted: bool = False) -> str:
        """The hole for a value that `step` takes from `parent`. With a label, it is an argument in its own right."""
        if (hole := self._holes.get((parent, step))) is None:
            above = self._arguments[parent]
            if len(above.lineage) > _LONGEST_LINEAGE and not quoted:
                return parent
            hole = self._new_hole((parent, step))
            self._arguments[hole] = Argument(
                label or above.label,
                above.channel,
                origin if label or above.origin is None else above.origin,
                above.lineage + hole,
                step,
                quoted,
            )
        return hole

    def renamed(self, hole: str, label: str, origin: Place) -> str:
        """The argument that a variable takes from the command line, wherever on it that stands."""
        named = self.child(self._arguments[hole].lineage[0], "=" + label, origin, label)
        self._renamed.setdefault(named, set()).add(hole)
        return named

    def names_for(self, hole: str) -> set[str]:
        return {hole, *self._renamed.get(hole, ())}

    def derived(self, step: str, origin: Place, *values: Value, quoted: bool = False) -> str:
        """What an operation that we don't work out exactly makes of these values."""
        if carried := taint(*values):
            carried = ARGUMENT.sub(lambda hole: self.child(hole[0], step, origin, quoted=quoted), carried)
        plain = [value for value in values if isinstance(value, str)]
        if plain and plain[0].startswith(SCRATCH):
            return f"{SCRATCH}/{UNKNOWN}{carried}"
        if carried:
            return carried
        safe = len(plain) == len(values) and CHECKED in "".join(plain) and not any(map(UNTRUSTED.search, plain))
        return CHECKED if safe else UNKNOWN

    def allowed(self, hole: str, checks: Checks) -> frozenset[str] | None:
        """What a checked argument can still be. None if it is unchecked."""
        if hole in checks:
            return checks[hole]
        for ancestor in self._arguments[hole].lineage:
            if ancestor in checks:
                return ANY_CHECKED
        return None

    def has_checked_part(self, hole: str, steps: tuple[str, ...], checks: Checks) -> bool:
        parts = (self._arguments[checked] for checked, allowed in checks.items() if allowed != {""})
        return any(part.step in steps and hole in part.lineage for part in parts)

    def of_all(self, checks: Checks) -> Checks:
        """What holds of every element of a collection holds of the collection."""
        arguments = [self._arguments[hole] for hole in checks]
        return {argument.lineage[-2 if argument.step == EACH else -1]: ANY_CHECKED for argument in arguments}

    def settled(self, value: Value, checks: Checks) -> Value:
        """Text with each checked argument replaced by what it can still be."""
        if not checks or all(self.allowed(hole, checks) is None for hole in ARGUMENT.findall(taint(value))):
            return value
        return join([self._settled_text(text, checks) for text in texts(value)])

    def _settled_text(self, text: str, checks: Checks) -> Value:
        parts: list[Value] = []
        done = 0
        for hole in HOLE.finditer(text):
            if hole[0] in self._arguments and (allowed := self.allowed(hole[0], checks)) is not None:
                parts += (text[done : hole.start()], join(sorted(allowed)))
                done = hole.end()
        return concatenated((*parts, text[done:]))
