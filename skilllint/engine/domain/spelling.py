"""Spelling values out as the strings and command lines that they may be, without an explosion of cases."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from skilllint.engine import limits
from skilllint.engine.budget import charge
from skilllint.engine.domain.values import (
    Api,
    Choice,
    Items,
    Pattern,
    Record,
    Stretch,
    Text,
    Truth,
    Value,
    join,
    options,
    taint,
)
from skilllint.model.holes import UNKNOWN, UNKNOWN_WORDS, is_known

Line = tuple[str, ...]
_Spelling = TypeVar("_Spelling", str, Line)


def is_option(value: Value) -> bool:
    """Leaving out a word such as `--dry-run` can make a command act, so we must know whether one is surely there."""
    return type(value) is str and value.lstrip().startswith("-")


def or_left_out(words: Sequence[Value]) -> Sequence[Value]:
    """For a word that may be missing. Only where it is an option is that worth a spelling of its own."""
    return [*words, ""] if any(map(is_option, words)) else words


def _given(value: Choice) -> Sequence[Value]:
    """None mostly stands for a path on which the text isn't used. Beside an option, it is that option left out."""
    found: list[Value] = [option for option in value.options if option is not None]
    return or_left_out(found) if len(found) < len(value.options) else found


def as_text(value: Value) -> Value:
    """The value as it reads inside a string."""
    if isinstance(value, (str, Text)):
        return value
    if isinstance(value, Choice):
        return join([as_text(option) for option in _given(value)])
    if isinstance(value, int):
        return str(value)
    if isinstance(value, Api) and value.kept is not None:
        return as_text(value.kept)
    if isinstance(value, (Pattern, Truth)):
        return value.text
    if isinstance(value, Record) and value.kind == "instance":  # its text may show any field
        return UNKNOWN + taint(*value.values())
    return "" if value is None else UNKNOWN + taint(value)


def concatenated(parts: Iterable[Value], deepest: int = limits.TEXT_DEPTH) -> Value:
    """Text that was added to in more than `deepest` branches is a report, not a command, and is not kept exactly."""
    pieces: list[Value] = []
    depth = 0
    for part in parts:
        piece = part if isinstance(part, str) else as_text(part)
        if not isinstance(piece, str):
            depth = max([depth, *(option.depth for option in options(piece) if isinstance(option, Text))])
            pieces.append(piece)
        elif pieces and isinstance(last := pieces[-1], str):
            pieces[-1] = _capped(last + piece)
        elif piece:
            pieces.append(piece)
    if len(pieces) <= 1:
        return pieces[0] if pieces else ""
    text = Text(tuple(pieces), depth + 1)
    return text if depth < deepest else UNKNOWN + taint(text)


def _capped(text: str) -> str:
    return text if len(text) <= limits.TEXT else text[: limits.TEXT // 100] + UNKNOWN + taint(text)


def texts(value: Value) -> list[str]:
    """The strings that a value may be. None is left out, unless it is all there is."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, Choice):
        found = [text for option in _given(value) for text in texts(option)]
        return _thinned(found, str.split, _some_text, limits.OPTIONS)
    if not isinstance(value, Text):
        return texts(as_text(value))
    if value.spellings is None:
        spellings = [""]
        for part in value.parts:
            spellings = _crossed(spellings, texts(part))
            if len(spellings) > limits.SPELLINGS and len(spellings[-1]) > limits.LINE:
                spellings = [spellings[0], spellings[-1], _some_text(spellings)]
            spellings = _thinned(spellings, str.split, _some_text)
        value.spellings = [_capped(spelling) for spelling in spellings]
    return value.spellings


def reworded(value: Value, change: Callable[[str], Value]) -> Value:
    return join([change(text) for text in texts(value)])


def lines(items: Items, spell: Callable[[Value], list[str]] = texts) -> list[Line]:
    """The command lines that a list may be."""
    found: list[Line] = [()]
    for item in items:
        if not isinstance(item, Stretch):
            tails: list[Line] = [(text,) for text in spell(item)]
        else:
            tails = [line for option in item.options for line in lines(option, spell)]
            if item.repeats:
                tails = _repeated(tails, may_lack=found != [()])
        found = _thinned(_crossed(found, tails), iter, _some_words)
    return found


def _repeated(tails: list[Line], *, may_lack: bool) -> list[Line]:
    """Each of the words alone, all the operands together, and none of them."""
    found = [(UNKNOWN_WORDS + tail[0],) if _is_one_hole(tail) else tail for tail in tails]
    known = [tail for tail in tails if tail and is_known(tail[0])]
    operands = tuple(tail[0] for tail in known if len(tail) == 1 and tail[0] and not is_option(tail[0]))
    return [*found, operands, ()] if known and may_lack else found


def _is_one_hole(line: Line) -> bool:
    return len(line) == len("".join(line)) == 1 and not line[0].isascii()


def _crossed(heads: Sequence[_Spelling], tails: Sequence[_Spelling]) -> list[_Spelling]:
    if len(heads) * len(tails) <= 4 * limits.OPTIONS:
        return [head + tail for head in heads for tail in tails]
    ends = [head + tail for head in (heads[0], heads[-1]) for tail in tails]
    return [head + tails[0] for head in heads] + ends


def _thinned(
    spellings: list[_Spelling],
    words_of: Callable[[_Spelling], Iterable[str]],
    summary: Callable[[list[_Spelling]], _Spelling],
    few: int = limits.SPELLINGS,
) -> list[_Spelling]:
    """Of too many spellings keep the shortest, the longest, and for each word the shortest that has it."""
    if len(spellings) == 1:
        return spellings
    distinct = list(dict.fromkeys(spellings))
    charge(len(spellings) + sum(map(len, distinct)) // (16 if len(distinct) > few else 256))
    if len(distinct) <= few:
        return distinct
    distinct.sort(key=len)
    kept: list[_Spelling] = []
    covered: set[str] = set()
    for spelling in distinct:
        words = set(words_of(spelling))
        if not kept or not words <= covered or spelling is distinct[-1]:
            kept.append(spelling)
            covered |= words
    if len(kept) > limits.OPTIONS:
        rest = kept[limits.SPELLINGS :]
        kept = kept[: limits.SPELLINGS]
        kept.append(summary(rest))
    return kept


def _some_text(spellings: list[str]) -> str:
    return UNKNOWN + taint(*spellings)


def _some_words(spellings: list[Line]) -> Line:
    first = spellings[0]
    shared = next((i for i, word in enumerate(first) if any(s[i : i + 1] != (word,) for s in spellings)), len(first))
    return (*first[:shared], UNKNOWN_WORDS + UNKNOWN + taint(*(word for s in spellings for word in s[shared:])))
