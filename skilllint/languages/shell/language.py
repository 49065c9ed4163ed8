"""What the engine asks of a language, answered for the shell: bash, and what sh, zsh and ksh share with it."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import assert_never

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Record, Value
from skilllint.engine.interpreter.stability import is_stable
from skilllint.engine.language import Language, Semantics
from skilllint.engine.machine.machine import Handler, Machine, Model, handles
from skilllint.engine.source import Source
from skilllint.engine.syntax import grammar_of
from skilllint.languages.shell import (
    assignments,
    expansions,
    functions,
    nodes,
    redirects,
    splitting,
    statements,
    variables,
)
from skilllint.languages.shell.lower import lower
from skilllint.languages.shell.predicates import predicate
from skilllint.languages.shell.repair import parse_shell
from skilllint.model.holes import NUMBER, UNKNOWN


class Shell:
    semantics = Semantics(
        interpreter="bash",
        all_arguments="$@",
        one_argument="${}",
        dynamic_scope=True,
        functions_are_commands=True,
        early_defaults=False,
        nothing_is_a_value=False,
        bare_members=False,
        class_sees_itself=False,
        keys_are_members=False,
        missing_key_throws=False,
        capitals_name_classes=False,
        statements_are_commands=True,
        reads_any_file=True,
    )
    literals = frozenset({"raw_string", "heredoc_body", "string"})
    models: Mapping[str, Model] = MappingProxyType({})

    def grammar(self, source: Source) -> Grammar:
        return grammar_of(source.language)

    def parse(self, source: Source) -> Node:
        return parse_shell(source.data)

    def lower(self, source: Source, root: Node) -> ir.Program:
        return lower(source, root)

    def handler(self, node: ir.Extension) -> Handler:
        assert isinstance(node, nodes.ShellNode)
        match node:
            case nodes.Arithmetic():
                return handles(node, statements.arithmetic)
            case nodes.Assignment():
                return handles(node, assignments.assignment)
            case nodes.Capture():
                return handles(node, statements.capture)
            case nodes.Declaration():
                return handles(node, assignments.declaration)
            case nodes.Definition():
                return handles(node, statements.definition)
            case nodes.Definitions():
                return handles(node, functions.definitions)
            case nodes.Cut():
                return handles(node, expansions.edit)
            case nodes.Evaluate():
                return handles(node, statements.evaluate)
            case nodes.Fallback():
                return handles(node, expansions.fall_back)
            case nodes.Heredoc():
                return handles(node, redirects.heredoc)
            case nodes.InFolder():
                return handles(node, statements.in_folder)
            case nodes.Pipeline():
                return handles(node, statements.pipeline)
            case nodes.Predicate():
                return handles(node, predicate)
            case nodes.Redirected():
                return handles(node, redirects.redirected)
            case nodes.Script():
                return handles(node, statements.script)
            case nodes.Simple():
                return handles(node, statements.simple)
            case nodes.Subshell():
                return handles(node, statements.subshell)
            case nodes.Unquoted():
                return handles(node, splitting.unquoted)
            case nodes.Variable():
                return handles(node, variables.read_variable)
            case nodes.Whole():
                return handles(node, splitting.whole)
            case nodes.Word():
                return handles(node, splitting.as_one)
            case nodes.Words():
                return handles(node, statements.listed_words)
            case _:
                assert_never(node)

    def is_stable(self, m: Machine, node: ir.Extension) -> bool:
        match node:
            case nodes.Variable():
                return variables.is_stable_variable(m, node.name) and is_stable(m, node.subscript or ir.NOTHING)
            case nodes.Fallback():
                return is_stable(m, node.variable) and is_stable(m, node.operand)
            case nodes.Cut():
                return all(is_stable(m, part) for part in (node.variable, *node.inner))
            case nodes.Unquoted(inner) | nodes.Whole(inner) | nodes.Redirected(inner):
                return is_stable(m, inner)
            case nodes.Predicate(operator, operands):
                return operator != "status" and all(is_stable(m, operand) for operand in operands)
            case nodes.Word(parts) | nodes.Script(parts):
                return all(is_stable(m, part) for part in parts)
        return False

    def prepare(self, m: Machine, module: Record) -> None:
        """Its variables come from the environment when they are first read."""

    def import_module(self, m: Machine, name: str) -> Value:
        return UNKNOWN

    def free_name(self, m: Machine, name: str) -> Value:
        return UNKNOWN

    def member(self, m: Machine, owner: Value, name: str) -> Value:
        return None

    def operate(self, m: Machine, operator: str, left: Value, right: Value) -> Value:
        return NUMBER


LANGUAGE: Language[Machine] = Shell()
