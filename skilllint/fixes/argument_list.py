"""Turn a `shell=True` string into an argument list, where the shell does nothing but split it into words."""

import ast
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, combinations, count, islice
from string import Formatter

import libcst as cst
from libcst import matchers as m
from libcst.metadata import Assignment, CodeRange, MetadataWrapper, PositionProvider, Scope, ScopeProvider

from skilllint.model.edits import Edit
from skilllint.model.findings import Span
from skilllint.model.holes import FIRST_ARGUMENT, HOLE, is_known
from skilllint.model.records import NamedTuple
from skilllint.skill.model import SkillFile
from skilllint.skill.positions import Positions

_RUNNERS = {f"subprocess.{name}" for name in ("run", "call", "check_call", "check_output", "Popen")}
_QUOTERS = {"shlex.quote", "pipes.quote"}
_SHELL_TRUE = m.Arg(keyword=m.Name("shell"), value=m.Name("True"))
_MOST_WAYS = 16  # each costs an analysis of the script
_COMMA = re.compile(r"\s*,\s*")

_QUOTED = re.compile(r"""'[^']*'|"[^"$`\\]*\"""")
_BARE = re.compile(r"[\w@%+=:,./ \t-]*")  # no character here means anything to a shell
_PROGRAM = re.compile(r"[\w./+-]+")
_SHELL_ONLY = re.compile(
    r"\.|alias|builtin|case|cd|command|declare|eval|exec|exit|export|for|function|hash|history|if|jobs|let|local|popd"
    r"|pushd|read|readonly|set|shift|shopt|source|time|trap|type|ulimit|umask|unset|until|wait|while"
)


class _Unfit(Exception):
    """The call can't be shown to mean the same without a shell."""


class _Field(NamedTuple):
    """A value that is put into the command."""

    code: str
    is_text: bool = False  # certainly a `str` already
    spec: str = ""  # as in an f-string: ":.1f"
    quoted: bool = False  # it went through `shlex.quote`, which is now left out


class _Script(NamedTuple):
    module: cst.Module
    positions: Positions
    ranges: Mapping[cst.CSTNode, CodeRange]
    scopes: Mapping[cst.CSTNode, Scope | None]
    assigned: Mapping[cst.CSTNode, cst.BaseExpression]  # the value, by the name that an assignment sets

    def start(self, node: cst.CSTNode) -> int:
        return self.positions.offset(self.ranges[node].start.line, self.ranges[node].start.column + 1)

    def end(self, node: cst.CSTNode) -> int:
        return self.positions.offset(self.ranges[node].end.line, self.ranges[node].end.column + 1)

    def calls(self, node: cst.CSTNode, names: set[str]) -> bool:
        scope = self.scopes.get(node)
        if not isinstance(node, cst.Call) or not scope:
            return False
        return any(found.name in names for found in scope.get_qualified_names_for(node.func))

    def assignments(self, name: cst.Name) -> list[Assignment]:
        scope = self.scopes[name]
        return [found for found in scope[name.value] if isinstance(found, Assignment)] if scope else []


def argument_lists(file: SkillFile, span: Span) -> list[tuple[Edit, ...]]:
    """Ways to take the shell out of the call at `span`; none if it needs one.

    In the first each value is one word. In the others, some values are split into words as the shell split them.
    """
    with suppress(_Unfit, cst.ParserSyntaxError, cst.CSTValidationError, SyntaxError, ValueError, RecursionError):
        script = _parse(file)
        offset = script.positions.offset(span.line, span.column)
        for call in script.ranges:  # inner nodes come first
            here = script.start(call) <= offset < script.end(call)
            if here and isinstance(call, cst.Call) and script.calls(call, _RUNNERS):
                return _rewrite(script, call)
    return []


@lru_cache(maxsize=1)
def _parse(file: SkillFile) -> _Script:
    text = file.text
    wrapper = MetadataWrapper(cst.parse_module(text), unsafe_skip_copy=True)
    if wrapper.module.code != text:  # its positions are those of the code that it would write
        raise _Unfit
    ranges = wrapper.resolve(PositionProvider)
    assigned: dict[cst.CSTNode, cst.BaseExpression] = {}
    for node in ranges:
        if isinstance(node, cst.Assign) and len(node.targets) == 1:
            assigned[node.targets[0].target] = node.value
        elif isinstance(node, cst.AugAssign):
            assigned[node.target] = node.value
    return _Script(wrapper.module, Positions(file.path, text), ranges, wrapper.resolve(ScopeProvider), assigned)


def _rewrite(script: _Script, call: cst.Call) -> list[tuple[Edit, ...]]:
    shell = next((index for index, arg in enumerate(call.args) if m.matches(arg, _SHELL_TRUE)), 0)
    keywords = [arg.keyword and arg.keyword.value for arg in call.args]
    if not shell or keywords[0] not in (None, "args") or "executable" in keywords or any(a.star for a in call.args):
        raise _Unfit
    command = _definition(script, call.args[0].value)
    if m.findall(command, m.Comment()):
        raise _Unfit
    fields: list[_Field] = []
    words = _split(_template(script, command, fields), fields)
    quote = "'" if script.module.code_for_node(command).lstrip("(fFrR \n").startswith("'") else '"'
    items = [_expression(word, fields, quote) for word in words]
    lone = [index for index, word in enumerate(words) if HOLE.fullmatch(word) and not _field(word, fields).quoted]
    choices = chain.from_iterable(combinations(lone, size) for size in range(len(lone) + 1))
    lists = (
        ", ".join(f"*{item}.split()" if index in split else item for index, item in enumerate(items))
        for split in islice(choices, _MOST_WAYS)
    )
    first, last = (command.lpar[0], command.rpar[-1]) if command.lpar else (command, command)
    removal = _removal(script, call.args, shell)
    return [(Edit(script.start(first), script.end(last), f"[{listed}]"), removal) for listed in lists]


def _definition(script: _Script, command: cst.BaseExpression) -> cst.BaseExpression:
    """The command itself, or the value of its variable if that is set once and used nowhere else."""
    if not isinstance(command, cst.Name):
        return command
    match script.assignments(command):
        case [only] if len(only.references) == 1 and only.node in script.assigned:
            return script.assigned[only.node]
    raise _Unfit


def _removal(script: _Script, args: Sequence[cst.Arg], index: int) -> Edit:
    """Take an argument out with the comma before it, or, where a comment lies between, with the one after."""
    before, start, end = script.end(args[index - 1]), script.start(args[index]), script.end(args[index])
    if "#" not in script.positions.text[before:start]:
        return Edit(before, end, "")
    after = _COMMA.match(script.positions.text, end)
    return Edit(start, after.end() if after else end, "")


def _template(script: _Script, node: cst.BaseExpression, fields: list[_Field]) -> str:
    """The text that `node` builds, with a hole for each value. The values are added to `fields`."""
    match node:
        case cst.SimpleString():
            return _literal(node.value)
        case cst.ConcatenatedString() | cst.BinaryOperation(operator=cst.Add()):
            return _template(script, node.left, fields) + _template(script, node.right, fields)
        case cst.FormattedString():
            return "".join(_f_string(script, node, fields))
        case cst.BinaryOperation(operator=cst.Modulo(), left=cst.SimpleString() as form):
            values = [item.value for item in node.right.elements] if isinstance(node.right, cst.Tuple) else [node.right]
            if set(re.findall("%.?", _literal(form.value))) - {"%s", "%%"}:
                raise _Unfit
            try:
                return _literal(form.value) % tuple(_hole(script, value, fields) for value in values)
            except TypeError:
                raise _Unfit from None
        case cst.Call(func=cst.Attribute(value=cst.SimpleString() as form, attr=cst.Name(value="format"))):
            return "".join(_format_call(script, _literal(form.value), node.args, fields))
    return _hole(script, node, fields, is_text=True)


def _literal(code: str) -> str:
    value = ast.literal_eval(code)
    if not isinstance(value, str) or not is_known(value):
        raise _Unfit
    return value


def _f_string(script: _Script, node: cst.FormattedString, fields: list[_Field]) -> Iterator[str]:
    for part in node.parts:
        match part:
            case cst.FormattedStringText():
                # The blank keeps a last backslash from escaping the quote.
                text = _literal(f"{node.prefix.replace('f', '')}{node.quote}{part.value} {node.quote}")[:-1]
                yield text.replace("{{", "{").replace("}}", "}")
            case cst.FormattedStringExpression(conversion=None, equal=None):
                spec = "".join(map(script.module.code_for_node, part.format_spec or ()))
                yield _hole(script, part.expression, fields, spec=spec)
            case _:
                raise _Unfit


def _format_call(script: _Script, form: str, args: Sequence[cst.Arg], fields: list[_Field]) -> Iterator[str]:
    values = {arg.keyword.value if arg.keyword else str(index): arg.value for index, arg in enumerate(args)}
    position = count()
    for text, name, spec, conversion in Formatter().parse(form):
        yield text
        if name is not None:
            value = values.get(name or str(next(position)))
            if value is None or conversion or "{" in (spec or "") or any(arg.star for arg in args):
                raise _Unfit
            yield _hole(script, value, fields, spec=spec or "")


def _hole(
    script: _Script, node: cst.BaseExpression, fields: list[_Field], is_text: bool = False, spec: str = ""
) -> str:
    quoted = script.calls(node, _QUOTERS)
    if quoted and isinstance(node, cst.Call) and len(node.args) == 1:
        node = node.args[0].value
    elif _holds_shell_text(script, node, set()):
        raise _Unfit
    if not isinstance(node, cst.Name | cst.Attribute | cst.Subscript | cst.Call):
        raise _Unfit
    fields.append(_Field(script.module.code_for_node(node), is_text or quoted, spec and f":{spec}", quoted))
    return chr(ord(FIRST_ARGUMENT) + len(fields) - 1)


def _holds_shell_text(script: _Script, node: cst.CSTNode, seen: set[cst.CSTNode]) -> bool:
    """Whether the value was made for a shell to read: quoted, or joined from several words."""
    if node in seen:
        return False
    seen.add(node)
    if isinstance(node, cst.Name):
        values = (script.assigned.get(found.node) for found in script.assignments(node))
        return any(value and _holds_shell_text(script, value, seen) for value in values)
    if isinstance(node, cst.SimpleString | cst.FormattedStringText):
        text = node.raw_value if isinstance(node, cst.SimpleString) else node.value
        return bool(re.search(r"[\s'\"*?~$]", text))
    if isinstance(node, cst.Call):  # what other calls are given says little about what they return
        joins = m.matches(node.func, m.Attribute(value=m.SimpleString(), attr=m.Name("join") | m.Name("format")))
        return script.calls(node, {*_QUOTERS, "shlex.join"}) or (joins and _holds_shell_text(script, node.func, seen))
    if isinstance(node, cst.Attribute | cst.Subscript):
        return isinstance(node.value, cst.SimpleString) and _holds_shell_text(script, node.value, seen)
    return any(_holds_shell_text(script, child, seen) for child in node.children)


def _field(hole: str, fields: Sequence[_Field]) -> _Field:
    return fields[ord(hole) - ord(FIRST_ARGUMENT)]


def _split(template: str, fields: Sequence[_Field]) -> list[str]:
    template = template.strip()
    quoted_twice = any(_field(hole, fields).quoted for hole in HOLE.findall("".join(_QUOTED.findall(template))))
    if quoted_twice or not _BARE.fullmatch(HOLE.sub("", _QUOTED.sub("", template))):
        raise _Unfit
    words = shlex.split(template)
    if not words or not _PROGRAM.fullmatch(words[0]) or _SHELL_ONLY.fullmatch(words[0]):
        raise _Unfit
    return words


def _expression(word: str, fields: Sequence[_Field], quote: str) -> str:
    """Python for one word: a literal, a value, or an f-string of both."""
    used = [_field(hole, fields) for hole in HOLE.findall(word)]
    if len(word) == 1 and used and not used[0].spec:
        return used[0].code if used[0].is_text else f"str({used[0].code})"
    # Before Python 3.12 an f-string's fields can hold neither its own quote nor a backslash.
    inside = "".join(field.code + field.spec for field in used)
    free = [mark for mark in (quote, '"', "'") if mark not in inside]
    if not free or re.search(r"[\\\n#]", inside):
        raise _Unfit
    pieces = [_escaped(piece, free[0]) for piece in HOLE.split(word)]
    if not used:
        return free[0] + pieces[0] + free[0]
    form = "{}".join(piece.replace("{", "{{{{").replace("}", "}}}}") for piece in pieces)
    return f"f{free[0]}" + form.format(*(f"{{{field.code}{field.spec}}}" for field in used)) + free[0]


def _escaped(text: str, quote: str) -> str:
    return "".join("\\" + char if char == quote else repr(char)[1:-1] for char in text)
