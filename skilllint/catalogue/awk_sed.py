"""Finds the files that an awk or sed program writes and the commands that it runs.

A Use with the role `code` stands for something that is run but can't be read here.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from skilllint.catalogue.match import Use
from skilllint.model.holes import HOLE, UNKNOWN
from skilllint.model.regexes import regex

_UNREADABLE = Use("code", UNKNOWN)

_BRACKETS = r"\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,200}+\]"
_SED_ADDRESS = regex(rf"(?:[\s;{{}}!,~+$\dIM]|{HOLE.pattern})*")
_SED_TO_LINE_END = regex(r"[^\n]*")
_SED_TEXT = regex(r"(?:\\.|[^\n])*+", re.DOTALL)
_SED_LABEL = regex(r"[^;\n]*")
_SED_FLAGS = regex(rf"(?:[gpiImMe\d ]|{HOLE.pattern})*")

_AWK_REGEX = regex(rf"/(?:\\.|{_BRACKETS}|[^/\n])*+/")
_AWK_TOKEN = regex(r'"(?:\\.|[^"\\])*+"|#[^\n]*|\\\n|[\w.]+|>>|>=|\|\||\|&|&&|\+\+|--|[^ \t\r]', re.DOTALL)
_AWK_SOCKET = regex(r'"/inet[46]?/\w+/[^/]*/([^/"]+)')  # a file that gawk opens as a connection
_AWK_KEYWORDS_BEFORE_VALUE = ("print", "printf", "return", "case", "else", "do")
_AWK_STATEMENT_ENDS = (";", "\n", "}", "{")


def sed_uses(program: str) -> Iterator[Use]:
    if HOLE.fullmatch(program):
        yield _UNREADABLE
    at = 0
    while (at := _skip(_SED_ADDRESS, program, at)) < len(program):
        command, at = program[at], at + 1
        if command == "/":
            at = _past_delimiter(program, at, "/", is_pattern=True)
        elif command == "\\":
            at = _past_delimiter(program, at + 1, program[at : at + 1], is_pattern=True)
        elif command in "sy":
            delimiter = program[at : at + 1]
            at = _past_delimiter(program, at + 1, delimiter, is_pattern=command == "s")
            flags = _past_delimiter(program, at, delimiter, is_pattern=False)
            at = _skip(_SED_FLAGS, program, flags)  # a `w` flag is then read as the `w` command
            if "e" in program[flags:at]:
                yield _UNREADABLE
        elif command in "wWerR#":
            start, at = at, _skip(_SED_TO_LINE_END, program, at)
            rest = program[start:at].strip()
            if command in "wW" and rest:
                yield Use("output", rest)
            elif command == "e":
                yield Use("shell", rest) if rest else _UNREADABLE
        elif command in "aic":
            at = _skip(_SED_TEXT, program, at)
        elif command in ":btTv":
            at = _skip(_SED_LABEL, program, at)
        elif command not in "=dDFgGhHlnNpPqQxz":
            yield _UNREADABLE
            return


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return max(found.end(), at) if found else at


def _past_delimiter(program: str, at: int, delimiter: str, is_pattern: bool) -> int:
    brackets = f"{_BRACKETS}|" if is_pattern else ""
    return _skip(re.compile(rf"(?s)(?:\\.|{brackets}(?!{re.escape(delimiter)}).)*+.?"), program, at)


def awk_uses(program: str) -> Iterator[Use]:
    tokens = list(_awk_tokens(program))
    if HOLE.fullmatch(program):
        yield _UNREADABLE
    statement = depth = 0  # where the statement starts, and how many brackets are open in it
    printing = False
    for at, token in enumerate(tokens):
        following = tokens[at + 1 : at + 2]
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if token in _AWK_STATEMENT_ENDS:
            statement, printing = at + 1, False
        elif token in ("print", "printf"):
            printing, depth = True, 0
        elif token == "system" and following == ["("]:
            yield _awk_command(_awk_expression(tokens, at + 2))
        elif token in ("|", "|&") and following == ["getline"]:
            yield _awk_command(_awk_expression_before(tokens[statement:at]))
        elif token in ("|", "|&"):
            yield _awk_command(_awk_expression(tokens, at + 1))
        elif token in (">", ">>") and printing and depth == 0:
            yield Use("output", _awk_text(_awk_expression(tokens, at + 1)))
        elif socket := _AWK_SOCKET.match(token):
            yield Use("host", socket[1])
        elif token == "@" and following != ["namespace"]:  # @load, @include, or a call by name
            yield _UNREADABLE


@lru_cache(maxsize=64)
def awk_reads_input(program: str) -> bool:
    """A program that has only BEGIN blocks reads nothing, unless it calls `getline` or a command that may read."""
    depth, previous = 0, ""
    for token in _awk_tokens(program):
        if token in ("getline", "system", "|", "|&", "@"):
            return True
        if depth == 0 and token not in ("BEGIN", ";", "\n") and (previous, token) != ("BEGIN", "{"):
            return True
        depth, previous = depth + (token == "{") - (token == "}"), token
    return False


def _awk_tokens(program: str) -> Iterator[str]:
    at, previous = 0, "\n"
    while found := _AWK_TOKEN.search(program, at):
        after_value = (
            previous[-1].isalnum() or previous[-1] in '_.)]"' or previous in ("++", "--") or HOLE.match(previous)
        )
        if found[0] == "/" and (not after_value or previous in _AWK_KEYWORDS_BEFORE_VALUE):
            found = _AWK_REGEX.match(program, found.start()) or found
        at, token = found.end(), found[0]
        continues = token == "\\\n" or (token == "\n" and previous in (",", "&&", "||"))
        if not continues and not token.startswith("#"):
            previous = token
            yield token


def _awk_expression(tokens: Sequence[str], start: int) -> Sequence[str]:
    depth = 0
    for at in range(start, len(tokens)):
        depth += (tokens[at] == "(") - (tokens[at] == ")")
        if depth < 0 or tokens[at] in _AWK_STATEMENT_ENDS:
            return tokens[start:at]
    return tokens[start:]


def _awk_expression_before(tokens: Sequence[str]) -> Sequence[str]:
    depth = 0
    for at in reversed(range(len(tokens))):
        depth += (tokens[at] == ")") - (tokens[at] == "(")
        if depth < 0 or (depth == 0 and tokens[at] in ("=", "&&", "||")):
            return tokens[at + 1 :]
    return tokens


def _awk_text(tokens: Sequence[str]) -> str:
    """The value of strings and other things written side by side."""
    parts = [_awk_part(token) for token in tokens if token not in ("(", ")")]
    return re.sub(f"{UNKNOWN}+", UNKNOWN, "".join(parts or [UNKNOWN]))


def _awk_part(token: str) -> str:
    if len(token) > 1 and token.startswith('"'):
        return re.sub(r"\\(.)", lambda escape: {"n": "\n", "t": "\t"}.get(escape[1], escape[1]), token[1:-1])
    return token if HOLE.match(token) else UNKNOWN


def _awk_command(tokens: Sequence[str]) -> Use:
    return Use("shell", _awk_text(tokens))
