"""How a script is written, as plain spans and text, for the readers that don't ask what it does.

Checks, fixes and suppressions come here, so that none of them holds a node, a query or a list of languages. Every
answer is read from the document's one tree. Text comes from its source and never from a node, because a language may
have parsed a masked copy. A script whose parse met a limit has an empty outline; the analysis reports the limit.

A check asks for a *construct* by name, and rules/outlines/LANGUAGE.toml says how the language spells it. Each entry
under the name has a tree-sitter `query`, which captures the construct as `@it`. It may also have `where`, which gives
captures a regular expression that their whole text must match.

A new language needs nothing here. Without a file of constructs it has none, and its comments are the nodes of type
`comment`. Where that isn't so, its folder has an `outline.py` with the two functions of `CommentRules`.
"""

import math
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from itertools import accumulate
from typing import Protocol

from tree_sitter import Language as Grammar
from tree_sitter import Node, Query, QueryCursor

from skilllint.engine.document import Document
from skilllint.engine.source import Source
from skilllint.model.data import RULES, Table, read_table
from skilllint.model.findings import Span
from skilllint.model.languages import REGISTRY
from skilllint.model.records import NamedTuple


class Occurrence(NamedTuple):
    span: Span
    text: str


class CommentRules(Protocol):
    def in_comment(self, source: Source, root: Node, offset: int) -> bool: ...

    def unbroken_rows(self, source: Source, root: Node) -> dict[int, int]: ...


def occurrences(document: Document | None, construct: str) -> list[Occurrence]:
    """Where a script has a construct, in order."""
    if document is None:
        return []
    source = document.source
    spellings = _constructs(source.language).get(construct)
    if not spellings or (root := document.root) is None:
        return []
    nodes = (node for spelling in spellings for node in _matches(document, root, spelling))
    return sorted({Occurrence(source.span(node.byte_range), source.of(node)) for node in nodes})


def in_comment(document: Document, row: int, column: int) -> bool:
    """Rows and columns count characters from 0."""
    source, root = document.source, document.root
    if root is None:
        return False
    offset = _line_starts(source)[row] + len(source.lines[row][:column].encode())
    if rules := _comment_rules(source.language):
        return rules.in_comment(source, root, offset)
    node = root.descendant_for_byte_range(offset, offset + 1)
    return node is not None and node.type == "comment"


def unbroken_rows(document: Document) -> dict[int, int]:
    """The last row of each stretch that may have no room for a comment, by its first row."""
    rules = _comment_rules(document.source.language)
    return rules.unbroken_rows(document.source, document.root) if rules and document.root else {}


def syntax_error_count(document: Document | None) -> float:
    """Infinite where there is no tree to count them in."""
    if document is None or document.root is None:
        return math.inf
    count, pending = 0, [document.root]
    while pending:
        node = pending.pop()
        count += node.is_error or node.is_missing
        pending += (child for child in node.children if child.has_error)
    return count


@lru_cache(maxsize=4)
def _line_starts(source: Source) -> list[int]:
    return list(accumulate((len(line) + 1 for line in source.data.split(b"\n")), initial=0))


def _matches(document: Document, root: Node, spelling: Table) -> Iterator[Node]:
    source, conditions = document.source, spelling.get("where", {}).items()
    for _, captured in QueryCursor(_query(document.grammar, spelling["query"])).matches(root):
        if all(re.fullmatch(pattern, source.of(captured[name][0]), re.DOTALL) for name, pattern in conditions):
            yield from captured.get("it", ())


@cache
def _query(grammar: Grammar, text: str) -> Query:
    return Query(grammar, text)


@cache
def _constructs(language: str) -> Table:
    name = f"outlines/{REGISTRY[language].like or language}.toml"
    return read_table(name) if (RULES / name).is_file() else {}


@cache
def _comment_rules(language: str) -> CommentRules | None:
    name = f"{__package__}.{REGISTRY[language].folder}.outline"
    return import_module(name) if find_spec(name) else None
