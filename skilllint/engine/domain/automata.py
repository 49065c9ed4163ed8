"""Regular languages, as minimal deterministic automata.

The alphabet is ASCII and one more symbol, `OTHER`, for every other character. A set of symbols is an `int` with a bit
for each. Every automaton is built by `walked`, which minimises it and numbers its states in a fixed order. So two
that accept the same strings are equal, and the operations here can be cached.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache, reduce
from itertools import compress
from operator import itemgetter, or_
from string import ascii_lowercase, ascii_uppercase, digits
from typing import TypeVar

from skilllint.engine import limits

OTHER = 128
EVERY = (1 << OTHER + 1) - 1
_State = TypeVar("_State", bound=Hashable)
_Pair = tuple[int, int]
_REFUSED = (-1, -1)
_READABLE_FIRST = dict.fromkeys(
    [*map(ord, ascii_lowercase + digits + ascii_uppercase), *range(32, 127), 10, 9, *range(OTHER, -1, -1)]
)
_cached = lru_cache(maxsize=4096)


class TooLargeError(Exception):
    """The automaton has too many states. Whoever asked for it widens."""


def code_of(char: str) -> int:
    return min(ord(char), OTHER)


def symbols(chars: str) -> int:
    return reduce(or_, (1 << code_of(char) for char in chars), 0)


def in_both_cases(allowed: int) -> int:
    letters = (allowed >> ord("A") | allowed >> ord("a")) & (1 << 26) - 1
    return allowed | letters << ord("A") | letters << ord("a")


def _lowest(allowed: int) -> int:
    return (allowed & -allowed).bit_length() - 1


class _Columns(dict[int, int]):
    """The class that each character's code is in, worked out when it is first asked for."""

    def __init__(self, classes: tuple[int, ...]) -> None:
        self.classes = classes

    def __missing__(self, code: int) -> int:
        bit, column = 1 << min(code, OTHER), 0
        while not self.classes[column] & bit:
            column += 1
        self[code] = column
        return column


class Automaton:
    """State 0 is the start. Each row has a column for each class of symbols that the language tells apart."""

    __slots__ = ("_columns", "_hash", "accepting", "classes", "final", "rows")

    def __init__(self, classes: tuple[int, ...], rows: tuple[tuple[int, ...], ...], accepting: frozenset[int]) -> None:
        self.classes, self.rows, self.accepting = classes, rows, accepting
        self._hash = hash((classes, rows, accepting))
        self._columns = _Columns(classes)
        # No further text can change the answer in these states. A minimal automaton has at most two.
        self.final = [state for state, row in enumerate(rows) if row[0] == state and row.count(state) == len(row)]

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Automaton)
            and (self._hash, self.classes, self.rows, self.accepting)
            == (other._hash, other.classes, other.rows, other.accepting)
        )

    def __bool__(self) -> bool:
        return bool(self.accepting)

    def step(self, state: int, code: int) -> int:
        return self.rows[state][self._columns[code]]

    def columns(self, codes: Iterable[int]) -> list[int]:
        return list(map(self._columns.__getitem__, codes))

    def after(self, state: int, text: str) -> int:
        rows, columns = self.rows, self._columns
        for char in text:
            state = rows[state][columns[ord(char)]]
        return state

    def accepts(self, text: str) -> bool:
        return self.after(0, text) in self.accepting

    def is_live(self, state: int) -> bool:
        return state in self.accepting or state not in self.final

    @property
    def dead(self) -> int:
        """The state from which no text is accepted, or -1."""
        return next((state for state in self.final if state not in self.accepting), -1)

    def targets(self, state: int, allowed: int) -> set[int]:
        found = {target for each, target in zip(self.classes, self.rows[state], strict=True) if each & allowed}
        found.discard(self.dead)
        return found


def classes_of(sets: Iterable[int]) -> tuple[list[int], list[int]]:
    """The classes of symbols that none of the sets tells apart, in order, and the first symbol of each."""
    classes = [EVERY]
    for allowed in set(sets):
        for at, each in enumerate(classes):
            if (inside := each & allowed) and inside != each:
                classes[at] = inside
                classes.append(each ^ inside)
    classes.sort(key=_lowest)
    return classes, list(map(_lowest, classes))


@_cached
def _aligned(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[list[int], list[int], list[int]]:
    """The classes that two automata tell apart between them, and the column that each of the two has for those."""
    shared = [(a & b, one, other) for one, a in enumerate(first) for other, b in enumerate(second) if a & b]
    shared.sort(key=lambda each: each[0] & -each[0])
    classes, ones, others = map(list, zip(*shared, strict=True))
    return classes, ones, others


def walked(
    start: _State, row_of: Callable[[_State], Sequence[_State]], accepts: Callable[[_State], bool], classes: list[int]
) -> Automaton:
    """The automaton in which `row_of` says where a state goes for each of the classes."""
    numbers, states, rows = {start: 0}, [start], []
    for state in states:  # which grows as we go
        targets = row_of(state)
        for target in targets:
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
        rows.append(list(map(numbers.__getitem__, targets)))
        if len(states) > limits.AUTOMATON_STATES:
            raise TooLargeError
    return _minimal(classes, rows, list(map(accepts, states)))


def explored(
    start: _State, step: Callable[[_State, int], _State], accepts: Callable[[_State], bool], sets: Iterable[int]
) -> Automaton:
    """The automaton that `step` describes. It must treat alike the symbols that none of `sets` tells apart."""
    classes, codes = classes_of(sets)
    return walked(start, lambda state: [step(state, code) for code in codes], accepts, classes)


def _minimal(classes: list[int], rows: list[list[int]], accepting: list[bool]) -> Automaton:
    """Moore's algorithm. The rows come in breadth-first order, and numbering blocks as they are met keeps that."""
    columns = _joined_columns(classes, rows)
    blocks, count = list(map(int, accepting)), len(set(accepting))
    signatures = list(map(itemgetter, range(len(rows)), *columns))  # a state's block, and those that it goes to
    while True:
        numbers: dict[tuple[int, ...], int] = {}
        blocks = [numbers.setdefault(signature(blocks), len(numbers)) for signature in signatures]
        if len(numbers) in (count, len(rows)):
            break
        count = len(numbers)
    if len(numbers) < len(rows):
        kept = dict(zip(blocks, signatures, strict=True))
        columns = _joined_columns(columns.values(), [signature(blocks)[1:] for signature in kept.values()])
    final = frozenset(compress(blocks, accepting))
    return Automaton(tuple(columns.values()), tuple(zip(*columns, strict=True)), final)


def _joined_columns(classes: Iterable[int], rows: Sequence[Sequence[int]]) -> dict[tuple[int, ...], int]:
    """Each distinct column, with all the symbols that have it."""
    columns: dict[tuple[int, ...], int] = {}
    for each, column in zip(classes, zip(*rows, strict=True), strict=True):
        columns[column] = columns.get(column, 0) | each
    return columns


NOTHING = Automaton((EVERY,), ((0,),), frozenset())
ANYTHING = Automaton((EVERY,), ((0,),), frozenset({0}))


@_cached
def made_of(allowed: int) -> Automaton:
    """Every string of these symbols."""
    return explored(True, lambda good, code: good and bool(allowed >> code & 1), bool, [allowed])


@_cached
def exactly(texts: frozenset[str]) -> Automaton:
    classes, codes = classes_of(map(symbols, set("".join(texts))))
    nothing: frozenset[str] = frozenset()

    def row_of(rests: frozenset[str]) -> list[frozenset[str]]:
        following: dict[int, frozenset[str]] = {}
        for rest in filter(None, rests):
            code = code_of(rest[0])
            following[code] = following.get(code, nothing) | {rest[1:]}
        return [following.get(code, nothing) for code in codes]

    return walked(texts, row_of, lambda rests: "" in rests, classes)


@_cached
def complement(language: Automaton) -> Automaton:
    return Automaton(language.classes, language.rows, frozenset(range(len(language.rows))) - language.accepting)


@_cached
def intersection(first: Automaton, second: Automaton) -> Automaton:
    if first == second or second == ANYTHING or not first:
        return first
    if first == ANYTHING or not second:
        return second
    classes, row_of = _paired(first, second)
    return walked((0, 0), row_of, lambda pair: pair[0] in first.accepting and pair[1] in second.accepting, classes)


def _paired(first: Automaton, second: Automaton) -> tuple[list[int], Callable[[_Pair], list[_Pair]]]:
    """Both automata at once. When either has refused the text, there is no pair to keep apart."""
    classes, ones, others = _aligned(first.classes, second.classes)
    dead, other_dead = first.dead, second.dead

    def row_of(pair: _Pair) -> list[_Pair]:
        if pair is _REFUSED:
            return [pair] * len(classes)
        targets = zip(
            map(first.rows[pair[0]].__getitem__, ones), map(second.rows[pair[1]].__getitem__, others), strict=True
        )
        return [_REFUSED if each[0] == dead or each[1] == other_dead else each for each in targets]

    return classes, row_of


@_cached
def meets(first: Automaton, second: Automaton) -> bool:
    """Whether some string is in both. It stops at the first, and builds nothing."""
    if not (first and second):
        return False
    row_of = _paired(first, second)[1]
    seen, waiting = {(0, 0), _REFUSED}, [(0, 0)]
    while waiting:
        pair = waiting.pop()
        if (pair[0] in first.accepting and pair[1] in second.accepting) or len(seen) > limits.AUTOMATON_STATES + 1:
            return True
        found = set(row_of(pair)) - seen
        seen |= found
        waiting += found
    return False


def union(first: Automaton, second: Automaton) -> Automaton:
    return complement(intersection(complement(first), complement(second)))


@_cached
def alphabet(language: Automaton) -> int:
    """The symbols that occur in its strings."""
    columns = zip(language.classes, zip(*language.rows, strict=True), strict=True)
    return reduce(or_, (each for each, targets in columns if any(map(language.is_live, targets))), 0)


@_cached
def shortest(language: Automaton) -> str | None:
    """One of its shortest strings, in characters that are easy to read and type."""
    texts, states = {0: ""}, [0]
    firsts: dict[int, int] = {}  # the most readable symbol of each column
    for column, code in zip(language.columns(_READABLE_FIRST), _READABLE_FIRST, strict=True):
        firsts.setdefault(column, code)
    for state in states:  # which grows as we go
        if state in language.accepting:
            return texts[state]
        for column, code in firsts.items():
            if (target := language.rows[state][column]) not in texts:
                texts[target] = texts[state] + ("é" if code == OTHER else chr(code))
                states.append(target)
    return None
