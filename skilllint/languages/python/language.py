"""What the engine asks of a language, answered for Python."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import assert_never

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Api, List, Record, Value
from skilllint.engine.language import Language, Semantics
from skilllint.engine.machine.machine import Handler, Machine, Model, handles
from skilllint.engine.source import Source
from skilllint.engine.syntax import grammar_of, parse
from skilllint.languages.python import comprehensions, imports, objects, parsers
from skilllint.languages.python.lower import lower


class Python:
    semantics = Semantics(
        interpreter="python3",
        all_arguments="an argument",
        one_argument="argument {}",
        dynamic_scope=False,
        functions_are_commands=False,
        early_defaults=True,
        nothing_is_a_value=True,
        bare_members=False,
        class_sees_itself=False,
        keys_are_members=False,
        missing_key_throws=True,
        capitals_name_classes=True,
        statements_are_commands=False,
        reads_any_file=False,
    )
    literals = frozenset({"string"})
    models: Mapping[str, Model] = MappingProxyType(
        {
            "argparse": parsers.argument_parser,
            "optparse": parsers.option_parser,
            "cli-choice": parsers.cli_choice,
            "cli-option": parsers.cli_option,
            "in-folder": objects.in_folder,
        }
    )

    def grammar(self, source: Source) -> Grammar:
        return grammar_of(source.language)

    def parse(self, source: Source) -> Node:
        return parse(source.data, self.grammar(source)).root_node

    def lower(self, source: Source, root: Node) -> ir.Program:
        return lower(source, root)

    def handler(self, node: ir.Extension) -> Handler:
        assert isinstance(node, comprehensions.Mapped | objects.Entered | objects.Within)
        match node:
            case comprehensions.Mapped():
                return handles(node, comprehensions.run)
            case objects.Within():
                return handles(node, objects.within)
            case objects.Entered():
                return handles(node, objects.entered)
            case _:
                assert_never(node)

    def is_stable(self, m: Machine, node: ir.Extension) -> bool:
        return False

    def prepare(self, m: Machine, module: Record) -> None:
        imports.prepare(m, module)

    def import_module(self, m: Machine, name: str) -> Value:
        return imports.import_module(m, name)

    def free_name(self, m: Machine, name: str) -> Value:
        return None

    def member(self, m: Machine, owner: Value, name: str) -> Value:
        if isinstance(owner, Api):
            return imports.submodule(m, owner, name)
        return None if isinstance(owner, List) else objects.of_path(m, owner, name)

    def operate(self, m: Machine, operator: str, left: Value, right: Value) -> Value:
        return objects.operate(m, operator, left, right)


LANGUAGE: Language[Machine] = Python()
