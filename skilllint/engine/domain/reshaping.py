"""What is known of a value that was made from an argument, and of the argument once that value has been checked."""

from collections.abc import Callable
from functools import cache, lru_cache

from skilllint.engine.domain import automata, images
from skilllint.engine.domain.automata import EVERY, Automaton, made_of, symbols
from skilllint.engine.domain.patterns import guard_data, own
from skilllint.engine.domain.strings import ANY, LISTED, Strings, changed, language, meet, spelt_out
from skilllint.model.globs import Globs
from skilllint.model.holes import CHECKED
from skilllint.model.records import NamedTuple

_SPACE = symbols(" \t\n\r\f\v")
_cached = lru_cache(maxsize=1024)


class Reshape(NamedTuple):
    forward: Callable[[Strings], Strings]
    backward: Callable[[Strings], Strings] | None = None  # None if a check of the result is one of only a part
    cleans: bool = False  # the result is narrow even where the argument has no guard


def _through(change: Callable[[Automaton], Automaton]) -> Callable[[Strings], Strings]:
    """What is made from an entry of a list is as much the script's own choice as the entry was."""
    return _cached(lambda given: changed(given, change, exact=False)._replace(texts=_vouched(given)))


def _vouched(given: Strings) -> frozenset[str]:
    return LISTED.texts if given.texts else given.texts


def _without(given: Strings, unwanted: int) -> Strings:
    return meet(given, language(made_of(EVERY & ~unwanted)))


def _rearranged(given: Automaton, added: str = "") -> Automaton:
    return made_of(automata.in_both_cases(automata.alphabet(given)) | symbols(added)) if given else given


def _with_same_start(given: Automaton, added: str = "") -> Automaton:
    """Other characters of the same kinds, which bring no dash to the front and no two dots together."""
    found = _rearranged(given, added)
    for shape in (own("-.*"), own(r"(.*/)?\.\.(/.*)?")):
        if not automata.meets(given, shape) and not shape.accepts(added):
            found = automata.intersection(found, automata.complement(shape))
    return found


SAME = Reshape(lambda given: given, lambda given: given)
ONE_WAY = Reshape(SAME.forward)  # the same value, but a check of it says nothing of the argument
ELEMENT = Reshape(lambda given: given._replace(texts=_vouched(given)))
UNKNOWN_STEP = Reshape(_through(_rearranged))
_RESPELLING = Reshape(_through(_with_same_start))


@_cached
def cut(after: int, before: int, *, without: int = 0, cleans: bool = False) -> Reshape:
    """A part that starts at the start or `after` one of some symbols, and ends at the end or `before` one."""

    def change(given: Automaton) -> Automaton:
        return automata.intersection(images.pieces(given, after, before), made_of(EVERY & ~without))

    return Reshape(_through(change), cleans=cleans)


def field(separators: str, *, cleans: bool = False) -> Reshape:
    return cut(symbols(separators), symbols(separators), without=symbols(separators), cleans=cleans)


@_cached
def trimmed(padding: int = _SPACE, *, start: bool = True) -> Reshape:
    """`start` says that the padding is surely gone from the start."""

    def forward(given: Strings) -> Strings:
        if not automata.alphabet(given.may) & padding and not symbols("".join(given.texts)) & padding:
            return given
        rest = cut(padding, padding).forward(given)
        is_dash_gone = start and padding & symbols("-")
        return meet(rest, language(own("([^-].*)?"))) if is_dash_gone else rest

    def backward(given: Strings) -> Strings:
        return changed(spelt_out(given), lambda each: images.padded(each, padding), exact=start and padding == _SPACE)

    return Reshape(_cached(forward), _cached(backward))


@_cached
def replaced(old: int, new: str) -> Reshape:
    """Each of some symbols is replaced, or each run of them."""

    def forward(given: Strings) -> Strings:
        if len(new) <= 1:
            may = changed(given, lambda each: images.translated(each, old, new), exact=False).may
        else:
            may = made_of(automata.alphabet(given.may) & ~old | symbols(new)) if given.may else given.may
        return Strings(_vouched(given), may, _without(given, old).sure)

    def backward(given: Strings) -> Strings:
        if CHECKED in given.texts:
            return ANY
        return changed(spelt_out(given), lambda each: images.untranslated(each, old, new), exact=True)

    return Reshape(_cached(forward), _cached(backward), cleans=True)


@_cached
def only(kept: int) -> Reshape:
    """Parts that are made of some symbols, each on a line of its own."""
    return Reshape(_through(lambda given: made_of((automata.alphabet(given) | symbols("\n")) & kept)), cleans=True)


@_cached
def rewritten(new: str) -> Reshape:
    """Some stretch is replaced by this text."""
    keeps_start = new and not new.startswith(("-", "."))
    return Reshape(_through(lambda given: (_with_same_start if keeps_start else _rearranged)(given, new)))


@_cached
def _by_first(given: Strings) -> Strings:
    """What takes the first character of a text takes the first element of a list, and that says nothing."""
    found = changed(spelt_out(given), images.starting_with, exact=True)
    return found if found.may and CHECKED not in given.texts else ANY


@_cached
def reshape_of(step: str) -> Reshape:
    """What a step does, by its name. One that isn't listed may put the same characters in any order."""
    listed = (kind for kind, globs in _steps() if step in globs)
    return _kinds().get(next(listed, ""), UNKNOWN_STEP)


@cache
def _steps() -> list[tuple[str, Globs]]:
    return [(kind, Globs(globs)) for kind, globs in guard_data()["steps"].items()]


@cache
def _kinds() -> dict[str, Reshape]:
    kinds = {"same": SAME, "element": ELEMENT, "start": cut(0, EVERY), "part": cut(EVERY, EVERY)}
    kinds |= {"name": field("/", cleans=True), "respelling": _RESPELLING}
    kinds["decoding"] = Reshape(_through(lambda given: ANY.may if automata.alphabet(given) & symbols("%&+") else given))
    kinds["translation"] = Reshape(_through(lambda given: ANY.may))
    kinds["first"] = Reshape(cut(0, EVERY).forward, _by_first)
    return kinds
