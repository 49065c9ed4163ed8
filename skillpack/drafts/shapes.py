"""Calls with the same intent have the same shape: the same words, but for operands that the catalogue names.

The order of options makes no difference, nor does a plain `sudo`, a flag that only changes the looks, a trailing
`| tail`, or an option that only limits how much is read. The recipe for a shape is always the words of one call that
was seen, with the limits that the others gave as optional parameters.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from skilllint.catalogue.commands import program_name
from skilllint.catalogue.data import Catalogue
from skilllint.catalogue.entries import find_entry
from skilllint.catalogue.operands import operands
from skilllint.catalogue.words import split_levels
from skillpack.drafts.marks import MARK
from skillpack.drafts.plan import PlainWord, Plan, Stage, all_programs, programs
from skillpack.drafts.policy import policy
from skillpack.drafts.recipe import WHOLE_NUMBER, Recipe, RecipeParameter, hole

_TRAILER = re.compile(r"(head|tail)(?: (?:-|-n ?|--lines[= ])(\d{1,9}))?")


class OpenOperand(NamedTuple):
    """An operand that may become a parameter. Its value is the end of a word."""

    stage: int
    word: int
    role: str
    value: str
    may_open: bool  # in a read-tier skill, it may take values that weren't seen
    option: str = ""  # that it is the value of, if the two can be moved or left out together


class OperandKey(NamedTuple):
    """Says which operands of two calls are the same one."""

    stage: int
    number: int  # among those that every call has
    limit: str = ""  # or the option, for one that a call may lack


class Shape(NamedTuple):
    plan: Plan
    key: Hashable
    slots: Mapping[OperandKey, OpenOperand]


def shape_of(plan: Plan, catalogue: Catalogue) -> Shape:
    keys: list[Hashable] = []
    slots: dict[OperandKey, OpenOperand] = {}
    end = len(plan) - bool(trailer := _trailer(plan))
    only_reads = all(program.only_reads for program in all_programs(plan, catalogue))
    for number, stage in enumerate(plan):
        if stage.kind != "command":
            keys.append(stage)
            continue
        limits = _limits(stage, catalogue, number) if only_reads and stage.joiner != "|" else {}
        key, found = stage_shape(stage, catalogue, number, list(limits.values()))
        slots |= {OperandKey(number, at): slot for at, slot in enumerate(found)}
        slots |= {OperandKey(number, 0, name): slot for name, slot in limits.items()}
        is_piped = number + 1 < end and plan[number + 1].joiner == "|"
        stderr = stage.stderr if stage.stdout or is_piped else ""
        if number < end:
            keys.append((stage.joiner, stage.stdin, stage.stdout, stage.append, stderr, stage.inputs, key))
    return Shape(plan, (tuple(keys), bool(trailer and trailer[1] == "head")), slots)


def _trailer(plan: Plan) -> re.Match[str] | None:
    last = plan[-1]
    return _TRAILER.fullmatch(" ".join(last.texts)) if last.joiner == "|" and not last.stdout else None


def _limits(stage: Stage, catalogue: Catalogue, number: int) -> dict[str, OpenOperand]:
    """The options that say how much is read, by their usual spelling."""
    rules = policy()["operands"]
    found = [slot for slot in _slots(stage, catalogue, number) if slot.option and slot.role in rules["optional"]]
    limits = {rules["same_options"].get(slot.option, slot.option): slot for slot in found}
    return limits if len(limits) == len(found) else {}


def stage_shape(
    stage: Stage, catalogue: Catalogue, number: int = 0, left_out: Sequence[OpenOperand] = ()
) -> tuple[Hashable, list[OpenOperand]]:
    """A key, and the slots in an order that is the same for all stages with that key."""
    texts = stage.texts
    fixed: dict[int, Hashable] = dict(enumerate(stage.words))
    if texts[0] == "sudo" and texts[1:] and not texts[1].startswith("-"):
        del fixed[0]
    options, in_place = [], []
    for slot in _slots(stage, catalogue, number):
        word = stage.words[slot.word]
        if slot.option:
            options += [] if slot in left_out else [((slot.option, slot.role, word.home, word.glob), slot)]
            for at in _extent(stage, slot):
                fixed.pop(at, None)
        else:
            fixed[slot.word] = slot.role, word._replace(text=word.text.removesuffix(slot.value))
            in_place.append(slot)
    movable = [(at, flag) for at, flag in _flags(stage, catalogue) if isinstance(fixed.get(at[-1]), PlainWord)]
    for at in (at for places, _ in movable for at in places):
        fixed.pop(at, None)
    flags = sorted((flag for _, flag in movable if flag[0] not in policy()["cosmetic"]), key=lambda flag: flag[0])
    options.sort(key=lambda pair: pair[0])
    key = (tuple(fixed.values()), tuple(flags), tuple(key for key, _ in options))
    return key, [*(slot for _, slot in options), *in_place]


def _extent(stage: Stage, slot: OpenOperand) -> range:
    """The words of an option and its value."""
    return range(slot.word - (stage.texts[slot.word] == slot.value), slot.word + 1)


def _flags(stage: Stage, catalogue: Catalogue) -> Iterator[tuple[tuple[int, ...], tuple[str, str | None]]]:
    """The options of the innermost command, with the words that they take up, if the catalogue can tell them all."""
    *_, program = programs(stage.texts, catalogue)
    name = program_name(program.words[0])
    entry = find_entry(name, catalogue)
    if (
        not entry
        or entry.is_open
        or program.is_opaque
        or program.match.unlisted
        or entry.settings.get("reader") == "find"
    ):
        return
    for option in split_levels(name, entry, program.words, catalogue)[-1].options:
        if 0 < option.at < len(program.words):
            at = program.start + option.at
            stands_alone = option.value == stage.texts[at] and not option.nth
            yield (at - 1, at) if stands_alone else (at,), (option.name, option.value)


def _slots(stage: Stage, catalogue: Catalogue, number: int) -> Iterator[OpenOperand]:
    if stage.is_cd:
        yield from [OpenOperand(number, 1, "folder", stage.texts[1], may_open=False)] * stage.is_plain
        return
    rules = policy()["operands"]
    chain = list(programs(stage.texts, catalogue))
    taken = {program.start for program in chain}
    for program in chain:
        for use in program.match.uses:
            role, index = rules["named_as"].get(use.role, use.role), program.start + use.index
            if role not in operands() or use.index < 0 or index in taken or MARK.search(stage.texts[index]):
                continue
            if use.value and not use.value.startswith("-") and stage.texts[index].endswith(use.value):
                taken.add(index)
                before = stage.texts[index].removesuffix(use.value).rstrip("=") or stage.texts[index - 1]
                option = use.option if before == use.option else ""
                yield OpenOperand(number, index, role, use.value, role not in rules["seen_only"], option)


def _model(shapes: Sequence[Shape], catalogue: Catalogue) -> Shape:
    """The fullest call, with every limit that any call has. A trailing filter stays only if all have one."""
    optional = ("sudo", *policy()["cosmetic"])
    model = max(shapes, key=lambda shape: [sum(word in stage.texts for stage in shape.plan) for word in optional])
    plan = model.plan[: len(model.plan) - bool(_trailer(model.plan))]
    lengths = {int(found[2] or 10): shape.plan[-1] for shape in shapes if (found := _trailer(shape.plan))}
    if all(_trailer(shape.plan) for shape in shapes):
        plan += (lengths[max(lengths)],)
    model = shape_of(plan, catalogue)
    for shape in shapes:
        for place, slot in shape.slots.items():
            if place.limit and place not in model.slots:
                stage, source = model.plan[place.stage], shape.plan[place.stage]
                added = tuple(source.words[at] for at in _extent(source, slot))
                at = _last_subcommand(stage, catalogue) + 1
                stage = replace(stage, words=(*stage.words[:at], *added, *stage.words[at:]))
                wider = shape_of(_with_stage(model.plan, place.stage, stage), catalogue)
                model = wider if wider.key == model.key else model
    return model


def _last_subcommand(stage: Stage, catalogue: Catalogue) -> int:
    *_, program = programs(stage.texts, catalogue)
    name = program.match.name.partition(" -")[0].rpartition(" ")[2]
    return program.start + (program.words.index(name) if name in program.words else 0)


def recipe_for(shapes: Sequence[Shape], catalogue: Catalogue, seconds: int, *, opened: bool) -> Recipe:
    """One recipe for calls of one shape. Unless it is `opened`, each parameter is limited to the values seen."""
    model, rules = _model(shapes, catalogue), policy()["operands"]
    columns: dict[tuple[str, tuple[str, ...]], list[OpenOperand]] = {}  # slots that always agree are one parameter
    for place, slot in sorted(model.slots.items(), key=lambda pair: pair[1]):
        values = tuple(shape.slots[place].value if place in shape.slots else "" for shape in shapes)
        if place.limit or all(values):
            columns.setdefault((slot.role, values), []).append(slot)

    plan, seen = model.plan, {}
    parameters: list[RecipeParameter] = []
    names: Counter[str] = Counter()
    for (role, values), slots in columns.items():
        may_open = opened and all(slot.may_open and not _could_reveal(model.plan, slot, catalogue) for slot in slots)
        parameter = _parameter(role, list(filter(None, values)), may_open)
        if not all(values):
            parameter = replace(parameter, optional=True, default=None)
        elif len(parameter.choices) == 1 and role in rules["fixed_if_alone"]:
            continue
        name = rules["parameter_names"].get(slots[0].option) or rules["parameter_names"].get(role, role)
        names[name] += 1
        parameter = replace(parameter, name=name if names[name] == 1 else f"{name}_{names[name]}")
        for slot in slots:
            plan = _with_value(plan, slot, hole(len(parameters)), optional=parameter.optional)
        parameters.append(parameter)
        if len(parameter.choices) > 1 and not parameter.optional:
            seen[parameter.name] = values

    rows = dict.fromkeys(zip(*seen.values(), strict=True))
    is_narrower = 0 < len(rows) < prod(len(set(values)) for values in seen.values())
    together = tuple(dict(zip(seen, row, strict=True)) for row in rows) if is_narrower else ()
    return Recipe(plan, tuple(parameters), seconds, together)


def _parameter(role: str, values: Sequence[str], may_open: bool) -> RecipeParameter:
    kind = operands()[role]
    default = values[0] if role in policy()["operands"]["optional"] or len(set(values)) == 1 else None
    plain = RecipeParameter(role, kind.description, example=values[0], default=default)
    if kind.minimum is not None and kind.maximum is not None and all(map(WHOLE_NUMBER.fullmatch, values)):
        plain = replace(plain, type="integer")
        if may_open:
            numbers = (kind.minimum, kind.maximum, *map(int, values))
            return replace(plain, limits=(min(numbers), max(numbers)))
    elif may_open and kind.pattern and all(re.fullmatch(kind.pattern, value) for value in values):
        return replace(plain, pattern=kind.pattern)
    choices = tuple(sorted(set(values), key=plain.typed))
    return replace(plain, choices=choices, default=None if choices[1:] else values[0])


def _could_reveal(plan: Plan, slot: OpenOperand, catalogue: Catalogue) -> bool:
    trials = (_with_value(plan, slot, probe)[slot.stage] for probe in policy()["operands"]["probes"])
    found = (program for stage in trials for program in programs(stage.texts, catalogue))
    return any(program.match.credentials or program.shows_settings for program in found)


def _with_value(plan: Plan, slot: OpenOperand, value: str, *, optional: bool = False) -> Plan:
    stage = plan[slot.stage]
    words = list(stage.words)
    words[slot.word] = words[slot.word]._replace(text=stage.texts[slot.word].removesuffix(slot.value) + value)
    for at in _extent(stage, slot) if optional else ():
        words[at] = words[at]._replace(needs=value)
    return _with_stage(plan, slot.stage, replace(stage, words=tuple(words)))


def _with_stage(plan: Plan, number: int, stage: Stage) -> Plan:
    return (*plan[:number], stage, *plan[number + 1 :])
