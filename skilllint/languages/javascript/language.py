"""What the engine asks of a language, answered for JavaScript and TypeScript."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import assert_never

from tree_sitter import Language as Grammar
from tree_sitter import Node

from skilllint.engine import ir
from skilllint.engine.domain.values import Record, Value
from skilllint.engine.language import Language, Semantics
from skilllint.engine.machine.machine import Handler, Machine, Model, handles
from skilllint.engine.source import Source
from skilllint.engine.syntax import grammar_of, parse
from skilllint.languages.javascript import modules, runtime
from skilllint.languages.javascript.lower import lower
from skilllint.model.holes import NUMBER


class JavaScript:
    semantics = Semantics(
        interpreter="node",
        all_arguments="an argument",
        one_argument="argument {}",
        dynamic_scope=False,
        functions_are_commands=False,
        early_defaults=False,
        nothing_is_a_value=False,
        bare_members=False,
        class_sees_itself=True,
        keys_are_members=True,
        missing_key_throws=False,
        capitals_name_classes=True,
        statements_are_commands=False,
        reads_any_file=False,
    )
    literals = frozenset({"string", "template_string"})
    models: Mapping[str, Model] = MappingProxyType(
        {
            "argv": runtime.argv,
            "assert": runtime.asserted,
            "assert-match": runtime.asserted_match,
            "promise": runtime.promise,
            "regex": runtime.regex,
        }
    )

    def grammar(self, source: Source) -> Grammar:
        if source.language == "javascript":
            return grammar_of(source.language)
        return grammar_of(source.language, "language_tsx" if source.path.endswith(".tsx") else "language_typescript")

    def parse(self, source: Source) -> Node:
        return parse(source.data, self.grammar(source)).root_node

    def lower(self, source: Source, root: Node) -> ir.Program:
        return lower(source, root)

    def handler(self, node: ir.Extension) -> Handler:
        assert isinstance(node, modules.DefaultOf | modules.ExportAll | modules.Tagged)
        match node:
            case modules.DefaultOf():
                return handles(node, modules.default_of)
            case modules.ExportAll():
                return handles(node, modules.export_all)
            case modules.Tagged():
                return handles(node, modules.tagged)
            case _:
                assert_never(node)

    def is_stable(self, m: Machine, node: ir.Extension) -> bool:
        return False

    def prepare(self, m: Machine, module: Record) -> None:
        modules.prepare(m, module)

    def import_module(self, m: Machine, name: str) -> Value:
        return modules.import_module(m, name)

    def free_name(self, m: Machine, name: str) -> Value:
        return None

    def member(self, m: Machine, owner: Value, name: str) -> Value:
        return None

    def operate(self, m: Machine, operator: str, left: Value, right: Value) -> Value:
        return NUMBER


LANGUAGE: Language[Machine] = JavaScript()
