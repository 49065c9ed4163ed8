"""What the shell adds to `ir`. A command's value is its status."""

from typing import NamedTuple

from tree_sitter import Node

from skilllint.analysis.flow.ir import Expr


class Variable(NamedTuple):
    name: str
    at: Node
    subscript: Expr | None = None
    spreads: bool = False  # `$@`, `${a[@]}`: a word for each element, even in quotes


class Expansion(NamedTuple):
    variable: Variable
    operator: str
    operands: list[Expr]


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
    operator: str  # as in `test`; "glob" for a match against patterns; "status" for `$? -eq 0`
    operands: list[Expr]
    at: Node


class Definition(NamedTuple):
    name: str
    function: Expr


class Evaluate(NamedTuple):
    """Code that the grammar left as text."""

    code: str
    at: Node
