"""What the engine asks of a language, answered for PowerShell."""

from collections.abc import Mapping
from typing import assert_never

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Record, Value
from skilllint.engine.language import Language, Semantics
from skilllint.engine.machine.machine import Handler, Machine, Model, handles
from skilllint.engine.source import Source
from skilllint.engine.syntax import grammar_of
from skilllint.languages import load_language
from skilllint.languages.powershell import commands, dotnet, functions, nodes, operators, statements, streams, variables
from skilllint.languages.powershell.lower import lower
from skilllint.languages.powershell.repair import parse_powershell
from skilllint.model.holes import NUMBER, UNKNOWN
from skilllint.model.languages import REGISTRY


class PowerShell:
    semantics = Semantics(
        interpreter="pwsh",
        all_arguments="$args",
        one_argument="argument {}",
        dynamic_scope=True,
        functions_are_commands=True,
        early_defaults=False,
        nothing_is_a_value=False,
        bare_members=False,
        class_sees_itself=False,
        keys_are_members=False,
        missing_key_throws=False,
        capitals_name_classes=False,
        statements_are_commands=False,
        reads_any_file=True,
    )
    literals = frozenset({"verbatim_here_string_characters", "expandable_here_string_literal"})
    models: Mapping[str, Model] = load_language(REGISTRY["powershell"].like).models

    def grammar(self, source: Source) -> Grammar:
        return grammar_of(source.language)

    def parse(self, source: Source) -> Node:
        return parse_powershell(source.data, self.grammar(source))

    def lower(self, source: Source, root: Node) -> ir.Program:
        return lower(source, root)

    def handler(self, node: ir.Extension) -> Handler:
        assert isinstance(node, nodes.PowerShellNode)
        match node:
            case nodes.Access():
                return handles(node, statements.access)
            case nodes.Body():
                return handles(node, functions.run_body)
            case nodes.Cast():
                return handles(node, statements.conversion)
            case nodes.Collect():
                return handles(node, streams.collect)
            case nodes.Computed():
                return handles(node, lambda m, node: node.action())
            case nodes.Each():
                return handles(node, statements.each)
            case nodes.Element():
                return handles(node, statements.element)
            case nodes.Emit():
                return handles(node, lambda m, node: streams.emit(m, m.run(node.value)))
            case nodes.Leave():
                return handles(node, statements.leave)
            case nodes.Operator():
                return handles(node, operators.operate)
            case nodes.Pipeline():
                return handles(node, commands.pipeline)
            case nodes.Script():
                return handles(node, functions.run_script)
            case nodes.Store():
                return handles(node, statements.assignment)
            case nodes.Table():
                return handles(node, statements.table)
            case nodes.TypeName():
                return handles(node, lambda m, node: dotnet.type_named(m, node.name))
            case nodes.Unread():
                return handles(node, statements.unread)
            case nodes.Variable():
                return handles(node, variables.read)
            case _:
                assert_never(node)

    def is_stable(self, m: Machine, node: ir.Extension) -> bool:
        """Any function or script block may change its caller's variables."""
        return isinstance(node, nodes.Variable) and not node.drive and node.name in ("true", "false")

    def prepare(self, m: Machine, module: Record) -> None:
        module.cell(variables.SCRIPT, True)

    def import_module(self, m: Machine, name: str) -> Value:
        return UNKNOWN

    def free_name(self, m: Machine, name: str) -> Value:
        return UNKNOWN

    def member(self, m: Machine, owner: Value, name: str) -> Value:
        return None

    def operate(self, m: Machine, operator: str, left: Value, right: Value) -> Value:
        return NUMBER


LANGUAGE: Language[Machine] = PowerShell()
