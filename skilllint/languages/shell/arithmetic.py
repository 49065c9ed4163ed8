"""Bash's arithmetic. It evaluates a variable's text as an expression, and a subscript in that text can run commands."""

import re

from skilllint.engine import ir
from skilllint.engine.domain.values import Record, Value, options
from skilllint.engine.effects.sinks import in_arithmetic
from skilllint.engine.machine.machine import Machine
from skilllint.engine.machine.scopes import find
from skilllint.languages.shell import nodes
from skilllint.model.holes import NUMBER
from skilllint.model.regexes import regex

_OPERAND = regex(
    r"""\$\{\#[^}]*\} | \d+\#\w+ | (?<![\w$])\d\w*
    | \$\{(?P<edited>\w+)(?P<operator>//|\#\#?|%%?)(?P<operand>[^}]*)\}
    | (?:\$\{?)?(?P<name>[A-Za-z_]\w*+|(?<=[${])(?:\d+|[@*]))(?P<subscript>\[[^\]]*\])?(?P<set>\s*=(?!=))?""",
    re.X,
)
_COMMAND = regex(r"\$\((?!\()(?:[^()]|\([^()]*\))*\)|`[^`]*`")


def operands_in(text: str, at: ir.Position) -> list[ir.Expr]:
    """The variables whose values an expression evaluates."""
    found: list[ir.Expr] = []
    for token in _OPERAND.finditer(_COMMAND.sub(" ", text)):
        if token["edited"]:
            found.append(nodes.Cut(nodes.Variable(token["edited"], at), token["operator"], token["operand"], []))
        elif token["subscript"]:
            key = ir.Format(operands_in(token["subscript"], at) or [ir.Const(token["subscript"][1:-1])])
            found.append(nodes.Variable(token["name"], at, key))
        elif token["name"] and not token["set"]:
            found.append(nodes.Variable(token["name"], at))
    return found


def evaluated(m: Machine, value: Value, place: str = "as arithmetic") -> None:
    for text in () if isinstance(value, str) and (value == NUMBER or value.isascii()) else m.spell(value):
        in_arithmetic(m, text, place)


def evaluate_text(m: Machine, value: Value, place: str = "as arithmetic") -> None:
    """Text in which a bare name stands for that variable's value."""
    if isinstance(value, str) and (value == NUMBER or value.isdecimal()):  # as it mostly is
        return
    at = m.at
    inner = [m.run(operand) for text in m.spell(value) for operand in operands_in(text, at)]
    m.at = at
    for each in (value, *inner):
        evaluated(m, each, place)


def as_subscript(m: Machine, name: str, key: Value) -> None:
    """Only an associative array takes its key as it is."""
    cell = find(m, name)
    if key not in ("@", "*") and not (cell and any(isinstance(each, Record) for each in options(cell.value))):
        evaluate_text(m, key, "as a subscript")


def as_name(m: Machine, value: Value) -> None:
    evaluated(m, value, "as a variable's name")
