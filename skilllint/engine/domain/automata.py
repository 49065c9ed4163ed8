"""Regular languages, as minimal deterministic automata.

The alphabet is ASCII and one more symbol, `OTHER`, for every other character. A set of symbols is an `int` with a bit
for each. Every automaton is built by `explored`, which minimises it and numbers its states in a fixed order. So two
that accept the same strings are equal, and the operations here can be cached.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, reduce
from operator import itemgetter, or_
from string import ascii_lowercase, ascii_uppercase, digits
from typing import TypeVar

from skilllint.engine import limits

OTHER = 128
EVERY = (1 << OTHER + 1) - 1
_State = TypeVar("_State", bound=Hashable)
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


class Automaton:
    """State 0 is the start. Each row has a column for each class of symbols that the language tells apart."""

    __slots__ = ("_columns", "_hash", "accepting", "classes", "rows")

    def __init__(self, classes: tuple[int, ...], rows: tuple[tuple[int, ...], ...], accepting: frozenset[int]) -> None:
        self.classes, self.rows, self.accepting = classes, rows, accepting
        self._hash = hash((classes, rows, accepting))
        self._columns: dict[int, int] = {}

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
        if (column := self._columns.get(code)) is None:
            column = self._columns[code] = next(at for at, each in enumerate(self.classes) if each >> code & 1)
        return self.rows[state][column]

    def after(self, state: int, text: str) -> int:
        return reduce(self.step, map(code_of, text), state)

    def accepts(self, text: str) -> bool:
        return self.after(0, text) in self.accepting

    def is_final(self, state: int) -> bool:
        """Whether no further text can change the answer."""
        return self.rows[state].count(state) == len(self.classes)

    def is_live(self, state: int) -> bool:
        return state in self.accepting or not self.is_final(state)

    def targets(self, state: int, allowed: int) -> set[int]:
        pairs = zip(self.classes, self.rows[state], strict=True)
        return {target for each, target in pairs if each & allowed and self.is_live(target)}


def explored(
    start: _State, step: Callable[[_State, int], _State], accepts: Callable[[_State], bool], sets: Iterable[int]
) -> Automaton:
    """The automaton that `step` describes. It must treat alike the symbols that none of `sets` tells apart."""
    classes = [EVERY]
    for allowed in set(sets):
        classes = [part for each in classes for part in (each & allowed, each & ~allowed) if part]
    classes.sort(key=_lowest)
    codes = [_lowest(each) for each in classes]
    numbers, states, rows = {start: 0}, [start], []
    for state in states:  # which grows as we go
        row = []
        for code in codes:
            target = step(state, code)
            if target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            row.append(numbers[target])
        rows.append(row)
        if len(states) > limits.AUTOMATON_STATES:
            raise TooLargeError
    return _minimal(classes, rows, [accepts(state) for state in states])


def _minimal(classes: list[int], rows: list[list[int]], accepting: list[bool]) -> Automaton:
    """Moore's algorithm. The rows come in breadth-first order, and numbering blocks as they are met keeps that."""
    blocks, count = [int(each) for each in accepting], 0
    signatures = [itemgetter(state, *row) for state, row in enumerate(rows)]  # its block, and those that it goes to
    while True:
        numbers: dict[tuple[int, ...], int] = {}
        blocks = [numbers.setdefault(signature(blocks), len(numbers)) for signature in signatures]
        if len(numbers) == count:
            break
        count = len(numbers)
    merged = {block: [blocks[target] for target in row] for block, row in zip(blocks, rows, strict=True)}
    columns: dict[tuple[int, ...], int] = {}
    for each, column in zip(classes, zip(*merged.values(), strict=True), strict=True):
        columns[column] = columns.get(column, 0) | each
    final = frozenset(block for block, accepts in zip(blocks, accepting, strict=True) if accepts)
    return Automaton(tuple(columns.values()), tuple(zip(*columns, strict=True)), final)


NOTHING = Automaton((EVERY,), ((0,),), frozenset())
ANYTHING = Automaton((EVERY,), ((0,),), frozenset({0}))


@_cached
def made_of(allowed: int) -> Automaton:
    """Every string of these symbols."""
    return explored(True, lambda good, code: good and bool(allowed >> code & 1), bool, [allowed])


@_cached
def exactly(texts: frozenset[str]) -> Automaton:
    def step(rests: frozenset[str], code: int) -> frozenset[str]:
        return frozenset(rest[1:] for rest in rests if rest and code_of(rest[0]) == code)

    return explored(texts, step, lambda rests: "" in rests, map(symbols, "".join(texts)))


def complement(language: Automaton) -> Automaton:
    return Automaton(language.classes, language.rows, frozenset(range(len(language.rows))) - language.accepting)


@_cached
def intersection(first: Automaton, second: Automaton) -> Automaton:
    if first == second or second == ANYTHING or not first:
        return first
    if first == ANYTHING or not second:
        return second
    dead = [{state for state in range(len(each.rows)) if not each.is_live(state)} for each in (first, second)]

    def step(pair: tuple[int, ...], code: int) -> tuple[int, ...]:
        """Once either has refused the text, there is no pair to keep apart."""
        if not pair:
            return ()
        one, other = first.step(pair[0], code), second.step(pair[1], code)
        return () if one in dead[0] or other in dead[1] else (one, other)

    def accepts(pair: tuple[int, ...]) -> bool:
        return bool(pair) and pair[0] in first.accepting and pair[1] in second.accepting

    return explored(tuple[int, ...]((0, 0)), step, accepts, first.classes + second.classes)


def union(first: Automaton, second: Automaton) -> Automaton:
    return complement(intersection(complement(first), complement(second)))


def _guessing(
    language: Automaton, starts: Iterable[int], moves: Callable[[int, int], Iterable[int]], ends: set[int], *sets: int
) -> Automaton:
    """The subset construction, over the states of a language whose moves have been changed."""
    return explored(
        frozenset(starts),
        lambda states, code: frozenset(target for state in states for target in moves(state, code)),
        lambda states: not ends.isdisjoint(states),
        (*language.classes, *sets),
    )


def _reachable(language: Automaton, states: Iterable[int], allowed: int) -> set[int]:
    found = list(states)
    for state in found:  # which grows as we go
        found += language.targets(state, allowed).difference(found)
    return set(found)


@_cached
def between(language: Automaton, before: str, after: str, open_start: bool, open_end: bool) -> Automaton:
    """What can stand between two texts in a string of the language. An open side may have more text beyond."""
    states = range(len(language.rows))
    starts = {language.after(state, before) for state in (states if open_start else (0,))}
    is_end = language.is_live if open_end else language.accepting.__contains__
    ends = {state for state in states if is_end(language.after(state, after))}
    return _guessing(language, starts, lambda state, code: (language.step(state, code),), ends)


@_cached
def pieces(language: Automaton, after: int, before: int) -> Automaton:
    """The parts of its strings that start at the start or `after` a symbol, and end at the end or `before` one."""
    states = range(len(language.rows))
    starts = {0}.union(*(language.targets(state, after) for state in states))
    ends = {state for state in states if state in language.accepting or language.targets(state, before)}
    return _guessing(language, starts, lambda state, code: (language.step(state, code),), ends)


@_cached
def translated(language: Automaton, old: int, new: str) -> Automaton:
    """Its strings with each of the `old` symbols replaced by one character, or by none."""
    dropped = 0 if new else old

    def moves(state: int, code: int) -> set[int]:
        found = set() if old >> code & 1 else {language.step(state, code)}
        if new and code == code_of(new):
            found |= language.targets(state, old)
        return _reachable(language, found, dropped)

    return _guessing(language, _reachable(language, [0], dropped), moves, set(language.accepting), old, symbols(new))


@_cached
def untranslated(language: Automaton, old: int, new: str) -> Automaton:
    """The strings that are in the language once each of the `old` symbols has been replaced by `new`."""
    return explored(
        0,
        lambda state, code: language.after(state, new) if old >> code & 1 else language.step(state, code),
        language.accepting.__contains__,
        (*language.classes, old),
    )


@_cached
def padded(language: Automaton, padding: int) -> Automaton:
    """Its strings with any run of these symbols on each side."""
    leading, trailing = -1, -2

    def moves(state: int, code: int) -> set[int]:
        found = {language.step(state, code)} if state >= 0 else set()
        if padding >> code & 1 and state == leading:
            found |= {leading, 0}
        if padding >> code & 1 and (state == trailing or state in language.accepting):
            found.add(trailing)
        return found

    return _guessing(language, {leading, 0}, moves, {trailing, *language.accepting}, padding)


@_cached
def repeated(language: Automaton) -> Automaton:
    """One or more of its strings in a row."""

    def moves(state: int, code: int) -> set[int]:
        target = language.step(state, code)
        return {target, 0} if target in language.accepting else {target}

    return _guessing(language, {0}, moves, set(language.accepting))


@_cached
def starting_with(first: Automaton) -> Automaton:
    """The texts whose first character, or lack of one, is in the language."""

    def step(state: tuple[bool, bool], code: int) -> tuple[bool, bool]:
        return state if state[0] else (True, first.step(0, code) in first.accepting)

    return explored((False, 0 in first.accepting), step, lambda state: state[1], first.classes)


@_cached
def with_line(line: Automaton) -> Automaton:
    """The texts of which some one line is in the language."""
    found = -1

    def step(state: int, code: int) -> int:
        if state == found or (code == ord("\n") and state in line.accepting):
            return found
        return 0 if code == ord("\n") else line.step(state, code)

    return explored(0, step, {found, *line.accepting}.__contains__, (*line.classes, symbols("\n")))


@_cached
def alphabet(language: Automaton) -> int:
    """The symbols that occur in its strings."""
    columns = zip(language.classes, zip(*language.rows, strict=True), strict=True)
    return reduce(or_, (each for each, targets in columns if any(map(language.is_live, targets))), 0)


def shortest(language: Automaton) -> str | None:
    """One of its shortest strings, in characters that are easy to read and type."""
    texts, states = {0: ""}, [0]
    for state in states:  # which grows as we go
        if state in language.accepting:
            return texts[state]
        for code in _READABLE_FIRST:
            if (target := language.step(state, code)) not in texts:
                texts[target] = texts[state] + ("é" if code == OTHER else chr(code))
                states.append(target)
    return None
