"""Gets valid bash past the places where the grammar misreads it.

The parser is given a copy with some bytes masked. Nothing moves, and text is always read from the original.
A pattern that every script is searched for starts with a literal and looks behind it afterwards, which is far quicker.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

from skilllint.languages.shell.brackets import mask_backticks, mask_double_subshells
from skilllint.languages.shell.grammar import parse_bash
from skilllint.languages.shell.heredocs import HeredocText, heredocs_in, lift_out, mask_false_ends
from skilllint.languages.shell.repair_lines import with_lines_apart
from skilllint.languages.shell.repair_words import with_words_mended
from skilllint.model.regexes import regex

_Mask = Callable[[bytes], bytes]


def _mask(pattern: bytes, filler: bytes, only: bytes = rb".") -> _Mask:
    """Overwrites the pattern's first group, or `only` some characters of it."""

    def overwrite(found: re.Match[bytes]) -> bytes:
        start, end = (position - found.start() for position in found.span(1))
        return found[0][:start] + re.sub(only, filler, found[1]) + found[0][end:]

    return lambda data: re.sub(pattern, overwrite, data)


_COMMAND_START = rb"(?:^|[;&|(!]|\b(?:if|elif|while|until|then|do|else))[ \t]*"
_COMPOUND = rb"(?=[ \t]+(?:(?:\{|for|while|until|if|case)\s|\(\())"
_IN_BRACES = rb"(?:\\.|\$\{[^{}\n]*\}|[^}\\\n]){0,300}+"
_IN_PARENTHESES = rb"(?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*"

# These get a wrong tree and no error. `lower.py` looks for the `!` again.
_PREFIXED = [regex(word + rb"[- \w]{0,40}" + _COMPOUND) for word in (b"time", b"coproc", b"!")]
_PREFIX_MASK = _mask(rb"(?m)" + _COMMAND_START + rb"(time(?: -p)?|coproc(?: \w+)?|!)" + _COMPOUND, b" ")
_DOUBLE_NEGATION = _mask(rb"(?m)" + _COMMAND_START + rb"((?:![ \t]+![ \t]+)+)", b" ")
_FALSE_COMMENT = regex(rb"""#(?<=["'}]#)""")  # "$a"#
_FALSE_BLANKS = bytes.maketrans(b"\r\v\f", b"___")  # to the shell these are letters, so no comment starts after one
_ESCAPED_BLANK = _mask(rb"(?<!\\)(?:\\\\)*\\[ \t](#)", b"_")  # a\ #
_FALSE_ESCAPE = _mask(rb"[^\\]((?:\\\\)+)'", b"_")  # $'\\'
_FALSE_OPERATOR = regex(rb"[ \t\n](?:==|=~)(?![\w=])")  # echo == a ==
_ECHOED = regex(rb"\becho[ =\w]*$")

# The pattern of a test, if it has a quote in brackets and runs nothing. `lower_patterns.py` reads its quotes again.
_QUOTE_IN_BRACKETS = (
    rb"""\[\[[ \t](?:(?!\s\]\])[^\n]){1,300}?[ \t](?:=~|[=!]?=)[ \t]+(?=\S{0,300}?\[[^]\s]{0,40}["'])"""
    rb"""((?:\\.|"(?:(?!\$\()[^"`\\\n])*"|'[^'`\n]*'|(?!\$\()[^\s"'`\\;&<>])++)(?=[ \t]+(?:\]\]|&&|\|\|))"""
)

# Tried in turn for as long as there is an error, the commonest first.
_MASKS = (
    mask_double_subshells,
    _mask(rb"\(\((" + _IN_PARENTHESES + rb")\)\)", b"0", rb"[^;]"),  # $((10#$x))
    _mask(rb"\$\{\w+(?:\[[^]\n]*\])?(?::(?![-=+?])|[#%/])(" + _IN_BRACES + rb")\}", b"0"),  # ${s:$i:1}
    _mask(rb"(<>)(?=\s*[\w/\"$])", b">"),  # 3<>/dev/tcp/...
    _mask(rb"<(<<)(?!<)", b" "),  # a here-string after another redirect
    _mask(rb"\$\{\w+:?[-=+?]((?:\\[^\n\"]|\$\w|[^}\\\n$`])*)\}", b"_", rb"[;&|<>(){}\\]"),  # ${a:-b;c}
    _mask(rb"\$\{\w+:?\?((?:\$\w|[^}\n$`])*)\}", b"_"),  # ${a:?it's needed}
    _mask(rb"\$\{(\([^}\n$`]*)\}", b"_"),  # zsh's ${(%):-%x}, which bash reads too
    _mask(rb"[\w:](\$)(?=[\s;|&)\\/])", b"_"),  # a$|cat
    _mask(rb"(?m)" + _COMMAND_START + rb"(\[)(?!\[)", b"_"),  # `[` is then read as any other command
    _mask(rb"[\s=/]([?*+@!]\([^()\s$`]*\))", b"_"),  # @(a|b)
    _mask(rb"(?<!\$)(\{[\w/.-]*(?:,|\.\.)[\w/.,-]*\})", b"_"),  # {a..z}
    _mask(rb"(\[[^][\s$`]*\\[^][\s$`]*\])", b"_"),  # [\<\>]
    _mask(rb"(?:[;&] *(?:\}|fi|done|esac)|\)|\]\]|\bfor \w+)( )(?=(?:then|do|fi|done|esac)\b)", b";"),  # fi done
    _mask(rb"(?m)" + _COMMAND_START + rb"(for|select) \w+(?: in\b[^;\n]*)?[;\n]\s*\{\s", b"_"),  # for a in b; { c; }
    lambda data: re.sub(rb"(?<=\w)\(\)(?=[ \t]*(?:for|while|until|case)\s)", b"_;", data),  # f() for ...
    _mask(rb"[\w*](\\\()\*?(?=[|)])", b"_"),  # feat\(*) as a pattern of `case`
    _mask(rb"\w=(~)\\", b"_"),  # a=~\(b\)
    _mask(rb"\$\{\w+(~~?)\}", b"_"),
    _mask(rb"""(?m)^[ \t]*((?:[\w.*?\[\]/-]|'[^'\n]*')++)(?= ?[|)])""", b"_", rb"[][?*' ]"),  # ?*' '?*)
    _mask(rb"\b(?:done|fi|esac)( )\}", b";"),  # { while ...; done }
    _mask(rb"(?m)" + _COMMAND_START + rb'\w+=["$][^\n]{0,300}?[")] (2>/dev/null) (?=&&|\|\|)', b" "),
    _mask(rb"\bfor \w+ (in) *;", b" "),
    _mask(rb"(\$\(\s*\)|(?<=\s)``(?=\s))", b"_"),
    _mask(_QUOTE_IN_BRACKETS, b"_"),  # [[ $a =~ ["'"] ]]
    mask_backticks,
)


def parse_shell(data: bytes) -> Node:
    heredocs = list(heredocs_in(data))
    data = _FALSE_COMMENT.sub(b"_", _masked(data, heredocs, mask_false_ends).translate(_FALSE_BLANKS))
    if b"\\ #" in data or b"\\\t#" in data:
        data = _ESCAPED_BLANK(data)
    if b"$'" in data:
        data = _FALSE_ESCAPE(data)
    if b"! ! " in data:
        data = _DOUBLE_NEGATION(data)
    if any(prefixed.search(data) for prefixed in _PREFIXED):
        data = _PREFIX_MASK(data)
    tree = parse_bash(data)
    if (masked := _without_false_operators(data, tree.root_node)) != data:
        masked = _with_true_operators(data, masked, with_lines_apart(data, tree).root_node)
        data, tree = masked, parse_bash(masked)
    # The grammar takes the `|` of `<<END|sort` for part of the delimiter.
    if any(tree.root_node.has_error or not chr(data[each.operator.stop]).isspace() for each in heredocs):
        trial = parse_bash(_masked(data, heredocs, lift_out)).root_node
        data = _masked(data, [heredoc for heredoc in heredocs if _is_code(trial, heredoc)], lift_out)
        tree = parse_bash(data)
    for mask in _MASKS:
        if tree.root_node.has_error and (masked := mask(data)) != data:
            data, tree = masked, parse_bash(masked)
    return with_lines_apart(*with_words_mended(data, tree)).root_node


def _masked(data: bytes, heredocs: list[HeredocText], mask: Callable[[bytearray, HeredocText], None]) -> bytes:
    copy = bytearray(data)
    for heredoc in heredocs:
        mask(copy, heredoc)
    return bytes(copy)


def _without_false_operators(data: bytes, root: Node) -> bytes:
    """Among a command's words, the grammar takes what follows `==` or `=~` for a pattern, to the end of the line."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(found.start() + 1, found.end())
        line = data[max(found.start() - 200, 0) : found.start()].rpartition(b"\n")[2]
        is_word = token and token.parent and token.parent.type == "command"
        return found[0][:1] + b"__" if is_word or _ECHOED.search(line) else found[0]

    return _FALSE_OPERATOR.sub(mask, data)


def _with_true_operators(data: bytes, masked: bytes, root: Node) -> bytes:
    """Puts back the operators of tests that only seemed a command's words, because lines were run together."""

    def restore(found: re.Match[bytes]) -> bytes:
        node = root.descendant_for_byte_range(found.start() + 1, found.end())
        node = node and node.parent
        while node and node.type.endswith("_expression"):
            node = node.parent
        is_test = node and node.type == "test_command" and data.startswith(b"[[", node.start_byte)
        return found[0] if is_test else masked[found.start() : found.end()]

    return _FALSE_OPERATOR.sub(restore, data)


def _is_code(root: Node, heredoc: HeredocText) -> bool:
    """Whether it stands outside any string or comment."""
    operator = root.descendant_for_byte_range(heredoc.operator.start, heredoc.operator.start + 1)
    return operator is not None and operator.type == "<"
