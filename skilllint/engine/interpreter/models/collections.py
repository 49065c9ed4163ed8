"""What the methods of lists and records do. rules/methods/ gives them their names."""

from functools import reduce

from skilllint.engine import limits
from skilllint.engine.domain.checks import both
from skilllint.engine.domain.guards import membership, search
from skilllint.engine.domain.lists import bounded
from skilllint.engine.domain.spelling import is_option, texts
from skilllint.engine.domain.state import truth_of
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    REST,
    Api,
    Arguments,
    Closure,
    Item,
    List,
    Record,
    Stretch,
    Truth,
    Value,
    elements,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.interpreter.callbacks import apply, apply_once, for_one, is_function, mapped
from skilllint.engine.machine.contents import (
    among_many,
    copy_fields,
    disorder,
    dropping,
    each_of,
    element_at,
    field_of,
    in_any_order,
    is_exact,
    is_whole_input,
    items_of,
    keys_of,
    list_of,
    one_of_them,
    optional,
    part_of,
    picked,
    present,
    put,
    replace_items,
    some_of_them,
    splice,
)
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import doubt_chosen_variable
from skilllint.model.holes import ARGUMENT, NUMBER, UNKNOWN, is_known


def visit(m: Machine, source: Value, arguments: Arguments) -> Value:
    """What the function that is passed gives for any one element."""
    return _shown(m, arguments.at(0), each_of(m, source), source)


def _shown(m: Machine, function: Value, element: Value, source: Value) -> Value:
    """A function that has room for them also gets the element's position, and the list itself."""
    wants_list = any(isinstance(each, Closure) and each.function.parameters[2:] for each in options(function))
    return apply(m, function, element, NUMBER, *[source] * wants_list)


def map_each(m: Machine, source: Value, arguments: Arguments) -> Value:
    return mapped(m, source, lambda element: _shown(m, arguments.at(0), element, source))


def map_flat(m: Machine, source: Value, arguments: Arguments) -> Value:
    parts = options(visit(m, source, arguments))
    return list_of(m, join([each_of(m, part) if isinstance(part, List) else part for part in parts]))


def filter_each(m: Machine, source: Value, arguments: Arguments) -> Value:
    def keep(element: Value) -> Value:
        passed = truth_of(_shown(m, arguments.at(0), element, source)).true or NO_CHECKS
        return some_of_them(m, m.state.settled(element, passed))

    kept = mapped(m, source, keep)
    # Any word of a command line may be dropped, but hardly the program.
    start = 0 if any(map(is_option, options(element_at(m, kept.items, 0)))) else 1
    first, rest = kept.items[:start], kept.items[start:]
    return m.state.new_list((*first, *(item if isinstance(item, Stretch) else Stretch(((item,), ())) for item in rest)))


def find(m: Machine, source: Value, arguments: Arguments) -> Value:
    return each_of(m, filter_each(m, source, arguments))


def fold(m: Machine, source: Value, arguments: Arguments) -> Value:
    """Each call is given what the one before returned. Without a start, the first is given an element."""
    total = m.state.record({"": arguments.at(1) if arguments.positional[1:] else each_of(m, source)}).cell("")

    def step() -> Value:
        m.state.set(total, join(present(apply_once(m, arguments.at(0), total.value, each_of(m, source))) or [UNKNOWN]))
        return None

    for_one(m, step)
    return total.value


def for_all(m: Machine, verdict: Value) -> Truth:
    """What holds of each element when all pass a test holds of the whole list."""
    return Truth(m.arguments.of_all(truth_of(verdict).true or NO_CHECKS), NO_CHECKS)


def for_any(m: Machine, verdict: Value) -> Truth:
    """One element that passes says nothing of the others; it may, of a value that they are compared with."""
    test = truth_of(verdict)
    passed = test.true or NO_CHECKS
    of_elements = passed.keys() - m.arguments.of_all(passed).keys()
    compared = {hole: allowed for hole, allowed in passed.items() if hole not in of_elements}
    return Truth(compared, m.arguments.of_all(test.false or NO_CHECKS))


def any_of(m: Machine, verdicts: Value) -> Truth:
    """Where the list is written out, as a list of forbidden marks is, each of its tests has failed if none passed."""
    test, items = for_any(m, each_of(m, verdicts)), items_of(m, verdicts)
    if not is_exact(items):
        return test
    failed = [truth_of(each).false or NO_CHECKS for each in elements(items)]
    return Truth(test.true, reduce(both, failed, test.false or NO_CHECKS))


def is_among(item: Value, container: Value) -> Truth:
    """The container may be large, so it is looked into only for an argument."""
    return membership(item, container) if ARGUMENT.search(taint(item)) else search(item, container)


def contains(m: Machine, container: Value, arguments: Arguments) -> Value:
    return is_among(arguments.at(0), container)


def position_of(m: Machine, array: List, arguments: Arguments) -> Value:
    """A number whose false side holds what is known if the value was found. -1 is true, so that side says nothing."""
    return Truth(NO_CHECKS, is_among(arguments.at(0), array).true or NO_CHECKS, NUMBER)


def characters(m: Machine, source: Value) -> Value:
    """A short constant text as the list that going through it gives. Any other value as it is."""
    is_short = isinstance(source, str) and 0 < len(source) <= 2 * limits.OPTIONS and source.isascii()
    return m.state.new_list(tuple(str(source))) if is_short else source


def is_subset(m: Machine, part: Value, whole: Value) -> Truth:
    if not ARGUMENT.search(taint(part)):
        return MAYBE
    return for_all(m, is_among(each_of(m, part), whole))


def sort(m: Machine, array: List, arguments: Arguments) -> Value:
    for function in filter(is_function, (*elements(arguments.positional), *arguments.keywords.values())):
        apply(m, function, each_of(m, array))
    disorder(m, array)
    return array


def take(m: Machine, array: List, position: Value) -> Value:
    """`pop` and `shift`."""
    items = items_of(m, array)
    if not isinstance(position, int):
        disorder(m, array)
        return one_of_them(m, array)
    if position == 0:
        replace_items(m, array, dropping(items, 1))
    elif position == -1 and is_exact(items) and not m.frame.looping:
        replace_items(m, array, items[:-1])
    elif position == -1 and items and isinstance(last := items[-1], Stretch):
        replace_items(
            m,
            array,
            (
                *items[:-1],
                last._replace(skipped=last.skipped + 1)
                if last.repeats
                else many(join([*elements((last,))] or [UNKNOWN])),
            ),
        )
    elif is_exact(items) and -len(items) <= position < len(items) and not m.frame.looping:
        replace_items(m, array, (*items[:position], *items[position:][1:]))
    elif items:
        disorder(m, array)
    value = element_at(m, items, position)
    return UNKNOWN if value is None else value


def insert(m: Machine, array: List, arguments: Arguments) -> None:
    index, items = arguments.at(0), array.items
    if isinstance(index, int) and is_exact(items[:index]):
        replace_items(m, array, (*items[:index], arguments.at(1), *items[index:]))
    else:
        disorder(m, array, arguments.at(1))


def cut(m: Machine, array: List, arguments: Arguments) -> Value:
    """A splice, which gives back what it takes out."""
    start, count, taken = arguments.at(0), arguments.at(1), list_of(m, each_of(m, array))
    stop = start + count if isinstance(start, int) and isinstance(count, int) and start >= 0 else NUMBER
    splice(m, array, start, stop, arguments.positional[2:])
    return taken


def remove(m: Machine, array: List, arguments: Arguments) -> None:
    """Only a constant can be told from the other elements, as when `--dry-run` is taken off a command line."""
    word, items = arguments.at(0), array.items
    if isinstance(word, str) and word.isascii() and word in items:
        index = items.index(word)
        replace_items(m, array, (*items[:index], *items[index + 1 :]))
        return

    def may_go(item: Item) -> bool:
        return not is_constant or any(word in texts(each) for each in elements((item,)))

    is_constant = isinstance(word, str) and is_known(word)
    replace_items(m, array, bounded((*items[:1], *(optional(item) if may_go(item) else item for item in items[1:]))))


def concat(m: Machine, array: List, arguments: Arguments) -> Value:
    items = items_of(m, array)
    for item in arguments.positional:
        if isinstance(item, Stretch) or not any(isinstance(option, List) for option in options(item)):
            items += (item,)
        else:
            items += items_of(m, item)
    return m.state.new_list(items)


def flattened(m: Machine, array: List, arguments: Arguments) -> Value:
    """Where an element may be a list of any length, the order is lost from there on."""
    items: list[Item] = []
    for item in array.items:
        held = [each for element in elements((item,)) for each in options(element)]
        if isinstance(item, List):
            items += item.items
        elif any(isinstance(each, List) for each in held):
            runs = (each.items if isinstance(each, List) else (each,) for each in held)
            items += in_any_order(tuple(part for run in runs for part in run))
        else:
            items.append(item)
    return m.state.new_list(bounded(tuple(items)))


def get(m: Machine, record: Record, arguments: Arguments) -> Value:
    keys = keys_of(m, arguments.at(0))
    found = [
        part_of(m, option, key) if is_whole_input(m, option) else option
        for key in keys
        for option in present(field_of(m, record, key))
    ]
    return picked(m, [*found, arguments.at(1)]) if keys[1:] or REST in keys else join([*found, arguments.at(1)])


def take_field(m: Machine, record: Record, arguments: Arguments) -> Value:
    value, keys = get(m, record, arguments), keys_of(m, arguments.at(0))
    for key in [key for key in record.cells if key in keys or REST in keys]:
        put(m, record, key, None, surely=keys == [key])
    return value


def clear(m: Machine, record: Record, arguments: Arguments) -> None:
    for key in list(record.cells):
        put(m, record, key, None)


def keep_key(m: Machine, record: Record, key: Value, value: Value) -> None:
    """A key that holds an argument also gets a field under its own text, which only a walk of the keys finds."""
    if record.kind == "environment" and value is not None:
        doubt_chosen_variable(m, key)
    if record.kind == "data" and ARGUMENT.search(taint(key)):
        for text in texts(m.state.settled(key, m.state.checks)):
            put(m, record, text, value, surely=False)


def set_field(m: Machine, record: Record, arguments: Arguments, *, surely: bool = True) -> None:
    keys = keys_of(m, arguments.at(0))
    for key in keys:
        put(m, record, key, arguments.at(1), surely=surely and len(keys) == 1)
    if REST in keys:
        keep_key(m, record, arguments.at(0), arguments.at(1))


def set_default(m: Machine, record: Record, arguments: Arguments) -> Value:
    set_field(m, record, arguments, surely=False)
    return get(m, record, arguments)


def take_entry(m: Machine, record: Record, arguments: Arguments) -> Value:
    pair = each_of(m, entries(m, record, arguments))
    take_field(m, record, Arguments((UNKNOWN,)))
    return pair


def update(m: Machine, record: Record, arguments: Arguments) -> None:
    for source in (*elements(arguments.positional), m.state.record(dict(arguments.keywords))):
        copy_fields(m, record, source)


def entries(m: Machine, record: Record, arguments: Arguments) -> Value:
    pairs = [m.state.new_list((UNKNOWN if key == REST else key, record.get(key))) for key in record.cells]
    return list_of(m, join(pairs)) if pairs else m.state.new_list(())


def numbered(m: Machine, source: Value) -> Value:
    return list_of(m, m.state.new_list((NUMBER, each_of(m, source))))


def collected(m: Machine, arguments: Arguments) -> Value:
    """`list`, `sorted`, `Array.from` and their kin: the sources' elements, which a function may be shown."""
    sources = [value for value in elements(arguments.positional) if not _is_surely_function(value)]
    sources = [source for source in sources if not isinstance(source, int)]  # a size
    array = m.state.new_list(tuple(item for source in sources for item in items_of(m, characters(m, source))))
    for function in (*filter(_is_surely_function, elements(arguments.positional)), arguments.keywords.get("key")):
        if any(map(is_function, options(function))):
            apply(m, function, each_of(m, array))
    return array


def reordered(m: Machine, arguments: Arguments) -> Value:
    """`sorted`, `reversed` and sets."""
    return m.state.new_list(in_any_order(items_of(m, collected(m, arguments))))


def _is_surely_function(value: Value) -> bool:
    """A library's attribute may as well be a list."""
    return is_function(value) and (not isinstance(value, Api) or value.module == "builtins")


def one_element(m: Machine, arguments: Arguments) -> Value:
    """One element of a list, or one of several values: `next`, `max`, `random.choice`."""
    element = one_of_them(m, collected(m, Arguments(arguments.positional[:1], arguments.keywords)))
    if isinstance(first := arguments.at(0), str) and is_known(first) and len(arguments.positional) > 1:
        element = first
    return join([element, *elements(arguments.positional[1:]), arguments.keywords.get("default", element)])


def new_record(m: Machine, arguments: Arguments) -> Value:
    record = m.state.record({})
    for source in elements(arguments.positional):
        if _is_surely_function(source):
            put(m, record, REST, among_many(m, m.call(source)))  # a defaultdict's factory
        else:
            copy_fields(m, record, source)
    copy_fields(m, record, m.state.record(dict(arguments.keywords)))
    return record


def with_keys(m: Machine, arguments: Arguments) -> Value:
    """`dict.fromkeys`. Keys that are arguments would be lost in a record, so those make it plain data."""
    if arguments.at(1) is None or taint(arguments.at(0)):
        return m.derived("fromkeys", *elements(arguments.positional))
    return m.state.record(dict.fromkeys(keys_of(m, each_of(m, arguments.at(0))), arguments.at(1)))


def assign_fields(m: Machine, arguments: Arguments) -> Value:
    for target in options(arguments.at(0)):
        if isinstance(target, Record):
            update(m, target, Arguments(arguments.positional[1:]))
    return arguments.at(0)


def zipped(m: Machine, arguments: Arguments) -> Value:
    return list_of(m, m.state.new_list(tuple(each_of(m, value) for value in elements(arguments.positional))))
