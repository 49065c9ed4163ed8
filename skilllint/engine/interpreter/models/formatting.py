"""Text that is made from a template, or from a list."""

import re
from collections.abc import Callable, Mapping

from skilllint.engine import limits
from skilllint.engine.domain.lists import weight
from skilllint.engine.domain.spelling import concatenated, is_option, reworded, texts
from skilllint.engine.domain.values import (
    REST,
    Arguments,
    Items,
    Record,
    Stretch,
    Value,
    elements,
    join,
    options,
    taint,
)
from skilllint.engine.machine.contents import dropping, element_at, field_of, is_exact
from skilllint.engine.machine.machine import Machine
from skilllint.model.holes import NUMBER, UNKNOWN, is_known
from skilllint.model.regexes import regex

_FIELD = regex(r"\{\{|\}\}|\{(\w*)[^{}]*\}")
_CONVERSION = regex(r"%(?:\((\w+)\))?[-+ #0-9.*]*([a-zA-Z%])")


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
        unseen = "" if is_known(text) else taint(*arguments.positional, *arguments.keywords.values())
        return concatenated((*parts, text[done:], unseen))

    return reworded(template, fill)


def printf(
    m: Machine, template: Value, given: Items, own: Mapping[str, Callable[[Value], Value]] | None = None
) -> Value:
    """`"%s" % given`. With conversions of its `own`, such as `%q`, it is the shell's, which repeats its format."""

    def convert(field: re.Match[str], position: int) -> Value:
        name, kind = field.groups()
        value = element_at(m, given, 0 if name else position)
        if name:
            value = join([field_of(m, each, name) if isinstance(each, Record) else each for each in options(value)])
        if kind in "dixXofeg" and not isinstance(value, int):
            return NUMBER
        if kind == "c" and type(value) is int and 0 <= value < 128:
            return chr(value)
        if kind == "c" or (kind == "s" and (precision := field[0][:-1].partition(".")[2]).isdecimal()):
            most = 1 if kind == "c" else int(precision[:6])
            return reworded(value, lambda text: text[:most] if is_known(text) else text)
        return own[kind](value) if own and kind in own else value

    def fill(text: str) -> Value:
        parts: list[Value] = []
        done = position = 0
        for field in _CONVERSION.finditer(text):
            parts += (text[done : field.start()], "%" if field[2] == "%" else convert(field, position))
            position += field[2] != "%"
            done = field.end()
        ending = text[done:]
        parts.append(ending)
        if (own and position) or not is_known(text):  # the values that are left over are used too
            for value in elements(dropping(given, position) if own else given):
                parts += (" ", own["q"](value)) if own and "%q" in text else (value, ending)
        return concatenated(parts)

    return reworded(template, fill)


def with_separator(m: Machine, separator: Value, items: Items) -> Value:
    """The items with the separator between them. An optional part keeps its own separator."""
    if weight(items) > limits.JOINED_ITEMS and not is_exact(items):  # a report, and no command line
        m.found.joined.update(carried := taint(*items, separator))
        return UNKNOWN + carried
    if items and not isinstance(first := items[0], Stretch):
        return concatenated((first, *_each_after(m, separator, items[1:])))
    whole = concatenated(_each_after(m, separator, items))
    return reworded(whole, lambda text: text.removeprefix(texts(separator)[0]))


def _each_after(m: Machine, separator: Value, items: Items) -> list[Value]:
    parts: list[Value] = []
    for item in items:
        if not isinstance(item, Stretch):
            parts.append(concatenated((separator, item)))
            continue
        if item.repeats:
            m.found.joined.update(taint(item))
        forms = [concatenated(_each_after(m, separator, option)) for option in item.options]
        may_lack = item.repeats and any(is_option(each) for word in elements((item,)) for each in options(word))
        parts.append(join([*forms, ""] if may_lack else forms))
    return parts
