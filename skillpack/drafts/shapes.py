"""Calls with the same intent have the same shape: the same words, but for operands that the catalogue names."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.operands import operands
from skillpack.drafts.plan import Plan, Stage, programs
from skillpack.drafts.policy import policy
from skillpack.drafts.recipe import WHOLE_NUMBER, Recipe, RecipeParameter, hole


class OpenOperand(NamedTuple):
    """An operand that may become a parameter. Its value is the end of a word."""

    stage: int
    word: int
    role: str
    value: str
    may_open: bool  # in a read-tier skill, it may take values that weren't seen


class Shape(NamedTuple):
    plan: Plan
    key: Hashable
    slots: tuple[OpenOperand, ...]  # in the same order for all plans with this key


def shape_of(plan: Plan, catalogue: Catalogue) -> Shape:
    keys, slots = [], []
    for number, stage in enumerate(plan):
        key, found = stage_shape(stage, catalogue, number)
        merged = stage.stderr if stage.stdout or any(after.joiner == "|" for after in plan[number + 1 :][:1]) else ""
        keys.append((stage.joiner, stage.stdin, stage.stdout, stage.append, merged, key))
        slots += found
    return Shape(plan, tuple(keys), tuple(slots))


def stage_shape(stage: Stage, catalogue: Catalogue, number: int = 0) -> tuple[Hashable, list[OpenOperand]]:
    """A plain `sudo` makes no difference, nor does the place or spelling of an option that has a named value."""
    texts = stage.texts
    fixed: dict[int, Hashable] = dict(enumerate(stage.words))
    if texts[0] == "sudo" and texts[1:] and not texts[1].startswith("-"):
        del fixed[0]
    options, in_place = [], []
    for slot, option in _slots(stage, catalogue, number):
        word = stage.words[slot.word]
        prefix = word.text.removesuffix(slot.value)
        if option and (prefix.rstrip("=") or texts[slot.word - 1]) == option:
            options.append(((option, slot.role, word.home, word.glob), slot))
            del fixed[slot.word]
            if not prefix:
                fixed.pop(slot.word - 1, None)
        else:
            fixed[slot.word] = slot.role, word._replace(text=prefix)
            in_place.append(slot)
    options.sort(key=lambda pair: pair[0])
    return (tuple(fixed.values()), tuple(key for key, _ in options)), [*(slot for _, slot in options), *in_place]


def _slots(stage: Stage, catalogue: Catalogue, number: int) -> Iterator[tuple[OpenOperand, str]]:
    """Each slot, with the option that it is the value of."""
    if stage.is_cd:
        yield OpenOperand(number, 1, "folder", stage.texts[1], may_open=False), ""
        return
    rules = policy()["operands"]
    chain = list(programs(stage.texts, catalogue))
    taken = {program.start for program in chain}
    for program in chain:
        for use in program.match.uses:
            role, index = rules["named_as"].get(use.role, use.role), program.start + use.index
            if role not in operands() or use.index < 0 or index in taken:
                continue
            if use.value and not use.value.startswith("-") and stage.texts[index].endswith(use.value):
                taken.add(index)
                slot = OpenOperand(number, index, role, use.value, may_open=role not in rules["seen_only"])
                yield slot, use.option


def recipe_for(shapes: Sequence[Shape], catalogue: Catalogue, seconds: int, *, opened: bool) -> Recipe:
    """One recipe for calls of one shape. Unless it is `opened`, each parameter is limited to the values seen."""
    model = max(shapes, key=lambda shape: sum(stage.texts[0] == "sudo" for stage in shape.plan))
    columns: dict[tuple[str, tuple[str, ...]], list[OpenOperand]] = {}  # slots that always agree are one parameter
    for at, slot in sorted(enumerate(model.slots), key=lambda pair: pair[1]):
        columns.setdefault((slot.role, tuple(shape.slots[at].value for shape in shapes)), []).append(slot)

    plan, seen = model.plan, {}
    parameters: list[RecipeParameter] = []
    names: Counter[str] = Counter()
    for (role, values), slots in columns.items():
        may_open = opened and all(slot.may_open and not _could_reveal(model.plan, slot, catalogue) for slot in slots)
        parameter = _parameter(role, values, may_open)
        if len(parameter.choices) == 1 and role in policy()["operands"]["fixed_if_alone"]:
            continue
        name = policy()["operands"]["parameter_names"].get(role, role)
        names[name] += 1
        parameter = replace(parameter, name=name if names[name] == 1 else f"{name}_{names[name]}")
        for slot in slots:
            plan = _with_value(plan, slot, hole(len(parameters)))
        parameters.append(parameter)
        if len(parameter.choices) > 1:
            seen[parameter.name] = values

    rows = dict.fromkeys(zip(*seen.values(), strict=True))
    is_narrower = 0 < len(rows) < prod(len(set(values)) for values in seen.values())
    together = tuple(dict(zip(seen, row, strict=True)) for row in rows) if is_narrower else ()
    return Recipe(plan, tuple(parameters), seconds, together)


def _parameter(role: str, values: Sequence[str], may_open: bool) -> RecipeParameter:
    kind = operands()[role]
    plain = RecipeParameter(role, kind.description, example=values[0])
    default = values[0] if role in policy()["operands"]["optional"] else None
    if kind.minimum is not None and kind.maximum is not None and all(map(WHOLE_NUMBER.fullmatch, values)):
        plain = replace(plain, type="integer")
        if may_open:
            numbers = (kind.minimum, kind.maximum, *map(int, values))
            return replace(plain, limits=(min(numbers), max(numbers)), default=default)
    elif may_open and kind.pattern and all(re.fullmatch(kind.pattern, value) for value in values):
        return replace(plain, pattern=kind.pattern, default=default)
    choices = tuple(sorted(set(values), key=plain.typed))
    return replace(plain, choices=choices, default=None if choices[1:] else values[0])


def _could_reveal(plan: Plan, slot: OpenOperand, catalogue: Catalogue) -> bool:
    trials = (_with_value(plan, slot, probe)[slot.stage] for probe in policy()["operands"]["probes"])
    found = (program for stage in trials for program in programs(stage.texts, catalogue))
    return any(program.match.credentials or program.shows_settings for program in found)


def _with_value(plan: Plan, slot: OpenOperand, value: str) -> Plan:
    stage = plan[slot.stage]
    words = list(stage.words)
    words[slot.word] = words[slot.word]._replace(text=stage.texts[slot.word].removesuffix(slot.value) + value)
    return (*plan[: slot.stage], replace(stage, words=tuple(words)), *plan[slot.stage + 1 :])
