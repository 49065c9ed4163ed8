"""The nodes that only PowerShell has. Names in them are in lower case, since PowerShell ignores case."""

from collections.abc import Callable
from typing import TypeAlias

from skilllint.engine import ir
from skilllint.engine.domain.values import Value
from skilllint.model.records import record


@record
class Variable(ir.Extension):
    name: str
    drive: str  # a scope such as `script`, or a provider such as `env`
    at: ir.Position


@record
class Store(ir.Extension):
    target: ir.Expr
    value: ir.Expr
    at: ir.Position


@record
class Emit(ir.Extension):
    """A statement's value goes to the output stream."""

    value: ir.Expr


@record
class Collect(ir.Extension):
    """What some statements output, as `$(...)` gives it, or `@(...)`."""

    body: ir.Expr
    as_list: bool = False


@record
class Each(ir.Extension):
    """A `foreach`, or with no variable a `switch`."""

    variable: Variable | None
    source: ir.Expr
    body: ir.Expr


@record
class Leave(ir.Extension):
    kind: str  # "exit", "throw", "break" or "continue"
    value: ir.Expr
    at: ir.Position


@record
class Operator(ir.Extension):
    name: str
    operands: list[ir.Expr]
    at: ir.Position


@record
class Table(ir.Extension):
    entries: list[tuple[ir.Expr, ir.Expr]]


@record
class TypeName(ir.Extension):
    name: str  # its last part, with `[]` after it for an array


@record
class Cast(ir.Extension):
    type: str
    value: ir.Expr
    at: ir.Position


@record
class Access(ir.Extension):
    """A property, or with arguments a call of a method."""

    owner: ir.Expr
    name: ir.Expr
    arguments: list[ir.Expr] | None
    at: ir.Position


@record
class Element(ir.Extension):
    owner: ir.Expr
    key: ir.Expr
    at: ir.Position


@record
class Word:
    """One argument of a command: a value, a parameter's name, or both as in `-Force:$false`."""

    value: ir.Expr | None
    flag: str = ""  # as it is written, with its dash
    splatted: bool = False
    tight: bool = False  # a list with no space after its commas, which a program gets as one word


@record
class Command:
    name: ir.Expr
    words: list[Word]
    dotted: bool  # it runs in the caller's scope
    at: ir.Position


@record
class Redirect:
    operator: str
    target: ir.Expr
    at: ir.Position


@record
class Pipeline(ir.Extension):
    stages: list[tuple[Command | ir.Expr, list[Redirect]]]


@record
class Parameter:
    variable: Variable
    label: str  # as it is written
    types: list[str]
    default: ir.Expr | None
    validators: list[tuple[str, list[ir.Expr]]]
    aliases: list[str]
    settings: dict[str, str]  # of its `[Parameter()]`, as they are written


@record
class Body(ir.Extension):
    """Of a function or a script block."""

    parameters: list[Parameter]
    statements: ir.Expr


@record
class Script(ir.Extension):
    body: Body
    at: ir.Position


@record
class Unread(ir.Extension):
    """Syntax that we don't translate. It is opaque, and the code inside it still runs."""

    what: str
    parts: list[ir.Expr]
    at: ir.Position


@record
class Computed(ir.Extension):
    """Lets a cmdlet's model put a step of its own inside one of the engine's loops or branches."""

    action: Callable[[], Value]


PowerShellNode: TypeAlias = (
    Variable
    | Store
    | Emit
    | Collect
    | Each
    | Leave
    | Operator
    | Table
    | TypeName
    | Cast
    | Access
    | Element
    | Pipeline
    | Body
    | Script
    | Unread
    | Computed
)
