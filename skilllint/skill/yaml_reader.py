"""YAML with the position of every key and value, read within limits and past the mistakes that people make.

A mistake is reported and then masked with as many characters as it had. So positions stay true, and one bad line
doesn't cost us the tier on the next.
"""

import re
from typing import Any

import yaml

from skilllint.model.findings import Finding, Severity, Span, Step
from skilllint.model.records import dataclass, field
from skilllint.model.regexes import regex
from skilllint.skill.header import QUOTE_HELP, Header, Keys
from skilllint.skill.limits import MAX_YAML_CHARACTERS, MAX_YAML_DEPTH, MAX_YAML_VALUES
from skilllint.skill.positions import Positions, line_around

_Loader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_CORE_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {_CORE_TAG + name for name in ("null", "bool", "int", "float")}
_MAX_REPAIRS = 20

_CONTROL = regex("[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufeff\ufffe\uffff]")
_TAB_INDENT = regex(r"^ *\t[ \t]*", re.MULTILINE)
# A key whose value starts on its own line, with the deeper lines that continue the value.
_INLINE_ENTRY = regex(
    r"^(?P<indent> *)(?P<item>- )?(?P<key>\w[\w.-]*):[ \t]+(?![|>][-+\d]*[ \t]*$|#|&[\w-]+[ \t]*$)"
    r"(?P<value>\S.*(?:\n+(?P=indent)(?(item)  ) +\S.*)*)",
    re.MULTILINE,
)
_KEY_LINE = regex(r" *(?:(?:- )?[a-z][\w.-]*)?:(?: |$)")
_NOT_PLAIN = regex(r"""\A(?:[][{}'"`&*!|>%@,]|[-?]\s)|:(?:\s|\Z)""")


def read_yaml(text: str, path: str, start: int = 0, end: int | None = None) -> Header:
    """Read `text[start:end]`, which should be a YAML mapping. Whatever is wrong with it becomes `problems`."""
    positions = Positions(path, text[:end])
    if len(positions.text) > MAX_YAML_CHARACTERS:
        return Header(problems=(_invalid(Span(path), f"the YAML is over {MAX_YAML_CHARACTERS:,} characters long"),))
    source = _MaskedText(positions, "\n" * start + text[start:end])
    source.mask_control_characters()
    for _ in range(_MAX_REPAIRS):
        builder = _Builder(source)
        try:
            fields = builder.document()
        except _OverLimit as limit:
            return Header(problems=(*source.problems, _invalid(*limit.args)))
        except yaml.MarkedYAMLError as error:
            source.repair(error)
        else:
            return Header(fields, builder.key_spans, builder.value_spans, 1, (*source.problems, *builder.problems))
    return Header(problems=tuple(source.problems))


def _invalid(span: Span, message: str, help: str = "", trace: tuple[Step, ...] = ()) -> Finding:
    return Finding("invalid-header", Severity.ERROR, span, message, help, trace)


def _is_at_fault(entry: re.Match[str], line: str, starts_here: bool) -> bool:
    """Whether the value itself is to blame, and not a key or an item that is indented too far below it."""
    return bool(_NOT_PLAIN.search(entry["value"])) and (starts_here or not _KEY_LINE.match(line))


class _OverLimit(Exception):
    """Carries a span and a message."""


@dataclass
class _MaskedText:
    """The text as the parser gets it, and what had to be masked in it."""

    positions: Positions
    text: str
    masked_values: dict[int, str] = field(default_factory=dict)  # by offset
    problems: list[Finding] = field(default_factory=list)
    dropped_a_line: bool = False

    def mask_control_characters(self) -> None:
        if not self.text.replace("\n", "").isprintable() and (control := _CONTROL.search(self.text)):
            self._report(*control.span(), f"YAML doesn't allow the character U+{ord(control[0]):04X}", "remove it")
            self.text = _CONTROL.sub(" ", self.text)

    def repair(self, error: Any) -> None:
        unclosed = any(word in (error.context or "") for word in ("quoted", "flow"))
        at = (error.context_mark if unclosed or "scanning" in (error.context or "") else error.problem_mark).index
        start, end = line_around(self.text, min(at, len(self.text.rstrip())))
        entry = next((entry for entry in _INLINE_ENTRY.finditer(self.text) if entry.start() <= at <= entry.end()), None)
        if tabs := _TAB_INDENT.match(self.text, start):
            self._report(*tabs.span(), "YAML doesn't allow a tab as indentation", "indent with spaces")
            self.text = _TAB_INDENT.sub(lambda indent: " " * len(indent[0]), self.text)
        elif entry and _is_at_fault(entry, self.text[start:end], starts_here=entry.start() == start):
            self._mask_value(entry, error.problem, unclosed)
        else:
            if not self.dropped_a_line:  # later errors may only follow from this one
                help = "write `key: value`, with the keys of one level lined up"
                cause = "it has a no-break space" if "\xa0" in self.text[start:end] else error.problem
                self._report(start, end, f"this line is not valid YAML: {cause}", help)
            self.dropped_a_line = True
            self._mask(start, end, " ")

    def _mask_value(self, entry: re.Match[str], problem: str, unclosed: bool) -> None:
        key, value, start = entry["key"], entry["value"].rstrip(), entry.start("value")
        if unclosed:
            message = f"the value of `{key}` is not valid YAML: {problem}"
            help = "close its quote or bracket; inside double quotes, write a backslash as `\\\\`"
        else:
            cause = "holds `: `" if value[0].isalnum() or "mapping values" in problem else f"starts with {value[0]!r}"
            message, help = f"the value of `{key}` {cause}, so it is not valid YAML without quotes", QUOTE_HELP
        self._report(start, start + len(value), message, help)
        self.masked_values[start] = " ".join(value.split())
        self._mask(start, start + len(value), "x")

    def _mask(self, start: int, end: int, filler: str) -> None:
        self.text = self.text[:start] + filler * (end - start) + self.text[end:]

    def _report(self, start: int, end: int, message: str, help: str) -> None:
        self.problems.append(_invalid(self.positions.span(start, end), message, help))


class _Builder:
    """Builds plain values from the parser's events, which lets us count as we go. Keys and dates stay text."""

    def __init__(self, source: _MaskedText) -> None:
        self.key_spans: dict[Keys, Span] = {}
        self.value_spans: dict[Keys, Span] = {}
        self.problems: list[Finding] = []
        self._source = source
        self._parser = _Loader(source.text)
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its weight and its height
        self._weight = 0  # values so far, with aliases expanded
        self._deepest = 0
        self._end = 0  # of the last value

    def document(self) -> dict[str, Any]:
        self._parser.get_event()
        if not isinstance(self._parser.get_event(), yaml.DocumentStartEvent):
            return {}
        fields = self._value(())
        self._parser.get_event()
        if not isinstance(after := self._parser.get_event(), yaml.StreamEndEvent):
            self.problems.append(_invalid(self._span(after), "a second YAML document starts here", "remove the line"))
        if isinstance(fields, dict):
            return fields
        self.problems.append(_invalid(self.value_spans[()], "the YAML is not a mapping", "write `key: value` lines"))
        return {}

    def _value(self, keys: Keys) -> Any:
        event = self._parser.get_event()
        start = event.start_mark.index
        value = self._alias(event, len(keys)) if isinstance(event, yaml.AliasEvent) else self._node(event, keys)
        self.value_spans[keys] = self._source.positions.span(start, max(start, self._end))
        return value

    def _node(self, event: Any, keys: Keys) -> Any:
        if event.tag and not event.tag.startswith(_CORE_TAG):
            raise _mistake(event, f"found the unknown tag {event.tag}")
        weight, deepest, self._deepest = self._weight, self._deepest, 0
        self._count(event, 1, len(keys))
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event)
        else:
            value = self._mapping(keys) if isinstance(event, yaml.MappingStartEvent) else self._sequence(keys)
            closing = self._parser.get_event()
            if event.flow_style:
                self._end = closing.end_mark.index
        if event.anchor:
            self._anchors[event.anchor] = value, self._weight - weight, self._deepest - len(keys)
        self._deepest = max(deepest, self._deepest)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise _mistake(event, f"found the undefined alias *{event.anchor}")
        value, weight, height = self._anchors[event.anchor]
        self._count(event, weight, depth + height)
        self._end = event.end_mark.index
        return value

    def _count(self, event: Any, weight: int, depth: int) -> None:
        self._weight += weight
        self._deepest = max(self._deepest, depth)
        if depth > MAX_YAML_DEPTH:
            raise _OverLimit(self._span(event), f"the YAML is nested more than {MAX_YAML_DEPTH} levels deep")
        if self._weight > MAX_YAML_VALUES:
            raise _OverLimit(self._span(event), f"the YAML has over {MAX_YAML_VALUES:,} values, counting its aliases")

    def _scalar(self, event: Any) -> Any:
        start, end = event.start_mark.index, event.end_mark.index
        self._end = start + len(self._source.text[start:end].rstrip())
        self._weight += len(event.value) // 100  # a long text is as costly to repeat as many short ones
        if start in self._source.masked_values:
            return self._source.masked_values[start]
        tag = event.tag or self._parser.resolve(yaml.ScalarNode, event.value, event.implicit)
        if tag not in _TYPED_TAGS or len(event.value) > 100:
            return event.value
        try:
            return self._parser.construct_object(yaml.ScalarNode(tag, event.value))
        except (ValueError, LookupError):
            return event.value

    def _sequence(self, keys: Keys) -> list[Any]:
        items: list[Any] = []
        while not self._parser.check_event(yaml.SequenceEndEvent):
            self.key_spans[*keys, len(items)] = self._span(self._parser.peek_event())
            items.append(self._value((*keys, len(items))))
        return items

    def _mapping(self, keys: Keys) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not self._parser.check_event(yaml.MappingEndEvent):
            event = self._parser.get_event()
            if not isinstance(event, yaml.ScalarEvent):
                raise _mistake(event, "found a key that is not text")
            key, span = event.value, self._span(event)
            if key in entries:
                first = Step(span.path, self.key_spans[*keys, key].line, "first given here")
                message = f"`{key}` is given twice, and hosts differ in which one they take"
                self.problems.append(_invalid(span, message, "keep the one that you mean", (first,)))
            self.key_spans[*keys, key] = span
            value = self._value((*keys, key))
            if key == "<<":
                for defaults in value if isinstance(value, list) else [value]:
                    merged = {**defaults, **merged} if isinstance(defaults, dict) else merged
            else:
                entries[key] = value
        return merged | entries

    def _span(self, event: Any) -> Span:
        return self._source.positions.span(event.start_mark.index, event.end_mark.index)


def _mistake(event: Any, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
