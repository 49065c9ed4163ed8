"""Whether an expansion can be put in quotes without changing what the script means to do, and how.

Quotes must be read as quotes where they stand, which they are not inside a string or a here-document. Code that reaches
another shell as written, in '...' or <<'END', is opened as a script of its own and asked the same question.

And the script must not want the value split. Where the expansion stands may show that it does. Otherwise the analysis
decides (see `wholeness`), and edits that keep the meaning need its proof. Without one, quotes are only a guess, which
is withheld if some assignment looks as if it builds a list.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from tree_sitter import Node

from skilllint.engine.document import Document
from skilllint.engine.source import Source
from skilllint.languages import open_document
from skilllint.model.edits import Edit, insert
from skilllint.model.facts import Quoting
from skilllint.model.findings import Span
from skilllint.model.regexes import regex

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")
_ALL_ELEMENTS = regex(r"\$\{?[@*]|\$\{\w+\[[@*]\]")
_PLAIN = regex(r"\$(\d|[^\W\d]\w*)|\$\{(\w+)(?::?-(?:\"\"|'')?)?\}")  # with no default, or an empty one
_PLAIN_LIST = regex(r"\$[@*]|\$\{(?:[@*]|\w+\[[@*]\])(?::\d+)*\}")
_DEFAULTED = regex(r"\$\{\w+:?[-=]")
_CHANGED_BY_QUOTES = regex(r"['\\~]")  # in a default
# What any other command prints may be a list, which the script then wants split.
_PRINT_ONE_VALUE = {"basename", "cut", "dirname", "echo", "jq", "printf", "readlink", "realpath", "sed", "tr"}


class _Quoter:
    """What all the findings in one script share."""

    def __init__(self, source: Source, root: Node) -> None:
        self.source, self.root = source, root
        self.line_starts = list(accumulate((len(line) + 1 for line in source.lines), initial=0))
        self.line_bytes = list(accumulate((len(line) + 1 for line in source.data.split(b"\n")), initial=0))
        self.holds_list: dict[str, bool] = {}  # by variable, filled as they are asked about
        self.passed_on: dict[range, Document] = {}  # the code for another shell, by where it lies
        self.assignments: dict[str, list[Node]] = {}
        for node in _descendants(root):
            if node.type == "variable_assignment":
                self.assignments.setdefault(self.text(node.children[0]), []).append(node)

    def text(self, node: Node | None) -> str:
        return self.source.of(node) if node else ""

    def offset(self, line: int, column: int) -> int:
        return self.line_starts[line - 1] + column - 1

    def byte_offset(self, line: int, column: int) -> int:
        return self.line_bytes[line - 1] + len(self.source.lines[line - 1][: column - 1].encode())

    def inner(self, code: range) -> Document:
        if code not in self.passed_on:
            text = self.source.between(code.start, code.stop)
            self.passed_on[code] = open_document(self.source.path, self.source.language, text)
        return self.passed_on[code]


def proved_edits(document: Document, span: Span, quoting: Quoting) -> tuple[Edit, ...]:
    """Edits after which the expansion at `span` gives the same words for ordinary arguments; none without a proof."""
    # The analysis takes a field of JSON for one value, even where the query spreads it.
    extent = _extent(document, span, wary=quoting is Quoting.FIELD)
    if extent is None or quoting is Quoting.UNPROVED:
        return ()
    text, (start, end) = document.source.text, extent
    written = text[start:end]
    if quoting is not Quoting.WHOLE:
        plain = _PLAIN.fullmatch(written)
        name = plain and (plain[1] or plain[2])
        return (Edit(start, end, f'${{{name}:+"{_reference(name)}"}}'),) if name else ()
    if _ALL_ELEMENTS.match(written) and not _PLAIN_LIST.fullmatch(written):
        return ()
    if default := _DEFAULTED.match(written):
        rest = written[default.end() :]
        if _CHANGED_BY_QUOTES.search(rest.removeprefix("~/")):
            return ()
        if rest.startswith("~/"):
            return (Edit(start, end, f'"{default[0]}$HOME{rest[1:]}"'),)
    return _in_quotes(text, start, end)


def guessed_edits(document: Document, span: Span) -> tuple[Edit, ...]:
    """The edits that quote the expansion at `span`, unless the script seems to want it split."""
    extent = _extent(document, span, wary=True)
    return _in_quotes(document.source.text, *extent) if extent else ()


def _reference(name: str) -> str:
    return f"${{{name}}}" if name[1:].isdecimal() and name[0].isdecimal() else f"${name}"


def _extent(document: Document, span: Span, *, wary: bool) -> tuple[int, int] | None:
    script = _quoter(document)
    first, last = (span.line, span.column), (span.end_line, span.end_column)
    if script is None or not _quotable(script, script.byte_offset(*first), script.byte_offset(*last), wary):
        return None
    return script.offset(*first), script.offset(*last)


def _in_quotes(text: str, start: int, end: int) -> tuple[Edit, ...]:
    edits = [insert(start, '"'), insert(end, '"')]
    elements = _ALL_ELEMENTS.match(text, start)
    if elements and "*" in elements[0]:  # "$*" would join the words that "$@" keeps apart
        star = text.index("*", start)
        edits.append(Edit(star, star + 1, "@"))
    return tuple(edits)


@lru_cache(maxsize=4)
def _quoter(document: Document) -> _Quoter | None:
    return _Quoter(document.source, document.root) if document.root else None


def _quotable(script: _Quoter, start: int, end: int, wary: bool) -> bool:
    """Whether these bytes are an expansion, and quotes round it would be read as quotes and break nothing."""
    node = script.root.named_descendant_for_byte_range(start, end)
    if node is None or not _takes_quotes(node, script):
        return False
    if code := _verbatim_code(node, script):
        inner = _quoter(script.inner(code))
        return (
            inner is not None and start >= code.start and _quotable(inner, start - code.start, end - code.start, wary)
        )
    if node.type not in _EXPANSIONS or node.byte_range != (start, end):
        return False
    if _ALL_ELEMENTS.match(script.text(node)):
        return not _takes_one_word(node)
    try:
        return not _wants_list(node, script) and not (wary and _is_list(node, script))
    except RecursionError:  # hundreds of variables, each set from the last
        script.holds_list.clear()
        return False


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


def _takes_quotes(node: Node, script: _Quoter) -> bool:
    """Inside a string or a heredoc a quote is an end or a plain character. Only `$(` starts afresh."""
    for outer in _ancestors(node):
        if outer.type == "command_substitution" and script.text(outer).startswith("$("):
            return True
        if outer.type in ("string", "translated_string", "heredoc_body", "ERROR"):
            return False
    return True


def _verbatim_code(node: Node, script: _Quoter) -> range | None:
    """Where the content lies, for text that reaches another shell as written: '...' and <<'END'."""
    if node.type == "raw_string" and node.parent and node.parent.type != "concatenation":
        return range(node.start_byte + 1, node.end_byte - 1)
    if node.type == "heredoc_body" and node.parent:
        markers = (script.text(child) for child in node.parent.children if child.type == "heredoc_start")
        if any(re.search(r"""['"\\]""", marker) for marker in markers):
            return range(*node.byte_range)
    return None


def _holder(node: Node) -> Node:
    return next(outer for outer in _ancestors(node) if outer.type != "concatenation")


def _takes_one_word(node: Node) -> bool:
    return _holder(node).type in ("unary_expression", "binary_expression", "test_command", "file_redirect")


def _wants_list(node: Node, script: _Quoter) -> bool:
    """Whether the expansion stands where splitting is the point: `for x in $1`, `a=($1)`, `set -- $1`, `$1 ...`."""
    if node.parent and node.parent.type == "concatenation":
        return False
    holder = _holder(node)
    is_set = holder.type == "command" and script.text(holder.child_by_field_name("name")) == "set"
    return is_set or holder.type in ("for_statement", "array", "command_name")


def _is_list(node: Node, script: _Quoter) -> bool:
    """Whether the script itself may put several words, a pattern or an optional flag in this value."""
    text = script.text(node)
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
            return bool(re.match("[\"']?-", script.text(value))) or _is_list(value, script)
        case "command_substitution":
            return not _prints_one_value(node, script)
        case "simple_expansion" | "expansion" if _ALL_ELEMENTS.match(text):
            return True
        case "expansion":
            operators = [script.text(operator) for operator in node.children_by_field_name("operator")]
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
                    literal = literal.replace(script.text(part), "", 1)
            if re.search(r"[\s*]", literal):
                return True
    return any(_is_list(child, script) for child in node.named_children)


def _prints_one_value(substitution: Node, script: _Quoter) -> bool:
    last = substitution
    while last.type != "command" and last.named_children:
        last = last.child_by_field_name("body") or last.named_children[-1]
    name = script.text(last.child_by_field_name("name"))
    arguments = " ".join(map(script.text, last.children_by_field_name("argument")))
    return name in _PRINT_ONE_VALUE and not re.search(r"""\[\]|join\(|@sh|["'](?: |\\n)["']$""", arguments)
