"""The small language that every front end lowers to. Statements are expressions too.

A front end may add nodes of its own, as the shell does for words and pipelines.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from tree_sitter import Node

if TYPE_CHECKING:
    from skilllint.engine.domain.values import Value

Expr: TypeAlias = tuple[Any, ...]


class Binding(Enum):
    """Which scope an assignment writes to."""

    LOCAL = auto()
    FUNCTION = auto()  # past any blocks
    NEAREST = auto()  # where the name already is, or else the module


class Const(NamedTuple):
    value: "Value"


class Name(NamedTuple):
    name: str
    at: Node
    binding: Binding = Binding.LOCAL


class Format(NamedTuple):
    parts: list[Expr]


class Operation(NamedTuple):
    operator: str
    operands: list[Expr]


class Spread(NamedTuple):
    value: Expr


class ListOf(NamedTuple):
    items: list[Expr]


class RecordOf(NamedTuple):
    """A dict or object. As a target it takes a record apart. A key of None spreads the value, or takes the rest."""

    fields: list[tuple[Expr | None, Expr]]


class Member(NamedTuple):
    owner: Expr
    name: str
    at: Node


class Index(NamedTuple):
    owner: Expr
    key: Expr
    at: Node


class Slice(NamedTuple):
    owner: Expr
    start: Expr
    stop: Expr


class Call(NamedTuple):
    callee: Expr
    arguments: list[Expr]
    keywords: list[tuple[str | None, Expr]]
    at: Node


class Assign(NamedTuple):
    target: Expr
    value: Expr


class Update(NamedTuple):
    """`target += value` and its kin."""

    target: Expr
    operator: str
    value: Expr


class Default(NamedTuple):
    """A target that takes `value` when nothing is given."""

    target: Expr
    value: Expr


class Not(NamedTuple):
    operand: Expr


class And(NamedTuple):
    left: Expr
    right: Expr


class Or(NamedTuple):
    left: Expr
    right: Expr


class Compare(NamedTuple):
    operator: str  # "==" or "in"
    left: Expr
    right: Expr


class If(NamedTuple):
    arms: list[tuple[Expr, Expr]]
    otherwise: Expr


class Loop(NamedTuple):
    test: Expr
    body: Expr


class ForEach(NamedTuple):
    target: Expr
    source: Expr
    body: Expr


class Breakable(NamedTuple):
    """A switch: `break` leaves it, but `continue` goes to the loop around it."""

    body: Expr


class Try(NamedTuple):
    body: Expr
    handlers: list[Expr]
    final: Expr | None


class Jump(NamedTuple):
    kind: str  # "return", "break", "continue" or "throw"
    value: Expr


class Yield(NamedTuple):
    value: Expr


class Block(NamedTuple):
    statements: list[Expr]


class Scoped(NamedTuple):
    body: Expr


class Parameter(NamedTuple):
    target: Expr
    name: str = ""
    default: Expr | None = None
    gathers: str = ""  # "*" or "**"
    annotation: str = ""


class Function(NamedTuple):
    name: str
    parameters: list[Parameter]
    body: Callable[[], Expr]  # lowered when it is first called
    at: Node
    receiver: str = ""  # the name that a method's object gets; "first" or "class" for the first parameter
    getter: bool = False


class Decorated(NamedTuple):
    decorators: list[Expr]
    definition: Expr
    at: Node


class Class(NamedTuple):
    name: str
    bases: list[Expr]
    body: Expr
    fields: list[str]  # what a generated constructor takes, in order
    at: Node


class Import(NamedTuple):
    module: str
    at: Node


class ImportAll(NamedTuple):
    """Makes the members of a module visible as plain names."""

    module: Expr


NOTHING = Const(None)
