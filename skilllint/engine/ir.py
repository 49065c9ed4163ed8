"""The small language that every language is lowered to. Statements are expressions too.

`Expr` is a closed union, and mypy checks that the interpreter handles each of its members. `Untranslated` marks syntax
that has no rule: what lies inside it still runs, and its value is unknown. `Extension` is the base of the nodes that
only one language has, such as a shell's pipeline. That language runs them, from a closed union of its own.

A node holds no part of a syntax tree, only a position in its source.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import Literal, TypeAlias

from skilllint.model.records import NamedTuple

Position: TypeAlias = tuple[int, int]  # the first byte in the source, and one past the last

NOWHERE: Position = (0, 0)
MODULE_NAME, MAIN = (
    "__name__",
    "__main__",
)  # the variable that says whether a file is the program, and its value then
CONSTRUCTOR = "__init__"  # a method whose name starts with two underscores is one that the language calls by itself
SETTER = "__set "  # before a member's name, the method that is called when the member is assigned to
FIELDS = "\0fields"  # the method that gives a new object its fields, before the constructor runs
OWN_CLASS = "\0class"  # inside a class's body, the variable that holds the class


class Binding(Enum):
    """Which scope an assignment writes to."""

    LOCAL = auto()
    FUNCTION = auto()  # past any blocks
    NEAREST = auto()  # where the name already is, or else the module
    MODULE = auto()  # which is also the only place where it is looked up


class Const(NamedTuple):
    value: str | int | None  # text may hold holes


class Undecided(NamedTuple):
    """A truth value that may go either way."""


class Regex(NamedTuple):
    text: str
    everywhere: bool  # whether a replacement takes every match


class Library(NamedTuple):
    """A library, whatever the script has called by the same name."""

    module: str


class Super(NamedTuple):
    """The method's own object, with members looked up from its base classes."""


class Name(NamedTuple):
    name: str
    at: Position
    binding: Binding = Binding.LOCAL


class Format(NamedTuple):
    parts: list["Expr"]


class Operation(NamedTuple):
    operator: str
    operands: list["Expr"]


class Spread(NamedTuple):
    value: "Expr"


class ListOf(NamedTuple):
    items: list["Expr"]


class RecordOf(NamedTuple):
    """A dict or object. As a target it takes a record apart. A key of None spreads the value, or takes the rest."""

    fields: list[tuple["Expr | None", "Expr"]]


class Member(NamedTuple):
    owner: "Expr"
    name: str
    at: Position


class Index(NamedTuple):
    owner: "Expr"
    key: "Expr"
    at: Position


class Slice(NamedTuple):
    owner: "Expr"
    start: "Expr"
    stop: "Expr"


class Call(NamedTuple):
    callee: "Expr"
    arguments: list["Expr"]
    keywords: list[tuple[str | None, "Expr"]]
    at: Position
    awaited: bool = False


class Assign(NamedTuple):
    target: "Expr"
    value: "Expr"


class Update(NamedTuple):
    """`target += value` and its kin."""

    target: "Expr"
    operator: str
    value: "Expr"


class Default(NamedTuple):
    """A target that takes `value` when nothing is given."""

    target: "Expr"
    value: "Expr"


class Not(NamedTuple):
    operand: "Expr"


class And(NamedTuple):
    left: "Expr"
    right: "Expr"


class Or(NamedTuple):
    left: "Expr"
    right: "Expr"


class Compare(NamedTuple):
    operator: Literal["==", "in"]
    left: "Expr"
    right: "Expr"


class If(NamedTuple):
    arms: list[tuple["Expr", "Expr"]]
    otherwise: "Expr"


class Loop(NamedTuple):
    test: "Expr"
    body: "Expr"


class ForEach(NamedTuple):
    target: "Expr"
    source: "Expr"
    body: "Expr"


class Breakable(NamedTuple):
    """A switch: `break` leaves it, but `continue` goes to the loop around it."""

    body: "Expr"


class Try(NamedTuple):
    body: "Expr"
    handlers: list["Expr"]
    final: "Expr | None"


class Caught(NamedTuple):
    """What a handler is given."""


class Jump(NamedTuple):
    kind: "JumpKind"
    value: "Expr"


class Yield(NamedTuple):
    value: "Expr"


class Block(NamedTuple):
    statements: list["Expr"]


class Scoped(NamedTuple):
    body: "Expr"


class Parameter(NamedTuple):
    target: "Expr"
    name: str = ""
    default: "Expr | None" = None
    gathers: str = ""  # "*" or "**"
    annotation: str = ""


class Function(NamedTuple):
    name: str
    parameters: list[Parameter]
    body: Callable[[], "Expr"]  # lowered when it is first called
    at: Position
    receiver: str = ""  # the name that a method's object gets; "first" or "class" for the first parameter
    getter: bool = False
    suspends: bool = False  # it is async or a generator, so a call only starts it
    yields: bool = False  # it may be a generator


class Definitions(NamedTuple):
    """A run of statements at the top of a file, each of which only gives a function its name."""

    functions: dict[str, Function]


class Decorated(NamedTuple):
    decorators: list["Expr"]
    definition: "Expr"
    at: Position


class Class(NamedTuple):
    name: str
    bases: list["Expr"]
    body: "Expr"
    fields: list[str]  # what a generated constructor takes, in order
    at: Position


class Import(NamedTuple):
    module: str
    at: Position


class ImportAll(NamedTuple):
    """Makes the members of a module visible as plain names."""

    module: "Expr"


class Untranslated(NamedTuple):
    kind: str  # the grammar's name for it
    parts: list["Expr"]
    at: Position


class Extension:
    """A node that only its own language can run."""

    __slots__ = ()

    def found_empty(self) -> str:
        """If this is a test of whether a variable is empty, its name."""
        return ""


JumpKind: TypeAlias = Literal["return", "break", "continue", "throw"]
Expr: TypeAlias = (
    Const
    | Undecided
    | Regex
    | Library
    | Super
    | Name
    | Format
    | Operation
    | Spread
    | ListOf
    | RecordOf
    | Member
    | Index
    | Slice
    | Call
    | Assign
    | Update
    | Default
    | Not
    | And
    | Or
    | Compare
    | If
    | Loop
    | ForEach
    | Breakable
    | Try
    | Caught
    | Jump
    | Yield
    | Block
    | Scoped
    | Function
    | Definitions
    | Decorated
    | Class
    | Import
    | ImportAll
    | Untranslated
    | Extension
)


class Program(NamedTuple):
    body: Expr
    errors: list[Position]  # what didn't parse


NOTHING = Const(None)
UNDECIDED = Undecided()
