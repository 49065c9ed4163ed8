"""What lies around a node. tree-sitter finds a parent by walking down from the root, which a long sum makes slow."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from tree_sitter import Node

from skilllint.engine.source import Source

_PARENTS: WeakKeyDictionary[Source, dict[int, Node]] = WeakKeyDictionary()  # by node id
_DECLARED: WeakKeyDictionary[Source, dict[str, list[Node]]] = WeakKeyDictionary()
_DECLARING = frozenset(
    {f"{kind}_declaration" for kind in ("class", "record", "struct", "method")} | {"local_function_statement"}
)


def ancestors(source: Source, node: Node) -> Iterator[Node]:
    """From the nearest outwards. A chain such as `a + b + c` counts as one node."""
    while parent := parent_of(source, node):
        yield (node := parent)


def parent_of(source: Source, node: Node) -> Node | None:
    return _PARENTS[source].get(node.id)


def declarations_in(source: Source) -> dict[str, list[Node]]:
    """The file's types and functions by name, wherever they stand."""
    return _DECLARED[source]


def note_parents(source: Source, root: Node) -> None:
    parents = _PARENTS[source] = {}
    declared = _DECLARED[source] = {}
    waiting = [(root, root)]
    while waiting:
        node, holder = waiting.pop()
        if node.type in _DECLARING and (name := node.child_by_field_name("name")):
            declared.setdefault(source.of(name), []).append(node)
        for child in node.named_children:
            parents[child.id] = holder
            waiting.append((child, holder if child.type == node.type == "binary_expression" else child))
