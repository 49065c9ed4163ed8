"""The shell front end."""

from skilllint.engine.effects.programs import isolated
from skilllint.engine.interpreter import expressions
from skilllint.engine.interpreter.machine import FrontEnd, Handlers
from skilllint.languages.shell import assignments, expansions, nodes, redirects, splitting, statements, variables
from skilllint.languages.shell.lower import lower
from skilllint.languages.shell.predicates import predicate

_HANDLERS: Handlers = {
    **expressions.HANDLERS,
    nodes.Arithmetic: statements.arithmetic,
    nodes.Assignment: assignments.assignment,
    nodes.Capture: statements.capture,
    nodes.Declaration: assignments.declaration,
    nodes.Definition: statements.definition,
    nodes.Edit: expansions.edit,
    nodes.Evaluate: statements.evaluate,
    nodes.Fallback: expansions.fall_back,
    nodes.Heredoc: redirects.heredoc,
    nodes.Pipeline: statements.pipeline,
    nodes.Predicate: predicate,
    nodes.Redirected: redirects.redirected,
    nodes.Script: statements.script,
    nodes.Simple: statements.simple,
    nodes.Subshell: lambda m, node: isolated(m, lambda: m.run(node.body))[0],
    nodes.Unquoted: splitting.unquoted,
    nodes.Variable: variables.read_variable,
    nodes.Word: splitting.as_one,
    nodes.Words: statements.listed_words,
}

FRONT_END = FrontEnd("shell", lower, _HANDLERS, lambda m, scope: None)
