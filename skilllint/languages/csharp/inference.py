"""Types that the text doesn't give in place: what a bare `new(...)` makes, and what a variable was declared as."""

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering, parts
from skilllint.languages.csharp.ancestry import ancestors, parent_of
from skilllint.languages.csharp.declarations import functions_in, last_name

_RESULTS = ("return_statement", "yield_statement", "arrow_expression_clause")
_FUNCTIONS = ("method_declaration", "local_function_statement", "property_declaration", "lambda_expression")
_OPERATORS = ("operator_declaration", "conversion_operator_declaration", "indexer_declaration")
_COLLECTIONS = ("initializer_expression", "collection_expression", "collection_element", "expression_element")
_CHOICES = ("conditional_expression", "switch_expression", "switch_expression_arm", "binary_expression")
_ADDING = ("Add", "Enqueue", "Push")
_AWAITED = ("Task", "ValueTask")


def created_type(low: Lowering, node: Node) -> ir.Expr:
    name = last_name(low, _expected(low, node)) or "new"
    # A method called `List` doesn't hide the type.
    is_hidden = any(name in functions_in(low.source, scope) for scope in ancestors(low.source, node))
    return ir.Library(name) if is_hidden else ir.Name(name, node.byte_range)


def written_type(low: Lowering, node: Node) -> str:
    """The type of a `new` expression, or of a variable whose declaration names one. Else nothing."""
    if node.type == "object_creation_expression":
        return last_name(low, node.child_by_field_name("type"))
    for scope in ancestors(low.source, node) if node.type == "identifier" else ():
        for declared in _declarators(scope):
            if low.field_text(declared, "name") == low.text(node) and (whole := parent_of(low.source, declared)):
                made = parts(declared)[-1].child_by_field_name("type")
                return last_name(low, made or whole.child_by_field_name("type"))
    return ""


def _expected(low: Lowering, node: Node) -> Node | None:
    """Where the type of an expression is written. A property that it is assigned to is often named after its type."""
    parent = parent_of(low.source, node)
    if (own := node.child_by_field_name("type")) or parent is None:
        return own
    if parent.type in _CHOICES or parent.type.endswith("creation_expression"):
        return _expected(low, parent)
    if parent.type in _COLLECTIONS:
        whole = _expected(low, parent)
        return whole if parent.type.endswith("element") else _element(whole)
    if parent.type in _RESULTS:
        result = _result(low, parent)
        return _element(result) if parent.type == "yield_statement" or last_name(low, result) in _AWAITED else result
    if parent.type == "argument":
        return _added_to(low, parent)
    outer = parent_of(low.source, parent) or parent
    declared = outer.child_by_field_name("type") or parent.child_by_field_name("type")
    return parent.child_by_field_name("left") or declared


def _element(kind: Node | None) -> Node | None:
    """`T`, for `T[]` and `List<T>`."""
    while kind and kind.type != "type_argument_list":
        if kind.type == "array_type":
            return kind.child_by_field_name("type")
        kind = next(reversed(parts(kind)), None)
    return next(reversed(parts(kind)), None) if kind else None


def _result(low: Lowering, node: Node) -> Node | None:
    function = next((each for each in ancestors(low.source, node) if each.type in _FUNCTIONS + _OPERATORS), None)
    return function and (function.child_by_field_name("returns") or function.child_by_field_name("type"))


def _added_to(low: Lowering, argument: Node) -> Node | None:
    """The element type of the list in `list.Add(argument)`."""
    arguments = parent_of(low.source, argument)
    call = arguments and parent_of(low.source, arguments)
    callee = call and call.child_by_field_name("function")
    if not callee or low.field_text(callee, "name") not in _ADDING:
        return None
    name = low.field_text(callee, "expression")
    for scope in ancestors(low.source, argument):
        for declared in _declarators(scope):
            if low.field_text(declared, "name") == name and (declaration := parent_of(low.source, declared)):
                written = declaration.child_by_field_name("type")
                return _element(written) or _element(parts(declared)[-1].child_by_field_name("type"))
    return None


def _declarators(scope: Node) -> list[Node]:
    """The variables and fields that are declared right in a block, class or file."""
    holders = ("global_statement", "local_declaration_statement", "field_declaration", "variable_declaration")
    nested = [found for child in parts(scope) if child.type in holders for found in _declarators(child)]
    return [*nested, *(child for child in parts(scope) if child.type == "variable_declarator")]
