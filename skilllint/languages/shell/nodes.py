"""What the shell adds to `ir`. A command's value is its status."""

from skilllint.engine import ir
from skilllint.engine.ir import Const, Expr, Format, Position
from skilllint.model.records import NamedTuple, record

# A variable that a script gets if it reads `$_`. Few do, and keeping that makes every command an assignment.
KEEPS_LAST_WORD = "keeps _"
_EMPTY = Const("")


@record
class Variable(ir.Extension):
    name: str
    at: Position
    subscript: Expr | None = None
    spreads: bool = False  # `$@`, `${a[@]}`: a word for each element, even in quotes


@record
class Fallback(ir.Extension):
    """An expansion that depends on whether the variable is set: `${x:-a}`, `${x:=a}`, `${x:+a}`."""

    variable: Variable
    operator: str  # "-", "=" or "+"
    operand: Expr
    has_colon: bool = True  # without one, an empty variable counts as set


@record
class Cut(ir.Extension):
    """An expansion that cuts or replaces: `${x%.*}`, `${x/a/$b}`, `${x:1}`."""

    variable: Variable
    operator: str
    operand: str  # as it is written
    inner: list[Expr]  # the expansions in the operand


@record
class Capture(ir.Extension):
    """`$(...)`, or with `as_file`, `<(...)`."""

    body: Expr
    at: Position
    as_file: bool = False


@record
class Arithmetic(ir.Extension):
    inner: list[Expr]  # the commands and variables whose text it evaluates
    assigned: list[str]
    at: Position


@record
class Unquoted(ir.Extension):
    value: Expr
    at: Position


@record
class Word(ir.Extension):
    """A word that may turn into several, or none."""

    parts: list[Expr]
    is_operand: bool = False  # of `${x:+...}`, and split with the word around it


@record
class Whole(ir.Extension):
    """What is quoted in an operand, such as that of `${x:-"a b"}`, and stays whole when the expansion is split."""

    value: Expr


@record
class Heredoc(ir.Extension):
    value: Expr
    at: Position


class Redirect(NamedTuple):
    operator: str
    descriptor: str
    target: Expr
    at: Position


@record
class Assignment(ir.Extension):
    name: str
    value: Expr | list[Expr] | None  # a list for an array; None in a declaration without a value
    at: Position
    subscript: Expr | None = None
    appends: bool = False


@record
class Declaration(ir.Extension):
    keyword: str
    flags: str
    assignments: list[Assignment]
    others: list[Expr]
    at: Position


@record
class Simple(ir.Extension):
    assignments: list[Assignment]
    words: list[Expr]
    at: Position


@record
class Redirected(ir.Extension):
    body: Expr
    redirects: list[Redirect]


@record
class InFolder(ir.Extension):
    """`cd … && right`."""

    left: Expr
    right: Expr


@record
class Pipeline(ir.Extension):
    stages: list[Expr]


@record
class Subshell(ir.Extension):
    body: Expr
    is_waited_for: bool = True


@record
class Script(ir.Extension):
    statements: list[Expr]


@record
class Words(ir.Extension):
    """The list that a `for` goes through."""

    words: list[Expr]


@record
class Predicate(ir.Extension):
    # As in `test`; "glob" for a match against patterns, or "pattern" if a bare variable gives one; "status" for
    # `$? -eq 0`; "number".
    operator: str
    operands: list[Expr]
    at: Position
    evaluates: bool = False  # its operands, as arithmetic

    def found_empty(self) -> str:
        variable = sole_variable(self.operands[0]) if self.operator in ("=", "glob") else None
        return variable.name if variable and not variable.subscript and self.operands[1:] == [_EMPTY] else ""


@record
class Definition(ir.Extension):
    name: str
    function: ir.Function


@record
class Definitions(ir.Extension):
    """Many in a row, each with a name of its own."""

    functions: dict[str, ir.Function]


@record
class Evaluate(ir.Extension):
    """Code that the grammar left as text."""

    code: str
    at: Position


ShellNode = (
    Arithmetic
    | Assignment
    | Capture
    | Declaration
    | Definition
    | Definitions
    | Cut
    | Evaluate
    | Fallback
    | Heredoc
    | InFolder
    | Pipeline
    | Predicate
    | Redirected
    | Script
    | Simple
    | Subshell
    | Unquoted
    | Variable
    | Whole
    | Word
    | Words
)
Expansion = Variable | Fallback | Cut


def is_empty(operand: Expr) -> bool:
    return operand in (_EMPTY, Whole(_EMPTY))


def sole_variable(word: Expr) -> Variable | None:
    """The variable that a word consists of, whatever its quotes and whether or not it defaults to nothing."""
    if type(word) is Format or type(word) is Word:
        return sole_variable(word.parts[0]) if len(word.parts) == 1 else None
    if type(word) is Unquoted:
        return sole_variable(word.value)
    if type(word) is Fallback and word.operator == "-" and is_empty(word.operand):
        return word.variable
    return word if type(word) is Variable else None


def marked_variable(word: Expr) -> Variable | None:
    """The variable of `${x+set}`, which is empty unless that is set."""
    if type(word) is Format or type(word) is Word:
        return marked_variable(word.parts[0]) if len(word.parts) == 1 else None
    if isinstance(word, Unquoted):
        return marked_variable(word.value)
    return word.variable if isinstance(word, Fallback) and word.operator == "+" else None


def spreading(piece: Expr) -> Expansion | None:
    """The piece, if it gives a word for each element of a list."""
    if type(piece) is Variable:
        return piece if piece.spreads else None
    return piece if isinstance(piece, (Fallback, Cut)) and piece.variable.spreads else None
