"""The methods of text, lists, records and patterns that matter to a flow. rules/methods/ gives them their names."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from skilllint.engine import limits
from skilllint.engine.domain.arguments import EACH
from skilllint.engine.domain.automata import symbols
from skilllint.engine.domain.guards import checks_on, numbers, one_of, plain_words
from skilllint.engine.domain.patterns import single_symbols
from skilllint.engine.domain.reshaping import field, trimmed
from skilllint.engine.domain.spelling import concatenated, reworded, texts
from skilllint.engine.domain.values import (
    MAYBE,
    NO_CHECKS,
    REST,
    Api,
    Arguments,
    Item,
    List,
    Native,
    Pattern,
    Text,
    Truth,
    Value,
    elements,
    join,
    many,
    options,
    taint,
)
from skilllint.engine.effects.files import recall, remember
from skilllint.engine.effects.matching import pattern_test, starts_with, syntax_of, with_replaced
from skilllint.engine.effects.paths import joined, parent_of, path_of, resolved
from skilllint.engine.effects.quoting import ESCAPED_FOR_SQL, escaped
from skilllint.engine.effects.scratch import OPENED
from skilllint.engine.interpreter.callbacks import apply, run_callbacks
from skilllint.engine.interpreter.functions import closures_in, listen
from skilllint.engine.interpreter.listeners import meanwhile
from skilllint.engine.interpreter.models import collections
from skilllint.engine.interpreter.models.formatting import formatted, with_separator
from skilllint.engine.interpreter.models.matches import find_all, group
from skilllint.engine.interpreter.models.paths import anchored, lies_in, relative_to
from skilllint.engine.machine.contents import (
    copy_fields,
    disorder,
    each_of,
    extend,
    field_of,
    items_of,
    keys_of,
    list_of,
    one_of_them,
    part_of,
    slice_of,
)
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import ARGUMENT, SCRATCH, SECRET, UNKNOWN, is_known

Method = Callable[[Machine, Any, Arguments], Value]

_NO_ARGUMENTS = Arguments()
_ESCAPED_QUOTES = ("'\\''", """'"'"'""")
_LAST_SLASHES = {f"{slash}{count}$" for slash in ("/", r"\/") for count in ("", "+", "*")}


def _split(m: Machine, text: Value, arguments: Arguments) -> Value:
    given = arguments.at(0)
    separator = given if isinstance(given, str) and given and is_known(given) else None
    is_plain = len(arguments.positional) <= 1 and given is separator and not arguments.keywords
    reshape = field(separator or " \t\n\r") if is_plain and len(separator or " ") == 1 else None
    step = f"split {separator}" if reshape else "split"

    def word(piece: str) -> Item:
        if is_known(piece):
            return piece
        return many(
            m.derived(step, piece, reshape=reshape) if len(piece) == 1 else piece
        )  # the hole may hold more separators

    def split(spelling: str) -> Value:
        if is_plain and 1 != len(spelling) <= limits.SPLIT:
            return m.state.new_list(tuple(map(word, spelling.split(separator))))
        return list_of(m, m.derived(EACH, m.derived(step, spelling, reshape=reshape)))

    return reworded(text, split)


def _lines(m: Machine, text: Value, arguments: Arguments) -> Value:
    """An operand may ask for the line ends to be kept, which makes no difference to a command."""
    return _split(m, reworded(text, lambda spelling: "\n".join(spelling.splitlines())), Arguments(("\n",)))


def _same_but(change: Callable[[str], str]) -> Method:
    """Changing case leaves an argument as good or bad as it was."""

    def method(m: Machine, text: Value, arguments: Arguments) -> Value:
        return reworded(text, change)

    return method


def _trimming(change: Callable[[str, str | None], str]) -> Method:
    """What is trimmed off may be the very thing that a guard of the rest would have refused."""

    def method(m: Machine, text: Value, arguments: Arguments) -> Value:
        given = arguments.at(0)
        if given is None and isinstance(text, str) and text not in m.arguments:
            return change(text, None)
        start = change is not str.rstrip
        reshape = trimmed(symbols(given), start=start) if isinstance(given, str) else trimmed(start=start)

        def trim(option: Value) -> Value:
            is_part = isinstance(option, str) and option in m.arguments and not m.arguments[option].whole
            if is_part:
                return m.derived(f"trim {given} {start}", option, reshape=reshape)
            if start and isinstance(given, str) and "/" in given and str(option).startswith(SCRATCH):
                return UNKNOWN  # no longer a path from the root
            if given is None or (isinstance(given, str) and is_known(given)):
                return (
                    reworded(option, lambda spelling: change(spelling, given))
                    if isinstance(option, (str, Text))
                    else option
                )
            return join([option, m.derived("trim", UNKNOWN, option)])

        return join([trim(option) for option in options(text)])

    return method


def substituted(m: Machine, pattern: Value, replacement: Value, text: Value) -> Value:
    """Removing every character outside a harmless set is as good as a check."""
    if not isinstance(replacement, (str, Text)):
        found = Arguments((Truth(NO_CHECKS, NO_CHECKS, m.derived("group", text)),))
        replacement = join([replacement, UNKNOWN + taint(*_handled(m, replacement, found))])
    if replacement == "" and set(texts(pattern)) <= _LAST_SLASHES and not ARGUMENT.search(taint(text)):
        return reworded(text, lambda address: address.rstrip("/"))  # which keeps its host
    first, *others = texts(pattern)
    old = 0 if others or not is_known(first) else single_symbols(first, syntax_of(m))
    return with_replaced(m, text, old, replacement, "sub " + first)


def _replace(m: Machine, text: Value, arguments: Arguments, *, everywhere: bool = True) -> Value:
    old, new = arguments.at(0), arguments.at(1)
    if new in _ESCAPED_QUOTES and old in ("'", Pattern("'")):  # shell quoting, written by hand
        return reworded(text, partial(escaped, m))
    if isinstance(old, Pattern):
        if old.text in _LAST_SLASHES:
            return substituted(m, old, new, text)
        return substituted(m, old if old.everywhere else UNKNOWN, new, text)
    if not (isinstance(old, str) and old and is_known(old)) or _may_refer_to_match(m, new):
        return substituted(m, UNKNOWN, new, text)

    is_simple = everywhere and len(old) == 1 and len(arguments.positional) == 2

    # A hole may hold a match too, and then fewer of those that we see are replaced.
    limit = arguments.keywords.get("count", arguments.at(2)) if everywhere else 1
    is_sure = all(map(is_known, texts(text)))
    counts = [-1] if limit is None else [limit] if type(limit) is int and is_sure else [0, 1, -1]

    def inside(hole: re.Match[str]) -> str:
        if is_simple and (old, new) == ("'", "''"):
            return m.derived(ESCAPED_FOR_SQL, hole[0])
        return with_replaced(m, hole[0], symbols(old) * is_simple, "" if taint(new) else new, "replace " + old)

    def replace(spelling: str) -> Value:
        if spelling.startswith(SCRATCH) and "/" in old:  # it may change the folder that the hole stands for
            return UNKNOWN + taint(spelling, new)
        changed = ARGUMENT.sub(inside, spelling)
        return join([concatenated(_between(changed.split(old, most), new)) for most in counts])

    return reworded(text, replace)


def _may_refer_to_match(m: Machine, replacement: Value) -> bool:
    marks = m.vocabulary.groups.get("in-replacements", ())
    return isinstance(replacement, str) and any(mark in replacement for mark in marks)


def _between(pieces: list[str], joint: Value) -> list[Value]:
    return [part for piece in pieces for part in (joint, piece)][1:]


def _substring(m: Machine, text: Value, arguments: Arguments) -> Value:
    """Its bounds may come in either order, and none counts from the end."""
    start, stop = (max(bound, 0) if type(bound) is int else bound for bound in (arguments.at(0), arguments.at(1)))
    is_reversed = type(start) is int and type(stop) is int and start > stop
    return slice_of(m, text, stop, start) if is_reversed else slice_of(m, text, start, stop)


def note_written(m: Machine, file: Value, content: Value) -> None:
    """Keep what is written, if it is printed or may be run later."""
    for handle in texts(file):
        path = handle.removeprefix(OPENED)
        if path == "/dev/stdout":
            m.print((content,))
        elif path == "/dev/stderr":
            m.show((content,))
        elif path.startswith(SCRATCH) or taint(content):
            remember(m, path, content, append=True)


def _content(m: Machine, file: Value, arguments: Arguments) -> Value:
    """A stream or a download stands for its own text. Of a file, we know only the taint that was put in it."""

    def read(handle: str) -> Value:
        written = recall(m, handle.removeprefix(OPENED)) if m.files.contents else None
        containers = "" if handle.startswith(OPENED) else "".join(SECRET.findall(handle))
        return m.derived("content", UNKNOWN, containers, taint(written))

    return join([read(each) if isinstance(each, str) and each.startswith(SCRATCH) else each for each in options(file)])


def _starts_with(m: Machine, text: Value, arguments: Arguments) -> Value:
    prefix = arguments.at(0)
    is_list = isinstance(prefix, List)
    return starts_with(m, text, elements(prefix.items) if isinstance(prefix, List) else [prefix], at_once=is_list)


def _format_map(m: Machine, template: Value, arguments: Arguments) -> Value:
    copy_fields(m, named := m.state.record({}), arguments.at(0))
    return formatted(m, template, Arguments((), named.fields()))


def _get_part(m: Machine, data: Value, arguments: Arguments) -> Value:
    found = [part_of(m, data, key) for key in keys_of(m, arguments.at(0))]
    return join([*found, *elements(arguments.positional[1:])])


def _pairs(m: Machine, data: Value, arguments: Arguments) -> Value:
    return list_of(m, m.state.new_list((m.derived("key", data), part_of(m, data, REST))))


def _then(m: Machine, value: Value, arguments: Arguments) -> Value:
    """A promise is held as the value that it gives."""
    awaited, then = m.context.awaited, partial(apply, m, arguments.at(0), value)
    scopes = tuple(closure.scope for closure in closures_in(arguments.at(0), 0))
    result = then() if awaited else meanwhile(m, m.place, scopes, then, once=True)
    return join([result, *_handled(m, arguments.at(1))])


def _catch(m: Machine, value: Value, arguments: Arguments) -> Value:
    m.state.stopped = False
    return join([value, *_handled(m, arguments.at(0))])


def _handled(m: Machine, handler: Value, given: Arguments = _NO_ARGUMENTS) -> list[Value]:
    for function in (each for each in options(handler) if isinstance(each, (Api, Native))):
        run_callbacks(m, "", Arguments((function,)), None, UNKNOWN)
    return [listen(m, closure, given) for closure in closures_in(handler, 0)]


def _itself(m: Machine, receiver: Value, arguments: Arguments) -> Value:
    return receiver


def _matching(*, start: bool, end: bool) -> Method:
    def match(m: Machine, pattern: Value, arguments: Arguments) -> Value:
        is_whole = len(arguments.positional) + len(arguments.keywords) <= 1  # else only a stretch is searched
        subject = arguments.at(0) if is_whole else m.derived("substr", arguments.at(0))
        return pattern_test(m, pattern, subject, start=start, end=end)

    return match


def _match(m: Machine, text: Value, arguments: Arguments) -> Value:
    """A pattern that takes every match gives a list of those, in place of the groups."""
    test = pattern_test(m, arguments.at(0), text)
    is_list = any(isinstance(each, Pattern) and each.everywhere for each in options(arguments.at(0)))
    return Truth(test.true, test.false, group(m, test, 0)) if is_list else test


def limited(pattern: Value, arguments: Arguments, position: int) -> Value:
    """With a count, a replacement may leave some matches in place."""
    return UNKNOWN if arguments.at(position) or arguments.keywords.get("count") else pattern


def _on(m: Machine, stream: Value, arguments: Arguments) -> Value:
    for closure in closures_in(arguments.at(-1), 0):
        listen(m, closure, Arguments(), stream)
    return stream


def _changing(change: Callable[[Machine, Any, Arguments], None]) -> Method:
    def method(m: Machine, receiver: Value, arguments: Arguments) -> Value:
        change(m, receiver, arguments)
        return receiver

    return method


ANY_VALUE: dict[str, Method] = {"then": _then, "catch": _catch, "itself": _itself}
_SEQUENCE: dict[str, Method] = {
    "map": collections.map_each,
    "flat-map": collections.map_flat,
    "visit": collections.visit,
    "filter": collections.filter_each,
    "fold": collections.fold,
    "all": lambda m, source, a: collections.for_all(m, collections.visit(m, source, a)),
    "any": lambda m, source, a: collections.for_any(m, collections.visit(m, source, a)),
    "contains": collections.contains,
    "slice": lambda m, source, a: slice_of(m, source, a.at(0), a.at(1)),
    "skip": lambda m, source, a: slice_of(m, source, a.at(0), None),
}
TEXT: dict[str, Method] = {
    **_SEQUENCE,
    "trim": _trimming(str.strip),
    "trim-start": _trimming(str.lstrip),
    "trim-end": _trimming(str.rstrip),
    "lower": _same_but(str.lower),
    "upper": _same_but(str.upper),
    "itself": _itself,
    "format": formatted,
    "format-map": _format_map,
    "concatenate": lambda m, text, a: concatenated((text, *elements(a.positional))),
    "separate": lambda m, text, a: with_separator(m, text, items_of(m, a.at(0))),
    "split": _split,
    "lines": _lines,
    "between": _substring,
    "replace": _replace,
    "match": _match,
    "is-plain": lambda m, text, _: Truth(checks_on(text, plain_words()), NO_CHECKS),
    "is-number": lambda m, text, _: Truth(checks_on(text, numbers()), NO_CHECKS),
    "replace-first": partial(_replace, everywhere=False),
    "content": _content,
    "resolve": lambda m, path, _: resolved(m, anchored(m, path)),
    "anchor": lambda m, path, _: anchored(m, path),
    "file-address": lambda m, path, _: concatenated(("file://", path)),
    "lies-in": lies_in,
    "relative-to": relative_to,
    "get": _get_part,
    "entries": _pairs,
    "values": lambda m, data, _: list_of(m, part_of(m, data, REST)),
    "keys": lambda m, data, _: list_of(m, m.derived("key", data)),
    "path-below": lambda m, path, a: joined(m, [path, *elements(a.positional)]),
    "path-beside": lambda m, path, a: path_of([parent_of(m, path), a.at(0)]),
    "starts-with": _starts_with,
    "listen": _on,
    "equals": lambda m, text, a: one_of(text, [a.at(0)]),
}
LIST: dict[str, Method] = {
    **_SEQUENCE,
    "append": _changing(lambda m, array, a: extend(m, array, a.positional)),
    "extend": _changing(lambda m, array, a: extend(m, array, items_of(m, a.at(0)))),
    "prepend": _changing(lambda m, array, a: extend(m, array, a.positional, at_start=True)),
    "insert": _changing(collections.insert),
    "remove": _changing(collections.remove),
    "splice": collections.cut,
    "take-last": lambda m, array, a: collections.take(m, array, a.at(0) if a.positional else -1),
    "take-first": lambda m, array, _: collections.take(m, array, 0),
    "element": lambda m, array, _: one_of_them(m, array),
    "step": lambda m, array, _: m.state.record({"value": each_of(m, array), "done": MAYBE}),
    "find": collections.find,
    "position": collections.position_of,
    "concatenate": collections.concat,
    "copy": lambda m, array, _: m.state.new_list(items_of(m, array)),
    "flatten": collections.flattened,
    "subset": lambda m, array, a: collections.is_subset(m, array, a.at(0)),
    "superset": lambda m, array, a: collections.is_subset(m, a.at(0), array),
    "sort": collections.sort,
    "fill": _changing(lambda m, array, a: disorder(m, array, a.at(0))),
    "disturb": _changing(lambda m, array, _: disorder(m, array)),
    "join": lambda m, array, a: with_separator(m, a.at(0) if a.positional else ",", items_of(m, array)),
    "entries": lambda m, array, _: collections.numbered(m, array),
}
RECORD: dict[str, Method] = {
    "get": collections.get,
    "take": collections.take_field,
    "take-entry": collections.take_entry,
    "clear": _changing(collections.clear),
    "set": _changing(collections.set_field),
    "set-default": collections.set_default,
    "update": _changing(collections.update),
    "contains": collections.contains,
    "keys": lambda m, record, _: m.state.new_list(items_of(m, record)),
    "values": lambda m, record, _: list_of(m, field_of(m, record, REST)),
    "entries": collections.entries,
    "copy": lambda m, record, _: m.state.record(record.fields()),
    "visit": lambda m, record, a: apply(m, a.at(0), field_of(m, record, REST), each_of(m, record)),
}
PATTERN: dict[str, Method] = {
    "match-whole": _matching(start=True, end=True),
    "match-start": _matching(start=True, end=False),
    "search": _matching(start=False, end=False),
    "substitute": lambda m, pattern, a: substituted(m, limited(pattern, a, 2), a.at(0), a.at(1)),
    "find-all": lambda m, pattern, a: find_all(m, pattern, a.at(0)),
    "split": lambda m, pattern, a: list_of(m, m.derived("find " + pattern.text, a.at(0))),
}
