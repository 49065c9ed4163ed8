"""Gets valid bash past the places where the grammar misreads it.

The parser is given a copy with some bytes masked. Nothing moves, and text is always read from the original.
A pattern that every script is searched for starts with a literal and looks behind it afterwards, which is far quicker.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from tree_sitter import Node, Range, Tree

from skilllint.engine import limits
from skilllint.languages.shell.brackets import mask_backticks, mask_double_subshells
from skilllint.languages.shell.grammar import parse_bash
from skilllint.languages.shell.heredocs import HeredocText, heredocs_in, lift_out, mask_false_ends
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
_SPLIT_WORD = regex(rb"\\(?<=\S\\)(?:(?<=[^;&|()<>\\]\\)\n(?:\\\n)*(?=[^\s;&|()<>])|\n(?:\\\n)*(?=#))")
_LINE_END = regex(rb"\n(?<!(?<!\\)\n\n)")
_TEXT = frozenset({"comment", "raw_string", "ansi_c_string", "string", "string_content"})
_HOLD_BARE_TEXT = frozenset({"string", "expansion", "heredoc_body"})  # between their children
_START_REDIRECT = ("file_descriptor", "<<", "<<-")
_FALSE_ESCAPE = _mask(rb"[^\\]((?:\\\\)+)'", b"_")  # $'\\'
_FALSE_OPERATOR = regex(rb"[ \t\n](?:==|=~)(?![\w=])")  # echo == a ==
_INNER_VARIABLE = regex(rb"""\$(?<![\s"=]\$)(?=\w)""")
_LONE_DOLLAR = regex(rb"\$(?=\s|\\\s)")
_BLANK_AS_WORD = regex(rb"\\[ \t]")
_DASH_AT_END = regex(rb"-(?=\s|\\\n|\w*[<>])")
_BRACKET_BEFORE_ANOTHER = regex(rb"[][{}](?:[ \t]|\\\s)+(?=[][{}])")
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
_WITHIN_A_LINE = frozenset({"command", "file_redirect", "declaration_command", "unset_command", "word"})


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
        masked = _with_true_operators(data, masked, _with_lines_apart(data, tree).root_node)
        data, tree = masked, parse_bash(masked)
    # The grammar takes the `|` of `<<END|sort` for part of the delimiter.
    if any(tree.root_node.has_error or not chr(data[each.operator.stop]).isspace() for each in heredocs):
        trial = parse_bash(_masked(data, heredocs, lift_out)).root_node
        data = _masked(data, [heredoc for heredoc in heredocs if _is_code(trial, heredoc)], lift_out)
        tree = parse_bash(data)
    for mask in _MASKS:
        if tree.root_node.has_error and (masked := mask(data)) != data:
            data, tree = masked, parse_bash(masked)
    for _ in range(limits.REPAIRS):
        masked = data
        for mend in (_without_cut_variables, _without_false_variables, _with_skipped_words, _with_brackets_apart):
            masked = mend(masked, tree.root_node)
        if masked == data:
            return _with_lines_apart(data, tree).root_node
        data, tree = masked, parse_bash(masked)
    raise limits.LimitError("the grammar cuts too many of its words in two")


def _without_cut_variables(data: bytes, root: Node) -> bytes:
    """The grammar may end the word `$a/$b.txt` at its second `$`. As plain text it stays whole. See `words.py`."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_cut = token and token.type == "$" and token.parent and token.parent.type == "concatenation"
        return b"_" if is_cut else b"$"

    return _INNER_VARIABLE.sub(mask, data)


def _without_false_variables(data: bytes, root: Node) -> bytes:
    """The grammar takes `$ a` for a variable, and `$ "a"` for one word."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(*found.span())
        return b"." if token and token.type == "$" and token.parent and token.parent.type != "string" else b"$"

    return _LONE_DOLLAR.sub(mask, data)


def _with_skipped_words(data: bytes, root: Node) -> bytes:
    """The grammar may take an escaped blank, or the `-` of `sort -t - 2>log`, for white space, and so lose a word.

    It also takes the `-1` of `head -1>log` for the start of the redirect.
    """

    def mask(found: re.Match[bytes]) -> bytes:
        around = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_between = around is None or (around.child_count and around.type not in _HOLD_BARE_TEXT)
        is_taken = around and around.type in _START_REDIRECT and around.start_byte == found.start()
        return b"." * len(found[0]) if is_between or is_taken else found[0]

    return _DASH_AT_END.sub(mask, _BLANK_AS_WORD.sub(mask, data))


def _with_brackets_apart(data: bytes, root: Node) -> bytes:
    """The grammar takes `[ {` for one word."""

    def mask(found: re.Match[bytes]) -> bytes:
        token = root.descendant_for_byte_range(*found.span())
        return b"." + found[0][1:] if token and token.type == "word" else found[0]

    return _BRACKET_BEFORE_ANOTHER.sub(mask, data)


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


def _with_lines_apart(data: bytes, tree: Tree) -> Tree:
    """After `a | b | c`, or before `\\rm`, the grammar may take the next line for more words of the same command."""
    masked = bytearray(data)
    starts = {0, len(data)}
    for start, end in _split_words(data, tree.root_node):
        masked[start:end] = b"_" * (end - start)
        starts.add(end)
    if masked != data:
        tree = parse_bash(bytes(masked), _ranges(data, sorted(starts)))
    for _ in range(limits.REPAIRS):
        joined = list(_joined_lines(bytes(masked), tree.root_node))
        if not joined:
            return tree
        for start, end in joined:
            masked[start : end + 1] = b";".rjust(end + 1 - start)
            starts.add(end + 1)
        tree = parse_bash(bytes(masked), _ranges(data, sorted(starts)))
    if next(_joined_lines(bytes(masked), tree.root_node), None):
        raise limits.LimitError("the grammar runs too many of its lines together")
    return tree


def _split_words(data: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """A backslash and a line end inside a word join its halves, but the grammar takes them for a blank."""
    for found in _SPLIT_WORD.finditer(data):
        node = root.descendant_for_byte_range(found.start(), found.start() + 1)
        is_code = node and node.type not in _TEXT and not node.type.startswith("heredoc")
        if is_code and _is_escaped(data, found.start() + 1):
            yield found.span()


def _ranges(data: bytes, starts: list[int]) -> list[Range]:
    """Tells the parser on which line each stretch starts, since the line ends between them are masked."""
    ranges = []
    row = 0
    for start, end in pairwise(starts):
        rows = data.count(b"\n", start, end)
        ranges.append(Range((row, 0), (row + rows, end - data.rfind(b"\n", 0, end) - 1), start, end))
        row += rows
    return ranges


def _joined_lines(data: bytes, root: Node) -> Iterator[tuple[int, int]]:
    """The first line end that was read as part of each command, from the start of any comment before it."""
    done = 0
    for found in _LINE_END.finditer(data):
        end = found.start()
        node = root.descendant_for_byte_range(end, end + 1)
        if node and node.type in _WITHIN_A_LINE and end >= done and not _in_expansion(node):
            before = root.descendant_for_byte_range(end - 1, end)
            is_comment = before is not None and before.type == "comment"
            if is_comment or not _is_escaped(data, end):
                yield before.start_byte if before and is_comment else end, end
                done = node.end_byte


def _is_escaped(data: bytes, position: int) -> bool:
    line = data[data.rfind(b"\n", 0, position) + 1 : position]
    return (len(line) - len(line.rstrip(b"\\"))) % 2 == 1


def _in_expansion(node: Node) -> bool:
    """Only between `${` and `}` may a bare word hold a line end."""
    outer = node.parent
    if outer and outer.type == "concatenation":
        outer = outer.parent
    return outer is not None and outer.type == "expansion"
