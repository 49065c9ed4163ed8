"""What becomes of a regular language when its strings are cut, padded, repeated or have symbols replaced."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from skilllint.engine.domain.automata import Automaton, classes_of, code_of, explored, symbols, walked

_cached = lru_cache(maxsize=4096)


def _guessing(
    language: Automaton, starts: Iterable[int], moves: Callable[[int, int], Iterable[int]], ends: set[int], *sets: int
) -> Automaton:
    """The subset construction, over the states of a language whose moves have been changed."""
    classes, codes = classes_of((*language.classes, *sets))
    rows: dict[int, list[frozenset[int]]] = {}

    def row_of(states: frozenset[int]) -> list[frozenset[int]]:
        for state in states.difference(rows):
            rows[state] = [frozenset(moves(state, code)) for code in codes]
        return list(map(frozenset[int]().union, *map(rows.__getitem__, states))) if states else [states] * len(codes)

    return walked(frozenset(starts), row_of, lambda states: not ends.isdisjoint(states), classes)


@_cached
def _from_any(language: Automaton, starts: frozenset[int], ends: frozenset[int]) -> Automaton:
    """The texts that lead from one of some states to one of others."""
    if starts == {0} and ends == language.accepting:
        return language
    classes = list(language.classes)
    if len(starts) == 1:
        return walked(min(starts), language.rows.__getitem__, ends.__contains__, classes)
    sure, lost = ends.intersection(language.final), frozenset(language.final) - ends

    def reduced(states: Iterable[int]) -> frozenset[int]:
        """Beside a state that accepts whatever follows, the others don't matter."""
        return frozenset(states) - lost if sure.isdisjoint(states) else sure

    def row_of(states: frozenset[int]) -> list[frozenset[int]]:
        columns = zip(*map(language.rows.__getitem__, states), strict=True)
        return list(map(reduced, columns)) if states else [states] * len(classes)

    return walked(reduced(starts), row_of, lambda states: not ends.isdisjoint(states), classes)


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
    return _from_any(language, frozenset(starts), frozenset(ends))


@_cached
def pieces(language: Automaton, after: int, before: int) -> Automaton:
    """The parts of its strings that start at the start or `after` a symbol, and end at the end or `before` one."""
    states = range(len(language.rows))
    starts = {0}.union(*(language.targets(state, after) for state in states))
    ends = {state for state in states if state in language.accepting or language.targets(state, before)}
    return _from_any(language, frozenset(starts), frozenset(ends))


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
