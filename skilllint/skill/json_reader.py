"""JSON with the position of every key and value. The standard parser reads it; the tokens only say where things lie."""

import json

from skilllint.model.findings import Finding, Severity, Span
from skilllint.model.regexes import regex
from skilllint.skill.header import Header, Keys
from skilllint.skill.limits import MAX_YAML_DEPTH
from skilllint.skill.positions import Positions

_TOKEN = regex(r'"(?:[^"\\]|\\.)*+"|[][{},]|[^][{},:"\s]+')


def read_json(path: str, text: str) -> Header:
    """A JSON object, or a list as an object whose keys are its indexes. Whatever is wrong becomes `problems`."""
    positions = Positions(path, text)
    try:
        value = json.loads(text)
        key_spans, value_spans = _spans(positions)
    except json.JSONDecodeError as error:
        return _invalid(positions.span(error.pos, error.pos), f"is not valid JSON: {error.msg}")
    except RecursionError:
        return _invalid(Span(path), f"is nested more than {MAX_YAML_DEPTH} levels deep")
    except ValueError:
        return _invalid(Span(path), "has a number with too many digits")
    if not isinstance(value, dict | list):
        return _invalid(Span(path), "is not a JSON object")
    fields = dict(enumerate(value)) if isinstance(value, list) else value
    return Header(fields, key_spans, value_spans)  # type: ignore[arg-type]


def _invalid(span: Span, fault: str) -> Header:
    return Header(problems=(Finding("invalid-plugin", Severity.ERROR, span, f"{span.path} {fault}", "mend the file"),))


def _spans(positions: Positions) -> tuple[dict[Keys, Span], dict[Keys, Span]]:
    """The text must be valid JSON."""
    key_spans: dict[Keys, Span] = {}
    value_spans: dict[Keys, Span] = {}
    keys: list[str | int] = []
    starts: list[int] = []
    expects_key = False
    for token in _TOKEN.finditer(positions.text):
        if token[0] in "{[":
            if len(keys) >= MAX_YAML_DEPTH:
                raise RecursionError
            expects_key = token[0] == "{"
            keys.append("" if expects_key else 0)
            starts.append(token.start())
        elif token[0] in "}]":
            keys.pop()
            expects_key = False
            value_spans[tuple(keys)] = positions.span(starts.pop(), token.end())
        elif token[0] == ",":
            expects_key = isinstance(keys[-1], str)
            keys[-1] = keys[-1] + 1 if isinstance(keys[-1], int) else ""
        elif expects_key:
            keys[-1], expects_key = json.loads(token[0]), False
            key_spans[tuple(keys)] = positions.span(*token.span())
        else:
            value_spans[tuple(keys)] = positions.span(*token.span())
    return key_spans, value_spans
