"""The shell front end."""

from skilllint.analysis.flow import expressions
from skilllint.analysis.flow.machine import FrontEnd, Handlers
from skilllint.analysis.flow.programs import isolated
from skilllint.analysis.shell import nodes, splitting, statements, variables
from skilllint.analysis.shell.lower import lower
from skilllint.analysis.shell.predicates import predicate

_HANDLERS: Handlers = {
    **expressions.HANDLERS,
    nodes.Arithmetic: statements.arithmetic,
    nodes.Assignment: statements.assignment,
    nodes.Capture: statements.capture,
    nodes.Declaration: statements.declaration,
    nodes.Definition: statements.definition,
    nodes.Evaluate: statements.evaluate,
    nodes.Expansion: variables.expand,
    nodes.Heredoc: statements.heredoc,
    nodes.Pipeline: statements.pipeline,
    nodes.Predicate: predicate,
    nodes.Redirected: statements.redirected,
    nodes.Script: statements.script,
    nodes.Simple: statements.simple,
    nodes.Subshell: lambda m, node: isolated(m, lambda: m.run(node.body))[0],
    nodes.Unquoted: splitting.unquoted,
    nodes.Variable: variables.read_variable,
    nodes.Word: splitting.as_one,
    nodes.Words: statements.listed_words,
}

FRONT_END = FrontEnd("shell", lower, _HANDLERS, lambda m, scope: None)
