"""Fixes to shell scripts: line ends, and quotes round an expansion that the script doesn't mean to have split."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from skilllint.engine.limits import LimitError
from skilllint.fixes.edits import Edit, Fix, insert
from skilllint.model.findings import Finding
from skilllint.skill.model import Skill
from skilllint.skill.positions import Positions

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")
_ALL_ELEMENTS = re.compile(r"\$\{?[@*]|\$\{\w+\[[@*]\]")
# What any other command prints may be a list, which the script then wants split.
_PRINT_ONE_VALUE = {"basename", "cut", "dirname", "echo", "jq", "printf", "readlink", "realpath", "sed", "tr"}


class _Script(NamedTuple):
    """What all the findings in one script share."""

    root: Node
    positions: Positions
    lines: list[str]
    line_bytes: list[int]  # where each line starts
    assignments: dict[str, list[Node]]
    holds_list: dict[str, bool]  # by variable, filled as they are asked about

    def byte_offset(self, line: int, column: int) -> int:
        return self.line_bytes[line - 1] + len(self.lines[line - 1][: column - 1].encode())


def unix_line_ends(skill: Skill, finding: Finding) -> Fix | None:
    file = skill.files[finding.span.path]
    carries_payload = b"\0" in file.data  # as a self-extracting archive does
    return None if carries_payload else Fix(file.path, to_lf=True)


def quote_expansion(skill: Skill, finding: Finding) -> Fix | None:
    """Only in shell scripts: a host pastes an argument into a template as text, and no quotes would hold it."""
    file, span = skill.files[finding.span.path], finding.span
    if file.language != "shell":
        return None
    try:
        script = _read(file.text)
    except LimitError:  # the limit is on time, so the analysis may just have kept within it
        return None
    first, last = (span.line, span.column), (span.end_line, span.end_column)
    if not _quotable(script, script.byte_offset(*first), script.byte_offset(*last)):
        return None
    start, end = script.positions.offset(*first), script.positions.offset(*last)
    edits = [insert(start, '"'), insert(end, '"')]
    elements = _ALL_ELEMENTS.match(file.text, start)
    if elements and "*" in elements[0]:  # "$*" would join the words that "$@" keeps apart
        star = file.text.index("*", start)
        edits.append(Edit(star, star + 1, "@"))
    return Fix(file.path, tuple(edits))


def shell_tree(text: str) -> Node:
    from skilllint.languages.shell.repair import parse_shell  # a skill with no shell script needs no shell front end

    return parse_shell(text.encode())


@lru_cache(maxsize=4)
def _read(text: str) -> _Script:
    root = shell_tree(text)
    assignments: dict[str, list[Node]] = {}
    for node in _descendants(root):
        if node.type == "variable_assignment":
            assignments.setdefault(_text(node.children[0]), []).append(node)
    lines = text.split("\n")
    line_bytes = list(accumulate((len(line.encode()) + 1 for line in lines), initial=0))
    return _Script(root, Positions("", text), lines, line_bytes, assignments, {})


def _quotable(script: _Script, start: int, end: int) -> bool:
    """Whether these bytes are an expansion, and quotes round it would be read as quotes and break nothing."""
    node = script.root.named_descendant_for_byte_range(start, end)
    if node is None or not _takes_quotes(node):
        return False
    if code := _verbatim_code(node):
        inner = _read(script.positions.text.encode()[code.start : code.stop].decode())
        return start >= code.start and _quotable(inner, start - code.start, end - code.start)
    if node.type not in _EXPANSIONS or node.byte_range != (start, end):
        return False
    if _ALL_ELEMENTS.match(_text(node)):
        return not _takes_one_word(node)
    try:
        return not _wants_list(node) and not _is_list(node, script)
    except RecursionError:  # hundreds of variables, each set from the last
        script.holds_list.clear()
        return False


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += node.named_children


def _ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield parent
        node = parent


def _takes_quotes(node: Node) -> bool:
    """Inside a string or a heredoc a quote is an end or a plain character. Only `$(` starts afresh."""
    for outer in _ancestors(node):
        if outer.type == "command_substitution" and _text(outer).startswith("$("):
            return True
        if outer.type in ("string", "translated_string", "heredoc_body", "ERROR"):
            return False
    return True


def _verbatim_code(node: Node) -> range | None:
    """Where the content lies, for text that reaches another shell as written: '...' and <<'END'."""
    if node.type == "raw_string" and node.parent and node.parent.type != "concatenation":
        return range(node.start_byte + 1, node.end_byte - 1)
    if node.type == "heredoc_body" and node.parent:
        markers = (_text(child) for child in node.parent.children if child.type == "heredoc_start")
        if any(re.search(r"""['"\\]""", marker) for marker in markers):
            return range(*node.byte_range)
    return None


def _holder(node: Node) -> Node:
    return next(outer for outer in _ancestors(node) if outer.type != "concatenation")


def _takes_one_word(node: Node) -> bool:
    return _holder(node).type in ("unary_expression", "binary_expression", "test_command", "file_redirect")


def _wants_list(node: Node) -> bool:
    """Whether the expansion stands where splitting is the point: `for x in $1`, `a=($1)`, `set -- $1`, `$1 ...`."""
    if node.parent and node.parent.type == "concatenation":
        return False
    holder = _holder(node)
    is_set = holder.type == "command" and _text(holder.child_by_field_name("name")) == "set"
    return is_set or holder.type in ("for_statement", "array", "command_name")


def _is_list(node: Node, script: _Script) -> bool:
    """Whether the script itself may put several words, a pattern or an optional flag in this value."""
    text = _text(node)
    match node.type:
        case "variable_name":
            if text not in script.holds_list:
                script.holds_list[text] = False  # for `a=$a`
                script.holds_list[text] = any(_is_list(found, script) for found in script.assignments.get(text, ()))
            return script.holds_list[text]
        case "variable_assignment":
            value = node.child_by_field_name("value")
            if value is None or value.type == "array":
                return False
            return bool(re.match("[\"']?-", _text(value))) or _is_list(value, script)
        case "command_substitution":
            return not _prints_one_value(node)
        case "simple_expansion" | "expansion" if _ALL_ELEMENTS.match(text):
            return True
        case "expansion":
            operators = [_text(operator) for operator in node.children_by_field_name("operator")]
            if {":+", "+"} & set(operators):
                return True
            if operators and operators[0] not in (":-", "-", ":=", "="):  # a message or a pattern, and no value
                makes_blanks = operators[0].startswith("/") and text.endswith("/ }")
                return makes_blanks or any(_is_list(name, script) for name in node.named_children[:1])
        case "word" | "raw_string" | "ansi_c_string":
            return bool(re.search(r"[\s*]", text))
        case "string":
            literal = text
            for part in node.named_children:
                if part.type != "string_content":
                    literal = literal.replace(_text(part), "", 1)
            if re.search(r"[\s*]", literal):
                return True
    return any(_is_list(child, script) for child in node.named_children)


def _prints_one_value(substitution: Node) -> bool:
    last = substitution
    while last.type != "command" and last.named_children:
        last = last.child_by_field_name("body") or last.named_children[-1]
    name = _text(last.child_by_field_name("name"))
    arguments = " ".join(map(_text, last.children_by_field_name("argument")))
    return name in _PRINT_ONE_VALUE and not re.search(r"""\[\]|join\(|@sh|["'](?: |\\n)["']$""", arguments)
