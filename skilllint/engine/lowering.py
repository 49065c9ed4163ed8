"""What the languages share in turning a syntax tree into `ir`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NoReturn

from tree_sitter import Node

from skilllint.engine import ir, limits
from skilllint.engine.source import Source
from skilllint.model.holes import NUMBER, is_known
from skilllint.model.misreadings import disguised, may_disguise_names
from skilllint.model.regexes import regex

Rule = Callable[["Lowering", Node], ir.Expr]

_FOREIGN_OR_ESCAPED = regex(rb"[\x80-\xff\\](?:(?<=\\)[uU]|(?<!\\)[\x80-\xff]*)")
_KIND = attrgetter("type")


class Lowering:
    """One source being lowered by a language's rules, which are keyed by the type of node.

    Every node passes through one of the first three methods, so each looks its rule up itself and spares a call.
    """

    __slots__ = ("outer_names", "room", "rules", "source", "text")

    def __init__(self, source: Source, rules: Mapping[str, Rule]) -> None:
        self.source = source
        self.rules = rules
        self.text = source.of
        self.room = limits.NESTING  # how many more levels there may be
        self.outer_names: dict[str, ir.Binding] = {}  # declared `global` or `nonlocal` in the function in hand

    def __call__(self, node: Node | None) -> ir.Expr:
        if node is None:
            return ir.NOTHING
        room = self.room
        self.room = room - 1 if room else _too_deep()
        lowered = self.rules.get(node.type, untranslated)(self, node)
        self.room = room
        return lowered

    def field(self, node: Node, name: str) -> ir.Expr:
        child = node.child_by_field_name(name)
        if child is None:
            return ir.NOTHING
        room = self.room
        self.room = room - 1 if room else _too_deep()
        lowered = self.rules.get(child.type, untranslated)(self, child)
        self.room = room
        return lowered

    def all(self, nodes: Iterable[Node]) -> list[ir.Expr]:
        room, rules, lowered = self.room, self.rules, []
        for node in nodes:
            if (kind := node.type) != "comment":
                self.room = room - 1 if room else _too_deep()
                lowered.append(rules.get(kind, untranslated)(self, node))
                self.room = room
        return lowered

    def field_text(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return "" if child is None else self.text(child)

    def afresh(self) -> "Lowering":
        return Lowering(self.source, self.rules)

    def later(self, lower: Callable[["Lowering"], ir.Expr]) -> Callable[[], ir.Expr]:
        return LazyBody(self, lower)


class LazyBody:
    """A function's body, which is lowered only if something calls it. The server reuses facts by which ones were."""

    __slots__ = ("_low", "_lower", "lowered")

    def __init__(self, low: Lowering, lower: Callable[[Lowering], ir.Expr]) -> None:
        self._low, self._lower = low, lower
        self.lowered: ir.Expr | None = None

    def __call__(self) -> ir.Expr:
        if self.lowered is None:
            self.lowered = self._lower(self._low.afresh())
        return self.lowered


def _too_deep() -> NoReturn:
    raise limits.LimitError(f"it nests more than {limits.NESTING} deep")


def parts(node: Node) -> list[Node]:
    children = node.named_children
    for child in children:
        if child.is_extra:
            return [each for each in children if not each.is_extra or each.is_error]
    return children


def has_token(node: Node, *kinds: str) -> bool:
    return not frozenset(kinds).isdisjoint(map(_KIND, node.children))


def parts_of_field(node: Node, name: str) -> list[Node]:
    child = node.child_by_field_name(name)
    return parts(child) if child else []


def rule_table(rules: Mapping[str, Rule]) -> dict[str, Rule]:
    return {kind: rule for kinds, rule in rules.items() for kind in kinds.split()}


def untranslated(low: Lowering, node: Node) -> ir.Expr:
    return ir.Untranslated(node.type, low.all(node.named_children), node.byte_range)


def calls_in(low: Lowering, node: Node | None, kind: str) -> list[ir.Expr]:
    """The outermost calls in syntax whose value doesn't matter, such as a type. `kind` is a call's type of node."""
    found: list[ir.Expr] = []
    if node is None or low.source.data.find(b"(", node.start_byte, node.end_byte) < 0:
        return found
    waiting = [node]
    for each in waiting:  # which grows as we go
        if each.type == kind:
            found.append(low(each))
        else:
            waiting += each.named_children
    return found


def after(first: Sequence[ir.Expr], value: ir.Expr) -> ir.Expr:
    return ir.Block([*first, value]) if first else value


def lost(value: ir.Expr, at: Node) -> ir.Expr:
    """A function that the runtime calls in a way that we don't follow, so that what it would change is opaque."""
    return ir.Untranslated(at.type, [value], at.byte_range)


def nothing(low: Lowering, node: Node) -> ir.Expr:
    return ir.NOTHING


def inner(low: Lowering, node: Node) -> ir.Expr:
    for child in node.named_children:
        if not child.is_extra or child.is_error:
            return low(child)
    return ir.NOTHING


def awaiting(low: Lowering, node: Node) -> ir.Expr:
    return consumed(inner(low, node))


def consumed(value: ir.Expr) -> ir.Expr:
    """An async call that is waited for, or a generator that is gone through, runs where it stands."""
    if type(value) is ir.Operation and value.operator == "?.":
        return value._replace(operands=[consumed(value.operands[0])])
    return value._replace(awaited=True) if isinstance(value, ir.Call) else value


def last(low: Lowering, node: Node) -> ir.Expr:
    children = parts(node)
    return low(children[-1]) if children else ir.NOTHING


def listing(low: Lowering, node: Node) -> ir.Expr:
    return ir.ListOf(low.all(parts(node)))


def spread(low: Lowering, node: Node) -> ir.Expr:
    return ir.Spread(inner(low, node))


def for_each(target: ir.Expr, source: ir.Expr, body: ir.Expr, appending: str) -> ir.Expr:
    """A loop that only copies one list to another is made a single call, so that a command line keeps its order."""
    only = body.statements[0] if isinstance(body, ir.Block) and len(body.statements) == 1 else body
    if isinstance(only, ir.Call) and isinstance(only.callee, ir.Member) and only.callee.name == appending:
        added = [each.name if isinstance(each, ir.Name) else None for each in only.arguments]
        if isinstance(target, ir.Name) and added == [target.name] and _is_fixed(only.callee.owner, target.name):
            return only._replace(arguments=[ir.Spread(source)])
    return ir.ForEach(target, consumed(source), body)


def _is_fixed(place: ir.Expr, variable: str) -> bool:
    if isinstance(place, ir.Member):
        return _is_fixed(place.owner, variable)
    return isinstance(place, ir.Name) and place.name != variable


def yielding(delegates: str) -> Rule:
    """With the token `delegates`, it yields each element of its value."""

    def lower(low: Lowering, node: Node) -> ir.Expr:
        value = inner(low, node)
        if has_token(node, delegates):
            return ir.ForEach(switched(node), consumed(value), ir.Yield(switched(node)))
        return ir.Yield(value)

    return lower


def do_while(low: Lowering, node: Node) -> ir.Expr:
    body, condition = low.field(node, "body"), low.field(node, "condition")
    # A `continue` skips the end of the body, and goes on at the test.
    again = [ir.If([(ir.UNDECIDED, condition)], ir.NOTHING)] if "continue" in low.text(node) else []
    return ir.Loop(after(again, ir.UNDECIDED), ir.Block([body, condition]))


def signed(operator: str, operand: ir.Expr) -> ir.Expr:
    if operator == "-" and isinstance(operand, ir.Const) and isinstance(operand.value, int):
        return ir.Const(-operand.value)
    return ir.Operation(operator, [operand])


def sequence(low: Lowering, node: Node) -> ir.Expr:
    return ir.Block(low.all(node.named_children))


def constant(value: bool | str | None) -> Rule:
    lowered = ir.Const(value)
    return lambda low, node: lowered


def identifier(binding: ir.Binding) -> Rule:
    def lower(low: Lowering, node: Node) -> ir.Expr:
        name = low.text(node)
        if not (name.isascii() or is_known(name)):
            return ir.Const(name)
        return ir.Name(name, node.byte_range, low.outer_names.get(name, binding))

    return lower


def integer(low: Lowering, node: Node) -> ir.Expr:
    text = low.text(node)
    return ir.Const(int(text) if text.isdecimal() and len(text) < 20 else NUMBER)


def jump(kind: ir.JumpKind) -> Rule:
    return lambda low, node: ir.Jump(kind, inner(low, node) if kind in ("return", "throw") else ir.NOTHING)


def comparison(operator: str, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    """A binary operator, under the spellings of all our languages."""
    if operator in ("and", "&&"):
        return ir.And(left, right)
    if operator in ("or", "||"):
        return ir.Or(left, right)
    if operator in ("==", "===", "is", "in"):
        return ir.Compare("in" if operator == "in" else "==", left, right)
    if operator in ("!=", "!==", "is not", "not in"):
        return ir.Not(ir.Compare("in" if operator == "not in" else "==", left, right))
    return ir.Operation(operator, [left, right])


def binary(low: Lowering, node: Node) -> ir.Expr:
    # A long chain such as `a + b + c` leans left, and is no deeper for being long.
    chain = [node]
    while (left := chain[-1].child_by_field_name("left")) and left.type == node.type:
        chain.append(left)
    lowered = low(left)
    for link in reversed(chain):
        lowered = comparison(low.field_text(link, "operator"), lowered, low.field(link, "right"))
    return lowered


def switch(subject: ir.Expr, at: Node, cases: list[tuple[list[ir.Expr] | None, list[ir.Expr]]]) -> ir.Expr:
    """A C-like switch, from each case's tests (None for the default) and statements. A case may fall through."""
    arms: list[tuple[ir.Expr, ir.Expr]] = []
    otherwise: ir.Expr = ir.NOTHING
    following: list[ir.Expr] = []
    for tests, statements in reversed(cases):
        following = statements if _leaves(statements) else [*statements, ir.Block(following)]
        if tests is None:
            otherwise = ir.Block(following)
        else:
            arms += [(test, ir.Block(following)) for test in tests]
    return ir.Block([ir.Assign(switched(at), subject), ir.Breakable(ir.If(arms[::-1], otherwise))])


def switched(at: Node) -> ir.Name:
    """The variable that holds the subject of a switch."""
    return ir.Name(f"\0switch{at.start_byte}", at.byte_range)


def _leaves(statements: list[ir.Expr]) -> bool:
    final = statements[-1] if statements else None
    if isinstance(final, ir.Scoped):
        final = final.body
    return _leaves(final.statements) if isinstance(final, ir.Block) else isinstance(final, ir.Jump)


def text_of(pieces: list[ir.Expr]) -> ir.Expr:
    constants = []
    for piece in pieces:
        if type(piece) is not ir.Const or not isinstance(piece.value, str):
            return ir.Format(pieces)
        constants.append(piece.value)
    return pieces[0] if len(pieces) == 1 else ir.Const("".join(constants))


def syntax_errors(root: Node) -> list[Node]:
    found: list[Node] = []
    waiting = [root] if root.has_error else []
    while waiting:
        node = waiting.pop()
        broken = [child for child in node.children if child.has_error]
        if node.is_error or not broken:
            found.append(node)
        else:
            waiting += reversed(broken)
    return found


def program(body: ir.Expr, root: Node, source: Source) -> ir.Program:
    if type(body) is ir.Block and len(body.statements) >= limits.SHELVED:
        body = ir.Block([each for _, run in groupby(body.statements, _is_definition) for each in _gathered(list(run))])
    return ir.Program(body, [error.byte_range for error in (*syntax_errors(root), *_disguised_names(root, source))])


def _is_definition(node: ir.Expr) -> bool:
    if type(node) is not ir.Assign or type(node.target) is not ir.Name or type(node.value) is not ir.Function:
        return False
    defaults = (each.default for each in node.value.parameters if each.default)
    return node.target.name == node.value.name and all(type(default) is ir.Const for default in defaults)


def _gathered(run: list[ir.Expr]) -> list[ir.Expr]:
    functions = (node.value for node in run if type(node) is ir.Assign) if _is_definition(run[0]) else ()
    named = {function.name: function for function in functions if type(function) is ir.Function}
    return [ir.Definitions(named)] if len(named) == len(run) >= limits.SHELVED else run


def _disguised_names(root: Node, source: Source) -> list[Node]:
    """A second spelling of a name could change a variable behind our back."""
    if not may_disguise_names(source.text):
        return []
    starts = (found.start() for found in _FOREIGN_OR_ESCAPED.finditer(source.data, *root.byte_range))
    tokens = (root.descendant_for_byte_range(start, start + 1) for start in starts)
    names = {(each.text or b"").decode(errors="replace"): each for each in tokens if each and "identifier" in each.type}
    return [names[name] for name in sorted(disguised(names))]
