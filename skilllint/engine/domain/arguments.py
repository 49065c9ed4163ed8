"""The table of arguments: what each argument's hole stands for, and what it can still be.

A value that is made from an argument gets a hole of its own, which descends from the argument's. What is known of the
argument passes down to it, as its `Reshape` says. A check of a part says nothing of the whole, unless the step can be
undone, as trimming can.

A check belongs to a path, and is forgotten where paths meet. So a value that leaves its path is *settled* first: the
argument's hole gives way to the texts that it can be, and to a *narrowed* hole, which carries the rest of the set.
"""

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.automata import EVERY, alphabet
from skilllint.engine.domain.hazards import is_open
from skilllint.engine.domain.images import repeated
from skilllint.engine.domain.reshaping import ONE_WAY, SAME, Reshape, reshape_of
from skilllint.engine.domain.scratch import gives_name, path_after
from skilllint.engine.domain.spelling import concatenated, texts
from skilllint.engine.domain.strings import (
    ANY,
    EMPTY,
    LISTED,
    Strings,
    changed,
    either,
    says_nothing,
    spelt_out,
    stacked,
)
from skilllint.engine.domain.values import Checks, Choice, Value, join, taint
from skilllint.engine.limits import LimitError
from skilllint.engine.source import Place
from skilllint.model.facts import Channel
from skilllint.model.holes import ARGUMENT, CHECKED, FILE_NAME, FIRST_ARGUMENT, HOLE, SCRATCH, UNKNOWN, UNTRUSTED
from skilllint.model.records import NamedTuple

EACH = "*"  # the step from a collection to any one of its elements
AGAIN = "*again"  # and from one element to another, which a later turn of a loop takes
NARROWED = "~"  # the step to the same value, with a set of its own


class Argument(NamedTuple):
    label: str  # as a message names it; findings are given once for each label
    channel: Channel
    origin: Place | None
    lineage: str  # its ancestors' holes, then its own
    step: str = ""  # how it was got from its parent
    quoted: bool = False  # safe in one level of shell code
    whole: bool = False  # all that its channel carries, so that a key of it is a named input
    reshape: Reshape = SAME  # what the step does to a set of strings
    holds: Strings | None = None  # what it can be on any path
    first: int = 0  # for any one of the script's own arguments, the lowest number that it can have


class _Known(NamedTuple):
    """What has been worked out of each hole under some checks. They are kept here, so that their id stays their own."""

    checks: Checks
    allowed: dict[str, Strings | None]
    settled: dict[str, Value]


class ArgumentTable:
    def __init__(self) -> None:
        self._arguments: dict[str, Argument] = {}
        self._holes: dict[object, str] = {}
        self._renamed: dict[str, set[str]] = {}
        self._places: dict[object, str] = {}  # the step to each that `mixed` has met
        self._telling: dict[str, list[str]] = {}  # for each hole, those whose checks say something of it
        self._known: dict[int, _Known] = {}
        self._checked_from = 0  # a guard on all the script's own arguments has passed over those before this number

    def __getitem__(self, hole: str) -> Argument:
        return self._arguments[hole]

    def __contains__(self, value: Value) -> bool:
        return isinstance(value, str) and value in self._arguments

    def _new_hole(self, key: object) -> str:
        code = ord(FIRST_ARGUMENT) + len(self._holes)
        if code > 0x10FFFF:
            raise LimitError("it makes too many values from its arguments")
        self._holes[key] = chr(code)
        return chr(code)

    def root(self, channel: Channel, label: str, apart: object = None) -> str:
        if (hole := self._holes.get(("", label, apart))) is None:
            hole = self._new_hole(("", label, apart))
            self._arguments[hole] = Argument(label, channel, None, hole, whole=True)
        return hole

    def child(
        self,
        parent: str,
        step: str,
        origin: Place | None,
        label: str = "",
        *,
        quoted: bool = False,
        reshape: Reshape | None = None,
        holds: Strings | None = None,
        apart: object = None,
        first: int = 0,
    ) -> str:
        """The hole for a value that `step` takes from `parent`. With a label, it is an argument in its own right.

        A guard counts wherever its hole stands. So where one step can give different values, `apart` must differ.
        """
        if (hole := self._holes.get(key := (parent, step, holds, apart or first))) is None:
            above = self._arguments[parent]
            if len(above.lineage) > limits.LINEAGE and not quoted and step != NARROWED:
                return parent
            hole = self._new_hole(key)
            argument = self._arguments[hole] = Argument(
                label or above.label,
                above.channel,
                origin if label or above.origin is None else above.origin,
                above.lineage + hole,
                step,
                quoted,
                reshape=reshape or reshape_of(step),
                holds=holds,
                first=first,
            )
            if argument.reshape.backward:
                self._telling.setdefault(parent, []).append(hole)
        return hole

    def base(self, hole: str) -> str:
        """The hole as it was before it was narrowed."""
        argument = self._arguments[hole]
        return argument.lineage[-2] if argument.step == NARROWED else hole

    def unquoted(self, hole: str) -> str:
        """The argument that a quoted one was made from."""
        plain, holds = self._arguments[self.base(hole)].lineage[-2], self._arguments[hole].holds
        return self.child(self.base(plain), NARROWED, None, holds=_met(self[plain].holds, holds)) if holds else plain

    def steps(self, hole: str) -> list[str]:
        taken = (self._arguments[each] for each in self._arguments[hole].lineage[1:])
        return [each.step for each in taken if each.step != NARROWED and each.reshape is not ONE_WAY]

    def mixed(self, value: Value, place: object, when: int = 0) -> Value:
        """The value of a variable that may hold an argument or something else.

        A guard on it may pass for the other's sake, so it must not count for the argument wherever else that went.
        Nor does it count for what the same variable is given at another time.
        """
        if type(value) is not Choice or self._arguments.keys().isdisjoint(value.options):
            return value
        here = self._places.setdefault(place, f"mixed {len(self._places)} ")
        sources: dict[Value, str] = {}  # for each hole, the one that the variable was given
        given: dict[str, set[str]] = {}  # and for each of those, the holes that stand for it here
        for option in value.options:
            if isinstance(option, str) and option in self._arguments:
                argument = self._arguments[base := self.base(option)]
                if not (argument.whole or argument.quoted):
                    source = sources[option] = argument.lineage[-2] if argument.step.startswith(here) else option
                    given.setdefault(source, set()).add(option if source == option else base)

        def own(option: Value) -> Value:
            source = sources.get(option)
            if source is None or (source != option and len(given[source]) == 1):
                return option
            return self.child(source, f"{here}{when}", None, reshape=ONE_WAY)  # one new hole covers all its times

        found = tuple(map(own, value.options))
        return value if found == value.options else join(found)

    def narrowed(self, hole: str, allowed: Strings) -> Value:
        """The argument where it is one of these, on any path."""
        argument, rest = self._arguments[hole], allowed._replace(texts=frozenset())
        found: list[Value] = [*sorted(allowed.texts)]
        if rest.may:
            is_kept = argument.holds == rest or (argument.whole and alphabet(rest.may) == EVERY)  # its keys are inputs
            base = self.base(hole)
            found.append(hole if is_kept else self.child(base, NARROWED, None, quoted=argument.quoted, holds=rest))
        return join(found)

    def renamed(self, hole: str, label: str, origin: Place) -> str:
        """The argument that a variable takes from the command line, wherever on it that stands."""
        step = "=" + label + (AGAIN if AGAIN in self.steps(hole) else "")
        named = self.child(self._arguments[hole].lineage[0], step, origin, label)
        self._renamed.setdefault(named, set()).add(hole)
        return named

    def names_for(self, hole: str) -> set[str]:
        base = self.base(hole)
        return {hole, base, *self._renamed.get(base, ())}

    def derived(
        self,
        step: str,
        origin: Place,
        *values: Value,
        checks: Checks,
        quoted: bool = False,
        reshape: Reshape | None = None,
        apart: object = None,
    ) -> str:
        """What an operation that we don't work out exactly makes of these values."""
        if carried := taint(*values):
            charge(4 * len(carried))
            carried = self.fewer(carried, checks) if len(carried) > limits.PARTS else carried
            carried = ARGUMENT.sub(
                lambda hole: self.child(hole[0], step, origin, quoted=quoted, reshape=reshape, apart=apart), carried
            )
        plain = [value for value in values if isinstance(value, str)]
        if plain and plain[0].startswith(SCRATCH) and (path := path_after(step, plain[0])):
            return path + "".join(hole for hole in taint(*values) if hole not in path)
        if carried:
            return carried
        if plain and gives_name(step, plain[0]):
            return FILE_NAME
        safe = len(plain) == len(values) and CHECKED in "".join(plain) and not any(map(UNTRUSTED.search, plain))
        return CHECKED if safe else UNKNOWN

    def allowed(self, hole: str, checks: Checks) -> Strings | None:
        """What an argument can still be. None if nothing has narrowed it."""
        found = self._allowed(hole, checks, self._known_under(checks).allowed)
        return None if found is None or says_nothing(found) else found

    def _known_under(self, checks: Checks) -> _Known:
        key = id(checks) if checks else 0
        if key not in self._known:
            if len(self._known) > limits.OPTIONS:
                self._known = {0: self._known_under({})} if 0 in self._known else {}
            self._known[key] = _Known(checks, {}, {})
        return self._known[key]

    def _allowed(self, hole: str, checks: Checks, known: dict[str, Strings | None]) -> Strings | None:
        if hole not in known:
            argument = self._arguments[hole]
            inherits = len(argument.lineage) > 1 and not (self._checked_from and self._is_passed_over(argument))
            found = self._allowed(argument.lineage[-2], checks, known) if inherits else None
            if found or argument.reshape.cleans:
                found = argument.reshape.forward(found or ANY)
            known[hole] = _met(_met(found, argument.holds), self._checked(hole, checks) if checks else None)
        return known[hole]

    def _is_passed_over(self, argument: Argument) -> bool:
        if len(argument.lineage) != 2 or argument.channel is not Channel.ARGV or argument.step == NARROWED:
            return False
        return (int(argument.step) if argument.step.isdecimal() else argument.first) < self._checked_from

    def fewer(self, carried: str, checks: Checks) -> str:
        """The same taint, with many parts of one argument replaced by what they all come from."""
        groups: dict[str, list[str]] = {}
        for hole in ARGUMENT.findall(carried):
            if not self._arguments[hole].quoted and (
                len(carried) > limits.GUARDED_PARTS or self.allowed(hole, checks) is None
            ):
                groups.setdefault(self._arguments[hole].label, []).append(hole)
        for label, holes in groups.items():
            lineages = (self._arguments[hole].lineage for hole in holes)
            shared = [same[0] for same in zip(*lineages, strict=False) if len(set(same)) == 1]
            if (
                len(holes) > limits.PARTS
                and shared
                and self[shared[-1]].label == label
                and not self[shared[-1]].quoted
                and self.allowed(shared[-1], checks) is None
            ):
                carried = carried.translate(dict.fromkeys(map(ord, holes))) + shared[-1]
        if len(carried) > limits.OPTIONS:  # or each step that is spelt in several ways would multiply them
            carried = "".join(dict.fromkeys(ARGUMENT.sub(lambda hole: self._unchecked(hole[0], checks), carried)))
        return carried

    def _unchecked(self, hole: str, checks: Checks) -> str:
        """The first hole of the same name that it comes from and that may be anything, if there is one."""
        argument = self._arguments[hole]
        named = (each for each in argument.lineage if self[each].label == argument.label and not argument.quoted)
        return next((each for each in named if not self[each].quoted and self.allowed(each, checks) is None), hole)

    def _checked(self, hole: str, checks: Checks) -> Strings | None:
        found = checks.get(hole)
        for other in self._telling.get(hole, ()):
            backward = self._arguments[other].reshape.backward
            if backward and (theirs := self._checked(other, checks)):
                found = _met(found, backward(theirs))
        return found

    def has_checked_part(self, hole: str, steps: tuple[str, ...], checks: Checks) -> bool:
        same = self._arguments[hole].lineage
        while len(same) > 1 and self._arguments[same[-1]].reshape in (SAME, ONE_WAY):
            same = same[:-1]
        parts = ((self._arguments[self.base(part)], allowed) for part, allowed in checks.items() if allowed != EMPTY)
        return any(part.step in steps and same[-1] in part.lineage and not is_open(allowed) for part, allowed in parts)

    def of_all(self, checks: Checks) -> Checks:
        """What holds of every element of a collection holds of the collection."""
        found: dict[str, Strings] = {}
        for hole, allowed in checks.items():
            argument = self._arguments[self.base(hole)]
            if argument.step != EACH:
                found[hole] = allowed
            elif self._arguments[whole := argument.lineage[-2]].whole and argument.channel is Channel.ARGV:
                found[whole] = allowed
                self._checked_from = max(self._checked_from, argument.first)
            else:
                found[whole] = _in_a_row(allowed)
        return found

    def settled(self, value: Value, checks: Checks) -> Value:
        """Text with each checked argument replaced by what it can still be."""
        if not checks or not (carried := taint(value)):
            return value
        found = {hole: self._settled_hole(hole, checks) for hole in ARGUMENT.findall(carried)}
        charge(4 * len(found))
        if all(hole == settled for hole, settled in found.items()):
            return value
        return join([_with_holes(text, found) for text in texts(value)])

    def _settled_hole(self, hole: str, checks: Checks) -> Value:
        settled = self._known_under(checks).settled
        if hole not in settled:
            allowed = self.allowed(hole, checks)
            is_same = allowed is None or allowed == self.allowed(hole, {})
            settled[hole] = hole if allowed is None or is_same else self.narrowed(hole, allowed)
        return settled[hole]


def _met(first: Strings | None, second: Strings | None) -> Strings | None:
    if first is None or second is None:
        return first or second
    return stacked(first, second)


def _in_a_row(element: Strings) -> Strings:
    """The collection may be a list of such elements, or a text of such characters."""
    if not element.may and any(len(text) > 1 or text == CHECKED for text in element.texts):
        return LISTED
    spelt = spelt_out(element)
    return either(changed(spelt, repeated, exact=False), spelt)


def _with_holes(text: str, values: dict[str, Value]) -> Value:
    parts: list[Value] = []
    done = 0
    for hole in HOLE.finditer(text):
        if hole[0] in values:
            parts += (text[done : hole.start()], values[hole[0]])
            done = hole.end()
    return concatenated((*parts, text[done:]))
