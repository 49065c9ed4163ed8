"""Gives a call's words to the parameters of a cmdlet, a function or a script, as PowerShell does."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from skilllint.engine.domain.values import REST, Item, Record, Stretch, Value, elements, join, options, taint
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.streams import or_null, sequence, text
from skilllint.model.holes import UNKNOWN, is_known
from skilllint.model.records import NamedTuple


class Flag(NamedTuple):
    written: str  # with its dash; REST for parameters whose names we don't know
    value: Value = None  # if it came with one. An option of None means that the flag may be left out


Word: TypeAlias = "Flag | Item"
Given: TypeAlias = Sequence[Word]


class Signature(NamedTuple):
    names: Mapping[str, str]  # each spelling in lower case, and the parameter that it names
    switches: frozenset[str]
    positions: Sequence[str]
    common: frozenset[str] = frozenset()  # these give way when a shortened name fits several

    def resolve(self, written: str) -> str | None:
        start = written[1:].lower()
        if start in self.names:
            return self.names[start]
        fitting = {name for spelling, name in self.names.items() if spelling.startswith(start)}
        fitting = fitting - self.common or fitting
        return fitting.pop() if len(fitting) == 1 else None


class Bound(NamedTuple):
    named: dict[str, Value]
    rest: list[Item]  # what no parameter took
    strangers: list[str]  # flags that name no parameter
    unseen: Value  # what may go to any parameter, or None


def evaluated(m: Machine, words: list[nodes.Word], *, for_program: bool = False) -> list[Word]:
    found: list[Word] = []
    for word in words:
        value = None if word.value is None else or_null(m.run(word.value))
        if word.flag:
            found.append(Flag(word.flag, value))
        elif word.splatted:
            found += _splatted(m, value)
        else:
            found.append(text(m, value, ",") if word.tight and for_program else value)
    return found


def _splatted(m: Machine, value: Value) -> list[Word]:
    tables = [each for each in options(value) if isinstance(each, Record)]
    others = [each for each in options(value) if not isinstance(each, Record)]
    found: list[Word] = []
    for key in dict.fromkeys(key for table in tables for key in table.cells):
        held = join([table.get(key) for table in tables] + [None] * bool(others))
        found += [] if held is None else [Flag(REST if key == REST else f"-{key}", held)]
    if unknown := [each for each in others if isinstance(each, str) and len(each) == 1 and not is_known(each)]:
        found.append(Flag(REST, join(unknown)))
    return [*found, *sequence(m, join([each for each in others if each not in unknown]))]


def bind_words(signature: Signature, words: Given) -> Bound:
    named: dict[str, Value] = {}
    left: list[tuple[Item, bool]] = []  # each with whether it can take a position
    strangers: list[str] = []
    unseen: list[Value] = []
    waiting = list(words)
    while waiting:
        word = waiting.pop(0)
        if not isinstance(word, Flag):
            left.append((word, True))
        elif word.written == REST:
            unseen.append(word.value)
        elif (name := signature.resolve(word.written)) is None:  # it goes to `$args`, along with its value
            strangers.append(word.written)
            value = _next_value(waiting) if word.value is None else word.value
            left += [(each, False) for each in (word.written, value) if each is not None]
        elif word.value is not None or name in signature.switches:
            named[name] = True if word.value is None else word.value
        else:
            named[name] = UNKNOWN if (value := _next_value(waiting)) is None else value
    for name in signature.positions:
        at = next((index for index, (_, is_free) in enumerate(left) if is_free), None)
        if at is None or isinstance(first := left[at][0], Stretch):
            break
        if name not in named:
            named[name] = first
            del left[at]
        elif None in options(named[name]):  # it may have been left out, so we can't tell which word goes where
            unseen.append(first)
    rest = [item for item, _ in left]
    # A list of unknown length may hold the names of parameters, as `@args` does.
    if any(isinstance(each, Stretch) for each in rest):
        unseen += elements(tuple(rest))
    return Bound(named, rest, strangers, join([*unseen, UNKNOWN + taint(*unseen)]) if unseen else None)


def _next_value(waiting: list[Word]) -> Value:
    if not waiting or isinstance(following := waiting[0], Flag | Stretch):
        return None
    del waiting[0]
    return following
