"""Lowers redirects, and sorts out what the grammar wrongly takes for part of one."""

from tree_sitter import Node

from skilllint.engine import ir, lowering
from skilllint.engine.lowering import Lowering
from skilllint.languages.shell import nodes, words
from skilllint.languages.shell.heredocs import parse_alone
from skilllint.model.regexes import regex

_NUMBER_AT_END = regex(rb"(?:[ \t]|\s\\\n)(\d+)(?:\\\n)*\Z")
_LIFTED = regex(r"\d*<<(?!<)")  # a here-document that the grammar was shown as a file


def stray_words(low: Lowering, redirect: Node) -> list[Node]:
    """The grammar takes the words that follow a redirect for part of it."""
    nested = [word for child in redirect.children_by_field_name("redirect") for word in stray_words(low, child)]
    closes = any(child.type in (">&-", "<&-") for child in redirect.children)
    destinations = words.touching(low, redirect.children_by_field_name("destination"))
    return [
        *(token for tokens in destinations[not closes :] for token in tokens),
        *redirect.children_by_field_name("argument"),
        *nested,
    ]


def _redirects(low: Lowering, node: Node) -> list[nodes.Redirect]:
    if node.type == "heredoc_redirect":
        others = [found for child in node.children_by_field_name("redirect") for found in _redirects(low, child)]
        return [
            nodes.Redirect("<<", low.field_text(node, "descriptor"), words.heredoc(low, node), node.byte_range),
            *others,
        ]
    number = _NUMBER_AT_END.search(low.source.data, max(node.start_byte - 16, 0), node.start_byte)
    descriptor = number[1].decode() if number else low.field_text(node, "descriptor")
    target = next((child for child in node.named_children if child.type != "file_descriptor"), None)
    operator = (
        low.source.between(node.start_byte, target.start_byte if target else node.end_byte).strip().lstrip("0123456789")
    )
    if _LIFTED.match(low.text(node)):
        return [
            nodes.Redirect("<<", descriptor, words.heredoc(low, parse_alone(low.source.data, node)), node.byte_range)
        ]
    if target is None or operator.endswith("&-"):
        return []
    if target.type == "process_substitution":
        return [nodes.Redirect(operator, descriptor, low(target), node.byte_range)]
    tokens = words.touching(low, [child for child in node.children if child.start_byte >= target.start_byte])[0]
    value = words.value(low, target) if operator == "<<<" else words.single(low, *tokens)
    return [nodes.Redirect(operator, descriptor, value, node.byte_range)]


def with_redirects(low: Lowering, body: ir.Expr, redirects: list[Node]) -> ir.Expr:
    if not redirects:
        return body
    lowered: ir.Expr = nodes.Redirected(body, [found for node in redirects for found in _redirects(low, node)])
    # The grammar puts the rest of a here-document's line inside the redirect.
    for node in redirects:
        for child in node.named_children if node.type == "heredoc_redirect" else ():
            if child.type == "pipeline":
                lowered = _piped(lowered, low(child))
        if node.type == "heredoc_redirect" and (right := node.child_by_field_name("right")):
            lowered = lowering.comparison(low.field_text(node, "operator"), lowered, low(right))
    return lowered


def _piped(first: ir.Expr, rest: ir.Expr) -> ir.Expr:
    stages = rest.stages if isinstance(rest, nodes.Pipeline) else [rest]
    return nodes.Pipeline([first, *stages])
