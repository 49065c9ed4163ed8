"""What a script of Codex's code mode asks of its tools, read from the JavaScript's syntax tree. It is never run."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

MAX_SCRIPT = 2**20  # characters
MAX_DEPTH = 200
_MAX_VALUES = 100  # that one expression may have, over the turns of its loops
_MAX_STEPS = 20_000
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_NAMES = ("identifier", "shorthand_property_identifier")
_UNKNOWN: list[object] = [None]


@dataclass
class Requests:
    calls: list[tuple[str, object]] = field(default_factory=list)  # the tool and its arguments; None where computed
    in_order: bool = True  # whether a call that throws keeps the later ones from starting


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_javascript.language()))


def requests_of(code: str) -> Requests:
    """Each call of `tools.NAME`, once for each turn of a loop over a written list. Any other use of `tools` is `?`."""
    if len(code) > MAX_SCRIPT:
        return Requests([("?", None)])
    root = _parser().parse(code.encode(errors="replace")).root_node
    if not (nodes := _nodes(root)):
        return Requests([("?", None)])
    values, found = _Values(nodes), Requests([("?", None)] if root.has_error else [])
    for node in nodes:
        if node.type == "catch_clause" or (node.type.endswith("identifier") and _text(node) in ("Promise", "catch")):
            found.in_order = False
        elif node.type in _NAMES and _text(node) == "tools" and (member := node.parent):
            call = member.parent
            if call and _part(call, "function") == member and (tool := _text(_part(member, "property"))):
                found.calls += [(tool, value) for value in values.of(next(iter(_arguments(call)), None))]
            else:
                found.calls.append(("?", None))
    return found


class _Values:
    """The values of an expression that is made of literals, constants and loops over written lists."""

    def __init__(self, nodes: list[Node]) -> None:
        self._steps = 0
        self._uses: dict[str, list[Node]] = {}
        for node in nodes:
            if node.type in ("identifier", "shorthand_property_identifier_pattern"):
                self._uses.setdefault(_text(node), []).append(node)

    def of(self, node: Node | None, depth: int = 0) -> list[object]:
        self._steps += 1
        if node is None or depth > 50 or self._steps > _MAX_STEPS:
            return _UNKNOWN
        parts, deeper = [part for part in node.named_children if part.type != "comment"], depth + 1
        match node.type:
            case "string":
                return [_unescaped(_text(node)[1:-1])]
            case "string_fragment" | "escape_sequence":
                return [_unescaped(_text(node))]
            case "number":
                return [_text(node)]
            case "parenthesized_expression" | "template_substitution" if len(parts) == 1:
                return self.of(parts[0], deeper)
            case "template_string":
                return [_joined(row) for row in self._rows(parts, deeper)]
            case "binary_expression" if _text(_part(node, "operator")) == "+" and parts[0].type != "number":
                return [_joined(row) for row in self._rows(parts, deeper)]
            case "array" if all(part.type != "spread_element" for part in parts):
                return [row and list(row) for row in self._rows(parts, deeper)]
            case "object" if all(part.type in ("pair", "shorthand_property_identifier") for part in parts):
                keys = [_text(_part(part, "key") or part).strip("\"'") for part in parts]
                rows = self._rows([_part(part, "value") or part for part in parts], deeper)
                return [row and dict(zip(keys, row, strict=True)) for row in rows]
            case "identifier" | "shorthand_property_identifier":
                return self._named(_text(node), deeper)
        return _UNKNOWN

    def _rows(self, parts: list[Node], depth: int) -> list[tuple[object, ...] | None]:
        """The parts' values side by side. Only one part may vary, since two might vary in step."""
        columns = [self.of(part, depth) for part in parts]
        return [None] if sum(len(column) > 1 for column in columns) > 1 else list(product(*columns))

    def _named(self, name: str, depth: int) -> list[object]:
        """A name that is bound once, and that nothing could change afterwards."""
        uses = self._uses.get(name, [])
        self._steps += len(uses)
        bindings = [use for use in uses if not _only_reads(use)]
        if len(bindings) != 1 or not (owner := bindings[0].parent):
            return _UNKNOWN
        if owner.type == "variable_declarator":
            return self.of(_part(owner, "value"), depth)
        lists = self.of(_looped_over(bindings[0]), depth)
        return lists[0] if len(lists) == 1 and isinstance(lists[0], list) and len(lists[0]) <= _MAX_VALUES else _UNKNOWN


def _only_reads(use: Node) -> bool:
    if not (owner := use.parent):
        return False
    if owner.type == "member_expression":
        return _text(_part(owner, "property")) in ("map", "forEach", "length")
    if owner.type == "for_in_statement":
        return _part(owner, "right") == use
    return owner.type in ("pair", "arguments", "array", "template_substitution", "binary_expression")


def _looped_over(name: Node) -> Node | None:
    """LIST, in `for (const NAME of LIST)` or `LIST.map(NAME => ...)`."""
    owner = name.parent
    if owner and owner.type == "for_in_statement":
        return _part(owner, "right") if _text(_part(owner, "operator")) == "of" else None
    if owner and owner.type == "formal_parameters" and owner.named_children[0] == name:
        owner = owner.parent
    elif _part(owner, "parameter") != name:
        return None
    method = _part(owner.parent.parent, "function") if owner and owner.parent else None
    return _part(method, "object") if _text(_part(method, "property")) in ("map", "forEach") else None


def _nodes(root: Node) -> list[Node]:
    """Every node in order, or none if they nest too deeply: finding a node's parent costs its depth."""
    nodes, waiting = [], [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            return []
        nodes.append(node)
        waiting += ((child, depth + 1) for child in reversed(node.named_children))
    return nodes


def _part(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def _arguments(call: Node) -> list[Node]:
    given = _part(call, "arguments")
    return [node for node in given.named_children if node.type != "comment"] if given else []


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _joined(row: tuple[object, ...] | None) -> str | None:
    texts = [part for part in row or () if isinstance(part, str)]
    return "".join(texts) if row is not None and len(texts) == len(row) and sum(map(len, texts)) <= MAX_SCRIPT else None


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = found[1] or found[2] or found[3]
        return chr(int(code, 16)) if code else _ESCAPED.get(found[4], found[4])

    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
