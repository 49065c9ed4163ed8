"""What the engine asks of a language, answered for C#."""

from collections.abc import Mapping
from types import MappingProxyType

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Api, List, Record, Value, join
from skilllint.engine.interpreter.library import BUILTINS, is_library, listed
from skilllint.engine.language import Language, Semantics
from skilllint.engine.machine.contents import each_of
from skilllint.engine.machine.machine import Handler, Machine, Model
from skilllint.engine.source import Source
from skilllint.engine.syntax import grammar_of, parse
from skilllint.languages.csharp import models as dotnet
from skilllint.languages.csharp.directives import blanked
from skilllint.languages.csharp.lower import lower
from skilllint.model.holes import NUMBER


class CSharp:
    semantics = Semantics(
        interpreter="dotnet",
        all_arguments="an argument",
        one_argument="argument {}",
        dynamic_scope=False,
        functions_are_commands=False,
        early_defaults=False,
        nothing_is_a_value=False,
        bare_members=True,
        class_sees_itself=True,
        keys_are_members=False,
        missing_key_throws=False,
        capitals_name_classes=False,
        statements_are_commands=False,
        reads_any_file=False,
    )
    literals = frozenset({"raw_string_literal", "verbatim_string_literal"})
    models: Mapping[str, Model] = MappingProxyType(
        {
            "equals": dotnet.equals,
            "format": dotnet.format_string,
            "join": dotnet.join_strings,
            "process-info": dotnet.process_info,
            "process-start": dotnet.start_process,
            "regex-replace": dotnet.replace_matches,
            "string-builder": dotnet.string_builder,
        }
    )

    def grammar(self, source: Source) -> Grammar:
        return grammar_of(source.language)

    def parse(self, source: Source) -> Node:
        return parse(blanked(source.data), self.grammar(source)).root_node

    def lower(self, source: Source, root: Node) -> ir.Program:
        return lower(source, root)

    def handler(self, node: ir.Extension) -> Handler:
        raise TypeError("C# has no nodes of its own")

    def is_stable(self, m: Machine, node: ir.Extension) -> bool:
        return False

    def prepare(self, m: Machine, module: Record) -> None:
        module.cell("args", m.process.argv)
        module.cell("Args", m.process.argv)  # in a .csx script

    def import_module(self, m: Machine, name: str) -> Value:
        return Api(name)

    def free_name(self, m: Machine, name: str) -> Value:
        """A type is known by its last name, and a method can name those of its base classes bare."""
        if is_library(m, name):
            return Api(name)
        if listed(m, BUILTINS, name):
            return None
        inherited = m.functions.methods.get(name)
        return join(inherited.values()) if inherited else Api(name)

    def member(self, m: Machine, owner: Value, name: str) -> Value:
        """A tuple is held as a list, without the names of its elements."""
        return each_of(m, owner) if isinstance(owner, List) else None

    def operate(self, m: Machine, operator: str, left: Value, right: Value) -> Value:
        return NUMBER


LANGUAGE: Language[Machine] = CSharp()
