"""Sets of strings: what an argument can still be.

A set is some texts, as an allow-list gives them, and a regular language, as a pattern does. Not every pattern can be
worked out exactly, so the language lies between two bounds. Whatever gets through is in `may`, and a sink is proved
safe with that. Whatever is in `sure` does get through, and a message takes its example from that. A complement swaps
the two, and whatever grows too large is widened: `may` to anything, and `sure` to nothing.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from skilllint.engine.domain import automata
from skilllint.engine.domain.automata import ANYTHING, NOTHING, Automaton, TooLargeError
from skilllint.model.holes import CHECKED
from skilllint.model.records import NamedTuple


class Strings(NamedTuple):
    texts: frozenset[str] = frozenset()  # CHECKED among them is any entry of a list that the script computed
    may: Automaton = NOTHING
    sure: Automaton = NOTHING


def listing(texts: Iterable[str]) -> Strings:
    return Strings(frozenset(texts))


def language(exact: Automaton) -> Strings:
    return Strings(may=exact, sure=exact)


ANY = language(ANYTHING)
UNSURE = Strings(may=ANYTHING)
LISTED = listing([CHECKED])
EMPTY = listing([""])
NONE = Strings()


def bounded(build: Callable[[], Automaton], widened: Automaton) -> Automaton:
    try:
        return build()
    except TooLargeError:
        return widened


def says_nothing(strings: Strings) -> bool:
    return len(strings.may.rows) == 1 and bool(strings.may.accepting)


@lru_cache(maxsize=4096)
def meet(first: Strings, second: Strings) -> Strings:
    """What gets through both."""
    texts = {text for one, other in ((first, second), (second, first)) for text in one.texts if _admits(other, text)}
    return Strings(
        frozenset(texts),
        bounded(lambda: automata.intersection(first.may, second.may), second.may),
        bounded(lambda: automata.intersection(first.sure, second.sure), NOTHING),
    )


def stacked(first: Strings, second: Strings) -> Strings:
    """What an argument is behind both guards. We follow a branch that none gets to, and it must be something there."""
    if (shared := meet(first, second)) != NONE:
        return shared
    return first if first.may and second.may else second  # failing a looser pattern doesn't undo a strict one


def _admits(strings: Strings, text: str) -> bool:
    if text == CHECKED:
        return CHECKED in strings.texts or bool(strings.may)
    return text in strings.texts or CHECKED in strings.texts or strings.may.accepts(text)


@lru_cache(maxsize=4096)
def either(first: Strings, second: Strings) -> Strings:
    """What gets through one or the other."""
    return Strings(
        first.texts | second.texts,
        bounded(lambda: automata.union(first.may, second.may), ANYTHING),
        bounded(lambda: automata.union(first.sure, second.sure), NOTHING),
    )


@lru_cache(maxsize=4096)
def spelt_out(strings: Strings) -> Strings:
    """The same set, with its known texts taken into its language."""
    if not (known := strings.texts - {CHECKED}):
        return strings
    plain = frozenset(filter(str.isascii, known))
    listed = Strings(
        may=bounded(lambda: automata.exactly(known), automata.made_of(automata.symbols("".join(known)))),
        sure=bounded(lambda: automata.exactly(plain), NOTHING),
    )
    return either(strings._replace(texts=strings.texts - known), listed)


@lru_cache(maxsize=4096)
def all_but(strings: Strings) -> Strings:
    spelt = spelt_out(strings)
    return Strings(may=automata.complement(spelt.sure), sure=NOTHING if spelt.texts else automata.complement(spelt.may))


def changed(strings: Strings, change: Callable[[Automaton], Automaton], *, exact: bool) -> Strings:
    """The language as a monotone operation leaves it. Unless that is `exact`, nothing is sure any more."""
    sure = bounded(lambda: change(strings.sure), NOTHING) if exact else NOTHING
    return Strings(strings.texts, bounded(lambda: change(strings.may), ANYTHING), sure)


def overlaps(strings: Strings, other: Automaton) -> bool:
    """Whether its language may hold one of these."""
    return automata.meets(strings.may, other)


def example(strings: Strings, among: Automaton, preferred: Iterable[str] = ()) -> str | None:
    """One of these that really is in its language."""
    found = next(filter(strings.sure.accepts, filter(among.accepts, preferred)), None)
    return found or automata.shortest(bounded(lambda: automata.intersection(strings.sure, among), NOTHING))
