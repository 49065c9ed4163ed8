"""The set of strings that a regular expression or a glob lets through.

A pattern's tree becomes a graph of nodes, as in Thompson's construction, once for each bound of the set. A thread
through that graph also carries *debts*: the look-aheads that it has passed, each as an automaton and a state in it,
which the rest of the text must still satisfy. `$` is such a look-ahead too.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import assert_never

from skilllint.engine import limits
from skilllint.engine.domain import automata
from skilllint.engine.domain.automata import ANYTHING, NOTHING, Automaton, TooLargeError
from skilllint.engine.domain.pattern_syntax import (
    ANY_TEXT,
    Ahead,
    Between,
    Chars,
    Dialect,
    Either,
    Repeat,
    Sequence,
    Start,
    Tree,
    UnreadableError,
    literal,
    read_glob,
    read_regex,
)
from skilllint.engine.domain.strings import UNSURE, Strings, bounded
from skilllint.model.data import Table, read_table

_Thread = tuple[int, frozenset[tuple[Automaton, int]]]
_DONE = 0  # the node at which the pattern has matched
_TEXT_START, _LINE_START, _INSIDE = range(3)
_BREAK = ord("\n")
_cached = lru_cache(maxsize=1024)


@cache
def guard_data() -> Table:
    return read_table("guards.toml")


@cache
def dialect(name: str) -> Dialect:
    """A dialect by its own name, or by that of a language that uses it. Any other gets the most lenient."""
    tables = guard_data()["dialects"]
    table = next((each for names, each in tables.items() if name in names.split()), None)
    if table is None:
        return dialect("perl")
    return Dialect._make(
        tuple(value) if isinstance(value := table.get(field, default), list) else value
        for field, default in Dialect._field_defaults.items()
    )


class _Graph:
    def __init__(self, tree: Tree, *, upper: bool, is_part: bool = False) -> None:
        self.upper, self.is_part = upper, is_part
        self.nodes: list[tuple[int | Ahead | Start | None, list[int]]] = [(None, [])]  # a test, and what follows it
        self.sets = {1 << _BREAK}
        self.looks: dict[tuple[int, int], Automaton] = {}
        self.closures: dict[object, frozenset[_Thread]] = {}  # most symbols move the same threads
        self.endings: set[_Thread] = set()  # those that are in a final `.*`, and so match whatever follows
        self.start = self.build(tree, _DONE)

    def add(self, test: int | Ahead | Start | None, following: list[int]) -> int:
        if len(self.nodes) > limits.PATTERN_STATES:
            raise TooLargeError
        self.nodes.append((test, following))
        return len(self.nodes) - 1

    def build(self, tree: Tree, then: int) -> int:
        match tree:
            case Chars(may, sure):
                self.sets.add(allowed := may if self.upper else sure)
                return self.add(allowed, [then])
            case Sequence(parts):
                for part in reversed(parts):
                    then = self.build(part, then)
                return then
            case Either(options):
                return self.add(None, [self.build(option, then) for option in options])
            case Repeat():
                return self.repeat(tree, then)
            case Between(may, sure):
                return self.build(may if self.upper else sure, then)
            case Ahead() | Start():
                return then if self.is_part else self.assertion(tree, then)
            case _:
                assert_never(tree)

    def assertion(self, tree: Ahead | Start, then: int) -> int:
        node = self.add(tree, [then])
        if isinstance(tree, Ahead):
            inner = _Graph(Sequence((tree.body, ANY_TEXT)), upper=self.upper == tree.wanted)
            for place in (_TEXT_START, _LINE_START, _INSIDE):
                if place == _TEXT_START or any(isinstance(test, Start | Ahead) for test, _ in inner.nodes):
                    rest = inner.automaton(place)
                self.looks[node, place] = rest if tree.wanted else automata.complement(rest)
            self.sets |= inner.sets
        return node

    def repeat(self, tree: Repeat, then: int) -> int:
        """A long count is widened: no sink cares whether a name has at most 63 letters."""
        body, least, most = tree
        if max(least, most or 0) > (longest := limits.COUNTED_REPEATS):
            if not self.upper and least > longest:
                return self.add(0, [])
            least, most = min(least, longest), None if self.upper else longest
        node = then
        if most is None:
            node = self.add(None, [then])
            self.nodes[node][1].append(inner := self.build(body, node))
            if then == _DONE and self.nodes[inner] == (automata.EVERY, [node]):
                self.endings.add((inner, frozenset()))
        for _ in range((most or 0) - least):
            node = self.add(None, [then, self.build(body, node)])
        return self.build(Sequence((body,) * least), node)

    def closure(self, threads: Iterable[_Thread], place: int) -> frozenset[_Thread]:
        """Where the threads can get without reading a character."""
        seen, waiting = set(), list(threads)
        while waiting:
            if (thread := waiting.pop()) in seen:
                continue
            seen.add(thread)
            if len(seen) > limits.PATTERN_STATES:
                raise TooLargeError
            node, debts = thread
            test, following = self.nodes[node]
            if isinstance(test, Ahead):
                debts |= {(self.looks[node, place], 0)}
            if not isinstance(test, int) and not (isinstance(test, Start) and place > test.of_line):
                waiting += [(each, debts) for each in following]
        if not self.endings.isdisjoint(seen):
            return frozenset({(_DONE, frozenset()), *self.endings})
        return frozenset([each for each in seen if each[0] == _DONE or isinstance(self.nodes[each[0]][0], int)])

    def step(self, threads: frozenset[_Thread], code: int) -> frozenset[_Thread]:
        moved = []
        for node, debts in threads:
            test, following = self.nodes[node]
            if not (isinstance(test, int) and test >> code & 1):
                continue
            if not debts:
                moved.append((following[0], debts))
            else:
                left = [(look, look.step(state, code)) for look, state in debts]
                if all(look.is_live(state) for look, state in left):
                    moved.append((following[0], frozenset(debt for debt in left if debt[1] not in debt[0].final)))
        key = (frozenset(moved), code == _BREAK)
        if key not in self.closures:
            self.closures[key] = self.closure(moved, _LINE_START if code == _BREAK else _INSIDE)
        return self.closures[key]

    def automaton(self, place: int = _TEXT_START) -> Automaton:
        def accepts(threads: frozenset[_Thread]) -> bool:
            return any(node == _DONE and all(at in look.accepting for look, at in debts) for node, debts in threads)

        classes, codes = automata.classes_of(self.sets)

        @cache
        def view(sets: frozenset[int]) -> tuple[list[int], list[int]]:
            """A symbol for each of the few classes that one state tells apart, and which of those each column is in."""
            coarse, firsts = automata.classes_of(sets)
            return firsts, [at for code in codes for at, each in enumerate(coarse) if each >> code & 1]

        def row_of(threads: frozenset[_Thread]) -> list[frozenset[_Thread]]:
            sets = {1 << _BREAK}
            for node, debts in threads:
                if isinstance(test := self.nodes[node][0], int):
                    sets.add(test)
                    for look, _ in debts:
                        sets.update(look.classes)
            firsts, places = view(frozenset(sets))
            targets = [self.step(threads, code) for code in firsts]
            return list(map(targets.__getitem__, places))

        return automata.walked(self.closure([(self.start, frozenset())], place), row_of, accepts, classes)


def _strings(read: Callable[[], Tree], *, is_part: bool = False) -> Strings:
    try:
        tree = read()
    except (UnreadableError, IndexError):
        return UNSURE
    may = bounded(lambda: _Graph(tree, upper=True, is_part=is_part).automaton(), ANYTHING)
    if is_part:
        return Strings(may=may)
    if _is_exact(tree):  # as most are, so one automaton serves; unless it was widened
        return Strings(may=may, sure=NOTHING if may is ANYTHING else may)
    return Strings(may=may, sure=bounded(lambda: _Graph(tree, upper=False).automaton(), NOTHING))


def _is_exact(tree: Tree) -> bool:
    match tree:
        case Chars(may, sure):
            return may == sure
        case Sequence(parts) | Either(parts):
            return all(map(_is_exact, parts))
        case Repeat(body, least, most):
            return max(least, most or 0) <= limits.COUNTED_REPEATS and _is_exact(body)
    return isinstance(tree, Start)


def _placed(tree: Tree, start: bool, end: bool) -> Tree:
    return Sequence((ANY_TEXT,) * (not start) + (tree,) + (ANY_TEXT,) * (not end))


@_cached
def regex_strings(pattern: str, syntax: Dialect, *, start: bool = False, end: bool = False) -> Strings:
    """The texts in which it finds a match. `start` and `end` say that the call itself anchors it there."""
    return _strings(lambda: _placed(read_regex(pattern, syntax)[0], start, end))


@_cached
def group_strings(pattern: str, syntax: Dialect, number: int) -> Strings:
    """What a group of a match may hold. Number 0 is the whole match."""
    return _strings(lambda: read_regex(pattern, syntax)[number], is_part=True)


@_cached
def group_count(pattern: str, syntax: Dialect) -> int:
    try:
        return len(read_regex(pattern, syntax)) - 1
    except UnreadableError:
        return 0


@_cached
def glob_strings(pattern: str) -> Strings:
    return _strings(lambda: read_glob(pattern))


@_cached
def literal_strings(text: str, *, start: bool = False, end: bool = False) -> Strings:
    """The texts that hold this one: anywhere, or at their start or end."""
    return _strings(lambda: _placed(literal(text), start, end))


@cache
def own(pattern: str) -> Automaton:
    """The language of one of our own patterns, which must match a whole text, and in which `.` is any character."""
    return regex_strings("(?s)" + pattern, dialect("perl"), start=True, end=True).may


@_cached
def single_symbols(pattern: str, syntax: Dialect | None) -> int:
    """The symbols of a pattern that is one class, repeated or not. None for the syntax means a glob."""
    try:
        tree = read_regex(pattern, syntax)[0] if syntax else read_glob(pattern)
    except UnreadableError:
        return 0
    while isinstance(tree, Sequence) and len(tree.parts) == 1:
        tree = tree.parts[0]
    if isinstance(tree, Repeat) and tree.least <= 1:
        tree = tree.body
    return tree.sure if isinstance(tree, Chars) else 0
