"""Gives a call's words to the parameters of a cmdlet, a function or a script, as PowerShell does."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from skilllint.engine.domain.values import REST, Item, Record, Stretch, Value, elements, join, options, taint
from skilllint.engine.machine.machine import Machine
from skilllint.languages.powershell import nodes
from skilllint.languages.powershell.streams import or_null, sequence, text
from skilllint.model.holes import UNKNOWN, is_known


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
    loose: list[Item] = []
    strangers: list[str] = []
    unseen: list[Value] = []
    waiting = list(words)
    while waiting:
        word = waiting.pop(0)
        if not isinstance(word, Flag):
            loose.append(word)
        elif word.written == REST:
            unseen.append(word.value)
        elif (name := signature.resolve(word.written)) is None:
            strangers.append(word.written)
            loose += [word.written] if word.value is None else [word.written, word.value]
        elif word.value is not None or name in signature.switches:
            named[name] = True if word.value is None else word.value
        elif waiting and not isinstance(following := waiting[0], Flag | Stretch):
            named[name] = following
            del waiting[0]
        else:
            named[name] = UNKNOWN
    for name in signature.positions:
        if loose and not isinstance(first := loose[0], Stretch) and None in options(named.get(name)):
            if name in named:  # it may have been left out, so we can't tell which parameter takes which word
                unseen.append(first)
                continue
            named[name] = first
            del loose[0]
    # A list of unknown length may hold the names of parameters, as `@args` does.
    if any(isinstance(each, Stretch) for each in loose):
        unseen += elements(tuple(loose))
    return Bound(named, loose, strangers, join([*unseen, UNKNOWN + taint(*unseen)]) if unseen else None)
