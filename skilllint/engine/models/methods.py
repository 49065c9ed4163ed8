"""The methods of text, lists, records and patterns that matter to a flow, under their names in every language."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from skilllint.engine.domain.arguments import EACH
from skilllint.engine.domain.guards import HOST_PARTS, checks_on, finds_strays, fixes_host, listed, pattern_test
from skilllint.engine.domain.spelling import joined, reworded, texts
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    REST,
    Arguments,
    Item,
    Items,
    Pattern,
    Record,
    Row,
    Run,
    Test,
    Value,
    either,
    elements,
    many,
    marks,
    options,
)
from skilllint.engine.effects.library import escaped
from skilllint.engine.effects.paths import parent_of, path_of
from skilllint.engine.effects.roles import remember
from skilllint.engine.interpreter.callbacks import apply
from skilllint.engine.interpreter.contents import (
    dropping,
    each_of,
    element_at,
    extend,
    field_of,
    items_of,
    keys_of,
    list_of,
    part_of,
    slice_of,
)
from skilllint.engine.interpreter.functions import call_back, closures_in
from skilllint.engine.interpreter.machine import Machine
from skilllint.engine.models import collections as containers
from skilllint.model.holes import ARGUMENT, CHECKED, NUMBER, SCRATCH, UNKNOWN, is_known

Method = Callable[[Machine, Any, Arguments], Value]

# A file that is open for writing. It was judged when it was opened, so what is written to it later counts as scratch.
OPENED = f"{SCRATCH}/opened:"
WRITING = ("write", "write_text", "write_bytes")

_ESCAPED_QUOTES = ("'\\''", """'"'"'""")
_LONGEST_SPLIT = 2000
_FIELD = re.compile(r"\{\{|\}\}|\{(\w*)[^{}]*\}")
_CONVERSION = re.compile(r"%(?:\((\w+)\))?[-+ #0-9.*]*([a-zA-Z%])")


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
    """`"%s" % given`. With `quote` it is the shell's printf, which also repeats its format and knows `%q`."""

    def convert(field: re.Match[str], position: int) -> Value:
        name, kind = field.groups()
        value = element_at(m, given, 0 if name else position)
        if name:
            value = either([field_of(m, each, name) if isinstance(each, Record) else each for each in options(value)])
        if kind in "dixXofeg" and not isinstance(value, int):
            return NUMBER
        return quote(value) if quote and kind == "q" else value

    def fill(text: str) -> Value:
        parts: list[Value] = []
        done = position = 0
        for field in _CONVERSION.finditer(text):
            parts += (text[done : field.start()], "%" if field[2] == "%" else convert(field, position))
            position += field[2] != "%"
            done = field.end()
        ending = text[done:]
        parts.append(ending)
        if (quote and position) or not is_known(text):  # the values that are left over are used too
            for value in elements(dropping(given, position) if quote else given):
                parts += (" ", quote(value)) if quote and "%q" in text else (value, ending)
        return joined(parts)

    return reworded(template, fill)


def join_items(m: Machine, separator: Value, items: Items) -> Value:
    """The items with the separator between them. An optional part keeps its own separator."""

    def each(items: Items) -> list[Value]:
        return [optional(item) if isinstance(item, Run) else joined((separator, item)) for item in items]

    def optional(run: Run) -> Value:
        return either([joined(each(option)) for option in run.options])

    if items and not isinstance(first := items[0], Run):
        return joined((first, *each(items[1:])))
    return reworded(joined(each(items)), lambda text: text.removeprefix(texts(separator)[0]))


def _join(m: Machine, text: Value, arguments: Arguments) -> Value:
    """Python calls it on the separator. Elsewhere the text stands for a list that we know no more of."""
    return join_items(m, text, items_of(m, arguments.at(0))) if m.front_end.apis == "python" else text


def _split(m: Machine, text: Value, arguments: Arguments) -> Value:
    given = arguments.at(0)
    separator = given if isinstance(given, str) and given else None
    is_plain = len(arguments.positional) <= 1 and given is separator

    def word(piece: str) -> Item:
        if is_known(piece):
            return piece
        return many(m.derived("split", piece) if len(piece) == 1 else piece)  # the hole may hold more separators

    def split(spelling: str) -> Value:
        if is_plain and 1 != len(spelling) <= _LONGEST_SPLIT:
            return m.state.row(tuple(map(word, spelling.split(separator))))
        return list_of(m, m.derived(EACH, m.derived("split", spelling)))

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
    old, new = arguments.at(0), arguments.at(1)
    if new in _ESCAPED_QUOTES and old in ("'", Pattern("'")):  # shell quoting, written by hand
        return reworded(text, partial(escaped, m))
    if isinstance(old, Pattern):
        return substituted(m, old if old.everywhere else UNKNOWN, new, text)
    if not (isinstance(old, str) and old and is_known(old)):
        return substituted(m, UNKNOWN, new, text)

    def replace(spelling: str) -> Value:
        changed = ARGUMENT.sub(lambda hole: m.arguments.child(hole[0], "replace " + old, m.place), spelling)
        return joined([part for piece in changed.split(old) for part in (new, piece)][1:])

    return reworded(text, replace)


def note_written(m: Machine, file: Value, content: Value) -> None:
    """Keep what is written, if it is printed or may be run later."""
    for handle in texts(file):
        path = handle.removeprefix(OPENED)
        if path == "/dev/stdout":
            m.print((content,))
        elif path.startswith(SCRATCH) or marks(content):
            remember(m, path, content, append=True)


def _starts_with(m: Machine, text: Value, arguments: Arguments) -> Value:
    prefix = arguments.at(0)
    if not fixes_host(elements(prefix.items) if isinstance(prefix, Row) else [prefix]):
        return MAYBE
    return Test(checks_on(m.derived(HOST_PARTS[0], text)), NO_CHECKS)


def _get_part(m: Machine, data: Value, arguments: Arguments) -> Value:
    found = [part_of(m, data, key) for key in keys_of(m, arguments.at(0))]
    return either([*found, *elements(arguments.positional[1:])])


def _pairs(m: Machine, data: Value, arguments: Arguments) -> Value:
    return list_of(m, m.state.row((m.derived("key", data), part_of(m, data, REST))))


def _then(m: Machine, value: Value, arguments: Arguments) -> Value:
    """A promise is held as the value that it gives."""
    return either([apply(m, arguments.at(0), value), *_handled(m, arguments.at(1))])


def _catch(m: Machine, value: Value, arguments: Arguments) -> Value:
    m.state.stopped = False
    return either([value, *_handled(m, arguments.at(0))])


def _handled(m: Machine, handler: Value) -> list[Value]:
    return [call_back(m, closure, Arguments()) for closure in closures_in(handler, 0)]


def _itself(m: Machine, receiver: Value, arguments: Arguments) -> Value:
    return receiver


def _matching(*, start: bool, end: bool) -> Method:
    return lambda m, pattern, arguments: pattern_test(pattern, arguments.at(0), start=start, end=end)


def _on(m: Machine, stream: Value, arguments: Arguments) -> Value:
    for closure in closures_in(arguments.at(-1), 0):
        call_back(m, closure, Arguments(), stream)
    return stream


def _changing(change: Callable[[Machine, Any, Arguments], None]) -> Method:
    def method(m: Machine, receiver: Value, arguments: Arguments) -> Value:
        change(m, receiver, arguments)
        return receiver

    return method


ANY_VALUE = _table({"then": _then, "catch finally": _catch, "ConfigureAwait GetAwaiter GetResult": _itself})
# Parsed JSON is held as text, so text has these too.
_SEQUENCE = _table(
    {
        "map Select": containers.map_each,
        "flatMap SelectMany": containers.map_flat,
        "forEach ForEach": containers.visit,
        "filter Where": containers.filter_each,
        "reduce reduceRight": containers.fold,
        "every All": lambda m, source, a: containers.for_all(m, containers.visit(m, source, a)),
        "some Any": lambda m, source, a: containers.for_any(m, containers.visit(m, source, a)),
        "includes has Contains ContainsKey": containers.contains,
        "slice substring": lambda m, source, a: slice_of(m, source, a.at(0), a.at(1)),
        "Skip": lambda m, source, a: slice_of(m, source, a.at(0), None),
    }
)
TEXT = _SEQUENCE | _table(
    {
        "strip trim Trim": _same_but(str.strip),
        "lstrip trimStart TrimStart": _same_but(str.lstrip),
        "rstrip trimEnd TrimEnd": _same_but(str.rstrip),
        "lower casefold toLowerCase ToLower ToLowerInvariant": _same_but(str.lower),
        "upper toUpperCase ToUpper ToUpperInvariant": _same_but(str.upper),
        "read json text toString ToString GetString setEncoding ReadToEnd ReadToEndAsync": _itself,
        "format": formatted,
        "concat": lambda m, text, a: joined((text, *elements(a.positional))),
        "join": _join,
        "split splitlines Split": _split,
        "replace replaceAll Replace": _replace,
        "match": lambda m, text, a: pattern_test(a.at(0), text),
        "isdigit isdecimal isnumeric isalnum isalpha isidentifier": lambda m, text, _: Test(checks_on(text), NO_CHECKS),
        "get pop GetProperty": _get_part,
        "items entries": _pairs,
        "values": lambda m, data, _: list_of(m, part_of(m, data, REST)),
        "keys": lambda m, data, _: list_of(m, m.derived("key", data)),
        "joinpath": lambda m, path, a: path_of([path, *elements(a.positional)]),
        "with_name": lambda m, path, a: path_of([parent_of(m, path), a.at(0)]),
        "startswith startsWith StartsWith": _starts_with,
        "on once": _on,
        "Equals": lambda m, text, a: listed(text, [a.at(0)]),
    }
)
ROW = _SEQUENCE | _table(
    {
        "append push add Add put put_nowait Enqueue Push": _changing(lambda m, row, a: extend(m, row, a.positional)),
        "extend update AddRange": _changing(lambda m, row, a: extend(m, row, items_of(m, a.at(0)))),
        "unshift appendleft": _changing(lambda m, row, a: extend(m, row, a.positional, at_start=True)),
        "insert Insert": _changing(containers.insert),
        "remove Remove": _changing(containers.remove),
        "splice": containers.cut,
        "pop": lambda m, row, a: containers.take(m, row, a.at(0) if a.positional else -1),
        "shift popleft": lambda m, row, _: containers.take(m, row, 0),
        "at get get_nowait ElementAt ElementAtOrDefault": lambda m, row, _: each_of(m, row),
        "find findLast First FirstOrDefault Last": containers.find,
        "indexOf IndexOf": containers.position_of,
        "concat": containers.concat,
        "copy values flat ToArray ToList": lambda m, row, _: m.state.row(items_of(m, row)),
        "sort toSorted reverse": containers.sort,
        "join": lambda m, row, a: join_items(m, a.at(0) if a.positional else ",", items_of(m, row)),
        "entries": lambda m, row, _: containers.numbered(m, row),
    }
)
RECORD = _table(
    {
        "get pop GetValueOrDefault": containers.get,
        "set Add": _changing(containers.set_field),
        "setdefault": containers.set_default,
        "update": _changing(containers.update),
        "has hasOwnProperty ContainsKey": containers.contains,
        "keys": lambda m, record, _: m.state.row(items_of(m, record)),
        "values": lambda m, record, _: list_of(m, field_of(m, record, REST)),
        "items entries": containers.entries,
        "copy": lambda m, record, _: m.state.record({key: record.get(key) for key in record.cells}),
        "forEach": lambda m, record, a: apply(m, a.at(0), field_of(m, record, REST)),
    }
)
PATTERN = _table(
    {
        "fullmatch": _matching(start=True, end=True),
        "match": _matching(start=True, end=False),
        "search test exec IsMatch Match": _matching(start=False, end=False),
        "sub": lambda m, pattern, a: substituted(m, pattern, a.at(0), a.at(1)),
        "findall finditer split": lambda m, pattern, a: list_of(m, m.derived("find " + pattern.text, a.at(0))),
    }
)
