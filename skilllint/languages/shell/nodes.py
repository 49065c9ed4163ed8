"""What the shell adds to `ir`. A command's value is its status."""

from typing import NamedTuple

from tree_sitter import Node

from skilllint.engine.ir import Const, Expr, Format


class Variable(NamedTuple):
    name: str
    at: Node
    subscript: Expr | None = None
    spreads: bool = False  # `$@`, `${a[@]}`: a word for each element, even in quotes


class Fallback(NamedTuple):
    """An expansion that depends on whether the variable is set: `${x:-a}`, `${x:=a}`, `${x:+a}`."""

    variable: Variable
    operator: str  # "-", "=" or "+"
    operand: Expr


class Edit(NamedTuple):
    """An expansion that cuts or replaces: `${x%.*}`, `${x/a/$b}`, `${x:1}`."""

    variable: Variable
    operator: str
    operand: str  # as it is written
    inner: list[Expr]  # the expansions in the operand


class Capture(NamedTuple):
    """`$(...)`, or with `as_file`, `<(...)`."""

    body: Expr
    at: Node
    as_file: bool = False


class Arithmetic(NamedTuple):
    inner: list[Expr]  # the commands inside it
    assigned: list[str]


class Unquoted(NamedTuple):
    value: Expr
    at: Node


class Word(NamedTuple):
    """A word that may turn into several, or none."""

    parts: list[Expr]


class Heredoc(NamedTuple):
    value: Expr
    at: Node


class Redirect(NamedTuple):
    operator: str
    descriptor: str
    target: Expr
    at: Node


class Assignment(NamedTuple):
    name: str
    value: Expr | list[Expr] | None  # a list for an array; None in a declaration without a value
    at: Node
    subscript: Expr | None = None
    appends: bool = False


class Declaration(NamedTuple):
    keyword: str
    flags: str
    assignments: list[Assignment]
    others: list[Expr]


class Simple(NamedTuple):
    assignments: list[Assignment]
    words: list[Expr]
    at: Node


class Redirected(NamedTuple):
    body: Expr
    redirects: list[Redirect]


class Pipeline(NamedTuple):
    stages: list[Expr]


class Subshell(NamedTuple):
    body: Expr


class Script(NamedTuple):
    statements: list[Expr]


class Words(NamedTuple):
    """The list that a `for` goes through."""

    words: list[Expr]


class Predicate(NamedTuple):
    operator: str  # as in `test`; "glob" for a match against patterns; "status" for `$? -eq 0`; "number"
    operands: list[Expr]
    at: Node


class Definition(NamedTuple):
    name: str
    function: Expr


class Evaluate(NamedTuple):
    """Code that the grammar left as text."""

    code: str
    at: Node


Expansion = Variable | Fallback | Edit


def sole_variable(word: Expr) -> Variable | None:
    """The variable that a word consists of, whatever its quotes and whether or not it defaults to nothing."""
    if isinstance(word, Format | Word):
        return sole_variable(word.parts[0]) if len(word.parts) == 1 else None
    if isinstance(word, Unquoted):
        return sole_variable(word.value)
    if isinstance(word, Fallback) and word.operator == "-" and word.operand == Const(""):
        return word.variable
    return word if isinstance(word, Variable) else None


def spreading(piece: Expr) -> Expansion | None:
    """The piece, if it gives a word for each element of a list."""
    if isinstance(piece, Fallback | Edit):
        return piece if piece.variable.spreads else None
    return piece if isinstance(piece, Variable) and piece.spreads else None
