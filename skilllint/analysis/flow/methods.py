"""The methods of text, lists, records and patterns that matter to a flow, under their names in every language."""

import re
from collections.abc import Callable
from typing import Any

from skilllint.analysis.flow.arguments import EACH
from skilllint.analysis.flow.collections import (
    copy_fields,
    dropping,
    each_of,
    element_at,
    extend,
    field_of,
    items_of,
    keys_of,
    part_of,
    put,
    slice_of,
)
from skilllint.analysis.flow.functions import call_back, closures_in
from skilllint.analysis.flow.guards import checks_on, finds_strays, listed, membership, pattern_test
from skilllint.analysis.flow.machine import Machine
from skilllint.analysis.flow.paths import parent_of, path_of
from skilllint.analysis.flow.spelling import joined, reworded, texts
from skilllint.analysis.flow.state import truth_of
from skilllint.analysis.flow.values import (
    NO_CHECKS,
    REST,
    Api,
    Arguments,
    Items,
    Pattern,
    Record,
    Row,
    Run,
    Test,
    Value,
    either,
    elements,
    item_at,
    many,
    marks,
    options,
)
from skilllint.analysis.text import ARGUMENT, CHECKED, NUMBER, UNKNOWN, is_known

Method = Callable[[Machine, Any, Arguments], Value]

_FIELD = re.compile(r"\{\{|\}\}|\{(\w*)[^{}]*\}")
_CONVERSION = re.compile(r"%(?:\((\w+)\))?[-+ #0-9.*]*([a-zA-Z%])")


def _at(arguments: Arguments, position: int) -> Value:
    return item_at(arguments.positional, position)


def _table(methods: dict[str, Method]) -> dict[str, Method]:
    return {name: method for names, method in methods.items() for name in names.split()}


def formatted(m: Machine, template: Value, arguments: Arguments) -> Value:
    """`"{} {name}".format(...)`."""

    def fill(text: str) -> Value:
        parts: list[Value] = []
        done = unnumbered = 0
        for field in _FIELD.finditer(text):
            name = field[1]
            if name is None:
                value: Value = field[0][0]
            elif name and not name.isdigit():
                value = arguments.keywords.get(name, arguments.keywords.get(REST, UNKNOWN))
            else:
                value = element_at(m, arguments.positional, int(name or unnumbered))
                unnumbered += 1
            parts += (text[done : field.start()], value)
            done = field.end()
        unseen = "" if is_known(text) else marks(*arguments.positional, *arguments.keywords.values())
        return joined((*parts, text[done:], unseen))

    return reworded(template, fill)


def printf(m: Machine, template: Value, given: Items, quote: Callable[[Value], Value] | None = None) -> Value:
    """`"%s" % given`, and the shell's printf, which also repeats its format and knows `%q`."""

    def fill(text: str) -> Value:
        parts: list[Value] = []
        done = position = 0
        for field in _CONVERSION.finditer(text):
            value = element_at(m, given, 0 if field[1] else position) if field[2] != "%" else "%"
            position += field[2] != "%"
            if field[1]:
                value = either([field_of(m, o, field[1]) if isinstance(o, Record) else o for o in options(value)])
            if field[2] in "dixXofeg":
                value = value if isinstance(value, int) else NUMBER
            parts += (text[done : field.start()], quote(value) if quote and field[2] == "q" else value)
            done = field.end()
        rest = dropping(given, position) if quote and position else () if is_known(text) else given
        again = joined((" ", *map(quote, elements(rest)))) if quote and "%q" in text and rest else None
        more = [again] if again else [part for value in elements(rest) for part in (value, text[done:])]
        return joined((*parts, text[done:], *more))

    return reworded(template, fill)


def join_items(m: Machine, separator: Value, items: Items) -> Value:
    """The items with the separator between them. An optional part keeps its own separator."""

    def each(items: Items) -> list[Value]:
        return [
            either([joined(each(option)) for option in i.options]) if isinstance(i, Run) else joined((separator, i))
            for i in items
        ]

    if items and not isinstance(first := items[0], Run):
        return joined((first, *each(items[1:])))
    return reworded(joined(each(items)), lambda text: text.removeprefix(texts(separator)[0]))


def _split(m: Machine, text: Value, arguments: Arguments) -> Value:
    separator = _at(arguments, 0)
    exact = len(arguments.positional) <= 1 and (separator is None or (isinstance(separator, str) and separator))

    def split(spelling: str) -> Value:
        if not exact or len(spelling) == 1 or len(spelling) > 2000:
            return m.state.row((many(m.derived(EACH, m.derived("split", spelling))),))
        words = spelling.split(separator)
        return m.state.row(
            tuple(
                word if is_known(word) else many(m.derived("split", word) if len(word) == 1 else word) for word in words
            )
        )

    return reworded(text, split)


def _same_but(change: Callable[[str], str]) -> Method:
    """Trimming and changing case leave an argument as good or bad as it was."""

    def method(m: Machine, text: Value, arguments: Arguments) -> Value:
        return change(text) if isinstance(text, str) and not arguments.positional else text

    return method


def substituted(m: Machine, pattern: Value, replacement: Value, text: Value) -> Value:
    """Removing every character outside a harmless set is as good as a check."""
    for closure in closures_in(replacement, 0):
        call_back(m, closure, Arguments((Test(NO_CHECKS, NO_CHECKS, m.derived("group", text)),)))
    if all(map(finds_strays, texts(pattern))) and not marks(replacement):
        return CHECKED
    return m.derived("sub " + texts(pattern)[0], text, replacement)


def _replace(m: Machine, text: Value, arguments: Arguments) -> Value:
    old, new = _at(arguments, 0), _at(arguments, 1)
    if isinstance(old, Pattern):
        return substituted(m, old if old.everywhere else UNKNOWN, new, text)
    if not (isinstance(old, str) and old and is_known(old)):
        return substituted(m, UNKNOWN, new, text)

    def replace(spelling: str) -> Value:
        changed = ARGUMENT.sub(lambda hole: m.arguments.child(hole[0], "replace " + old, m.place), spelling)
        return joined([part for piece in changed.split(old) for part in (new, piece)][1:])

    return reworded(text, replace)


def _get_part(m: Machine, data: Value, arguments: Arguments) -> Value:
    return either(
        [*(part_of(m, data, key) for key in keys_of(m, _at(arguments, 0))), *elements(arguments.positional[1:])]
    )


def _pairs(m: Machine, data: Value, arguments: Arguments) -> Value:
    return m.state.row((many(m.state.row((m.derived("key", data), part_of(m, data, REST)))),))


def _on(m: Machine, stream: Value, arguments: Arguments) -> Value:
    for closure in closures_in(_at(arguments, -1), 0):
        call_back(m, closure, Arguments(), stream)
    return stream


def _then(m: Machine, value: Value, arguments: Arguments) -> Value:
    results = [m.each((True, False), lambda called: m.call(_at(arguments, 0), value) if called else None)]
    return either([*results, *(call_back(m, closure, Arguments()) for closure in closures_in(_at(arguments, 1), 0))])


def _catch(m: Machine, value: Value, arguments: Arguments) -> Value:
    m.state.stopped = False
    return either([value, *(call_back(m, closure, Arguments()) for closure in closures_in(_at(arguments, 0), 0))])


def _visit(m: Machine, source: Value, arguments: Arguments) -> Value:
    """What a function gives for any one element."""
    element, function = each_of(m, source), _at(arguments, 0)
    if isinstance(function, Api):
        return m.call(function, element)
    return either([call_back(m, closure, Arguments((element, NUMBER))) for closure in closures_in(function, 0)])


def _filter(m: Machine, source: Value, arguments: Arguments) -> Value:
    passed = truth_of(_visit(m, source, arguments)).true or NO_CHECKS
    return m.state.row((many(m.state.settled(each_of(m, source), passed)),))


def _reduce(m: Machine, source: Value, arguments: Arguments) -> Value:
    given = Arguments((_at(arguments, 1) or UNKNOWN, each_of(m, source)))
    return either([call_back(m, closure, given) for closure in closures_in(_at(arguments, 0), 0)] or [UNKNOWN])


def _contains(m: Machine, container: Value, arguments: Arguments) -> Value:
    return membership(_at(arguments, 0), container)


def _take(position: int) -> Method:
    def take(m: Machine, row: Row, arguments: Arguments) -> Value:
        index = _at(arguments, 0)
        where = index if isinstance(index, int) else position
        value = element_at(m, items_of(m, row), where)
        if where == 0:
            m.state.set(row, Run((dropping(row.items, 1),)))
        return UNKNOWN if value is None else value

    return take


def _changing(change: Callable[[Machine, Any, Arguments], None]) -> Method:
    def method(m: Machine, receiver: Value, arguments: Arguments) -> Value:
        change(m, receiver, arguments)
        return receiver

    return method


def _insert(m: Machine, row: Row, arguments: Arguments) -> None:
    index, items = _at(arguments, 0), row.items
    if isinstance(index, int) and not any(isinstance(item, Run) for item in items[:index]):
        m.state.set(row, Run(((*items[:index], _at(arguments, 1), *items[index:]),)))
    else:
        extend(m, row, (_at(arguments, 1),))


def _concat(m: Machine, row: Row, arguments: Arguments) -> Value:
    more = [items_of(m, item) if isinstance(item, Row) else (item,) for item in arguments.positional]
    return m.state.row((*items_of(m, row), *(item for items in more for item in items)))


def _get(m: Machine, record: Record, arguments: Arguments) -> Value:
    found = [field_of(m, record, key) for key in keys_of(m, _at(arguments, 0))]
    present = [option for value in found for option in options(value) if option is not None]
    rest = [part_of(m, option, texts(_at(arguments, 0))[0]) if option in m.arguments else option for option in present]
    return either([*rest, _at(arguments, 1)])


def _set(m: Machine, record: Record, arguments: Arguments, *, surely: bool = True) -> None:
    keys = keys_of(m, _at(arguments, 0))
    for key in keys:
        put(m, record, key, _at(arguments, 1), surely=surely and len(keys) == 1)


def _set_default(m: Machine, record: Record, arguments: Arguments) -> Value:
    _set(m, record, arguments, surely=False)
    return _get(m, record, arguments)


def _update(m: Machine, record: Record, arguments: Arguments) -> None:
    for source in (*elements(arguments.positional), m.state.record(dict(arguments.keywords))):
        copy_fields(m, record, source)


def _entries(m: Machine, record: Record, arguments: Arguments) -> Value:
    pairs = [m.state.row((UNKNOWN if key == REST else key, record.get(key))) for key in record.cells]
    return m.state.row((many(either(pairs)),) if pairs else ())


def _matching(*, start: bool, end: bool) -> Method:
    return lambda m, pattern, arguments: pattern_test(pattern, _at(arguments, 0), start=start, end=end)


def _found(m: Machine, pattern: Pattern, arguments: Arguments) -> Value:
    return m.state.row((many(m.derived("find " + pattern.text, _at(arguments, 0))),))


ANY_VALUE = _table({"then": _then, "catch finally": _catch, "ConfigureAwait GetAwaiter GetResult": lambda m, v, _: v})
_SEQUENCE = _table(
    {
        "map flatMap Select SelectMany": lambda m, source, a: m.state.row((many(_visit(m, source, a)),)),
        "forEach ForEach": _visit,
        "filter Where": _filter,
        "reduce reduceRight": _reduce,
        "every All": lambda m, s, a: Test(m.arguments.of_all(truth_of(_visit(m, s, a)).true or {}), NO_CHECKS),
        "some Any": lambda m, s, a: Test(truth_of(_visit(m, s, a)).true or {}, NO_CHECKS),
        "includes has Contains ContainsKey": _contains,
        "slice substring": lambda m, source, a: slice_of(m, source, _at(a, 0), _at(a, 1)),
        "Skip": lambda m, source, a: slice_of(m, source, _at(a, 0), None),
    }
)
TEXT = _SEQUENCE | _table(
    {
        "strip trim Trim": _same_but(str.strip),
        "lstrip trimStart TrimStart": _same_but(str.lstrip),
        "rstrip trimEnd TrimEnd": _same_but(str.rstrip),
        "lower casefold toLowerCase ToLower ToLowerInvariant": _same_but(str.lower),
        "upper toUpperCase ToUpper ToUpperInvariant": _same_but(str.upper),
        "read json text toString ToString GetString setEncoding": lambda m, text, _: text,
        "ReadToEnd ReadToEndAsync": lambda m, text, _: text,
        "format": formatted,
        "join": lambda m, text, a: (
            join_items(m, text, items_of(m, _at(a, 0))) if m.front_end.apis == "python" else text
        ),
        "split splitlines Split": _split,
        "replace replaceAll Replace": _replace,
        "match": lambda m, text, a: pattern_test(_at(a, 0), text),
        "isdigit isdecimal isnumeric isalnum isalpha isidentifier": lambda m, text, _: Test(checks_on(text), NO_CHECKS),
        "get pop GetProperty": _get_part,
        "items entries": _pairs,
        "values": lambda m, data, _: m.state.row((many(part_of(m, data, REST)),)),
        "keys": lambda m, data, _: m.state.row((many(m.derived("key", data)),)),
        "joinpath": lambda m, path, a: path_of([path, *elements(a.positional)]),
        "with_name": lambda m, path, a: path_of([parent_of(m, path), _at(a, 0)]),
        "on once": _on,
        "Equals": lambda m, text, a: listed(text, [_at(a, 0)]),
    }
)
ROW = _SEQUENCE | _table(
    {
        "append push add Add": _changing(lambda m, row, a: extend(m, row, a.positional)),
        "extend update AddRange": _changing(lambda m, row, a: extend(m, row, items_of(m, _at(a, 0)))),
        "unshift appendleft": _changing(lambda m, row, a: extend(m, row, a.positional, at_start=True)),
        "insert Insert": _changing(_insert),
        "splice": _changing(lambda m, row, a: extend(m, row, a.positional[2:])),
        "pop": _take(-1),
        "shift popleft": _take(0),
        "at ElementAt ElementAtOrDefault": lambda m, row, a: each_of(m, row),
        "find findLast First FirstOrDefault Last": lambda m, row, a: each_of(m, _filter(m, row, a)),
        "concat": _concat,
        "copy values flat ToArray ToList toSorted": lambda m, row, _: m.state.row(items_of(m, row)),
        "sort reverse": lambda m, row, _: row,
        "join": lambda m, row, a: join_items(m, _at(a, 0) if a.positional else ",", items_of(m, row)),
        "entries": lambda m, row, _: m.state.row((many(m.state.row((NUMBER, each_of(m, row)))),)),
    }
)
RECORD = _table(
    {
        "get pop GetValueOrDefault": _get,
        "set Add": _changing(_set),
        "setdefault": _set_default,
        "update": _changing(_update),
        "has hasOwnProperty ContainsKey": _contains,
        "keys": lambda m, record, _: m.state.row(items_of(m, record)),
        "values": lambda m, record, _: m.state.row((many(field_of(m, record, REST)),)),
        "items entries": _entries,
        "copy": lambda m, record, _: m.state.record({key: record.get(key) for key in record.cells}),
        "forEach": lambda m, record, a: _visit(m, m.state.row((field_of(m, record, REST),)), a),
    }
)
PATTERN = _table(
    {
        "fullmatch": _matching(start=True, end=True),
        "match": _matching(start=True, end=False),
        "search test exec IsMatch Match": _matching(start=False, end=False),
        "sub": lambda m, pattern, a: substituted(m, pattern, _at(a, 0), _at(a, 1)),
        "findall finditer split": _found,
    }
)
