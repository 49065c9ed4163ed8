"""C#'s declarations. A class's fields are shared by all its objects, and types are known by their last name."""

from functools import lru_cache, partial

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, calls_in, has_token, lost, parts, parts_of_field
from skilllint.engine.source import Source
from skilllint.languages.csharp.ancestry import ancestors, declarations_in, parent_of
from skilllint.languages.csharp.directives import conditional_spans
from skilllint.languages.csharp.references import boxed_parameters

TYPES = ("class_declaration", "struct_declaration", "record_declaration", "interface_declaration")
_FUNCTIONS = ("local_function_statement", "method_declaration", "constructor_declaration")
_HOISTED = ("using_directive", "enum_declaration", *_FUNCTIONS)
CALL = "invocation_expression"
_DISPOSAL = ("IDisposable", "IAsyncDisposable")


def hoisted(low: Lowering, nodes: list[Node]) -> ir.Expr:
    """Declarations come before the statements, and the classes that others build on come before those."""

    def rank(node: Node) -> int:
        if node.type not in TYPES:
            return 0 if node.type in _HOISTED else 4
        return 3 if holds_main(low, node) else 1 + has_token(node, "base_list")

    def lowered(node: Node) -> ir.Expr:
        is_conditional = rank(node) == 4 and any(node.start_byte in span for span in spans)
        return ir.If([(ir.UNDECIDED, low(node))], ir.NOTHING) if is_conditional else low(node)

    spans, ordered = conditional_spans(low.source.data), sorted(nodes, key=rank)
    return ir.Block([lowered(node) for node in ordered] if spans else low.all(ordered))


def holds_main(low: Lowering, node: Node) -> bool:
    return node.type in TYPES and any(low.field_text(each, "name") == "Main" for each in parts_of_field(node, "body"))


def last_name(low: Lowering, node: Node | None) -> str:
    """`File` for `System.IO.File`, and `List` for `List<string>`."""
    written = low.text(node).partition("<")[0].rstrip("?") if node else ""
    return written.replace("::", ".").rpartition(".")[2].strip()


def call(low: Lowering, callee: ir.Expr, written: list[Node], at: Node) -> ir.Call:
    given = [(low.field_text(each, "name"), low(each)) for each in written]
    keywords: list[tuple[str | None, ir.Expr]] = [(name, value) for name, value in given if name]
    return ir.Call(callee, [value for name, value in given if not name], keywords, at.byte_range)


def using(low: Lowering, node: Node) -> ir.Expr:
    named = ir.Name(last_name(low, (parts(node) or [node])[-1]), node.byte_range)
    if has_token(node, "static"):
        return ir.ImportAll(named)
    return ir.Assign(ir.Name(alias, node.byte_range), named) if (alias := low.field_text(node, "name")) else ir.NOTHING


def variables(low: Lowering, node: Node) -> ir.Expr:
    declared = [parts(child) for child in parts(node) if child.type == "variable_declarator" and parts(child)]
    return ir.Block([ir.Assign(local(low, name), low(rest[-1]) if rest else ir.NOTHING) for name, *rest in declared])


def local(low: Lowering, node: Node) -> ir.Expr:
    """A new variable, or a tuple of them."""
    if node.type == "declaration_expression":
        return local(low, parts(node)[-1])
    return (
        ir.ListOf([local(low, child) for child in parts(node)])
        if parts(node)
        else ir.Name(low.text(node), node.byte_range)
    )


def function(low: Lowering, node: Node) -> ir.Function:
    listed = node.child_by_field_name("parameters")
    written = [listed] if listed and listed.type == "implicit_parameter" else parts_of_field(node, "parameters")
    parameters = [_parameter(low, each) for each in written if each.type.endswith(("parameter", "identifier"))]
    is_extension = bool(written) and "this" in _modifiers(low, written[0])
    body = low.later(lambda low: _body(low, node))
    return ir.Function(
        low.field_text(node, "name"),
        parameters,
        body,
        node.byte_range,
        "first" if is_extension else "this",
        suspends="async" in _modifiers(low, node),
        yields="yield" in low.text(node),
    )


def _parameter(low: Lowering, node: Node) -> ir.Parameter:
    if node.type != "parameter":  # a lambda's only one, or the name after `params`
        return ir.Parameter(ir.NOTHING, low.text(node), None, "*" if node.type == "identifier" else "")
    default = low(node.children[-1]) if has_token(node, "=") else None
    return ir.Parameter(ir.NOTHING, low.field_text(node, "name"), default)


def _body(low: Lowering, node: Node) -> ir.Expr:
    unnamed = (each for each in parts(node) if each.type in ("block", "arrow_expression_clause"))
    body = node.child_by_field_name("body") or next(unnamed, None)
    low.outer_names |= dict.fromkeys(boxed_parameters(low.source, node), ir.Binding.NEAREST)
    own = low(body) if body is None or body.type == "block" else ir.Jump("return", low(body))
    chained = [_chained(low, each) for each in parts(node) if each.type == "constructor_initializer"]
    if node.type == "constructor_declaration" and not chained and _has_base_constructor(low, node):
        chained = [ir.Call(ir.Super(), [], [], node.byte_range)]
    return ir.Block([*chained, own])


def _has_base_constructor(low: Lowering, constructor: Node) -> bool:
    """Whether the class builds on one of the script's own, whose constructor runs first."""
    declared = declarations_in(low.source)
    kinds = declared.get(low.field_text(constructor, "name"), ())
    bases = [base for kind in kinds for each in parts(kind) if each.type == "base_list" for base in parts(each)]
    return any(last_name(low, base) in declared for base in bases) and "static" not in _modifiers(low, constructor)


def _chained(low: Lowering, node: Node) -> ir.Expr:
    """The `: base(...)` or `: this(...)` of a constructor."""
    written = [each for child in parts(node) for each in parts(child)]
    if has_token(node, "this"):
        return call(
            low, ir.Member(ir.Name(ir.OWN_CLASS, node.byte_range), ir.CONSTRUCTOR, node.byte_range), written, node
        )
    return call(low, ir.Super(), written, node)


def _modifiers(low: Lowering, node: Node) -> list[str]:
    return [low.text(child) for child in node.children if child.type == "modifier"]


@lru_cache(maxsize=64)
def functions_in(source: Source, scope: Node) -> dict[str, list[Node]]:
    """The functions that are declared right in a block, class or file, by name."""
    found: dict[str, list[Node]] = {}
    for child in parts(scope):
        for node in parts(child) if child.type == "global_statement" else [child]:
            if node.type in _FUNCTIONS and (name := node.child_by_field_name("name")):
                found.setdefault(
                    ir.CONSTRUCTOR if node.type == "constructor_declaration" else source.of(name), []
                ).append(node)
    return found


def method(low: Lowering, node: Node) -> ir.Expr:
    """A name stands for all its overloads, and is declared at the first of them."""
    name = ir.CONSTRUCTOR if node.type == "constructor_declaration" else low.field_text(node, "name")
    found = (functions_in(low.source, scope).get(name, ()) for scope in _scopes(low, node))
    overloads = [each for same in found for each in same] or [node]
    if node != overloads[0]:
        return ir.NOTHING
    # The code of an `extern` one is in a native library.
    native: ir.Expr = ir.Library(name)
    bodies = [native if "extern" in _modifiers(low, each) else function(low, each) for each in overloads]
    declared = ir.Assign(ir.Name(name, node.byte_range), ir.Operation("either", bodies))
    # A base class or a `using` may call these unseen, so they are also kept as special methods.
    if name.startswith("Dispose") or any("override" in _modifiers(low, each) for each in overloads):
        return ir.Assign(ir.Name("__" + name, node.byte_range), declared)
    return lost(declared, node) if any(_runs_unseen(low, each, name) for each in overloads) else declared


def _scopes(low: Lowering, member: Node) -> list[Node]:
    """Where its overloads stand: beside it, or in any part of its class."""
    scope = parent_of(low.source, member) or member
    kind = parent_of(low.source, scope)
    if kind is None or kind.type not in TYPES:
        return [scope]
    return [body for piece in _pieces(low, kind) if (body := piece.child_by_field_name("body"))]


def _runs_unseen(low: Lowering, node: Node, name: str) -> bool:
    if name == "Main":  # of a nested class
        return sum(each.type in TYPES for each in ancestors(low.source, node)) > 1
    return any(each.type == "attribute_list" and "ModuleInitializer" in low.text(each) for each in node.children)


def operator(low: Lowering, node: Node) -> ir.Expr:
    """An operator, an indexer, an event's accessors or a finaliser, none of which is called by name."""
    written = [each for each in parts_of_field(node, "parameters") if each.type == "parameter"]
    parameters = [*(_parameter(low, each) for each in written), ir.Parameter(ir.NOTHING, "value")]
    functions = [function(low, each) for each in parts_of_field(node, "accessors") or [node]]
    return lost(ir.ListOf([each._replace(parameters=parameters) for each in functions]), node)


def property_of(low: Lowering, node: Node) -> ir.Expr:
    """A property with code of its own is a getter. A setter is kept beside it, as a special method."""
    name, value = low.field_text(node, "name"), node.child_by_field_name("value")
    held = low(value)
    if value and value.type == "arrow_expression_clause":
        held = ir.Function(name, [], partial(ir.Jump, "return", held), node.byte_range, "this", getter=True)
    setters: list[ir.Expr] = []
    for accessor in parts_of_field(node, "accessors"):
        if accessor.child_by_field_name("body") and has_token(accessor, "get"):
            held = function(low, accessor)._replace(getter=True)
        elif accessor.child_by_field_name("body"):
            setter = function(low, accessor)._replace(parameters=[ir.Parameter(ir.NOTHING, "value")])
            setters.append(ir.Assign(ir.Name(ir.SETTER + name, node.byte_range), setter))
    return ir.Block([ir.Assign(ir.Name(name, node.byte_range), held), *setters])


def _pieces(low: Lowering, node: Node) -> list[Node]:
    """All the parts of a partial class."""
    if "partial" not in _modifiers(low, node):
        return [node]
    same = declarations_in(low.source).get(low.field_text(node, "name"), [])
    return sorted((each for each in same if each.type == node.type), key=lambda each: each.start_byte) or [node]


def class_of(low: Lowering, node: Node) -> ir.Expr:
    name = low.field_text(node, "name")
    pieces = _pieces(low, node)
    if node != pieces[0]:
        return ir.NOTHING
    listed: dict[str, list[Node]] = {}
    for child in (child for piece in pieces for child in parts(piece)):
        listed.setdefault(child.type, []).extend(parts(child))
    fields = [low.field_text(each, "name") for each in listed.get("parameter_list", ())]
    named = [last_name(low, each).partition("(")[0] for each in listed.get("base_list", ())]
    bases: list[ir.Expr] = [
        ir.Name(base, node.byte_range) for base in named if base.isidentifier() and base not in _DISPOSAL
    ]
    unset = [ir.Assign(ir.Name(field, node.byte_range), ir.NOTHING) for field in fields]
    members = [member for piece in pieces for member in parts_of_field(piece, "body")]
    static = [each for each in members if each.type == "constructor_declaration" and "static" in _modifiers(low, each)]
    started = [ir.Call(function(low, each), [], [], each.byte_range) for each in static]
    passed_up = [call for each in listed.get("base_list", ()) for call in calls_in(low, each, CALL)]
    body = ir.Block([*unset, hoisted(low, members), *started, *passed_up])
    return ir.Assign(ir.Name(name, node.byte_range), ir.Class(name, bases, body, fields, node.byte_range))


def enum(low: Lowering, node: Node) -> ir.Expr:
    names = [ir.Const(low.field_text(each, "name")) for each in parts_of_field(node, "body")]
    return ir.Assign(
        ir.Name(low.field_text(node, "name"), node.byte_range), ir.RecordOf([(name, name) for name in names])
    )
