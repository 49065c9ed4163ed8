"""When one value covers another, and how a value is widened. With `join`, this is what brings a loop to its fixpoint.

Every turn of a loop makes new objects and new holes, so two turns never give equal values. They are compared by their
*traits*: the leaves of a value, each with the way to it. A leaf is a constant, a text with its arguments reduced to
their names, a function, or an object that is older than the loop. A value covers another if it has all its traits.

There are only so many traits, except among texts and the lengths of lists. So those two are widened: a list that grows
repeats what was added, and a text that keeps growing gets an unknown end.
"""

import re
from collections.abc import Iterable
from itertools import repeat

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.lists import bounded, weight
from skilllint.engine.domain.spelling import texts
from skilllint.engine.domain.state import State
from skilllint.engine.domain.values import (
    Api,
    Choice,
    Closure,
    Item,
    Items,
    List,
    Native,
    Record,
    Stretch,
    Text,
    Truth,
    Value,
    elements,
    join,
    many,
    options,
    taint,
)
from skilllint.model.holes import ARGUMENT, HOLE, TAINT, UNKNOWN
from skilllint.model.regexes import regex

Way = tuple[object, ...]
Trait = tuple[Way, object]

_SCALARS = frozenset({int, bool, type(None)})
_HOLES = regex(HOLE.pattern + "{2,}")
_TOKEN = regex(r"\w+|\.\.|\S")


class Order:
    """The order on values for one loop, which began at the time `since`."""

    def __init__(self, state: State, since: int) -> None:
        self._state, self._since = state, since
        self._names: dict[str, str] = {}
        self._stand_ins: dict[object, str] = {}

    def covers(self, old: Item, new: Item) -> bool:
        return not self.news(self.traits(old), self.traits(new))

    def news(self, known: set[Trait], traits: set[Trait]) -> set[Trait]:
        if not (new := traits - known):
            return new
        beside = _texts_by_way(known)
        return {(way, leaf) for way, leaf in new if not (way in beside and _only_repeats(leaf, beside[way]))}

    def traits(self, held: Item, *, beside: Item = None) -> set[Trait]:
        """A way is the first step and the last. What `beside` shares with the value, in the same place, is left out."""
        found: set[Trait] = set()
        seen = {(id(value), step) for step, value in _top_level(beside)} if beside is not None else set()
        waiting: list[tuple[Way, Item]] = [((step, None), value) for step, value in _top_level(held)]
        for way, value in waiting:  # which grows as we go
            if type(value) is str:
                found.add((way, value if value.isascii() else self._names.get(value) or self._named(value)))
            elif type(value) in _SCALARS:
                found.add((way, (type(value), value)))
            elif (key := (id(value), first := way[0])) not in seen:
                seen.add(key)
                leaf, parts = self._opened(value)
                if leaf is not None:
                    found.add((way, leaf))
                for step, part in parts:
                    waiting.append(((step, None) if first is None else way if step is None else (first, step), part))
        charge(3 * len(waiting))
        return found

    def _named(self, text: str) -> str:
        """How many holes stand side by side, and in what order, makes no difference to any sink."""
        named, count = ARGUMENT.subn(self._stand_in, text)
        charge(4 * count)
        self._names[text] = _HOLES.sub(
            lambda holes: holes[0][0] + "".join(sorted(set(holes[0]) - {holes[0][0]})), named
        )
        return self._names[text]

    def _stand_in(self, hole: re.Match[str]) -> str:
        """The first hole that was met of all those that no sink could tell from this one."""
        arguments = self._state.arguments
        if hole[0] not in arguments:
            return hole[0]
        argument = arguments[hole[0]]
        kind = (argument.label, argument.quoted, arguments.allowed(hole[0], self._state.checks))
        return self._stand_ins.setdefault(kind, hole[0])

    def _opened(self, value: Item) -> tuple[object, Iterable[tuple[object, Item]]]:
        """A value's own leaf, if it has one, and its parts with the step to each."""
        if type(value) is Choice or type(value) is Stretch:
            return None, _top_level(value)
        if (type(value) is Record or type(value) is List) and value.born < self._since:
            return value, ()
        if type(value) is Record:
            fields = [(name, cell.held) for name, cell in value.slots.items()]
            return (value.kind,), [*fields, *zip(repeat(()), value.parents)]
        if type(value) is Text:
            return None, zip(repeat(Text), value.parts)
        if type(value) is List:
            return List, _top_level(value.held)
        if type(value) is Closure:
            return value.key, [((), value.scope), ((), value.receiver), *value.defaults.items()]
        if type(value) is Api:
            steps = value.path.split(".")
            return (value.module, steps[0], steps[-1]), [((), value.taint), ((), value.made)]
        if type(value) is Truth:
            return (Truth, value.true is None, value.false is None), [((), value.text)]
        return Native if type(value) is Native else (type(value), value), ()


def _top_level(held: Item) -> Iterable[tuple[object, Value]]:
    """Each value that it may be. For a list, each element with its position, as far as that can be counted."""
    if not isinstance(held, Stretch):
        return zip(repeat(None), options(held))
    found: list[tuple[object, Value]] = []
    for items in held.options:
        for index, item in enumerate(items):
            if isinstance(item, Stretch):
                found.append(("counted", index))  # where that ends sooner, another element can get to a position
                found += [("*", each) for element in elements(items[index:]) for each in options(element)]
                break
            found += zip(repeat(index), options(item))
    return found


def _texts_by_way(traits: set[Trait]) -> dict[Way, list[str]]:
    found: dict[Way, list[str]] = {}
    for way, leaf in traits:
        if type(leaf) is str and leaf:
            found.setdefault(way, []).append(leaf)
    charge(len(traits))
    return found


def _stem(text: str, known: list[str]) -> str | None:
    """The longest of the known texts that this one starts or ends with."""
    charge(len(known) // 4)
    stems = [(len(old), old) for old in known if text.startswith(old) or text.endswith(old)]
    return max(stems)[1] if stems else None


def _only_repeats(text: object, known: list[str]) -> bool:
    """Whether a text is a known one with some of its own kind's words once more, as when a loop adds an option."""
    if not isinstance(text, str) or (stem := _stem(text, known)) is None:
        return False
    added = text[len(stem) :] if text.startswith(stem) else text[: -len(stem)]
    words = {word for old in known for word in _TOKEN.findall(old)}
    return (words - {".."}).issuperset(_TOKEN.findall(added)) and not (added.isalnum() and stem[-1].isalnum())


def widen(old: Item, new: Item) -> Item:
    """A value that covers both, and whatever more turns of the same kind would add."""
    if isinstance(old, Stretch) and isinstance(new, Stretch):
        return Stretch((_widened_items(old.options[0], new.options[0]),))
    values = [option for value in elements((old, new)) for option in options(value)]
    spellings = [text for value in values if isinstance(value, (str, Text)) for text in texts(value) if text]
    return join([*values, _shared_start(spellings) + UNKNOWN + taint(*spellings)] if spellings else values)


def _shared_start(spellings: list[str]) -> str:
    first, last = min(spellings), max(spellings)
    return first[: next((index for index, char in enumerate(first) if char != last[index]), len(first))]


def _widened_items(old: Items, new: Items) -> Items:
    shared = next(
        (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other),
        min(len(old), len(new)),
    )
    if shared == len(old) == len(new):
        return old
    if shared < len(old):  # something was taken out or replaced, so the order of the rest is lost
        rest = list(dict.fromkeys(elements((*old[shared:], *new[shared:]))))
        is_same = all(isinstance(item, Stretch) for item in (*old[shared:], *new[shared:])) and len(rest) == 1
        return (
            new
            if is_same
            else (*old[:shared], Stretch((*((element,) for element in rest), ()), True, weight=len(rest)))
        )
    only = new[shared] if len(new) == shared + 1 else None
    added = list(only.options) if isinstance(only, Stretch) and not only.first else [new[shared:]]
    if old and isinstance(last := old[-1], Stretch) and last.repeats and last.weight:
        old, added = old[:-1], [*last.options, *added]
    sequences = tuple(dict.fromkeys(added))
    return bounded((*old, Stretch(sequences, repeats=True, weight=sum(map(weight, sequences)))))


class Ascent:
    """The values that one loop has seen in each place, on its way up to the fixpoint."""

    def __init__(self, state: State, since: int) -> None:
        self._order = Order(state, since)
        self._known: dict[object, set[Trait]] = {}
        self._rises: dict[object, int] = {}
        self._turns = 0
        self._arguments: dict[object, set[str]] = {}
        self._state = state
        self.moved_argument = False  # in this turn, an argument got to a place where it hadn't been

    def turn(self) -> None:
        self._turns += 1
        self.moved_argument = False
        if self._turns > limits.TURNS:
            raise limits.LimitError(f"a loop's values still change after {limits.TURNS} turns")

    def step(self, place: object, old: Item, new: Item) -> tuple[bool, Item]:
        """Whether `new` holds anything that this place hasn't held, and the value to go on with."""
        if place not in self._known:
            self._known[place] = self._order.traits(old)
            self._arguments[place] = self._labels(self._known[place])
        known, traits = self._known[place], self._order.traits(new, beside=old)
        if not (news := self._order.news(known, traits)):
            known |= traits
            return False, new
        if not self._arguments[place].issuperset(labels := self._labels(news)):
            self._arguments[place] |= labels
            self.moved_argument = True
        rises = self._rises[place] = self._rises.get(place, 0) + 1
        beside = _texts_by_way(known) if rises > limits.GROWTH else {}
        growing = {
            (way, leaf)
            for way, leaf in news
            if isinstance(leaf, str) and (rises > limits.RISES or (way in beside and _stem(leaf, beside[way])))
        }
        if growing:
            # Its end is unknown from now on, so more text is no news. Another argument in it still is.
            holes = {((TAINT,), hole) for _, text in growing for hole in TAINT.findall(str(text))}
            news = (news - growing) | ({*holes, ((TAINT,), UNKNOWN)} - known)
            new = self._with_unknown_ends(old, new, in_parts=any(way != (None, None) for way, _ in growing))
        known |= traits | news
        return bool(news), new

    def _labels(self, traits: set[Trait]) -> set[str]:
        arguments, holes = (
            self._state.arguments,
            TAINT.findall("".join(leaf for _, leaf in traits if isinstance(leaf, str))),
        )
        return {arguments[hole].label if hole in arguments else hole for hole in set(holes)}

    @staticmethod
    def _with_unknown_ends(old: Item, new: Item, *, in_parts: bool) -> Item:
        anything = UNKNOWN + taint(new)
        if isinstance(new, Stretch):
            return Stretch(((*new.options[0], many(anything)),))
        return join([*elements((widen(old, new),)), *([anything] if in_parts else [])])
