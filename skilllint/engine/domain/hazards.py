"""What a sink can't take, and whether a guard keeps it out. The hazards themselves are in rules/guards.toml."""

from collections.abc import Iterable
from functools import lru_cache

from skilllint.engine.domain import automata, images
from skilllint.engine.domain.automata import EVERY, Automaton, made_of, symbols
from skilllint.engine.domain.patterns import guard_data, own
from skilllint.engine.domain.strings import Strings, example, overlaps
from skilllint.model.holes import HOLE
from skilllint.model.records import NamedTuple


class Hazard(NamedTuple):
    strings: Automaton
    name: str
    examples: tuple[str, ...] = ()
    guard: str = "name"  # the kind that keeps it out


class Breach(NamedTuple):
    """A hazard that an argument can still be."""

    hazard: Hazard
    remark: str  # for the message: "can still be `-f`". Empty if there is no guard to speak of
    by_line: bool = False  # the guard looked at only one line of it


@lru_cache(maxsize=1024)
def hazard(name: str, before: str = "", after: str = "") -> Hazard:
    """The values that are hazardous where they stand between these texts."""
    table = guard_data()["hazards"][name]
    strings = images.between(own(table["pattern"]), HOLE.sub("x", before), HOLE.sub("x", after), False, False)
    return Hazard(strings, table["name"], tuple(table.get("examples", ())), table.get("guard", "name"))


@lru_cache(maxsize=64)
def holding(chars: str) -> Hazard:
    return Hazard(automata.complement(made_of(EVERY & ~symbols(chars))), f"`{chars[0]}`")


def is_open(allowed: Strings) -> bool:
    """Whether this is no guard to speak of, as one that isn't anchored."""
    return overlaps(allowed, hazard("anything").strings)


def breach(allowed: Strings | None, hazards: Iterable[Hazard]) -> Breach | None:
    return _breach(allowed, *hazards)


@lru_cache(maxsize=4096)
def _breach(allowed: Strings | None, *hazards: Hazard) -> Breach | None:
    found = [each for each in hazards if allowed is None or overlaps(allowed, each.strings)]
    if not found or allowed is None:
        return Breach(found[0], "") if found else None
    by_line = is_open(allowed) and not any(overlaps(allowed, _on_one_line(each.strings)) for each in found)
    for each in found:
        if (value := witness(allowed, each)) is not None:
            return Breach(each, f"it can still be `{_visible(value)}`", by_line)
    is_bare = is_open(allowed) and not by_line
    return Breach(found[0], "" if is_bare else f"its guard doesn't rule out {found[0].name}", by_line)


def _on_one_line(strings: Automaton) -> Automaton:
    return automata.intersection(strings, made_of(EVERY & ~symbols("\n")))


def _visible(value: str) -> str:
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in value)


def witness(allowed: Strings, hazard: Hazard) -> str | None:
    """A hazardous value that really gets through. One that shows the harm is better than the shortest."""
    valid = automata.shortest(allowed.sure) or ""
    joined = [each for text in hazard.examples for each in (valid + text, text + valid, f"{text}\n{valid}")]
    return example(allowed, hazard.strings, (*hazard.examples, *joined))


def guard_for(hazard: Hazard, language_name: str) -> str:
    guards: dict[str, str] = guard_data()["guards"][hazard.guard]
    return guards.get(language_name, guards["any"])
