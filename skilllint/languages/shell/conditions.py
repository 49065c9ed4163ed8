"""Lowers `[[ ... ]]`, `[ ... ]` and `test`. The grammar groups their operators wrongly, so they are parsed afresh."""

from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.lowering import Lowering
from skilllint.languages.shell import nodes, words
from skilllint.languages.shell.lower_expansions import arithmetic
from skilllint.languages.shell.lower_patterns import pattern
from skilllint.model.regexes import regex

_GROUPS = ("binary_expression", "unary_expression", "parenthesized_expression", "ternary_expression")
_NUMERIC = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
_BINARY = ("=", "==", "!=", "=~", "<", ">", "-nt", "-ot", "-ef", *_NUMERIC)
_PLAIN_GLOB = regex(r"""[^$`"'\\(]*[^$`"'\\(*][^$`"'\\(]*""")  # written out, and no match for the empty text


def test_command(low: Lowering, node: Node) -> ir.Expr:
    children = node.children
    if children[0].type == "((":
        return arithmetic(low, node)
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


def _trim(word: ir.Expr) -> nodes.Cut | None:
    """The word, if it is one variable with a fixed pattern cut off an end."""
    if isinstance(word, ir.Format) and len(word.parts) == 1:
        return _trim(word.parts[0])
    is_trim = isinstance(word, nodes.Cut) and word.operator[0] in "#%" and _PLAIN_GLOB.fullmatch(word.operand)
    return word if is_trim and isinstance(word, nodes.Cut) and not word.variable.subscript else None


class _Parser:
    def __init__(self, low: Lowering, tokens: list[Node], at: Node, splits: bool) -> None:
        self.low, self.at, self.splits = low, at, splits
        self.tokens = tokens[::-1]
        self.texts = [low.text(token).lstrip("\\") for token in self.tokens]  # which stay when a token is taken

    def peek(self, ahead: int = 0) -> str:
        place = len(self.tokens) - 1 - ahead
        return self.texts[place] if place >= 0 else ""

    def whole(self) -> ir.Expr:
        test = self.either()
        # Whatever we failed to make sense of still has its commands run, and then decides nothing.
        rest = [self.operand() for _ in range(len(self.tokens))]
        return nodes.Predicate("", [test, *rest], self.at.byte_range) if rest else test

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
        if operator not in ("-n", "-z"):
            return self.predicate(operator, self.operand())
        is_empty = self.emptiness(self.operand())
        return is_empty if operator == "-z" else ir.Not(is_empty)

    def binary(self) -> ir.Expr:
        is_status = self.peek().strip('"') == "$?" and self.peek(2).strip('"') == "0"
        left, operator = self.operand(), self.low.text(self.tokens.pop())
        is_bare = self.tokens[-1].type in ("simple_expansion", "expansion")
        if operator == "=~":
            return self.predicate(operator, left, self.pattern("regex"))
        if operator == ">" and self.splits:  # to `[`, this is a redirect like any other
            return nodes.Redirected(
                self.predicate("", left), [nodes.Redirect(">", "", self.operand(), self.at.byte_range)]
            )
        if operator in ("=", "==", "!=") and not is_status:
            test = self.comparison(left, self.operand() if self.splits else self.pattern("glob"), is_bare=is_bare)
        elif operator in ("=", "==", "!=", "-eq", "-ne") and is_status:
            test = self.predicate("status", left, self.operand())
        elif operator in _NUMERIC:
            return self.numeric(left, operator, self.operand())
        else:
            return self.predicate("", left, self.operand())
        return ir.Not(test) if operator in ("!=", "-ne") else test

    def numeric(self, left: ir.Expr, operator: str, right: ir.Expr) -> ir.Expr:
        """`[` fails on anything but a number, which is a check. `[[` evaluates it as an expression."""
        is_flag = operator in ("-eq", "-ne") and right in (ir.Const("0"), ir.Const("1"))  # perhaps
        kind = "-eq" if is_flag else "number" if self.splits else ""
        test = nodes.Predicate(kind, [left, right], self.at.byte_range, evaluates=not self.splits)
        return ir.Not(test) if is_flag and operator == "-ne" else test

    def emptiness(self, subject: ir.Expr) -> ir.Expr:
        """`${x##*[!0-9]*}` is empty if all of `x` matches, which is how a POSIX shell tests for a pattern."""
        if (cut := _trim(subject)) and cut.operator in ("##", "%%"):
            return self.predicate("glob", cut.variable, ir.Const(cut.operand), ir.Const(""))
        return self.predicate("=", subject, ir.Const(""))

    def comparison(self, left: ir.Expr, right: ir.Expr, *, is_bare: bool) -> ir.Expr:
        """`"$x" = "${x#-}"` holds if there is nothing to cut off. In `[[`, a bare variable is a pattern."""
        for whole, cut in ((nodes.sole_variable(left), _trim(right)), (nodes.sole_variable(right), _trim(left))):
            if whole and cut and whole.name == cut.variable.name and not whole.subscript:
                glob = f"{cut.operand}*" if cut.operator[0] == "#" else f"*{cut.operand}"
                return ir.Not(self.predicate("glob", cut.variable, ir.Const(glob)))
        return self.predicate("=" if self.splits else "pattern" if is_bare else "glob", left, right)

    def predicate(self, operator: str, *operands: ir.Expr) -> ir.Expr:
        return nodes.Predicate(operator, list(operands), self.at.byte_range)

    def pattern(self, syntax: str) -> ir.Expr:
        """The grammar may give one pattern as several tokens."""
        touching = [self.tokens.pop()]
        while self.tokens and self.tokens[-1].is_named and self.tokens[-1].start_byte == touching[-1].end_byte:
            touching.append(self.tokens.pop())
        return pattern(self.low, touching, syntax)

    def operand(self) -> ir.Expr:
        node = self.tokens.pop()
        if node.type in ("redirected_statement", "command"):
            return self.low(node)
        return words.single(self.low, node) if self.splits else words.value(self.low, node)
