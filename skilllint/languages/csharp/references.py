"""`out` and `ref`. The script's own function is given a box, and its caller's variable gets what is left in that."""

from functools import lru_cache

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.lowering import Lowering, has_token, parts, parts_of_field, switched
from skilllint.engine.source import Source
from skilllint.languages.csharp.ancestry import declarations_in
from skilllint.model.holes import UNKNOWN

_CONTENT = "\0content"
_ALSO_OF_LIBRARIES = ("TryParse", "TryGetValue")
_NAME = lowering.identifier(ir.Binding.NEAREST)


def boxed_parameters(source: Source, function: Node) -> list[str]:
    """A constructor's are not among them: `new` passes plain values."""
    return [
        source.of(name)
        for each in parts_of_field(function, "parameters")
        if function.type in ("method_declaration", "local_function_statement")
        and any(part.type == "modifier" and source.of(part) in ("out", "ref") for part in each.children)
        and (name := each.child_by_field_name("name"))
    ]


def identifier(low: Lowering, node: Node) -> ir.Expr:
    """In a function's body, `outer_names` holds its boxed parameters."""
    name = _NAME(low, node)
    is_boxed = isinstance(name, ir.Name) and name.name in low.outer_names
    return ir.Member(name, _CONTENT, node.byte_range) if is_boxed else name


@lru_cache(maxsize=16)
def _takers(source: Source) -> set[str]:
    named = declarations_in(source)
    return {name for name in named if any(boxed_parameters(source, each) for each in named[name])}


def takes_boxes(source: Source, callee: ir.Expr) -> bool:
    if not isinstance(callee, ir.Name | ir.Member) or callee.name not in _takers(source):
        return False
    if isinstance(callee, ir.Name) or callee.name not in _ALSO_OF_LIBRARIES:
        return True
    return isinstance(callee.owner, ir.Name) and callee.owner.name in declarations_in(source)


def call(low: Lowering, callee: ir.Expr, written: list[Node], at: Node) -> ir.Expr:
    before: list[ir.Expr] = []
    afterwards: list[ir.Expr] = []
    given: list[tuple[str, ir.Expr]] = []
    for each in written:
        value = low(parts(each)[-1]) if parts(each) else ir.NOTHING
        if has_token(each, "out", "ref"):
            box, held = switched(each), value if has_token(each, "ref") else ir.Const(UNKNOWN)
            before.append(ir.Assign(box, ir.RecordOf([(ir.Const(_CONTENT), held)])))
            afterwards.append(ir.Assign(value, ir.Member(box, _CONTENT, each.byte_range)))
            value = box
        given.append((low.field_text(each, "name"), value))
    keywords: list[tuple[str | None, ir.Expr]] = [(name, value) for name, value in given if name]
    result = ir.Call(callee, [value for name, value in given if not name], keywords, at.byte_range)
    return ir.Block([*before, ir.Assign(switched(at), result), *afterwards, switched(at)])
