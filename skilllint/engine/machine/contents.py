"""Reading and changing lists and records, and taking parts of data that comes from an argument."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from skilllint.engine import limits
from skilllint.engine.domain.arguments import AGAIN, EACH
from skilllint.engine.domain.cells import Cell
from skilllint.engine.domain.lists import bounded, weight
from skilllint.engine.domain.spelling import concatenated, is_option, reworded, texts
from skilllint.engine.domain.state import join_held
from skilllint.engine.domain.values import (
    PLAIN,
    REST,
    Api,
    Choice,
    Item,
    Items,
    List,
    Record,
    Stretch,
    Text,
    Value,
    elements,
    item_at,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import bind, set_environment
from skilllint.model.facts import Channel
from skilllint.model.holes import ARGUMENT, CHECKED, UNKNOWN, is_known


def present(value: Value) -> list[Value]:
    """The options of a value, other than None."""
    if type(value) is not Choice:
        return [] if value is None else [value]
    return [option for option in value.options if option is not None]


def is_exact(items: Items) -> bool:
    """Whether each item is one element, so that positions can be counted."""
    return Stretch not in map(type, items)


def is_whole_input(m: Machine, value: Value) -> bool:
    return isinstance(value, str) and value in m.arguments and m.arguments[value].whole


def list_of(m: Machine, element: Value) -> List:
    """A list of any length."""
    return m.state.new_list((many(element),))


def items_of(m: Machine, value: Value) -> Items:
    """The list that a value is, or that iterating over it gives."""
    if isinstance(value, List):
        return value.items
    found = present(value)
    if len(found) != 1 or found[0] is not value:
        sequences = tuple(dict.fromkeys(items_of(m, option) for option in found))
        return (
            bounded((Stretch(sequences, weight=sum(map(weight, sequences))),))
            if len(sequences) > 1
            else next(iter(sequences), ())
        )
    if isinstance(value, Record) and value.kind == "environment":
        return (many(UNKNOWN),)  # its names, which are no secret
    if isinstance(value, Record) and value.kind == "data":
        return tuple(_as_key(key, cell) for key, cell in value.cells.items())
    if isinstance(value, Record):
        return (many(join([value, UNKNOWN])),)
    return (many(value if isinstance(value, Api) else m.derived(EACH, value)),)


def _as_key(key: str, cell: Cell[Value]) -> Item:
    """A key that was taken away, or is set on another path, holds None."""
    if key == REST:
        return many(UNKNOWN + taint(cell.value))
    return optional(key) if is_option(key) and None in options(cell.value) else key


def each_of(m: Machine, value: Value, step: str = EACH) -> Value:
    """Any one element. Elements of the command line that are taken by different steps are checked apart."""
    items = items_of(m, value)
    found = [_any_argument(m, each, step, items) if type(each) is str else each for each in elements(items)]
    return join(found or [UNKNOWN])


def one_of_them(m: Machine, value: Value, step: str = EACH) -> Value:
    """One element that is picked out, so that a guard on it says nothing of the others."""
    element = each_of(m, value, step)
    if isinstance(value, List) and any(run.repeats for run in _stretches(value.items)):
        among_many(m, element)
    return m.arguments.mixed(element, m.place if step == EACH else step)


def some_of_them(m: Machine, element: Value) -> Value:
    """For a list that has only some of another's elements, so that a guard on all of them is none on the other."""
    return join([_one_of_many(m, each, "?some") if each in m.arguments else each for each in options(element)])


def with_default(m: Machine, value: Value, given: Value, place: object) -> Value:
    """A guard on `given or default` is one on what is given, which is otherwise empty. It is none on the default."""
    is_plain = {each for each in options(value) if each in m.arguments}.issubset(options(given))
    return value if is_plain else m.arguments.mixed(value, place)


def picked(m: Machine, found: Sequence[Value]) -> Value:
    """What the expression in hand gives, if it may come from several places. A guard on it is none on any of those."""
    value = join(found)
    return m.arguments.mixed(value, m.frame.source.at(m.at)) if len(found) > 1 and type(value) is Choice else value


def _any_argument(m: Machine, value: Value, step: str, among: Items = ()) -> Value:
    if isinstance(value, str) and is_whole_input(m, value) and m.arguments[value].channel is Channel.ARGV:
        m.input(Channel.ARGV)
        first = min((run.first for run in _stretches(among) if run.options[:1] == ((value,),)), default=0)
        return m.arguments.child(value, step, m.place, first=first if first > 1 else 0)
    return value


def element_at(m: Machine, items: Items, position: int) -> Value:
    """The element at a position. One of the script's own arguments is known by its number."""
    if is_exact(items) and type(value := item_at(items, position)) is not Choice:
        return _any_argument(m, value, f"?{position}")
    for index, item in enumerate(items[: max(position + 1, 0)]):
        if isinstance(item, Stretch):
            if item.first and isinstance(hole := item.options[0][0], str) and hole in m.arguments:
                number = item.first + position - index
                m.input(Channel.ARGV)
                return m.arguments.child(hole, str(number), m.place, m.language.semantics.one_argument.format(number))
            break
    value = item_at(items, position)
    passed = items[: position + 1] if position >= 0 else items[position:]
    runs = list(_stretches(passed))
    if any(run.repeats for run in runs):
        step = f"?{position}+{max(run.skipped for run in runs)}"
        return join([_one_of_many(m, option, step) for option in options(among_many(m, value))])
    value = join([_any_argument(m, option, f"?{position}") for option in options(value)])
    return m.arguments.mixed(value, (position, passed)) if runs else value


def _stretches(items: Items) -> Iterator[Stretch]:
    for item in items:
        if isinstance(item, Stretch):
            yield item
            for option in item.options:
                yield from _stretches(option)


def another(m: Machine, element: Value) -> Value:
    """An element of the same list, whose arguments are checked apart from this one's."""
    renew = partial(ARGUMENT.sub, lambda hole: m.arguments.child(hole[0], AGAIN, m.place))
    return join(
        [reworded(each, renew) if isinstance(each, (str, Text)) and taint(each) else each for each in options(element)]
    )


def _one_of_many(m: Machine, value: Value, step: str) -> Value:
    """One hole stands for all the elements that repeat, so each position gets its own, and is checked apart."""
    if not isinstance(value, (str, Text)) or not taint(value):
        return value
    if (argument := _any_argument(m, value, step)) is not value:
        return argument
    return reworded(value, lambda text: ARGUMENT.sub(lambda hole: m.arguments.child(hole[0], step, m.place), text))


def dropping(items: Items, count: int) -> Items:
    """The list without its first elements."""
    for index, item in enumerate(items[:count]):
        if isinstance(item, Stretch):
            if item.first:
                rest = item._replace(first=item.first + count - index)
            elif item.repeats or index < len(items) - 1:
                rest = item._replace(skipped=item.skipped + count - index)
            else:
                rest = Stretch(tuple(dict.fromkeys(dropping(option, count - index) for option in item.options)))
            surely = (
                0 if item.repeats else min(len(option) if is_exact(option) else 0 for option in item.options or [()])
            )
            return (rest, *_perhaps_dropped(items[index + 1 :], count - index - surely))
    return items[count:]


def _perhaps_dropped(items: Items, count: int) -> Items:
    """Where a stretch is shorter than what is dropped, the elements after it go instead."""
    plain = [index for index, item in enumerate(items) if not isinstance(item, Stretch)][: max(count, 0)]
    return tuple(optional(item) if index in plain else item for index, item in enumerate(items))


def slice_of(m: Machine, value: Value, start: Value, stop: Value) -> Value:
    bounds = slice(start, stop) if isinstance(start, int | None) and isinstance(stop, int | None) else None

    def cut(option: Value) -> Value:
        if isinstance(option, List):
            items = items_of(m, option)
            if bounds and is_exact(items):
                return m.state.new_list(items[bounds])
            if isinstance(start, int | None) and (start or 0) >= 0:
                rest = dropping(items, start or 0)
                return m.state.new_list(rest if stop is None else (*rest[:1], *map(optional, rest[1:])))
            return list_of(m, join(elements(items)))
        if isinstance(option, str) and bounds and is_known(option):
            return option[bounds]
        return option if isinstance(option, Api | None) else m.derived(f"[{start}:{stop}]", option)

    return join([cut(option) for option in options(value)])


def optional(item: Item) -> Item:
    return item if isinstance(item, Stretch) and item.repeats else Stretch(((item,), ()), weight=weight((item,)))


def replace_items(m: Machine, array: List, items: Items) -> None:
    _note_overwritten(m, array)
    m.state.grow(array, _as_changed(m, array, items))


def _note_overwritten(m: Machine, cell: Cell[Any]) -> None:
    if m.context.overwritten is not None and cell.held is not None:
        m.context.overwritten.append((cell, m.state.settled_held(cell.held)))


def _as_changed(m: Machine, array: List, items: Items) -> Stretch:
    """A change to one of many leaves the others as they were."""
    return join_held(array.held, Stretch((items,))) if array in m.state.unsure else Stretch((items,))


def among_many(m: Machine, value: Value) -> Value:
    """This stands for any number of values, as an element of a list of unknown length does."""
    if type(value) is not str:
        m.state.unsure.update(each for each in options(value) if type(each) is Record or type(each) is List)
    return value


def in_any_order(items: Items) -> Items:
    """Any of these elements, in any order."""
    return (Stretch(((join(found),), ()), repeats=True),) if (found := elements(items)) else ()


def disorder(m: Machine, array: List, *added: Item) -> None:
    """For a change that we can't work out, which may have moved or removed any element."""
    replace_items(m, array, in_any_order((*array.held.options[0], *added)))


def splice(m: Machine, array: List, start: Value, stop: Value, items: Items) -> None:
    """Put these items in the place of a slice. Where that place isn't known, the order is lost."""
    if isinstance(start, int | None) and isinstance(stop, int | None) and is_exact(array.items[:stop]):
        spliced = list(array.items)
        spliced[start:stop] = items
        replace_items(m, array, bounded(tuple(spliced)))
    elif start is None and stop is None:
        replace_items(m, array, items)
    elif isinstance(start, int) and start > 0 and is_exact(array.items[:start]):
        replace_items(m, array, (*array.items[:start], *in_any_order((*array.items[start:], *items))))
    else:
        disorder(m, array, *items)


def extend(m: Machine, array: List, items: Items, *, at_start: bool = False) -> None:
    (old,) = array.held.options  # adding to a list doesn't depend on what it holds
    longer = (*items, *old) if at_start else (*old, *items)
    is_long = len(longer) > limits.OPTIONS // 4 or len(items) > 1
    m.state.grow(array, _as_changed(m, array, bounded(longer) if is_long else longer))


def keys_of(m: Machine, key: Value) -> list[str]:
    """The names that a key may be; REST for one that isn't known."""
    if type(key) is str and key.isascii():
        return [key]
    return list(dict.fromkeys(text if is_known(text) else REST for text in m.spell(key)))


def field_of(m: Machine, record: Record, key: str) -> Value:
    if key == REST:
        return join(record.values())
    return join([cell.value for name in (key, REST) if (cell := record.find(name))])


def put(m: Machine, record: Record, key: str, value: Value, *, surely: bool = True) -> None:
    """Set a field. Unless that `surely` happens, it may also keep its old value."""
    if record.kind == "environment":
        set_environment(m, key, value, surely=surely and key != REST)
        return
    if record.kind == "data" and key not in record.slots and len(record.slots) > 4 * limits.OPTIONS:
        key = REST
    if key == REST and record.kind == "module":  # a name is looked up as it is, and would never find this
        for known in record.cells.values():
            if type(known.held) in PLAIN:
                bind(m, known, join([known.held, value]))
    cell = record.cell(key)
    if surely and key != REST and (record not in m.state.unsure or cell.held is None):
        _note_overwritten(m, cell)
        m.state.set(cell, value)
    else:
        m.state.grow(cell, join([cell.held, value]))


def copy_fields(m: Machine, record: Record, source: Value) -> None:
    found = present(source)
    for option in found:
        if isinstance(option, Record):
            for key in list(option.cells):
                value = option.get(key)
                put(m, record, key, value, surely=len(found) == 1 and None not in options(value))
        elif isinstance(option, List):
            for pair in (each for element in elements(option.items) for each in present(element)):
                for key in keys_of(m, element_at(m, items_of(m, pair), 0)):
                    put(m, record, key, element_at(m, items_of(m, pair), 1), surely=False)
        elif isinstance(option, Api) or option in m.arguments:
            put(m, record, REST, option)
        elif not isinstance(option, int):
            put(m, record, REST, m.derived(EACH, option))


def part_of(m: Machine, data: Value, key: str) -> Value:
    """A field of data that we have only as text, such as parsed JSON. A field of the whole input is an argument."""
    if isinstance(data, str) and is_whole_input(m, data):
        channel = m.arguments[data].channel
        m.input(channel, "*" if key == REST else key)
        if key != REST:
            return m.arguments.child(data, "." + key, m.place, key)
    return data if data == CHECKED else m.derived("." + (m.frame.source.at(m.at) if key == REST else key), data)


def serialised(value: Value) -> Value:
    """Data as it is sent: enough of its text to recognise a query, and the marks of the rest."""
    if not isinstance(value, Record):
        return value if isinstance(value, str | Text | None) else join(map(_serialised_option, options(value)))
    fields = [(key, value.get(key)) for key in value.cells if key != REST]
    shown = [concatenated((f'"{key}": "', field, '", ')) for key, field in fields if _is_text(field)]
    return concatenated(("{", *shown[: limits.BODY_FIELDS], UNKNOWN + taint(value), "}"))


def _serialised_option(value: Value) -> Value:
    return serialised(value) if isinstance(value, Record | None) else join(texts(value))


def _is_text(value: Value) -> bool:
    return all(isinstance(option, (str, Text)) for option in options(value))
