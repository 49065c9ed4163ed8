"""Lowers `[[ ... ]]`, `[ ... ]` and `test`. The grammar groups their operators wrongly, so they are parsed afresh."""

from tree_sitter import Node

from skilllint.analysis.flow import ir
from skilllint.analysis.flow.lowering import Lowering
from skilllint.analysis.shell import nodes, words

_GROUPS = ("binary_expression", "unary_expression", "parenthesized_expression", "ternary_expression")
_BINARY = ("=", "==", "!=", "=~", "<", ">", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef")


def test_command(low: Lowering, node: Node) -> ir.Expr:
    children = node.children
    if children[0].type == "((":
        return words.arithmetic(low, node)
    return condition(low, children[1:-1], node, splits=children[0].type == "[")


def condition(low: Lowering, children: list[Node], at: Node, *, splits: bool) -> ir.Expr:
    tokens: list[Node] = []
    waiting = children[::-1]
    while waiting:
        child = waiting.pop()
        if child.type in _GROUPS:
            waiting += reversed(child.children)
        else:
            tokens.append(child)
    return _Parser(low, tokens, at, splits).whole()


class _Parser:
    def __init__(self, low: Lowering, tokens: list[Node], at: Node, splits: bool) -> None:
        self.low, self.at, self.splits = low, at, splits
        self.tokens = tokens[::-1]

    def peek(self, ahead: int = 0) -> str:
        return self.low.text(self.tokens[-1 - ahead]).lstrip("\\") if len(self.tokens) > ahead else ""

    def whole(self) -> ir.Expr:
        test = self.either()
        # Whatever we failed to make sense of still has its commands run, and then decides nothing.
        rest = [self.operand() for _ in range(len(self.tokens))]
        return nodes.Predicate("", [test, *rest], self.at) if rest else test

    def either(self) -> ir.Expr:
        test = self.both()
        while self.peek() in ("||", "-o"):
            self.tokens.pop()
            test = ir.Or(test, self.both())
        return test

    def both(self) -> ir.Expr:
        test = self.primary()
        while self.peek() in ("&&", "-a"):
            self.tokens.pop()
            test = ir.And(test, self.primary())
        return test

    def primary(self) -> ir.Expr:
        first = self.peek()
        if not self.tokens:
            return ir.Const(False)
        if self.peek(1) in _BINARY and len(self.tokens) > 2:
            return self.binary()
        if first in ("!", "("):
            self.tokens.pop()
            test = ir.Not(self.primary()) if first == "!" else self.either()
            if first == "(" and self.peek() == ")":
                self.tokens.pop()
            return test
        operator = "-n"
        if len(first) == 2 and first[0] == "-" and len(self.tokens) > 1:
            operator = self.low.text(self.tokens.pop())
        return nodes.Predicate(operator, [self.operand()], self.at)

    def binary(self) -> ir.Expr:
        is_status = self.peek().strip('"') == "$?" and self.peek(2).strip('"') == "0"
        left, operator = self.operand(), self.low.text(self.tokens.pop())
        if operator == "=~":
            return nodes.Predicate(operator, [left, words.pattern(self.low, self.tokens.pop(), "\\{}")], self.at)
        if operator not in ("=", "==", "!=") and not (is_status and operator in ("-eq", "-ne")):
            # `[` fails on anything but a number; `[[` evaluates it as an expression.
            return nodes.Predicate(
                "number" if self.splits and operator[1:] in "eq ne lt le gt ge" and operator[0] == "-" else "",
                [left, self.operand()],
                self.at,
            )
        if self.splits or is_status:
            test = nodes.Predicate("status" if is_status else "=", [left, self.operand()], self.at)
        else:
            test = nodes.Predicate("glob", [left, words.pattern(self.low, self.tokens.pop(), "[{}]")], self.at)
        return ir.Not(test) if operator in ("!=", "-ne") else test

    def operand(self) -> ir.Expr:
        node = self.tokens.pop()
        if node.type in ("redirected_statement", "command"):
            return self.low(node)
        return words.word(self.low, node)[0] if self.splits else words.value(self.low, node)
